//! From files to records: each part of each file, read under its own options, and named.

use super::header::{header_settings, overruled};
use super::inputs::{dialect, named_inputs};
use super::pending::PendingRecord;
use super::scope::Scope;
use super::subtables::{Contents, LabelledTest, Subtable, contents};
use super::usage::used;
use super::{derived, labels};
use crate::error::{Error, Place, Result};
use crate::ingest::naming::{Labels, Pattern};
use crate::kinds::base::{FoundRecord, Reader};
use crate::results::Step;

use crate::options::{Args, Reading};
use crate::outcome::Warning;
use crate::results::{Record, names};
use crate::text::label_key;
use rayon::prelude::*;
use std::sync::Arc;

/// What a step's files hold for it.
#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) paths: Vec<String>,
    /// Of the tables that were passed over.
    pub(crate) warnings: Vec<Warning>,
    /// By path.
    pub(super) tests: Vec<(String, Vec<LabelledTest>)>,
    sources: Vec<Source>,
    /// `labels`, if no path matches it, so that it is for the records' names.
    name_pattern: Option<Pattern>,
}

struct Source {
    path: String,
    /// What the file is called in the names of records.
    file: String,
    identity: Arc<str>,
    /// From its path.
    labels: Labels,
    /// A file that cannot be read is one source, which fails.
    subtable: Result<Subtable>,
}

impl Sources {
    pub(crate) fn find(scope: &Scope, earlier: &[Step]) -> Result<Self> {
        let Some(reader) = scope.kind.reader() else { return Ok(Self::default()) };
        let (args, provider) = (scope.args(), scope.context.provider);
        let (derived, mut doubts) = derived::table(&args, earlier)?
            .map_or((None, Vec::new()), |(table, doubts)| (Some(Arc::new(table)), doubts));
        let paths =
            derived.as_ref().map_or_else(|| named_inputs(provider, &args), |table| Ok(vec![table.name.clone()]))?;
        let (dialect, pattern) = (dialect(&args)?, labels::pattern(&args)?);
        scope.context.progress.begin(&format!("{}: reading", scope.name), paths.len());
        let of_file = |(path, file): (&String, String)| {
            let labels_are_in_data = scope.specimens.paths.is_empty();
            let tables =
                derived.clone().map_or_else(|| provider.tables(path, &dialect), |table| Ok(Arc::new(vec![table])));
            let found = tables.and_then(|tables| contents(&args, reader, &tables, labels_are_in_data));
            scope.context.progress.advance();
            let identity = provider.identity(path);
            let labels =
                pattern.as_ref().and_then(|pattern| labels::of_path(pattern, provider, path)).unwrap_or_default();
            let source = |subtable: Result<Subtable>| {
                let within = subtable.as_ref().map(|subtable| {
                    format!("\0{}\0{}", subtable.table_name(), label_key(subtable.label.as_deref().unwrap_or_default()))
                });
                let identity = format!("{identity}{}", within.unwrap_or_default()).into();
                Source { path: path.clone(), file: file.clone(), identity, labels: labels.clone(), subtable }
            };
            match found {
                Ok(Contents { subtables, tests, passed_over }) => {
                    (subtables.into_iter().map(Ok).map(source).collect(), (passed_over, (path.clone(), tests)))
                }
                Err(error) => {
                    (vec![source(Err(error.at(&Place::new(path))))], (Vec::new(), (path.clone(), Vec::new())))
                }
            }
        };
        let (sources, (warnings, tests)): (Vec<Vec<Source>>, (Vec<_>, Vec<_>)) =
            paths.par_iter().zip(names::file_names(&paths)).map(of_file).unzip();
        let sources: Vec<Source> = sources.into_iter().flatten().collect();
        doubts.extend(warnings.into_iter().flatten());
        let name_pattern = pattern.filter(|_| sources.iter().all(|source| source.labels.is_empty()));
        Ok(Self { paths, warnings: doubts, tests, sources, name_pattern })
    }

    /// Has the kind read each source.
    pub(crate) fn queue(&self, scope: &Scope, reader: &Reader) -> Vec<PendingRecord> {
        let found: Vec<Unnamed> = self
            .sources
            .par_iter()
            .flat_map_iter(|source| source.read(scope, reader, self.name_pattern.as_ref()))
            .collect();
        let specimens = specimen_names(&found);
        let names = record_names(&found, scope.kind.reading());
        let named = |((Unnamed { mut pending, .. }, name), specimen): ((Unnamed, String), String)| {
            pending.record.name = name;
            pending.record.specimen_name = Some(specimen).filter(|_| !scope.kind.reading().is_by_row);
            pending
        };
        found.into_iter().zip(names).zip(specimens).map(named).collect()
    }
}

/// A record with all that may go into its name.
struct Unnamed<'a> {
    source: &'a Source,
    own_name: Option<String>,
    /// Its test and its split value.
    specimen: [String; 2],
    pending: PendingRecord,
}

impl Source {
    fn table(&self) -> Option<&str> {
        self.subtable.as_ref().ok().map(Subtable::table_name)
    }

    fn label(&self) -> Option<&str> {
        self.subtable.as_ref().ok()?.label.as_deref()
    }

    fn read(&self, scope: &Scope, reader: &Reader, pattern: Option<&Pattern>) -> Vec<Unnamed<'_>> {
        let names = [self.file.as_str()].into_iter().chain(self.table()).flat_map(|name| name.split('/'));
        let mut name_parts: Vec<String> = names.chain(self.label()).map(str::to_string).collect();
        name_parts.splice(1..1, self.subtable.iter().filter_map(Subtable::table_number));
        let (subtable, args) = (self.subtable.as_ref().ok(), scope.args());
        let by_name = |parts: &[String]| pattern.and_then(|pattern| labels::of_parts(pattern, parts));
        let named = by_name(&name_parts);
        let specimen = subtable.map(|subtable| subtable.specimen(&args)).unwrap_or_default();
        let in_data = subtable.into_iter().flat_map(|subtable| subtable.labels(&args));
        let mut record = Record {
            name_parts,
            labels: self.labels.iter().chain(named.iter().flatten()).cloned().chain(in_data).collect(),
            columns: subtable.map(Subtable::constant_columns).unwrap_or_default(),
            path: self.path.as_str().into(),
            identity: self.identity.clone(),
            is_replicate: scope.kind.reading().replicates,
            ..Record::new("", &scope.settings)
        };
        let (rows, mut warnings) = (scope.specimens.rows_for(&record), Vec::new());
        let found = self.subtable.as_ref().map_err(Error::clone).and_then(|subtable| {
            let header = header_settings(scope, subtable)?;
            let mut settings = scope.settings.clone();
            if !header.by_key.is_empty() {
                Arc::make_mut(&mut settings).overlay(&header);
            }
            (record.settings, warnings) = scope.settled(settings, &rows)?;
            warnings.extend(overruled(&header, &record.settings));
            warnings.splice(0..0, subtable.warnings.iter().cloned());

            subtable.read(reader, Args::new(scope.kind, &record.settings), &self.identity)
        });
        let pending = |found: FoundRecord| {
            let subtable = subtable.filter(|_| found.work.is_ok());
            let used = subtable.map(|subtable| used(&self.path, subtable, &found));
            let FoundRecord { name, work, mut labels, places, fingerprint, .. } = found;
            let in_file = scope
                .context
                .provider
                .sha256(&self.path)
                .map(|hash| format!("{hash} {:?} {:?} {name:?}", self.table(), self.label()));
            let fingerprints = fingerprint.map(|hash| hash.to_string()).into_iter().chain(in_file).collect();
            let places = subtable.filter(|_| !places.is_empty()).map(|subtable| (subtable.test.clone(), places));
            labels.retain(|(name, _)| record.labels.iter().all(|(own, _)| label_key(own) != label_key(name)));
            let record = Record { used, labels: [record.labels.clone(), labels].concat(), ..record.clone() };
            let mut pending =
                PendingRecord { warnings: warnings.clone(), places, fingerprints, ..PendingRecord::new(record, work) };
            pending.record.name_parts.extend(name.clone());
            if named.is_none() {
                labels::add(&mut pending.record.labels, by_name(&pending.record.name_parts).into_iter().flatten());
            }
            pending.rows = scope.specimens.rows_for(&pending.record);
            if pending.rows.iter().any(|row| !rows.contains(row) && scope.specimens.row(*row).gives_options()) {
                let error = Error::new(
                    "`specimens` gives options to one part of a table, which is found only after they apply",
                );
                pending.work = Err(error.remedy("Give options by file, table or split value; a part can have labels."));
            }
            Unnamed { source: self, own_name: name, specimen: specimen.clone(), pending }
        };
        found.unwrap_or_else(|error| vec![FoundRecord::new(None, Err(error))]).into_iter().map(pending).collect()
    }
}

/// The same for the specimens that they are of, unless `specimen_by` says otherwise.
fn specimen_names(found: &[Unnamed]) -> Vec<String> {
    let has_files = found.array_windows().any(|[a, b]| a.source.file != b.source.file);
    let has_tests =
        found.array_windows().any(|[a, b]| a.source.file == b.source.file && a.specimen[0] != b.specimen[0]);
    let name = |Unnamed { source, specimen: [test, split], .. }: &Unnamed| {
        let parts = [(has_files, &source.file), (has_tests, test), (true, split)]
            .into_iter()
            .filter(|(tells, part)| *tells && !part.is_empty());
        Some(parts.map(|(_, part)| part.as_str()).collect::<Vec<_>>().join("/"))
            .filter(|name| !name.is_empty())
            .unwrap_or(source.file.clone())
    };
    found.iter().map(name).collect()
}

/// Names records by what tells them apart.
fn record_names(found: &[Unnamed], reading: Reading) -> Vec<String> {
    let pairs = || found.windows(2).map(|pair| (pair[0].source, pair[1].source));
    let has_files = pairs().any(|(a, b)| a.file != b.file);
    let has_tables = pairs().any(|(a, b)| a.file == b.file && a.table() != b.table());
    let named = |with_tables: bool| -> Vec<String> {
        let name = |Unnamed { source, own_name, .. }: &Unnamed| {
            let parts = [
                has_files.then_some(&*source.file),
                source.table().filter(|_| with_tables),
                source.label(),
                own_name.as_deref(),
            ];
            match parts.into_iter().flatten().collect::<Vec<_>>() {
                parts if parts.is_empty() => source.table().filter(|_| has_tables).unwrap_or(&source.file).into(),
                parts => parts.join("/"),
            }
        };
        found.iter().map(name).collect()
    };
    // Blocks that each hold one frequency are better known by it than by their number.
    let by_own_names = Some(named(false)).filter(|names| reading.trends.is_some() && names::are_distinct(names));
    let mut names = by_own_names.unwrap_or_else(|| named(has_tables));
    names::make_distinct(names.iter_mut());
    names
}
