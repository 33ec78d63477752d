//! Elementary functions on vectors: to a few units in the last place in f64, and to about 1e-6 in f32.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_E, PI, SQRT_2};

use fearless_simd::{Select, Simd, SimdElement};

use super::{Lanes, Real};

/// From `scripts/fit_tanh.py`: tanh x ≈ x·P(x²)/Q(x²) for |x| up to the limit.
const TANH_P: [f64; 5] = [1.0, 0.127589316, 0.002744130456, 7.527371714e-6, -6.818477484e-9];
const TANH_Q: [f64; 4] = [1.0, 0.4609219553, 0.02305261156, 0.0002029202611];
const TANH_LIMIT: f64 = 7.5;

/// ln 2 and π, split so that a whole multiple of the first part is exact.
const LN_2_SINGLE: [f64; 2] = [355.0 / 512.0, LN_2 - 355.0 / 512.0];
const LN_2_DOUBLE: [f64; 2] = [2977044471.0 / 4294967296.0, 1.9082149292705877e-10];
const PI_SINGLE: [f64; 2] = [201.0 / 64.0, PI - 201.0 / 64.0];
const PI_DOUBLE: [f64; 2] = [3373259426.0 / 1073741824.0, 1.2154201013012384e-10];

const INVERSE_FACTORIALS: [f64; 24] = {
    let (mut terms, mut factorial, mut k) = ([1.0; 24], 1.0, 1);
    while k < terms.len() {
        factorial *= k as f64;
        terms[k] = 1.0 / factorial;
        k += 1;
    }
    terms
};

#[inline(always)]
fn by_precision<T: Real, A>(single: A, double: A) -> A {
    if T::SINGLE { single } else { double }
}

#[inline(always)]
fn mantissa_bits<T: Real>() -> u32 {
    by_precision::<T, _>(23, 52)
}

#[inline(always)]
fn exponent_bias<T: Real>() -> f64 {
    by_precision::<T, _>(127.0, 1023.0)
}

/// Adding this rounds a small number to a whole one, which lands in the sum's lowest bits.
#[inline(always)]
fn rounder<T: Real>() -> f64 {
    1.5 * (1u64 << mantissa_bits::<T>()) as f64
}

/// Σ term(k)·xᵏ for k below `count`, by Horner's rule.
#[inline(always)]
fn polynomial<S: Simd, V: Lanes<S>>(x: V, count: usize, term: impl Fn(usize) -> f64) -> V {
    let mut sum = x.like(term(count - 1));
    for k in (0..count - 1).rev() {
        sum = sum.mul_add(x, x.like(term(k)));
    }
    sum
}

/// The operand order keeps a NaN a NaN on x86.
#[inline(always)]
fn within<S: Simd, V: Lanes<S>>(x: V, limit: f64) -> V {
    x.like(limit).min(x.like(-limit).max(x))
}

/// eˣ as (2ⁿ, eʳ − 1), where x = n·ln 2 + r.
#[inline(always)]
fn exp_parts<S: Simd, V: Lanes<S>>(x: V) -> (V, V) {
    let magic = x.like(rounder::<V::Element>() + exponent_bias::<V::Element>());
    let shifted = x.mul_add(x.like(LOG2_E), magic);
    let n = shifted - magic;
    let [high, low] = by_precision::<V::Element, _>(LN_2_SINGLE, LN_2_DOUBLE);
    let r = n.mul_add(x.like(-low), n.mul_add(x.like(-high), x));
    // Even and odd terms apart: half the latency of one chain, which is what online training waits for.
    let (square, count) = (r * r, by_precision::<V::Element, _>(3, 6));
    let even = polynomial(square, count, |k| INVERSE_FACTORIALS[2 * k + 2]);
    let odd = polynomial(square, count, |k| INVERSE_FACTORIALS[2 * k + 3]);
    (V::from_bits(shifted.to_bits() << mantissa_bits::<V::Element>()), odd.mul_add(r, even).mul_add(square, r))
}

/// Saturates well short of overflow, and of the slow subnormal numbers.
#[inline(always)]
pub fn exp<S: Simd, V: Lanes<S>>(x: V) -> V {
    let (power, rest) = exp_parts(within(x, by_precision::<V::Element, _>(40.0, 300.0)));
    power.mul_add(rest, power)
}

/// eˣ − 1, accurate near zero.
#[inline(always)]
pub fn exp_m1<S: Simd, V: Lanes<S>>(x: V) -> V {
    let (power, rest) = exp_parts(within(x, 40.0));
    power.mul_add(rest, power - x.like(1.0))
}

/// `gain · tanh(scale · x) + lift` in f32. The constants go into the coefficients, where they are free.
#[inline(always)]
fn rational_tanh<S: Simd, V: Lanes<S>>(x: V, scale: f64, gain: f64, lift: f64) -> V {
    let x = within(x, TANH_LIMIT / scale);
    let square = x * x;
    let above = polynomial(square, TANH_P.len(), |k| gain * TANH_P[k] * scale.powi(2 * k as i32 + 1));
    let below = polynomial(square, TANH_Q.len(), |k| TANH_Q[k] * scale.powi(2 * k as i32));
    // This order lets the division, which is the slowest step, start before the numerator is ready.
    above.mul_add(x / below, x.like(lift))
}

#[inline(always)]
pub fn tanh<S: Simd, V: Lanes<S>>(x: V) -> V {
    if V::Element::SINGLE {
        return rational_tanh(x, 1.0, 1.0, 0.0);
    }
    let grown = exp_m1(x + x);
    grown / (grown + x.like(2.0))
}

#[inline(always)]
pub fn sigmoid<S: Simd, V: Lanes<S>>(x: V) -> V {
    if V::Element::SINGLE {
        return rational_tanh(x, 0.5, 0.5, 0.5);
    }
    x.like(1.0) / (x.like(1.0) + exp(-x))
}

/// The logarithm of a positive, normal number.
#[inline(always)]
pub fn ln<S: Simd, V: Lanes<S>>(x: V) -> V {
    let mantissa = mantissa_bits::<V::Element>();
    let (head, one) = (V::Element::BITS as u32 - mantissa, x.like(1.0));
    let whole = (1u64 << mantissa) as f64;
    let exponent = V::from_bits((x.to_bits() >> mantissa) | x.like(whole).to_bits())
        - x.like(whole + exponent_bias::<V::Element>());
    let fraction = V::from_bits(((x.to_bits() << head) >> head) | one.to_bits());
    let large = fraction.simd_gt(x.like(SQRT_2));
    let (fraction, exponent) = (large.select(fraction * x.like(0.5), fraction), large.select(exponent + one, exponent));
    // ln f = 2·atanh((f − 1) / (f + 1))
    let s = (fraction - one) / (fraction + one);
    let series = polynomial(s * s, by_precision::<V::Element, _>(4, 11), |k| 2.0 / (2 * k + 1) as f64);
    exponent.mul_add(x.like(LN_2), s * series)
}

#[inline(always)]
pub fn sin_cos<S: Simd, V: Lanes<S>>(x: V) -> (V, V) {
    let magic = x.like(rounder::<V::Element>());
    let shifted = x.mul_add(x.like(FRAC_1_PI), magic);
    let half_turns = shifted - magic;
    let [high, low] = by_precision::<V::Element, _>(PI_SINGLE, PI_DOUBLE);
    // The limit only matters where x is too large to have a phase; it keeps the result bounded there.
    let r = within(half_turns.mul_add(x.like(-low), half_turns.mul_add(x.like(-high), x)), 2.0);
    let (square, count) = (-(r * r), by_precision::<V::Element, _>(6, 11));
    let sin = r * polynomial(square, count, |k| INVERSE_FACTORIALS[2 * k + 1]);
    let cos = polynomial(square, count, |k| INVERSE_FACTORIALS[2 * k]);
    let sign = shifted.to_bits() << (V::Element::BITS as u32 - 1);
    (V::from_bits(sin.to_bits() ^ sign), V::from_bits(cos.to_bits() ^ sign))
}

/// Zero in place of a value that is decaying towards the subnormal numbers, which are slow on many processors.
#[inline(always)]
pub fn flush<S: Simd, V: Lanes<S>>(x: V) -> V {
    x.abs().simd_lt(x.like(by_precision::<V::Element, _>(1e-25, 1e-200))).select(x.like(0.0), x)
}

#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Separate sums let the compiler use vectors.
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let sums = a.iter().zip(b).fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|i| sums[i] + a[i] * b[i]));
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}
