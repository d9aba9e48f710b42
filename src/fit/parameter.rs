//! One unknown of a fit.

use std::borrow::Cow;

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: Cow<'static, str>,
    /// A nuisance parameter is not: it gets no value and no profile, and the user can hold it only if its task allows.
    pub(crate) is_reported: bool,
    /// Whether it is positive, and fitted as its logarithm.
    pub(crate) log: bool,
    /// An interval that reaches a bound ends there.
    pub(crate) bounds: [f64; 2],
    /// How far the search goes. An interval that gets there is open.
    pub(crate) reach: [f64; 2],
    /// A size that stands in for the estimate's when that is near zero.
    pub(crate) typical: f64,
    pub(crate) fixed: Option<f64>,
    /// Whether each record of a joint fit has its own.
    pub(crate) local: bool,
}

const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

impl Parameter {
    pub(crate) fn linear(name: impl Into<Cow<'static, str>>, typical: f64) -> Self {
        let typical = if typical.is_normal() { typical.abs() } else { 1.0 };
        Self {
            name: name.into(),
            is_reported: true,
            log: false,
            bounds: UNBOUNDED,
            reach: UNBOUNDED,
            typical,
            fixed: None,
            local: false,
        }
    }

    pub(crate) fn positive(name: impl Into<Cow<'static, str>>) -> Self {
        Self { log: true, bounds: [0.0, f64::INFINITY], ..Self::linear(name, 1.0) }
    }

    /// An offset, a phase or the like, which belongs to one record and is not reported.
    pub(crate) fn nuisance(name: &'static str, typical: f64) -> Self {
        Self { is_reported: false, ..Self::linear(name, typical).local() }
    }

    pub(crate) fn within(self, low: f64, high: f64) -> Self {
        Self { bounds: [low, high], ..self }
    }

    pub(crate) fn local(self) -> Self {
        Self { local: true, ..self }
    }
}
