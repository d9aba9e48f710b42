//! Roots and minima in one dimension.

use argmin::core::{CostFunction, Error, IterState, Problem, Solver, State};
use argmin::solver::brent::{BrentOpt, BrentRoot};

/// Brent's methods need a few dozen steps at worst, unless the function is NaN.
const MOST_STEPS: usize = 300;

struct Function<F>(F);

impl<F: Fn(f64) -> f64> CostFunction for Function<F> {
    type Param = f64;
    type Output = f64;

    fn cost(&self, x: &f64) -> Result<f64, Error> {
        Ok((self.0)(*x))
    }
}

type Progress = IterState<f64, (), (), (), (), f64>;

/// Steps the solver without argmin's executor, whose bookkeeping costs more than these functions do.
fn solve<F>(mut solver: impl Solver<Function<F>, Progress>, function: F) -> Option<f64> {
    let mut problem = Problem::new(Function(function));
    let (mut state, _) = solver.init(&mut problem, Progress::new()).ok()?;
    for _ in 0..MOST_STEPS {
        (state, _) = solver.next_iter(&mut problem, state).ok()?;
        if state.terminated() {
            return state.param;
        }
    }
    None
}

/// A zero between two ends by Brent's method, to within `tolerance` or to rounding. `None` if the function has one sign at both.
pub(crate) fn root(from: f64, to: f64, tolerance: f64, function: impl Fn(f64) -> f64) -> Option<f64> {
    solve(BrentRoot::new(from, to, tolerance), function)
}

/// A local minimum between two ends by Brent's method, to within a few times `tolerance`.
pub(crate) fn minimum(low: f64, high: f64, tolerance: f64, function: impl Fn(f64) -> f64) -> Option<f64> {
    solve(BrentOpt::new(low, high).set_tolerance(f64::EPSILON, tolerance), function)
}

/// A function's value at one point.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub(crate) x: f64,
    pub(crate) miss: f64,
}

impl Trial {
    pub(crate) fn at(x: f64, function: impl Fn(f64) -> f64) -> Self {
        Self { x, miss: function(x) }
    }
}

/// The zero of a rising function with a slope of the order of 1, by regula falsi with the Illinois rule.
///
/// It serves inside an integrator's every step, where argmin's Brent makes the `peel` benchmark 1.8 times as slow.
pub(crate) fn nearly_straight_root(mut below: Trial, mut above: Trial, function: impl Fn(f64) -> f64) -> f64 {
    const TOLERANCE: f64 = 1e-12;
    let (mut guess, mut last_was_above) = (above, None);
    for _ in 0..MOST_STEPS {
        guess = Trial::at((below.x * above.miss - above.x * below.miss) / (above.miss - below.miss), &function);
        if guess.miss.abs() < TOLERANCE || above.x - below.x < 10.0 * TOLERANCE {
            break;
        }
        let is_above = guess.miss > 0.0;
        let (moved, kept) = if is_above { (&mut above, &mut below) } else { (&mut below, &mut above) };
        *moved = guess;
        if last_was_above.replace(is_above) == Some(is_above) {
            kept.miss *= 0.5;
        }
    }
    guess.x
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;
    use std::f64::consts::PI;

    #[test]
    fn the_cosine_has_its_known_root_and_minimum() {
        assert_close(root(3.0, 0.0, 0.0, f64::cos).unwrap(), 0.5 * PI, 1e-15);
        assert_close(minimum(1.0, 4.0, 1e-7, f64::cos).unwrap(), PI, 1e-6);
        assert_eq!(root(-1.0, 1.0, 0.0, f64::cos), None);
    }
}
