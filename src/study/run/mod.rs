//! Checks or runs a whole study.

mod close_up;
mod rehearsal;
mod step;
mod trial;

use super::analysis::checks;
use super::file::{Document, Plan};
use super::records::{Context, Inputs, Layouts, Progress};
use super::workspace::Workspace;
use crate::error::{Error, Result};
use crate::ingest::Provider;
use crate::kinds::base::fitting::Depth;
use crate::outcome::Drawing;
use crate::results::{Record, Results, Step};
pub(crate) use close_up::CloseUp;

/// Finds every fault in the study and its inputs, without fitting anything.
pub(super) fn check(document: &Document, provider: &dyn Provider) -> Result<()> {
    let ((plan, mut faults), workspace) = (rehearsal::rehearsed(document), &Workspace::for_one_run());
    let inputs = &Inputs::new(provider, workspace);
    let layouts = &Layouts::new(&plan.layouts, provider).map_err(|error| faults.push(error)).unwrap_or_default();
    let context =
        Context { inputs, layouts, workspace, drawing: Drawing::default(), depth: Depth::Guess, progress: &() };
    faults.extend(trial::faults(&plan, &context));
    Error::gather(faults).and_then(|()| trial::dry_run(&plan, &context))
}

pub(super) fn run(
    document: &Document,
    provider: &dyn Provider,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Result<Results> {
    let (plan, faults) = rehearsal::rehearsed(document);
    // If options are missing, so is perhaps something that the files need, and all of it is asked for at once.
    Error::gather(faults).or_else(|error| match error.whole_remedy().changes.is_empty() {
        true => Err(error),
        false => check(document, provider).and(Err(error)),
    })?;
    let (results, faults) = run_plan(plan, &Inputs::new(provider, workspace), workspace, progress)?;
    Error::gather(faults).map(|()| results)
}

/// Runs what can be run. A step with a fault in its options fails alone. The faults that are no step's come second.
pub(super) fn run_despite_faults(
    document: &Document,
    provider: &dyn Provider,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Result<(Results, Vec<Error>)> {
    let (plan, mut faults) = rehearsal::rehearsed(document);
    let of_steps = Vec::from_iter(plan.steps.iter().flat_map(|step| &step.faults).map(Error::to_string));
    faults.retain(|fault| !of_steps.contains(&fault.to_string()));
    let (results, of_checks) = run_plan(plan, &Inputs::new(provider, workspace), workspace, progress)?;
    Ok((results, [faults, of_checks].concat()))
}

fn context<'a>(plan: &Plan, inputs: &'a Inputs, layouts: &'a Layouts, workspace: &'a Workspace) -> Context<'a> {
    let drawing = Drawing { seed: plan.seed, count: plan.draws, purpose: String::new() };
    Context { inputs, layouts, workspace, drawing, depth: Depth::Profiles, progress: &() }
}

/// With the faults of its checks.
fn run_plan(
    plan: Plan,
    inputs: &Inputs,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Result<(Results, Vec<Error>)> {
    let (layouts, mut faults) = (Layouts::new(&plan.layouts, inputs.provider)?, Vec::new());
    let steps = step::run_all(&plan, &Context { progress, ..context(&plan, inputs, &layouts, workspace) });
    let checks =
        plan.checks.iter().filter_map(|check| checks::evaluate(check, &steps).map_err(|error| faults.push(error)).ok());
    let checks = checks.collect();
    let inputs = steps.iter().flat_map(|step| &step.inputs).map(|(path, _)| inputs.provider.identity(path)).collect();
    let Plan { title, note, seed, draws, requests, .. } = plan;
    let request_faults = Error::gather(requests.faults(&steps)).err();
    Ok((Results { inputs, title, note, seed, draws, steps, checks, requests, request_faults }, faults))
}

/// See [`super::Study::close_up`].
pub(super) fn close_up(
    document: &Document,
    provider: &dyn Provider,
    workspace: &Workspace,
    (before, step, record): (&Results, &Step, &Record),
) -> Result<CloseUp> {
    let (plan, _) = rehearsal::rehearsed(document);
    let Some(planned) = plan.steps.iter().find(|own| own.name == step.name && own.kind.name == step.kind.name) else {
        return Ok(CloseUp::default());
    };
    let (inputs, layouts) =
        (Inputs::new(provider, workspace).unchanged(&step.inputs), Layouts::new(&plan.layouts, provider)?);
    close_up::of_record(planned, &before.steps, (step, record), &context(&plan, &inputs, &layouts, workspace))
}
