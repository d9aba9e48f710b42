//! The coordinates that the solver moves in: the free parameters, positive ones as logarithms, within walls.

use super::{Failure, Problem};
use crate::numerics::orthogonal::{dot, orthogonalise};
use nalgebra::DMatrix;
use std::ops::Range;

/// A positive parameter is sought within this factor of its starts. It keeps one that the data do not fix finite.
const FARTHEST: f64 = 1e7;

#[derive(Clone)]
pub(super) struct Axis {
    pub(super) log: bool,
    pub(super) walls: [f64; 2],
    /// Whether each wall is a true bound, and not just the end of the search.
    pub(super) is_bound: [bool; 2],
    /// The least and the greatest start.
    pub(super) starts: [f64; 2],
    pub(super) typical: f64,
    bounds: [f64; 2],
}

impl Axis {
    pub(super) fn clamp(&self, coordinate: f64) -> f64 {
        coordinate.max(self.walls[0]).min(self.walls[1])
    }

    pub(super) fn natural(&self, coordinate: f64) -> f64 {
        // exp(ln b) may round to just beyond the bound b.
        if self.log { coordinate.exp().max(self.bounds[0]).min(self.bounds[1]) } else { coordinate }
    }

    /// d natural / d coordinate.
    pub(super) fn stretch(&self, coordinate: f64) -> f64 {
        if self.log { coordinate.exp() } else { 1.0 }
    }
}

pub(super) struct Space {
    /// The index of each free parameter among all.
    pub(super) free: Vec<usize>,
    pub(super) axes: Vec<Axis>,
    fixed: Vec<f64>,
}

impl Space {
    pub(super) fn new(problem: &Problem) -> Self {
        let free: Vec<usize> =
            (0..problem.parameters.len()).filter(|&index| problem.parameters[index].fixed.is_none()).collect();
        let axis = |&index: &usize| {
            let parameter = &problem.parameters[index];
            let scaled = |value: f64| if parameter.log { value.max(0.0).ln() } else { value };
            let (bounds, reach) = (parameter.bounds.map(scaled), parameter.reach.map(scaled));
            let starts = problem
                .starts
                .iter()
                .map(|start| scaled(start[index]).max(bounds[0]).min(bounds[1]))
                .filter(|start| start.is_finite());
            let starts =
                starts.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], start| [low.min(start), high.max(start)]);
            let margin = if parameter.log { FARTHEST.ln() } else { f64::INFINITY };
            let walls =
                [bounds[0].max(reach[0]).max(starts[0] - margin), bounds[1].min(reach[1]).min(starts[1] + margin)];
            let is_bound = [0, 1].map(|side| walls[side].is_finite() && walls[side] == bounds[side]);
            Axis { log: parameter.log, walls, is_bound, starts, typical: parameter.typical, bounds: parameter.bounds }
        };
        Self {
            axes: free.iter().map(axis).collect(),
            fixed: problem.parameters.iter().map(|parameter| parameter.fixed.unwrap_or(f64::NAN)).collect(),
            free,
        }
    }

    /// Fails unless the problem has points enough for its free parameters.
    pub(super) fn checked(problem: &Problem) -> Result<Self, Failure> {
        let space = Self::new(problem);
        let needed = space.free.len() + problem.eliminated + problem.noise.spare_points();
        if problem.count() < needed {
            Err(Failure::TooFewPoints { points: problem.count(), needed })
        } else {
            Ok(space)
        }
    }

    pub(super) fn fitted(&self, values: &[f64]) -> Vec<f64> {
        self.free
            .iter()
            .zip(&self.axes)
            .map(|(&index, axis)| axis.clamp(if axis.log { values[index].ln() } else { values[index] }))
            .collect()
    }

    pub(super) fn natural(&self, point: &[f64]) -> Vec<f64> {
        let mut values = self.fixed.clone();
        self.place(point, &mut values);
        values
    }

    fn place(&self, point: &[f64], values: &mut [f64]) {
        for ((&index, axis), &coordinate) in self.free.iter().zip(&self.axes).zip(point) {
            values[index] = axis.natural(coordinate);
        }
    }

    /// All parameters at a point that is shifted, but kept within the walls.
    pub(super) fn moved<'a>(&self, point: &[f64], shifts: impl IntoIterator<Item = &'a f64>) -> Vec<f64> {
        self.natural(
            &point
                .iter()
                .zip(shifts)
                .zip(&self.axes)
                .map(|((centre, shift), axis)| axis.clamp(centre + shift))
                .collect::<Vec<_>>(),
        )
    }

    pub(super) fn cost(&self, problem: &Problem, point: &[f64]) -> f64 {
        Evaluation::new(problem, self).update(problem, self, point, None)
    }

    /// The residuals, and their Jacobian in these coordinates.
    pub(super) fn linearised(&self, problem: &Problem, point: &[f64]) -> (Vec<f64>, DMatrix<f64>) {
        let mut evaluation = Evaluation::new(problem, self);
        evaluation.update(problem, self, point, None);
        let all: Vec<usize> = (0..self.free.len()).collect();
        let mut jacobian = DMatrix::zeros(problem.count(), all.len());
        evaluation.fill(self, &all, 0..problem.count(), &mut jacobian, 0);
        (evaluation.residuals, jacobian)
    }
}

/// The model at one point. Its buffers are reused from step to step.
pub(super) struct Evaluation {
    values: Vec<f64>,
    residuals: Vec<f64>,
    jacobian: Vec<f64>,
    block: Option<DMatrix<f64>>,
}

impl Evaluation {
    pub(super) fn new(problem: &Problem, space: &Space) -> Self {
        Self {
            values: space.fixed.clone(),
            residuals: vec![0.0; problem.count()],
            jacobian: vec![0.0; problem.count() * problem.parameters.len()],
            block: None,
        }
    }

    /// Returns the sum of squares, which is infinite where the model or its slope is not finite.
    pub(super) fn update(
        &mut self,
        problem: &Problem,
        space: &Space,
        point: &[f64],
        added_noise: Option<&[f64]>,
    ) -> f64 {
        space.place(point, &mut self.values);
        (problem.evaluate)(&self.values, &mut self.residuals, &mut self.jacobian);
        self.residuals.iter_mut().zip(added_noise.unwrap_or_default()).for_each(|(residual, noise)| *residual -= noise);
        let (cost, width) = (dot(&self.residuals, &self.residuals), self.values.len().max(1));
        // A fixed parameter's slope may be anything, but the sum over all is quicker and nearly always finite.
        let free_slopes = || {
            let rows = self.jacobian.chunks_exact(width);
            rows.map(|row| space.free.iter().map(|&index| row[index] * row[index]).sum::<f64>()).sum::<f64>()
        };
        let is_finite = |slopes: f64| (cost + slopes).is_finite();
        if is_finite(dot(&self.jacobian, &self.jacobian)) || is_finite(free_slopes()) { cost } else { f64::INFINITY }
    }

    /// Puts these rows into `matrix` from its row `first` on: the Jacobian's columns for the `moving` coordinates, and then the
    /// residuals if there is a further column.
    fn fill(&self, space: &Space, moving: &[usize], rows: Range<usize>, matrix: &mut DMatrix<f64>, first: usize) {
        let (height, width) = (matrix.nrows().max(1), self.values.len());
        let mut columns =
            matrix.as_mut_slice().chunks_exact_mut(height).map(|column| &mut column[first..][..rows.len()]);
        for (&free, column) in moving.iter().zip(&mut columns) {
            let index = space.free[free];
            let stretch = if space.axes[free].log { self.values[index] } else { 1.0 };
            let slopes = self.jacobian[rows.start * width..].chunks_exact(width);
            column.iter_mut().zip(slopes).for_each(|(cell, row)| *cell = row[index] * stretch);
        }
        columns.for_each(|column| column.copy_from_slice(&self.residuals[rows.clone()]));
    }

    /// The triangle of a QR of [J r], which holds R and Qᵀr together. Each block of rows is reduced beneath the triangle of
    /// those before it.
    pub(super) fn reduced(&mut self, space: &Space, moving: &[usize]) -> DMatrix<f64> {
        /// A block stays in a core's cache.
        const BLOCK: usize = 512;
        let (count, width) = (self.residuals.len(), moving.len() + 1);
        let above = if count > BLOCK { width } else { 0 };
        let mut block = self.block.take().unwrap_or_else(|| DMatrix::zeros(above + count.min(BLOCK), width));
        let mut triangle = DMatrix::zeros(above, width);
        for start in (0..count.max(1)).step_by(BLOCK) {
            let rows = start..count.min(start + BLOCK);
            block.rows_mut(0, above).copy_from(&triangle);
            block.rows_range_mut(above + rows.len()..).fill(0.0);
            self.fill(space, moving, rows, &mut block, above);
            triangle = orthogonalise(&mut block);
        }
        self.block = Some(block);
        triangle
    }
}
