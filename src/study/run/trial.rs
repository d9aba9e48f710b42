//! What `check` finds by opening a study's files: first step by step, and then by a run on guesses in place of fits.

use super::step;
use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::kinds::base::Work;
use crate::kinds::base::fitting::constrained;
use crate::options::common::{DATA, MEASURED, START};
use crate::options::{Args, Link, Spec, missing};
use crate::outcome::Outcome;
use crate::results::{Record, Reference, Step, operands};
use crate::study::analysis::{checks, contrasts, table};
use crate::study::file::{Plan, PlannedStep};
use crate::study::records::{Context, PendingRecord, PutAside, Scope, Sources, Specimens};
use crate::study::resolve::Resolver;
use std::sync::Arc;

/// Tries each step on its own, so that no fault hides another. Values that other steps will give are still unknown.
pub(crate) fn faults(plan: &Plan, context: &Context) -> Vec<Error> {
    let (mut faults, mut steps) = (Vec::new(), Vec::new());
    for planned in &plan.steps {
        let mut step = planned.stand_in(planned.rehearsed.clone().unwrap_or_default());
        if planned.rehearsed.is_some() {
            faults.extend(try_out(planned, &mut step, &steps, context).err().map(|error| error.at(&planned.place)));
        }
        steps.push(step);
    }
    let in_options = plan.steps.iter().flat_map(|step| &step.options).flat_map(|(entry, _)| entry.raw.texts());
    for raw in in_options.chain(plan.checks.iter().filter_map(|check| check.get("value"))) {
        let references = operands(raw.text().unwrap_or_default()).into_iter().filter_map(Reference::parse);
        let picks = references
            .filter(|reference| reference.pick.is_some() && steps.iter().any(|step| step.name == reference.step));
        faults.extend(picks.filter_map(|reference| Some(reference.pick(&steps).err()?.at(&raw.place))));
    }
    faults
}

/// Does all but fit and predict. If that succeeds, the step is left with its records and groups.
fn try_out(planned: &PlannedStep, step: &mut Step, earlier: &[Step], context: &Context) -> Result<()> {
    let measured = step.args().link(&MEASURED).and_then(|link| Reference::parse(&link.reference));
    // The fault is then the measured step's, or the reference's, and is reported there.
    // Nor has `data` any values yet, or a step that stands in for numbers.
    let stands_in = |spec: &Spec| !spec.or_step.is_empty() && step.args().of_any_kind::<Arc<Link>>(spec.name).is_some();
    if step.args().link(&DATA).is_some()
        || step.kind.specs().any(stands_in)
        || measured.is_some_and(|measured| !measured.pick(earlier).is_ok_and(|picked| !picked.records.is_empty()))
    {
        return Ok(());
    }
    let mut resolver = Resolver::new(step.kind, &planned.name, earlier, &context.drawing);
    let specimens = Specimens::load(&step.args(), context.inputs, &mut resolver)?;
    let scope = Scope::new(planned, step.settings.clone(), &specimens, context, earlier);
    let (sources, unworked): (_, PutAside) = (Sources::find(&scope, earlier)?, |_, pixel, _| pixel.put_aside());
    let (queue, _) = step::queue(&scope, (&sources, unworked), earlier, &mut resolver, &mut Vec::new())?;
    let faults = queue.iter().filter_map(|pending| Some((Some(&pending.record), fault(&scope, pending).err()?)));
    named(&planned.name, queue.len(), faults)?;
    let outcome =
        |work| Ok(if let Work::Done(outcome) = work { Arc::unwrap_or_clone(outcome) } else { Outcome::default() });
    let samples = queue.iter().map(|pending| pending.sample.clone()).collect();
    step.records = queue.into_iter().map(|pending| pending.finish(outcome)).collect();
    // Only the analysis itself finds its terms and groups.
    if let Some(analyse) = scope.kind.reader().and_then(|reader| reader.analyse) {
        return table::add_to_step(&scope, analyse, &samples, step);
    }
    let groups = grouped(step.records.iter().filter_map(|record| record.group.as_ref()), |group| *group);
    step.groups = groups.into_iter().map(|(name, _)| Record::new(name, &scope.settings)).collect();
    step.contrasts = contrasts::planned(&scope, step, &mut Vec::new())?;
    Ok(())
}

fn fault(scope: &Scope, pending: &PendingRecord) -> Result<()> {
    let settings = &pending.record.settings;
    match pending.work.as_ref().map_err(Error::clone)? {
        Work::Fit(task) => constrained(&Args::new(scope.kind, settings), task, task.candidates.clone()).map(drop),
        Work::Done(_) | Work::PutAside => Ok(()),
        Work::Predict(_) => {
            let is_absent = |name: &str| settings.get(name).or(settings.get(&START.key(name))).is_none();
            Error::gather(scope.kind.specs().filter(|spec| spec.required && is_absent(spec.name)).map(missing))
        }
    }
}

/// Finds what shows only as values pass from step to step: one that a step will not have, or a comparison with nothing.
pub(crate) fn dry_run(plan: &Plan, context: &Context) -> Result<()> {
    let steps = step::run_all(plan, context);
    let of_step = |step: &Step| {
        let rests_on_guesses = step.kind.fits() || !step.needs.is_empty();
        let certain = step.errors().filter(|(_, error)| !(rests_on_guesses && error.is_numerical()));
        named(&step.name, step.records.len(), certain.map(|(record, error)| (record, error.clone()))).err()
    };
    let of_checks = plan.checks.iter().filter_map(|check| checks::evaluate(check, &steps).err());
    let of_requests = plan.requests.faults(&steps).into_iter().filter(|error| !error.is_numerical());
    Error::gather(steps.iter().filter_map(of_step).chain(of_checks).chain(of_requests))
}

/// Gives each distinct fault once, under its first record's name unless every record has it.
fn named<'a>(step: &str, records: usize, faults: impl Iterator<Item = (Option<&'a Record>, Error)>) -> Result<()> {
    let name = |(_, mut alike): (String, Vec<(Option<&Record>, Error)>)| {
        let (is_general, (record, error)) = (alike.len() >= records, alike.swap_remove(0));
        match record.filter(|_| !is_general) {
            Some(record) => error.about(&format!("{step}[{}]", record.name)),
            None => error,
        }
    };
    Error::gather(grouped(faults, |(_, error)| error.to_string()).into_iter().map(name))
}
