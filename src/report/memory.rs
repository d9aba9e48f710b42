//! The results' tables for a program, in place of their files.

use super::tables;
use crate::error::Error;
use crate::results::Results;
use crate::table::Table;

impl Results {
    pub(crate) fn table_names(&self) -> Vec<String> {
        self.steps.iter().flat_map(tables::of_step).map(|(stem, _)| stem).collect()
    }

    /// The table that [`Results::write`] would write as `tables/NAME.csv`, such as `"tissue"` or `"tissue.values"`.
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        let found = self.steps.iter().flat_map(tables::of_step).find(|(stem, _)| stem == name);
        let (_, table) = found.ok_or_else(|| Error::unknown("table", name, self.table_names()))?;
        table.in_memory().map_err(|error| Error::new(format!("the table `{name}` could not be built: {error}")))
    }
}
