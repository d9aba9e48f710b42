//! From the starting points to the least sum of squares.

use super::effort::Effort;
use super::failure::Failure;
use super::problem::Problem;
use super::solver;
use super::solver::Minimum;
use super::space::Evaluation;
use super::space::Space;

/// The best start is nearly always enough, and three have not been seen to miss.
pub(super) const DESCENTS: usize = 3;

/// The starts at which the model is finite, each with its sum of squares, the least first.
pub(super) fn ranked_starts(problem: &Problem, space: &Space) -> Vec<(f64, Vec<f64>)> {
    let points = problem.starts.iter().map(|start| space.fitted(start));
    let mut evaluation = Evaluation::new(problem, space);
    let mut starts: Vec<(f64, Vec<f64>)> =
        points.map(|point| (evaluation.update(problem, space, &point, None), point)).collect();
    starts.retain(|(cost, _)| cost.is_finite());
    starts.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    starts.dedup_by(|(_, a), (_, b)| a == b);
    starts
}

/// Descends from the most promising starts, and polishes the best of them.
pub(super) fn search(problem: &Problem, space: &Space) -> Result<Minimum, Failure> {
    let best = solver::minimise(problem, space, &scouted(problem, space)?.point, &Effort::full(problem));
    if best.converged { Ok(best) } else { Err(Failure::NotConverged) }
}

pub(super) fn scouted(problem: &Problem, space: &Space) -> Result<Minimum, Failure> {
    let starts = ranked_starts(problem, space);
    let efforts = Effort::scouting(problem);
    let descents = starts
        .iter()
        .take(DESCENTS)
        .flat_map(|(_, start)| efforts.iter().map(|effort| solver::minimise(problem, space, start, effort)));
    // A later descent must be clearly better, so that equal minima keep the order of parameters that the start had.
    descents
        .reduce(|best, next| if next.cost < best.cost * (1.0 - 1e-6) - problem.rounding() { next } else { best })
        .ok_or(Failure::NoStart)
}

/// The best parameters alone, for a fit whose intervals nobody needs.
pub(crate) fn best_values(problem: &Problem) -> Result<Vec<f64>, Failure> {
    let space = Space::new(problem);
    let start = problem.starts.first().ok_or(Failure::NoStart)?;
    let best = solver::minimise(problem, &space, &space.fitted(start), &Effort::scouting(problem)[0]);
    if best.converged { Ok(space.natural(&best.point)) } else { Err(Failure::NotConverged) }
}
