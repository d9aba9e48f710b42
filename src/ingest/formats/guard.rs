//! Turns a panic in a reader's crate into its file's error.

use super::format::damaged;
use crate::error::Result;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Prints nothing of a panic that will be caught. It sets the process's hook, so it is for programs to call.
pub(crate) fn silence_guarded_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            report(panic);
        }
    }));
}

pub(in crate::ingest) fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    let before = IS_GUARDED.replace(true);
    let result = catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(before);
    result.unwrap_or_else(|_| Err(damaged("its reader could not follow it")))
}
