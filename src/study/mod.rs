//! The study: its file, references, order, sweeps, draws, comparisons and checks.

mod bands;
mod calibration;
mod checks;
mod comparison;
pub(crate) mod document;
mod fits;
pub(crate) mod kinds;
mod means;
mod measured;
mod names;
mod order;
mod pending;
mod plan;
mod propagation;
mod records;
mod reference;
mod resolve;
pub(crate) mod results;
mod selection;
mod specimens;
pub(crate) mod starter;
mod step;
mod sweep;
mod systematic;
mod trial;

use crate::error::{Error, Place, Result};
use crate::ingest::{Folder, Provider};
use crate::steps::fitting::Depth;
pub(crate) use crate::steps::input::{Dialect, survey};
use crate::steps::options::{Entry, Raw};
use crate::steps::outcome::Drawing;
pub(crate) use checks::{Check, Verdict};
pub(crate) use means::LEADING_VALUES;
use plan::Plan;
use results::Results;
use std::path::{Path, PathBuf};

/// Told how the work goes.
pub(crate) trait Progress: Sync {
    fn begin(&self, _task: &str, _units: usize) {}
    fn advance(&self) {}
}

impl Progress for () {}

/// What every step of one run shares.
struct Context<'a> {
    provider: &'a dyn Provider,
    drawing: Drawing,
    depth: Depth,
    progress: &'a dyn Progress,
}

/// A study that has been read, but not yet checked or run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    document: Raw,
    /// The keys that `set` has replaced, as `step.option`.
    overridden: Vec<String>,
    /// What its paths are relative to.
    folder: PathBuf,
    name: String,
}

impl Study {
    /// Reads a study file. Paths in it are relative to it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            document: document::read(path)?,
            overridden: Vec::new(),
            folder: path.parent().unwrap_or(Path::new("")).into(),
            name,
        })
    }

    /// A study of one step, named after its kind, with these top-level entries beside it.
    pub(crate) fn of_one_step(kind: &str, options: Vec<Entry>, top: Vec<Entry>) -> Self {
        let place = Place::default();
        let text = |key: &str, text: &str| Entry::new(key, Raw::from_text(text, &place));
        let table = |key: &str, entries: Vec<Entry>| Entry::new(key, Raw::from_entries(entries, &place));
        let step = table(kind, [vec![text("kind", kind)], options].concat());
        let document = Raw::from_entries([vec![text("format", "1"), table("steps", vec![step])], top].concat(), &place);
        Self { document, overridden: Vec::new(), folder: PathBuf::new(), name: kind.into() }
    }

    /// Overrides one option, as `--set` does: `"tissue.radius=2 mm"`, or `"seed=7"`.
    pub fn set(&mut self, assignment: &str) -> Result<(), Error> {
        let path = document::assign(&mut self.document, assignment)?;
        self.overridden.push(path);
        Ok(())
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn has_step(&self, name: &str) -> bool {
        self.document.get("steps").and_then(|steps| steps.get(name)).is_some()
    }

    /// Finds every fault in the study and its files, without fitting anything.
    pub fn check(&self) -> Result<(), Error> {
        let (plan, mut faults) = Plan::new(self);
        let context =
            Context { provider: &self.files(), drawing: Drawing::default(), depth: Depth::Guess, progress: &() };
        faults.extend(trial::faults(&plan, &context));
        Error::gather(faults).and_then(|()| trial::dry_run(&plan, &context))
    }

    /// Runs every step. A fault in the study is an error; a step or a record that fails is part of the results.
    pub fn run(&self) -> Result<Results, Error> {
        self.run_with(&self.files(), &())
    }

    /// The files beside the study.
    pub(crate) fn files(&self) -> Folder {
        Folder::new(&self.folder)
    }

    pub(crate) fn run_with(&self, provider: &dyn Provider, progress: &dyn Progress) -> Result<Results> {
        let (plan, faults) = Plan::new(self);
        Error::gather(faults)?;
        let drawing = Drawing { seed: plan.seed, count: plan.draws, purpose: String::new() };
        let steps = step::run_all(&plan, &Context { provider, drawing, depth: Depth::Profiles, progress });
        let checks = plan.checks.iter().map(|check| checks::evaluate(check, &steps)).collect::<Result<_>>()?;
        Ok(Results { title: plan.title, note: plan.note, seed: plan.seed, draws: plan.draws, steps, checks })
    }
}
