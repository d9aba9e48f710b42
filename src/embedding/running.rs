//! Runs steps that another language describes, in a way that it can interrupt.

use crate::error::{Error, Place, Result};
use crate::ingest::silence_guarded_panics;
use crate::options::{Entry, Raw, Shape};
use crate::results::Results;
use crate::study::{Progress, Stage, Study, Workspace};
use crate::table::Table;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

/// Short enough that Ctrl-C feels immediate.
const PATIENCE: Duration = Duration::from_millis(50);
/// What a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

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

struct Stop<'a>(&'a AtomicBool);

impl Progress for Stop<'_> {
    fn begin(&self, _task: &str, _units: usize) {
        self.checkpoint();
    }

    fn advance(&self) {
        self.checkpoint();
    }

    fn checkpoint(&self) {
        if self.0.load(Ordering::Relaxed) {
            resume_unwind(Box::new(()));
        }
    }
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

/// Runs the study. Once `stop` is set it unwinds, so it belongs within [`interruptibly`].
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

/// Does `work` on other threads, and asks `goes_on` now and then. If that fails, `work` is told to stop and is not
/// waited for. A panic becomes an error. The threads are new each time, since a forked process inherits none.
pub fn interruptibly<T: Send + 'static, E>(
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
    goes_on: impl Fn() -> Result<(), E>,
) -> Result<Result<T>, E> {
    static HOOK: Once = Once::new();
    HOOK.call_once(silence_guarded_panics);
    let fault =
        |what: &str| Error::new(format!("anura itself failed: {what}")).advice("Please report it, with the input.");
    let pool = match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(pool) => pool,
        Err(error) => return Ok(Err(Error::new(format!("no thread could be started: {error}")))),
    };
    let (stop, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), channel());
    let told = stop.clone();
    // Nobody is left to hear of work that was stopped.
    pool.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&told)))));
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(Ok(result)) => return Ok(result),
            Ok(Err(panic)) => {
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                return Ok(Err(fault(message.unwrap_or("a panic"))));
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(Err(fault("its thread ended"))),
            Err(RecvTimeoutError::Timeout) => goes_on().inspect_err(|_| stop.store(true, Ordering::Relaxed))?,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let result: Result<Result<()>, ()> = interruptibly(|_| panic!("out of bounds"), || Ok(()));
        assert!(result.unwrap().unwrap_err().to_string().contains("out of bounds"));
    }

    #[test]
    fn an_interruption_stops_the_work() {
        let (sender, receiver) = channel::<()>();
        let endless = move |stop: &AtomicBool| -> Result<()> {
            let _held = sender;
            loop {
                Stop(stop).checkpoint();
            }
        };
        assert_eq!(interruptibly(endless, || Err("interrupted")).err(), Some("interrupted"));
        assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Err(RecvTimeoutError::Disconnected));
    }
}
