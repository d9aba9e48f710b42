//! DeepLabCut's table, as pandas stores it: a row per frame, with the columns' names in a pickle.

use super::numbers::{Number, bytes};
use super::pickle;
use crate::error::{Error, Result};
use crate::ingest::formats::columns::{Columns, ONLY};
use crate::ingest::formats::format::{Input, damaged};
use crate::ingest::formats::unread::not_read;
use crate::ingest::{Table, limits};
use hdf5_reader::{Dataset, Datatype};

pub(super) fn other_file() -> Error {
    not_read("an HDF5 file that is neither DeepLabCut's tracks nor SLEAP's analysis", "Export its table as CSV.")
}

pub(super) fn table(input: Input, dataset: &Dataset) -> Result<Option<Table>> {
    let Datatype::Compound { size, fields } = dataset.dtype() else { return Err(other_file()) };
    let index = fields.iter().find(|field| field.name == "index").ok_or_else(other_file)?;
    let (frame, size, bytes) =
        (Number::of(&index.datatype).ok_or_else(other_file)?, (*size as usize).max(1), bytes(dataset)?);
    let rows = bytes.len() / size;
    limits::FRAMES.check(rows)?;
    let mut columns = Columns::new(input.name, ONLY, rows)?;
    columns.add("", "frame", None, |row| frame.at(&bytes, row * size + index.byte_offset as usize))?;
    for field in fields.iter().filter(|field| field.name.starts_with("values_block")) {
        let Datatype::Array { base, dims } = &field.datatype else { continue };
        let Some(number) = Number::of(base) else { continue };
        let names = pickle::tuples(&dataset.attribute(&format!("{}_kind", field.name)).map_err(damaged)?.raw_data)
            .ok_or_else(other_file)?;
        if dims[..] != [names.len() as u64] {
            return Err(damaged("its columns and their names differ in number"));
        }
        limits::COLUMNS.check(names.len()).and(limits::CELLS.check(names.len() * rows))?;
        // A triangulated file is in its calibration's unit, which it does not name.
        let is_flat = names.iter().all(|name| name.last().is_none_or(|coordinate| &**coordinate != "z"));
        for (column, name) in names.iter().enumerate() {
            let [_scorer, point @ .., coordinate] = &name[..] else { return Err(other_file()) };
            if point.is_empty() || !["x", "y", "z", "likelihood"].contains(&&**coordinate) {
                return Err(other_file());
            }
            let (unit, start) =
                ((is_flat && coordinate.len() == 1).then_some("px"), field.byte_offset as usize + column * number.size);
            columns.add(&point.join("/"), coordinate, unit, |row| number.at(&bytes, row * size + start))?;
        }
    }
    Ok(columns.finish())
}
