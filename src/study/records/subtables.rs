//! The tables of a file that a kind can use, each with the phases on offer in it.

use super::choice::{PhaseChoice, asked_tables};
use super::refusal;
use super::refusal::Refusal;
use super::splitting::{Split, label_column, split, splitting_column, wanted_labels};
use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::ingest::naming::Labels;
use crate::ingest::{Column, Table};
use crate::kinds::base::{Asked, Excerpt, FoundRecord, Phasing, Reader, TableView, given_columns, offered};
use crate::options::common::{PHASE, TABLE};
use crate::options::{Args, Declaration, Raw, Spec};
use crate::outcome::Warning;
use crate::protocol::{Test, is_step, tests_of};
use crate::text::label_key;
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

/// A table, or the rows of one with the same label, before its kind has read it.
pub(crate) struct Subtable {
    pub(crate) test: Arc<Test>,
    /// Of the table in its test.
    index: usize,
    /// Of the table in its file.
    origin: usize,
    pub(crate) label: Option<String>,
    excerpts: Vec<Excerpt>,
    pub(crate) warnings: Vec<Warning>,
}

impl Subtable {
    pub(crate) fn table(&self) -> &Table {
        &self.test.tables[self.index]
    }

    pub(crate) fn table_name(&self) -> &str {
        &self.table().name
    }

    /// `table 3`, for a block that is named by its title, so that both name it.
    pub(crate) fn table_number(&self) -> Option<String> {
        (!self.table().title.is_empty()).then(|| format!("table {}", self.origin + 1))
    }

    /// The options that the file's header gives. They describe one set-up, so a kind takes all of them or none.
    pub(crate) fn header_options(&self, kind: &Declaration) -> Vec<(&'static Spec, Raw)> {
        let option =
            |(name, text): &(&str, String)| Some((kind.option(name)?, Raw::from_text(text, &self.table().place(None))));
        self.table().options.iter().map(option).collect::<Option<_>>().unwrap_or_default()
    }

    /// Its labels in the columns that `group_by` and `specimen_by` name. Splitting has left one, unless it is a whole group.
    pub(crate) fn labels(&self, args: &Args) -> Labels {
        let label = |(_, name): (_, String)| {
            let column = label_column(args, self.table(), &name)?.ok()?;
            let all = || {
                self.table()
                    .rows_by_label(column)
                    .into_iter()
                    .filter_map(|(label, _)| label)
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            Some((name, column.only_label().unwrap_or_else(all))).filter(|(_, label)| !label.is_empty())
        };
        wanted_labels(args).into_iter().filter(|_| !args.kind.reading().is_by_row).filter_map(label).collect()
    }

    /// Of a split table, the columns that hold one value here and are no measurement.
    pub(crate) fn constant_columns(&self) -> Labels {
        let columns =
            self.table().columns.iter().filter(|column| self.label.is_some() && !column.heading.is_measurement());
        columns.filter_map(|column| Some((column.heading.title_with_unit(), column.only_label()?))).collect()
    }

    /// What tells its specimen from others in the file: the name of its test, and its value in the column that splits.
    pub(crate) fn specimen(&self, args: &Args) -> [String; 2] {
        let table = self.table();
        let split = splitting_column(args, table).ok().flatten().and_then(Column::only_label);
        [if is_step(table) { String::new() } else { table.sample.clone() }, split.unwrap_or_default()]
    }

    pub(crate) fn read(&self, reader: &Reader, args: Args, identity: &str) -> Result<Vec<FoundRecord>> {
        let mut view = TableView::new(&self.test, self.index, args).offering(&self.excerpts, reader.phasing.as_ref());
        view.identity = identity;
        (reader.read)(&view)
    }
}

/// What a file holds for a step.
pub(crate) struct Contents {
    pub(crate) subtables: Vec<Subtable>,
    pub(crate) tests: Vec<LabelledTest>,
    pub(crate) passed_over: Vec<Warning>,
}

pub(crate) struct LabelledTest {
    pub(crate) test: Arc<Test>,
    pub(crate) label: Option<String>,
    /// By table of the test.
    origins: Vec<Origin>,
}

struct Origin {
    /// Which of the file's tables it is, or is a part of.
    table: usize,
    /// Its place among all the parts of the file.
    rank: usize,
    /// What splitting noticed.
    warnings: Vec<Warning>,
}

/// The tests that the parts of the file's tables make up, label by label.
fn tests(args: &Args, parts: Vec<(usize, Split)>) -> Vec<LabelledTest> {
    let given = given_columns(args);
    let of_label = |(_, parts): (_, Vec<(usize, (usize, Split))>)| {
        let tables: Vec<Arc<Table>> = parts.iter().map(|(_, (_, part))| part.table.clone()).collect();
        let tests = if args.kind.option(PHASE.spec.name).is_some() {
            tests_of(&tables, &given)
        } else {
            vec![Test::new(&tables, Vec::new())]
        };
        let (_, (_, first)) = &parts[0];
        let label = first.label.clone();
        let mut origins =
            parts.into_iter().map(|(rank, (table, part))| Origin { table, rank, warnings: part.warnings });
        let labelled = |test: Test| LabelledTest {
            origins: origins.by_ref().take(test.tables.len()).collect(),
            test: Arc::new(test),
            label: label.clone(),
        };
        tests.into_iter().map(labelled).collect::<Vec<_>>()
    };
    grouped(parts.into_iter().enumerate(), |(_, (_, part))| part.label.as_deref().map(label_key))
        .into_par_iter()
        .flat_map_iter(of_label)
        .collect()
}

/// Marks the entries of `table` that have none of the kind's phases.
fn mark_insisting(args: &Args, phasing: &Phasing, tests: &[LabelledTest], asked: &mut [Option<Asked>]) {
    let mut served = HashSet::new();
    for LabelledTest { test, origins, .. } in tests {
        let wanted = phasing.wanted(test, args);
        let stretches = test.phases.iter().filter(|phase| phase.is_among(wanted)).flat_map(|phase| &phase.stretches);
        served.extend(stretches.filter_map(|stretch| Some(asked[origins[stretch.table].table]?.entry)));
    }
    asked.iter_mut().flatten().for_each(|asked| asked.insists = !served.contains(&asked.entry));
}

/// By table of the test, the excerpts that start in it, or `None` if it has nothing for the kind.
fn excerpts(
    args: &Args,
    reader: &Reader,
    test: &Test,
    asked: &[Option<Asked>],
    picked: Option<&PhaseChoice>,
) -> Vec<Option<Vec<Excerpt>>> {
    let offered = offered(test, asked, |phase| picked.is_none_or(|picked| picked.takes(phase)));
    let mut by_table: Vec<Option<Vec<Excerpt>>> = asked.iter().map(|_| None).collect();
    match (&reader.phasing, picked) {
        (Some(phasing), _) => {
            for excerpt in phasing.excerpts(test, args, asked, &offered, picked.is_some()) {
                excerpt.stretches().for_each(|stretch| _ = by_table[stretch.table].get_or_insert_default());
                by_table[excerpt.first().table()].get_or_insert_default().push(excerpt);
            }
        }
        (None, Some(_)) => {
            let stretches =
                offered.iter().flat_map(|phase| phase.stretches.iter().map(move |stretch| (phase, stretch)));
            for (table, own) in grouped(stretches, |(_, stretch)| stretch.table) {
                let (first, _) = own[0];
                let mut joined = first.clone();
                joined.stretches = own.into_iter().map(|(_, stretch)| stretch.clone()).collect();
                by_table[table] = Some(vec![Excerpt::new(vec![joined], true)]);
            }
        }
        (None, None) => by_table.fill_with(|| Some(Vec::new())),
    }
    by_table
}

impl LabelledTest {
    /// Each table that is asked for, with its rank, as a subtable or with the reason why it is none.
    fn judged(
        &self,
        args: &Args,
        reader: &Reader,
        asked: &[Option<Asked>],
        picked: Option<&PhaseChoice>,
    ) -> Vec<(usize, Result<Subtable, Refusal>)> {
        let Self { test, label, origins } = self;
        let mut faults: Vec<Option<Error>> =
            (0..origins.len()).map(|index| (reader.needs)(&TableView::new(test, index, *args)).err()).collect();
        let usable: Vec<Option<Asked>> = origins
            .iter()
            .zip(&faults)
            .map(|(origin, fault)| asked[origin.table].filter(|_| fault.is_none()))
            .collect();
        let mut offers = excerpts(args, reader, test, &usable, picked);
        let verdict = |(index, origin): (usize, &Origin)| match offers[index].take().filter(|_| usable[index].is_some())
        {
            Some(excerpts) => (
                origin.rank,
                Ok(Subtable {
                    test: test.clone(),
                    index,
                    origin: origin.table,
                    label: label.clone(),
                    excerpts,
                    warnings: origin.warnings.clone(),
                }),
            ),
            None => (
                origin.rank,
                Err(Refusal { table: test.tables[index].clone(), label: label.clone(), fault: faults[index].take() }),
            ),
        };
        origins.iter().enumerate().filter(|(_, origin)| asked[origin.table].is_some()).map(verdict).collect()
    }
}

pub(crate) fn contents(
    args: &Args,
    reader: &Reader,
    tables: &[Arc<Table>],
    labels_are_in_data: bool,
) -> Result<Contents> {
    let (mut asked, picked) = (asked_tables(args, tables)?, PhaseChoice::new(args)?);
    let is_told = args.optional(&TABLE).is_some();
    let (mut parts, mut refusals) = (Vec::new(), Vec::new());
    for (origin, table) in tables.iter().enumerate() {
        match split(args, table, labels_are_in_data) {
            Ok(split) => parts.extend(split.into_iter().map(|part| (origin, part))),
            Err(error) if is_told && asked[origin].is_some() => return Err(error),
            Err(error) => refusals.push(Refusal { table: table.clone(), label: None, fault: Some(error) }),
        }
    }
    let tests = tests(args, parts);
    if let Some(phasing) = reader.phasing.as_ref().filter(|_| is_told) {
        mark_insisting(args, phasing, &tests, &mut asked);
    }
    let mut verdicts: Vec<_> =
        tests.par_iter().flat_map_iter(|test| test.judged(args, reader, &asked, picked.as_ref())).collect();
    verdicts.sort_by_key(|(rank, _)| *rank);
    let mut subtables = Vec::new();
    for (_, verdict) in verdicts {
        match verdict {
            // A table that only carries on a phase of an earlier one starts no record.
            Ok(subtable) => subtables
                .extend(Some(subtable).filter(|subtable| reader.phasing.is_none() || !subtable.excerpts.is_empty())),
            Err(Refusal { fault: Some(fault), label: None, .. }) if is_told && reader.phasing.is_none() => {
                return Err(fault);
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    let plain_tests: Vec<&Test> = tests.iter().map(|labelled| &*labelled.test).collect();
    if subtables.is_empty() {
        return Err(refusal::of_file(args, reader, tables, &plain_tests, refusals));
    }
    let passed_over =
        refusal::passed_over(args, tables, &subtables.iter().map(Subtable::table).collect::<Vec<_>>(), &refusals);
    Ok(Contents { subtables, tests, passed_over })
}
