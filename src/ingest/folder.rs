//! Inputs that are files, named from one folder.

use super::Source;
use super::paths::{located, matching};
use super::provider::{Input, Provider};
use crate::error::Result;
use crate::text::path_text;
use std::path::{Path, PathBuf};

pub(crate) struct Folder {
    folder: PathBuf,
}

impl Folder {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.into() }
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

    fn open(&self, path: &str) -> Result<Box<dyn Input + '_>> {
        Ok(Box::new(Source::read(&self.folder.join(path), path)?))
    }
}
