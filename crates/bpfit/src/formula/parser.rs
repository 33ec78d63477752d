//! Reads a formula by recursive descent.

use super::Step;
use crate::error::{Error, Result, listed};

const MOST_NESTING: usize = 200;
const MOST_BYTES: usize = 100_000;

const FUNCTIONS: &[(&str, Step)] = &[
    ("exp", Step::Unary(f64::exp)),
    ("ln", Step::Unary(f64::ln)),
    ("log", Step::Unary(f64::ln)),
    ("log2", Step::Unary(f64::log2)),
    ("log10", Step::Unary(f64::log10)),
    ("sqrt", Step::Unary(f64::sqrt)),
    ("cbrt", Step::Unary(f64::cbrt)),
    ("abs", Step::Unary(f64::abs)),
    ("sin", Step::Unary(f64::sin)),
    ("cos", Step::Unary(f64::cos)),
    ("tan", Step::Unary(f64::tan)),
    ("asin", Step::Unary(f64::asin)),
    ("acos", Step::Unary(f64::acos)),
    ("atan", Step::Unary(f64::atan)),
    ("sinh", Step::Unary(f64::sinh)),
    ("cosh", Step::Unary(f64::cosh)),
    ("tanh", Step::Unary(f64::tanh)),
    ("asinh", Step::Unary(f64::asinh)),
    ("acosh", Step::Unary(f64::acosh)),
    ("atanh", Step::Unary(f64::atanh)),
    ("floor", Step::Unary(f64::floor)),
    ("ceil", Step::Unary(f64::ceil)),
    ("round", Step::Unary(f64::round)),
    ("sign", Step::Unary(|x| if x == 0.0 { 0.0 } else { x.signum() })),
    // Rust's own would hide a value that is not a number.
    ("min", Step::Binary(|a, b| if a < b || a.is_nan() { a } else { b })),
    ("max", Step::Binary(|a, b| if a > b || a.is_nan() { a } else { b })),
    ("pow", Step::Binary(f64::powf)),
    ("atan2", Step::Binary(f64::atan2)),
    ("hypot", Step::Binary(f64::hypot)),
    ("mod", Step::Binary(|a, b| a - b * (a / b).floor())),
];

/// Reads `rest`, which is the end of `text`.
pub(super) fn parse(text: &str, rest: &str, variables: &[&str]) -> Result<Vec<Step>> {
    let mut parser = Parser { text, rest, variables, steps: Vec::new(), depth: 0 };
    if text.len() > MOST_BYTES {
        return parser.fail(format!("it is longer than the limit of {MOST_BYTES} characters"));
    }
    parser.sum()?;
    match parser.peek() {
        None => Ok(parser.steps),
        Some(next) if next.is_alphanumeric() || next == '(' => {
            parser.fail("an operator is missing; write 2*x, not 2x".into())
        }
        Some('=') => parser.fail("only the result's name may stand before '=', and it cannot be a variable".into()),
        Some(next) => parser.fail(format!("unexpected '{next}'")),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    variables: &'a [&'a str],
    steps: Vec<Step>,
    depth: usize,
}

impl Parser<'_> {
    fn fail<A>(&self, problem: String) -> Result<A> {
        Err(Error::Formula { position: self.text[..self.text.len() - self.rest.len()].chars().count() + 1, problem })
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    /// Takes one of these spellings, if it comes next.
    fn take(&mut self, spellings: &[&str]) -> bool {
        self.peek();
        let after = spellings.iter().find_map(|spelling| self.rest.strip_prefix(spelling));
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        if self.take(&[mark]) { Ok(()) } else { self.fail(format!("expected '{mark}'")) }
    }

    /// Operands with either of two operators between them, taken from the left.
    fn chain(&mut self, operand: fn(&mut Self) -> Result<()>, operators: [(&[&str], Step); 2]) -> Result<()> {
        operand(self)?;
        while let Some(&(_, step)) = operators.iter().find(|(spellings, _)| self.take(spellings)) {
            operand(self)?;
            self.steps.push(step);
        }
        Ok(())
    }

    fn sum(&mut self) -> Result<()> {
        self.chain(Self::product, [(&["+"], Step::Binary(|a, b| a + b)), (&["-", "−"], Step::Binary(|a, b| a - b))])
    }

    fn product(&mut self) -> Result<()> {
        self.chain(
            Self::signed,
            [(&["*", ".*", "×", "·"], Step::Binary(|a, b| a * b)), (&["/", "./"], Step::Binary(|a, b| a / b))],
        )
    }

    /// Every way of nesting passes through here.
    fn signed(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            return self.fail(format!("it is nested deeper than the limit of {MOST_NESTING}"));
        }
        if self.take(&["-", "−"]) {
            self.signed()?;
            self.steps.push(Step::Unary(|x| -x));
        } else if self.take(&["+"]) {
            self.signed()?;
        } else {
            self.atom()?;
            if self.take(&["²"]) {
                self.steps.push(Step::Unary(|x| x * x));
            } else if self.take(&["^", "**", ".^"]) {
                self.signed()?;
                self.steps.push(Step::Binary(f64::powf));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn atom(&mut self) -> Result<()> {
        match self.peek() {
            Some('(') => {
                self.expect("(")?;
                self.sum()?;
                self.expect(")")
            }
            Some(next) if next.is_ascii_digit() || next == '.' => self.number(),
            Some(next) if next.is_alphabetic() || next == '_' => self.name(),
            Some(next) => self.fail(format!("expected a number, a name or '(', not '{next}'")),
            None => self.fail("it ends too soon".into()),
        }
    }

    fn number(&mut self) -> Result<()> {
        let digits = |text: &str| text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').len();
        let mut end = digits(self.rest);
        if let Some(exponent) = self.rest[end..].strip_prefix(['e', 'E']) {
            let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits(unsigned) > 0 {
                end = self.rest.len() - unsigned.len() + digits(unsigned);
            }
        }
        // The point in MATLAB's 2.^x belongs to the operator, but reads the same as part of the number.
        let Ok(number) = self.rest[..end].parse() else {
            return self.fail(format!("'{}' is not a number", &self.rest[..end]));
        };
        self.steps.push(Step::Number(number));
        self.rest = &self.rest[end..];
        Ok(())
    }

    fn name(&mut self) -> Result<()> {
        let after = self.rest.trim_start_matches(is_in_name);
        let name = &self.rest[..self.rest.len() - after.len()];
        let function = FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, step)| step);
        let step = match (self.variables.iter().position(|variable| *variable == name), function, name) {
            (Some(index), ..) => Step::Variable(index),
            (_, Some(step), _) => step,
            (.., "pi" | "π") => Step::Number(std::f64::consts::PI),
            (.., "e") => Step::Number(std::f64::consts::E),
            _ if after.trim_start().starts_with('(') => {
                let known: Vec<&str> = FUNCTIONS.iter().map(|(name, _)| *name).collect();
                return self.fail(format!("there is no function '{name}'; there are {}", known.join(", ")));
            }
            _ => return self.fail(format!("'{name}' has no range; add --range {name}=LOW:HIGH{}", self.known())),
        };
        self.rest = after;
        if let Step::Unary(_) | Step::Binary(_) = step {
            self.expect("(")?;
            self.sum()?;
            if let Step::Binary(_) = step {
                self.expect(",")?;
                self.sum()?;
            }
            self.expect(")")?;
        }
        self.steps.push(step);
        Ok(())
    }

    fn known(&self) -> String {
        if self.variables.is_empty() {
            String::new()
        } else {
            format!(" (there are ranges for {})", listed(self.variables))
        }
    }
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}
