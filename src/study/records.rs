//! From files to records: the tables that suit, split and named, each with its own options.

use super::names;
use super::resolve::Resolver;
use super::results::Record;
use super::step::{Job, Run};
use crate::error::{Error, Place, Result, counted, list};
use crate::ingest::{Table, label_key};
use crate::steps::common::{GROUP_BY, SPLIT_BY, TABLE};
use crate::steps::outcome::{Code, Warning};
use crate::steps::raw::Raw;
use crate::steps::sample::Sample;
use crate::steps::settings::{Args, Basis, Level, Readable, Settings};
use crate::steps::tracking::POINT;
use crate::steps::{Piece, Reader};
use rayon::prelude::*;
use std::sync::Arc;

/// A table, or the rows of one with the same label, before its kind has read it.
pub(super) struct Source {
    path: String,
    /// The file's name, the table's, and the label.
    levels: [Option<String>; 3],
    identity: Arc<str>,
    table: Result<Arc<Table>>,
    is_chosen: bool,
    warnings: Vec<Warning>,
}

/// Everything that the step's files hold for it, and what was passed over.
pub(super) fn sources(run: &Run, reader: &Reader) -> Result<(Vec<String>, Vec<Source>, Vec<Warning>)> {
    let (args, files) = (run.args(), &run.context.files);
    let (paths, dialect) = (files.expand(&args)?, super::files::dialect(&args));
    let file_names = names::file_names(&paths.iter().map(String::as_str).collect::<Vec<_>>());
    run.context.progress.begin(&format!("{}: reading", run.name), paths.len());
    let of_file = |(path, name): (&String, String)| {
        let source = |table, levels, identity: String| Source {
            path: path.clone(),
            levels,
            identity: identity.into(),
            table,
            is_chosen: false,
            warnings: Vec::new(),
        };
        let found = files
            .tables(path, &dialect)
            .and_then(|tables| parts_of_file(&args, reader, &tables, run.specimens.paths.is_empty()));
        run.context.progress.advance();
        let identity = files.identity(path);
        let part = |part: Part| {
            let (table, label) = (part.table.name.clone(), part.label);
            let identity = format!("{identity}\0{table}\0{}", label.as_deref().map(label_key).unwrap_or_default());
            Source {
                is_chosen: part.is_chosen,
                warnings: part.warnings,
                ..source(Ok(part.table), [Some(name.clone()), Some(table), label], identity)
            }
        };
        match found {
            Ok((parts, passed_over)) => (parts.into_iter().map(part).collect::<Vec<_>>(), passed_over),
            Err(error) => (
                vec![source(Err(error.at(&Place::new(path))), [Some(name.clone()), None, None], identity.clone())],
                None,
            ),
        }
    };
    let (sources, warnings): (Vec<Vec<Source>>, Vec<Option<Warning>>) =
        paths.par_iter().zip(file_names).map(of_file).unzip();
    Ok((paths, sources.into_iter().flatten().collect(), warnings.into_iter().flatten().collect()))
}

struct Part {
    table: Arc<Table>,
    label: Option<String>,
    is_chosen: bool,
    warnings: Vec<Warning>,
}

fn parts_of_file(
    args: &Args,
    reader: &Reader,
    tables: &[Arc<Table>],
    labels_are_in_data: bool,
) -> Result<(Vec<Part>, Option<Warning>)> {
    let wanted = args.optional(&TABLE);
    let chosen = wanted.as_ref().map_or(Ok(tables.to_vec()), |wanted| {
        named_tables(tables, wanted).map_err(|error| args.blame(TABLE.spec.name, error.about(&tables[0].file)))
    })?;
    let is_chosen = wanted.is_some() || tables.len() == 1;
    let mut joined: Vec<Arc<Table>> = Vec::new();
    for table in chosen {
        let continues = |earlier: &Table| {
            reader.continues.is_some_and(|continues| {
                continues(&Sample::new(earlier, *args, false), &Sample::new(&table, *args, false))
            })
        };
        match joined.last_mut().filter(|earlier| continues(earlier)) {
            Some(earlier) => Arc::make_mut(earlier).append(&table),
            None => joined.push(table),
        }
    }
    let (mut parts, mut refusals) = (Vec::new(), Vec::new());
    for table in joined {
        let split = split(args, reader, &table, is_chosen, labels_are_in_data);
        let judged: Vec<_> = split.map_or_else(
            |error| vec![Err((table.clone(), None, error))],
            |split| {
                let judge = |part: Part| match (reader.suits)(&Sample::new(&part.table, *args, is_chosen)) {
                    Ok(()) => Ok(part),
                    Err(error) => Err((part.table, part.label, error)),
                };
                split.into_par_iter().map(judge).collect()
            },
        );
        for judged in judged {
            match judged {
                Ok(part) => parts.push(part),
                Err((_, None, error)) if wanted.is_some() => return Err(error),
                Err(refusal) => refusals.push(refusal),
            }
        }
    }
    // The table with the most of the kind's roles is the one that was probably meant.
    let promise =
        |table: &Table| reader.roles.iter().filter(|role| Sample::new(table, *args, false).roles().has(**role)).count();
    if parts.is_empty() {
        let best = refusals.into_iter().rev().max_by_key(|(table, ..)| promise(table));
        return Err(best.map_or_else(|| Error::new("there is no record in it"), |(.., error)| error));
    }
    let names: Vec<String> = refusals
        .iter()
        .filter(|(table, ..)| promise(table) > 1)
        .map(|(table, label, _)| label.clone().unwrap_or(table.name.clone()))
        .collect();
    let finding = format!("{}: passed over as another kind of measurement: {}", tables[0].file, list(&names));
    Ok((parts, (!names.is_empty()).then(|| Warning::note(Code::Method, finding))))
}

/// Tables by name, by the name of their test or sheet, or by number from 1.
fn named_tables(tables: &[Arc<Table>], wanted: &[String]) -> Result<Vec<Arc<Table>>> {
    let mut chosen: Vec<Arc<Table>> = Vec::new();
    for wanted in wanted {
        let is = |name: &str| label_key(name) == label_key(wanted);
        let passes = |pass: usize, index: usize, table: &Table| match pass {
            0 => is(&table.name),
            1 => is(&table.test) || table.sheet.as_deref().is_some_and(is),
            _ => is(&(index + 1).to_string()),
        };
        let found = |pass| {
            tables
                .iter()
                .enumerate()
                .filter(|(index, table)| passes(pass, *index, table))
                .map(|(_, table)| table.clone())
                .collect::<Vec<_>>()
        };
        let found = (0..3)
            .map(found)
            .find(|found| !found.is_empty())
            .ok_or_else(|| Error::unknown("table", wanted, tables.iter().map(|table| &table.name)))?;
        for table in found {
            if !chosen.iter().any(|known| Arc::ptr_eq(known, &table)) {
                chosen.push(table);
            }
        }
    }
    Ok(chosen)
}

/// Splits by `split_by`, or else by the kind's own role, or else by a `group_by` column that varies.
fn split(
    args: &Args,
    reader: &Reader,
    table: &Arc<Table>,
    is_chosen: bool,
    labels_are_in_data: bool,
) -> Result<Vec<Part>> {
    let sample = Sample::new(table, *args, is_chosen);
    let asked = args
        .optional(&SPLIT_BY)
        .map(|name| table.column(&name).map_err(|error| error.about("`split_by`")))
        .transpose()?;
    let grouping = args
        .optional(&GROUP_BY)
        .map(|name| {
            table
                .column(&name)
                .map(Some)
                .or_else(|error| if labels_are_in_data { Err(error.about("`group_by`")) } else { Ok(None) })
        })
        .transpose()?
        .flatten();
    let own = reader.splits_by.map(|role| sample.roles().find(role)).transpose()?.flatten().map(|chosen| chosen.column);
    let whole = || Ok(vec![Part { table: table.clone(), label: None, is_chosen, warnings: Vec::new() }]);
    let Some(column) = asked.or(own).or(grouping) else { return whole() };
    let (mut labelled, unlabelled): (Vec<_>, Vec<_>) =
        table.rows_by_label(column).into_iter().partition(|(label, _)| label.is_some());
    if labelled.is_empty() || (asked.is_none() && reader.replicates && labelled.len() == 1 && unlabelled.is_empty()) {
        return whole();
    }
    let mut warnings: Vec<Warning> =
        names::near_twins(labelled.iter().filter_map(|(label, _)| label.as_ref())).into_iter().collect();
    if let Some((_, rows)) = unlabelled.first() {
        if labelled[0].1 == [0] && labelled.iter().all(|(_, rows)| rows.len() == 1) {
            // Each label is typed once, and holds until the next.
            let ends: Vec<usize> = labelled.iter().skip(1).map(|(_, rows)| rows[0]).chain([table.rows()]).collect();
            labelled.iter_mut().zip(ends).for_each(|((_, rows), end)| *rows = (rows[0]..end).collect());
        } else {
            let finding = format!(
                "{} of the table left out: no `{}` (the first on line {})",
                counted(rows.len(), "row"),
                column.heading.title(),
                table.lines[rows[0]]
            );
            warnings.push(Warning::new(Code::RowsDropped, finding, "Fill in the label."));
        }
    }
    // In a long table of tracks, `point` may name one of them.
    let is_point = |label: &Option<String>| {
        asked.is_none()
            && label.as_deref().map(label_key) == String::read(args, POINT.spec.name).as_deref().map(label_key)
    };
    if labelled.iter().any(|(label, _)| is_point(label)) {
        labelled.retain(|(label, _)| is_point(label));
    }
    Ok(labelled
        .into_par_iter()
        .map(|(label, rows)| Part {
            table: Arc::new(table.subset(&rows)),
            label,
            is_chosen,
            warnings: warnings.clone(),
        })
        .collect())
}

impl Source {
    fn parts(&self) -> Vec<String> {
        let [file, table, label] = &self.levels;
        file.iter().chain(table).flat_map(|name| name.split('/')).map(str::to_string).chain(label.clone()).collect()
    }

    /// The step's settings with those of the file's header and of `specimens`.
    fn settings(&self, run: &Run, rows: &[usize]) -> Result<(Arc<Settings>, Vec<Warning>)> {
        let (mut settings, table) = (run.settings.clone(), self.table.clone()?);
        for (spec, text) in table.options.iter().filter_map(|(name, text)| {
            Some((run.kind.option(name).filter(|_| run.kind.option("probe").is_some())?, text))
        }) {
            let mut from_header = Settings::default();
            Resolver::new(run.kind, run.name, &[], &run.context.drawing).apply(
                &mut from_header,
                spec,
                &Raw::from_text(text, &table.place(None)),
                Level::Record,
            )?;
            from_header.0.values_mut().for_each(|setting| Arc::make_mut(setting).basis = Basis::Measured);
            Arc::make_mut(&mut settings).overlay(&from_header);
        }
        run.settled(settings, rows)
    }
}

/// Has the kind read each source, and names the records by what tells them apart.
pub(super) fn jobs(run: &Run, reader: &Reader, sources: &[Source]) -> Vec<Job> {
    let group_by = run.args().optional(&GROUP_BY);
    let read = |source: &Source| -> Vec<Job> {
        let rows = run.specimens.rows_for(&source.path, &source.parts());
        let mut base = Job::new(
            Record { parts: source.parts(), identity: source.identity.clone(), ..Record::new("", &run.settings) },
            Err(Error::new("")),
        );
        let pieces = source.settings(run, &rows).and_then(|(settings, warnings)| {
            let table = source.table.clone()?;
            (base.record.settings, base.warnings) = (settings, [&source.warnings[..], &warnings].concat());
            if let Some((name, column)) = group_by.as_ref().and_then(|name| Some((name, table.column(name).ok()?))) {
                let [(label, _)] = &table.rows_by_label(column)[..] else {
                    return Err(Error::new(format!("`group_by`: `{name}` changes within the record"))
                        .remedy("Split by that column too.")
                        .at(&table.place(Some(column))));
                };
                base.record.labels.extend(label.clone().map(|label| (name.clone(), label)));
            }
            (reader.read)(&Sample::new(&table, Args::new(run.kind, &base.record.settings), source.is_chosen))
        });
        let job = |piece: Piece| {
            let mut job = Job {
                work: piece.work,
                piece: piece.name.clone(),
                warnings: base.warnings.clone(),
                ..Job::new(base.record.clone(), Err(Error::new("")))
            };
            job.record.parts.extend(piece.name);
            job.rows = run.specimens.rows_for(&source.path, &job.record.parts);
            if job.rows.iter().any(|row| {
                !rows.contains(row)
                    && !run.specimens.row(*row).settings.as_ref().is_ok_and(|settings| settings.0.is_empty())
            }) {
                job.work = Err(Error::new(
                    "`specimens` gives options to one part of a table, which is found only after they apply",
                )
                .remedy("Give options by file, table or split value; a part can have labels."));
            }
            job
        };
        pieces.unwrap_or_else(|error| vec![Piece { name: None, work: Err(error) }]).into_iter().map(job).collect()
    };
    let jobs: Vec<Vec<Job>> = sources.par_iter().map(read).collect();
    let levels: Vec<&[Option<String>; 3]> =
        sources.iter().zip(&jobs).flat_map(|(source, jobs)| std::iter::repeat_n(&source.levels, jobs.len())).collect();
    let mut jobs: Vec<Job> = jobs.into_iter().flatten().collect();
    let has_files = levels.iter().any(|level| level[0] != levels[0][0]);
    let has_tables = levels.windows(2).any(|pair| pair[0][0] == pair[1][0] && pair[0][1] != pair[1][1]);
    let named = |with_tables: bool| -> Vec<String> {
        let name = |([file, table, label], job): (&[Option<String>; 3], &Job)| {
            let parts: Vec<&str> = [
                file.as_ref().filter(|_| has_files),
                table.as_ref().filter(|_| with_tables),
                label.as_ref(),
                job.piece.as_ref(),
            ]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
            if parts.is_empty() {
                table.clone().filter(|_| has_tables).or(file.clone()).unwrap_or_default()
            } else {
                parts.join("/")
            }
        };
        levels.iter().copied().zip(&jobs).map(name).collect()
    };
    // Blocks that each hold one frequency are better known by it than by their number.
    let by_pieces = Some(named(false)).filter(|names| reader.trends.is_some() && names::are_distinct(names));
    let names = by_pieces.unwrap_or_else(|| named(has_tables));
    jobs.iter_mut().zip(names).for_each(|(job, name)| job.record.name = name);
    names::make_distinct(jobs.iter_mut().map(|job| &mut job.record.name));
    jobs
}
