//! A bounded Levenberg–Marquardt method as an argmin solver.
//!
//! Each step minimises |J δ + r|² + λ |D δ|² by QR, never forming JᵀJ. λ follows the ratio of actual to predicted gain
//! (Nielsen's rule). A parameter that a step would take through a wall is held at that wall while the rest are solved
//! again.
//!
//! In a narrow valley that bends, as that of a law with a term too many does, any long step climbs the valley's side. A search
//! that is slow to end therefore brings each step back to the floor before judging it, and so needs far fewer steps.

use super::Problem;
use super::effort::{Effort, Scaling};
use super::space::{Evaluation, Space};

use argmin::core::{Error, Executor, IterState, KV, Solver, State, TerminationReason};
use nalgebra::{DMatrix, DVector};

/// λ stays between these. Beyond them it no longer changes a step in double precision.
const DAMPING: (f64, f64) = (1e-22, 1e30);
/// A step changes a positive parameter by at most e to this power, so that it cannot leap onto a flat far away.
const LONGEST_LOG_STEP: f64 = 2.5;
/// This many steps in a row without a gain worth having end the search, as on a flat ridge.
const MOST_STALLS: usize = 3;
/// An ordinary search has ended within this many steps.
const USUAL_STEPS: usize = 20;

#[derive(Clone)]
pub(super) struct Minimum {
    pub(super) point: Vec<f64>,
    pub(super) cost: f64,
    pub(super) converged: bool,
}

struct Objective<'a> {
    problem: &'a Problem,
    space: &'a Space,
}

type Progress = IterState<Vec<f64>, (), (), (), (), f64>;

struct LevenbergMarquardt<'a> {
    effort: &'a Effort<'a>,
    space: &'a Space,
    moving: Vec<usize>,
    evaluation: Evaluation,

    scales: Vec<f64>,
    damping: f64,
    stalls: usize,
    steps: usize,
}

pub(super) fn minimise(problem: &Problem, space: &Space, start: &[f64], effort: &Effort) -> Minimum {
    let moving: Vec<usize> = (0..start.len()).filter(|&free| Some(free) != effort.pinned).collect();
    let solver = LevenbergMarquardt {
        effort,
        space,
        scales: vec![0.0; moving.len()],

        moving,
        evaluation: Evaluation::new(problem, space),
        damping: effort.damping,
        stalls: 0,
        steps: 0,
    };
    let executor = Executor::new(Objective { problem, space }, solver)
        .configure(|state| state.param(start.to_vec()).max_iters(effort.iterations));
    let finished = executor.run().ok().and_then(|mut result| {
        let converged = result.state.get_termination_reason() == Some(&TerminationReason::SolverConverged);
        Some(Minimum { point: result.state.take_param()?, cost: result.state.get_cost(), converged })
    });
    finished.unwrap_or(Minimum { point: start.to_vec(), cost: f64::INFINITY, converged: false })
}

impl<'a> Solver<Objective<'a>, Progress> for LevenbergMarquardt<'a> {
    fn name(&self) -> &str {
        "bounded Levenberg–Marquardt"
    }

    fn init(
        &mut self,
        objective: &mut argmin::core::Problem<Objective<'a>>,
        state: Progress,
    ) -> Result<(Progress, Option<KV>), Error> {
        let cost = self.cost(objective, state.get_param().map_or(&[], Vec::as_slice));
        let state = state.cost(cost);
        Ok((
            if cost.is_finite() {
                state
            } else {
                state.terminate_with(TerminationReason::SolverExit("the model is not finite".into()))
            },
            None,
        ))
    }

    fn next_iter(
        &mut self,
        objective: &mut argmin::core::Problem<Objective<'a>>,
        mut state: Progress,
    ) -> Result<(Progress, Option<KV>), Error> {
        let (point, cost) = (state.take_param().unwrap_or_default(), state.get_cost());
        let (state, converged) = match self.descend(objective, &point, cost) {
            Some((point, cost)) => (state.param(point).cost(cost), self.stalls >= MOST_STALLS),
            None => (state.param(point), true),
        };
        Ok((if converged { state.terminate_with(TerminationReason::SolverConverged) } else { state }, None))
    }
}

impl LevenbergMarquardt<'_> {
    fn cost(&mut self, objective: &argmin::core::Problem<Objective>, point: &[f64]) -> f64 {
        objective.problem.as_ref().map_or(f64::INFINITY, |objective| {
            self.evaluation.update(objective.problem, objective.space, point, self.effort.noise)
        })
    }

    /// One step downhill, or `None` if there is nothing left to gain.
    fn descend(
        &mut self,
        objective: &argmin::core::Problem<Objective>,
        point: &[f64],
        cost: f64,
    ) -> Option<(Vec<f64>, f64)> {
        /// A step that gains this share of what was predicted has not left the valley's floor.
        const GOOD_SHARE: f64 = 0.75;
        let count = self.moving.len();
        let reduced = self.evaluation.reduced(self.space, &self.moving);
        let target = reduced.view((0, count), (count, 1));
        let tolerance = self.effort.absolute + self.effort.relative * cost;
        let is_last = target.norm_squared() <= tolerance;
        if is_last && !self.effort.finishes {
            return None;
        }
        self.rescale(&reduced, point);
        if is_last {
            // The gain is too small to measure, but the step is still worth several digits.
            let trial = self.moved(point, &self.bounded_step(&reduced, point, self.damping));
            let reached = self.cost(objective, &trial);
            self.stalls = MOST_STALLS;
            return (reached <= cost + tolerance).then_some((trial, reached));
        }
        let (mut growth, mut refused) = (2.0, false);
        while self.damping < DAMPING.1 {
            let step = self.bounded_step(&reduced, point, self.damping);
            let change = |row: usize| (row..count).map(|column| reduced[(row, column)] * step[column]).sum::<f64>();
            let predicted: f64 =
                (0..count).map(change).zip(&target).map(|(change, target)| -change * (2.0 * target + change)).sum();
            let too_long = self.is_too_long(&step);
            if !too_long && predicted.abs() <= tolerance {
                if refused || self.damping <= DAMPING.0 {
                    return None;
                }
                // Only the damping may be holding the step back.
                self.damping = (self.damping * 1e-6).max(DAMPING.0);
                continue;
            }
            if !too_long && predicted > 0.0 {
                let trial = self.moved(point, &step);
                let (trial, reached) = self.settled(objective, trial, cost - GOOD_SHARE * predicted);
                if reached < cost {
                    self.steps += 1;
                    let ratio = (cost - reached) / predicted;
                    self.damping = (self.damping * (1.0 - (2.0 * ratio - 1.0).powi(3)).max(0.2)).max(DAMPING.0);
                    self.stalls = if cost - reached <= tolerance { self.stalls + 1 } else { 0 };
                    return Some((trial, reached));
                }
            }
            (self.damping, growth, refused) = (self.damping * growth, 2.0 * growth, true);
        }
        None
    }

    /// The trial point with its cost. Late in a search it is moved down the valley's side while that cost is above `expected`.
    fn settled(
        &mut self,
        objective: &argmin::core::Problem<Objective>,
        mut trial: Vec<f64>,
        expected: f64,
    ) -> (Vec<f64>, f64) {
        const MOST_MOVES: usize = 3;
        /// With this much more damping a step goes across the valley, and hardly along it.
        const ACROSS: f64 = 1e3;
        let mut reached = self.cost(objective, &trial);
        for _ in 0..MOST_MOVES {
            if self.steps < USUAL_STEPS || reached <= expected || reached.is_infinite() {
                break;
            }
            let reduced = self.evaluation.reduced(self.space, &self.moving);
            let step = self.bounded_step(&reduced, &trial, ACROSS * self.damping);
            if self.is_too_long(&step) {
                break;
            }
            let lower = self.moved(&trial, &step);
            let cost = self.cost(objective, &lower);
            if cost >= reached {
                // The next step starts from the last point that was evaluated.
                self.cost(objective, &trial);
                break;
            }
            (trial, reached) = (lower, cost);
        }
        (trial, reached)
    }

    fn is_too_long(&self, step: &DVector<f64>) -> bool {
        self.moving.iter().zip(step).any(|(&free, step)| self.space.axes[free].log && step.abs() > LONGEST_LOG_STEP)
    }

    fn moved(&self, point: &[f64], step: &DVector<f64>) -> Vec<f64> {
        let mut moved = point.to_vec();
        self.moving
            .iter()
            .zip(step)
            .for_each(|(&free, step)| moved[free] = self.space.axes[free].clamp(point[free] + step));
        moved
    }

    fn rescale(&mut self, reduced: &DMatrix<f64>, point: &[f64]) {
        let size = |free: usize| {
            if self.space.axes[free].log { 1.0 } else { point[free].abs().max(0.01 * self.space.axes[free].typical) }
        };
        let strongest = self
            .moving
            .iter()
            .enumerate()
            .map(|(column, &free)| reduced.column(column).norm() * size(free))
            .fold(f64::MIN_POSITIVE, f64::max);
        for (column, &free) in self.moving.iter().enumerate() {
            let scale = match self.effort.scaling {
                Scaling::Largest => reduced.column(column).norm().max(self.scales[column]),
                Scaling::Current => reduced.column(column).norm(),
                Scaling::Relative => strongest / size(free),
            };
            // A parameter with next to no effect must still feel the damping.
            self.scales[column] = scale.max(1e-8 * strongest / size(free));
        }
    }

    /// The damped step, with each parameter that would cross a wall held at it.
    fn bounded_step(&self, reduced: &DMatrix<f64>, point: &[f64], damping: f64) -> DVector<f64> {
        let count = self.moving.len();
        let mut step = DVector::zeros(count);
        let presses_on_wall = |column: usize| {
            let (free, slope) = (self.moving[column], reduced.column(column).dot(&reduced.column(count)));
            let [low, high] = self.space.axes[free].walls;
            (point[free] <= low && slope >= 0.0) || (point[free] >= high && slope <= 0.0)
        };
        let mut loose: Vec<usize> = (0..count).filter(|&column| !presses_on_wall(column)).collect();
        while !loose.is_empty() {
            let solution = damped_solution(reduced, &step, &loose, |column| damping.sqrt() * self.scales[column]);
            let allowed = |index: usize| {
                let free = self.moving[loose[index]];
                let [low, high] = self.space.axes[free].walls;
                solution[index].max(low - point[free]).min(high - point[free])
            };
            let crossing = (0..loose.len()).filter(|&index| allowed(index) != solution[index]);
            let Some(first) =
                crossing.min_by(|&a, &b| (allowed(a) / solution[a]).total_cmp(&(allowed(b) / solution[b])))
            else {
                loose.iter().zip(&solution).for_each(|(&column, change)| step[column] = *change);
                break;
            };
            step[loose[first]] = allowed(first);
            loose.remove(first);
        }
        step
    }
}

/// Minimises |R (held + δ) + z|² + |weight δ|² over the `loose` entries of δ, where `reduced` is [R z].
///
/// Givens rotations fold each row into a triangle, which for a handful of parameters is far quicker than a full QR.
fn damped_solution(
    reduced: &DMatrix<f64>,
    held: &DVector<f64>,
    loose: &[usize],
    weight: impl Fn(usize) -> f64,
) -> Vec<f64> {
    let (count, size) = (held.len(), loose.len());
    let width = size + 1;
    let mut cells = vec![0.0; width * width];
    let (triangle, row) = cells.split_at_mut(size * width);
    loose.iter().enumerate().for_each(|(index, &column)| triangle[index * width + index] = weight(column));
    for source in (0..count).rev() {
        loose.iter().enumerate().for_each(|(index, &column)| row[index] = reduced[(source, column)]);
        row[size] = reduced[(source, count)]
            + (source..count).map(|column| reduced[(source, column)] * held[column]).sum::<f64>();
        for pivot in 0..size {
            let line = &mut triangle[pivot * width..][pivot..width];
            let length = (line[0] * line[0] + row[pivot] * row[pivot]).sqrt();
            if row[pivot] != 0.0 && length > 0.0 {
                let (cosine, sine) = (line[0] / length, row[pivot] / length);
                line.iter_mut().zip(&mut row[pivot..]).for_each(|(kept, folded)| {
                    (*kept, *folded) = (cosine * *kept + sine * *folded, cosine * *folded - sine * *kept)
                });
            }
        }
    }
    let mut solution = vec![0.0; size];
    for index in (0..size).rev() {
        let line = &triangle[index * width..][..width];
        let rest: f64 = (index + 1..size).map(|later| line[later] * solution[later]).sum();
        solution[index] = Some(-(line[size] + rest) / line[index]).filter(|change| change.is_finite()).unwrap_or(0.0);
    }
    solution
}
