//! The stress of a Prony series under a measured strain, in closed form.
//!
//! Over an interval h, the strain x in the spring of a mode with the time τ becomes
//!
//! ```text
//! (x + jump) e^(−h/τ) + rise (1 − e^(−h/τ)) τ/h          σ = G_e ε + Σ g x
//! ```

use super::intervals::{Change, Intervals};
use crate::laws::viscoelastic::prony;
use crate::numerics::dual::Scalar;
use num_dual::Dual64;

/// Hands over the whole strain and that in each mode's spring, at each wanted sample.
fn visit_strains<N: Scalar>(times: &[N], intervals: &Intervals, changes: &[Change], mut visit: impl FnMut(f64, &[N])) {
    let remaining = |duration: f64, time: N| {
        let elapsed = time.recip() * duration;
        [(-elapsed).exp(), -(-elapsed).exp_m1() / elapsed]
    };
    let shares = intervals.distinct.iter().flat_map(|&duration| times.iter().map(move |&time| (duration, time)));
    let shares = Vec::from_iter(shares.map(|(duration, time)| remaining(duration, time)));
    let (mut whole, mut strains) = (0.0, vec![N::zero(); times.len()]);
    for (change, interval) in changes.iter().zip(&intervals.all) {
        whole += change.jump + change.rise;
        for (strain, [of_earlier, of_rise]) in strains.iter_mut().zip(&shares[times.len() * interval.duration..]) {
            *strain = (*strain + change.jump) * *of_earlier + *of_rise * change.rise;
        }
        if interval.is_wanted {
            visit(whole, &strains);
        }
    }
}

/// At each wanted sample, for a series with these values.
pub(super) fn stresses(values: &[f64], intervals: &Intervals, changes: &[Change]) -> Vec<f64> {
    let ((moduli, times), mut stresses): ((Vec<f64>, Vec<f64>), _) = (prony::modes(values).unzip(), Vec::new());
    visit_strains(&times, intervals, changes, |whole, strains| {
        stresses.push(moduli.iter().zip(strains).fold(values[0] * whole, |sum, (modulus, own)| sum + modulus * own));
    });
    stresses
}

/// The same, with each stress followed by its slope by each value.
pub(super) fn with_slopes(values: &[f64], intervals: &Intervals, changes: &[Change]) -> Vec<f64> {
    let (moduli, times): (Vec<f64>, Vec<Dual64>) =
        prony::modes(values).map(|(modulus, time)| (modulus, Dual64::new(time, 1.0))).unzip();
    let mut cells = vec![0.0; (1 + values.len()) * intervals.wanted];
    let mut columns = cells.chunks_exact_mut(1 + values.len());
    visit_strains(&times, intervals, changes, |whole, strains| {
        let Some([stress, by_equilibrium, by_modes @ ..]) = columns.next() else { return };
        let ((pairs, _), mut sum) = (by_modes.as_chunks_mut(), values[0] * whole);
        for ((modulus, strain), slopes) in moduli.iter().zip(strains).zip(pairs) {
            (sum, *slopes) = (sum + modulus * strain.re, [strain.re, modulus * strain.eps]);
        }
        (*stress, *by_equilibrium) = (sum, whole);
    });
    cells
}
