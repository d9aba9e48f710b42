//! Inputs that are files, named from one folder. Each is read once.

use super::paths::{located, matching};
use super::provider::{Provider, Tables};
use super::rows::TextRow;
use super::{Dialect, Source};
use crate::error::Result;
use crate::text::path_text;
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
        if !pattern.contains(['*', '?', '[']) || located(&self.folder.join(pattern)).exists() {
            Ok(vec![pattern.into()])
        } else {
            matching(&self.folder, pattern)
        }
    }

    fn identity(&self, path: &str) -> String {
        located(&self.folder.join(path)).canonicalize().map_or(path.into(), |path| path_text(path.as_os_str()))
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
