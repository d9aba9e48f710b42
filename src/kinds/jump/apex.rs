//! The gravity that a flight shows about its apex, and what that says of the calibration.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Path, SCALE};
use crate::models::GRAVITY;
use crate::protocol::Flight;
use crate::signal::smoothing::Vector;
use crate::statistics::distributions::student;
use crate::statistics::{Bounded, Interval, Parabola};

pub(super) const MEASURED_GRAVITY: Output =
    output("measured_gravity", "m/s^2", "The downward acceleration about the apex, where drag cancels");

pub(super) const NO_FALL: &str = "the track ends before the fall";
/// Perspective, and a point that is not quite the centre of mass, put the measured gravity off by up to this share.
const TOLERATED: f64 = 0.15;

/// The parabola that is centred on a flight's highest point.
#[derive(Clone, Copy)]
pub(super) struct Apex {
    pub(super) time: f64,
    pub(super) gravity: f64,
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
        let mut apex = Self::at(times[flight.top.ok_or(NO_FALL)?]);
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

    pub(super) fn estimate(&self) -> Bounded {
        Bounded { value: self.gravity, interval: Some(self.interval) }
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
