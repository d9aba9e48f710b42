//! A file per format.

mod format;
mod text;
mod trc;
mod workbook;

pub(super) use format::{Format, Input};

/// The first that recognises a file reads it.
static ALL: &[&dyn Format] = &[&workbook::Workbook, &trc::Trc, &text::Text];

pub(super) fn of(bytes: &[u8]) -> &'static dyn Format {
    ALL.iter().copied().find(|format| format.recognises(bytes)).unwrap_or(&text::Text)
}
