//! Runs steps that another language describes, in a way that it can interrupt.

use crate::error::{Error, Place, Result};
use crate::options::{Entry, Raw, Shape};
use crate::results::Results;
use crate::study::{Stage, Stop, Study, Workspace};
use crate::table::Table;
use serde_json::Value;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

/// A call brings all the steps that it refers to, and finds their work here.
static WORKSPACE: LazyLock<Workspace> = LazyLock::new(Workspace::default);

/// A study file or none, with overrides, more entries and tables in memory.
pub struct Request {
    /// The study file.
    pub study: Option<PathBuf>,
    /// As `--set` takes them.
    pub assignments: Vec<String>,
    /// As JSON: a list of pairs, each of keys and the entry to put there.
    pub entries: String,
    /// By the names that the entries use.
    pub tables: Vec<(String, Table)>,
}

pub(super) fn raw(value: &Value) -> Raw {
    let shape = match value {
        Value::String(text) => Shape::Text(text.clone()),
        Value::Array(items) => Shape::List(items.iter().map(raw).collect()),
        Value::Object(entries) => {
            Shape::Table(entries.iter().map(|(key, value)| Entry::new(key, raw(value))).collect())
        }
        plain => Shape::Text(plain.to_string()),
    };
    Raw { shape, place: Place::default() }
}

/// Runs the study. Once `stop` is set it unwinds, so it belongs within [`interruptibly`](super::interruptibly).
pub fn run(request: Request, stop: &AtomicBool) -> Result<Results> {
    let mut study = request.study.map_or_else(|| Study::parse("format = 1"), Study::load)?;
    request.assignments.iter().try_for_each(|assignment| study.set(assignment))?;
    let entries: Vec<(Vec<String>, Value)> = serde_json::from_str(&request.entries)
        .map_err(|error| Error::new(format!("the options cannot be read: {error}")))?;
    entries.iter().for_each(|(keys, value)| study.put(keys, raw(value)));
    request.tables.into_iter().for_each(|(name, table)| study.provide(&name, table));
    study.run_in(&WORKSPACE, &Stop(stop))
}

/// How many files, fits and predictions this process has really worked out.
pub fn work_done() -> [usize; 3] {
    [Stage::Tables, Stage::Fits, Stage::Predictions].map(|stage| WORKSPACE.done(stage))
}
