//! The thrust that drives a trajectory.

use crate::kinds::prelude::*;
use crate::models::drag::{Bearings, Body, Motion, Thrust};
use crate::numerics::dual::Scalar;
use crate::numerics::interpolate;
use crate::options::Linked;
use crate::text::list;

pub(super) const THRUST: Opt<f64> =
    option("thrust", Form::Curve { unit: "N", kinds: &["thrust"] }, "A constant force, or a `thrust` step");
pub(super) const THRUST_DELAY: Opt<f64> =
    quantity("thrust_delay", "s", "How long after the start a `thrust` step's record begins").default("0 s");

/// A constant thrust, and a recorded one that is zero outside its times.
#[derive(Default)]
pub(super) struct Propulsion {
    pub(super) constant: f64,
    pub(super) times: Vec<f64>,
    forces: Vec<f64>,
}

impl Propulsion {
    pub(super) fn read(args: &Args, request: &Request, start: f64) -> Result<Self> {
        let mut propulsion = Self { constant: args.optional(&THRUST).unwrap_or(0.0), ..Self::default() };
        let delay = args.get(&THRUST_DELAY)?;
        let Some(link) = args.link(&THRUST) else {
            let error = args.fault(&THRUST_DELAY, "it delays only a `thrust` step's record, not a constant force");
            return if delay == 0.0 { Ok(propulsion) } else { Err(error.advice("Leave it out.")) };
        };
        let is_own = |record: &&Linked| request.measured.is_some_and(|measured| measured.identity == record.identity);
        let is_one_track = link.records.iter().all(|record| record.identity == link.records[0].identity);
        let records: Vec<_> = link.records.iter().filter(|record| is_one_track || is_own(record)).collect();
        if records.is_empty() {
            return Err(args.fault(&THRUST, "the step holds several tracks").advice(format!(
                "Pick one of {}.",
                list(link.records.iter().map(|record| format!("{}[{}]", link.reference, record.name)))
            )));
        }
        for record in &records {
            let drawn = THRUST
                .spec
                .draw_key()
                .and_then(|key| args.number(&key))
                .filter(|draw| *draw >= 0.0)
                .zip(record.outcome.replay.as_ref())
                .map(|(draw, replay)| replay(draw as usize))
                .transpose()?;
            let series = drawn.as_ref().unwrap_or(&record.outcome).series(MAIN);
            let points = series
                .into_iter()
                .flat_map(|series| series.numbers_of("time").into_iter().zip(series.numbers_of("thrust")));
            for (time, force) in points.filter(|(_, force)| force.is_finite()) {
                if propulsion.times.last().is_none_or(|last| time > *last) {
                    propulsion.times.push(time);
                    propulsion.forces.push(force);
                }
            }
        }
        // A track's own thrust keeps its clock. Another's starts with the motion.
        let shift = delay + if is_own(&records[0]) { 0.0 } else { start - propulsion.times.first().unwrap_or(&0.0) };
        propulsion.times.iter_mut().for_each(|time| *time += shift);
        Ok(propulsion)
    }

    pub(super) fn at(&self, time: f64) -> f64 {
        self.constant
            + Some(interpolate(&self.times, |row| self.forces[row], time))
                .filter(|force| force.is_finite())
                .unwrap_or(0.0)
    }

    pub(super) fn travel<N: Scalar, const D: usize>(
        &self,
        body: &Body<N>,
        times: &[f64],
        start: [N; D],
        bearings: &Bearings<D>,
    ) -> Result<Vec<Motion<N, D>>> {
        let (first, last) = extent(self.times.iter().copied());
        let thrust = Thrust {
            at: &|time| self.at(time),
            varies_until: last,
            step: (last - first) / (self.times.len() as f64 - 1.0),
        };
        let mut motions = Vec::with_capacity(times.len());
        body.travel(times, start, bearings, &thrust, |_, motion| motions.push(*motion))?;
        Ok(motions)
    }
}
