//! The rows of `specimens`, with their options resolved, and which of them belong to a record.

use super::inputs::Inputs;
use super::specimen_columns::is_heading;
use super::specimen_table;
use super::specimen_table::Specimen;
use crate::error::{Error, Limit, Result};
use crate::ingest::paths::Glob;
use crate::options::common::{INHERITED_SPECIMENS, SPECIMENS};
use crate::options::{Args, Content, Level, Raw, Settings};
use crate::outcome::{Code, Warning};
use crate::results::{Record, names};
use crate::study::resolve::Resolver;
use crate::text::{counted, list};
use std::collections::{BTreeMap, HashMap};

/// Each is tried on every record.
const GLOBS: Limit = Limit::new(2000, "globs in a table of specimens", "Key its rows by a label from `labels`.");

pub(crate) struct Row {
    pub(super) name: String,
    /// The options that it gives, already resolved.
    pub(crate) settings: Result<Settings>,
    pub(crate) labels: Vec<(String, String)>,
    pub(crate) quantities: Vec<(String, String)>,
}

impl Row {
    pub(crate) fn gives_options(&self) -> bool {
        !self.settings.as_ref().is_ok_and(|settings| settings.by_key.is_empty())
    }
}

#[derive(Default)]
pub(crate) struct Specimens {
    pub(crate) paths: Vec<String>,
    rows: Vec<Row>,
    /// By file and record, either of which may be empty.
    index: HashMap<(String, String), Vec<usize>>,
    /// The rows whose `file` is a glob, each with its `record`.
    globs: Vec<(Glob, String, usize)>,
    /// By the names of the labels that key them, and then by those labels.
    keyed: BTreeMap<Vec<String>, HashMap<Vec<String>, Vec<usize>>>,
}

/// After `./` a row's file is a whole path, letter for letter.
fn is_exact(file: &str) -> bool {
    file.starts_with("./")
}

fn file_key(file: &str) -> String {
    if is_exact(file) { file.into() } else { names::key(file) }
}

impl Specimens {
    /// The step's table, after any that a `track` step brings.
    pub(crate) fn load(args: &Args, inputs: &Inputs, resolver: &mut Resolver) -> Result<Self> {
        let mut given = Vec::from_iter(
            [INHERITED_SPECIMENS, SPECIMENS.spec.name].into_iter().filter_map(|key| args.settings.get(key)),
        );
        // A step with none of its own has the other's twice.
        given.dedup_by(|own, inherited| {
            own.step == inherited.step
                || args.of_any_kind::<String>(INHERITED_SPECIMENS).is_some_and(|path| path == own.shown)
        });
        let mut all = Self::default();
        for setting in given {
            let (paths, rows) = match &setting.value {
                Content::Raw(list) => {
                    let (paths, rows): (Vec<_>, Vec<_>) =
                        list.items().iter().cloned().partition(|own| own.text().is_ok());
                    (paths.iter().map(Raw::shown).collect(), rows)
                }
                Content::Text(path) => (vec![path.clone()], Vec::new()),
                _ => continue,
            };
            for path in paths {
                let (table, warnings) = specimen_table::read(inputs, &path, args)?;
                all.paths.push(path);
                resolver.warnings.extend(warnings);
                all.add(table, inputs, resolver)?;
            }
            let (table, warnings) = specimen_table::written_in_study(&rows, args, setting.step.is_some())?;
            resolver.warnings.extend(warnings);
            all.add(table, inputs, resolver)?;
        }
        Ok(all)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.rows.is_empty()
    }

    fn add(&mut self, table: Vec<Specimen>, inputs: &Inputs, resolver: &mut Resolver) -> Result<()> {
        let (first, drawing) = (self.rows.len(), resolver.drawing.clone());
        for specimen in table {
            let name = specimen.name();
            let Specimen { file, record, keys, place, options, labels, quantities } = specimen;
            let is_glob = file.contains(['*', '?', '[']) && !(is_exact(&file) && inputs.has_very_name(&file));
            if let Some(glob) = Glob::new(&file).filter(|_| is_glob) {
                GLOBS.check(self.globs.len() + 1).map_err(|error| error.at(&place))?;
                self.globs.push((glob, names::key(&record), self.rows.len()));
            }
            let (headings, keys): (Vec<String>, Vec<String>) =
                keys.into_iter().map(|(heading, label)| (heading, names::key(&label))).unzip();
            let same = if keys.is_empty() {
                self.index.entry((file_key(&file), names::key(&record))).or_default()
            } else {
                self.keyed.entry(headings).or_default().entry(keys).or_default()
            };
            let refuse =
                |message: &str| Err(Error::new(message).advice("Give each file or record one row.").at(&place));
            if name.is_empty() {
                return refuse("this row names no file or record");
            } else if same.last().is_some_and(|&row| row >= first) {
                return refuse(&format!("`{name}` has a second row"));
            }
            same.push(self.rows.len());
            resolver.drawing = drawing.of(&name);
            let mut settings = Settings::default();
            let faults = options
                .iter()
                .filter_map(|(spec, raw)| resolver.apply(&mut settings, spec, raw, Level::Specimens).err());
            let applied = Error::gather(faults);
            self.rows.push(Row { name, settings: applied.map(|()| settings), labels, quantities });
        }
        resolver.drawing = drawing;
        Ok(())
    }

    /// The indices of the rows for a record, the more particular last. A file may be named by its stem or the end of its
    /// path, and after `./` only by all of that.
    pub(crate) fn rows_for(&self, record: &Record) -> Vec<usize> {
        let (path, parts) = (&*record.path, &record.name_parts[..]);
        if self.rows.is_empty() {
            return Vec::new();
        }
        let folders: Vec<&str> = path.split(['/', '\\']).collect();
        let endings = (0..folders.len()).rev().map(|first| folders[first..].join("/"));
        let files: Vec<String> =
            [String::new()]
                .into_iter()
                .chain(endings.flat_map(|ending| {
                    [ending.rsplit_once('.').map_or(ending.clone(), |(stem, _)| stem.into()), ending]
                }))
                .chain([format!("./{path}")])
                .collect();
        let keys = [String::new()]
            .into_iter()
            .chain(names::runs(parts))
            .flat_map(|record| files.iter().map(move |file| (file_key(file), names::key(&record))));
        let label = |heading: &String| {
            let mut known = record.labels.iter().chain(&record.columns);
            known
                .find(|(name, _)| is_heading(heading, name) || is_heading(name, heading))
                .map(|(_, label)| names::key(label))
        };
        let by_labels = self
            .keyed
            .iter()
            .filter_map(|(headings, rows)| rows.get(&headings.iter().map(label).collect::<Option<Vec<_>>>()?));
        let is_own = |wanted: &String| wanted.is_empty() || names::runs(parts).any(|run| names::key(&run) == *wanted);
        let by_globs =
            self.globs.iter().filter(|(glob, wanted, _)| glob.ends(path) && is_own(wanted)).map(|(.., row)| row);
        let mut rows: Vec<usize> = by_labels
            .flatten()
            .chain(by_globs)
            .chain(keys.filter_map(|key| self.index.get(&key)).flatten())
            .copied()
            .collect();
        rows.dedup();
        rows
    }

    pub(crate) fn row(&self, index: usize) -> &Row {
        &self.rows[index]
    }

    /// Warns of rows that match nothing and of records without a row, either of which is often a slip.
    pub(crate) fn mismatches(&self, used: &std::collections::HashSet<usize>, without_row: &[&str]) -> Vec<Warning> {
        let unused: Vec<&String> =
            self.rows.iter().enumerate().filter(|(index, _)| !used.contains(index)).map(|(_, row)| &row.name).collect();
        let findings = [
            (!unused.is_empty())
                .then(|| format!("`specimens` has {} for no record: {}", counted(unused.len(), "row"), list(&unused))),
            // Rows in a study are often for just the files that need something of their own.
            (!self.paths.is_empty() && !without_row.is_empty())
                .then(|| format!("`specimens` has no row for {}", list(without_row))),
        ];
        findings
            .into_iter()
            .flatten()
            .map(|finding| Warning::new(Code::Specimens, &finding, "Check the spelling of the names.").on(finding))
            .collect()
    }
}
