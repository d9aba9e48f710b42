//! The minimum of a smooth function of a few variables, by Newton's method as an argmin solver.
//!
//! The derivatives are exact, from hyper-dual numbers. Where the function curves downwards the step goes downhill along
//! that direction, so the search does not end on a saddle.

use super::dual::Scalar;
use argmin::core::{Error, Executor, IterState, KV, Problem, Solver, State, TerminationReason};
use nalgebra::{DMatrix, DVector, Dyn, SymmetricEigen};
use num_dual::HyperDual64;

/// Newton's method takes about ten steps, and a few dozen along a curved valley.
const MOST_STEPS: u64 = 200;
/// The variables are meant to be of the order of 1, and no step moves one further than this.
const LONGEST_STEP: f64 = 2.0;
/// A step is halved at most so often. What is left of it then is lost in rounding.
const MOST_HALVINGS: i32 = 30;
/// Of the curvature along the variables themselves. Less than this is flat.
const FLAT: f64 = 1e-9;

pub(crate) trait Smooth {
    fn at<N: Scalar>(&self, point: &[N]) -> N;
}

/// For each two variables, and each with itself, their indices and the point with derivatives by them.
pub(crate) fn seeded_pairs(point: &[f64]) -> impl Iterator<Item = ((usize, usize), Vec<HyperDual64>)> {
    let pairs = (0..point.len()).flat_map(|first| (0..=first).map(move |second| (first, second)));
    pairs.map(|(first, second)| {
        let seed = |(index, &own)| HyperDual64::new(own, f64::from(index == first), f64::from(index == second), 0.0);
        ((first, second), point.iter().enumerate().map(seed).collect())
    })
}

/// `None` unless the symmetric matrix is finite.
pub(crate) fn eigen(matrix: DMatrix<f64>) -> Option<SymmetricEigen<f64, Dyn>> {
    let most_sweeps = 100 * matrix.nrows();
    matrix.iter().all(|cell| cell.is_finite()).then(|| matrix.try_symmetric_eigen(f64::EPSILON, most_sweeps))?
}

type Progress = IterState<Vec<f64>, (), (), (), (), f64>;

struct Newton {
    tolerance: f64,
}

impl Newton {
    /// A step downhill, and about what it will gain.
    fn step(function: &impl Smooth, point: &[f64]) -> Option<(DVector<f64>, f64)> {
        let (mut slope, mut curvature) = (DVector::zeros(point.len()), DMatrix::zeros(point.len(), point.len()));
        for ((first, second), seeded) in seeded_pairs(point) {
            let found = function.at(&seeded);
            slope[first] = found.eps1;
            (curvature[(first, second)], curvature[(second, first)]) = (found.eps1eps2, found.eps1eps2);
        }
        let scales = DMatrix::from_diagonal(&curvature.map_diagonal(|own| own.abs().max(1.0).sqrt().recip()));
        let principal = eigen(&scales * curvature * &scales)?;
        let slopes = principal.eigenvectors.tr_mul(&(&scales * slope));
        let moves = slopes.zip_map(&principal.eigenvalues, |slope, curvature| {
            let length = slope.abs() / curvature.abs().max(FLAT);
            -(if curvature < -FLAT.sqrt() { length.max(1.0) } else { length }).copysign(slope)
        });
        let gain = -slopes.dot(&moves) - 0.5 * moves.component_mul(&moves).dot(&principal.eigenvalues);
        let step = scales * principal.eigenvectors * moves;
        Some((&step * (LONGEST_STEP / step.amax()).min(1.0), gain))
    }
}

impl<F: Smooth> Solver<&F, Progress> for Newton {
    fn name(&self) -> &str {
        "Newton"
    }

    fn next_iter(&mut self, problem: &mut Problem<&F>, mut state: Progress) -> Result<(Progress, Option<KV>), Error> {
        let (point, cost) = (state.take_param().unwrap_or_default(), state.get_cost());
        let Some((function, (step, gain))) = problem.problem.and_then(|own| Some((own, Self::step(own, &point)?)))
        else {
            return Err(Error::msg("the function has no derivatives"));
        };
        // The last step's gain is too small to measure, but it is still worth several digits.
        let is_last = gain < self.tolerance;
        let moved = |halvings: i32| {
            let trial = Vec::from_iter(point.iter().zip(&step).map(|(own, step)| own + step * 0.5f64.powi(halvings)));
            let reached = function.at(&trial);
            (reached < cost + if is_last { self.tolerance } else { 0.0 }).then_some((trial, reached))
        };
        let found = (0..if is_last { 1 } else { MOST_HALVINGS }).find_map(moved);
        let is_done = is_last || found.is_none();
        let (point, cost) = found.unwrap_or((point, cost));
        let state = state.param(point).cost(cost);
        Ok((if is_done { state.terminate_with(TerminationReason::SolverConverged) } else { state }, None))
    }
}

/// The point that a search from `start` ends at, once less than `tolerance` is left to gain, and the function there.
pub(crate) fn minimise(function: &impl Smooth, start: Vec<f64>, tolerance: f64) -> Option<(Vec<f64>, f64)> {
    let cost = Some(function.at(&start)).filter(|cost| cost.is_finite())?;
    if start.is_empty() {
        return Some((start, cost));
    }
    let executor = Executor::new(function, Newton { tolerance });
    let mut state = executor.configure(|state| state.param(start).cost(cost).max_iters(MOST_STEPS)).run().ok()?.state;
    let has_converged = state.get_termination_reason() == Some(&TerminationReason::SolverConverged);
    Some((state.take_param().filter(|_| has_converged)?, state.get_cost()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    /// Rosenbrock's valley, mirrored about x = 0, where it has a saddle.
    struct Valleys;

    impl Smooth for Valleys {
        fn at<N: Scalar>(&self, point: &[N]) -> N {
            let square = point[0] * point[0];
            (square - 1.0).powi(2) + (point[1] - square).powi(2) * 100.0
        }
    }

    #[test]
    fn the_search_follows_a_valley_and_leaves_a_saddle() {
        for start in [[-3.0, -4.0], [0.0, 0.0], [0.0, 5.0]] {
            let (point, _) = minimise(&Valleys, start.into(), 1e-12).unwrap();
            assert_close(point[0].abs(), 1.0, 1e-9);
            assert_close(point[1], 1.0, 1e-9);
        }
        assert_eq!(minimise(&Valleys, vec![f64::NAN, 0.0], 1e-12), None);
    }
}
