//! DeepLabCut's tracks, in either of pandas' layouts.

use super::numbers::{bytes, stored};
use super::pickle::{self, Tuple};
use crate::error::{Error, Result};
use crate::ingest::formats::columns::{Columns, ONLY};
use crate::ingest::formats::format::{Input, damaged};
use crate::ingest::formats::unread::not_read;
use crate::ingest::{Table, limits};
use hdf5_reader::group::Group;
use hdf5_reader::{Dataset, Datatype};

pub(super) fn other_file() -> Error {
    not_read("an HDF5 file that is neither DeepLabCut's tracks nor SLEAP's", "Export its table as CSV.")
}

/// A row per frame, with the columns' names in a pickle.
pub(super) fn table(input: Input, dataset: &Dataset) -> Result<Option<Table>> {
    let Datatype::Compound { size, fields } = dataset.dtype() else { return Err(other_file()) };
    let index = fields.iter().find(|field| field.name == "index").ok_or_else(other_file)?;
    let (frame, size, bytes) =
        (stored(&index.datatype).ok_or_else(other_file)?, (*size as usize).max(1), bytes(dataset)?);
    let rows = bytes.len() / size;
    limits::FRAMES.check(rows)?;
    let mut columns = Columns::new(input.name, ONLY, rows)?;
    columns.add("", "frame", None, |row| frame.at(&bytes, row * size + index.byte_offset as usize))?;
    for field in fields.iter().filter(|field| field.name.starts_with("values_block")) {
        let Datatype::Array { base, dims } = &field.datatype else { continue };
        let Some(number) = stored(base) else { continue };
        let names = pickle::tuples(&dataset.attribute(&format!("{}_kind", field.name)).map_err(damaged)?.raw_data)
            .ok_or_else(other_file)?;
        if dims[..] != [names.len() as u64] {
            return Err(damaged("its columns and their names differ in number"));
        }
        let start = field.byte_offset as usize;
        add_points(&mut columns, &names, rows, |row, column| {
            number.at(&bytes, row * size + start + column * number.size)
        })?;
    }
    Ok(columns.finish())
}

/// An array per block of columns. Each level of their names is a list of texts, and an index into it for each column.
pub(super) fn fixed(input: Input, group: &Group) -> Result<Option<Table>> {
    /// Scorer, animal, part and coordinate.
    const MOST_LEVELS: usize = 4;
    let numbers = |dataset: &Dataset| {
        let (number, bytes) = (stored(dataset.dtype()).ok_or_else(other_file)?, bytes(dataset)?);
        Ok::<_, Error>((bytes.len() / number.size, move |index: usize| number.at(&bytes, index * number.size)))
    };
    let (rows, frame) = numbers(&group.dataset("axis1").map_err(|_| other_file())?)?;
    limits::FRAMES.check(rows)?;
    let mut columns = Columns::new(input.name, ONLY, rows)?;
    columns.add("", "frame", None, frame)?;
    for (block, values) in (0..).map_while(|block| Some((block, group.dataset(&format!("block{block}_values")).ok()?)))
    {
        let (width, mut levels) = (values.shape().last().map_or(0, |width| *width as usize), Vec::new());
        limits::COLUMNS.check(width)?;
        let part = |what: &str, level: usize| group.dataset(&format!("block{block}_items_{what}{level}")).ok();
        for (texts, indices) in (0..MOST_LEVELS).map_while(|level| part("level", level).zip(part("label", level))) {
            let (texts, (_, index)) = (texts.read_strings().map_err(|_| other_file())?, numbers(&indices)?);
            let name = |column: usize| {
                Some(texts.get(index(column) as usize).filter(|_| index(column) >= 0.0)?.as_str().into())
            };
            levels
                .push((0..width).map(name).collect::<Option<Tuple>>().ok_or_else(|| damaged("a column has no name"))?);
        }
        let names = Vec::from_iter(
            (0..width).map(|column| levels.iter().map(|level| level[column].clone()).collect::<Tuple>()),
        );
        let (count, value) = numbers(&values)?;
        if count != rows * width {
            return Err(damaged("its frames and their numbers differ in count"));
        }
        add_points(&mut columns, &names, rows, |row, column| value(row * width + column))?;
    }
    Ok(columns.finish())
}

/// `names` has each column's scorer, point and coordinate.
fn add_points(columns: &mut Columns, names: &[Tuple], rows: usize, value: impl Fn(usize, usize) -> f64) -> Result<()> {
    limits::COLUMNS.check(names.len()).and(limits::CELLS.check(names.len() * rows))?;
    // A triangulated file is in its calibration's unit, which it does not name.
    let is_flat = names.iter().all(|name| name.last().is_none_or(|coordinate| &**coordinate != "z"));
    for (column, name) in names.iter().enumerate() {
        let [_scorer, point @ .., coordinate] = &name[..] else { return Err(other_file()) };
        if point.is_empty() || !["x", "y", "z", "likelihood"].contains(&&**coordinate) {
            return Err(other_file());
        }
        let unit = (is_flat && coordinate.len() == 1).then_some("px");
        columns.add(&point.join("/"), coordinate, unit, |row| value(row, column))?;
    }
    Ok(())
}
