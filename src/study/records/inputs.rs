//! The inputs that a step names.

use crate::error::Result;
use crate::ingest::limits::FILES_IN_STEP;
use crate::ingest::paths::is_lock_file;
use crate::ingest::{Dialect, Provider};
use crate::options::Args;
use crate::options::common::FILES;
use crate::text::BACKSLASHES;
use std::collections::HashSet;

/// What `files` names, each once.
pub(crate) fn named_inputs(provider: &dyn Provider, args: &Args) -> Result<Vec<String>> {
    let (mut paths, mut seen) = (Vec::new(), HashSet::new());
    for pattern in args.get(&FILES)? {
        if pattern.contains(char::is_control) {
            let error = args.fault(&FILES, "a backslash in the path was read as an escape, such as \\t for a tab");
            return Err(error.remedy(BACKSLASHES));
        }
        let found = provider.expand(&pattern).map_err(|error| args.blame(FILES.spec.name, error))?;
        paths.extend(found.into_iter().filter(|path| seen.insert(provider.identity(path))));
    }
    // A shell's own glob brings them along.
    if !paths.iter().all(|path| is_lock_file(path)) {
        paths.retain(|path| !is_lock_file(path));
    }
    if paths.is_empty() {
        return Err(args.fault(&FILES, "the list is empty"));
    }
    FILES_IN_STEP.check(paths.len()).map(|()| paths)
}

pub(crate) fn dialect(args: &Args) -> Result<Dialect> {
    Dialect::new(|name| args.of_any_kind(name), |name| args.number(name).map(|row| row as u32))
}
