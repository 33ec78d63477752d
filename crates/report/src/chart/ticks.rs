//! Round values to mark on an axis, and their spelling.

use jiff::civil::Date;

use super::canvas::SUPERSCRIPTS;

const DAYS_IN_MONTH: f64 = 365.25 / 12.0;

/// The marks on an axis.
#[derive(Default)]
pub(super) struct Ticks {
    pub major: Vec<(f64, String)>,
    pub minor: Vec<f64>,
    /// What the labels are to be multiplied by, such as `×10⁻⁵`, or nothing.
    pub factor: String,
}

impl Ticks {
    fn of(major: impl IntoIterator<Item = (f64, String)>) -> Self {
        Self { major: major.into_iter().collect(), ..Self::default() }
    }

    /// Up to about `most` multiples of 1, 2 or 5 times a power of ten, at least `least_step` apart.
    pub fn linear(range: [f64; 2], most: usize, least_step: f64) -> Self {
        let step = round_step(((range[1] - range[0]) / most as f64).max(least_step));
        let size = exponent(range[0].abs().max(range[1].abs()));
        let power = if (-3..6).contains(&size) || (size > 0 && size > exponent(step) + 3) { 0 } else { size };
        let decimals = (power - exponent(step)).max(0) as usize;
        let label = |value: f64| format!("{:.decimals$}", value / 10f64.powi(power)).replace('-', "−");
        let factor = if power == 0 { String::new() } else { format!("×{}", power_of_ten(power)) };
        Self { factor, ..Self::of(multiples(range, step).map(|value| (value, label(value)))) }
    }

    /// Powers of ten; with 2 and 5 times them over a short range; and linear ticks over a very short one.
    pub fn log(range @ [low, high]: [f64; 2], most: usize) -> Self {
        let decades = high.log10() - low.log10();
        if decades < 0.8 {
            return Self::linear(range, most, 0.0);
        }
        let powers = exponent(low)..=exponent(high);
        let is_plain = low >= 1e-4 && high < 1e5 && decades < 4.0;
        let (mut ticks, skip) = (Self::default(), (decades / most as f64).ceil() as i32);
        for (power, digit) in powers.flat_map(|power| (1..10).map(move |digit| (power, digit))) {
            let value = f64::from(digit) * 10f64.powi(power);
            let is_major = if decades < (most as f64 / 3.0).max(1.5) {
                [1, 2, 5].contains(&digit)
            } else {
                digit == 1 && power % skip == 0
            };
            match (is_major, digit) {
                _ if !(low..=high).contains(&value) => {}
                (true, _) if is_plain => ticks.major.push((value, format!("{value:.*}", (-power).max(0) as usize))),
                (true, 1) => ticks.major.push((value, power_of_ten(power))),
                (true, _) => ticks.major.push((value, format!("{digit}×{}", power_of_ten(power)))),
                (false, _) if decades < 7.0 || (digit == 1 && decades < 40.0) => ticks.minor.push(value),
                (false, _) => {}
            }
        }
        ticks
    }

    /// Whole years, months, days, hours or minutes, for a range in days since 1970.
    pub fn dates(range: [f64; 2], most: usize) -> Self {
        let rough = (range[1] - range[0]) / most as f64;
        let minutes = [1.0, 5.0, 15.0, 30.0, 60.0, 180.0, 360.0, 720.0].map(|minutes| minutes / 1440.0);
        if let Some(step) = minutes.into_iter().chain([1.0, 2.0, 4.0, 7.0, 14.0]).find(|step| *step >= rough) {
            return Self::of(multiples(range, step).map(|days| (days, bpfit::format_date(days))));
        }
        let months = [1.0, 2.0, 3.0, 6.0].into_iter().find(|months| months * DAYS_IN_MONTH >= rough);
        let step = months.unwrap_or_else(|| 12.0 * round_step((rough / 365.25).max(1.0)));
        let first_day = |count: f64| {
            let (year, month) = ((count / 12.0).floor() as i16, (count.rem_euclid(12.0) + 1.0) as i8);
            let days = bpfit_table::calendar::days(Date::new(year, month, 1).ok()?.into());
            let label = if months.is_some() { format!("{year}-{month:02}") } else { year.to_string() };
            Some((days, label)).filter(|(days, _)| (range[0]..=range[1]).contains(days))
        };
        let [low, high] = range.map(|days| days / DAYS_IN_MONTH + 1970.0 * 12.0);
        Self::of(multiples([low - 1.0, high + 1.0], step).filter_map(first_day))
    }

    /// Every label, or every few if there are more than `most`.
    pub fn labels(labels: &[String], most: usize) -> Self {
        let all = labels.iter().enumerate().map(|(at, label)| (at as f64, label.clone()));
        Self::of(all.step_by(labels.len().div_ceil(most).max(1)))
    }
}

fn exponent(value: f64) -> i32 {
    (value.log10() + 1e-9).floor() as i32
}

fn round_step(rough: f64) -> f64 {
    let unit = 10f64.powi(exponent(rough));
    unit * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= 0.999 * rough).unwrap_or(10.0)
}

fn multiples([low, high]: [f64; 2], step: f64) -> impl Iterator<Item = f64> {
    ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64).map(move |count| count as f64 * step)
}

fn power_of_ten(power: i32) -> String {
    let raise = |c: char| SUPERSCRIPTS[c.to_digit(10).unwrap_or(10) as usize];
    format!("10{}", power.to_string().chars().map(raise).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(ticks: Ticks) -> String {
        ticks.major.into_iter().map(|(_, label)| label + " ").collect::<String>() + &ticks.factor
    }

    #[test]
    fn ticks_are_round_and_differ() {
        assert_eq!(spelled(Ticks::linear([-0.25, 0.31], 6, 0.0)), "−0.2 −0.1 0.0 0.1 0.2 0.3 ");
        assert_eq!(spelled(Ticks::linear([0.0, 3.1e-5], 4, 0.0)), "0 1 2 3 ×10⁻⁵");
        assert_eq!(spelled(Ticks::linear([1e9, 1e9 + 2.0], 2, 0.0)), "1000000000 1000000001 1000000002 ");
        assert_eq!(spelled(Ticks::linear([0.0, 2.0], 8, 1.0)), "0 1 2 ");
        assert_eq!(spelled(Ticks::log([3.0, 60.0], 6)), "5 10 20 50 ");
        assert_eq!(spelled(Ticks::log([5e-7, 2.0], 4)), "10⁻⁶ 10⁻⁴ 10⁻² 10⁰ ");
    }

    #[test]
    fn dates_fall_on_the_calendar() {
        // 18262 is the first day of 2020, a leap year.
        let ticks = Ticks::dates([18_260.0, 18_330.0], 4);
        assert_eq!(ticks.major.iter().map(|tick| tick.0).collect::<Vec<_>>(), [18_262.0, 18_293.0, 18_322.0]);
        assert_eq!(spelled(ticks), "2020-01 2020-02 2020-03 ");
        assert_eq!(spelled(Ticks::dates([-7_400.0, 400.0], 3)), "1950 1960 1970 ");
    }
}
