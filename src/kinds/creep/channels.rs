//! Time, stress and strain, from a table that may give a compliance, or a strain alone.

use crate::kinds::prelude::*;
use crate::kinds::shared::loading;
use crate::options::common::SPECIMENS;
use crate::statistics::{largest_size, median};

pub(super) const HELD_STRESS: Opt<f64> =
    quantity("stress", "Pa", "The held stress, for a file that has a strain and no stress").positive();

pub(super) fn needs(view: &View) -> Result<()> {
    if view.part.has(role::COMPLIANCE) {
        return view.needs(&[role::TIME]);
    }
    let may_be_given =
        view.args.level(&HELD_STRESS).is_some() || view.args.level(&SPECIMENS).is_some() && !view.part.has(role::FORCE);
    let load = view.needs(&[role::STRESS]).or_else(|error| {
        if may_be_given {
            Ok(())
        } else {
            Err(error
                .hinting("If the stress was held throughout, give it as `stress`.")
                .remedy(Remedy::ask("stress", "QUANTITY")))
        }
    });
    Error::gather(view.needs(&[role::TIME, role::STRAIN]).err().into_iter().chain(load.err()))
}

/// Whether the record is the response to 1 Pa.
pub(super) fn is_compliance(view: &View) -> bool {
    let roles = &view.part;
    roles.has(role::COMPLIANCE)
        && !roles.has(role::STRESS)
        && (roles.is_given(role::COMPLIANCE) || !roles.has(role::STRAIN) || view.args.level(&HELD_STRESS).is_none())
}

pub(super) fn of_table(view: &View) -> Result<Observed> {
    /// A held stress that is typed again may be rounded by this share.
    const ROUNDING: f64 = 0.02;
    let (roles, given) = (&view.part, view.args.optional(&HELD_STRESS));
    let held = |stress: f64| {
        let mut stresses = vec![stress; view.part.rows()];
        let recoveries = view.recording.phases.iter().filter(|phase| phase.kind == PhaseKind::Recovery);
        let own = recoveries.flat_map(|phase| &phase.stretches).filter(|stretch| stretch.table == view.index);
        own.for_each(|stretch| stresses[stretch.rows.clone()].fill(0.0));
        Channel::of(role::STRESS, stresses)
    };
    let stress = match roles.has(role::STRESS) {
        true => view.channel(role::STRESS)?,
        false if is_compliance(view) => held(1.0),
        false => held(view.args.get(&HELD_STRESS)?),
    };
    // A compliance is the strain over the stress that was held, in the recovery too.
    let largest = largest_size(&stress.numbers);
    let level = match roles.has(role::STRESS) {
        true => median(stress.numbers.iter().copied().filter(|stress| stress.abs() > 0.5 * largest)),
        false => given.filter(|_| !is_compliance(view)).unwrap_or(1.0),
    };
    let strain = match is_compliance(view) || !roles.has(role::STRAIN) {
        true => {
            Channel::of(role::STRAIN, roles.numbers(role::COMPLIANCE)?.into_iter().map(|compliance| compliance * level))
        }
        false => view.channel(role::STRAIN)?,
    };
    let mut data = view.observe(vec![loading::clock(view)?, stress, strain])?;
    if roles.has(role::STRESS)
        && given.is_some_and(|given| (level.abs() / given - 1.0).abs() > ROUNDING)
        && level.abs() > ROUNDING * given.unwrap_or(0.0)
    {
        let finding =
            format!("the file's own stress, {}, is used, and `stress` is not", display::quantity(level, "Pa"));
        data.warnings.push(Warning::new(Code::Conflict, finding, "If its unit is wrong, correct that in `columns`."));
    }
    Ok(data)
}

pub(super) const AT: Opt<f64> =
    quantity("at", "s", "A time under the first load at which to read the measured compliance")
        .positive()
        .exact()
        .for_step();
pub(super) const COMPLIANCE: Output = output("compliance", "1/Pa", "J at `at`, from the measured points").model_free();
