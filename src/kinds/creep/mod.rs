mod channels;
mod origin;
use super::shared::viscoelastic;
use super::shared::viscoelastic::MODEL;
use crate::ingest::roles::Roles;
use crate::kinds::prelude::*;
use crate::laws::viscoelastic::{Network, Response, ViscoelasticLaw};
use crate::models::creep::{Loading, strains};
use crate::protocol::{Phase, Test};
use crate::statistics::largest_size;
use std::collections::{HashMap, HashSet};

const ROLES: &[role::Role] = &[role::TIME, role::STRESS, role::STRAIN];
/// A change of stress by this share of the largest is a step. Less is the controller's noise.
const STEP: f64 = 0.05;

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, Reader::new(channels::needs, read).of_phases(PHASING));
const PHASING: Phasing =
    Phasing { joins, instead, ..Phasing::of(&[PhaseKind::Creep, PhaseKind::Recovery], "not in creep or its recovery") };

const DECLARATION: Declaration = Declaration {
    name: "creep",
    about: "Fit springs and dashpots to creep and recovery",
    example: "creep.csv --model burgers",
    equation: "γ(t) = ∫ J(t − u) dσ(u),   with J the inverse Laplace transform of 1/(s G̃)",
    source: "linear viscoelasticity; Kelvin–Voigt as in Noel et al. 2017",
    method: "The response of springs and dashpots to the recorded steps of stress was fitted to the strain.",
    limits: "",
    options: &[&[MODEL.spec, channels::HELD_STRESS.spec, PHASE.spec], READING, SELECTING, FITTING],
    outputs: &[RMS_RESIDUAL],
    reads: Some(Reading::of(&[role::TIME, role::STRESS, role::STRAIN, role::COMPLIANCE])),
};

/// A strain alone shows no protocol. It has come this far only because its stress is given.
fn instead(test: &Test, _: &Args) -> Option<&'static [PhaseKind]> {
    test.phases.iter().all(|phase| phase.is_strain_alone).then_some(&[PhaseKind::Other])
}

/// Recovery, or a further step of stress, is often exported as an interval of its own.
fn joins(test: &Test, earlier: &Phase, later: &Phase) -> bool {
    let (before, after) = (&earlier.stretches[earlier.stretches.len() - 1], &later.stretches[0]);
    let time = |table: usize, row: usize| {
        Some(Roles { table: &test.tables[table], given: &[] }.find(role::TIME).ok()??.column.number(row))
    };
    let goes_on = test.tables[before.table].test == test.tables[after.table].test
        && time(after.table, after.rows.start) >= time(before.table, before.rows.end - 1);
    later.number == earlier.number + 1 && (before.table == after.table || later.kind == PhaseKind::Recovery || goes_on)
}

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    let mut gathered = view.gather(channels::of_table)?;
    let mut histories = HashMap::new();
    for (excerpt, data) in &mut gathered {
        let rested = origin::count_from_loading(view, excerpt, data);
        // The whole history of stress counts, whatever part of the strain is fitted.
        histories.insert(excerpt.first().number, (rested, data.clone().complete(&[role::TIME, role::STRESS])));
    }
    view.records(view.ranged(gathered), |excerpt, data| {
        let (rested, history) = &histories[&excerpt.first().number];
        task(view, history, *rested, data.complete(ROLES)).map(FoundRecord::fit)
    })
}

/// With `rested`, the stress was zero at time zero, and came on at some moment up to the first sample.
fn task(view: &TableView, history: &Observed, rested: bool, mut data: Observed) -> Result<FitTask> {
    let lead = || rested.then_some(0.0).into_iter();
    let [times, stresses] =
        [role::TIME, role::STRESS].map(|role| lead().chain(history[role].iter().copied()).collect::<Vec<f64>>());
    data.at_least(3)?;
    data.warnings.extend(doubtful_strain(view, &data[role::STRAIN]));
    let (scale, largest) = (spread(&data[role::STRAIN]), largest_size(&stresses));
    if scale == 0.0 || largest == 0.0 {
        return Err(view
            .error("there is no creep: the stress is zero or the strain does not change")
            .remedy("Check `columns` and `table`."));
    }
    let fitted: HashSet<u32> = data.places.iter().copied().collect();
    let is_fitted: Vec<bool> =
        lead().map(|_| false).chain(history.places.iter().map(|place| fitted.contains(place))).collect();

    // A step between two samples came just after the first or just at the second. The data decide which.
    let has_steps = stresses.windows(2).any(|pair| (pair[1] - pair[0]).abs() > STEP * largest);
    let history = |is_late: bool| -> Vec<Loading> {
        let loading = |row: usize| Loading {
            duration: (times[row] - if row == 0 { 0.0 } else { times[row - 1] }).max(0.0),
            stress: stresses[row.saturating_sub(usize::from(is_late))],
            stress_now: stresses[row],
        };
        (0..times.len()).map(loading).collect()
    };
    let timings = || [false, true].into_iter().take(1 + usize::from(has_steps));
    let laws =
        viscoelastic::chosen(&view.args)?.into_iter().flat_map(|law| timings().map(move |is_late| (law, is_late)));
    let candidates =
        laws.map(|(law, is_late)| candidate(law, history(is_late), is_fitted.clone(), &data[role::STRAIN])).collect();
    let is_compliance = channels::is_compliance(view);
    Ok(FitTask::among(candidates, if is_compliance { "1/Pa" } else { "" }, data, move |fitted| {
        let (mut outcome, data) = (Outcome::default(), fitted.data);
        let response = if is_compliance { role::COMPLIANCE } else { role::STRAIN };
        let series = fitted.series(data.channel(role::TIME), &Channel::of(response, data[role::STRAIN].clone()));
        outcome.series.push(if is_compliance {
            series
        } else {
            series.column("stress", "Pa", data[role::STRESS].clone())
        });
        outcome.figures.push(Figure::fit("Creep and recovery", "time", response.name));
        Ok(outcome)
    }))
}

fn doubtful_strain(view: &TableView, strains: &[f64]) -> Option<Warning> {
    /// Linear creep seldom goes further than this, and a percentage often does.
    const LARGE: f64 = 2.0;
    let chosen = view.roles().require(role::STRAIN).ok().filter(|chosen| chosen.unit.is_none())?;
    let largest = Some(largest_size(strains)).filter(|largest| *largest > LARGE)?;
    let finding = format!("the strain has no unit and is taken as a fraction, so it reaches {:.0} %", 100.0 * largest);
    let advice = format!("If it is a percentage, add {}. If not, give its unit as [1].", chosen.entry("strain", "%"));
    Some(Warning::new(Code::AssumedUnit, finding, advice))
}

/// The strain is fitted at the marked intervals of the history.
fn candidate(law: ViscoelasticLaw, history: Vec<Loading>, is_fitted: Vec<bool>, measured: &[f64]) -> Candidate {
    fn marked<N>(strains: impl Iterator<Item = N>, marks: &[bool]) -> impl Iterator<Item = N> {
        strains.zip(marks).filter(|(_, mark)| **mark).map(|(strain, _)| strain)
    }
    let durations = || history.iter().map(|loading| loading.duration);
    let (shortest, _) = extent(durations().filter(|&step| step > 0.0));
    let of = |network: &Network<f64>| marked(strains(*network, &history), &is_fitted).take(measured.len()).collect();
    let response = Response { measured, of: &of, shortest, longest: durations().sum() };
    let (history, is_fitted, targets) = (history.clone(), is_fitted.clone(), measured.to_vec());
    let Candidate { law, problem } = viscoelastic::candidate(law, &response, move |network, rows| {
        marked(strains(network, &history), &is_fitted)
            .zip(&targets)
            .for_each(|(strain, target)| rows.push(strain - *target));
    });
    Candidate { law, problem: problem.serial(spread(measured)) }
}
