//! Notes on signs that a fit may not be the one that was meant, or may score better than it should.

use std::collections::HashSet;

use crate::Summary;
use crate::data::{Dataset, Variable, without};
use crate::error::listed;

/// 2⁶⁴ over the golden ratio.
const SCRAMBLER: u64 = 0x9e37_79b9_7f4a_7c15;

/// People leave the cells blank that they want predicted, and only those.
pub(super) fn about_blanks(dataset: &Dataset, count: usize, target_is_stated: bool) -> Vec<String> {
    let blank = without(count, &dataset.rows);
    let names = |holds: &dyn Fn(&Variable) -> bool| {
        listed(dataset.inputs.iter().filter(|&input| holds(input)).map(|input| &input.name))
    };
    if blank.is_empty() {
        let ends_blank = |input: &Variable| {
            let first_gap = input.values.iter().position(|value| value.is_nan());
            first_gap.is_some_and(|at| {
                (count / 2..count - 1).contains(&at) && input.values[at..].iter().all(|value| value.is_nan())
            })
        };
        let (names, target) = (names(&ends_blank), &dataset.targets[0].name);
        let hint =
            format!("only the last rows are blank in {names}; to predict those in place of '{target}', give --target");
        return Vec::from_iter((!target_is_stated && !names.is_empty()).then_some(hint));
    }
    // Blank rows among the others are more often just incomplete.
    if blank[0] as usize != dataset.rows.len() {
        return vec![];
    }
    let mut hints = vec!["--report and predict --blank give predictions for the rows without a target".into()];
    let is_gap = |input: &Variable, row: &u32| input.at(*row).is_nan();
    let names = names(&|input| {
        blank.iter().all(|row| is_gap(input, row)) && !dataset.rows.iter().any(|row| is_gap(input, row))
    });
    if !names.is_empty() {
        hints.push(format!("those rows lack {names} too, so they would be predicted from medians; consider --ignore"));
    }
    hints
}

/// Counts the test rows that are copies of training rows.
pub(super) fn about_copies(train: (&Dataset, &[u32]), test: (&Dataset, &[u32])) -> Option<String> {
    let tested = fingerprints(test);
    let wanted: HashSet<u64> = tested.iter().copied().collect();
    let shared: HashSet<u64> = fingerprints(train).into_iter().filter(|row| wanted.contains(row)).collect();
    let (copies, all) = (tested.iter().filter(|row| shared.contains(row)).count(), tested.len());
    (copies > 0).then(|| format!("{copies} of the {all} test rows are also among the training rows; if they are copies and not new measurements, the test score flatters the model"))
}

fn fingerprints((dataset, rows): (&Dataset, &[u32])) -> Vec<u64> {
    let mut prints = vec![0_u64; rows.len()];
    for variable in dataset.inputs.iter().chain(&dataset.targets) {
        for (print, &row) in prints.iter_mut().zip(rows) {
            let mixed = u128::from(*print ^ variable.at(row).to_bits() ^ SCRAMBLER) * u128::from(SCRAMBLER);
            *print = mixed as u64 ^ (mixed >> 64) as u64;
        }
    }
    prints
}

/// `--hidden 1-4-6-4-1` is the textbook's name for a whole network, and makes another one.
pub(super) fn about_layers(summary: &Summary) -> Option<String> {
    let [inputs, first, ref middle @ .., last, outputs] = summary.trained.layers[..] else { return None };
    let hidden: Vec<String> = middle.iter().map(usize::to_string).collect();
    (first == inputs && last == outputs && !hidden.is_empty()).then(|| {
        format!("--hidden lists the hidden layers alone; if {first} and {last} stand for the inputs and outputs, give --hidden {}", hidden.join(","))
    })
}
