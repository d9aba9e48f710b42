//! Runs one step: records from files, a measurement or a sweep; then fits or predictions; then groups and means.

use super::fits::fit_all;
use super::measured::against_measured;
use super::pending::{PendingRecord, Run};
use super::plan::{Plan, PlannedStep};
use super::records::Sources;
use super::resolve::Resolver;
use super::results::{Record, Step};
use super::selection::selected;
use super::specimens::Specimens;
use super::{Context, calibration, means, propagation, sweep, systematic};
use crate::error::{Error, Result};
use crate::steps::options::common::{CALIBRATE, ORIGIN};
use crate::steps::outcome::Warning;
use crate::steps::{Action, Work};
use rayon::prelude::*;
use std::sync::Arc;

pub(super) fn run_all(plan: &Plan, context: &Context) -> Vec<Step> {
    let mut steps = Vec::new();
    for planned in &plan.steps {
        steps.push(run(planned, &steps, context));
    }
    steps
}

fn run(planned: &PlannedStep, earlier: &[Step], context: &Context) -> Step {
    let mut resolver = Resolver::new(planned.kind, &planned.name, earlier, &context.drawing);
    let (settings, faults) = resolver.settings(planned, |_| false);
    let mut step = Step::new(planned, settings);
    step.simulated = step.text(ORIGIN.spec.name).as_deref() == Some("simulated")
        || earlier.iter().any(|other| other.simulated && step.needs.contains(&other.name));
    let done = Error::gather(faults).and_then(|()| work(planned, &mut step, earlier, context, &mut resolver));
    step.error = done.err().map(|error| error.at(&planned.place));
    for error in step.records.iter_mut().filter_map(|record| record.outcome.as_mut().err()) {
        *error = error.clone().at(&planned.place);
    }
    step.warnings.append(&mut resolver.warnings);
    step.fed_by = resolver.fed_by;
    step
}

fn work(
    planned: &PlannedStep,
    step: &mut Step,
    earlier: &[Step],
    context: &Context,
    resolver: &mut Resolver,
) -> Result<()> {
    let specimens = Specimens::load(&step.args(), context.provider, resolver)?;
    let run = Run::new(planned, step.settings.clone(), &specimens, context);
    let sources = Sources::find(&run)?;
    step.inputs = sources
        .paths
        .iter()
        .chain(&specimens.paths)
        .filter_map(|path| Some((path.clone(), context.provider.sha256(path)?)))
        .collect();
    step.warnings = sources.warnings.clone();
    let found = queue(&run, &sources, earlier, resolver, &mut step.warnings)?;
    step.records = if run.kind.predicts() { predict_all(&run, found)? } else { fit_all(&run, found) };
    (step.groups, step.whole) = means::summarise(&run, &step.records, &mut step.warnings);
    if run.kind.predicts() {
        return Ok(());
    }
    systematic::add_to_step(&run, step, |run| {
        Ok(fit_all(run, queue(run, &sources, earlier, resolver, &mut Vec::new())?))
    })
}

fn predict_all(run: &Run, mut queue: Vec<PendingRecord>) -> Result<Vec<Record>> {
    let calibrated = run.args().optional(&CALIBRATE).map(|options| calibration::calibrate(run, &mut queue, &options));
    propagation::check_size(run, &queue)?;
    run.context.progress.begin(&format!("{}: predicting", run.name), queue.len());
    let predict = |(index, pending): (usize, PendingRecord)| {
        let fit = calibrated.as_ref().map(|records| &records[index]);
        let outcome = propagation::predict(run, &pending).map(|outcome| calibration::joined(outcome, fit));
        run.context.progress.advance();
        pending.finish(|_| outcome)
    };
    Ok(queue.into_par_iter().enumerate().map(predict).collect())
}

/// A record for each record that the step keeps.
pub(super) fn queue(
    run: &Run,
    sources: &Sources,
    earlier: &[Step],
    resolver: &mut Resolver,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<PendingRecord>> {
    let mut queue = match &run.kind.action {
        Action::Read(reader) => sources.queue(run, reader),
        Action::Predict(model) => {
            let record = Record { name_parts: Vec::new(), ..Record::new("", &run.settings) };
            vec![PendingRecord::new(record, Ok(Work::Predict(Arc::new(*model))))]
        }
    };
    if run.kind.predicts() {
        queue = sweep::expand(run, against_measured(run, queue, earlier, resolver)?, resolver)?;
        for pending in &mut queue {
            if pending.record.name.is_empty() {
                pending.record = Record::new(run.name, &pending.record.settings);
            }
            let mut rows = run.specimens.rows_for("", &pending.record.name_parts);
            rows.retain(|row| !pending.rows.contains(row));
            pending.rows.extend(rows);
            run.resettle(pending);
        }
    }
    selected(run, queue, warnings)
}
