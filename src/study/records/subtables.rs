//! The tables of a file that suit a kind, joined where one continues another, and split by label.

use crate::error::{Error, Result};
use crate::ingest::Table;
use crate::kinds::base::{FoundRecord, Reader, TableView};
use crate::kinds::suited::likely_kind;
use crate::options::common::{GROUP_BY, SPLIT_BY, TABLE};
use crate::options::{Args, Declaration, Raw, Spec};
use crate::outcome::{Code, Warning};
use crate::text::{counted, label_key, list};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A table, or the rows of one with the same label, before its kind has read it.
pub(crate) struct Subtable {
    table: Arc<Table>,
    pub(crate) label: Option<String>,
    is_chosen: bool,
    pub(crate) warnings: Vec<Warning>,
}

impl Subtable {
    pub(crate) fn table_name(&self) -> &str {
        &self.table.name
    }

    /// The options that the file's header gives. They describe one set-up, so a kind takes all of them or none.
    pub(crate) fn header_options(&self, kind: &Declaration) -> Vec<(&'static Spec, Raw)> {
        let option =
            |(name, text): &(&str, String)| Some((kind.option(name)?, Raw::from_text(text, &self.table.place(None))));
        self.table.options.iter().map(option).collect::<Option<_>>().unwrap_or_default()
    }

    /// Its label in a column, if it has that column.
    pub(crate) fn label_in(&self, name: &str) -> Result<Option<String>> {
        let Ok(column) = self.table.column(name) else { return Ok(None) };
        match &self.table.rows_by_label(column)[..] {
            [(label, _)] => Ok(label.clone()),
            _ => Err(Error::new(format!("`{name}` changes within the record"))
                .remedy("Split by that column too.")
                .at(&self.table.place(Some(column)))),
        }
    }

    pub(crate) fn read(&self, reader: &Reader, args: Args) -> Result<Vec<FoundRecord>> {
        (reader.read)(&TableView::new(&self.table, args, self.is_chosen))
    }
}

pub(crate) fn subtables_of_file(
    args: &Args,
    reader: &Reader,
    tables: &[Arc<Table>],
    labels_are_in_data: bool,
) -> Result<(Vec<Subtable>, Option<Warning>)> {
    let wanted = args.optional(&TABLE);
    let chosen = wanted.as_ref().map_or(Ok(tables.to_vec()), |wanted| {
        named_tables(tables, wanted).map_err(|error| args.blame(TABLE.spec.name, error.about(&tables[0].file)))
    })?;
    let is_chosen = wanted.is_some() || tables.len() == 1;
    let (mut subtables, mut refusals) = (Vec::new(), Vec::new());
    for table in joined(args, reader, chosen) {
        let judge = |subtable: Subtable| match (reader.suits)(&TableView::new(&subtable.table, *args, is_chosen)) {
            Ok(()) => Ok(subtable),
            Err(error) => Err((subtable.table, subtable.label, error)),
        };
        let judged = match split(args, &table, is_chosen, labels_are_in_data) {
            Ok(split) => split.into_par_iter().map(judge).collect(),
            Err(error) => vec![Err((table, None, error))],
        };
        for judged in judged {
            match judged {
                Ok(subtable) => subtables.push(subtable),
                Err((_, None, error)) if wanted.is_some() => return Err(error),
                Err(refusal) => refusals.push(refusal),
            }
        }
    }
    // The table with the most of the kind's roles is the one that was probably meant.
    let promise = |table: &Table| {
        args.kind.reading().roles.iter().filter(|role| TableView::new(table, *args, false).roles().has(**role)).count()
    };
    if subtables.is_empty() {
        let best = refusals.into_iter().rev().max_by_key(|(table, ..)| promise(table));
        let error = best.map_or_else(|| Error::new("there is no record in it"), |(.., error)| error);
        let mut others: Vec<&str> = tables
            .iter()
            .filter_map(|table| likely_kind(table, tables.len() == 1))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        others.retain(|other| *other != args.kind.name);
        return Err(if !others.is_empty() && !args.kind.reading().roles.is_empty() {
            error.hinting(&format!("The file looks like one for {}.", list(others)))
        } else {
            error
        });
    }
    let names: Vec<String> = refusals
        .iter()
        .filter(|(table, ..)| promise(table) > 1)
        .map(|(table, label, _)| label.clone().unwrap_or(table.name.clone()))
        .collect();
    let finding = format!("{}: passed over as another kind of measurement: {}", tables[0].file, list(&names));
    Ok((subtables, (!names.is_empty()).then(|| Warning::note(Code::Method, finding))))
}

/// Appends each table that carries on the measurement in the one before it.
fn joined(args: &Args, reader: &Reader, tables: Vec<Arc<Table>>) -> Vec<Arc<Table>> {
    let Some(continues) = reader.continues else { return tables };
    let mut joined: Vec<Arc<Table>> = Vec::new();
    for table in tables {
        let later = TableView::new(&table, *args, false);
        match joined.last_mut().filter(|earlier| continues(&TableView::new(earlier, *args, false), &later)) {
            Some(earlier) => Arc::make_mut(earlier).append(&table),
            None => joined.push(table),
        }
    }
    joined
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
fn split(args: &Args, table: &Arc<Table>, is_chosen: bool, labels_are_in_data: bool) -> Result<Vec<Subtable>> {
    let view = TableView::new(table, *args, is_chosen);
    let asked = args
        .optional(&SPLIT_BY)
        .map(|name| table.column(&name).map_err(|error| error.about("`split_by`")))
        .transpose()?;
    let grouping = match args.optional(&GROUP_BY).map(|name| table.column(&name)) {
        Some(Err(error)) if labels_are_in_data => return Err(error.about("`group_by`")),
        column => column.and_then(Result::ok),
    };
    let own = args
        .kind
        .reading()
        .splits_by
        .map(|role| view.roles().find(role))
        .transpose()?
        .flatten()
        .map(|chosen| chosen.column);
    let whole = || Ok(vec![Subtable { table: table.clone(), label: None, is_chosen, warnings: Vec::new() }]);
    let Some(column) = asked.or(own).or(grouping) else { return whole() };
    let (mut labelled, unlabelled): (Vec<_>, Vec<_>) =
        table.rows_by_label(column).into_iter().partition(|(label, _)| label.is_some());
    if labelled.is_empty()
        || (asked.is_none() && args.kind.reading().replicates && labelled.len() == 1 && unlabelled.is_empty())
    {
        return whole();
    }
    let mut warnings: Vec<Warning> =
        near_twins(labelled.iter().filter_map(|(label, _)| label.as_ref())).into_iter().collect();
    if let Some((_, rows)) = unlabelled.first() {
        if labelled.first().is_some_and(|(_, rows)| *rows == [0]) && labelled.iter().all(|(_, rows)| rows.len() == 1) {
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
    let picked =
        args.kind.reading().picked_by.filter(|_| asked.is_none()).and_then(|option| args.of_any_kind::<String>(option));
    let is_picked = |label: &Option<String>| label.as_deref().map(label_key) == picked.as_deref().map(label_key);
    if labelled.iter().any(|(label, _)| is_picked(label)) {
        labelled.retain(|(label, _)| is_picked(label));
    }
    Ok(labelled
        .into_par_iter()
        .map(|(label, rows)| Subtable {
            table: Arc::new(table.subset(&rows)),
            label,
            is_chosen,
            warnings: warnings.clone(),
        })
        .collect())
}

/// Labels that differ only in punctuation or accents are kept apart, but are often one label mistyped.
pub(crate) fn near_twins<'a>(labels: impl Iterator<Item = &'a String>) -> Option<Warning> {
    let mut seen = HashMap::new();
    let skeleton = |label: &str| {
        label_key(label)
            .trim_matches(['.', ',', ';', ':'])
            .nfd()
            .filter(|character| !character.is_whitespace() && !is_combining_mark(*character))
            .collect::<String>()
    };
    let (first, second) =
        labels.into_iter().find_map(|label| seen.insert(skeleton(label), label).map(|first| (first, label)))?;
    Some(Warning::new(
        Code::Specimens,
        format!("`{first}` and `{second}` are taken as different labels"),
        "If they are one, spell them alike.",
    ))
}
