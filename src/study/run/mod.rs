//! Checks or runs a whole study.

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
use crate::results::Results;

/// Finds every fault in the study and its inputs, without fitting anything.
pub(super) fn check(document: &Document, provider: &dyn Provider) -> Result<()> {
    let ((plan, mut faults), workspace) = (rehearsal::rehearsed(document), &Workspace::for_one_run());
    let inputs = &Inputs::new(provider, workspace);
    let layouts = &Layouts::new(&plan.layouts, provider).map_err(|error| faults.push(error)).unwrap_or_default();
    let context = Context { inputs, layouts, workspace, drawing: Drawing::default(), depth: Depth::Guess, progress: &() };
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
    let (inputs, drawing) =
        (&Inputs::new(provider, workspace), Drawing { seed: plan.seed, count: plan.draws, purpose: String::new() });
    let layouts = &Layouts::new(&plan.layouts, provider)?;
 let steps = step::run_all(&plan, &Context { inputs, layouts, workspace, drawing, depth: Depth::Profiles, progress });
    let checks = plan.checks.iter().map(|check| checks::evaluate(check, &steps)).collect::<Result<_>>()?;
    let inputs = steps.iter().flat_map(|step| &step.inputs).map(|(path, _)| provider.identity(path)).collect();
    let Plan { title, note, seed, draws, requests, .. } = plan;
    let request_faults = Error::gather(requests.faults(&steps)).err();
    Ok(Results { inputs, title, note, seed, draws, steps, checks, requests, request_faults })
}
