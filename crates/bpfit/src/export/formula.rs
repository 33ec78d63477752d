//! A model as equations in plain text.

use super::arithmetic::Arithmetic;
use super::equations::{Notation, uses_gaps_and_labels};
use super::expression::Dialect;
use super::steps::Symbol;
use super::text::{about_errors, joined, quoted, wrapped};

const PLAIN: Notation = Notation {
    dialect: Dialect::PLAIN,
    symbol: |Symbol(letter, index)| format!("{letter}{index}"),
    function: str::to_owned,
    fraction: |parts| joined(parts, " / ", |(part, is_sum)| if is_sum { format!("({part})") } else { part }),
    is_label: |symbol, label| format!("({symbol} == {})", quoted(label)),
    quote: quoted,
    product: "*",
    line_break: "\n    ",
};

pub(super) fn equations(arithmetic: &Arithmetic) -> String {
    let mut notes: Vec<String> =
        PLAIN.legend(arithmetic).into_iter().map(|(symbol, meaning)| format!("{symbol} is {meaning}")).collect();
    notes.extend(about_errors(arithmetic, quoted));
    let (gaps, labels) = uses_gaps_and_labels(arithmetic);
    if labels {
        notes.push("(x == \"a\") is 1 if x has that label, and 0 for another label or a gap.".into());
    }
    if gaps {
        notes.push("ifgap(x, a) is a if x is a gap, or else x. isgap(x) is 1 for a gap, or else 0.".into());
    }
    let fills = PLAIN.plain_fills(arithmetic);
    if !fills.is_empty() {
        let fills = fills.into_iter().map(|(symbol, fill)| format!("{symbol} = {fill}"));
        notes.push(format!(
            "Where an input is missing, its median in training stands in:\n#   {}",
            wrapped(fills, "\n#   ")
        ));
    }
    let equations = joined(PLAIN.equations(arithmetic), "\n", |(left, right)| format!("{left} = {right}"));
    format!("{}\n\n{equations}\n", joined(notes, "\n", |note| format!("# {note}")))
}
