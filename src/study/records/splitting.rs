//! Splits a table by the labels in a column.

use crate::error::Result;
use crate::ingest::roles::Roles;
use crate::ingest::{Column, Table};
use crate::kinds::base::given_columns;
use crate::options::Args;
use crate::options::common::{GROUP_BY, PHASE, SPLIT_BY};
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

/// The column that `group_by` names, unless it means a label that phases give.
pub(super) fn grouping_column<'a>(args: &Args, table: &'a Table) -> Option<Result<&'a Column>> {
    let name = args.optional(&GROUP_BY)?;
    let column = table.column(&name);
    let is_of_phases = args.kind.option(PHASE.spec.name).is_some() && LABELS.contains(&label_key(&name).as_str());
    let is_meant = match &column {
        // A bath's readings wobble, and only a column of set points that is named just so can be the label itself.
        Ok(column) if is_of_phases && label_key(&name) == TEMPERATURE && temperatures(table).is_some() => {
            let is_one_run = |rows: &[usize]| rows.len() > 1 && rows[rows.len() - 1] - rows[0] + 1 == rows.len();
            column.heading.name == name && table.rows_by_label(column).iter().all(|(_, rows)| is_one_run(rows))
        }
        Ok(_) => true,
        Err(_) => !is_of_phases,
    };
    is_meant.then_some(column)
}

/// Splits by `split_by`, or else by the kind's own role, or else by a `group_by` column that varies.
pub(super) fn split(args: &Args, table: &Arc<Table>, labels_are_in_data: bool) -> Result<Vec<Split>> {
    let given = given_columns(args);
    let asked = args
        .optional(&SPLIT_BY)
        .map(|name| table.column(&name).map_err(|error| error.about("`split_by`")))
        .transpose()?;
    let grouping = match grouping_column(args, table) {
        Some(Err(error)) if labels_are_in_data => return Err(error.about("`group_by`")),
        column => column.and_then(Result::ok),
    };
    let own = args
        .kind
        .reading()
        .splits_by
        .map(|role| Roles { table, given: &given }.find(role))
        .transpose()?
        .flatten()
        .map(|chosen| chosen.column);
    let whole = || Ok(vec![Split { table: table.clone(), label: None, warnings: Vec::new() }]);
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
        .map(|(label, rows)| Split { table: Arc::new(table.subset(&rows)), label, warnings: warnings.clone() })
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
