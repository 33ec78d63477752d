//! Finds the step between a series' times, checks that they keep to it, and continues them.

use bpfit_table::calendar::{DAY_SECONDS, days, moment};
use bpfit_table::{Column, Table, format_date};
use jiff::Span;
use jiff::civil::{DateTime, Weekday};

use crate::data::Variable;
use crate::error::{Result, listed, refuse};
use crate::model::Step;
use crate::statistics::quantile;

/// The share of a step by which a time may be off, since times are often rounded.
const SLACK: f64 = 0.1;

/// Times that are in order and evenly spaced.
#[derive(Clone, Debug)]
pub(super) struct Clock {
    pub step: Step,
    times: Vec<f64>,
    month_ends: bool,
    /// Whether the times were typed as a year and a month.
    without_day: bool,
}

impl Clock {
    /// The times of the rows from `first` on. A model's step is `known`.
    pub fn new(table: &Table, time: &Variable, first: usize, known: Option<Step>) -> Result<Self> {
        let (source, name) = (table.source(), &time.name);
        let mut times = time.values[first..].to_vec();
        // Rows that only hold future inputs need no times.
        times.truncate(times.iter().rposition(|time| !time.is_nan()).map_or(1, |last| last + 1));
        let place = |at: usize| format!("{source}, row {}, column '{name}'", table.row_number(first + at));
        let spell = |value: f64| if time.is_date { format_date(value) } else { value.to_string() };
        if let Some(at) = times.iter().position(|time| time.is_nan()) {
            refuse!(Data, "{}: the time is missing", place(at));
        }
        if let Some(at) = (1..times.len()).find(|&at| times[at] <= times[at - 1]) {
            let (now, before) = (spell(times[at]), spell(times[at - 1]));
            if now == before {
                refuse!(Data, "{}: {now} comes twice; a series has one row for each time", place(at));
            }
            refuse!(Data, "{}: {now} comes after {before}; sort the rows from oldest to newest", place(at));
        }
        let Some(step) = known.or_else(|| find_step(&times, time.is_date)) else {
            refuse!(Data, "{source}: '{name}' needs at least two times")
        };
        let labels = table.columns()[time.position].labels();
        let without_day = labels.levels.last().is_some_and(|typed| typed.len() == 7 && typed.as_bytes()[4] == b'-');
        let month_ends = times.iter().all(|&time| moment(time).date() == moment(time).date().last_of_month());
        let clock = Self { step, times, month_ends, without_day };
        let mut gaps = Vec::new();
        for (at, pair) in clock.times.windows(2).enumerate() {
            let steps = clock.steps_between(pair[0], pair[1]);
            if (steps - steps.round()).abs() > SLACK || steps.round() < 1.0 {
                refuse!(
                    Data,
                    "{}: {} does not follow {} by the series' step of {}; resample the series, or take the rows as evenly spaced with --ignore",
                    place(at + 1),
                    spell(pair[1]),
                    spell(pair[0]),
                    step.describe()
                );
            }
            let missing = |count: usize| clock.spell(clock.after(pair[0], count));
            match steps.round() as usize {
                1 => {}
                2 => gaps.push(missing(1)),
                more => gaps.push(format!("{} to {}", missing(1), missing(more - 1))),
            }
        }
        if !gaps.is_empty() {
            refuse!(
                Data,
                "{source}: '{name}' has a step of {}, but no rows for {}; fill those in, or take the rows as evenly spaced with --ignore",
                step.describe(),
                listed(gaps)
            );
        }
        Ok(clock)
    }

    pub fn steps_between(&self, from: f64, to: f64) -> f64 {
        match self.step {
            Step::Number(size) | Step::Days(size) => (to - from) / size,
            Step::Weekday if is_weekend(to) => 0.0,
            Step::Weekday => weekdays(to) - weekdays(from),
            Step::Months(count) => (months(to) - months(from)) / f64::from(count),
        }
    }

    fn after(&self, time: f64, steps: usize) -> f64 {
        match self.step {
            Step::Number(size) => format!("{:.14e}", time + steps as f64 * size).parse().unwrap_or(f64::NAN),
            Step::Days(size) => time + steps as f64 * size,
            Step::Weekday => {
                let count = weekdays(time) + steps as f64;
                7.0 * count.div_euclid(5.0) + count.rem_euclid(5.0) - 3.0 + time.rem_euclid(1.0)
            }
            Step::Months(count) => {
                let later = Span::new().try_months(steps as i64 * i64::from(count));
                let later = later.and_then(|span| moment(time).checked_add(span)).unwrap_or(DateTime::MAX);
                days(if self.month_ends { later.last_of_month() } else { later })
            }
        }
    }

    /// The time of a row, which may lie beyond the table.
    pub fn at(&self, row: usize) -> f64 {
        let last = self.times.len() - 1;
        if row <= last { self.times[row] } else { self.after(self.times[last], row - last) }
    }

    pub fn has_dates(&self) -> bool {
        !matches!(self.step, Step::Number(_))
    }

    pub fn spell(&self, time: f64) -> String {
        match self.step {
            Step::Number(_) => time.to_string(),
            Step::Months(_) if self.without_day => format_date(time).chars().take(7).collect(),
            _ => format_date(time),
        }
    }

    pub fn column(&self, name: &str, rows: std::ops::Range<usize>) -> Column {
        let times = rows.map(|row| self.at(row));
        match self.has_dates() {
            true => Column::from_labels(name, times.map(|time| Some(self.spell(time)))),
            false => Column::from_numbers(name, times.collect()),
        }
    }
}

impl Step {
    pub fn describe(self) -> String {
        let counted =
            |count: f64, unit: &str| format!("{} {unit}{}", count as f32, if count as f32 == 1.0 { "" } else { "s" });
        match self {
            Self::Number(size) => (size as f32).to_string(),
            Self::Weekday => counted(1.0, "weekday"),
            Self::Months(count) if count % 12 == 0 => counted(f64::from(count / 12), "year"),
            Self::Months(count) => counted(f64::from(count), "month"),
            Self::Days(size) => {
                let units = [(1.0, "day"), (24.0, "hour"), (1440.0, "minute")];
                let (in_a_day, unit) =
                    units.into_iter().find(|unit| size * unit.0 > 0.999).unwrap_or((DAY_SECONDS, "second"));
                counted(size * in_a_day, unit)
            }
        }
    }

    /// The steps in the calendar's next larger cycle.
    pub fn cycle(self) -> Option<usize> {
        match self {
            Self::Months(count @ 1..=6) if 12 % count == 0 => Some(12 / count as usize),
            Self::Weekday => Some(5),
            Self::Days(1.0) => Some(7),
            Self::Days(7.0) => Some(52),
            Self::Days(size @ ..1.0) => Some(size.recip().round() as usize),
            _ => None,
        }
    }
}

fn find_step(times: &[f64], are_dates: bool) -> Option<Step> {
    let differences = |scale: fn(f64) -> f64| times.windows(2).map(move |pair| scale(pair[1]) - scale(pair[0]));
    // The lower quartile is the step even where many rows are missing.
    let usual = |scale| {
        let mut sizes: Vec<f64> = differences(scale).collect();
        let share = ((sizes.len() - 1) / 4) as f64 / (sizes.len() - 1).max(1) as f64;
        quantile(&mut sizes, share)
    };
    let span = times.get(1..)?.last()? - times[0];
    let size = usual(|time| time);
    // Averaging takes the rounding out.
    let regular: Vec<f64> = differences(|time| time).filter(|one| (one / size - 1.0).abs() < 2.0 * SLACK).collect();
    let size = regular.iter().sum::<f64>() / regular.len() as f64;
    Some(match size {
        _ if !are_dates => Step::Number(size),
        28.0.. if differences(|time| time).any(|days| days % 7.0 != 0.0) && keeps_day_of_month(times) => {
            Step::Months(usual(months).round().max(1.0) as u32)
        }
        1.0 if span > 7.0 && !times.iter().any(|&time| is_weekend(time)) => Step::Weekday,
        _ => Step::Days((size * DAY_SECONDS * 1e3).round().max(1.0) / (DAY_SECONDS * 1e3)),
    })
}

/// Give or take the days that a month's end or a weekend moves it by.
fn keeps_day_of_month(times: &[f64]) -> bool {
    times.iter().all(|&time| (moment(time).day() - moment(times[0]).day()).abs() <= 5)
}

fn months(days: f64) -> f64 {
    12.0 * f64::from(moment(days).year()) + f64::from(moment(days).month())
}

/// Counted from the Monday before 1970-01-01, which was a Thursday.
fn weekdays(days: f64) -> f64 {
    let since_monday = days.floor() + 3.0;
    5.0 * since_monday.div_euclid(7.0) + since_monday.rem_euclid(7.0)
}

fn is_weekend(days: f64) -> bool {
    matches!(moment(days).weekday(), Weekday::Saturday | Weekday::Sunday)
}
