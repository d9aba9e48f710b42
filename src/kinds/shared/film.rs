//! What the models of a film between two surfaces share.

use crate::kinds::prelude::*;
use crate::models::film::Film;

pub(crate) const RADIUS: Opt<f64> = quantity("radius", "m", "Contact radius").positive();
pub(crate) const FILM: Opt<f64> = quantity("film", "m", "Thickness of the film").positive();

pub(crate) const SPEED: Opt<f64> = quantity("speed", "m/s", "The speed of separation").positive().required();
pub(crate) const SURFACE_TENSION: Opt<f64> =
    quantity("surface_tension", "N/m", "The fluid's surface tension, for the capillary force").not_negative();

pub(crate) const YOUNGS_MODULUS: Opt<f64> = quantity("youngs_modulus", "Pa", "The tissue's Young's modulus").positive();

pub(crate) const PEAK_FORCE: Output = output("peak_force", "N", "The greatest force");
pub(crate) const WORK_OF_ADHESION: Output = output("work_of_adhesion", "J/m^2", "The work per initial area");
pub(crate) const CAPILLARY_FORCE: Output =
    output("capillary_force", "N", "The capillary force, which the other values leave out");

/// Warns if the film is too thick for lubrication theory.
pub(crate) fn check_thin(outcome: &mut Outcome, film: Film) {
    /// The theory errs by the order of (h/R)², which is about a tenth here.
    const THICKEST: f64 = 0.3;
    if film.gap > THICKEST * film.radius {
        let finding = format!(
            "the film is not thin: {} across a radius of {}",
            display::quantity(film.gap, "m"),
            display::quantity(film.radius, "m")
        );
        outcome.warn(Code::Assumption, finding, "The model assumes a film much thinner than it is wide.");
    }
}
