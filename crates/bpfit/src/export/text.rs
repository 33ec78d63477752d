//! Numbers, lists and users' words as source text.

use super::arithmetic::Arithmetic;
use super::rounding::significant;
use crate::model::Calibration;
use crate::{Encoding, Input, format_date};

const LINE_WIDTH: usize = 116;

/// The shortest text that reads back as the same number.
pub(super) fn number(value: f64) -> String {
    format!("{value:?}").trim_end_matches(".0").into()
}

/// Three significant digits.
pub(super) fn roughly(value: f64) -> String {
    number(significant(value, 3))
}

/// `+ 2` or `- 2`, to go after another term.
pub(super) fn signed(value: f64, number: impl Fn(f64) -> String) -> String {
    format!("{} {}", if value < 0.0 { '-' } else { '+' }, number(value.abs()))
}

/// Items with commas between them, on lines that `line_break` separates.
pub(super) fn wrapped(items: impl IntoIterator<Item = String>, line_break: &str) -> String {
    let indent = line_break.rsplit('\n').next().unwrap_or_default().len();
    let (mut text, mut column) = (String::new(), indent);
    for item in items {
        if !text.is_empty() {
            let fits = column + item.len() + 2 <= LINE_WIDTH;
            text.extend([",", if fits { " " } else { line_break }]);
            column = if fits { column + 2 } else { indent };
        }
        column += item.len();
        text += &item;
    }
    text
}

/// Each item's text, with a separator between them.
pub(super) fn joined<A>(items: impl IntoIterator<Item = A>, separator: &str, text: impl FnMut(A) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(separator)
}

/// Replaces each `$key$`. The values are not searched in turn, so a user's dollar signs are safe.
pub(super) fn filled(template: &str, values: &[(&str, &str)]) -> String {
    let value = |key| values.iter().find(|(known, _)| *known == key).map_or(key, |(_, value)| *value);
    template.split('$').enumerate().map(|(at, piece)| if at % 2 == 0 { piece } else { value(piece) }).collect()
}

/// Whether a character could end a line, or change how the text around it is shown.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

/// A user's words in double quotes, escaped as in JSON and Python. They stay within a comment's line too.
pub(super) fn quoted(words: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if is_invisible(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", joined(words.chars(), "", escaped))
}

/// A name made of ASCII letters, digits and single underscores, that begins with a letter.
pub(super) fn identifier(name: &str) -> String {
    let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let lead =
        if words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) { None } else { Some("model") };
    lead.into_iter().chain(words).collect::<Vec<_>>().join("_")
}

/// An input's name and its range in training, with users' words passed through `quote`.
pub(super) fn about_input(input: &Input, quote: impl Fn(&str) -> String) -> String {
    let name = quote(&input.name);
    match &input.encoding {
        Encoding::Category { levels } => format!("{name}, one of {}", joined(levels, ", ", |level| quote(level))),
        &Encoding::Number { date: true, range, .. } => {
            format!("{name}, from {}, as days since 1970-01-01", range.map(format_date).join(" to "))
        }
        &Encoding::Number { range, .. } => format!("{name}, from {}", range.map(number).join(" to ")),
    }
}

/// What each output means, with users' words passed through `quote`.
pub(super) fn about_outputs(arithmetic: &Arithmetic, quote: impl Fn(&str) -> String) -> Vec<String> {
    let about = |name: &String| match arithmetic.outputs.labels() {
        Some(_) => format!("the probability that {} is {}", quote(arithmetic.outputs.names()[0]), quote(name)),
        None => quote(name),
    };
    arithmetic.outputs.meanings().iter().map(about).collect()
}

/// Sentences on how good the model is, with users' words passed through `quote`.
pub(super) fn about_errors(arithmetic: &Arithmetic, quote: impl Fn(&str) -> String) -> Vec<String> {
    let Some((formula, error)) = arithmetic.function else {
        let (targets, percent) = (arithmetic.outputs.names(), 100.0 * Calibration::USUAL_LEVEL);
        let sentence = |(target, &size)| {
            format!("On held-out rows, {percent} in 100 errors in {} were within {}.", quote(target), roughly(size))
        };
        return targets.into_iter().zip(&arithmetic.half_widths).map(sentence).collect();
    };
    let checked =
        format!("Within the inputs' ranges its error is up to {}, as checked on dense points.", roughly(error));
    formula.map(|text| format!("It approximates {}.", quote(text))).into_iter().chain([checked]).collect()
}

/// Comment lines that begin with `mark` and list the inputs and the outputs, numbered from `first`.
pub(super) fn legend(arithmetic: &Arithmetic, mark: &str, first: usize) -> String {
    let list =
        |lines: Vec<String>| joined(lines.iter().zip(first..), "\n", |(line, at)| format!("{mark} {at:3}  {line}"));
    let inputs = list(arithmetic.inputs.iter().map(|input| about_input(input, quoted)).collect());
    let errors = joined(about_errors(arithmetic, quoted), "", |sentence| format!("\n{mark} {sentence}"));
    format!("{mark} Inputs\n{inputs}\n{mark} Outputs\n{}{errors}", list(about_outputs(arithmetic, quoted)))
}
