//! What a sheet shows of its values.

use crate::error::Error;
use std::collections::HashSet;

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Appearance {
    pub(super) hidden_rows: HashSet<u32>,
    pub(super) merged: Vec<calamine::Dimensions>,
}

/// What a cell's number format makes of its number, where that changes its meaning.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Shown {
    #[default]
    Plainly,
    AsPercentage,
    /// As `2:30`, which is what a spreadsheet makes of typed minutes and seconds too.
    AsHoursAndMinutes,
}

impl Shown {
    pub(super) fn by(code: &str) -> Self {
        // What is quoted, escaped or padded is only printed.
        let unquoted: String = code.split('"').step_by(2).collect();
        let (mut characters, mut marks) = (unquoted.chars().take_while(|character| *character != ';'), String::new());
        while let Some(character) = characters.next() {
            if "\\_*".contains(character) { _ = characters.next() } else { marks.push(character.to_ascii_lowercase()) }
        }
        match marks.replace(']', "") {
            marks if marks.contains('%') => Self::AsPercentage,
            marks if marks.contains("h:m") && !marks.contains(":s") => Self::AsHoursAndMinutes,
            _ => Self::Plainly,
        }
    }
}

pub(super) fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot be read as an xls or xlsx workbook: {error}")).advice("Save it again as xlsx or CSV.")
}

#[cfg(test)]
mod tests {
    use super::Shown;

    #[test]
    fn a_percent_sign_that_is_only_printed_scales_nothing() {
        assert!(["0%", "0.00%", "[Red]0.0%;0"].iter().all(|code| Shown::by(code) == Shown::AsPercentage));
        assert!(
            ["0.0\"%\"", "0\\%", "0_%", "General", "h:mm:ss", "mm:ss"]
                .iter()
                .all(|code| Shown::by(code) == Shown::Plainly)
        );
        assert!(["h:mm", "[h]:mm", "hh:mm;@"].iter().all(|code| Shown::by(code) == Shown::AsHoursAndMinutes));
    }
}
