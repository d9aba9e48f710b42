//! Which rows are the retraction, and which sign of their force is tension.

use crate::kinds::prelude::*;
use crate::options::common::TENSION;
use crate::protocol::Phase;

pub(super) const PHASING: Phasing = Phasing { joins, ..Phasing::of(&[PhaseKind::Unload], "not on the retraction") };

/// A retraction that pauses is still one pull, whose work is that of all its ramps.
fn joins(_: &Recording, earlier: &Phase, later: &Phase, _: &Args) -> bool {
    earlier.cycle.is_some() && (earlier.site(), earlier.cycle) == (later.site(), later.cycle)
}

pub(super) fn tension_sign(view: &View, retraction: &Phase, data: &mut Observed) -> Result<f64> {
    let sense = retraction.sense();
    if sense.is_some_and(|sense| sense.is_overruled) {
        let finding = "by the protocol, the force that `tension` calls tension is compression";
        data.warnings.push(Warning::new(Code::Conflict, finding, "Check that the peak force is not a preload."));
    }
    view.part.options().tension.or(sense.and_then(|sense| Some(-sense.loading?))).ok_or_else(|| {
        view.error("the record does not show which sign of the force is tension: a preload that is let go looks like a film that is parted")
            .advice("Set `tension` to \"positive\" or \"negative\", as the file counts it.")
            .remedy(Remedy::ask(TENSION.spec.name, "CHOICE"))
    })
}

/// The ramp that first brought the probe to the retraction's site.
pub(super) fn first_load<'a>(recording: &'a Recording, retraction: &Phase) -> Option<&'a Phase> {
    let at_site =
        recording.phases[..retraction.number - 1].iter().rev().take_while(|phase| phase.site() == retraction.site());
    at_site.filter(|phase| phase.kind == PhaseKind::Load).last()
}
