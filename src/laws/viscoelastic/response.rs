//! A measured response, as the laws take their starts from it.

use super::network::Network;
use crate::numerics::log_spaced;
use nalgebra::{DMatrix, DVector};

#[derive(Clone, Copy)]
pub(super) enum Element {
    Delayed,
    Spring,
    Dashpot,
}

/// A measurement that is linear in the compliance, whatever the test.
pub(crate) struct Response<'a> {
    pub(crate) measured: &'a [f64],
    /// What a network would have given.
    pub(crate) of: &'a dyn Fn(&Network<f64>) -> Vec<f64>,
    /// The times that the test resolves.
    pub(crate) shortest: f64,
    pub(crate) longest: f64,
}

impl Response<'_> {
    /// For each retardation time on a grid, that time and the elements' best moduli or viscosities, by a linear fit.
    pub(super) fn guesses<const E: usize>(&self, elements: [Element; E]) -> impl Iterator<Item = (f64, [f64; E])> {
        const GRID: usize = 12;
        /// An element that the linear fit has no use for starts with this share of the response.
        const UNUSED: f64 = 0.01;
        let target = DVector::from_column_slice(self.measured);
        log_spaced(0.3 * self.shortest, 3.0 * self.longest, GRID).into_iter().filter_map(move |time| {
            let unit = |element: Element| match element {
                Element::Delayed => Network::EMPTY.with_delayed(1.0, time),
                Element::Spring => Network::EMPTY.with_spring(1.0),
                Element::Dashpot => Network::EMPTY.with_dashpot(1.0),
            };
            let columns = elements.map(|element| DVector::from((self.of)(&unit(element))));
            let basis = DMatrix::from_columns(&columns.each_ref().map(DVector::normalize));
            let weights =
                (basis.tr_mul(&basis) + DMatrix::identity(E, E) * 1e-8).cholesky()?.solve(&basis.tr_mul(&target));
            Some((
                time,
                std::array::from_fn(|index| columns[index].norm() / weights[index].max(UNUSED * target.norm())),
            ))
        })
    }
}
