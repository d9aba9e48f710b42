//! What the reader left out of a table or assumed of it, as warnings.

use super::part::Part;
use crate::ingest::Remark;
use crate::text::counted;
use crate::warning::{Code, Warning};

impl Part {
    pub(super) fn reading_warnings(&self) -> Vec<Warning> {
        let table = &self.table;
        let left_out = [
            (&table.skipped, "text where numbers belong", "Check that no measurement stands there."),
            (&table.hidden, "hidden in the workbook", "Unhide them, or clear the filter, to use them."),
        ];
        let left_out = left_out.into_iter().filter_map(|(lines, reason, advice)| {
            let finding =
                format!("{} left out: {reason} (the first on line {})", counted(lines.len(), "row"), lines.first()?);
            Some(Warning {
                left_out: Some((lines.len(), reason.into())),
                ..Warning::new(Code::RowsDropped, finding, advice)
            })
        });
        let remarks = table.remarks.iter().chain(table.columns.iter().flat_map(|column| &column.remark)).map(
            |remark| match remark {
                Remark::Assumed(finding) => Warning::note(Code::Method, finding),
                Remark::Conflict(finding) => {
                    Warning::new(Code::Conflict, finding, "If that is wrong, correct the heading.")
                }
            },
        );
        left_out.chain(remarks).collect()
    }
}
