//! A jump's time in the air: its apex, the gravity that it shows, and its return to the height that it left from.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Path, SCALE, frame_at, set_if_any};
use crate::models::GRAVITY;
use crate::protocol::Flight;
use crate::signal::smoothing::{POSITION, VELOCITY, Vector};
use crate::signal::takeoff::{Launch, Takeoff};
use crate::statistics::Bounded;
use crate::statistics::distributions::student;
use crate::statistics::{Interval, Parabola};

pub(super) const PEAK_HEIGHT: Output = output("peak_height", "m", "The apex above the take-off");
pub(super) const FLIGHT_TIME: Output = output("flight_time", "s", "From take-off until it is back at that height");
pub(super) const RANGE: Output = output("range", "m", "The level distance in that time");
pub(super) const MEASURED_GRAVITY: Output =
    output("measured_gravity", "m/s^2", "The downward acceleration about the apex, where drag cancels");

pub(super) const ONE_COORDINATE: &str = "the track has one coordinate";
/// Perspective, and a point that is not quite the centre of mass, put the measured gravity off by up to this share.
const TOLERATED: f64 = 0.15;

/// The parabola that is centred on a flight's highest point.
#[derive(Clone, Copy)]
pub(super) struct Apex {
    time: f64,
    gravity: f64,
    interval: Interval,
}

impl Apex {
    /// Without a take-off, the rise is timed from its first row.
    pub(super) fn new(path: &Path, flight: &Flight, up: Vector, takeoff: Option<f64>) -> Result<Self, &'static str> {
        /// As shares of the rise time, to each side: short of the push and the landing, but long enough to show the curve.
        const SPAN: f64 = 0.7;
        const LEAST_SPAN: f64 = 0.4;
        const LEAST_FRAMES: usize = 5;
        /// Each fit centres the next.
        const FITS: usize = 3;
        let times = path.sampling.times();
        let (start, end) = (takeoff.unwrap_or(times[flight.peak]), times[flight.last_in_air]);
        let mut apex = Self::at(times[flight.top.ok_or("the track ends before the fall")?]);
        for _ in 0..FITS {
            let (centre, rise) = (apex.time, apex.time - start);
            let half = (SPAN * rise).min(end - centre);
            let rows =
                times.partition_point(|&own| own < centre - half)..times.partition_point(|&own| own <= centre + half);
            let seen = rows.filter(|&row| path.is_seen(row));
            let (offsets, heights): (Vec<f64>, Vec<f64>) =
                seen.map(|row| (times[row] - centre, up.dot(&path.raw_position(row)))).unzip();
            let parabola = Parabola::of(&offsets, &heights);
            let noise = parabola.variance.sqrt().max(up.dot(&path.lasting_noise(offsets.len())).abs());
            let (curvature, error) = (parabola.curvature(), noise * parabola.curvature_leverage().sqrt());
            if half < LEAST_SPAN * rise || offsets.len() < LEAST_FRAMES {
                return Err("too little of the flight was filmed about its apex");
            } else if !(curvature < 0.0 && parabola.vertex().abs() < half) {
                return Err("the path about the apex is no parabola");
            }
            let reach = student(0.975, parabola.freedom) * error;
            let interval = Interval { low: -curvature - reach, high: reach - curvature, std_error: error };
            apex = Self { time: centre + parabola.vertex(), gravity: -curvature, interval };
        }
        Ok(apex)
    }

    fn at(time: f64) -> Self {
        Self { time, gravity: f64::NAN, interval: Interval::between(f64::NAN, f64::NAN) }
    }

    pub(super) fn is_near_earths(&self) -> bool {
        (self.gravity / GRAVITY - 1.0).abs() < TOLERATED
    }

    pub(super) fn is_surely_near_earths(&self) -> bool {
        [self.interval.low, self.interval.high].iter().all(|limit| (limit / GRAVITY - 1.0).abs() < TOLERATED)
    }

    /// Says which scale or frame rate would give the Earth's gravity.
    pub(super) fn check(&self, args: &Args, frame: f64) -> Option<Warning> {
        let may_be_right = self.is_near_earths() || (self.interval.low..self.interval.high).contains(&GRAVITY);
        let ratio = (!may_be_right).then_some(self.gravity / GRAVITY)?;
        let is_in_pixels = args.settings.get(SCALE.spec.name).is_some_and(|scale| scale.shown.contains("px"));
        let scale = match args.optional(&SCALE).map(|metres| metres / ratio) {
            Some(metres) if is_in_pixels => format!("a `scale` of {} px/mm", display::significant(1e-3 / metres, 3)),
            Some(metres) => format!("a `scale` of {}", display::quantity_to_digits(metres, "m", 3)),
            None => format!("a scale that makes the lengths {} times as great", display::significant(ratio.recip(), 3)),
        };
        let finding = format!(
            "measured_gravity is {}, which is {} times the Earth's",
            display::quantity_to_digits(self.gravity, MEASURED_GRAVITY.unit, 3),
            display::significant(ratio, 2)
        );
        let advice = format!(
            "Either {scale} or a `frame_rate` of {} Hz would mend it; nothing has been rescaled. If both are right, the point \
             is not the centre of mass, or is not in free flight.",
            display::significant(1.0 / (frame * ratio.sqrt()), 3)
        );
        Some(Warning::new(Code::Conflict, finding, advice).on("gravity"))
    }
}

/// The motion at a row, carried on in free flight.
struct Coast {
    time: f64,
    position: Vector,
    velocity: Vector,
    up: Vector,
    gravity: f64,
}

impl Coast {
    fn new(path: &Path, row: usize, up: Vector, gravity: f64) -> Self {
        let [position, velocity] = [POSITION, VELOCITY].map(|derivative| path.vector(derivative, row));
        Self { time: path.sampling.times()[row], position, velocity, up, gravity }
    }

    fn place(&self, time: f64) -> Vector {
        let since = time - self.time;
        self.position + self.velocity * since - self.up * (0.5 * self.gravity * since * since)
    }

    /// When it falls through a height, and how fast.
    fn fall_through(&self, height: f64) -> (f64, f64) {
        let (drop, sinking) = (self.up.dot(&self.position) - height, -self.up.dot(&self.velocity));
        let speed = (sinking * sinking + 2.0 * self.gravity * drop).max(0.0).sqrt();
        (self.time + 2.0 * drop / (sinking + speed), speed)
    }
}

/// Returns the time at which it is back at the height of its take-off.
pub(super) fn set_values(
    outcome: &mut Outcome,
    (path, flight, up): (&Path, &Flight, Vector),
    takeoff: Result<&Takeoff, &'static str>,
    apex: Result<Apex, &'static str>,
    dimensions: usize,
) -> Option<f64> {
    /// A body that is stopped by less than this share of its height above its take-off has landed on the same level.
    const SAME_LEVEL: f64 = 0.03;
    let times = path.sampling.times();
    let (gravity, reach) = (apex.map_or(0.0, |apex| apex.gravity), path.reach());
    let mut set = |output: &Output, found: Result<Bounded, _>| {
        let floored = |own: Bounded| Bounded {
            interval: own.interval.map(|own| Interval { low: own.low.max(0.0), ..own }),
            ..own
        };
        set_if_any(outcome, output, found.map(floored));
    };
    set(&MEASURED_GRAVITY, apex.map(|apex| Bounded { value: apex.gravity, interval: Some(apex.interval) }));
    let height = |row: usize| up.dot(&path.vector(POSITION, row));
    let level = |own: &Launch| (up.dot(&own.position), up.dot(&own.position_reach).abs());
    let top = flight.top.ok_or("the track ends before the fall").and_then(|highest| {
        let time = apex.map_or(times[highest], |apex| apex.time);
        let row = frame_at(times, time);
        let is_hidden =
            [row.saturating_sub(1), row, row + 1].iter().any(|&row| row >= path.rows() || height(row).is_nan());
        (!is_hidden)
            .then(|| (row, up.dot(&Coast::new(path, row, up, gravity).place(time))))
            .ok_or("the apex lies in a gap")
    });
    let above = |takeoff: &Takeoff| {
        let (row, top) = top?;
        Ok(takeoff.estimate(|own| (top - level(own).0, level(own).1.hypot(reach * path.error(&up, POSITION, row)))))
    };
    set(&PEAK_HEIGHT, takeoff.and_then(above));
    let landing = takeoff.and_then(|takeoff| {
        let (highest, (ground, reach)) = (flight.top.ok_or("the track ends before the fall")?, level(&takeoff.best));
        let near = ground + (SAME_LEVEL * (height(highest) - ground)).max(reach);
        // The fall has lost half its speed by the impact, which the window spreads beyond that.
        let falling = highest..path.rows().min(flight.last + path.sampling.size / 2 + 1);
        let is_down = |floor: f64| falling.clone().find(|&row| height(row) <= floor);
        let row =
            is_down(ground).or(is_down(near)).ok_or("it lands higher than it left, or is lost from sight before")?;
        // The window would round an impact off, so the fall is carried on from before it.
        let before =
            row.min(flight.last + 1).saturating_sub(path.sampling.size / 2).min(flight.last_in_air).max(highest);
        let is_seen = (before..=row).all(|row| height(row).is_finite());
        is_seen.then(|| (takeoff, before, Coast::new(path, before, up, gravity))).ok_or("the landing lies in a gap")
    });
    let landing = landing.as_ref().map_err(|reason| *reason);
    // The time of the landing, how far that may be off, and the same for a place along a direction.
    let arrival = |own: &Launch, row: usize, coast: &Coast| {
        let (time, speed) = coast.fall_through(level(own).0);
        let off = move |along: Vector| {
            reach * path.error(&along, POSITION, row).hypot((time - times[row]) * path.error(&along, VELOCITY, row))
        };
        (time, level(own).1.hypot(off(up)) / speed.max(0.5 * up.dot(&coast.velocity).abs()), off)
    };
    set(
        &FLIGHT_TIME,
        landing.map(|(takeoff, row, coast)| {
            takeoff.estimate(|own| {
                let (time, time_off, _) = arrival(own, *row, coast);
                (time - own.time, time_off)
            })
        }),
    );
    set(
        &RANGE,
        landing.and_then(|own| (dimensions > 1).then_some(own).ok_or(ONE_COORDINATE)).map(|(takeoff, row, coast)| {
            takeoff.estimate(|own| {
                let (time, time_off, off) = arrival(own, *row, coast);
                let way = coast.place(time) - own.position;
                let way = way - up * up.dot(&way);
                let along = way.try_normalize(0.0).unwrap_or_default();
                let errors = [
                    time_off * along.dot(&coast.velocity),
                    off(along),
                    along.component_mul(&own.position_reach).norm(),
                ];
                (way.norm(), Vector::from(errors).norm())
            })
        }),
    );
    landing.ok().map(|(takeoff, row, coast)| arrival(&takeoff.best, *row, coast).0)
}
