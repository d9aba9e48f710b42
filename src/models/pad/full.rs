//! The full equation, by Galerkin's method in space and BDF in time.
//!
//! For u = H Φ the equation is a conservation law with no flux at either end:
//!
//! ```text
//! u_T = ∂/∂Ψ [ u_Ψ / (ε H²) − (1 − Ψ)(H′/H) u ]
//! ```
//!
//! u is expanded in orthonormal functions of which the first is constant, so the solid, ∫u dΨ, is conserved exactly.
//! They are Legendre polynomials on a coordinate that crowds towards the base as ε grows. Their number is raised until
//! two successive solutions agree.

use super::state::leaves_range;
use super::{Drive, History, Pad, State};
use crate::models::Unsolved;
use crate::models::ode::{Equations, Path};
use crate::numerics::quadrature::{gauss_rule, legendre};
use nalgebra::{DMatrix, DVector};
use std::rc::Rc;

/// The numbers of functions to try.
const SIZES: [usize; 8] = [4, 6, 9, 14, 21, 32, 48, 72];
/// Two solutions must agree to this. The finer is then better still, since the error falls exponentially.
const AGREEMENT: f64 = 2e-5;
const TIME_TOLERANCE: f64 = 1e-8;
/// A fraction this near 0 or 1 has reached it.
const EDGE: f64 = 1e-6;

struct Basis {
    /// Ψ = (e^(κξ) − 1)/(e^κ − 1) for ξ in [0, 1].
    crowding: f64,
    /// Turns Legendre polynomials into the orthonormal functions.
    mixing: DMatrix<f64>,
    diffusion: DMatrix<f64>,
    advection: DMatrix<f64>,
    at_base: DVector<f64>,
}

impl Basis {
    /// `thinness` is roughly the pad's height over that of the thinnest layer that matters.
    fn new(size: usize, thinness: f64) -> Option<Self> {
        let crowding = thinness.ln_1p();
        let [mut mass, mut diffusion, mut advection] = std::array::from_fn(|_| DMatrix::zeros(size, size));
        for (node, weight) in gauss_rule(size + 4 + (2.0 * crowding) as usize) {
            let (values, slopes, stretch) = polynomials(size, crowding, node);
            let share = (crowding * node).exp_m1() / crowding.exp_m1();
            mass.ger(weight * stretch, &values, &values, 1.0);
            diffusion.ger(weight * stretch, &slopes, &slopes, 1.0);
            advection.ger(weight * stretch * (1.0 - share), &slopes, &values, 1.0);
        }
        let mixing = mass.cholesky()?.unpack().solve_lower_triangular(&DMatrix::identity(size, size))?;
        // Transposed, so that each equation reads one contiguous column.
        let mixed = |matrix: DMatrix<f64>| (&mixing * matrix * mixing.transpose()).transpose();
        Some(Self {
            crowding,
            diffusion: mixed(diffusion),
            advection: mixed(advection),
            at_base: &mixing * polynomials(size, crowding, 0.0).0,
            mixing,
        })
    }

    /// u and u_Ψ at Ψ = `share`.
    fn evaluate(&self, coefficients: &DVector<f64>, share: f64) -> (f64, f64) {
        let (values, slopes, _) =
            polynomials(coefficients.len(), self.crowding, (share * self.crowding.exp_m1()).ln_1p() / self.crowding);
        let plain = self.mixing.tr_mul(coefficients);
        (plain.dot(&values), plain.dot(&slopes))
    }
}

/// The polynomials at ξ, their derivatives by Ψ, and dΨ/dξ.
fn polynomials(size: usize, crowding: f64, node: f64) -> (DVector<f64>, DVector<f64>, f64) {
    let stretch = crowding * (crowding * node).exp() / crowding.exp_m1();
    let (values, slopes): (Vec<f64>, Vec<f64>) =
        legendre(size, 2.0 * node - 1.0).map(|(value, slope)| (value, 2.0 * slope / stretch)).unzip();
    (values.into(), slopes.into(), stretch)
}

/// The equations in time. The state is H less `rest`, then the coefficients of u after the first, which is Φ_i.
struct Discretised {
    pad: Pad,
    basis: Basis,
    /// The height at which the pad comes to rest, or 0. Counting from there keeps the slow approach to it accurate.
    rest: f64,
}

impl Discretised {
    fn new(pad: Pad, size: usize, thinness: f64) -> Result<Rc<Self>, Unsolved> {
        let rest = if let Drive::Force(force) = pad.drive {
            pad.initial_fraction / (pad.relaxed_fraction - force / std::f64::consts::PI)
        } else {
            0.0
        };
        let basis = Basis::new(size, thinness).ok_or_else(unresolved)?;
        Ok(Rc::new(Self { pad, basis, rest: if (0.0..10.0).contains(&rest) { rest } else { 0.0 } }))
    }

    /// The product of `weights` with the coefficients of u.
    fn project(&self, weights: &[f64], state: &[f64]) -> f64 {
        weights[0] * self.pad.initial_fraction
            + weights[1..].iter().zip(&state[1..]).map(|(weight, coefficient)| weight * coefficient).sum::<f64>()
    }

    fn base_fraction(&self, state: &[f64]) -> f64 {
        self.project(self.basis.at_base.as_slice(), state) / (self.rest + state[0])
    }

    /// Integrates until `stop`, a function of Φ(0), changes sign.
    fn solve(&self, duration: f64, absolute_tolerance: f64, stop: &dyn Fn(f64) -> f64) -> Result<Path, Unsolved> {
        let size = self.basis.at_base.len();
        let slope = |time: f64, state: &[f64], slope: &mut [f64]| {
            let (height, speed) = (self.rest + state[0], self.pad.speed(time, self.base_fraction(state)));
            let columns =
                self.basis.advection.as_slice().chunks(size).zip(self.basis.diffusion.as_slice().chunks(size));
            for (slope, (advection, diffusion)) in slope.iter_mut().zip(columns).skip(1) {
                *slope = self.project(advection, state) * speed / height
                    - self.project(diffusion, state) / (self.pad.epsilon * height * height);
            }
            slope[0] = speed;
        };
        let mut start = vec![0.0; size];
        start[0] = 1.0 - self.rest;
        let event = |_, state: &[f64]| stop(self.base_fraction(state));
        Equations {
            slope: &slope,
            events: &[&event],
            is_stiff: true,
            relative_tolerance: TIME_TOLERANCE,
            absolute_tolerance,
        }
        .solve(&start, duration)
    }

    fn state(self: &Rc<Self>, time: f64, state: Vec<f64>) -> State {
        let (height, base_fraction, this) = (self.rest + state[0], self.base_fraction(&state), self.clone());
        let mut coefficients = DVector::from(state);
        coefficients[0] = self.pad.initial_fraction;
        let profile = move |share: f64| {
            let (value, slope) = this.basis.evaluate(&coefficients, share);
            (value / height, slope / height)
        };
        State {
            pad: self.pad,
            height,
            speed: self.pad.speed(time, base_fraction),
            base_fraction,
            profile: Box::new(profile),
        }
    }
}

fn unresolved() -> Unsolved {
    Unsolved("the solver failed: the layer at the pad's base is too thin to resolve".into())
}

/// Raises the number of functions until the numbers that `solve` gives with its result settle.
fn refined<T>(
    pad: Pad,
    thinness: f64,
    solve: impl Fn(Rc<Discretised>) -> Result<(T, Vec<f64>), Unsolved>,
) -> Result<T, Unsolved> {
    let too_coarse = [0.003, 0.3, 10.0].iter().filter(|&&epsilon| pad.epsilon > epsilon).count();
    let mut before: Option<Vec<f64>> = None;
    for &size in &SIZES[too_coarse..] {
        let (result, numbers) = solve(Discretised::new(pad, size, thinness)?)?;
        if before.is_some_and(|before| {
            before.iter().zip(&numbers).all(|(coarse, fine)| (coarse - fine).abs() <= AGREEMENT * fine.abs())
        }) {
            return Ok(result);
        }
        before = Some(numbers);
    }
    Err(unresolved())
}

pub(super) fn history(pad: Pad, duration: f64, watched: &[f64]) -> Result<History, Unsolved> {
    refined(pad, pad.epsilon, |equations| {
        let path = equations.solve(duration, 0.1 * TIME_TOLERANCE, &|base| (base - EDGE) * (1.0 - EDGE - base))?;
        if let Some(time) = path.event(0) {
            return Ok((Err(leaves_range(time)), vec![1.0 + 0.01 * time / duration, 0.0]));
        }
        let history = History { duration, state: Box::new(move |time| equations.state(time, path.at(time))) };
        let states = [duration, 0.1 * duration].into_iter().chain(watched.iter().copied()).map(|time| history.at(time));
        let numbers = states.flat_map(|state| [state.height, state.base_fraction, state.layer(0.3).fraction]).collect();
        Ok((Ok(history), numbers))
    })?
}

/// The time at which Φ(0) falls to `fraction`, which lies `margin` above its final value.
pub(super) fn time_to_fraction(pad: Pad, fraction: f64, margin: f64, longest: f64) -> Result<f64, Unsolved> {
    let tolerance = 10.0 * TIME_TOLERANCE * margin.min(pad.initial_fraction - fraction).clamp(1e-6, 0.1);
    // A pad that slips after a small change in Φ(0) does so while the layer at its base is still thin.
    let thinness =
        pad.epsilon * (0.1 * pad.speed(0.0, pad.initial_fraction) / (pad.initial_fraction - fraction)).clamp(1.0, 1e3);
    refined(pad, thinness, |equations| {
        let time = equations.solve(longest, tolerance, &|base| base - fraction)?.event(0);
        time.map(|time| (time, vec![time]))
            .ok_or_else(|| Unsolved("the solver failed to find the moment of slip".into()))
    })
}
