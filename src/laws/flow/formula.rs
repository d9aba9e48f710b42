//! What a flow law is.

use super::curve::Curve;
use crate::laws::Law;
use crate::numerics::dual::{DualNum, Scalar, arguments, derivatives, variables};

/// A shear rate, kept as its logarithm, which is what most laws need.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub(super) log: f64,
}

impl Rate {
    pub(crate) fn new(value: f64) -> Self {
        Self { log: value.ln() }
    }

    pub(super) fn from_log(log: f64) -> Self {
        Self { log }
    }

    pub(super) fn inverse(self) -> f64 {
        (-self.log).exp()
    }
}

/// A flow law of `P` parameters.
pub(crate) trait Flow<const P: usize> {
    const LAW: &Law;
    fn viscosity<N: Scalar>(values: [N; P], rate: Rate) -> N;
    fn starts(curve: &Curve) -> Vec<[f64; P]>;
    /// Fills in ln μ and its gradient at each rate.
    fn log_viscosities(values: [f64; P], rates: &[Rate], logs: &mut [f64], gradients: &mut [[f64; P]]) {
        by_dual_numbers::<Self, P>(values, rates, logs, gradients);
    }
}

pub(super) fn by_dual_numbers<L: Flow<P> + ?Sized, const P: usize>(
    values: [f64; P],
    rates: &[Rate],
    logs: &mut [f64],
    gradients: &mut [[f64; P]],
) {
    let values = variables::<P>(&values);
    for ((&rate, log), gradient) in rates.iter().zip(logs).zip(gradients) {
        let found = L::viscosity(values, rate).ln();
        (*log, *gradient) = (found.re, derivatives(&found));
    }
}

/// From the values and the rates, fills in ln μ and its gradient, a row per rate.
type LogViscosities = fn(&[f64], &[Rate], &mut [f64], &mut [f64]);

/// Any flow law.
#[derive(Clone, Copy)]
pub(crate) struct FlowLaw {
    pub(crate) law: &'static Law,
    pub(super) viscosity: fn(&[f64], Rate) -> f64,
    pub(crate) log_viscosities: LogViscosities,
    pub(crate) starts: fn(&Curve) -> Vec<Vec<f64>>,
}

impl FlowLaw {
    /// So that a fluid is a small value that can be copied.
    pub(super) const MOST_PROPERTIES: usize = 8;

    pub(crate) const fn of<L: Flow<P>, const P: usize>() -> Self {
        assert!(L::LAW.properties.len() == P && P <= Self::MOST_PROPERTIES);
        Self {
            law: L::LAW,
            viscosity: |values, rate| L::viscosity(arguments(values), rate),
            log_viscosities: |values, rates, logs, jacobian| {
                let (gradients, _) = jacobian.as_chunks_mut();
                L::log_viscosities(arguments(values), rates, logs, gradients)
            },
            starts: |curve| L::starts(curve).into_iter().map(Vec::from).collect(),
        }
    }
}
