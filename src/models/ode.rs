//! Differential equations, with their failures made explicit.

use super::Unsolved;
use ivp::prelude::{EventConfig, FirstOrderSystem, Ivp, Method, Solution};

/// No well-posed case here takes a hundredth of this many steps.
const MOST_STEPS: usize = 200_000;

/// Fills in the state's derivative at a time.
type Slope<'a> = &'a dyn Fn(f64, &[f64], &mut [f64]);
/// A function of time and state whose zeros are wanted.
type Event<'a> = &'a dyn Fn(f64, &[f64]) -> f64;

pub(super) struct Equations<'a> {
    pub(super) slope: Slope<'a>,
    /// The first ends the integration.
    pub(super) events: &'a [Event<'a>],
    pub(super) is_stiff: bool,
    pub(super) relative_tolerance: f64,
    pub(super) absolute_tolerance: f64,
}

impl FirstOrderSystem for Equations<'_> {
    fn derivative(&self, time: f64, state: &[f64], slope: &mut [f64]) {
        (self.slope)(time, state, slope);
    }

    fn n_events(&self) -> usize {
        self.events.len()
    }

    fn events(&self, time: f64, state: &[f64], values: &mut [f64]) {
        values.iter_mut().zip(self.events).for_each(|(value, event)| *value = event(time, state));
    }

    fn event_config(&self, index: usize) -> EventConfig {
        EventConfig { terminal_count: (index == 0).then_some(1), ..EventConfig::default() }
    }
}

/// A solution from time 0 to its end.
pub(super) struct Path {
    solution: Solution,
    start: Vec<f64>,
    pub(super) end: f64,
}

impl Equations<'_> {
    pub(super) fn solve(&self, start: &[f64], duration: f64) -> Result<Path, Unsolved> {
        let failed = |why: String| Unsolved(format!("the solver failed ({why})"));
        if !(duration.is_normal() && duration > 0.0) {
            return Err(failed("the span is not a positive number".into()));
        }
        let problem = Ivp::first_order(self, 0.0, duration, start).method(if self.is_stiff {
            Method::BDF
        } else {
            Method::DOPRI5
        });
        let problem = problem
            .rtol(self.relative_tolerance)
            .atol(self.absolute_tolerance)
            .max_steps(MOST_STEPS)
            .dense_output(true);
        let solution = problem.solve().map_err(|error| failed(error.to_string()))?;
        // BDF may stop a rounding error short of the end, and then finds its last step too small.
        let has_arrived = solution.t.last().is_some_and(|time| duration - time <= 16.0 * f64::EPSILON * duration);
        if !(solution.status.is_success() || has_arrived) || solution.y.iter().flatten().any(|value| !value.is_finite())
        {
            return Err(failed(format!("{:?}", solution.status)));
        }
        let end = solution.t_events.first().and_then(|times| times.first().copied()).unwrap_or(duration);
        Ok(Path { solution, start: start.to_vec(), end })
    }
}

impl Path {
    pub(super) fn at(&self, time: f64) -> Vec<f64> {
        let dense = self.solution.continuous_sol.as_ref().filter(|_| time > 0.0);
        dense.and_then(|dense| dense.evaluate_extrapolate(time.min(self.end))).unwrap_or_else(|| self.start.clone())
    }

    /// When an event first occurred.
    pub(super) fn event(&self, index: usize) -> Option<f64> {
        self.solution.t_events.get(index)?.first().copied().filter(|&time| time <= self.end)
    }
}
