//! What a viscoelastic law is.

use super::network::Network;
use super::response::Response;
use crate::laws::law::Law;
use crate::numerics::dual::{Dual, Scalar, arguments};

/// A viscoelastic law of `P` parameters.
pub(crate) trait Viscoelastic<const P: usize> {
    const LAW: &Law;
    fn network<N: Scalar>(values: [N; P]) -> Network<N>;
    fn starts(response: &Response) -> Vec<[f64; P]>;
}

/// Any viscoelastic law.
#[derive(Clone, Copy)]
pub(crate) struct ViscoelasticLaw {
    pub(crate) law: &'static Law,
    pub(crate) network: fn(&[f64]) -> Network<f64>,
    pub(crate) with_derivatives: fn(&[Dual]) -> Network<Dual>,
    pub(crate) starts: fn(&Response) -> Vec<Vec<f64>>,
}

impl ViscoelasticLaw {
    pub(crate) const fn of<L: Viscoelastic<P>, const P: usize>() -> Self {
        assert!(L::LAW.properties.len() == P);
        Self {
            law: L::LAW,
            network: |values| L::network(arguments(values)),
            with_derivatives: |values| L::network(arguments(values)),
            starts: |response| L::starts(response).into_iter().map(Vec::from).collect(),
        }
    }
}
