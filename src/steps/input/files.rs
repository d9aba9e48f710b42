//! Finds a step's files, and reads each once.

use crate::error::{Error, Limit, Result};
use crate::ingest::{Dialect, Source, Table};
use crate::steps::options::Args;
use crate::steps::options::common::{DECIMAL, ENCODING, FILES};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) const BACKSLASHES: &str = "Write paths with /, which works everywhere, or in 'single quotes'.";
const FILES_IN_STEP: Limit = Limit::new(100_000, "files in a step", "Narrow the glob.");

pub(crate) type Tables = Arc<Vec<Arc<Table>>>;

pub(crate) struct Files {
    folder: PathBuf,
    tables: Mutex<HashMap<(String, Dialect), Result<Tables>>>,
    hashes: Mutex<BTreeMap<String, String>>,
}

impl Files {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), tables: Mutex::default(), hashes: Mutex::default() }
    }

    /// The paths that `files` names, relative to the study, each once. A glob's come in natural order.
    pub(crate) fn expand(&self, args: &Args) -> Result<Vec<String>> {
        let (mut paths, mut seen) = (Vec::new(), HashSet::new());
        for pattern in args.get(&FILES)? {
            if pattern.contains(char::is_control) {
                let error = args.fault(&FILES, "a backslash in the path was read as an escape, such as \\t for a tab");
                return Err(error.remedy(BACKSLASHES));
            }
            let found = if !pattern.contains(['*', '?', '[']) || self.folder.join(&pattern).exists() {
                vec![pattern]
            } else {
                self.glob(&pattern).map_err(|error| args.blame(FILES.spec.name, error))?
            };
            paths.extend(found.into_iter().filter(|path| seen.insert(self.identity(path))));
        }
        if paths.is_empty() {
            Err(args.fault(&FILES, "the list is empty"))
        } else {
            FILES_IN_STEP.check(paths.len()).map(|()| paths)
        }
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

    /// The same for every path to one file.
    pub(crate) fn identity(&self, path: &str) -> String {
        self.folder.join(path).canonicalize().map_or(path.into(), |path| path.to_string_lossy().into_owned())
    }

    /// Parses a file, and notes its hash.
    pub(crate) fn read<T: Send>(&self, path: &str, parse: impl FnOnce(&Source) -> Result<T> + Send) -> Result<T> {
        let source = Source::read(&self.folder.join(path), path)?;
        let (hash, result) = rayon::join(|| source.sha256(), || parse(&source));
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), hash);
        result
    }

    pub(crate) fn tables(&self, path: &str, args: &Args) -> Result<Tables> {
        let key = (path.to_string(), Dialect::new(args.optional(&ENCODING), args.optional(&DECIMAL)));
        let cache = || self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cache().get(&key).cloned();
        known.unwrap_or_else(|| {
            let tables = self.read(path, |source| source.tables(&key.1));
            let tables = tables.map(|tables| Arc::new(tables.into_iter().map(Arc::new).collect()));
            cache().insert(key, tables.clone());
            tables
        })
    }

    /// The path with its SHA-256, if the file has been read.
    pub(crate) fn hashed(&self, path: &str) -> Option<(String, String)> {
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner).get(path).map(|hash| (path.into(), hash.clone()))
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
