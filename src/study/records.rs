//! From files to records: each part of each file, read under its own options, and named.

use super::names;
use super::pending::{PendingRecord, Run};
use super::resolve::Resolver;
use super::results::Record;
use crate::error::{Error, Place, Result};
use crate::steps::input::{Subtable, dialect, named_inputs, subtables_of_file};
use crate::steps::options::common::GROUP_BY;
use crate::steps::options::{Args, Basis, Level, Settings};
use crate::steps::outcome::{Code, Warning};
use crate::steps::{FoundRecord, Reader};
use crate::text::label_key;
use rayon::prelude::*;
use std::sync::Arc;

/// What a step's files hold for it.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) paths: Vec<String>,
    /// Of the tables that were passed over.
    pub(super) warnings: Vec<Warning>,
    sources: Vec<Source>,
}

struct Source {
    path: String,
    /// What the file is called in the names of records.
    file: String,
    identity: Arc<str>,
    /// A file that cannot be read is one source, which fails.
    subtable: Result<Subtable>,
}

impl Sources {
    pub(super) fn find(run: &Run) -> Result<Self> {
        let Some(reader) = run.kind.reader() else { return Ok(Self::default()) };
        let (args, provider) = (run.args(), run.context.provider);
        let paths = named_inputs(provider, &args)?;
        run.context.progress.begin(&format!("{}: reading", run.name), paths.len());
        let of_file = |(path, file): (&String, String)| {
            let labels_are_in_data = run.specimens.paths.is_empty();
            let found = provider
                .tables(path, &dialect(&args))
                .and_then(|tables| subtables_of_file(&args, reader, &tables, labels_are_in_data));
            run.context.progress.advance();
            let identity = provider.identity(path);
            let source = |subtable: Result<Subtable>| {
                let within = subtable.as_ref().map(|subtable| {
                    format!("\0{}\0{}", subtable.table_name(), label_key(subtable.label.as_deref().unwrap_or_default()))
                });
                let identity = format!("{identity}{}", within.unwrap_or_default()).into();
                Source { path: path.clone(), file: file.clone(), identity, subtable }
            };
            match found {
                Ok((subtables, passed_over)) => (subtables.into_iter().map(Ok).map(source).collect(), passed_over),
                Err(error) => (vec![source(Err(error.at(&Place::new(path))))], None),
            }
        };
        let (sources, warnings): (Vec<Vec<Source>>, Vec<_>) =
            paths.par_iter().zip(names::file_names(&paths)).map(of_file).unzip();
        let (sources, warnings) = (sources.into_iter().flatten().collect(), warnings.into_iter().flatten().collect());
        Ok(Self { paths, warnings, sources })
    }

    /// Has the kind read each source.
    pub(super) fn queue(&self, run: &Run, reader: &Reader) -> Vec<PendingRecord> {
        let found: Vec<Unnamed> = self.sources.par_iter().flat_map_iter(|source| source.read(run, reader)).collect();
        let names = record_names(&found, reader);
        let named = |(Unnamed { mut pending, .. }, name): (Unnamed, String)| {
            pending.record.name = name;
            pending
        };
        found.into_iter().zip(names).map(named).collect()
    }
}

/// A record with all that may go into its name.
struct Unnamed<'a> {
    source: &'a Source,
    own_name: Option<String>,
    pending: PendingRecord,
}

impl Source {
    fn table(&self) -> Option<&str> {
        self.subtable.as_ref().ok().map(Subtable::table_name)
    }

    fn label(&self) -> Option<&str> {
        self.subtable.as_ref().ok()?.label.as_deref()
    }

    fn read(&self, run: &Run, reader: &Reader) -> Vec<Unnamed<'_>> {
        let names = [self.file.as_str()].into_iter().chain(self.table()).flat_map(|name| name.split('/'));
        let name_parts: Vec<String> = names.chain(self.label()).map(str::to_string).collect();
        let rows = run.specimens.rows_for(&self.path, &name_parts);
        let mut record = Record {
            name_parts,
            identity: self.identity.clone(),
            is_replicate: reader.replicates,
            ..Record::new("", &run.settings)
        };
        let mut warnings = Vec::new();
        let found = self.subtable.as_ref().map_err(Error::clone).and_then(|subtable| {
            let header = header_settings(run, subtable)?;
            let mut settings = run.settings.clone();
            if !header.by_key.is_empty() {
                Arc::make_mut(&mut settings).overlay(&header);
            }
            (record.settings, warnings) = run.settled(settings, &rows)?;
            warnings.extend(overruled(&header, &record.settings));
            warnings.splice(0..0, subtable.warnings.iter().cloned());
            if let Some(name) = run.args().optional(&GROUP_BY) {
                let label = subtable.label_in(&name).map_err(|error| error.about("`group_by`"))?;
                record.labels.extend(label.map(|label| (name, label)));
            }
            subtable.read(reader, Args::new(run.kind, &record.settings))
        });
        let pending = |FoundRecord { name, work }: FoundRecord| {
            let mut pending = PendingRecord { warnings: warnings.clone(), ..PendingRecord::new(record.clone(), work) };
            pending.record.name_parts.extend(name.clone());
            pending.rows = run.specimens.rows_for(&self.path, &pending.record.name_parts);
            if pending.rows.iter().any(|row| !rows.contains(row) && run.specimens.row(*row).gives_options()) {
                let error = Error::new(
                    "`specimens` gives options to one part of a table, which is found only after they apply",
                );
                pending.work = Err(error.remedy("Give options by file, table or split value; a part can have labels."));
            }
            Unnamed { source: self, own_name: name, pending }
        };
        found
            .unwrap_or_else(|error| vec![FoundRecord { name: None, work: Err(error) }])
            .into_iter()
            .map(pending)
            .collect()
    }
}

fn header_settings(run: &Run, subtable: &Subtable) -> Result<Settings> {
    let mut settings = Settings::default();
    for (spec, raw) in subtable.header_options(run.kind) {
        Resolver::new(run.kind, run.name, &[], &run.context.drawing).apply(&mut settings, spec, &raw, Level::Record)?;
    }
    settings.by_key.values_mut().for_each(|setting| Arc::make_mut(setting).basis = Basis::Measured);
    Ok(settings)
}

/// Warns where an option overrules the file's header.
fn overruled(header: &Settings, settings: &Settings) -> impl Iterator<Item = Warning> {
    /// A header's number typed again may be rounded by this much.
    const ROUNDING: f64 = 0.02;
    header.by_key.iter().filter_map(|(key, own)| {
        let used = settings.get(key)?;
        let differs = match own.number().zip(used.number()) {
            Some((own, used)) => (used.value / own.value - 1.0).abs() > ROUNDING,
            None => label_key(&own.shown) != label_key(&used.shown),
        };
        let finding = format!("the file gives `{key}` as {}, but {} is used", own.shown, used.shown);
        differs.then(|| Warning::new(Code::Conflict, finding, "Leave the option out to follow the file."))
    })
}

/// Names records by what tells them apart.
fn record_names(found: &[Unnamed], reader: &Reader) -> Vec<String> {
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
    let by_own_names = Some(named(false)).filter(|names| reader.trends.is_some() && names::are_distinct(names));
    let mut names = by_own_names.unwrap_or_else(|| named(has_tables));
    names::make_distinct(names.iter_mut());
    names
}
