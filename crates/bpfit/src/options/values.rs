//! The values that options take, and how they are spelled.

use std::path::PathBuf;
use std::str::FromStr;

use bpfit_engine::{Activation, Init, Method, SearchMethod, choices};

choices! {
    /// What kind of answer a model gives.
    Task {
        /// Numbers.
        Regression = "regression",
        /// One of several classes.
        Classification = "classification",
    }
}

choices! {
    /// How columns are brought to a size that suits the network.
    Scale {
        /// Mean 0 and standard deviation 1.
        Standard = "standard" | "mapstd",
        /// From −1 to 1.
        MinMax = "minmax" | "mapminmax",
        /// Median 0 and interquartile range 1.
        Robust = "robust",
        /// As they are.
        None = "none",
    }
}

choices! {
    /// How rows are picked to be held out.
    SplitKind {
        /// By chance.
        Random = "random",
        /// By chance, but evenly over the classes or the target's range.
        Stratified = "stratified",
        /// Training takes the rows that are furthest apart in their inputs.
        KennardStone = "kennard-stone" | "ks",
    }
}

choices! {
    /// What training minimises.
    LossKind {
        /// Squared error.
        Squared = "squared" | "mse",
        /// Squared for small errors and linear for large ones.
        Huber = "huber",
        /// Softmax cross-entropy.
        CrossEntropy = "cross-entropy" | "crossentropy",
    }
}

choices! {
    /// How much work the automatic fit may do.
    Effort {
        /// A quarter of the normal work.
        Quick = "quick",
        /// The default.
        Normal = "normal",
        /// Four times the normal work.
        Thorough = "thorough",
    }
}

impl Effort {
    pub(crate) fn factor(self) -> f64 {
        match self {
            Self::Quick => 0.25,
            Self::Normal => 1.0,
            Self::Thorough => 4.0,
        }
    }
}

/// A trainer, or the automatic choice of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MethodChoice {
    /// Chosen from the table and the other options.
    Auto,
    /// This one.
    Named(Method),
    /// One of MATLAB's gradient descents, which are batch methods.
    BatchDescent {
        /// `bp` or `adaptive`.
        method: Method,
        /// Whether it has a momentum term.
        momentum: bool,
    },
}

impl FromStr for MethodChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.trim().to_lowercase().as_str() {
            "auto" => Self::Auto,
            "traingd" => Self::BatchDescent { method: Method::Bp, momentum: false },
            "traingdm" => Self::BatchDescent { method: Method::Bp, momentum: true },
            "traingda" => Self::BatchDescent { method: Method::Adaptive, momentum: false },
            "traingdx" => Self::BatchDescent { method: Method::Adaptive, momentum: true },
            _ => Self::Named(text.parse().map_err(|error| format!("{error} or auto"))?),
        })
    }
}

/// The hidden layers.
#[derive(Clone, Debug, PartialEq)]
pub enum Hidden {
    /// Chosen by cross-validation.
    Auto,
    /// The units in each.
    Units(Vec<usize>),
}

impl FromStr for Hidden {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "auto" => Ok(Self::Auto),
            "0" | "none" => Ok(Self::Units(vec![])),
            sizes => match sizes.split([',', '-', 'x']).map(|units| units.trim().parse()).collect() {
                Ok(units) => Ok(Self::Units(units)),
                Err(_) => Err("give the units in each layer, such as 4,6,4, or auto".into()),
            },
        }
    }
}

/// One activation for all hidden layers, or one for each.
#[derive(Clone, Debug, PartialEq)]
pub struct Activations(pub Vec<Activation>);

impl FromStr for Activations {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split([',', '+']).map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

/// Where training starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// At random weights.
    Drawn(Init),
    /// At the best weights that a search finds.
    Searched(SearchMethod),
}

impl FromStr for Start {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let drawn = || text.parse().map(Self::Drawn).map_err(|error| format!("{error}, ga, pso, anneal"));
        text.parse().map(Self::Searched).or_else(|_: String| drawn())
    }
}

/// The step size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    /// Found by a short test.
    Auto,
    /// This one.
    Fixed(f64),
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "auto" {
            Ok(Self::Auto)
        } else {
            text.parse().map(Self::Fixed).map_err(|_| "give a number, or auto".into())
        }
    }
}

/// The rows that the score comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// This share of the table.
    Fraction(f64),
    /// Another file.
    File(PathBuf),
}

impl Test {
    /// What is held out of a table that can spare it.
    pub const USUAL: Self = Self::Fraction(crate::fit::USUAL_TEST_SHARE);
}

impl FromStr for Test {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(text.parse().map_or_else(|_| Self::File(text.into()), Self::Fraction))
    }
}

/// How much each class's rows count.
#[derive(Clone, Debug, PartialEq)]
pub enum ClassWeights {
    /// Each class counts the same in all.
    Balanced,
    /// By label; other classes have weight 1.
    Given(Vec<(String, f64)>),
}

impl FromStr for ClassWeights {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pair = |pair: &str| {
            let (label, weight) = pair.rsplit_once('=')?;
            Some((label.trim().to_owned(), weight.trim().parse().ok()?))
        };
        match text {
            "balanced" => Ok(Self::Balanced),
            _ => text
                .split(',')
                .map(pair)
                .collect::<Option<_>>()
                .map(Self::Given)
                .ok_or("give balanced, or LABEL=WEIGHT,…".into()),
        }
    }
}
