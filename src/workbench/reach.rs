//! An edit from the page may name only the folder's own files, and those that the study names already.

use super::folder::is_within;
use super::snapshot::Snapshot;
use crate::error::{Error, Result};
use crate::ingest::paths::located;
use crate::text::shorten;
use std::collections::HashSet;
use std::path::{Component, Path};

pub(super) fn check(before: &Snapshot, after: &Snapshot) -> Result<()> {
    after.study.as_ref().map_err(Error::clone)?;
    let standing = HashSet::<String>::from_iter(before.patterns());
    // A text that is no TOML was written outside, since the page saves none.
    let is_quoted =
        |pattern: &str| ['"', '\''].iter().any(|quote| before.text.contains(&format!("{quote}{pattern}{quote}")));
    let mut new = after.patterns();
    new.retain(|pattern| !(standing.contains(pattern) || before.study.is_err() && is_quoted(pattern)));
    let named = HashSet::<String>::from_iter(if new.is_empty() { Vec::new() } else { before.named_files() });
    let stays_inside = |pattern: &String| {
        let is_downward =
            Path::new(pattern).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let has_no_way_out = |path: &String| {
            let path = located(&after.folder.join(path));
            path.ancestors().find(|own| own.symlink_metadata().is_ok()).is_some_and(|own| is_within(&after.folder, own))
        };
        let found = || after.expanded(std::slice::from_ref(pattern));
        named.contains(pattern)
            || is_downward && found().iter().all(|path| named.contains(path) || has_no_way_out(path))
    };
    match new.iter().find(|pattern| !stays_inside(pattern)) {
        None => Ok(()),
        Some(pattern) => {
            Err(Error::new(format!("`{}` lies outside the folder, so the page cannot name it", shorten(pattern)))
                .advice("Copy it into the folder, or write its path into the study with a text editor."))
        }
    }
}
