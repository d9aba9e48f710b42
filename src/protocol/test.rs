//! A test: the tables of one run of an instrument, and the phases that run through them.

use super::PhaseKind::Hold;
use super::axial::AxialTable;
use super::phase::Phase;
use super::phase::PhaseKind::{AmplitudeSweep, Creep, FlowSweep, FrequencySweep, SteadyShear, TimeSweep};
use super::shear::{Rheometer, ladders};
use super::{axial, channels, titles};
use crate::ingest::roles::Roles;
use crate::ingest::{Table, vocabulary as role};
use crate::statistics::{extent, median};
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub(crate) struct Test {
    pub(crate) tables: Vec<Arc<Table>>,
    /// In order. A table of no instrument has none.
    pub(crate) phases: Vec<Phase>,
    /// Where each table starts when the rows are counted through the test, and then the end.
    pub(crate) offsets: Vec<usize>,
}

impl Test {
    pub(crate) fn new(tables: &[Arc<Table>], phases: Vec<Phase>) -> Self {
        let ends = tables.iter().scan(0, |end, table| {
            *end += table.rows();
            Some(*end)
        });
        Self { tables: tables.to_vec(), phases, offsets: [0].into_iter().chain(ends).collect() }
    }

    /// A phase's rows, counted through the test.
    pub(crate) fn places(&self, phase: &Phase) -> Range<usize> {
        let (first, last) = (&phase.stretches[0], &phase.stretches[phase.stretches.len() - 1]);
        self.offsets[first.table] + first.rows.start..self.offsets[last.table] + last.rows.end
    }

    /// The table and the row of a place.
    pub(crate) fn locate(&self, place: usize) -> (usize, usize) {
        let table = self.offsets.partition_point(|&offset| offset <= place) - 1;
        (table, place - self.offsets[table])
    }

    pub(crate) fn phase_at(&self, place: usize) -> Option<&Phase> {
        let index = self.phases.partition_point(|phase| self.places(phase).end <= place);
        self.phases.get(index).filter(|phase| self.places(phase).contains(&place))
    }

    /// By table, the phases that run through it, each with its rows there.
    pub(crate) fn phases_by_table(&self) -> Vec<Vec<(&Phase, Range<usize>)>> {
        let mut by_table = vec![Vec::<(&Phase, Range<usize>)>::new(); self.tables.len()];
        for (phase, stretch) in
            self.phases.iter().flat_map(|phase| phase.stretches.iter().map(move |stretch| (phase, stretch)))
        {
            match by_table[stretch.table].last_mut().filter(|(last, _)| last.number == phase.number) {
                Some((_, rows)) => rows.end = stretch.rows.end,
                None => by_table[stretch.table].push((phase, stretch.rows.clone())),
            }
        }
        by_table
    }
}

fn is_same_test(earlier: &Table, later: &Table) -> bool {
    (&earlier.test, &earlier.sheet) == (&later.test, &later.sheet) || titles::is_step(earlier) && titles::is_step(later)
}

/// The tests in one file's tables, in order. `given` is the user's `columns`.
pub(crate) fn tests_of(tables: &[Arc<Table>], given: &[(String, String)]) -> Vec<Test> {
    let has_sample = tables.iter().any(|table| !titles::is_aside(table));
    let tests: Vec<&[Arc<Table>]> = tables.chunk_by(|a, b| is_same_test(a, b)).collect();
    tests.into_par_iter().map(|tables| Test::new(tables, phases(tables, given, has_sample))).collect()
}

/// Whether its title says that it is no measurement of the sample. A calibration alone in its file is one.
fn is_set_aside(table: &Table, has_sample: bool) -> bool {
    titles::is_contact_search(table) || has_sample && titles::is_aside(table)
}

/// What one table is taken for.
enum Reading {
    Axial(Box<AxialTable>),
    Phases(Vec<Phase>),
}

fn read(roles: &Roles, index: usize, rheometer: Option<&Rheometer>, stress_scale: f64, has_sample: bool) -> Reading {
    let table = roles.table;
    let whole = |evidence: &str| Reading::Phases(vec![Phase::unknown(index, 0..table.rows(), evidence)]);
    let by_column = |kind, evidence: &str| {
        Reading::Phases(vec![Phase { kind, ..Phase::unknown(index, 0..table.rows(), evidence) }])
    };
    let axial = AxialTable::new(roles, index);
    if (axial.is_some() || rheometer.is_some()) && is_set_aside(table, has_sample) {
        return whole(&format!("its title is “{}”", titles::title(table)));
    }
    let in_shear = rheometer.map(|rheometer| rheometer.phases(stress_scale)).unwrap_or_default();
    let is_sheared = in_shear
        .iter()
        .any(|phase| matches!(phase.kind, FlowSweep | SteadyShear | FrequencySweep | AmplitudeSweep | TimeSweep));
    let is_told = [role::DISPLACEMENT, role::FORCE].iter().any(|role| matches!(roles.given(role.name), Ok(Some(_))));
    // A rheometer logs its gap and normal force in every test.
    let has_torque = roles.has(role::TORQUE);
    match axial {
        Some(axial) if is_told || !is_sheared && (axial.moves() || !has_torque && rheometer.is_none()) => {
            Reading::Axial(Box::new(axial))
        }
        _ if rheometer.is_some() => Reading::Phases(in_shear),
        _ if roles.has(role::COMPLIANCE) && roles.has(role::TIME) => by_column(Creep, "it gives a compliance"),
        _ if roles.has(role::RELAXATION_MODULUS) && roles.has(role::TIME) => {
            by_column(Hold, "it gives a relaxation modulus")
        }
        _ if roles.has(role::STRAIN) && roles.has(role::TIME) => Reading::Phases(vec![Phase {
            is_strain_alone: true,
            ..Phase::unknown(index, 0..table.rows(), "a strain alone does not say what was controlled")
        }]),
        _ if has_torque => whole("no channel says what was controlled"),
        _ => Reading::Phases(in_shear),
    }
}

fn phases(tables: &[Arc<Table>], given: &[(String, String)], has_sample: bool) -> Vec<Phase> {
    let roles: Vec<Roles> = tables.iter().map(|table| Roles { table, given }).collect();
    let rheometers: Vec<Option<Rheometer>> =
        roles.iter().enumerate().map(|(index, roles)| Rheometer::new(*roles, index)).collect();
    let stress_scale = rheometers.iter().flatten().map(Rheometer::greatest_stress).fold(0.0, f64::max);
    let (mut phases, mut axial_tables, mut site) = (Vec::new(), Vec::new(), 0);
    for (index, (roles, rheometer)) in roles.iter().zip(&rheometers).enumerate() {
        match read(roles, index, rheometer.as_ref(), stress_scale, has_sample) {
            Reading::Axial(axial) => axial_tables.push(*axial),
            Reading::Phases(own) => {
                phases.extend(axial::phases(&std::mem::take(&mut axial_tables), &mut site));
                phases.extend(own);
            }
        }
    }
    phases.extend(axial::phases(&axial_tables, &mut site));
    for own in phases.chunk_by_mut(|a, b| a.table() == b.table()) {
        let table = &tables[own[0].table()];
        if !is_set_aside(table, has_sample) {
            titles::reconcile(table, own);
        }
        add_temperatures(table, own);
    }
    ladders::mark_recoveries(&mut phases);
    let has_strain = |phase: &Phase| rheometers[phase.table()].as_ref().is_none_or(Rheometer::has_strain);
    let is_flow = |phase: &Phase| {
        !phase.control.channel.is_empty() && (phase.kind == SteadyShear || phase.kind == Creep && !has_strain(phase))
    };
    let are_intervals = |a: &Phase, b: &Phase| {
        [a, b]
            .iter()
            .all(|phase| titles::named_phases(&tables[phase.table()]).is_empty() && !tables[phase.table()].is_step)
    };
    numbered(ladders::joined(phases, is_flow, are_intervals))
}

fn add_temperatures(table: &Table, phases: &mut [Phase]) {
    let Some(temperatures) = channels::temperatures(table) else { return };
    for phase in phases {
        let own = || {
            temperatures[phase.stretches[0].rows.clone()].iter().copied().filter(|temperature| temperature.is_finite())
        };
        let (least, most) = extent(own());
        phase.temperatures = (least <= most).then(|| [least, median(own()), most]);
    }
}

fn numbered(mut phases: Vec<Phase>) -> Vec<Phase> {
    let mut repeats = HashMap::new();
    for (index, phase) in phases.iter_mut().enumerate() {
        phase.number = index + 1;
        if phase.kind.is_sweep() {
            let count = repeats.entry((phase.kind, phase.direction, phase.temperature())).or_insert(0);
            *count += 1;
            phase.cycle = Some(*count);
        }
    }
    phases
}
