//! What every trainer must do. A new trainer is a new row in `trainers`.

use std::sync::atomic::{AtomicBool, Ordering};

use bpfit_engine::*;

use crate::fixtures::{Case, assert_close, shape};

fn trainers() -> Vec<Training> {
    let bp = |mode, rate| Training { mode, rate, batch_size: 8, ..Training::new(Method::Bp) };
    let mut all = vec![bp(Mode::Online, 0.005), bp(Mode::Batch, 0.1), bp(Mode::Minibatch, 0.02)];
    all.push(Training {
        batch_size: 40,
        block_goal: Goal { metric: Metric::Rmse, value: 0.03 },
        ..bp(Mode::Block, 0.05)
    });
    all.push(Training { rate: 0.01, ..Training::new(Method::Adam) });
    all.extend(
        Method::ALL.iter().filter(|method| ![Method::Bp, Method::Adam].contains(method)).map(|&m| Training::new(m)),
    );
    all
}

fn name(training: &Training) -> String {
    format!("{} {}", training.method, training.mode)
}

#[test]
fn solves_xor_and_a_smooth_regression() {
    for (case, metric, value) in [(Case::xor(), Metric::Max, 0.1), (Case::wave(120, 8, 0.0), Metric::Rmse, 0.03)] {
        for training in trainers() {
            for precision in [Precision::F32, Precision::F64] {
                let goal = Some(Goal { metric, value });
                let run =
                    case.train(&Training { goal, epochs: 5000, precision: Some(precision), ..training.clone() }, 1);
                assert_eq!(run.stop(), Some(Stop::Goal), "{} in {precision}", name(&training));
                assert!(case.errors(run.weights()).measure(metric) <= value + 1e-5, "{}", name(&training));
            }
        }
    }
}

#[test]
fn finds_the_ridge_solution_of_a_linear_network() {
    // With Σx = 0, the bias is mean(y) / (1 + decay) and the slope mean(x·y) / (mean(x²) + decay).
    let rows = vec![-2.0, 0.0, -1.0, 1.5, 1.0, 2.0, 2.0, 4.5];
    let case = Case::new(shape(&[1, 1], Activation::Linear, Activation::Linear), Loss::Squared, rows, false);
    // `bayes` picks its own decay, and `adaptive` keeps raising its step until it leaves the minimum again.
    for training in trainers().into_iter().filter(|t| !matches!(t.method, Method::Bayes | Method::Adaptive)) {
        let decay = if training.method == Method::Adam { 0.0 } else { 0.25 };
        let block_goal = Goal { metric: Metric::Max, value: 0.0 };
        let training = Training { decay, block_goal, epochs: 3000, schedule: Schedule::Cosine, ..training };
        let expected = [2.0 / (1.0 + decay), 2.375 / (2.5 + decay)];
        assert_close(case.train(&training, 0).weights(), &expected, 1e-3, &name(&training));
    }
}

#[test]
fn same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let (small, large) = (Case::wave(100, 5, 0.1), Case::wave(70_000, 20, 0.1));
    for training in trainers() {
        let whole = Training { epochs: 2, batch_size: 70_000, ..training.clone() };
        let training = Training { epochs: 5, ..training };
        assert_eq!(small.train(&training, 3).weights(), small.train(&training, 3).weights());
        assert_ne!(small.train(&training, 3).weights(), small.train(&training, 4).weights());
        let on = |threads| large.train(&Training { threads, ..whole.clone() }, 3);
        assert_eq!(on(1).weights(), on(3).weights(), "{}", name(&training));
    }
}

#[test]
fn stops_on_cancel() {
    let case = Case::wave(100, 5, 0.1);
    for training in trainers() {
        let cancel = AtomicBool::new(false);
        let watch = |record: &Record| cancel.store(record.epoch == 3, Ordering::Relaxed);
        let control = Control { cancel: Some(&cancel), progress: Some(&watch), deadline: None };
        let mut run = case.start(0);
        assert_eq!(run.finish(case.problem(), &training, control).unwrap(), Stop::Interrupted);
        assert_eq!(run.weights(), case.train(&Training { epochs: 3, ..training }, 0).weights());
    }
}

#[test]
fn reports_divergence_and_keeps_the_last_finite_weights() {
    let linear = shape(&[1, 3, 1], Activation::Linear, Activation::Linear);
    let overflowing = Case::new(linear.clone(), Loss::Squared, vec![1e200, 1.0, 1.0, 2.0], false);
    let ordinary = Case::new(linear, Loss::Squared, vec![-1.0, 1.0, 1.0, 2.0], false);
    for training in trainers() {
        let run = overflowing.train(&training, 0);
        assert_eq!((run.stop(), run.weights()), (Some(Stop::Diverged), overflowing.start(0).weights()));
        if let Method::Bp | Method::Adam = training.method {
            let rate = if training.method == Method::Bp { 3.0 } else { 1e16 };
            let run = ordinary.train(&Training { rate, ..training.clone() }, 0);
            assert_eq!(run.stop(), Some(Stop::Diverged), "{}", name(&training));
            assert!(ordinary.errors(run.weights()).loss().is_finite());
        }
    }
}

#[test]
fn allocates_nothing_in_the_loop() {
    // The second case has fewer residuals than weights.
    for mut case in [Case::wave(700, 12, 0.3), Case::wave(60, 40, 0.3)] {
        case.validation = case.train.split_off(case.train.len() - 20);
        for training in trainers() {
            let allocations = |epochs| {
                let training = Training { epochs, patience: 100, precision: Some(Precision::F32), ..training.clone() };
                allocation_counter::measure(|| assert_eq!(case.train(&training, 0).epochs(), epochs)).count_total
            };
            allocations(6);
            assert_eq!(allocations(1), allocations(6), "{}", name(&training));
        }
    }
}
