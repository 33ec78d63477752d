//! Dates as people spell them, read as days since 1970-01-01.

use jiff::civil::Date;

use super::number::to_ascii;
use crate::DateOrder;
use crate::calendar::{DAY_SECONDS, days};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A date, perhaps with a time of day. A time with a zone offset is moved to UTC.
pub(crate) fn parse(text: &str, order: DateOrder) -> Option<f64> {
    if !(6..=48).contains(&text.len()) {
        return None;
    }
    let text: String = text.chars().map(|c| to_ascii(c).to_ascii_lowercase()).collect();
    let (day, seconds) = match text.find(':') {
        Some(colon) => {
            let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
            (day.strip_suffix([' ', 't']).unwrap_or(day), seconds_of_day(&text[day.len()..])?)
        }
        None => (text.as_str(), 0.0),
    };
    Some((days(calendar_day(day, order)?.into()) * DAY_SECONDS + seconds) / DAY_SECONDS)
}

/// No country writes the month first with points.
pub(crate) fn usual_order(text: &str) -> Option<DateOrder> {
    text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('.').then_some(DateOrder::Dmy)
}

fn calendar_day(text: &str, order: DateOrder) -> Option<Date> {
    let marks = ['-', '/', '.', ' ', ',', '年', '月', '日'];
    let parts: Vec<&str> = text.split(marks).filter(|part| !part.is_empty()).collect();
    let named = |part: &str| MONTHS.iter().position(|month| part.len() >= 3 && month.starts_with(part));
    let is_year = |part: &str| part.len() == 4 && named(part).is_none();
    let (year, month, day) = match *parts.as_slice() {
        [year, month, day] if is_year(year) => (year, month, day),
        [day, month, year] if named(month).is_some() => (year, month, day),
        [month, day, year] if named(month).is_some() => (year, month, day),
        // With a short year, 1.2.10 is more likely a version and 1 2 10 a list.
        [first, second, year] if year.len() == 2 && first.len() + second.len() < 4 && !text.contains('/') => {
            return None;
        }
        [_, _, _] if !text.contains(['-', '/', '.']) => return None,
        [day, month, year] if order == DateOrder::Dmy => (year, month, day),
        [month, day, year] => (year, month, day),
        [year, month] if is_year(year) && (text.contains('年') || month.len() == 2 && text.contains(['-', '/'])) => {
            (year, month, "1")
        }
        [month, year] if is_year(year) && named(month).is_some() => (year, month, "1"),
        _ => return None,
    };
    let year = match (year.len(), digits(year)?) {
        (4, year @ 1000..) => year,
        // The pivot of POSIX strptime.
        (2, year) => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    let month = named(month).map(|index| index as i16 + 1).or_else(|| digits(month))?;
    let day = digits(["st", "nd", "rd", "th"].iter().find_map(|suffix| day.strip_suffix(suffix)).unwrap_or(day))?;
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

fn digits(text: &str) -> Option<i16> {
    text.parse().ok().filter(|_| text.len() <= 4 && text.starts_with(|c: char| c.is_ascii_digit()))
}

fn seconds_of_day(text: &str) -> Option<f64> {
    let (clock, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len()));
    let mut parts = clock.splitn(3, ':');
    let (hour, minute) = (digits(parts.next()?)?, digits(parts.next()?)?);
    let second: f64 = parts.next().map_or(Some(0.0), |part| part.parse().ok())?;
    let (hour, offset) = match rest.trim() {
        "" | "z" | "utc" | "gmt" => (hour, 0),
        "am" if hour <= 12 => (hour % 12, 0),
        "pm" if hour <= 12 => (hour % 12 + 12, 0),
        zone => {
            let size = zone.strip_prefix(['+', '-'])?.replace(':', "");
            let minutes = digits(&size).map(|n| if size.len() <= 2 { n * 60 } else { n / 100 * 60 + n % 100 })?;
            (hour, if zone.starts_with('-') { -minutes } else { minutes })
        }
    };
    let minutes = f64::from(hour) * 60.0 + f64::from(minute) - f64::from(offset);
    (hour <= 24 && minute < 60 && second < 61.0).then_some(minutes * 60.0 + second)
}
