//! What bends a loading ramp away from its law: a sloping baseline, a snap into contact, and a sphere that goes too deep.

use crate::kinds::prelude::*;
use crate::kinds::shared::pressing::clear_of;
use crate::kinds::shared::probe::{self, YOUNGS_MODULUS};
use crate::models::contact::{Probe, Shape};
use crate::signal::contact;

pub(super) const BASELINE: Opt<String> = choice(
    "baseline",
    &["constant", "drifting"],
    "Whether the force out of contact changes with the travel; by default it does if the approach shows so",
)
.default("constant")
.telling();
/// The parameter for the baseline's slope.
pub(super) const DRIFT: &str = "drift";

/// A force that changes with the travel before the probe touches, at `contact`.
pub(super) fn sloping_baseline(fitted: &Fitted, probe: &Probe, contact: f64) -> Option<Artefact> {
    /// A slope that adds less than this share to the force over the indentation does not matter.
    const NOTABLE: f64 = 0.02;
    let sound = fitted.sound();
    let (travel, force) = (&sound[role::DISPLACEMENT], &sound[role::FORCE]);
    let ((first, last), approach) =
        (extent(travel.iter().copied()), contact::approach(travel, force, clear_of(contact, travel)));
    let rise = fitted.value(YOUNGS_MODULUS.name) * probe.force_per_modulus(last - contact);
    (!fitted.is_free(DRIFT) && approach.drifts() && approach.line.slope.abs() * (last - first) > NOTABLE * rise).then(
        || {
            let drift = display::quantity_to_digits(approach.line.slope * (contact - first), "N", 2);
            let warning = Warning::new(
                Code::Drift,
                format!("the force drifts by {drift} over the approach"),
                "Set `baseline` to \"drifting\".",
            );
            Artefact::modelled_by(
                DRIFT,
                "a sloping baseline",
                warning.remedy(Remedy::set(BASELINE.spec.name, "drifting")),
            )
        },
    )
}

pub(super) fn beyond_radius(fitted: &Fitted, probe: &Probe, contact: f64) -> Option<Artefact> {
    let Shape::Sphere { radius } = probe.shape else { return None };
    let rows = Vec::from_iter(fitted.rows().filter(|&row| fitted.data[role::DISPLACEMENT][row] - contact > radius));
    (!rows.is_empty()).then(|| Artefact::in_rows(rows, "the sphere is deeper than its radius", probe::too_deep()))
}

/// The rows before the probe has snapped into contact. The adhesion then acts as a steady pull (Derjaguin, Muller and
/// Toporov), so the law holds from the snap on, about a force of its own.
pub(super) fn snap_in(data: &Observed, snap: &contact::Snap) -> Artefact {
    let finding = format!(
        "the probe snaps into contact with {} on line {}, which Hertz's law does not allow for",
        display::quantity_to_digits(snap.pull, "N", 2),
        data.lines[snap.landing]
    );
    let warning = Warning::new(Code::Assumption, finding, "The modulus is then too high. Fit only the rows after it.");
    Artefact::in_rows(
        0..snap.landing,
        "before the probe snaps into contact, after which its adhesion is taken as steady",
        warning,
    )
}
