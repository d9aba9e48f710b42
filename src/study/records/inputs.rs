//! The inputs of a run. Each is read once, and parsed only if the workspace does not have it already.

use crate::digest::Digest;
use crate::error::Result;
use crate::ingest::limits::FILES_IN_STEP;
use crate::ingest::paths::drop_lock_files;
use crate::ingest::{Dialect, Map, Provider, Tables, TextRow};
use crate::options::Args;
use crate::options::common::FILES;
use crate::study::workspace::{Stage, Workspace};
use crate::text::BACKSLASHES;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) struct Inputs<'a> {
    pub(crate) provider: &'a dyn Provider,
    workspace: &'a Workspace,
    /// The SHA-256 of each that this run has read.
    hashes: Mutex<HashMap<String, String>>,
}

pub(super) struct Parsed {
    pub(super) sha256: String,
    /// A map has none, since they are read one at a time.
    pub(super) tables: Result<Tables>,
    pub(super) map: Option<Arc<Map>>,
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(provider: &'a dyn Provider, workspace: &'a Workspace) -> Self {
        Self { provider, workspace, hashes: Mutex::default() }
    }

    /// Takes the files for what they were when they had these SHA-256, so that those in the workspace are not read again.
    pub(crate) fn unchanged(self, hashes: &[(String, String)]) -> Self {
        Self { hashes: Mutex::new(hashes.iter().cloned().collect()), ..self }
    }

    fn hashes(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Of an input that has been read.
    pub(crate) fn sha256(&self, name: &str) -> Option<String> {
        self.hashes().get(name).cloned()
    }

    /// A file's date does not tell whether it has changed, so each run reads its bytes.
    pub(super) fn parsed(&self, name: &str, dialect: &Dialect) -> Result<Arc<Parsed>> {
        let key = Digest::of((name, dialect));
        let known: Option<Arc<Parsed>> = self.workspace.get(Stage::Tables, key);
        if let Some(known) = known.clone().filter(|known| self.hashes().get(name) == Some(&known.sha256)) {
            return Ok(known);
        }
        let input = self.provider.open(name)?;
        let parsed = known.filter(|known| known.sha256 == input.sha256()).unwrap_or_else(|| {
            let map = input.map();
            let (sha256, tables) =
                rayon::join(|| input.sha256(), || if map.is_some() { Ok(Vec::new()) } else { input.tables(dialect) });
            let weights = tables.iter().flatten().map(|table| table.weight()).chain(map.as_deref().map(Map::weight));
            let bytes = size_of::<Parsed>() + weights.sum::<usize>();
            let parsed = Arc::new(Parsed { sha256, tables, map });
            self.workspace.put(Stage::Tables, key, &parsed, |_| Some(bytes));
            parsed
        });
        self.hashes().insert(name.into(), parsed.sha256.clone());
        Ok(parsed)
    }

    /// Whether there is an input of just this name, though it may look like a glob.
    pub(super) fn has_very_name(&self, name: &str) -> bool {
        self.provider.expand(name).is_ok_and(|found| found == [name])
    }

    pub(super) fn text_rows(&self, name: &str, dialect: &Dialect) -> Result<Vec<TextRow>> {
        let input = self.provider.open(name)?;
        self.hashes().insert(name.into(), input.sha256());
        input.text_rows(dialect)
    }
}

/// What `files` names, each once.
pub(crate) fn named_inputs(provider: &dyn Provider, args: &Args) -> Result<Vec<String>> {
    let (mut paths, mut seen) = (Vec::new(), HashSet::new());
    for pattern in args.get(&FILES)? {
        if pattern.contains(char::is_control) {
            let error = args.fault(&FILES, "a backslash in the path was read as an escape, such as \\t for a tab");
            return Err(error.advice(BACKSLASHES));
        }
        let found = provider.expand(&pattern).map_err(|error| args.blame(FILES.spec.name, error))?;
        paths.extend(found.into_iter().filter(|path| seen.insert(provider.identity(path))));
    }
    drop_lock_files(&mut paths);
    if paths.is_empty() {
        return Err(args.fault(&FILES, "the list is empty"));
    }
    FILES_IN_STEP.check(paths.len()).map(|()| paths)
}
