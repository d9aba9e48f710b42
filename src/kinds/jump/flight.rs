//! A jump's time in the air: how high it gets, and its return to the height that it left from.

use super::apex::{Apex, NO_FALL};
use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Path, frame_at, set_if_any};
use crate::protocol::Flight;
use crate::signal::smoothing::{ACCELERATION, POSITION, VELOCITY, Vector};
use crate::signal::takeoff::{Launch, Takeoff};
use crate::statistics::{Bounded, Interval};

pub(super) const PEAK_HEIGHT: Output = output("peak_height", "m", "The apex above the take-off");
pub(super) const FLIGHT_TIME: Output = output("flight_time", "s", "From take-off until it is back at that height");
pub(super) const RANGE: Output = output("range", "m", "The level distance in that time");

pub(super) const ONE_COORDINATE: &str = "the track has one coordinate";

pub(super) struct Airborne<'a> {
    pub(super) path: &'a Path,
    pub(super) flight: &'a Flight,
    pub(super) up: Vector,
    pub(super) apex: Option<Apex>,
}

/// The motion at a row, carried on in free flight.
struct Coast<'a> {
    path: &'a Path,
    row: usize,
    up: Vector,
    gravity: f64,
}

/// The height of a take-off, and how far it may be off.
fn level(launch: &Launch, up: Vector) -> (f64, f64) {
    (up.dot(&launch.position), up.dot(&launch.position_reach).abs())
}

impl Coast<'_> {
    fn since(&self, time: f64) -> f64 {
        time - self.path.sampling.times()[self.row]
    }

    fn velocity(&self) -> Vector {
        self.path.vector(VELOCITY, self.row)
    }

    fn place(&self, time: f64) -> Vector {
        let since = self.since(time);
        self.path.vector(POSITION, self.row) + self.velocity() * since - self.up * (0.5 * self.gravity * since * since)
    }

    /// How far that place may be off along a unit vector.
    fn reach(&self, time: f64, along: &Vector) -> f64 {
        let [position, velocity] = [POSITION, VELOCITY].map(|derivative| self.path.error(along, derivative, self.row));
        self.path.reach() * position.hypot(self.since(time) * velocity)
    }

    /// When it falls through the height of a take-off, and how far that may be off.
    fn landing(&self, launch: &Launch) -> (f64, f64) {
        let ((ground, reach), start) = (level(launch, self.up), self.path.sampling.times()[self.row]);
        let (drop, sinking) = (self.up.dot(&self.place(start)) - ground, -self.up.dot(&self.velocity()));
        let speed = (sinking * sinking + 2.0 * self.gravity * drop).max(0.25 * sinking * sinking).sqrt();
        let time = start + 2.0 * drop / (sinking + speed);
        (time, reach.hypot(self.reach(time, &self.up)) / speed)
    }

    /// The level distance from a take-off to that landing, and how far it may be off.
    fn range(&self, launch: &Launch) -> (f64, f64) {
        let (time, time_reach) = self.landing(launch);
        let way = self.place(time) - launch.position;
        let way = way - self.up * self.up.dot(&way);
        let along = way.try_normalize(0.0).unwrap_or_default();
        let of_ends = self.reach(time, &along).hypot(along.component_mul(&launch.position_reach).norm());
        (way.norm(), of_ends.hypot(time_reach * along.dot(&self.velocity())))
    }
}

impl Airborne<'_> {
    fn height(&self, row: usize) -> f64 {
        self.up.dot(&self.path.vector(POSITION, row))
    }

    fn coast(&self, row: usize) -> Coast<'_> {
        let gravity = self.apex.map_or(-self.up.dot(&self.path.vector(ACCELERATION, row)), |apex| apex.gravity);
        Coast { path: self.path, row, up: self.up, gravity }
    }

    fn peak_height(&self, takeoff: &Takeoff) -> Result<Bounded, &'static str> {
        let (times, highest) = (self.path.sampling.times(), self.flight.top.ok_or(NO_FALL)?);
        let time = self.apex.map_or(times[highest], |apex| apex.time);
        let (row, coast) = (frame_at(times, time), self.coast(frame_at(times, time)));
        if (row.saturating_sub(1)..=row + 1).any(|row| row >= self.path.rows() || self.height(row).is_nan()) {
            return Err("the apex lies in a gap");
        }
        Ok(takeoff.estimate(|launch| {
            let (ground, reach) = level(launch, self.up);
            (self.up.dot(&coast.place(time)) - ground, reach.hypot(coast.reach(time, &self.up)))
        }))
    }

    /// The fall just before it is back at the height of its take-off. The window would round an impact off.
    fn descent(&self, takeoff: &Takeoff) -> Result<Coast<'_>, &'static str> {
        /// A body that is stopped by less than this share of its height above its take-off has landed on the same level.
        const SAME_LEVEL: f64 = 0.03;
        let (flight, half) = (self.flight, self.path.sampling.size / 2);
        let (highest, (ground, reach)) = (flight.top.ok_or(NO_FALL)?, level(&takeoff.best, self.up));
        let near = ground + (SAME_LEVEL * (self.height(highest) - ground)).max(reach);
        // The fall has lost half its speed by the impact, which the window spreads beyond that.
        let is_down =
            |floor: f64| (highest..self.path.rows().min(flight.last + half + 1)).find(|&row| self.height(row) <= floor);
        let row =
            is_down(ground).or(is_down(near)).ok_or("it lands higher than it left, or is lost from sight before")?;
        let before = row.min(flight.last + 1).saturating_sub(half).min(flight.last_in_air).max(highest);
        let coast = self.coast(before);
        let (time, _) = coast.landing(&takeoff.best);
        let is_seen =
            (before..=row).all(|row| self.height(row).is_finite()) && time.is_finite() && time > takeoff.best.time;
        is_seen.then_some(coast).ok_or("the landing was not seen")
    }

    /// Returns the time at which it is back at the height of its take-off.
    pub(super) fn set_values(&self, outcome: &mut Outcome, takeoff: Result<&Takeoff, &'static str>) -> Option<f64> {
        let mut set = |output: &Output, found: Result<Bounded, _>| {
            let floored = |limits: Interval| Interval { low: limits.low.max(0.0), ..limits };
            set_if_any(
                outcome,
                output,
                found.map(|own| Bounded { value: own.value.max(0.0), interval: own.interval.map(floored) }),
            );
        };
        set(&PEAK_HEIGHT, takeoff.and_then(|takeoff| self.peak_height(takeoff)));
        let descent = takeoff.and_then(|takeoff| Ok((takeoff, self.descent(takeoff)?)));
        let descent = descent.as_ref().map_err(|reason| *reason);
        let flown = |coast: &Coast, launch: &Launch| {
            let (time, reach) = coast.landing(launch);
            (time - launch.time, reach)
        };
        set(&FLIGHT_TIME, descent.map(|(takeoff, coast)| takeoff.estimate(|launch| flown(coast, launch))));
        let in_plane = descent.and_then(|own| (self.path.raw.len() > 1).then_some(own).ok_or(ONE_COORDINATE));
        set(&RANGE, in_plane.map(|(takeoff, coast)| takeoff.estimate(|launch| coast.range(launch))));
        let (time, _) = descent.ok().map(|(takeoff, coast)| coast.landing(&takeoff.best))?;
        Some(time)
    }
}
