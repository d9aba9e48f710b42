//! What each file of the folder holds, read in the background and kept until the file or its layout changes.

use super::folder::{data_files, stamp};
use super::runner::{Meter, Reading, locked};
use super::snapshot::Snapshot;
use crate::digest::Digest;
use crate::discover::contents::{Contents, contents};
use crate::error::Result;
use crate::grouping::grouped;
use crate::ingest::paths::located;
use crate::ingest::{Dialect, Input, Source, TextRow};
use crate::options::common::{COLUMNS, OF_LAYOUTS, TABLE};
use crate::options::{Entry, Raw};
use crate::study::{Progress, for_inspection};
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

/// A file, and how the study has it read.
#[derive(Clone)]
pub(super) struct Listed {
    pub(super) path: String,
    /// Which of the study's `[[layouts]]` has it.
    pub(super) layout: Option<usize>,
    pub(super) options: Arc<Vec<Entry>>,
    pub(super) key: Digest,
}

pub(super) struct Known {
    pub(super) contents: Result<Contents>,
    /// The same for files that look alike.
    look: Digest,
}

/// Files that look alike, or that the study reads alike.
pub(super) type Alike = Vec<(Listed, Arc<Known>)>;

#[derive(Default)]
pub(super) struct Catalogue {
    known: Mutex<HashMap<Digest, Arc<Known>>>,
    reader: Mutex<Option<(Arc<Meter>, JoinHandle<()>)>>,
}

/// The layout's options, under those of a step that reads the file.
fn options(layout: Option<&Raw>, step: Option<&Raw>) -> Vec<Entry> {
    let option = |name: &str| {
        let [own, of_step] = [layout, step.filter(|_| name != TABLE.spec.name)].map(|raw| raw?.get(name));
        let raw = match own.zip(of_step).filter(|_| name == COLUMNS.spec.name) {
            Some((own, of_step)) => {
                let kept = own.entries().ok()?.iter().filter(|entry| of_step.get(&entry.key).is_none());
                Raw::from_entries(kept.chain(of_step.entries().ok()?).cloned().collect(), &own.place)
            }
            None => of_step.or(own)?.clone(),
        };
        Some(Entry::new(name, raw))
    };
    OF_LAYOUTS.iter().filter_map(|spec| option(spec.name)).collect()
}

/// The folder's files, and those elsewhere that the study reads. Also whether the folder has more.
pub(super) fn listing(snapshot: &Snapshot) -> (Vec<Listed>, bool) {
    let (mut paths, has_more) = data_files(&snapshot.folder);
    let (layouts, steps) = (snapshot.layouts(), Vec::from_iter(snapshot.steps()));
    let (mut of_layout, mut of_step, mut seen) =
        (HashMap::new(), HashMap::new(), HashSet::<String>::from_iter(paths.clone()));
    for (index, layout) in layouts.iter().enumerate() {
        of_layout.extend(snapshot.files_of(layout).into_iter().map(|path| (path, index)));
    }
    for (index, step) in steps.iter().enumerate() {
        for path in snapshot.files_of(step.raw) {
            paths.extend(seen.insert(path.clone()).then(|| path.clone()));
            // The names that such a kind gives its columns are its own affair.
            if !step.kind.reading().any_roles {
                of_step.entry(path).or_insert(index);
            }
        }
    }
    let mut shared = HashMap::new();
    let listed = paths.into_iter().map(|path| {
        let (layout, step) = (of_layout.get(&path).copied(), of_step.get(&path).copied());
        let told = || Arc::new(options(layout.map(|index| &layouts[index]), step.map(|index| steps[index].raw)));
        let options: Arc<Vec<Entry>> = shared.entry((layout, step)).or_insert_with(told).clone();
        let said = Vec::from_iter(options.iter().map(|entry| (&entry.key, &entry.raw)));
        Listed { key: Digest::of((&path, stamp(&located(&snapshot.folder.join(&path))), said)), path, layout, options }
    });
    (listed.collect(), has_more)
}

/// The start of a file as rows of cells, if it is text or a workbook.
pub(super) fn first_rows(folder: &Path, file: &Listed) -> Vec<TextRow> {
    /// Some thousand lines of text, and the whole of a usual workbook.
    const HEAD_BYTES: usize = 1 << 20;
    let (mut bytes, path) = (Vec::new(), located(&folder.join(&file.path)));
    let _ = std::fs::File::open(path).and_then(|own| own.take(HEAD_BYTES as u64).read_to_end(&mut bytes));
    let told = for_inspection(&file.options).map(|(dialect, _)| dialect).unwrap_or_default();
    let dialect = Dialect { rows: Default::default(), ..told };
    Source::new(&file.path, bytes).text_rows(&dialect).unwrap_or_default()
}

fn read(folder: &Path, file: &Listed) -> Known {
    let told = for_inspection(&file.options);
    let contents = told.and_then(|(dialect, options)| contents((folder, &file.path), &dialect, &Arc::new(options)));
    let look = contents.as_ref().map(|own| own.layout).unwrap_or_else(|_| {
        let widths = grouped(first_rows(folder, file), |row| row.cells.len());
        let usual = widths.iter().max_by_key(|(_, rows)| rows.len()).map(|(width, _)| width);
        Digest::of((Path::new(&file.path).extension(), usual))
    });
    Known { contents, look }
}

impl Catalogue {
    /// It is read now, unless it is known.
    pub(super) fn of(&self, folder: &Path, file: &Listed) -> Arc<Known> {
        let known = locked(&self.known).get(&file.key).cloned();
        known.unwrap_or_else(|| {
            let known = Arc::new(read(folder, file));
            locked(&self.known).insert(file.key, known.clone());
            known
        })
    }

    /// Has the unknown files read, one at a time so that a run keeps the other cores.
    pub(super) fn begin(self: &Arc<Self>, folder: &Path, files: &[Listed]) {
        let mut reader = locked(&self.reader);
        let missing = Vec::from_iter(files.iter().filter(|file| !locked(&self.known).contains_key(&file.key)).cloned());
        if missing.is_empty()
            || reader.as_ref().is_some_and(|(meter, thread)| meter.is_stopped() || !thread.is_finished())
        {
            return;
        }
        let (meter, catalogue, folder) = (Arc::new(Meter::default()), self.clone(), folder.to_owned());
        meter.begin("reading the folder", missing.len());
        let told = meter.clone();
        let thread = std::thread::spawn(move || {
            for file in &missing {
                catalogue.of(&folder, file);
                told.advance();
            }
        });
        *reader = Some((meter, thread));
    }

    pub(super) fn progress(&self) -> Option<Reading> {
        let reader = locked(&self.reader);
        reader
            .as_ref()
            .filter(|(meter, thread)| !meter.is_stopped() && !thread.is_finished())
            .map(|(meter, _)| meter.reading())
    }

    /// How many files it knows, and whether it was stopped.
    pub(super) fn state(&self) -> (usize, bool) {
        let is_stopped = locked(&self.reader).as_ref().is_some_and(|(meter, _)| meter.is_stopped());
        (locked(&self.known).len(), is_stopped)
    }

    pub(super) fn cancel(&self) {
        let reader = locked(&self.reader);
        reader
            .iter()
            .filter(|(_, thread)| !thread.is_finished())
            .for_each(|(meter, _)| meter.stop.store(true, Ordering::Relaxed));
    }

    pub(super) fn resume(&self) {
        locked(&self.reader).take_if(|(meter, _)| meter.is_stopped());
    }

    /// Those of the files that are known, by their layouts.
    pub(super) fn by_layout(&self, files: &[Listed]) -> Vec<Alike> {
        let known = locked(&self.known);
        let read = files.iter().filter_map(|file| Some((file.clone(), known.get(&file.key)?.clone())));
        grouped(read, |(file, known)| file.layout.ok_or(known.look)).into_iter().map(|(_, alike)| alike).collect()
    }
}
