//! The study, in rooms that each use only those before: `file`, `resolve`, `records`, `analysis`, `run`.

mod analysis;
mod file;
mod records;
mod resolve;
mod run;

use crate::error::{Error, Result};
use crate::ingest::paths::located;
use crate::ingest::{Folder, Provider};
use crate::options::Entry;
use crate::results::Results;
use file::Document;
pub(crate) use file::typed;
pub(crate) use records::Progress;
use std::path::{Path, PathBuf};

/// A study that has been read, but not yet checked or run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    document: Document,
    /// What its paths are relative to.
    folder: PathBuf,
}

impl Study {
    /// Reads a study file. Paths in it are relative to it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = &located(path.as_ref());
        Ok(Self { document: Document::load(path)?, folder: path.parent().unwrap_or(Path::new("")).into() })
    }

    pub(crate) fn of_one_step(kind: &str, options: Vec<Entry>, top: Vec<Entry>) -> Self {
        Self { document: Document::of_one_step(kind, options, top), folder: PathBuf::new() }
    }

    /// Overrides one option, as `--set` does: `"tissue.radius=2 mm"`, or `"seed=7"`.
    pub fn set(&mut self, assignment: &str) -> Result<(), Error> {
        self.document.set(assignment)
    }

    pub(crate) fn name(&self) -> &str {
        &self.document.name
    }

    pub(crate) fn has_step(&self, name: &str) -> bool {
        self.document.has_step(name)
    }

    /// Finds every fault in the study and its files, without fitting anything.
    pub fn check(&self) -> Result<(), Error> {
        run::check(&self.document, &self.files())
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
        run::run(&self.document, provider, progress)
    }
}
