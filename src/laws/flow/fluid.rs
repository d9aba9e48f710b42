//! A flow law with its values: what a forward model takes as its fluid.

use super::formula::{FlowLaw, Rate};
use crate::laws::law::Values;
use crate::numerics::roots::{Trial, nearly_straight_root};
use std::cell::Cell;

/// Below e to this power times the cap, the fluid is at rest.
const AT_REST: f64 = -60.0;

#[derive(Clone, Copy)]
pub(crate) struct Fluid {
    formula: FlowLaw,
    numbers: [f64; FlowLaw::MOST_PROPERTIES],
}

impl Fluid {
    /// `values` are in the order of the law's properties.
    pub(crate) fn new(formula: FlowLaw, values: &[f64]) -> Self {
        Self { formula, numbers: std::array::from_fn(|index| values.get(index).copied().unwrap_or(f64::NAN)) }
    }

    pub(crate) fn values(&self) -> Values<'_> {
        Values { law: self.formula.law, numbers: &self.numbers }
    }

    pub(crate) fn viscosity(&self, rate: f64) -> f64 {
        (self.formula.viscosity)(&self.numbers, Rate::new(rate))
    }

    pub(crate) fn stress(&self, rate: f64) -> f64 {
        self.viscosity(rate) * rate
    }

    fn log_stress(&self, log_rate: f64) -> f64 {
        (self.formula.viscosity)(&self.numbers, Rate::from_log(log_rate)).ln() + log_rate
    }

    /// As [`Self::rate_under`], for stresses that follow each other closely, as an integrator's do. Secant steps from the last
    /// answer then take fewer evaluations.
    pub(crate) fn rates_under(self, cap: f64) -> impl Fn(f64) -> f64 {
        /// If that has not closed in, the stress has leapt.
        const STEPS: usize = 6;
        const TOLERANCE: f64 = 1e-12;
        let (last, allowed) = (Cell::new([f64::NAN; 3]), cap.ln() + AT_REST..cap.ln());
        move |stress| {
            let (wanted, [mut log_rate, mut log_stress, mut slope]) = (stress.ln(), last.get());
            for _ in 0..STEPS {
                if (wanted - log_stress).abs() < TOLERANCE {
                    last.set([log_rate, log_stress, slope]);
                    return log_rate.exp();
                }
                let step = (wanted - log_stress) / slope;
                if !allowed.contains(&(log_rate + step)) {
                    break;
                }
                let reached = self.log_stress(log_rate + step);
                (log_rate, log_stress, slope) = (log_rate + step, reached, (reached - log_stress) / step);
            }
            let rate = self.rate_under(stress, cap);
            last.set([rate.ln(), wanted, 1.0]);
            rate
        }
    }

    /// The shear rate that carries `stress`, but no more than `cap`. Stress never falls with rate, so there is one root.
    pub(crate) fn rate_under(&self, stress: f64, cap: f64) -> f64 {
        let wanted = stress.ln();
        let excess = |log_rate: f64| self.log_stress(log_rate) - wanted;
        let mut above = Trial::at(cap.ln(), excess);
        if stress <= 0.0 {
            return 0.0;
        } else if above.miss <= 0.0 {
            return cap;
        }
        // Most fluids are thinnest at the cap, which then bounds the rate closely from above, and often from below.
        let (near, slowest) = (above.x - above.miss, above.x + AT_REST);
        for log_rate in [near.max(slowest), (near - 5.0).max(slowest), slowest] {
            let trial = Trial::at(log_rate, excess);
            if trial.miss <= 0.0 {
                return nearly_straight_root(trial, above, excess).exp();
            }
            above = trial;
        }
        0.0
    }
}
