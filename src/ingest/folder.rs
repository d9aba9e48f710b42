//! Inputs that are files, named from one folder. Each is read once.

use super::limits::FILES_IN_STEP;
use super::provider::{Provider, Tables};
use super::rows::TextRow;
use super::{Dialect, Source};
use crate::error::{Error, Result};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) struct Folder {
    folder: PathBuf,
    tables: Mutex<HashMap<(String, Dialect), Result<Tables>>>,
    hashes: Mutex<HashMap<String, String>>,
}

impl Folder {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), tables: Mutex::default(), hashes: Mutex::default() }
    }

    fn glob(&self, pattern: &str) -> Result<Vec<String>> {
        let full = Path::new(&glob::Pattern::escape(&self.folder.to_string_lossy())).join(pattern);
        // Instruments write `.CSV` as readily as `.csv`, and `._name` files are not data.
        let options = glob::MatchOptions {
            case_sensitive: false,
            require_literal_separator: true,
            require_literal_leading_dot: true,
        };
        let found = glob::glob_with(&full.to_string_lossy(), options)
            .map_err(|error| Error::new(format!("`{pattern}` is not a valid glob: {}", error.msg)))?;
        let folder: PathBuf = self.folder.components().filter(|part| *part != std::path::Component::CurDir).collect();
        let relative = |path: PathBuf| {
            path.strip_prefix(&folder)
                .ok()
                .filter(|_| Path::new(pattern).is_relative())
                .unwrap_or(&path)
                .to_string_lossy()
                .into_owned()
        };
        let mut paths: Vec<String> =
            found.flatten().filter(|path| path.is_file()).take(FILES_IN_STEP.most + 1).map(relative).collect();
        paths.sort_by_cached_key(|path| natural_key(path));
        if paths.is_empty() {
            Err(Error::new(format!("no file matches `{pattern}`")).remedy("Paths are relative to the study file."))
        } else {
            Ok(paths)
        }
    }

    /// Parses a file, and notes its hash.
    fn read<T: Send>(&self, path: &str, parse: impl FnOnce(&Source) -> Result<T> + Send) -> Result<T> {
        let source = Source::read(&self.folder.join(path), path)?;
        let (hash, result) = rayon::join(|| source.sha256(), || parse(&source));
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), hash);
        result
    }
}

impl Provider for Folder {
    fn expand(&self, pattern: &str) -> Result<Vec<String>> {
        if !pattern.contains(['*', '?', '[']) || self.folder.join(pattern).exists() {
            Ok(vec![pattern.into()])
        } else {
            self.glob(pattern)
        }
    }

    fn identity(&self, path: &str) -> String {
        self.folder.join(path).canonicalize().map_or(path.into(), |path| path.to_string_lossy().into_owned())
    }

    fn tables(&self, path: &str, dialect: &Dialect) -> Result<Tables> {
        let key = (path.to_string(), dialect.clone());
        let cache = || self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cache().get(&key).cloned();
        known.unwrap_or_else(|| {
            let tables = self.read(path, |source| source.tables(dialect));
            let tables = tables.map(|tables| Arc::new(tables.into_iter().map(Arc::new).collect()));
            cache().insert(key, tables.clone());
            tables
        })
    }

    fn text_rows(&self, path: &str, dialect: &Dialect) -> Result<Vec<TextRow>> {
        self.read(path, |source| source.text_rows(dialect))
    }

    fn sha256(&self, path: &str) -> Option<String> {
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner).get(path).cloned()
    }
}

/// Sorts `trial-2` before `trial-10`.
fn natural_key(path: &str) -> (Vec<(usize, Vec<u8>)>, String) {
    let runs = path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    (
        runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_ascii_lowercase())).collect(),
        path.into(),
    )
}
