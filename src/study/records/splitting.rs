//! Splits a table by the labels in a column.

use super::labels;
use crate::error::{Error, Result};
use crate::ingest::naming::Pattern;
use crate::ingest::roles::Roles;
use crate::ingest::{Column, Table};
use crate::kinds::base::given_columns;
use crate::options::Args;
use crate::options::common::{GROUP_BY, PHASE, SPECIMEN_BY, SPLIT_BY};
use crate::outcome::{Code, Warning};
use crate::protocol::{LABELS, TEMPERATURE, temperatures};
use crate::text::{counted, label_key};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The rows of a table that have one label.
pub(super) struct Split {
    pub(super) table: Arc<Table>,
    pub(super) label: Option<String>,
    pub(super) warnings: Vec<Warning>,
}

/// The labels of `group_by` and `specimen_by` that no pattern gives, each with its option.
pub(super) fn wanted_labels(args: &Args) -> Vec<(&'static str, String)> {
    let groups = args.optional(&GROUP_BY).into_iter().flatten().map(|name| (GROUP_BY.spec.name, name));
    let (specimen, pattern) =
        (args.optional(&SPECIMEN_BY).map(|name| (SPECIMEN_BY.spec.name, name)), labels::pattern(args).ok().flatten());
    let is_patterned =
        |name: &str| pattern.iter().flat_map(Pattern::names).any(|own| label_key(own) == label_key(name));
    groups.chain(specimen).filter(|(_, name)| !is_patterned(name)).collect()
}

/// The column of a label, unless the name means a label that phases give or that every record has.
pub(super) fn label_column<'a>(args: &Args, table: &'a Table, name: &str) -> Option<Result<&'a Column>> {
    let column = table.column(name);
    let is_of_phases = args.kind.option(PHASE.spec.name).is_some() && LABELS.contains(&label_key(name).as_str());
    let is_meant = match &column {
        // A bath's readings wobble, and only a column of set points that is named just so can be the label itself.
        Ok(column) if is_of_phases && label_key(name) == TEMPERATURE && temperatures(table).is_some() => {
            let is_one_run = |rows: &[usize]| rows.len() > 1 && rows[rows.len() - 1] - rows[0] + 1 == rows.len();
            column.heading.name == name && table.rows_by_label(column).iter().all(|(_, rows)| is_one_run(rows))
        }
        Ok(_) => true,
        Err(_) => {
            !is_of_phases
                && ![labels::FILE, labels::RECORD].contains(&name)
                && args.kind.reading().picked_by != Some(name)
        }
    };
    is_meant.then_some(column)
}

/// The column that `split_by` names, or else that of the kind's own role.
pub(super) fn splitting_column<'a>(args: &Args, table: &'a Table) -> Result<Option<&'a Column>> {
    if let Some(name) = args.optional(&SPLIT_BY) {
        return table.column(&name).map(Some).map_err(|error| error.about("`split_by`"));
    }
    let own = args.kind.reading().splits_by.map(|role| {
        Roles { table, given: &given_columns(args) }.find(role).map(|chosen| Some(chosen?.column.heading.position))
    });
    let position = own.transpose()?.flatten();
    Ok(table.columns.iter().find(|column| Some(column.heading.position) == position))
}

/// Splits by that column, and then by each column of labels that still varies.
pub(super) fn split(args: &Args, table: &Arc<Table>, labels_are_in_data: bool) -> Result<Vec<Split>> {
    let (reading, whole) = (args.kind.reading(), Split { table: table.clone(), label: None, warnings: Vec::new() });
    if reading.is_by_row {
        return Ok(vec![whole]);
    }
    let first = splitting_column(args, table)?;
    let mut parts = first
        .and_then(|column| by_column(args, table, column, args.optional(&SPLIT_BY).is_some()))
        .unwrap_or(vec![whole]);
    for (option, name) in wanted_labels(args) {
        let column = match label_column(args, table, &name) {
            Some(Err(error)) if labels_are_in_data => return Err(error.about(&format!("`{option}`"))),
            // Where a record is a whole group, its specimens are within it.
            Some(Ok(column)) if reading.replicates || option == GROUP_BY.spec.name => column,
            _ => continue,
        };
        let position = column.heading.position;
        let further = |part: Split| {
            let column = part.table.columns.iter().find(|column| column.heading.position == position);
            let varying = column.filter(|column| part.label.is_none() || column.only_label().is_none());
            let Some(inner) = varying.and_then(|column| by_column(args, &part.table, column, false)) else {
                return Ok(vec![part]);
            };
            let Some(outer) = &part.label else { return Ok(inner) };
            if reading.replicates && inner.iter().all(|split| split.table.rows() == 1) {
                let error = Error::new(format!("`{name}` changes within the record, from row to row"))
                    .remedy("Name a column of labels.");
                return Err(error.about(&format!("`{option}`")).at(&table.place(column)));
            }
            let within = |split: Split| Split {
                label: split.label.map(|label| format!("{outer}/{label}")),
                warnings: [&part.warnings[..], &split.warnings].concat(),
                ..split
            };
            Ok(inner.into_iter().map(within).collect())
        };
        parts = parts.into_iter().map(further).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    }
    Ok(parts)
}

/// `None` if it leaves the table whole.
fn by_column(args: &Args, table: &Table, column: &Column, is_asked: bool) -> Option<Vec<Split>> {
    let (mut labelled, unlabelled): (Vec<_>, Vec<_>) =
        table.rows_by_label(column).into_iter().partition(|(label, _)| label.is_some());
    if labelled.is_empty()
        || (!is_asked && args.kind.reading().replicates && labelled.len() == 1 && unlabelled.is_empty())
    {
        return None;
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
    let picker = args.kind.reading().picked_by.filter(|_| !is_asked);
    let picked: Vec<String> = picker.and_then(|option| args.of_any_kind(option)).unwrap_or_default();
    let is_picked =
        |label: &Option<String>| picked.iter().any(|name| label.as_deref().map(label_key) == Some(label_key(name)));
    if labelled.iter().any(|(label, _)| is_picked(label)) {
        labelled.retain(|(label, _)| is_picked(label));
    }
    Some(
        labelled
            .into_par_iter()
            .map(|(label, rows)| Split { table: Arc::new(table.subset(&rows)), label, warnings: warnings.clone() })
            .collect(),
    )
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
