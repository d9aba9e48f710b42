//! How high a thrown body goes, and where it is back at its starting height.

use super::propulsion::Propulsion;
use crate::kinds::prelude::*;
use crate::models::drag::{Bearings, Body};
use crate::signal::smoothing::Vector;

#[derive(Clone, Copy)]
pub(super) struct Landing {
    /// After the start.
    pub(super) time: f64,
    pub(super) range: f64,
}

#[derive(Default)]
pub(super) struct Flight {
    pub(super) landing: Option<Landing>,
    pub(super) peak_height: Option<f64>,
}

impl Flight {
    /// Whatever the `duration`, which only bounds the search under a steady thrust.
    pub(super) fn new(
        body: &Body,
        propulsion: &Propulsion,
        bearings: &Bearings<3>,
        start: f64,
        velocity: Vector,
        duration: Option<f64>,
    ) -> Result<Self> {
        /// Each pass doubles the time or cuts it to the flight, which drag can make a sliver of that in a vacuum.
        const PASSES: usize = 8;
        let up = -Vector::from(bearings.down);
        if body.net_weight <= 0.0 {
            return Ok(Self::default());
        }
        let in_vacuum = 2.0 * velocity.dot(&up).max(0.0) * body.inertia() / body.net_weight;
        let driven = propulsion.times.last().map(|end| end - start).or(duration.filter(|_| propulsion.constant != 0.0));
        let mut horizon = 1.01 * (in_vacuum + driven.unwrap_or(0.0));
        for _ in 0..PASSES {
            let times = spaced(start, start + horizon, CURVE_POINTS);
            let motions = propulsion.travel(body, &times, velocity.into(), bearings)?;
            let position = |row: usize| Vector::from(motions[row].position);
            let height = |row: usize| position(row).dot(&up);
            let top = greatest(0..times.len(), height).unwrap_or(0);
            match (top + 1..times.len()).find(|&row| height(row) < 0.0) {
                _ if top == 0 && in_vacuum == 0.0 => return Ok(Self { landing: None, peak_height: Some(0.0) }),
                Some(below) if 2 * below > times.len() => {
                    let share = height(below - 1) / (height(below - 1) - height(below));
                    let time = times[below - 1] + share * (times[below] - times[below - 1]) - start;
                    let range = position(below - 1).lerp(&position(below), share).norm();
                    return Ok(Self { landing: Some(Landing { time, range }), peak_height: Some(height(top)) });
                }
                Some(below) => horizon = 1.01 * (times[below] - start),
                None => horizon *= 2.0,
            }
        }
        Ok(Self::default())
    }
}
