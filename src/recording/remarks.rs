//! What the reader left out of a table or assumed of it, as warnings.

use super::part::Part;
use crate::ingest::{Remark, Table};
use crate::remedy::Remedy;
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
        left_out.chain(remarks).chain(assumed_decimal(table)).collect()
    }
}

fn assumed_decimal(table: &Table) -> Option<Warning> {
    let (column, number) = table.columns.iter().find_map(|column| Some((column, column.assumed_decimal?)))?;
    let finding =
        format!("`{number:.3}` in `{}` is taken as a decimal, not as {:.0}", column.heading.title(), 1000.0 * number);
    Some(
        Warning::new(
            Code::AssumedUnit,
            finding,
            "Nothing in the file says which it is. Set `decimal` to \".\" or \",\".",
        )
        .remedy(Remedy::ask("decimal", "CHOICE")),
    )
}
