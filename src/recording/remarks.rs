//! What the reader left out of a table or assumed of it, as warnings.

use super::part::Part;
use crate::grouping::grouped;
use crate::ingest::{Omission, Remark};
use crate::text::counted;
use crate::warning::{Code, Warning};

/// The reason in words, and what to do. With nothing to do, it is only a note.
fn explained(omission: Omission) -> (&'static str, &'static str) {
    match omission {
        Omission::Text => ("text where numbers belong", "Check that no measurement stands there."),
        Omission::Hidden => ("hidden in the workbook", "Unhide them, or clear the filter, to use them."),
        Omission::Average => ("averages of other rows", ""),
        Omission::Scratch => {
            ("below a gap, and not shaped like the table", "If they are data, take the empty lines out.")
        }
        Omission::Waveform => ("the waveforms under the measuring points", ""),
        Omission::Cut => ("the file is cut short within it", "The rest may be lost. Copy or save the file again."),
        Omission::Overwritten => ("the next row has the same time", "Check the point in those frames."),
        Omission::Stray => ("numbers outside the table", ""),
        Omission::Unread => {
            ("numbers outside the table", "If they are data, put them in its columns, or give them a header.")
        }
    }
}

impl Part {
    pub(super) fn reading_warnings(&self) -> Vec<Warning> {
        let table = &self.table;
        let left_out = grouped(&table.left_out, |(_, omission)| *omission).into_iter().map(|(omission, lines)| {
            let ((reason, advice), (first, _)) = (explained(omission), lines[0]);
            let finding = format!("{} left out: {reason} (the first on line {first})", counted(lines.len(), "row"));
            Warning {
                left_out: Some((lines.len(), reason.into())),
                is_note: advice.is_empty(),
                ..Warning::new(Code::RowsDropped, finding, advice)
            }
        });
        let remarks = table.remarks.iter().chain(table.columns.iter().flat_map(|column| &column.remark)).map(
            |remark| match remark {
                Remark::Assumed(finding) => Warning::note(Code::Method, finding),
                Remark::Damaged(finding) => Warning::new(Code::RowsDropped, finding, "Copy or save the file again."),
                Remark::Doubt(finding, advice) => Warning::new(Code::Conflict, finding, *advice),
                Remark::Conflict(finding) => {
                    Warning::new(Code::Conflict, finding, "If that is wrong, correct the heading.")
                }
            },
        );
        left_out.chain(remarks).collect()
    }
}
