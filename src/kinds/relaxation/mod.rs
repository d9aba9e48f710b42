mod hold;
mod probed;
mod sheared;

use super::shared::origin;
use super::shared::pressing::CONTACT_POINT;
use super::shared::probe::{PROBE, SHAPE, THICKNESS_FACTOR};
use super::shared::viscoelastic::{MODEL, MODES};
use crate::kinds::prelude::*;
use crate::protocol::{Phase, Test};
use hold::AT;
use std::collections::HashMap;

const CYCLE: Opt<usize> =
    option("cycle", Form::Ordinal, "Which relaxation to fit at each site, where the probe retracts between them")
        .default("1");

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, Reader::new(needs, read).of_phases(PHASING));
const PHASING: Phasing =
    Phasing { joins, takes, has_lead: true, ..Phasing::of(&[PhaseKind::Hold], "not in the hold or its ramp") };

const DECLARATION: Declaration = Declaration {
    name: "relaxation",
    about: "Fit a viscoelastic law to the stress or force under a held strain or depth",
    example: "hold.csv --probe sphere --radius \"25 um\" --model power-law",
    equation: "σ(t) = ∫ G(t − u) dε(u);   under a probe F(t) = 2 (1 + ν) ∫ G(t − u) df(δ(u)), with f the elastic force per unit E",
    source: "linear viscoelasticity; Lee and Radok's correspondence",
    method: "The law's response to the measured loading, ramps included, was fitted to the stress or the force.",
    limits: "The sample is taken as at rest before the first ramp, and its Poisson's ratio as constant.",
    options: &[
        &[MODEL.default("standard-solid").spec, MODES.spec, AT.spec, CYCLE.spec, PHASE.spec],
        PROBE,
        READING,
        SELECTING,
        FITTING,
    ],
    outputs: &[
        probed::AT_REST,
        probed::AT_ONCE,
        hold::RELAXED_SHARE,
        hold::MODULUS_AT,
        CONTACT_POINT,
        THICKNESS_FACTOR,
        RMS_RESIDUAL,
    ],
    reads: Some(Reading::of(&[
        role::TIME,
        role::STRESS,
        role::STRAIN,
        role::RELAXATION_MODULUS,
        role::FORCE,
        role::DISPLACEMENT,
    ])),
};

fn is_probed(view: &TableView) -> bool {
    let roles = view.roles();
    let is_sheared = roles.has(role::STRESS) && roles.has(role::STRAIN) || roles.has(role::RELAXATION_MODULUS);
    roles.has(role::FORCE) && (!is_sheared || view.args.level(&SHAPE).is_some() && roles.has(role::DISPLACEMENT))
}

fn needs(view: &TableView) -> Result<()> {
    if is_probed(view) { view.needs(probed::ROLES) } else { sheared::needs(view) }
}

/// A hold on the way back, or one that no ramp of a probe led to, is no relaxation from rest.
fn takes(test: &Test, hold: &Phase) -> bool {
    let before = hold.number.checked_sub(2).map(|index| &test.phases[index]);
    let is_released = |before: &Phase| {
        before.kind == PhaseKind::Unload
            || before.kind == PhaseKind::Hold
                && before.table() == hold.table()
                && before.control.to.abs() > hold.control.to.abs()
    };
    if hold.roles().contains(&role::FORCE) {
        before.is_some_and(|before| before.kind == PhaseKind::Load)
    } else {
        !before.is_some_and(is_released)
    }
}

/// A staircase is one record.
fn joins(test: &Test, earlier: &Phase, later: &Phase, _: &Args) -> bool {
    let between = &test.phases[earlier.number..later.number - 1];
    let site = |phases: &[Phase]| phases.last().and_then(|phase| phase.ramp).map(|ramp| ramp.site);
    let goes_on = if later.roles().contains(&role::FORCE) {
        site(between) == site(&test.phases[..earlier.number - 1])
    } else {
        earlier.table() == later.table() && later.control.to.abs() > 1.05 * earlier.control.to.abs()
    };
    goes_on && between.iter().all(|phase| phase.kind == PhaseKind::Load)
}

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    let is_probed = is_probed(view);
    let mut gathered = if is_probed { view.gathered(probed::ROLES)? } else { view.gather(sheared::of_table)? };
    let mut histories = HashMap::new();
    for (excerpt, data) in &mut gathered {
        if is_probed {
            origin::in_order(data)
        } else {
            _ = origin::count_from_loading(view, excerpt, data)
        }
        // The whole history of the loading counts, whatever part of the response is fitted.
        histories.insert(excerpt.first().number, data.clone());
    }
    view.records(if is_probed { view.cycles(gathered, &CYCLE) } else { view.ranged(gathered) }, |excerpt, mut kept| {
        let history = histories[&excerpt.first().number].clone();
        let task = if is_probed {
            probed::task(view, excerpt, history, &mut kept)
        } else {
            sheared::task(view, excerpt, history, &mut kept)
        }?;
        Ok(FoundRecord::fit(task).resting_on(&kept))
    })
}
