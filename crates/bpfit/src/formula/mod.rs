//! Formulas such as `exp(-x^2)`, as functions to approximate.

mod parser;

use crate::error::Result;

/// One step of a formula, which works on a stack of numbers.
#[derive(Clone, Copy, Debug)]
enum Step {
    Number(f64),
    Variable(usize),
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

/// A formula that has been read.
///
/// It may use `+ - * / ^` (or `**`, and MATLAB's `.*`, `./` and `.^`), brackets, `pi`, `e`, and the usual functions.
/// `^` binds tighter than a sign and from the right, so `-x^2` is `-(x^2)`. It may open with the name of its result,
/// as in `y = x^2` or `f(x) = x^2`.
#[derive(Clone, Debug)]
pub struct Formula {
    steps: Vec<Step>,
    variables: usize,
    pub(crate) text: String,
    pub(crate) result: Option<String>,
}

impl Formula {
    /// Reads a formula of these variables.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self> {
        let named = text.split_once('=').and_then(|(left, right)| Some((result_name(left, variables)?, right)));
        let steps = parser::parse(text, named.map_or(text, |(_, right)| right), variables)?;
        Ok(Self {
            steps,
            variables: variables.len(),
            text: text.trim().into(),
            result: named.map(|(name, _)| name.into()),
        })
    }

    /// Whether the variable at this place in the list occurs.
    pub(crate) fn uses(&self, variable: usize) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Variable(used) if *used == variable))
    }

    /// Its value at each point. A point is one value for each variable, and the points follow one another.
    pub fn evaluate(&self, points: &[f64]) -> Vec<f64> {
        let mut stack = Vec::new();
        let value = |point: &[f64]| {
            for step in &self.steps {
                let mut pop = || stack.pop().unwrap_or(f64::NAN);
                let result = match *step {
                    Step::Number(number) => number,
                    Step::Variable(index) => point[index],
                    Step::Unary(function) => function(pop()),
                    Step::Binary(function) => {
                        let right = pop();
                        function(pop(), right)
                    }
                };
                stack.push(result);
            }
            stack.pop().unwrap_or(f64::NAN)
        };
        points.chunks_exact(self.variables.max(1)).map(value).collect()
    }
}

/// The name in a left-hand side such as `y` or `f(x, t)`.
fn result_name<'a>(left: &'a str, variables: &[&str]) -> Option<&'a str> {
    let (name, arguments) = left.trim().strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((left, ""));
    let (name, is_variable) = (name.trim(), |word: &str| variables.contains(&word.trim()));
    let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(parser::is_in_name) && !is_variable(name);
    (is_name && arguments.split_terminator(',').all(is_variable)).then_some(name)
}
