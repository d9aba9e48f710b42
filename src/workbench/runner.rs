//! Runs the study in the background. A newer text stops the run of an older one.

use super::snapshot::Snapshot;
use crate::digest::Digest;
use crate::error::Error;
use crate::results::Results;
use crate::study::{Progress, Stop, Workspace, interruptibly};
use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A run that takes longer than this would be felt in a gesture.
const QUICK: Duration = Duration::from_millis(40);
/// So long a slower one leaves the cores to the page, which is enough to work out one record and to paint it.
const PAUSE: Duration = Duration::from_millis(150);

/// The time until which a run waits, wherever it could also be stopped.
#[derive(Clone, Default)]
struct Pause(Arc<Mutex<Option<Instant>>>);

impl Pause {
    fn wait(&self) {
        const BETWEEN_LOOKS: Duration = Duration::from_millis(2);
        while locked(&self.0).is_some_and(|end| Instant::now() < end) {
            std::thread::sleep(BETWEEN_LOOKS);
        }
    }
}

/// How far some work has come, and whether it is to stop.
#[derive(Default)]
pub(super) struct Meter {
    pub(super) stop: AtomicBool,
    pause: Pause,
    task: Mutex<(String, usize)>,
    done: AtomicUsize,
}

impl Progress for Meter {
    fn begin(&self, task: &str, units: usize) {
        self.checkpoint();
        *locked(&self.task) = (task.into(), units);
        self.done.store(0, Ordering::Relaxed);
    }

    fn advance(&self) {
        self.checkpoint();
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    fn checkpoint(&self) {
        self.pause.wait();
        Stop(&self.stop).checkpoint();
    }
}

#[derive(serde::Serialize)]
pub(super) struct Reading {
    task: String,
    done: usize,
    all: usize,
}

impl Meter {
    pub(super) fn reading(&self) -> Reading {
        let (task, all) = locked(&self.task).clone();
        Reading { task, done: self.done.load(Ordering::Relaxed), all }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

pub(super) struct Run {
    /// Of the text and the files that it is of.
    pub(super) key: Digest,
    pub(super) results: Option<Results>,
    /// Those that are no single step's.
    pub(super) faults: Vec<Error>,
    took: Duration,
}

#[derive(Default)]
struct State {
    /// The last that was begun.
    job: Option<(Digest, Arc<Meter>)>,
    /// The last that came to its end.
    done: Option<Arc<Run>>,
}

impl State {
    fn busy(&self) -> Option<&Arc<Meter>> {
        let (key, meter) = self.job.as_ref()?;
        (!meter.is_stopped() && self.done.as_ref().is_none_or(|run| run.key != *key)).then_some(meter)
    }
}

#[derive(Default)]
pub(super) struct Runner {
    pub(super) workspace: Workspace,
    state: Mutex<State>,
    ended: Condvar,
    pause: Pause,
}

impl Runner {
    /// Pauses the runs for a moment if they are slow, and says whether they are.
    pub(super) fn give_way(&self) -> bool {
        let is_slow = locked(&self.state).done.as_ref().is_some_and(|run| run.took > QUICK);
        *locked(&self.pause.0) = is_slow.then(|| Instant::now() + PAUSE);
        is_slow
    }

    pub(super) fn end_pause(&self) {
        *locked(&self.pause.0) = None;
    }

    /// Unless it has been begun for this `key` already.
    pub(super) fn begin(self: &Arc<Self>, snapshot: &Arc<Snapshot>, key: Digest) {
        let mut state = locked(&self.state);
        if state.job.as_ref().is_some_and(|(own, _)| *own == key) {
            return;
        }
        let meter = Arc::new(Meter { pause: self.pause.clone(), ..Meter::default() });
        state.job.replace((key, meter.clone())).iter().for_each(|(_, older)| older.stop.store(true, Ordering::Relaxed));
        if state.busy().is_some() {
            let (runner, snapshot) = (self.clone(), snapshot.clone());
            std::thread::spawn(move || runner.run(snapshot, key, meter));
        }
    }

    fn run(self: Arc<Self>, snapshot: Arc<Snapshot>, key: Digest, meter: Arc<Meter>) {
        self.pause.wait();
        let (began, runner, progress) = (Instant::now(), self.clone(), meter.clone());
        let work = move |_: &AtomicBool| {
            snapshot.study.as_ref().map_err(Error::clone)?.run_despite_faults(&runner.workspace, &*progress)
        };
        let Ok(outcome) = interruptibly(work, || Ok::<(), Infallible>(()));
        let (results, faults) = outcome.map_or_else(|error| (None, vec![error]), |(own, faults)| (Some(own), faults));
        let mut state = locked(&self.state);
        if !meter.is_stopped() {
            // The older results are freed after the lock, since that takes a while.
            let older = state.done.replace(Arc::new(Run { key, results, faults, took: began.elapsed() }));
            drop((state, older));
        }
        self.ended.notify_all();
    }

    /// Stops any run that is not for this `key`, without beginning one.
    pub(super) fn abandon_others(&self, key: Digest) {
        let older = locked(&self.state).job.take_if(|(own, _)| *own != key);
        older.iter().for_each(|(_, meter)| meter.stop.store(true, Ordering::Relaxed));
    }

    pub(super) fn cancel(&self) {
        locked(&self.state).busy().iter().for_each(|meter| meter.stop.store(true, Ordering::Relaxed));
        self.ended.notify_all();
    }

    /// Lets a run that was cancelled be begun again.
    pub(super) fn resume(&self) {
        locked(&self.state).job.take_if(|(_, meter)| meter.is_stopped());
    }

    pub(super) fn is_cancelled(&self, key: Digest) -> bool {
        locked(&self.state).job.as_ref().is_some_and(|(own, meter)| *own == key && meter.is_stopped())
    }

    pub(super) fn progress(&self) -> Option<Reading> {
        locked(&self.state).busy().map(|meter| meter.reading())
    }

    /// The last run that has ended, after waiting so long at most for one that is under way.
    pub(super) fn latest(&self, patience: Duration) -> Option<Arc<Run>> {
        let waited = self.ended.wait_timeout_while(locked(&self.state), patience, |state| state.busy().is_some());
        waited.unwrap_or_else(PoisonError::into_inner).0.done.clone()
    }
}
