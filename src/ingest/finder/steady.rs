//! A long run of rows that are plainly more of the open table, read in chunks on all cores.
//!
//! Nothing is decided here. The first row that could be anything else ends the run, and the finder takes it by itself.

use super::growing::Growing;
use super::line::is_comment;
use super::titles;
use crate::ingest::cell::{Cell, Content};
use crate::ingest::lines::{Lines, Reach};
use crate::ingest::vocabulary;
use rayon::prelude::*;

/// What a row must be like.
pub(super) struct Shape {
    /// By column, whether it holds numbers rather than labels.
    pub(super) numeric: Vec<bool>,
    /// Between spaces a missing cell moves the others, so none may be.
    pub(super) is_full: bool,
}

/// The first rows of a chunk, as far as they have the shape.
pub(super) struct Run {
    pub(super) columns: Vec<Growing>,
    /// Counted from the chunk's first.
    pub(super) lines: Vec<u32>,
    /// The least and the greatest number of cells in a row.
    pub(super) widths: (usize, usize),
    pub(super) reach: Reach,
    is_whole: bool,
}

impl Shape {
    /// Hands over the runs in order, until one ends early or is not taken.
    pub(super) fn runs(&self, lines: Lines, mut take: impl FnMut(Run) -> bool + Send) {
        /// Its columns stay in a core's cache. Tests cut their small files more finely.
        const CHUNK_BYTES: usize = if cfg!(test) { 60 } else { 64 << 10 };
        const MOST_CHUNKS: usize = 64;
        let mut chunks = lines.chunks(CHUNK_BYTES);
        let read = |round: Vec<Lines>| round.into_par_iter().map(|chunk| self.run(chunk)).collect::<Vec<Run>>();
        let mut ready = read(chunks.next().into_iter().collect());
        while !ready.is_empty() {
            // What lies past the end of the run is read in vain, so a round is at most twice the last.
            let count = if ready.iter().all(|run| run.is_whole) { MOST_CHUNKS.min(2 * ready.len()) } else { 0 };
            let round = chunks.by_ref().take(count).collect();
            let take_all = || {
                ready.into_iter().all(|run| {
                    let is_whole = run.is_whole;
                    take(run) && is_whole
                })
            };
            let (goes_on, next) = rayon::join(take_all, || read(round));
            ready = if goes_on { next } else { Vec::new() };
        }
    }

    fn run(&self, chunk: Lines) -> Run {
        let mut columns: Vec<Growing> = self.numeric.iter().map(|_| Growing::default()).collect();
        let (mut lines, mut widths, mut labels) = (Vec::new(), (usize::MAX, 0), vec![String::new(); columns.len()]);
        let reach = chunk.read(|line, cells| {
            let fits = self.fits(cells, &mut labels);
            if fits {
                for (position, column) in columns.iter_mut().enumerate() {
                    column.push(cells.get(position).unwrap_or(&Cell::EMPTY));
                }
                lines.push(line);
                widths = (widths.0.min(cells.len()), widths.1.max(cells.len()));
            }
            fits
        });
        Run { columns, lines, widths, reach, is_whole: reach.bytes == chunk.text.len() }
    }

    /// `labels` has each column's last sound label, which mostly comes again.
    #[inline]
    fn fits(&self, cells: &[Cell], labels: &mut [String]) -> bool {
        let mut has_number = false;
        for (position, cell) in cells.iter().enumerate() {
            match (cell.content, self.numeric.get(position)) {
                (Content::Number(..), Some(true)) => has_number = true,
                (Content::Empty, _) if !self.is_full => {}
                (Content::Missing, Some(_)) => {}
                (Content::Text, Some(false)) if labels[position] == cell.text() => {}
                (Content::Text, Some(false)) if is_label(cell) => labels[position] = cell.text().into_owned(),
                _ => return false,
            }
        }
        has_number && (!self.is_full || cells.len() == self.numeric.len())
    }
}

/// Whether it could not be a value, or begin a remark or a row of totals.
fn is_label(cell: &Cell) -> bool {
    let text = cell.text();
    cell.number_and_unit().is_none()
        && !is_comment(&[*cell])
        && !titles::is_key(&text)
        && !vocabulary::is_summary(&text)
}
