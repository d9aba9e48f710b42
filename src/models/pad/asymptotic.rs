//! The paper's solution for small ε, with the signs of its eq. 48 corrected.
//!
//! ```text
//! Φ/Φ_i = 1/H + ε H′ (Ψ − Ψ²/2 − 1/3)
//! T = (π/8) [ (H − 1)/A − (B/A²) ln((A H + B)/(A + B)) ]        A = F_e − π Φ_r,  B = π Φ_i
//! ```

use super::state::leaves_range;
use super::{Drive, History, Pad, State};
use crate::models::Unsolved;
use crate::numerics::roots::root;
use std::f64::consts::{LN_2, PI};

/// The time at which a pad under a given force reaches `height`. Infinite if it never does.
pub(super) fn time_to_height(pad: &Pad, force: f64, height: f64) -> f64 {
    /// Below this |A| H / B the closed form cancels. Twenty terms of the series then reach rounding.
    const SERIES_BELOW: f64 = 0.1;
    let (a, b) = (force - PI * pad.relaxed_fraction, PI * pad.initial_fraction);
    let integral = if a.abs() * height.max(1.0) < SERIES_BELOW * b {
        (0..20).map(|order| (-a / b).powi(order) * (height.powi(order + 2) - 1.0) / f64::from(order + 2)).sum::<f64>()
            / b
    } else {
        (height - 1.0) / a - b / (a * a) * (a * (height - 1.0) / (a + b)).ln_1p()
    };
    if integral.is_nan() { f64::INFINITY } else { PI / 8.0 * integral }
}

fn height(pad: &Pad, time: f64) -> f64 {
    match pad.drive {
        Drive::Speed { speed, ramp } => {
            let log_cosh = ramp * time + (-2.0 * ramp * time).exp().ln_1p() - LN_2;
            1.0 + speed * log_cosh / ramp
        }
        Drive::Force(force) => {
            // The pad only slows down, so its first speed bounds its travel.
            let farthest = (1.0 + time * pad.speed(0.0, pad.initial_fraction)).max(0.0);
            // This stays finite at heights that are never reached.
            let lead = |height: f64| 0.5 - time / (time + time_to_height(pad, force, height));
            if farthest == 1.0 { farthest } else { root(1.0, farthest, 0.0, lead).unwrap_or(farthest) }
        }
    }
}

fn state(pad: Pad, time: f64) -> State {
    let height = height(&pad, time);
    let speed = pad.speed(time, pad.initial_fraction / height);
    let (mean, tilt) = (pad.initial_fraction / height, pad.initial_fraction * pad.epsilon * speed);
    let profile = move |share: f64| (mean + tilt * (share - 0.5 * share * share - 1.0 / 3.0), tilt * (1.0 - share));
    State { pad, height, speed, base_fraction: profile(0.0).0, profile: Box::new(profile) }
}

pub(super) fn history(pad: Pad, duration: f64) -> Result<History, Unsolved> {
    let history = History { duration, state: Box::new(move |time| state(pad, time)) };
    let is_valid = |state: State| {
        state.height > 0.0
            && [0.0, 1.0]
                .iter()
                .map(|&share| state.layer(share).fraction)
                .all(|fraction| fraction > 0.0 && fraction < 1.0)
    };
    match history.times(50).into_iter().find(|&time| !is_valid(history.at(time))) {
        Some(time) => Err(leaves_range(time)),
        None => Ok(history),
    }
}
