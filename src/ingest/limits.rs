//! The sizes past which input is refused. Each is well above what labs bring, and keeps the reading of a file within 4 GB.

use crate::error::Limit;

const SPLIT: &str = "Export less at a time, or split the file.";
pub(crate) const FILE_BYTES: Limit = Limit::new(512 << 20, "bytes in a file", SPLIT);
/// A map is never in memory as a whole.
pub(crate) const MAP_BYTES: Limit = Limit::new((8u64 << 30) as usize, "bytes in a file", SPLIT);
pub(crate) const ROW_BYTES: Limit = Limit::new(
    1 << 20,
    "bytes in a row",
    "Check that the file is a table with a row per line, and not too many columns.",
);
pub(crate) const COLUMNS: Limit =
    Limit::new(10_000, "columns", "Check that the file has a row per sample, not a column.");
pub(crate) const TABLES: Limit = Limit::new(50_000, "tables in a file", SPLIT);
pub(crate) const CELLS: Limit = Limit::new(100_000_000, "cells in a file", SPLIT);
pub(crate) const WORKBOOK_CELLS: Limit = Limit::new(20_000_000, "cells in a workbook", "Save the sheet as CSV.");
pub(crate) const UNPACKED_BYTES: Limit = Limit::new(FILE_BYTES.most, "bytes in a file once unpacked", SPLIT);
pub(crate) const WORKBOOK_TEXT: Limit =
    Limit::new(128 << 20, "bytes of text and styles in a workbook", "Save the sheet as CSV.");
pub(crate) const LABEL_ROWS: Limit =
    Limit::new(200_000, "rows in a table of specimens", "Keep one row per file or record.");
pub(crate) const FRAMES: Limit = Limit::new(
    10_000_000,
    "frames from the first to the last",
    "Check the frame numbers or times for a stray value, or cut the track with `range`.",
);
pub(crate) const FILES_IN_STEP: Limit = Limit::new(100_000, "files in a step", "Narrow the glob.");
pub(crate) const TREE_BYTES: Limit =
    Limit::new(128 << 20, "bytes of JSON or XML", "Export less at a time, or as text.");
