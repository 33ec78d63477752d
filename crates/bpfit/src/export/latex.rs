//! A model as equations in a LaTeX document.

use std::collections::BTreeSet;

use super::arithmetic::Arithmetic;
use super::equations::{Notation, uses_gaps_and_labels};
use super::expression::{Dialect, Function};
use super::steps::Symbol;
use super::text::{self, about_errors, filled, is_invisible, joined};

/// Text fonts lack Greek, which is common in the names of columns.
const GREEK: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho \
                     σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi \
                     ΨPsi ΩOmega";
const CHINESE: &str = "\n  \\IfFileExists{ctex.sty}{\\usepackage{ctex}}{}";
const ABOUT_LABELS: &str = "$[x = a]$ is 1 if $x$ has the label $a$, and 0 for another label or a gap.\n";
const ABOUT_GAPS: &str = "$\\operatorname{ifgap}(x, a)$ is $a$ if $x$ is a gap, or else $x$.\n\
                          $\\operatorname{isgap}(x)$ is 1 for a gap, or else 0.\n";

const LATEX: Notation = Notation {
    dialect: Dialect {
        number: &number,
        call: &|function, arguments| match function {
            Function::Abs => format!("\\lvert {arguments} \\rvert"),
            Function::Log => format!("\\ln({arguments})"),
            _ => format!("\\{}({arguments})", function.name()),
        },
        times: "\\cdot",
        over: "/",
    },
    symbol: |Symbol(letter, index)| format!("{letter}_{{{index}}}"),
    function: |name| format!("\\operatorname{{{}}}", name.replace('_', "\\_")),
    fraction: |[(above, _), (below, _)]| format!("\\frac{{{above}}}{{{below}}}"),
    is_label: |symbol, label| format!("[{symbol} = \\text{{{}}}]", escaped(label)),
    quote: |words| format!("\\textit{{{}}}", escaped(words)),
    product: "\\,",
    line_break: " \\\\\n  &\\qquad ",
};

pub(super) fn document(arithmetic: &Arithmetic) -> String {
    let legend = joined(LATEX.legend(arithmetic), "\n", |(symbol, meaning)| format!("\\item ${symbol}$ is {meaning}"));
    let (gaps, labels) = uses_gaps_and_labels(arithmetic);
    let errors = joined(about_errors(arithmetic, LATEX.quote), "", |sentence| sentence + "\n");
    let mut notes =
        [errors.as_str(), if labels { ABOUT_LABELS } else { "" }, if gaps { ABOUT_GAPS } else { "" }].concat();
    let fills = joined(LATEX.plain_fills(arithmetic), ",\n", |(symbol, fill)| format!("${symbol} = {fill}$"));
    if !fills.is_empty() {
        notes += &format!("Where an input is missing, its median in training stands in:\n{fills}.\n");
    }
    let foreign: BTreeSet<char> = legend.chars().filter(|c| !c.is_ascii()).collect();
    let is_chinese = |c: &char| ('\u{3000}'..='\u{9fff}').contains(c);
    filled(
        include_str!("templates/model.tex.in"),
        &[
            ("fallbacks", &joined(&foreign, "", |&c| format!("\n  \\fallback{{{c}}}{{{:04X}}}", u32::from(c)))),
            ("chinese", if foreign.iter().any(is_chinese) { CHINESE } else { "" }),
            ("legend", &legend),
            ("notes", notes.trim_end()),
            (
                "equations",
                &joined(LATEX.equations(arithmetic), " \\\\\n", |(left, right)| format!("{left} &= {right}")),
            ),
        ],
    )
}

fn number(value: f64) -> String {
    let plain = text::number(value);
    plain.split_once('e').map_or(plain.clone(), |(digits, power)| format!("{digits} \\times 10^{{{power}}}"))
}

fn escaped(words: &str) -> String {
    joined(words.chars(), "", |c| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        // Pairs of these would join into one sign.
        '<' | '>' | '`' => format!("{c}{{}}"),
        _ if is_invisible(c) => " ".into(),
        _ => match GREEK.split(' ').find_map(|entry| entry.strip_prefix(c)) {
            Some(name) => format!("\\ensuremath{{\\{name}}}"),
            None => c.into(),
        },
    })
}
