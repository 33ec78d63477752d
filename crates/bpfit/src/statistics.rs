//! Arithmetic on lists of numbers.

use faer::Mat;
use faer::linalg::solvers::SolveLstsq;

/// Sums differences from the first value, so that a large offset costs no digits and a constant comes back exactly.
pub(crate) fn mean(values: &[f64]) -> f64 {
    let first = values.first().copied().unwrap_or(f64::NAN);
    first + values.iter().map(|value| (value - first) / values.len() as f64).sum::<f64>()
}

/// The root of the mean square, without overflow or underflow on the way.
pub(crate) fn root_mean_square(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = values.clone().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + (value / largest).powi(2), count + 1.0));
    largest * f64::sqrt(sum / count)
}

/// The population standard deviation.
pub(crate) fn deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    root_mean_square(values.iter().map(|value| value - mean))
}

pub(crate) fn extremes(values: &[f64]) -> [f64; 2] {
    values.iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], &value| [low.min(value), high.max(value)])
}

/// Interpolates between neighbours, as NumPy does. Reorders the values, of which there must be some.
pub(crate) fn quantile(values: &mut [f64], share: f64) -> f64 {
    let place = share * (values.len() - 1) as f64;
    let (_, &mut below, above) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    if place.fract() == 0.0 { below } else { below + place.fract() * (extremes(above)[0] - below) }
}

/// The index of the first largest value.
pub(crate) fn largest_at(values: &[f64]) -> usize {
    (1..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// Turns scores into probabilities.
pub(crate) fn softmax(scores: &mut [f64]) {
    let peak = scores[largest_at(scores)];
    scores.iter_mut().for_each(|score| *score = (*score - peak).exp());
    let total: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// One column of row-major values.
pub(crate) fn strided(values: &[f64], column: usize, width: usize) -> Vec<f64> {
    values.iter().skip(column).step_by(width).copied().collect()
}

/// The constant and the factors of `columns` inputs that best give `wanted`, and the sum of squared errors. Each
/// row's error counts beside that of `ridge` times each factor. QR keeps the digits that the normal equations lose.
pub(crate) fn least_squares(
    columns: usize,
    input: impl Fn(usize, usize) -> f64,
    wanted: &[f64],
    ridge: f64,
) -> (Vec<f64>, f64) {
    let rows = wanted.len();
    let design = Mat::from_fn(rows + columns + 1, columns + 1, |row, column| match column {
        _ if row >= rows => f64::from(row - rows == column) * ridge * (rows as f64).sqrt(),
        0 => 1.0,
        _ => input(row, column - 1),
    });
    let wanted = Mat::from_fn(design.nrows(), 1, |row, _| wanted.get(row).copied().unwrap_or(0.0));
    let solution = design.qr().solve_lstsq(&wanted);
    (solution.col(0).iter().copied().collect(), (design * &solution - wanted).squared_norm_l2())
}
