//! Directions in a file's own axes, and how a path bends.

use crate::kinds::prelude::*;
use crate::models::GRAVITY;
use crate::signal::smoothing::{ACCELERATION, POSITION, Smoothed, VELOCITY, Vector};
use crate::statistics::range;
use std::ops::Range;

/// The unit vector that an option such as `-y` means, among coordinates of these names.
pub(crate) fn direction(args: &Args, option: &Opt<String>, names: &[&str]) -> Result<Vector> {
    let text = args.get(option)?;
    let name = text.trim_start_matches(['+', '-']);
    let lacking = || args.fault(option, format!("the track has no {name}, only {}", names.join(" and ")));
    let index = names.iter().position(|known| *known == name).ok_or_else(lacking)?;
    Ok(Vector::ith(index, if text.starts_with('-') { -1.0 } else { 1.0 }))
}

/// A track's axis among its results, so that a prediction in space can give its displacement.
pub(crate) fn axis_series(axis: &Vector) -> Series {
    Series::for_drawing("axis", axis.len()).column("share", "", axis.iter().copied())
}

pub(crate) fn axis_of(outcome: &Outcome) -> Option<Vector> {
    Some(Vector::from_iterator(outcome.series("axis")?.numbers_of("share")))
}

/// The two coordinates in which a path ranges farthest, in their order.
pub(crate) fn plane(names: &[&'static str], smoothed: &Smoothed) -> Option<[&'static str; 2]> {
    let flatness = |index: usize| -range(&smoothed.coordinates[index].values[POSITION]);
    let flattest = (names.len() > 2).then(|| greatest((0..names.len()).rev(), flatness)).flatten();
    let mut kept = names.iter().enumerate().filter(|(index, _)| Some(*index) != flattest).map(|(_, name)| *name);
    Some([kept.next()?, kept.next()?])
}

/// How a path leaves its line.
#[derive(Clone)]
pub(crate) struct Bend {
    angle: f64,
    /// The direction, such as `+y`, in which a steady force would bend it so.
    towards: String,
    /// The acceleration that such a force would give, in m/s².
    pull: f64,
}

impl Bend {
    pub(super) fn new(smoothed: &Smoothed, names: &[&str], rows: Range<usize>, angle: f64) -> Self {
        let (mut pulls, mut weights) = (Vector::zeros(), Vector::zeros());
        for row in rows {
            let Some(heading) =
                smoothed.vector(VELOCITY, row).try_normalize(0.0).filter(|heading| heading.x.is_finite())
            else {
                continue;
            };
            let acceleration = smoothed.vector(ACCELERATION, row);
            pulls += acceleration - heading * heading.dot(&acceleration);
            weights += heading.map(|share| 1.0 - share * share);
        }
        // The axis whose own part across the path best matches the acceleration's.
        let index = greatest(0..names.len(), |index| pulls[index].powi(2) / weights[index]).unwrap_or(0);
        let towards = format!("{}{}", if pulls[index] < 0.0 { '-' } else { '+' }, names[index]);
        Self { angle, towards, pull: pulls[index].abs() / weights[index] }
    }

    /// Fails if it bends as a throw does, for a body that is taken to have no weight.
    pub(crate) fn check_weightless(&self) -> Result<()> {
        /// Of gravity. It allows for the noise of a second derivative, and for a scale that is a little off.
        const ALIKE: f64 = 0.25;
        if (self.pull / GRAVITY - 1.0).abs() < ALIKE {
            let message = format!(
                "the path bends towards {} at {:.1} m/s², as under gravity, but no weight is given",
                self.towards, self.pull
            );
            let advice = "Give `gravity` as that direction. If it is a swimmer's own turn, set it to \"none\".";
            return Err(Error::new(message).advice(advice).remedy(Remedy::set("gravity", &self.towards)));
        }
        Ok(())
    }

    /// For a weight that is taken to act along the travel.
    pub(crate) fn against_weight(&self) -> Warning {
        let finding = format!(
            "the path bends, by up to {:.0} degrees from its line, so the weight cannot act along it throughout",
            self.angle.to_degrees()
        );
        let advice =
            format!("Give `gravity` as a direction in the file's axes. The path bends towards \"{}\".", self.towards);
        Warning::new(Code::Assumption, finding, advice).remedy(Remedy::set("gravity", &self.towards))
    }
}
