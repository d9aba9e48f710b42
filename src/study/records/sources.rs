//! From files to the parts that a step reads: each file is prepared under its own options.

use super::inputs::named_inputs;
use super::naming::{record_names, specimen_names};
use super::offers::offers;
use super::pending::PendingRecord;
use super::reading::{dialect, reading_options};
use super::scope::Scope;
use super::source::{File, Source};
use super::{derived, labels};
use crate::digest::Digest;
use crate::error::{Place, Result};
use crate::ingest::Table;
use crate::ingest::naming::Pattern;
use crate::kinds::base::Reader;
use crate::options::Args;
use crate::outcome::Warning;
use crate::recording::{Prepared, prepare};
use crate::results::{Excluded, Record, Step, names};
use crate::study::workspace::Stage;
use rayon::prelude::*;
use std::sync::Arc;

/// What a step's files hold for it.
#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) paths: Vec<String>,
    /// Of what was passed over.
    pub(crate) warnings: Vec<Warning>,
    /// The files of which `where` and `unless` leave nothing.
    pub(crate) excluded: Vec<Excluded>,
    /// By path.
    pub(super) files: Vec<(String, Arc<Prepared>)>,
    sources: Vec<Source>,
    /// `labels`, if no path matches it, so that it is for the records' names.
    name_pattern: Option<Pattern>,
}

/// A file's recordings. `derived` takes the place of its tables. The file is left with what it was read under.
fn prepared(
    scope: &Scope,
    reader: &Reader,
    file: &mut File,
    derived: Option<&(Arc<Table>, Digest)>,
) -> Result<Arc<Prepared>> {
    let whole = Record {
        name_parts: vec![file.name.clone()],
        labels: file.labels.clone(),
        path: file.path.clone(),
        ..Record::new("", &scope.settings)
    };
    file.settings = scope.with_rows(scope.settings.clone(), &scope.specimens.rows_for(&whole))?;
    let (args, context) = (Args::new(scope.kind, &file.settings), scope.context);
    let options = Arc::new(reading_options(&args, Some(reader), scope.specimens.is_empty())?);
    let (tables, content) = match derived {
        Some((table, digest)) => (vec![table.clone()], *digest),
        None => {
            let dialect = dialect(&args)?;
            let parsed = context.inputs.parsed(&file.path, &dialect)?;
            (parsed.tables.clone()?, Digest::of((&parsed.sha256, dialect)))
        }
    };
    file.digest = Digest::of((content, &file.path, format!("{options:?}")));
    let weight = |prepared: &Result<Arc<Prepared>>| Some(prepared.as_ref().ok()?.weight());
    context.workspace.remembered((Stage::Recordings, file.digest), || prepare(&tables, &options).map(Arc::new), weight)
}

impl Sources {
    pub(crate) fn find(scope: &Scope, earlier: &[Step]) -> Result<Self> {
        let Some(reader) = scope.kind.reader() else { return Ok(Self::default()) };
        let (args, provider) = (scope.args(), scope.context.inputs.provider);
        let (derived, warnings) = derived::table(&args, earlier)?.unzip();
        let paths = derived
            .as_ref()
            .map_or_else(|| named_inputs(provider, &args), |(table, _)| Ok(vec![table.name.clone()]))?;
        let pattern = labels::pattern(&args)?;
        // A fault in these is the step's, and not each file's.
        dialect(&args).and(reading_options(&args, Some(reader), false))?;
        scope.context.progress.begin(&format!("{}: reading", scope.name), paths.len());
        let of_file = |(path, name): (&String, String)| {
            let mut file = File {
                path: path.as_str().into(),
                name,
                identity: provider.identity(path),
                labels: pattern
                    .as_ref()
                    .and_then(|pattern| labels::of_path(pattern, provider, path))
                    .unwrap_or_default(),
                settings: scope.settings.clone(),
                digest: Digest::default(),
                matched: Arc::default(),
            };
            let found = prepared(scope, reader, &mut file, derived.as_ref()).and_then(|prepared| {
                file.matched = prepared.matched.as_slice().into();
                Ok((offers(&Args::new(scope.kind, &file.settings), reader, &prepared)?, prepared))
            });
            scope.context.progress.advance();
            (Arc::new(file), found)
        };
        let files: Vec<_> = paths.par_iter().zip(names::file_names(&paths)).map(of_file).collect();
        let mut all = Self { paths, warnings: warnings.unwrap_or_default(), ..Self::default() };
        for (file, found) in files {
            match found {
                Ok(((offers, warnings), prepared)) => {
                    let reason = prepared.emptied.clone().filter(|_| offers.is_empty());
                    all.excluded.extend(reason.map(|reason| Excluded {
                        name: file.name.clone(),
                        reason,
                        is_by_name: false,
                    }));
                    all.sources.extend(offers.into_iter().map(|offer| Source { file: file.clone(), offer: Ok(offer) }));
                    all.warnings.extend(warnings);
                    all.files.push((file.path.to_string(), prepared));
                }
                Err(error) => all.sources.push(Source { offer: Err(error.at(&Place::new(&file.path))), file }),
            }
        }
        all.name_pattern = pattern.filter(|_| all.sources.iter().all(|source| source.file.labels.is_empty()));
        Ok(all)
    }

    /// Has the kind read each source.
    pub(crate) fn queue(&self, scope: &Scope, reader: &Reader) -> Vec<PendingRecord> {
        let read =
            self.sources.par_iter().flat_map_iter(|source| source.read(scope, reader, self.name_pattern.as_ref()));
        let (mut queue, parts): (Vec<PendingRecord>, Vec<_>) = read.unzip();
        let names = record_names(&parts, scope.kind.reading()).into_iter().zip(specimen_names(&parts));
        for (pending, (name, specimen)) in queue.iter_mut().zip(names) {
            pending.record.name = name;
            pending.record.specimen_name = Some(specimen).filter(|_| !scope.kind.reading().is_by_row);
        }
        queue
    }
}
