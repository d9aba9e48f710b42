//! A table from columns of numbers, for a format that says what each is. Its rows count as lines, from 1.

use crate::error::Result;
use crate::ingest::heading::Heading;
use crate::ingest::{Column, Table, limits};
use std::sync::Arc;

pub(super) struct Columns {
    table: Table,
}

impl Columns {
    pub(super) fn new(file: &Arc<str>, name: &str, rows: usize) -> Result<Self> {
        limits::CELLS.check(rows)?;
        let [name, test, sample] = [name; 3].map(String::from);
        Ok(Self {
            table: Table {
                name,
                test,
                sample,
                file: file.clone(),
                lines: (1..=rows as u32).collect(),
                ..Table::default()
            },
        })
    }

    /// `owner` is the point that a coordinate is of. A column without a number is left out.
    pub(super) fn add(
        &mut self,
        owner: &str,
        name: &str,
        unit: Option<&str>,
        number: impl Fn(usize) -> f64,
    ) -> Result<()> {
        let owner = Some(owner.into()).filter(|_| !owner.is_empty());
        self.add_headed(|position| Heading { owner, ..Heading::new(name, unit, position) }, number)
    }

    /// `heading` is given the column's position.
    pub(super) fn add_headed(
        &mut self,
        heading: impl FnOnce(usize) -> Heading,
        number: impl Fn(usize) -> f64,
    ) -> Result<()> {
        let (rows, position) = (self.table.rows(), self.table.columns.len());
        if !(0..rows).any(|row| number(row).is_finite()) {
            return Ok(());
        }
        limits::COLUMNS.check(position + 1).and(limits::CELLS.check((position + 1) * rows))?;
        let heading = heading(position);
        let numbers = (0..rows).map(number).map(|number| if number.is_finite() { number } else { f64::NAN }).collect();
        self.table.columns.push(Column { heading: Arc::new(heading), numbers, ..Column::default() });
        Ok(())
    }

    /// A column of labels, each row with the one of this index.
    pub(super) fn add_labels(&mut self, name: &str, labels: Vec<String>, index: impl Fn(usize) -> usize) {
        let (rows, heading) = (self.table.rows(), Heading::new(name, None, self.table.columns.len()));
        self.table.columns.push(Column {
            heading: Arc::new(heading),
            numbers: vec![f64::NAN; rows],
            word_numbers: (0..rows).map(|row| index(row) as u32 + 1).collect(),
            words: Arc::new(labels),
            ..Column::default()
        });
    }

    /// `None` if it holds no more than a clock.
    pub(super) fn finish(self) -> Option<Table> {
        (self.table.columns.len() > 1).then_some(self.table)
    }

    /// `None` if it holds nothing.
    pub(super) fn finish_without_clock(self) -> Option<Table> {
        (!self.table.columns.is_empty()).then_some(self.table)
    }
}

/// What a file's only table is called.
pub(crate) const ONLY: &str = "table 1";
