//! How much of the two channels' noise lies near the frequency of the drive.

use crate::fit::noise::Tonal;
use crate::statistics::{range, root_mean_square, serial_inflation};
use nalgebra::Complex;
use std::f64::consts::TAU;

/// The noise that reaches the `impedance`, over what it would be if the residuals of displacement and force were white and
/// independent. Harmonics and drift lie elsewhere, and an uneven motion that the force follows cancels.
pub(super) fn near_drive(
    times: &[f64],
    [motion, force]: &[Vec<f64>; 2],
    angular_frequency: f64,
    impedance: Complex<f64>,
) -> f64 {
    /// With fewer cycles, the neighbours run into the drift and the first overtone.
    const LEAST_CYCLES: f64 = 5.5;
    let (count, span) = (times.len() as f64, range(times) * times.len() as f64 / (times.len() - 1) as f64);
    let variances =
        [(motion, impedance.norm()), (force, 1.0)].map(|(left, gain)| (gain * root_mean_square(left)).powi(2));
    let near = if angular_frequency * span < LEAST_CYCLES * TAU {
        [motion, force].into_iter().zip(variances).map(|(left, variance)| variance * serial_inflation(left)).sum()
    } else {
        let power = |offset: i32| {
            let omega = angular_frequency + TAU * f64::from(offset) / span;
            let rows = times.iter().zip(motion.iter().zip(force));
            let sum: Complex<f64> =
                rows.map(|(time, (motion, force))| (force - impedance * motion) * Complex::cis(-omega * time)).sum();
            sum.norm_sqr() / count
        };
        (1..=Tonal::NEIGHBOURS).map(|offset| power(offset) + power(-offset)).sum::<f64>()
            / f64::from(2 * Tonal::NEIGHBOURS)
    };
    Some((near / variances.iter().sum::<f64>()).sqrt()).filter(|factor| factor.is_normal()).unwrap_or(1.0)
}
