//! The study's text at one moment, and what it says.

use super::folder::stamp;
use crate::digest::Digest;
use crate::error::Result;
use crate::ingest::paths::located;
use crate::ingest::{Folder, Provider};
use crate::kinds::{self, Kind};
use crate::options::common::{FILES, SPECIMENS};
use crate::options::{Entry, Raw};
use crate::study::Study;
use crate::text::slashed;
use std::path::{Path, PathBuf};

pub(super) const STEPS: &str = "steps";
pub(super) const LAYOUTS: &str = "layouts";
pub(super) const FIGURES: &str = "figures";
pub(super) const TABLES: &str = "tables";
pub(super) const KIND: &str = "kind";
/// The keys of a row of `specimens`.
pub(super) const FILE: &str = "file";
pub(super) const RECORD: &str = "record";

pub(super) struct Snapshot {
    pub(super) text: String,
    /// Stands for the text.
    pub(super) revision: String,
    pub(super) folder: PathBuf,
    pub(super) study: Result<Study>,
}

/// One step as it was typed.
#[derive(Clone, Copy)]
pub(super) struct TypedStep<'a> {
    pub(super) name: &'a str,
    pub(super) kind: &'static Kind,
    pub(super) raw: &'a Raw,
}

pub(super) fn texts(raw: Option<&Raw>) -> Vec<String> {
    raw.map(Raw::items).unwrap_or_default().iter().filter_map(|item| item.text().ok().map(str::to_string)).collect()
}

impl<'a> TypedStep<'a> {
    /// Those of `specimens` that stand in the study.
    pub(super) fn rows(&self) -> impl Iterator<Item = &'a Raw> + use<'a> {
        self.raw.get(SPECIMENS.spec.name).map(Raw::items).unwrap_or_default().iter().filter(|row| row.entries().is_ok())
    }

    pub(super) fn text(&self, option: &str) -> String {
        self.raw.get(option).map(Raw::shown).unwrap_or_default()
    }
}

impl Snapshot {
    pub(super) fn new(text: String, path: &Path) -> Self {
        let (study, folder) = (Study::of_text(&text, path), path.parent().unwrap_or(Path::new("")).into());
        Self { revision: Digest::of(&text).short(), text, folder, study }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Raw> {
        self.study.as_ref().ok()?.raw().get(key)
    }

    pub(super) fn entries(&self, key: &str) -> &[Entry] {
        self.get(key).and_then(|raw| raw.entries().ok()).unwrap_or_default()
    }

    pub(super) fn layouts(&self) -> &[Raw] {
        self.get(LAYOUTS).map(Raw::items).unwrap_or_default()
    }

    /// Those that have a kind.
    pub(super) fn steps(&self) -> impl Iterator<Item = TypedStep<'_>> {
        self.entries(STEPS).iter().filter_map(|Entry { key, raw, .. }| {
            Some(TypedStep { name: key, kind: kinds::named(raw.get(KIND)?.text().ok()?).ok()?, raw })
        })
    }

    pub(super) fn step(&self, name: &str) -> Option<TypedStep<'_>> {
        self.steps().find(|step| step.name == name)
    }

    /// Every path and glob in it.
    pub(super) fn patterns(&self) -> Vec<String> {
        let holders = self.entries(STEPS).iter().map(|entry| &entry.raw).chain(self.layouts());
        holders
            .flat_map(|raw| [FILES.spec.name, SPECIMENS.spec.name].map(|key| texts(raw.get(key))))
            .flatten()
            .collect()
    }

    pub(super) fn expanded(&self, patterns: &[String]) -> Vec<String> {
        let folder = Folder::new(&self.folder);
        let found = patterns.iter().flat_map(|pattern| folder.expand(pattern).unwrap_or_default());
        found.map(|path| slashed(Path::new(path.trim_start_matches("./")))).collect()
    }

    /// The `files` of a step or a layout.
    pub(super) fn files_of(&self, holder: &Raw) -> Vec<String> {
        self.expanded(&texts(holder.get(FILES.spec.name)))
    }

    /// All that it names, each once.
    pub(super) fn named_files(&self) -> Vec<String> {
        let mut patterns = self.patterns();
        patterns.sort_unstable();
        patterns.dedup();
        self.expanded(&patterns)
    }

    /// Stands for the text and for the state of the files that it names.
    pub(super) fn with_files(&self) -> Digest {
        let stamps = self.named_files().into_iter().map(|path| (stamp(&located(&self.folder.join(&path))), path));
        Digest::of((&self.revision, Vec::from_iter(stamps)))
    }
}
