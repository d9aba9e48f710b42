//! Paths as text, and the files that a glob matches.

use super::limits::FILES_IN_STEP;
use super::naming::without_extension;
use crate::error::{Error, Result};
use crate::listing::Listing;
use crate::text::{natural_key, path_text, slashed};
use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

/// Instruments write `.CSV` as readily as `.csv`.
const MATCHING: glob::MatchOptions =
    glob::MatchOptions { case_sensitive: false, require_literal_separator: true, require_literal_leading_dot: true };

/// A glob for the end of a path, with or without its extension.
pub(crate) struct Glob(glob::Pattern);

impl Glob {
    pub(crate) fn new(text: &str) -> Option<Self> {
        glob::Pattern::new(text.trim().replace('\\', "/").trim_start_matches("./")).ok().map(Self)
    }

    pub(crate) fn ends(&self, path: &str) -> bool {
        let (Self(pattern), path) = (self, path.replace('\\', "/"));
        let starts = path.match_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        starts
            .flat_map(|start| [&path[start..], without_extension(&path[start..])])
            .any(|end| pattern.matches_with(end, MATCHING))
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = std::fs::DirEntry> + use<> {
    std::fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
        .into_iter()
        .flatten()
        .flatten()
}

/// The path itself or, where it shows bytes that are not UTF-8 as `%E9`, the file that has them.
pub(crate) fn located(path: &Path) -> PathBuf {
    let step = |folder: PathBuf, part: Component| {
        let escaped = part.as_os_str().to_str().filter(|name| name.contains('%') && !folder.join(name).exists());
        let found = escaped.and_then(|name| entries(&folder).find(|entry| path_text(&entry.file_name()) == name));
        found.map_or_else(|| folder.join(part), |entry| folder.join(entry.file_name()))
    };
    if path.exists() { path.into() } else { path.components().fold(PathBuf::new(), step) }
}

/// What editors and file systems keep beside a file.
fn is_lock_file(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    ["~$", ".~lock", "._"].iter().any(|start| name.starts_with(start))
}

/// A shell's own glob brings lock files along. They stay if nothing else is named.
pub(crate) fn drop_lock_files(paths: &mut Vec<String>) {
    if !paths.iter().all(|path| is_lock_file(path)) {
        paths.retain(|path| !is_lock_file(path));
    }
}

/// The files that match, as seen from `base`, in their natural order. A part of the pattern that exists is taken as it is.
pub(super) fn matching(base: &Path, pattern: &str) -> Result<Vec<String>> {
    let (base, mut found) = (located(base), vec![PathBuf::new()]);
    let parts: Vec<Component> = Path::new(pattern).components().filter(|part| *part != Component::CurDir).collect();
    for (index, part) in parts.iter().enumerate() {
        let (text, mut next) = (path_text(part.as_os_str()), Vec::new());
        for folder in found {
            if text == "**" {
                next.extend(with_subfolders(&base, folder)?);
            } else if base.join(&folder).join(part).exists() {
                next.push(folder.join(part));
            } else {
                let own = glob::Pattern::new(&text)
                    .map_err(|error| Error::new(format!("`{pattern}` is not a valid glob: {}", error.msg)))?;
                let names = entries(&base.join(&folder)).map(|entry| entry.file_name());
                next.extend(
                    names.filter(|name| own.matches_with(&path_text(name), MATCHING)).map(|name| folder.join(name)),
                );
            }
            FILES_IN_STEP.check(next.len())?;
        }
        next.retain(|path| {
            if index + 1 == parts.len() { base.join(path).is_file() } else { base.join(path).join(".").is_dir() }
        });
        found = next;
    }
    drop_results(&base, &mut found);
    let mut paths: Vec<String> = found.iter().map(|path| slashed(path)).filter(|path| !is_lock_file(path)).collect();
    paths.sort_by_cached_key(|path| natural_key(path));
    if paths.is_empty() {
        return Err(Error::new(format!("no file matches `{pattern}`")).advice("Paths are relative to the study file."));
    }
    Ok(paths)
}

/// Takes out the files that a run wrote, unless the glob matches nothing else.
fn drop_results(base: &Path, paths: &mut Vec<PathBuf>) {
    let mut listed: HashMap<PathBuf, HashSet<PathBuf>> = HashMap::new();
    // A run writes into its folder, and one level down.
    let mut is_written = |path: &PathBuf| {
        path.ancestors().skip(1).take(2).any(|folder| {
            let files = || {
                Listing::of(&base.join(folder))
                    .into_iter()
                    .flat_map(|own| own.files)
                    .map(|own| folder.join(own))
                    .collect()
            };
            listed.entry(folder.into()).or_insert_with(files).contains(path)
        })
    };
    if !paths.iter().all(&mut is_written) {
        paths.retain(|path| !is_written(path));
    }
}

/// Links are not followed, since they may run in a circle.
fn with_subfolders(base: &Path, folder: PathBuf) -> Result<Vec<PathBuf>> {
    let (mut folders, mut done) = (vec![folder], 0);
    while let Some(folder) = folders.get(done).cloned() {
        let is_open = |entry: &std::fs::DirEntry| {
            entry.file_type().is_ok_and(|kind| kind.is_dir()) && !path_text(&entry.file_name()).starts_with('.')
        };
        folders.extend(entries(&base.join(&folder)).filter(is_open).map(|entry| folder.join(entry.file_name())));
        FILES_IN_STEP.check(folders.len())?;
        done += 1;
    }
    Ok(folders)
}
