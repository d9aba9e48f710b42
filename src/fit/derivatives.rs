//! Problems whose Jacobians come from dual numbers.

use super::parameter::Parameter;
use super::problem::Problem;
use crate::numerics::dual;
use crate::numerics::dual::Dual;
use std::slice::{ChunksExactMut, IterMut};

/// Takes a model's residuals in order.
pub(crate) struct Rows<'a, const W: usize> {
    residuals: IterMut<'a, f64>,
    gradients: ChunksExactMut<'a, f64>,
    /// The parameter that the first derivative is by.
    first: usize,
}

impl<'a, const W: usize> Rows<'a, W> {
    /// A model that gives too few residuals has failed there.
    fn fill(residuals: &'a mut [f64], gradients: ChunksExactMut<'a, f64>, first: usize, model: impl FnOnce(&mut Self)) {
        let mut rows = Self { residuals: residuals.iter_mut(), gradients, first };
        model(&mut rows);
        rows.residuals.for_each(|residual| *residual = f64::NAN);
    }

    #[inline]
    pub(crate) fn push(&mut self, residual: Dual<W>) {
        if let Some((value, gradient)) = self.residuals.next().zip(self.gradients.next()) {
            *value = residual.re;
            let (cells, slopes) = (&mut gradient[self.first..], dual::derivatives(&residual));
            // A copy of a known length is a few instructions, and any other a call.
            match cells.first_chunk_mut() {
                Some(cells) => *cells = slopes,
                None => cells.iter_mut().zip(slopes).for_each(|(cell, slope)| *cell = slope),
            }
        }
    }
}

impl Problem {
    /// For any number of parameters.
    pub(crate) fn differentiated<const W: usize>(
        parameters: Vec<Parameter>,
        starts: Vec<Vec<f64>>,
        count: usize,
        model: impl Fn(&[Dual<W>], &mut Rows<W>) + Send + Sync + 'static,
    ) -> Self {
        Self::new(parameters, starts, count, move |values, residuals, jacobian| {
            for first in (0..values.len()).step_by(W) {
                Rows::fill(residuals, jacobian.chunks_exact_mut(values.len()), first, |rows| {
                    model(&dual::seeded(values, first), rows)
                });
            }
        })
    }

    /// For a model that names its parameters.
    pub(crate) fn of<const P: usize>(
        parameters: [Parameter; P],
        starts: Vec<[f64; P]>,
        count: usize,
        model: impl Fn([Dual<P>; P], &mut Rows<P>) + Send + Sync + 'static,
    ) -> Self {
        let starts = starts.into_iter().map(Vec::from).collect();
        Self::new(parameters.into(), starts, count, move |values, residuals, jacobian| {
            Rows::fill(residuals, jacobian.chunks_exact_mut(P), 0, |rows| model(dual::variables(values), rows));
        })
    }

    /// The same, where each row's residual stands on its own.
    pub(crate) fn by_row<const P: usize>(
        parameters: [Parameter; P],
        starts: Vec<[f64; P]>,
        count: usize,
        residual: impl Fn([Dual<P>; P], usize) -> Dual<P> + Send + Sync + 'static,
    ) -> Self {
        Self::of(parameters, starts, count, move |values, rows| {
            (0..count).for_each(|row| rows.push(residual(values, row)))
        })
    }
}
