//! Finds a track's jumps, and doubts `gravity` if they make more sense another way up.

use super::apex::Apex;
use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Followed, GRAVITY, Path};
use crate::protocol::{Flight, flights};
use crate::signal::smoothing::{POSITION, Vector};

/// What the highest of some flights says for the way up that they were found in.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// From its take-off.
    height: f64,
    /// Whether its gravity is about the Earth's, and whether all of its interval is.
    may_be_free: bool,
    is_free: bool,
}

impl Evidence {
    fn of(path: &Path, all: &[Flight], up: Vector) -> Self {
        let Some(flight) = greatest(0..all.len(), |index| all[index].height).map(|index| &all[index]) else {
            return Self::default();
        };
        let launch = flight.takeoff(path, up).ok().map(|takeoff| takeoff.best);
        let pushed = launch.as_ref().map_or(0.0, |own| up.dot(&(own.position - path.vector(POSITION, flight.peak))));
        let apex = Apex::new(path, flight, up, launch.map(|own| own.time)).ok();
        Self {
            height: flight.height - pushed,
            may_be_free: apex.is_some_and(|apex| apex.is_near_earths()),
            is_free: apex.is_some_and(|apex| apex.is_surely_near_earths()),
        }
    }

    /// Upside down, a crouch looks like a hop, but not like one of half the height of the real jump. The deep landing of a low
    /// hop may be as high, but it is no free fall.
    fn is_outdone_by_opposite(self, opposite: Self) -> bool {
        const HIGHER: f64 = 2.0;
        let is_far_lower = opposite.height > HIGHER * self.height.max(0.0);
        is_far_lower && (opposite.may_be_free || !self.may_be_free)
            || opposite.is_free && !self.is_free && HIGHER * opposite.height > self.height
    }
}

/// There is at least one. The `path` is the track's, as flights are sought in it.
pub(super) fn jumps(view: &View, track: &Followed, path: &Path, up: Vector) -> Result<Vec<Flight>> {
    let marks = track.reel.footage.marked(&view.part);
    let found = flights(path, up, &marks);
    let own = Evidence::of(path, &found, up);
    let directions = track.names.iter().enumerate().flat_map(|(axis, name)| {
        [(format!("-{name}"), Vector::ith(axis, 1.0)), (format!("+{name}"), Vector::ith(axis, -1.0))]
    });
    let rival = |(name, other): (String, Vector)| {
        let evidence = (other == -up || other != up && !own.may_be_free)
            .then(|| Evidence::of(path, &flights(path, other, &marks), other))?;
        let is_better = if other == -up { own.is_outdone_by_opposite(evidence) } else { evidence.is_free };
        is_better.then_some((name, evidence))
    };
    let rivals = Vec::from_iter(directions.filter_map(rival));
    if !found.is_empty() && rivals.is_empty() {
        return Ok(found);
    }
    let given = view.args.get(&GRAVITY)?;
    let error = view.error(match found.is_empty() {
        true => format!("no jump was found with `gravity` towards {given}: no fast rise turns into a fall"),
        false => format!("`gravity` is hardly towards {given}: the track is more like a jump another way up"),
    });
    Err(match rivals.iter().find(|(_, own)| own.is_free).or(rivals.iter().find(|(_, own)| own.may_be_free)) {
        Some((name, _)) => error.advice(format!("Towards {name} it falls freely.")).remedy(Remedy::set(GRAVITY.spec.name, name)),
        None => error.advice(
            "It is \"+y\" where y counts down the picture. If it is right, keep the jump and five frames of its flight with \
             `range`, or `mark` the other lines as rest.",
        ),
    })
}
