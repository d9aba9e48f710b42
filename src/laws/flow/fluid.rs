//! A flow law with its values: what a forward model takes as its fluid.

use super::formula::{FlowLaw, Rate};
use crate::laws::law::Values;
use crate::numerics::roots::root;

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

    /// The shear rate that carries `stress`, but no more than `cap`. Stress never falls with rate, so there is one root.
    pub(crate) fn rate_under(&self, stress: f64, cap: f64) -> f64 {
        /// Below e to this power times the cap, the fluid is at rest.
        const AT_REST: f64 = -60.0;
        /// The span of ln γ̇ that is tried first, and the error allowed in it, which is far below an integrator's.
        const CLOSE: f64 = 5.0;
        const TOLERANCE: f64 = 1e-11;
        let excess = |log_rate: f64| {
            ((self.formula.viscosity)(&self.numbers, Rate::from_log(log_rate)) / stress).ln() + log_rate
        };
        let (highest, beyond) = (cap.ln(), excess(cap.ln()));
        if stress <= 0.0 {
            return 0.0;
        } else if beyond <= 0.0 {
            return cap;
        }
        // Most fluids are thinnest at the cap, which then bounds the rate closely from above, and often from below.
        let near = highest - beyond;
        root(near - CLOSE, near + TOLERANCE, TOLERANCE, excess)
            .or_else(|| root(highest + AT_REST, highest, TOLERANCE, excess))
            .map_or(0.0, f64::exp)
    }
}
