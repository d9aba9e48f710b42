//! What a flow law is.

use super::curve::Curve;
use crate::laws::Law;
use crate::numerics::dual::{Dual, Scalar, arguments};

/// A shear rate with its logarithm, which a fit would otherwise take again at every step.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub(super) value: f64,
    pub(super) log: f64,
}

impl Rate {
    pub(crate) fn new(value: f64) -> Self {
        Self { value, log: value.ln() }
    }

    pub(super) fn from_log(log: f64) -> Self {
        Self { value: log.exp(), log }
    }
}

/// A flow law of `P` parameters.
pub(crate) trait Flow<const P: usize> {
    const LAW: &Law;
    fn viscosity<N: Scalar>(values: [N; P], rate: Rate) -> N;
    fn starts(curve: &Curve) -> Vec<[f64; P]>;
}

/// Any flow law.
#[derive(Clone, Copy)]
pub(crate) struct FlowLaw {
    pub(crate) law: &'static Law,
    pub(super) viscosity: fn(&[f64], Rate) -> f64,
    /// At each rate, with its derivatives.
    pub(crate) viscosities: fn(&[Dual], &[Rate]) -> Vec<Dual>,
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
            viscosities: |values, rates| {
                let values = arguments(values);
                rates.iter().map(|&rate| L::viscosity(values, rate)).collect()
            },
            starts: |curve| L::starts(curve).into_iter().map(Vec::from).collect(),
        }
    }
}
