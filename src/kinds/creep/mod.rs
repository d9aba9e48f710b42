mod channels;
mod probed;
mod sheared;
use super::shared::origin;
use super::shared::pressing::CONTACT_POINT;
use super::shared::probe::{PROBE, THICKNESS_FACTOR};
use super::shared::viscoelastic::{MODEL, MODES};
use crate::ingest::roles::Roles;
use crate::kinds::prelude::*;
use crate::protocol::{Phase, Test};
use channels::{AT, COMPLIANCE};
use std::collections::HashMap;

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader::new(|view| if probed::is_meant(view) { view.needs(probed::ROLES) } else { channels::needs(view) }, read)
        .of_phases(PHASING),
);
const PHASING: Phasing = Phasing {
    joins,
    instead,
    has_lead: true,
    ..Phasing::of(&[PhaseKind::Creep, PhaseKind::Recovery], "not in creep or its recovery")
};

const DECLARATION: Declaration = Declaration {
    name: "creep",
    about: "Fit a viscoelastic law to creep and recovery",
    example: "creep.csv --model burgers",
    equation: "γ(t) = ∫ J(t − u) dσ(u),   with J the inverse Laplace transform of 1/(s G̃)",
    source: "linear viscoelasticity; Kelvin–Voigt as in Noel et al. 2017",
    method: "The law's response to the recorded stress or force was fitted to the strain or the depth.",
    limits: "",
    options: &[
        &[MODEL.default("kelvin-voigt").spec, MODES.spec, AT.spec, channels::HELD_STRESS.spec, PHASE.spec],
        PROBE,
        READING,
        SELECTING,
        FITTING,
    ],
    outputs: &[COMPLIANCE, CONTACT_POINT, THICKNESS_FACTOR, RMS_RESIDUAL],
    reads: Some(Reading::of(&[
        role::TIME,
        role::STRESS,
        role::STRAIN,
        role::COMPLIANCE,
        role::FORCE,
        role::DISPLACEMENT,
    ])),
};

/// A strain alone shows no protocol. It has come this far only because its stress is given.
fn instead(test: &Test, _: &Args) -> Option<&'static [PhaseKind]> {
    test.phases.iter().all(|phase| phase.is_strain_alone).then_some(&[PhaseKind::Other])
}

/// Recovery, or a further step of stress, is often exported as an interval of its own.
fn joins(test: &Test, earlier: &Phase, later: &Phase, _: &Args) -> bool {
    let (before, after) = (&earlier.stretches[earlier.stretches.len() - 1], &later.stretches[0]);
    let time = |table: usize, row: usize| {
        Some(Roles { table: &test.tables[table], given: &[] }.find(role::TIME).ok()??.column.number(row))
    };
    let goes_on = test.tables[before.table].test == test.tables[after.table].test
        && time(after.table, after.rows.start) >= time(before.table, before.rows.end - 1);
    let is_probe = later.roles().contains(&role::FORCE);
    let between = &test.phases[earlier.number..later.number - 1];
    between.iter().all(|phase| is_probe && phase.kind == PhaseKind::Load)
        && (before.table == after.table || later.kind == PhaseKind::Recovery || goes_on)
}

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    let is_probed = probed::is_meant(view);
    let mut gathered = if is_probed { view.gathered(probed::ROLES)? } else { view.gather(channels::of_table)? };
    let mut histories = HashMap::new();
    for (excerpt, data) in &mut gathered {
        let rested = if is_probed {
            origin::in_order(data);
            false
        } else {
            origin::count_from_loading(view, excerpt, data)
        };
        // The whole history of the load counts, whatever part of the response is fitted.
        histories.insert(excerpt.first().number, (rested, data.clone()));
    }
    view.records(view.ranged(gathered), |excerpt, kept| {
        let (rested, history) = histories[&excerpt.first().number].clone();
        let task = if is_probed {
            probed::task(view, excerpt, history, &kept)
        } else {
            sheared::task(view, history, rested, &kept)
        }?;
        Ok(FoundRecord::fit(task).resting_on(&kept))
    })
}
