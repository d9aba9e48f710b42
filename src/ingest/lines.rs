//! Delimited text in which every line is one row, so that it can be cut anywhere between lines and read on all cores.
//!
//! It splits plain rows itself, since `csv` with `str::parse` takes over twice as long to read the benchmark's long files.

use super::cell::Cell;
use super::limits;

#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    /// It starts at the start of a line.
    pub(super) text: &'a str,
    pub(super) separator: u8,
}

/// How far some text was read.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub(super) bytes: usize,
    pub(super) lines: u32,
}

impl<'a> Lines<'a> {
    pub(super) fn after(self, bytes: usize) -> Self {
        Self { text: &self.text[bytes..], ..self }
    }

    /// Whole lines, of about so many bytes in each chunk.
    pub(super) fn chunks(mut self, bytes: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let later = self.text.as_bytes().iter().skip(bytes).take(limits::ROW_BYTES.most);
            let end = match later.clone().position(|byte| matches!(byte, b'\n' | b'\r')) {
                Some(at) => {
                    bytes
                        + at
                        + self.text.bytes().skip(bytes + at).take_while(|byte| matches!(byte, b'\n' | b'\r')).count()
                }
                None if later.len() < limits::ROW_BYTES.most => self.text.len(),
                None => 0,
            };
            let chunk = Self { text: &self.text[..end], ..self };
            self = self.after(end);
            (end > 0).then_some(chunk)
        })
    }

    /// Hands over each row with its line, counted from 0, for as long as `take` takes them. It also stops before a row
    /// that needs the full rules of CSV or passes a limit, which are left to the general splitter.
    pub(super) fn read(self, mut take: impl FnMut(u32, &[Cell<'a>]) -> bool) -> Reach {
        let (mut reach, mut cells) = (Reach::default(), Vec::new());
        while reach.bytes < self.text.len() {
            let Some(end) = self.split(reach.bytes, &mut cells) else { break };
            let is_empty = end == reach.bytes;
            if end - reach.bytes >= limits::ROW_BYTES.most || !is_empty && !take(reach.lines, &cells) {
                break;
            }
            reach = Reach { bytes: end + ending(&self.text.as_bytes()[end..]), lines: reach.lines + 1 };
        }
        reach
    }

    /// Fills in the cells of the line at `start`, and gives its end.
    #[inline]
    fn split(self, mut start: usize, cells: &mut Vec<Cell<'a>>) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let ends_cell =
            |at: usize| bytes.get(at).is_none_or(|&byte| byte == self.separator || matches!(byte, b'\n' | b'\r'));
        cells.clear();
        while cells.len() < limits::COLUMNS.most {
            let (cell, length) = match Cell::leading_number(&self.text[start..]) {
                Some((cell, length)) if ends_cell(start + length) && !b".-".contains(&self.separator) => (cell, length),
                _ if bytes.get(start) == Some(&b'"') => {
                    let inner = self.text[start + 1..].find(['"', '\n', '\r'])?;
                    if bytes[start + 1 + inner] != b'"' || !ends_cell(start + inner + 2) {
                        return None;
                    }
                    (Cell::read(&self.text[start + 1..][..inner]), inner + 2)
                }
                _ => {
                    let length = (start..=bytes.len()).position(ends_cell)?;
                    (Cell::read(&self.text[start..][..length]), length)
                }
            };
            // A run of spaces is one separator.
            if self.separator != b' ' || !matches!(&bytes[start..start + length], b"" | b"\"\"") {
                cells.push(cell);
            }
            if bytes.get(start + length) != Some(&self.separator) {
                return Some(start + length);
            }
            start += length + 1;
        }
        None
    }
}

/// The length of the line's end that these bytes start with, as an editor has it, or 0. Some exports double the return.
pub(super) fn ending(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}
