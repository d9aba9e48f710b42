//! What `check` finds by opening a study's files. Options that other steps will give are still unknown.

use super::plan::{Plan, PlannedStep};
use super::reference::Reference;
use super::resolve::Resolver;
use super::results::Record;
use super::selection::selected;
use super::specimens::Specimens;
use super::step::{Job, Run, base_jobs};
use super::{Context, checks, fitting, names, records};
use crate::error::{Error, Result};
use crate::steps::Work;
use crate::steps::raw::Raw;
use crate::steps::settings::{Args, Settings};
use std::sync::Arc;

pub(super) fn faults(plan: &Plan, context: &Context) -> Vec<Error> {
    let in_options = plan.steps.iter().flat_map(|step| &step.options).flat_map(|(entry, _)| texts(&entry.raw));
    let in_checks = plan.checks.iter().filter_map(|check| check.get("value"));
    let picks: Vec<(Reference, &Raw)> = in_options
        .chain(in_checks)
        .flat_map(|raw| {
            checks::operands(raw.text().unwrap_or_default())
                .into_iter()
                .filter_map(move |text| Some((Reference::parse(text)?, raw)))
        })
        .collect();
    let mut faults = Vec::new();
    for (step, settings) in plan.steps.iter().filter_map(|step| Some((step, step.rehearsed.as_ref()?))) {
        let jobs =
            jobs(step, settings, context).map_err(|error| faults.push(error.at(&step.place))).unwrap_or_default();
        // A forward model's records are known only once the steps before it have run.
        if !step.kind.predicts() && !jobs.is_empty() && jobs.iter().all(|job| job.work.is_ok()) {
            let records: Vec<&Record> = jobs.iter().map(|job| &job.record).collect();
            let own = picks.iter().filter(|(reference, _)| reference.step == step.name);
            faults.extend(own.filter_map(|(reference, raw)| Some(unknown_pick(reference, &records)?.at(&raw.place))));
        }
        let fault = |job: Job| match job.work {
            Ok(Work::Fit(case)) => fitting::constrained(&Args::new(step.kind, &job.record.settings), &case).err(),
            work => work.err(),
        };
        faults.extend(jobs.into_iter().filter_map(fault).map(|error| error.at(&step.place)));
    }
    faults
}

fn texts(raw: &Raw) -> Vec<&Raw> {
    raw.entries().map_or_else(
        |_| raw.items().iter().collect(),
        |entries| entries.iter().flat_map(|entry| texts(&entry.raw)).collect(),
    )
}

fn jobs(step: &PlannedStep, settings: &Settings, context: &Context) -> Result<Vec<Job>> {
    let mut resolver = Resolver::new(step.kind, &step.name, &[], &context.drawing);
    let specimens = Specimens::load(&Args::new(step.kind, settings), &context.files, &mut resolver)?;
    let run = Run {
        name: &step.name,
        kind: step.kind,
        settings: Arc::new(settings.clone()),
        specimens: &specimens,
        context,
        shifted: None,
    };
    let Some(reader) = step.kind.reader() else { return Ok(Vec::new()) };
    let (_, sources, _) = records::sources(&run, reader)?;
    selected(&run, base_jobs(&run, &sources), &mut Vec::new())
}

fn unknown_pick(reference: &Reference, records: &[&Record]) -> Option<Error> {
    let wanted = reference.pick.as_ref()?;
    let groups: std::collections::BTreeSet<&String> =
        records.iter().filter_map(|record| record.group.as_ref()).collect();
    let is_known = groups.iter().any(|group| names::key(group) == names::key(wanted))
        || !names::matching(records.iter().map(|record| (record.name.as_str(), &record.parts[..])), wanted).is_empty();
    let known = groups.into_iter().chain(records.iter().map(|record| &record.name));
    (!is_known).then(|| Error::unknown(&format!("record or group of `{}`", reference.step), wanted, known))
}
