//! Writes the steps as equations, in the notation of plain text or of LaTeX.

use super::arithmetic::{Arithmetic, Signal};
use super::expression::{Dialect, Expression, Function, identifier};
use super::steps::{Rule, Step, Symbol, steps};
use super::text::{self, about_input, about_outputs, joined, signed};
use crate::{Activation, Encoding};

/// Keeps each sum's lines to about this many characters of digits.
const LINE_DIGITS: usize = 76;

/// How mathematics is spelled.
pub(super) struct Notation {
    pub dialect: Dialect<'static>,
    pub symbol: fn(Symbol) -> String,
    /// The name of a function that the document itself defines.
    pub function: fn(&str) -> String,
    /// A numerator and a denominator, each with whether it is a sum.
    pub fraction: fn([(String, bool); 2]) -> String,
    /// 1 if a symbol has this label, or else 0.
    pub is_label: fn(&str, &str) -> String,
    /// A user's words within a sentence.
    pub quote: fn(&str) -> String,
    /// What stands between a number and the symbol that it multiplies.
    pub product: &'static str,
    /// What continues a sum on the next line.
    pub line_break: &'static str,
}

/// The left and the right side.
pub(super) type Equation = (String, String);

impl Notation {
    /// Each input's and each output's symbol, with its meaning.
    pub fn legend(&self, arithmetic: &Arithmetic) -> Vec<(String, String)> {
        let inputs = arithmetic.inputs.iter().map(|input| about_input(input, self.quote));
        let outputs = about_outputs(arithmetic, self.quote).into_iter();
        let symbols = |letter| (1..).map(move |index| (self.symbol)(Symbol(letter, index)));
        symbols('x').zip(inputs).chain(symbols('y').zip(outputs)).collect()
    }

    /// What stands in for a gap in each input that had none in training. The equations leave these out for brevity.
    pub fn plain_fills(&self, arithmetic: &Arithmetic) -> Vec<Equation> {
        let fills = arithmetic.inputs.iter().zip(1..).filter_map(|(input, index)| match input.encoding {
            Encoding::Number { fill, flag_gaps: false, .. } if arithmetic.function.is_none() => {
                Some((Symbol('x', index), fill))
            }
            _ => None,
        });
        fills.map(|(symbol, fill)| ((self.symbol)(symbol), (self.dialect.number)(fill))).collect()
    }

    /// The definitions of the less common activations, and then every step.
    pub fn equations(&self, arithmetic: &Arithmetic) -> Vec<Equation> {
        let definition =
            |activation| (self.activated(activation, "u"), Expression::of(activation).print(&self.dialect, "u"));
        let (definitions, steps) =
            (arithmetic.activations().filter(|&kind| !is_common(kind)).map(definition), steps(arithmetic));
        let equation = |step: &Step| ((self.symbol)(step.symbol), self.right_side(&step.rule, &steps, arithmetic));
        definitions.chain(steps.iter().map(equation)).collect()
    }

    fn right_side(&self, rule: &Rule, steps: &[Step], arithmetic: &Arithmetic) -> String {
        let (Dialect { number, call, .. }, name) = (&self.dialect, |at: usize| (self.symbol)(steps[at].symbol));
        match rule {
            &Rule::Signal(input, signal) => self.signal(arithmetic, input, signal),
            Rule::Unit { activation, bias, terms } => {
                let terms = terms.iter().map(|&(factor, at)| (factor, format!("{}{}", self.product, name(at))));
                let bias = [(*bias, String::new())].into_iter().filter(|(bias, _)| *bias != 0.0);
                self.activated(*activation, &self.sum(bias.chain(terms)))
            }
            Rule::Exp { of, .. } => call(Function::Exp, &name(*of)),
            Rule::AtLeast { of, least } => call(Function::Max, &format!("{}, {}", name(*of), number(*least))),
            Rule::Share { of, among } => {
                (self.fraction)([(name(*of), false), (joined(among.clone(), " + ", name), true)])
            }
        }
    }

    fn signal(&self, arithmetic: &Arithmetic, at: usize, signal: Signal) -> String {
        let (input, x, number) = (&arithmetic.inputs[at], (self.symbol)(Symbol('x', at + 1)), self.dialect.number);
        match signal {
            Signal::Scaled { fill, scaling } => {
                let value =
                    if input.width() == 1 { x } else { format!("{}({x}, {})", (self.function)("ifgap"), number(fill)) };
                let is_shifted = scaling.center != 0.0;
                let above = if is_shifted { format!("{value} {}", signed(-scaling.center, number)) } else { value };
                match scaling.scale {
                    1.0 => above,
                    scale => (self.fraction)([(above, is_shifted), (number(scale), false)]),
                }
            }
            Signal::IsGap => format!("{}({x})", (self.function)("isgap")),
            Signal::IsLevel(level) => (self.is_label)(&x, &input.levels().unwrap_or_default()[level]),
        }
    }

    /// Each term is a number and what follows it.
    fn sum(&self, terms: impl Iterator<Item = (f64, String)>) -> String {
        let (mut text, mut digits, number) = (String::new(), 0, self.dialect.number);
        for (factor, rest) in terms {
            // A term's sign and symbol take up about as much room as four digits.
            let width = text::number(factor).len() + 4;
            if text.is_empty() {
                text = number(factor);
            } else if digits + width <= LINE_DIGITS {
                text += &format!(" {}", signed(factor, number));
            } else {
                text += &format!("{}{}", self.line_break, signed(factor, number));
                digits = 0;
            }
            digits += width;
            text += &rest;
        }
        text
    }

    fn activated(&self, activation: Activation, sum: &str) -> String {
        if is_common(activation) {
            Expression::of(activation).print(&self.dialect, sum)
        } else {
            format!("{}({sum})", (self.function)(&identifier(activation)))
        }
    }
}

/// Whether an activation's expression is as short as its name, and takes a sum without brackets.
fn is_common(activation: Activation) -> bool {
    matches!(activation, Activation::Linear | Activation::Tanh | Activation::Sine)
}

/// Whether the equations use `ifgap` and `isgap`, and whether they use labels.
pub(super) fn uses_gaps_and_labels(arithmetic: &Arithmetic) -> (bool, bool) {
    let any = |wanted: fn(Signal) -> bool| arithmetic.signals.iter().any(|&(_, signal)| wanted(signal));
    (any(|signal| matches!(signal, Signal::IsGap)), any(|signal| matches!(signal, Signal::IsLevel(_))))
}
