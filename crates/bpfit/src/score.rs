//! Predictions beside the truth, and the scores that sum them up.

use std::collections::BTreeMap;

use bpfit_engine::{Errors, Precision};
use serde::Serialize;

use crate::Model;
use crate::data::Dataset;
use crate::statistics::{deviation, largest_at, mean, root_mean_square, strided};

/// Keeps one confident mistake from making the log loss infinite.
const LEAST_PROBABILITY: f64 = 1e-15;

/// What a model said about some rows, and what was true.
#[derive(Clone, Debug, Default)]
pub struct Outcomes {
    /// The targets' names.
    pub targets: Vec<String>,
    /// The classes, if there are any.
    pub labels: Option<Vec<String>>,
    /// The rows of the table, from 0.
    pub rows: Vec<u32>,
    /// Row by row: each target's value, or the index of the class.
    pub actual: Vec<f64>,
    /// Row by row: each target's prediction, or each class's probability.
    pub predicted: Vec<f64>,
}

/// How good some predictions are.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Scores {
    /// For numbers.
    Values(ValueScores),
    /// For classes.
    Classes(ClassScores),
}

/// Errors in the target's units. Over several targets, errors are pooled, and `r` and `r2` are averaged.
#[derive(Clone, Debug, Serialize)]
pub struct ValueScores {
    /// How many rows were scored.
    pub rows: usize,
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// The largest absolute error.
    pub max_error: f64,
    /// The mean absolute error in percent of the true value, unless one of those is zero.
    pub mape: Option<f64>,
    /// The correlation between prediction and truth, unless one is constant.
    pub r: Option<f64>,
    /// The share of the truth's variance that is explained, unless it has none.
    pub r2: Option<f64>,
    /// Each target's own scores, if there are several.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub targets: BTreeMap<String, ValueScores>,
}

/// Scores for classes.
#[derive(Clone, Debug, Serialize)]
pub struct ClassScores {
    /// How many rows were scored.
    pub rows: usize,
    /// The share whose most probable class is right.
    pub accuracy: f64,
    /// The mean of −ln of the right class's probability.
    pub log_loss: f64,
    /// The mean F1 of the classes that occur or are predicted.
    pub f1: f64,
}

impl Scores {
    /// The one number that models are ranked by, with its name: `rmse` or `log_loss`.
    pub fn error(&self) -> (&'static str, f64) {
        match self {
            Self::Values(scores) => ("rmse", scores.rmse),
            Self::Classes(scores) => ("log_loss", scores.log_loss),
        }
    }
}

impl Outcomes {
    pub(crate) fn of(model: &Model, dataset: &Dataset, rows: &[u32]) -> Self {
        Self::new(dataset, rows, model.predictor(Precision::F64).predict_rows(&dataset.inputs, rows))
    }

    pub(crate) fn new(dataset: &Dataset, rows: &[u32], predicted: Vec<f64>) -> Self {
        Self {
            targets: dataset.targets.iter().map(|target| target.name.clone()).collect(),
            labels: dataset.classes().map(<[String]>::to_vec),
            rows: rows.to_vec(),
            actual: rows.iter().flat_map(|&row| dataset.targets.iter().map(move |target| target.at(row))).collect(),
            predicted,
        }
    }

    /// The outcomes of several folds together.
    pub(crate) fn joined(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        parts.into_iter().reduce(|mut all, part| {
            all.rows.extend(part.rows);
            all.actual.extend(part.actual);
            all.predicted.extend(part.predicted);
            all
        })
    }

    /// The errors that a goal is judged by: for classes, those of the probabilities.
    pub(crate) fn errors(&self) -> Errors {
        let truth = |index: usize| match &self.labels {
            Some(labels) => f64::from(self.actual[index / labels.len()] == (index % labels.len()) as f64),
            None => self.actual[index],
        };
        let misses = self.predicted.iter().enumerate().map(|(index, predicted)| (predicted - truth(index)).abs());
        let (squared, largest) = misses.fold((0.0, 0.0), |(sum, most), miss| (sum + miss * miss, miss.max(most)));
        Errors { rows: self.rows.len(), residuals: self.predicted.len(), total_loss: squared / 2.0, squared, largest }
    }

    /// The same for one of several numeric targets, by its place among them.
    pub fn of_target(&self, at: usize) -> Self {
        let [actual, predicted] = [&self.actual, &self.predicted].map(|all| strided(all, at, self.targets.len()));
        Self { targets: vec![self.targets[at].clone()], labels: None, rows: self.rows.clone(), actual, predicted }
    }

    /// Sums the outcomes up.
    pub fn scores(&self) -> Scores {
        if let Some(labels) = &self.labels {
            return Scores::Classes(self.class_scores(labels.len()));
        }
        let count = self.targets.len();
        let mut pooled = value_scores(&self.actual, &self.predicted);
        if count > 1 {
            let own = |(name, at): (&String, usize)| {
                let own = self.of_target(at);
                (name.clone(), value_scores(&own.actual, &own.predicted))
            };
            let targets: BTreeMap<_, _> = self.targets.iter().zip(0..).map(own).collect();
            let average = |score: fn(&ValueScores) -> Option<f64>| {
                Some(mean(&targets.values().filter_map(score).collect::<Vec<_>>())).filter(|mean| mean.is_finite())
            };
            pooled = ValueScores {
                rows: self.rows.len(),
                r: average(|own| own.r),
                r2: average(|own| own.r2),
                targets,
                ..pooled
            };
        }
        Scores::Values(pooled)
    }

    fn class_scores(&self, classes: usize) -> ClassScores {
        let (mut hits, mut mentions, mut loss) = (vec![0.0; classes], vec![0.0; classes], 0.0);
        for (&actual, probabilities) in self.actual.iter().zip(self.predicted.chunks_exact(classes)) {
            let (actual, guess) = (actual as usize, largest_at(probabilities));
            hits[actual] += f64::from(actual == guess);
            mentions[actual] += 1.0;
            mentions[guess] += 1.0;
            loss -= probabilities[actual].clamp(LEAST_PROBABILITY, 1.0).ln();
        }
        let f1: Vec<f64> =
            hits.iter().zip(&mentions).filter(|(_, all)| **all > 0.0).map(|(hits, all)| 2.0 * hits / all).collect();
        let rows = self.rows.len();
        ClassScores {
            rows,
            accuracy: hits.iter().sum::<f64>() / rows as f64,
            log_loss: loss / rows as f64,
            f1: mean(&f1),
        }
    }
}

fn value_scores(actual: &[f64], predicted: &[f64]) -> ValueScores {
    let (pairs, count) = (actual.iter().zip(predicted), actual.len() as f64);
    let misses = pairs.clone().map(|(actual, predicted)| (predicted - actual).abs());
    let (rmse, centers, spreads) =
        (root_mean_square(misses.clone()), (mean(actual), mean(predicted)), (deviation(actual), deviation(predicted)));
    let products =
        pairs.map(|(actual, predicted)| (actual - centers.0) / spreads.0 * ((predicted - centers.1) / spreads.1));
    let defined = |score: f64| score.is_finite().then_some(score);
    ValueScores {
        rows: actual.len(),
        rmse,
        mae: misses.clone().sum::<f64>() / count,
        max_error: misses.clone().fold(0.0, f64::max),
        mape: defined(100.0 * misses.zip(actual).map(|(miss, actual)| miss / actual.abs()).sum::<f64>() / count),
        r: defined(products.sum::<f64>() / count).map(|r| r.clamp(-1.0, 1.0)),
        r2: defined(1.0 - (rmse / spreads.0).powi(2)),
        targets: BTreeMap::new(),
    }
}
