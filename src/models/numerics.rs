//! Differential equations, roots and integrals, with their failures made explicit.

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
        if !solution.status.is_success() || solution.y.iter().flatten().any(|value| !value.is_finite()) {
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

/// Where `is_past` turns true between `before` and `after`, to rounding.
pub(super) fn bisect(mut before: f64, mut after: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..f64::MANTISSA_DIGITS + 8 {
        let middle = 0.5 * (before + after);
        *(if is_past(middle) { &mut after } else { &mut before }) = middle;
    }
    0.5 * (before + after)
}

/// Legendre's polynomials of degrees below `count` at `x`, with their derivatives.
pub(super) fn legendre(count: usize, x: f64) -> impl Iterator<Item = (f64, f64)> {
    let first = (0.0, (0.0, 0.0), (1.0, 0.0));
    let next = move |&(degree, (before, slope_before), (value, slope)): &(f64, (f64, f64), (f64, f64))| {
        let odd = 2.0 * degree + 1.0;
        Some((
            degree + 1.0,
            (value, slope),
            ((odd * x * value - degree * before) / (degree + 1.0), slope_before + odd * value),
        ))
    };
    std::iter::successors(Some(first), next).take(count).map(|(_, _, current)| current)
}

/// Gauss–Legendre nodes and weights on [0, 1].
pub(super) fn gauss_rule(count: usize) -> Vec<(f64, f64)> {
    let highest = |x: f64| legendre(count + 1, x).last().unwrap_or_default();
    let node = |index: usize| {
        let guess = (std::f64::consts::PI * (index as f64 + 0.75) / (count as f64 + 0.5)).cos();
        // Newton's method doubles the guess's three digits with each step.
        let x = (0..4).fold(guess, |x, _| {
            let (value, slope) = highest(x);
            x - value / slope
        });
        (0.5 * (1.0 - x), 1.0 / ((1.0 - x * x) * highest(x).1.powi(2)))
    };
    (0..count).map(node).collect()
}

/// The integral of a smooth function, by a rule from [`gauss_rule`].
pub(super) fn integrate(rule: &[(f64, f64)], from: f64, to: f64, function: impl Fn(f64) -> f64) -> f64 {
    (to - from) * rule.iter().map(|(node, weight)| weight * function(from + (to - from) * node)).sum::<f64>()
}
