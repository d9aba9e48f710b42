//! Named arrays as tables. Those with equally many rows are one table.

use crate::error::{Error, Limit, Result};
use crate::grouping::grouped;
use crate::ingest::formats::columns::Columns;
use crate::ingest::formats::format::damaged;
use crate::ingest::formats::number::Number;
use crate::ingest::heading::Heading;
use crate::ingest::{Remark, Table, limits};
use crate::text::list;
use std::sync::Arc;

const VARIABLES: Limit = Limit::new(200_000, "variables and fields in a file", "Save only those that are needed.");
/// Of structs within structs.
const LEVELS: Limit = Limit::new(32, "levels of fields", "Save the arrays as variables of their own.");

fn product(lengths: &[usize]) -> usize {
    lengths.iter().fold(1, |count, length| count.saturating_mul(*length))
}

#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    /// How many numbers lie between one entry and the next.
    stride: usize,
}

struct Array {
    name: String,
    /// Without those of length 1. There is at least one.
    axes: Vec<Axis>,
    number: Number,
    bytes: Vec<u8>,
}

impl Array {
    /// Which axis runs down the rows: the one that is as long as the file's longest `vector`, or else the longest.
    fn row_axis(&self, vector: Option<usize>) -> usize {
        let place = |length: Option<usize>| self.axes.iter().position(|axis| Some(axis.length) == length);
        place(vector).or(place(self.axes.iter().map(|axis| axis.length).max())).unwrap_or(0)
    }

    /// The longest vector need not be a clock. It may have an entry for each point along a body.
    fn doubt(&self, rows: usize) -> Option<Remark> {
        let longest = self.axes.iter().map(|axis| axis.length).max().filter(|longest| *longest > rows)?;
        Some(Remark::Doubt(
            format!(
                "`{}` is read as {rows} rows, as many as the file's longest vector has, and not as {longest}",
                self.name
            ),
            "If that is wrong, save a vector with an entry for each row, such as the times, beside it.",
        ))
    }

    fn count(&self) -> usize {
        self.bytes.len() / self.number.size
    }

    /// One for each place along the other axes, as `name.2.3`.
    fn add_to(&self, columns: &mut Columns, row_axis: usize) -> Result<()> {
        let mut starts = vec![(self.name.clone(), 0)];
        for (_, axis) in self.axes.iter().enumerate().filter(|(index, _)| *index != row_axis) {
            let along = |(name, start): (String, usize)| {
                (0..axis.length).map(move |index| (format!("{name}.{}", index + 1), start + index * axis.stride))
            };
            starts = starts.into_iter().flat_map(along).collect();
        }
        let (number, stride) = (self.number, self.axes[row_axis].stride);
        starts.iter().try_for_each(|(name, start)| {
            columns.add_headed(
                |position| Heading::without_unit(name, position),
                |row| number.at(&self.bytes, (start + row * stride) * number.size),
            )
        })
    }
}

#[derive(Default)]
pub(crate) struct Variables {
    arrays: Vec<Array>,
    passed_over: Vec<Arc<str>>,
    count: usize,
    cells: usize,
}

impl Variables {
    /// Towards the limit on variables.
    pub(crate) fn count_one(&mut self) -> Result<()> {
        self.count += 1;
        VARIABLES.check(self.count)
    }

    /// The name of a struct's field, at this depth.
    pub(crate) fn field_name(owner: &str, field: &str, depth: usize) -> Result<String> {
        LEVELS.check(depth).map(|()| if owner.is_empty() { field.into() } else { format!("{owner}.{field}") })
    }

    /// The structs of an array with this shape, as `trial.2`. `None` if there are none, or so many that each is a row.
    pub(crate) fn struct_names(name: &str, shape: &[usize]) -> Option<Vec<String>> {
        const MOST: usize = 1000;
        match product(shape) {
            1 => Some(vec![name.into()]),
            count @ 2..=MOST => Some((1..=count).map(|number| format!("{name}.{number}")).collect()),
            _ => None,
        }
    }

    /// For text, a cell, an object, and all else that is no array of real numbers.
    pub(crate) fn pass_over(&mut self, name: &str) -> Result<()> {
        self.passed_over.push(name.into());
        self.count_one()
    }

    /// `bytes` are asked for only if the `shape` is within the limits. The first axis of a column-major array runs fastest.
    pub(crate) fn add(
        &mut self,
        name: &str,
        (shape, is_column_major): (&[usize], bool),
        number: Number,
        bytes: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<()> {
        let count = product(shape);
        if count <= 1 {
            return self.pass_over(name);
        }
        self.cells = self.cells.saturating_add(count);
        limits::CELLS.check(self.cells)?;
        let bytes = bytes()?;
        if bytes.len() != count * number.size {
            return Err(damaged(format!("`{name}` has {} of its {count} numbers", bytes.len() / number.size)));
        }
        let lengths = Vec::from_iter(shape.iter().copied().filter(|length| *length > 1));
        let axis = |(index, &length): (usize, &usize)| Axis {
            length,
            stride: product(if is_column_major { &lengths[..index] } else { &lengths[index + 1..] }),
        };
        self.arrays.push(Array {
            name: name.into(),
            axes: lengths.iter().enumerate().map(axis).collect(),
            number,
            bytes,
        });
        self.count_one()
    }

    pub(crate) fn tables(mut self, file: &Arc<str>) -> Result<Vec<Table>> {
        let vector = self.arrays.iter().filter(|array| array.axes.len() == 1).map(Array::count).max();
        let mut tables = Vec::new();
        for (rows, arrays) in grouped(self.arrays, |array| array.axes[array.row_axis(vector)].length) {
            let name = format!("table {}", tables.len() + 1);
            let (mut columns, mut width) = (Columns::new(file, &name, rows)?, 0);
            let remarks = Vec::from_iter(arrays.iter().find_map(|array| array.doubt(rows)));
            for array in arrays {
                // A stack of images beside a track is no reason to refuse the track.
                let fits = width + array.count() / rows <= limits::COLUMNS.most;
                if fits && array.number.all(&array.bytes).any(f64::is_finite) {
                    width += array.count() / rows;
                    array.add_to(&mut columns, array.row_axis(vector))?;
                } else {
                    self.passed_over.push(array.name.into());
                }
            }
            tables.extend(columns.finish_without_clock().map(|table| Table { remarks, ..table }));
            limits::TABLES.check(tables.len())?;
        }
        let Some(first) = tables.first_mut() else {
            if self.passed_over.is_empty() {
                return Err(damaged("it holds no variable"));
            }
            return Err(Error::new(format!("it holds no array of real numbers, but only {}", list(&self.passed_over)))
                .advice("Cells, tables and other objects are not read. Save the numbers as vectors or matrices, or write them as CSV."));
        };
        first.passed_over = self.passed_over;
        Ok(tables)
    }
}
