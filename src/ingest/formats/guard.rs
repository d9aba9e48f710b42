//! Turns a panic in a reader's crate into its file's error.

use super::format::damaged;
use crate::error::Result;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would be caught, so that nothing need be printed of it.
pub(crate) fn is_guarded() -> bool {
    IS_GUARDED.get()
}

pub(in crate::ingest) fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    let before = IS_GUARDED.replace(true);
    let result = catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(before);
    result.unwrap_or_else(|_| Err(damaged("its reader could not follow it")))
}
