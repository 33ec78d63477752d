//! Dates as numbers: the days since 1970-01-01, with the time of day as the fraction.

use jiff::SignedDuration;
use jiff::civil::DateTime;

/// The seconds in a day.
pub const DAY_SECONDS: f64 = 86_400.0;
/// A spreadsheet's number for 1970-01-01.
pub const EPOCH_SERIAL: f64 = 25_569.0;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// A moment as a number.
pub fn days(moment: DateTime) -> f64 {
    moment.duration_since(EPOCH).as_secs_f64() / DAY_SECONDS
}

/// A number as a moment, to the millisecond. Past the calendar's ends it is the nearer of those.
pub fn moment(days: f64) -> DateTime {
    EPOCH.saturating_add(since_epoch(days))
}

/// Spells days since 1970-01-01 as a date, with the time if it is not midnight.
pub fn format_date(days: f64) -> String {
    spell(since_epoch(days))
}

fn since_epoch(days: f64) -> SignedDuration {
    SignedDuration::from_millis((days * 86_400_000.0).round() as i64)
}

/// ISO 8601 text, without the time at midnight. A moment outside the calendar gives a spreadsheet's error value.
pub(crate) fn spell(since_epoch: SignedDuration) -> String {
    match EPOCH.checked_add(since_epoch) {
        Ok(moment) if moment == moment.start_of_day() => moment.date().to_string(),
        Ok(moment) => format!("{} {}", moment.date(), moment.time()),
        Err(_) => "#NUM!".into(),
    }
}
