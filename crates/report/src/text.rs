//! How numbers and names are spelled for people, in the terminal and on the page.

/// Four significant digits.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-3..1e7 => format!("{value:.*}", (3 - size.log10().floor() as i32).max(0) as usize),
        _ => format!("{value:.3e}"),
    }
}

/// Users' text with its control characters spelled out, so that it can neither steer a terminal nor break XML.
pub fn plain(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Names with commas between them, cut short if there are many.
pub fn names(names: &[String]) -> String {
    match names {
        [first @ .., last] if names.len() > 12 => {
            format!("{}, … {last} ({} in all)", first[..6].join(", "), names.len())
        }
        _ => names.join(", "),
    }
}

/// A network's sizes, such as `8-10-1`.
pub fn layers(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<_>>().join("-")
}

/// Its sizes and its activations, such as `8-10-1 (tanh, linear)`.
pub(crate) fn network(sizes: &[usize], activations: &[bpfit::Activation]) -> String {
    let mut names: Vec<&str> = activations.iter().map(|activation| activation.name()).collect();
    names.dedup();
    format!("{} ({})", layers(sizes), names.join(", "))
}

/// A measure of error as it is written in a sentence, from its key in JSON.
pub fn metric(key: &str) -> &str {
    match key {
        "rmse" => "RMSE",
        "mse" => "MSE",
        "sse" => "SSE",
        "max" | "max_error" => "largest error",
        "log_loss" => "log loss",
        "relative_rmse" => "relative RMSE",
        other => other,
    }
}

/// A row of a table, from things that can be displayed.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
