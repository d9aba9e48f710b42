//! Which rows are the retraction, and which sign of their force is tension.

use crate::kinds::prelude::*;
use crate::protocol::{Phase, Test};

pub(super) const TENSION: Opt<String> = choice(
    "tension",
    &["positive", "negative"],
    "The sign of the file's force in tension; by default what the protocol shows",
)
.for_step()
.telling();
pub(super) const PHASING: Phasing =
    Phasing { instead, joins, ..Phasing::of(&[PhaseKind::Unload], "not on the retraction") };

fn given_sign(args: &Args) -> Option<f64> {
    args.optional(&TENSION).map(|sign| if sign == "positive" { 1.0 } else { -1.0 })
}

/// If what the protocol took for compression is tension, then what it took for loads are the pulls.
fn instead(test: &Test, args: &Args) -> Option<&'static [PhaseKind]> {
    let compression = -given_sign(args)?;
    let is_pull = |phase: &Phase| {
        phase.kind == PhaseKind::Load && phase.ramp.is_some_and(|ramp| ramp.tension == Some(compression))
    };
    test.phases.iter().any(is_pull).then_some(&[PhaseKind::Load])
}

/// A retraction that pauses is still one pull, whose work is that of all its ramps.
fn joins(_: &Test, earlier: &Phase, later: &Phase, _: &Args) -> bool {
    let cycle =
        |phase: &Phase| phase.ramp.filter(|_| phase.kind == PhaseKind::Unload).map(|ramp| ramp.site).zip(phase.cycle);
    cycle(earlier).is_some() && cycle(earlier) == cycle(later)
}

pub(super) fn tension_sign(view: &TableView, retraction: &Phase, data: &mut Observed) -> Result<f64> {
    let (given, found) = (given_sign(&view.args), retraction.ramp.and_then(|ramp| ramp.tension));
    if given.zip(found).is_some_and(|(given, found)| given != found) {
        let finding = "by the protocol, the force that `tension` calls tension is compression";
        data.warnings.push(Warning::new(Code::Conflict, finding, "Check that the peak force is not a preload."));
    }
    given.or(found).ok_or_else(|| {
        let error = view.error("the record does not show which sign of the force is tension: a preload that is let go looks like a film that is parted");
        error.remedy("Set `tension` to \"positive\" or \"negative\", as the file counts it.")
    })
}

/// The ramp that first brought the probe to the retraction's site.
pub(super) fn first_load<'a>(test: &'a Test, retraction: &Phase) -> Option<&'a Phase> {
    let site = retraction.ramp?.site;
    let at_site = test.phases[..retraction.number - 1]
        .iter()
        .rev()
        .take_while(|phase| phase.ramp.is_none_or(|ramp| ramp.site == site));
    at_site.filter(|phase| phase.kind == PhaseKind::Load).last()
}
