//! The rows of the design: one for each file, or for each table that the step reads in its files.

use super::gesture::RowKey;
use crate::grouping::grouped;
use crate::results::{Record, Step};
use std::collections::{HashMap, HashSet};

pub(in crate::workbench) struct GridRow<'a> {
    pub(in crate::workbench) key: RowKey,
    /// As the page shows it.
    pub(in crate::workbench) name: String,
    pub(in crate::workbench) records: Vec<&'a Record>,
}

/// The pixels of a map are of one specimen, and stay together.
pub(in crate::workbench) fn has_tables(step: &Step) -> bool {
    step.records.iter().any(|record| record.shares_file && record.pixel.is_none())
}

pub(in crate::workbench) fn grid(step: &Step, is_by_table: bool) -> Vec<GridRow<'_>> {
    let read = HashSet::<&str>::from_iter(step.records.iter().map(|record| &*record.path));
    let table = |record: &Record| match record.shares_file && record.pixel.is_none() && is_by_table {
        true => record.table_in_file(),
        false => String::new(),
    };
    let records = step.records.iter().filter(|_| step.reads_files());
    let by_name = grouped(read.iter().copied(), |path| path.rsplit('/').next().unwrap_or_default().to_lowercase());
    let namesakes = HashMap::<_, _>::from_iter(by_name);
    let of_row = |((path, table), records): ((&str, String), _)| {
        let others = &namesakes[&path.rsplit('/').next().unwrap_or_default().to_lowercase()];
        let name =
            Vec::from_iter([(read.len() > 1 || table.is_empty()).then_some(path), Some(&*table)].into_iter().flatten());
        let name = name.join(": ").trim_end_matches(": ").into();
        GridRow { key: RowKey { record: table, ..RowKey::of_file(path, others.iter().copied()) }, name, records }
    };
    grouped(records, |record| (&*record.path, table(record))).into_iter().map(of_row).collect()
}
