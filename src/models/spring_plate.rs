//! A plate on compressed springs, held to a surface by a viscous film of volume v (Tulchinsky & Gat 2015, eq. 1).
//!
//! ```text
//! f_e − (3 μ v² / (2π h⁵)) dh/dt + k (h_r − h) = 0        t* = μ v² / (π² k h*⁵)
//! ```
//!
//! It slips when friction × k (h_r − h) falls to the tangential load. For a thin film, with negligible capillary force.

use super::Slip;
use crate::numerics::quadrature::{gauss_rule, integrate};
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub(crate) struct SpringPlate {
    pub(crate) viscosity: f64,
    pub(crate) volume: f64,
    pub(crate) stiffness: f64,
    pub(crate) relaxed_gap: f64,
    pub(crate) gap: f64,
    pub(crate) friction: f64,
    pub(crate) load: f64,
    /// Positive pulls apart.
    pub(crate) normal_force: f64,
}

impl SpringPlate {
    pub(crate) fn mean_gap(&self) -> f64 {
        0.5 * (self.gap + self.relaxed_gap)
    }

    pub(crate) fn time_scale(&self) -> f64 {
        self.viscosity * self.volume.powi(2) / (PI * PI * self.stiffness * self.mean_gap().powi(5))
    }

    pub(crate) fn capillary_force(&self, surface_tension: f64) -> f64 {
        2.0 * surface_tension * self.volume / self.mean_gap().powi(2)
    }

    pub(crate) fn spring_force(&self, gap: f64) -> f64 {
        self.stiffness * (self.relaxed_gap - gap)
    }

    /// The verdict, and `count` pairs of time and gap up to the slip, or until the plate has nearly come to rest.
    ///
    /// With h_e − h = (h_e − h₀) e^(−s), where h_e is the gap at rest, dt = 3 μ v² / (2π k h⁵) ds has no singularity.
    pub(crate) fn solve(&self, count: usize) -> (Slip, Vec<(f64, f64)>) {
        /// A plate that never slips is followed until e to minus this of its way is left.
        const NEARLY_AT_REST: f64 = 5.0;
        if self.stiffness == 0.0 || self.friction * self.spring_force(self.gap) <= self.load {
            return (Slip::AtOnce, vec![(0.0, self.gap)]);
        }
        let rest = self.relaxed_gap + self.normal_force / self.stiffness;
        let gap = |progress: f64| self.gap - (rest - self.gap) * (-progress).exp_m1();
        let margin = self.normal_force + self.load / self.friction;
        let slips = margin > 1e-12 * self.normal_force.abs();
        let end = if slips {
            ((rest - self.gap) * self.stiffness / margin).ln()
        } else if rest < 0.5 * self.gap {
            ((self.gap - rest) / (0.5 * self.gap - rest)).ln().min(NEARLY_AT_REST)
        } else {
            NEARLY_AT_REST
        };
        let (rule, resistance) =
            (gauss_rule(6), 3.0 * self.viscosity * self.volume.powi(2) / (2.0 * PI * self.stiffness));
        // Nearly all the time passes while the gap is smallest, so the steps crowd at the start.
        let progress = |index: usize| end * (index as f64 / (count - 1) as f64).powi(3);
        let (mut time, mut history) = (0.0, vec![(0.0, self.gap)]);
        for index in 1..count {
            time +=
                integrate(&rule, progress(index - 1), progress(index), |progress| resistance / gap(progress).powi(5));
            history.push((time, gap(progress(index))));
        }
        (if slips { Slip::After(time) } else { Slip::Never }, history)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAPER: SpringPlate = SpringPlate {
        viscosity: 60.0,
        volume: 5e-6,
        stiffness: 4.5e4,
        relaxed_gap: 1.3e-3,
        gap: 8e-4,
        friction: 0.5,
        load: 0.3,
        normal_force: 0.0,
    };

    #[test]
    fn the_papers_values_slip_at_35_seconds() {
        let Slip::After(time) = PAPER.solve(200).0 else { panic!("it should slip") };
        crate::testing::assert_close(time, 34.692, 2e-5);
    }

    #[test]
    fn it_slips_at_once_without_springs_and_never_when_pressed() {
        assert_eq!(SpringPlate { stiffness: 0.0, ..PAPER }.solve(200).0, Slip::AtOnce);
        assert_eq!(SpringPlate { load: 12.0, ..PAPER }.solve(200).0, Slip::AtOnce);
        assert_eq!(SpringPlate { normal_force: -0.6, ..PAPER }.solve(200).0, Slip::Never);
    }
}
