//! OpenSim's and Cortex's marker files: the unit is in a table of settings, and each marker is named once for three columns.

use super::format::{Format, Input};
use super::text::Text;
use crate::error::Result;
use crate::ingest::cell::Cell;
use crate::ingest::rows::RowSink;

pub(super) struct Trc;

impl Format for Trc {
    fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).starts_with(b"PathFileType")
    }

    fn feed(&self, input: Input, sink: &mut dyn RowSink) -> Result<()> {
        Text.feed(input, &mut Markers { sink, above: Some(Vec::new()) })
    }
}

/// Hands on one plain header in place of the file's five lines.
struct Markers<'a> {
    sink: &'a mut dyn RowSink,
    /// The rows so far, until the names have come.
    above: Option<Vec<Vec<String>>>,
}

impl RowSink for Markers<'_> {
    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        let texts = || cells.iter().map(|cell| cell.text().into_owned()).collect::<Vec<String>>();
        match &mut self.above {
            Some(above) if cells.first().is_none_or(|first| !first.text().eq_ignore_ascii_case("frame#")) => {
                above.drain(..above.len().saturating_sub(1));
                above.push(texts());
                Ok(())
            }
            Some(above) => {
                let setting = |keys: &Vec<String>| {
                    above.last()?.get(keys.iter().position(|key| key.eq_ignore_ascii_case("units"))?)
                };
                let unit = above.first().and_then(setting).map(|unit| format!(" [{unit}]")).unwrap_or_default();
                let markers = texts().into_iter().skip(2).filter(|name| !name.is_empty());
                let coordinates = markers.flat_map(|name| ["X", "Y", "Z"].map(|axis| format!("{name} {axis}{unit}")));
                let names: Vec<String> = ["Frame".into(), "Time [s]".into()].into_iter().chain(coordinates).collect();
                self.above = None;
                self.sink.row(line, &names.iter().map(|name| Cell::read(name)).collect::<Vec<_>>())
            }
            None if cells.iter().any(|cell| cell.text().eq_ignore_ascii_case("x1")) => Ok(()),
            None => self.sink.row(line, cells),
        }
    }
}
