//! Numbers as people spell them, and as we do.

use crate::Decimal;

const CURRENCIES: [char; 7] = ['$', '€', '£', '¥', '￥', '₹', ' '];

/// A finite number as programs write it.
#[inline]
pub(crate) fn plain(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|value: &f64| value.is_finite())
}

/// Digits that a number would not keep: a leading zero, or more than an f64 holds.
#[inline]
pub(crate) fn is_code(text: impl AsRef<[u8]>) -> bool {
    let text = text.as_ref();
    (text.len() > 16 || matches!(text, [b'0', b'0'..=b'9', ..])) && text.iter().all(u8::is_ascii_digit)
}

/// The plain number that `text` begins with, and its length, if a digit follows its sign.
#[inline]
pub(crate) fn plain_prefix(text: &[u8]) -> Option<(f64, usize)> {
    // The sign is applied to the bits, since mixed signs would mispredict the parser's own branch.
    let sign = usize::from(*text.first()? == b'-');
    let digits = text.get(sign..).filter(|digits| digits.first().is_some_and(u8::is_ascii_digit))?;
    let (size, length): (f64, usize) = fast_float2::parse_partial(digits).ok()?;
    size.is_finite().then(|| (f64::from_bits(size.to_bits() | (sign as u64) << 63), sign + length))
}

/// A whole number that [`spell`] gives back letter for letter.
pub(crate) fn is_bare(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    (1..=15).contains(&digits.len()) && all_digits(digits) && !is_code(digits)
}

/// A finite number with the given decimal mark, perhaps with thousands separators, a currency or a percent sign.
#[inline]
pub(crate) fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    match plain(text) {
        Some(value) if decimal == Decimal::Point || !text.contains('.') => Some(value),
        _ => decorated(text, decimal),
    }
}

fn decorated(text: &str, decimal: Decimal) -> Option<f64> {
    if text.len() > 100 || text.starts_with(char::is_alphabetic) || !text.contains(char::is_numeric) {
        return None;
    }
    let text: String = text.chars().map(to_ascii).collect();
    let (negative, rest) = split_sign(text.trim_matches(CURRENCIES));
    let rest = rest.trim_matches(CURRENCIES);
    let (rest, percent) = rest.strip_suffix('%').map_or((rest, false), |rest| (rest.trim_end(), true));
    // Fortran writes D for E, always with a sign.
    let exponent_at = rest.find(['e', 'E']).or_else(|| rest.find(['d', 'D']).filter(|_| rest.contains(['+', '-'])));
    let (mantissa, exponent) = match exponent_at {
        Some(at) => (&rest[..at], rest[at + 1..].parse::<i16>().ok()?),
        None => (rest, 0),
    };
    let (whole, fraction) = mantissa.split_once(char::from(decimal.mark())).unwrap_or((mantissa, ""));
    if !all_digits(fraction) || !(all_digits(whole) || exponent_at.is_none() && is_grouped(whole)) {
        return None;
    }
    let mut digits: String = whole.chars().filter(char::is_ascii_digit).chain(['.']).chain(fraction.chars()).collect();
    // Shifting the exponent rounds once, so 7.3% is the very same f64 as 0.073.
    let exponent = i32::from(exponent) - 2 * i32::from(percent);
    if exponent != 0 {
        digits += &format!("e{exponent}");
    }
    plain(&digits).map(|value| if negative { -value } else { value })
}

/// Full-width forms and typographic marks as their ASCII twins.
pub(super) fn to_ascii(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '−' | '–' => '-',
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// Accountants write -5 as (5) or 5-.
fn split_sign(text: &str) -> (bool, &str) {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match bracketed.or(text.strip_prefix('-')).or(text.strip_suffix('-')) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Groups of three, or India's 12,34,567.
fn is_grouped(whole: &str) -> bool {
    let Some(mark) = whole.chars().find(|c| [',', '.', ' ', '\''].contains(c)) else { return false };
    let groups: Vec<&str> = whole.split(mark).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return false };
    let middle_is = |size| middle.iter().all(|group| group.len() == size);
    groups.iter().all(|group| all_digits(group))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && (middle_is(3) || mark == ',' && middle_is(2))
        && last.len() == 3
}

#[inline]
pub(crate) fn any_infinite(values: &[f64]) -> bool {
    // A search that never stops early runs on vectors.
    values.iter().filter(|value| value.is_infinite()).count() > 0
}

/// The shortest text that reads back as `value`; whole numbers have no point.
pub(crate) fn spell(value: impl zmij::Float, buffer: &mut zmij::Buffer) -> &str {
    let text = buffer.format(value);
    text.strip_suffix(".0").unwrap_or(text)
}
