//! Keeps what has been worked out, by the hash of all that went into it, so that a run after a change works out only what
//! the change touches.

use crate::digest::Digest;
use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What it keeps at most, in bytes as the stages estimate them. What was used longest ago goes first.
const MOST_BYTES: usize = 512 << 20;

/// The work whose results are kept, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// A file's bytes to its tables.
    Tables,
    /// Those to recordings.
    Recordings,
    /// A part of one to a kind's records.
    Records,
    Fits,
    Predictions,
}

struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
    last_used: u64,
}

#[derive(Default)]
struct Store {
    entries: HashMap<(Stage, Digest), Entry>,
    bytes: usize,
    clock: u64,
    done: HashMap<Stage, usize>,
}

pub(crate) struct Workspace {
    store: Mutex<Store>,
    most_bytes: usize,
    /// The last stage whose results are kept.
    keeps: Stage,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::within(MOST_BYTES)
    }
}

impl Workspace {
    pub(crate) fn within(most_bytes: usize) -> Self {
        Self { store: Mutex::default(), most_bytes, keeps: Stage::Predictions }
    }

    /// Steps share files, but no step's records are asked for twice in one run.
    pub(crate) fn for_one_run() -> Self {
        Self { keeps: Stage::Recordings, ..Self::default() }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The key of a record's work, which is made only if such work is kept.
    pub(crate) fn key(&self, make: impl FnOnce() -> Digest) -> Digest {
        if self.keeps >= Stage::Records { make() } else { Digest::default() }
    }

    pub(crate) fn get<T: Clone + 'static>(&self, stage: Stage, key: Digest) -> Option<T> {
        let mut store = (stage <= self.keeps).then(|| self.store())?;
        store.clock += 1;
        let now = store.clock;
        let entry = store.entries.get_mut(&(stage, key))?;
        entry.last_used = now;
        let value = entry.value.clone();
        drop(store);
        value.downcast_ref().cloned()
    }

    /// Counts a piece of work, and keeps its result if that has a size in `bytes`.
    pub(crate) fn put<T: Clone + Send + Sync + 'static>(
        &self,
        stage: Stage,
        key: Digest,
        value: &T,
        bytes: impl FnOnce(&T) -> Option<usize>,
    ) {
        if stage > self.keeps {
            return;
        }
        let kept = bytes(value).filter(|bytes| *bytes <= self.most_bytes).map(|bytes| (Arc::new(value.clone()), bytes));
        let mut store = self.store();
        *store.done.entry(stage).or_default() += 1;
        let Some((value, bytes)) = kept else { return };
        store.clock += 1;
        let entry = Entry { value, bytes, last_used: store.clock };
        let replaced = store.entries.insert((stage, key), entry).map_or(0, |entry| entry.bytes);
        store.bytes = store.bytes + bytes - replaced;
        if store.bytes > self.most_bytes {
            // A quarter goes at once, so that the sorting is seldom needed.
            let mut by_age = Vec::from_iter(store.entries.iter().map(|(key, entry)| (entry.last_used, *key)));
            by_age.sort_unstable_by_key(|(last_used, _)| std::cmp::Reverse(*last_used));
            while let Some((_, key)) = by_age.pop().filter(|_| store.bytes > self.most_bytes / 4 * 3) {
                store.bytes -= store.entries.remove(&key).map_or(0, |entry| entry.bytes);
            }
        }
    }

    /// What `work` gives, or gave before under the same key. A failure has no `bytes` and is not kept, since its message
    /// may point at a line of the study that has moved.
    pub(crate) fn remembered<T: Clone + Send + Sync + 'static>(
        &self,
        (stage, key): (Stage, Digest),
        work: impl FnOnce() -> T,
        bytes: impl FnOnce(&T) -> Option<usize>,
    ) -> T {
        self.get(stage, key).unwrap_or_else(|| {
            let value = work();
            self.put(stage, key, &value, bytes);
            value
        })
    }

    /// How often a stage's work has really been done.
    pub(crate) fn done(&self, stage: Stage) -> usize {
        self.store().done.get(&stage).copied().unwrap_or(0)
    }

    #[cfg(test)]
    pub(crate) fn bytes(&self) -> usize {
        self.store().entries.values().map(|entry| entry.bytes).sum()
    }
}
