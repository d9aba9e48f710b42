//! Runs one step: records from files, a measurement or a sweep; then fits or predictions; then groups and means.

use super::fits::fit_all;
use super::job::{Job, Run};
use super::measured::against_measured;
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
    let found = jobs(&run, &sources, earlier, resolver, &mut step.warnings)?;
    step.records = if run.kind.predicts() { predict_all(&run, found)? } else { fit_all(&run, found) };
    (step.groups, step.whole) = means::summarise(&run, &step.records, &mut step.warnings);
    if run.kind.predicts() {
        return Ok(());
    }
    systematic::add_to_step(&run, step, |run| {
        Ok(fit_all(run, jobs(run, &sources, earlier, resolver, &mut Vec::new())?))
    })
}

fn predict_all(run: &Run, mut jobs: Vec<Job>) -> Result<Vec<Record>> {
    let calibrated = run.args().optional(&CALIBRATE).map(|options| calibration::calibrate(run, &mut jobs, &options));
    propagation::check_size(run, &jobs)?;
    run.context.progress.begin(&format!("{}: predicting", run.name), jobs.len());
    let predict = |(index, job): (usize, Job)| {
        let fit = calibrated.as_ref().map(|records| &records[index]);
        let outcome = propagation::predict(run, &job).map(|outcome| calibration::joined(outcome, fit));
        run.context.progress.advance();
        job.finish(|_| outcome)
    };
    Ok(jobs.into_par_iter().enumerate().map(predict).collect())
}

/// A job for each record that the step keeps.
pub(super) fn jobs(
    run: &Run,
    sources: &Sources,
    earlier: &[Step],
    resolver: &mut Resolver,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Job>> {
    let mut jobs = match &run.kind.action {
        Action::Read(reader) => sources.jobs(run, reader),
        Action::Predict(model) => {
            let record = Record { parts: Vec::new(), ..Record::new("", &run.settings) };
            vec![Job::new(record, Ok(Work::Predict(Arc::new(*model))))]
        }
    };
    if run.kind.predicts() {
        jobs = sweep::expand(run, against_measured(run, jobs, earlier, resolver)?, resolver)?;
        for job in &mut jobs {
            if job.record.name.is_empty() {
                job.record = Record::new(run.name, &job.record.settings);
            }
            let mut rows = run.specimens.rows_for("", &job.record.parts);
            rows.retain(|row| !job.rows.contains(row));
            job.rows.extend(rows);
            run.resettle(job);
        }
    }
    selected(run, jobs, warnings)
}
