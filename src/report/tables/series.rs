//! The records' series, stacked into one table.

use super::columns::{as_csv, as_text, between, distinct, heading, numbers, texts};
use crate::grouping::grouped;
use crate::outcome::{Cells, Field, Series};
use polars::functions::concat_df_diagonal;
use polars::prelude::*;
use rayon::prelude::*;
use std::io::Write;

/// A long table is built and written this many rows at a time, so that it is never all in memory.
const BATCH_ROWS: usize = 2048;

/// The heading of the column that names each series, if there is to be one.
pub(super) type Key = Option<&'static str>;

/// Some rows of one record's series.
struct Stretch<'a> {
    record: String,
    series: &'a Series,
    rows: std::ops::Range<usize>,
}

fn identity(field: &Field) -> (&str, &str) {
    (&field.name, &field.unit)
}

/// Stretches that have the same columns, under the table's headings. With none, it has every column and no row.
fn stretch_frame(stretches: &[Stretch], fields: &[(&Field, PlSmallStr)], key: Key) -> PolarsResult<DataFrame> {
    DataFrame::new_infer_height(
        Vec::from_iter(names(stretches, key)).into_iter().chain(columns(stretches, fields)).collect(),
    )
}

fn names(stretches: &[Stretch], key: Key) -> Option<Column> {
    Some(texts(key?.into(), stretches.iter().flat_map(|stretch| stretch.rows.clone().map(|_| Some(&stretch.record)))))
}

fn columns(stretches: &[Stretch], fields: &[(&Field, PlSmallStr)]) -> Vec<Column> {
    let column = |(wanted, heading): &(&Field, PlSmallStr)| {
        let own = stretches.iter().map(|stretch| {
            Some((
                stretch.series.fields.iter().find(|field| identity(field) == identity(wanted))?,
                stretch.rows.clone(),
            ))
        });
        let own: Vec<_> = own.collect::<Option<_>>()?;
        Some(match wanted.cells {
            Cells::Numbers(_) => {
                let mut values = Vec::with_capacity(own.iter().map(|(_, rows)| rows.len()).sum());
                own.into_iter().for_each(|(field, rows)| field.append(rows, &mut values));
                let whole = values.iter().map(|own| own.is_finite().then_some(*own as u32));
                match wanted.is_count {
                    true => UInt32Chunked::from_iter_options(heading.clone(), whole).into_column(),
                    false => numbers(heading.clone(), values, wanted.coarse),
                }
            }
            Cells::Labels(_) => texts(
                heading.clone(),
                own.into_iter().flat_map(|(field, rows)| rows.map(|row| field.word(row).map(as_text))),
            ),
            Cells::Words(_) => {
                texts(heading.clone(), own.into_iter().flat_map(|(field, rows)| rows.map(|row| field.word(row))))
            }
        })
    };
    fields.iter().filter_map(column).collect()
}

/// A stretch whose last columns do not change, as a track's errors do not. `None` for any other.
fn with_steady_end(stretch: &Stretch, fields: &[(&Field, PlSmallStr)], key: Key) -> Option<PolarsResult<Vec<u8>>> {
    let (own, first) = (&stretch.series.fields, stretch.rows.start);
    if !own.iter().map(identity).eq(fields.iter().map(|(field, _)| identity(field))) {
        return None;
    }
    let is_steady = |field: &&Field| {
        if let Cells::Numbers(_) = field.cells {
            let (level, mut numbers) = (field.at(first).to_bits(), Vec::new());
            field.append(stretch.rows.clone(), &mut numbers);
            return numbers.iter().all(|number| number.to_bits() == level);
        }
        // By their bytes, since comparing two empty texts as wholes is very slow on some processors.
        let (word, level) = (|row: usize| field.word(row).unwrap_or_default(), field.word(first).unwrap_or_default());
        stretch.rows.clone().all(|row| word(row).bytes().eq(level.bytes()))
    };
    let steady = own.iter().skip(1).rev().take_while(is_steady).count();
    let (middle, last) = fields.split_at(fields.len() - steady);
    let one_row = [Stretch { record: stretch.record.clone(), rows: first..first + 1, ..*stretch }];
    let (table, first_column) = (DataFrame::new_infer_height, names(&one_row, key)?);
    (steady > 0).then(|| {
        between(
            table(vec![first_column])?,
            table(columns(std::slice::from_ref(stretch), middle))?,
            table(columns(&one_row, last))?,
        )
    })
}

/// Every column that any of the series has, with its heading.
fn fields<'a>(stack: &[(&str, &'a Series)], key: Key) -> Vec<(&'a Field, PlSmallStr)> {
    let fields = grouped(stack.iter().flat_map(|(_, series)| &series.fields), |field| identity(field));
    let mut headings = Vec::from_iter(key.map(PlSmallStr::from));
    headings.extend(fields.iter().map(|((name, unit), _)| heading(name, unit)));
    fields.iter().map(|(_, alike)| alike[0]).zip(distinct(headings).into_iter().skip(key.iter().len())).collect()
}

/// polars stacks the records, and leaves empty the columns that one lacks.
fn stacked(stretches: &[Stretch], fields: &[(&Field, PlSmallStr)], key: Key) -> PolarsResult<DataFrame> {
    let alike =
        stretches.chunk_by(|a, b| a.series.fields.iter().map(identity).eq(b.series.fields.iter().map(identity)));
    let frames = [&[][..]].into_iter().chain(alike).map(|stretches| stretch_frame(stretches, fields, key));
    concat_df_diagonal(&frames.collect::<PolarsResult<Vec<_>>>()?)
}

pub(super) fn whole(stack: &[(&str, &Series)], key: Key) -> PolarsResult<DataFrame> {
    let all = stack.iter().map(|&(name, series)| Stretch { record: as_text(name), series, rows: 0..series.rows });
    stacked(&all.collect::<Vec<_>>(), &fields(stack, key), key)
}

pub(super) fn write_series(stack: &[(&str, &Series)], key: Key, out: &mut (dyn Write + Send)) -> std::io::Result<()> {
    let fields = fields(stack, key);
    let stretches: Vec<_> = stack
        .iter()
        .flat_map(|&(name, series)| {
            (0..series.rows).step_by(BATCH_ROWS).map(move |first| Stretch {
                record: as_text(name),
                series,
                rows: first..series.rows.min(first + BATCH_ROWS),
            })
        })
        .collect();
    let longest = stretches.iter().map(|stretch| stretch.rows.len()).max().unwrap_or(1);
    let batches: Vec<_> = stretches.chunks(BATCH_ROWS / longest).enumerate().collect();

    let batch = |&(index, stretches): &(usize, &[Stretch])| {
        let quickly = if let [only] = stretches
            && index > 0
        {
            with_steady_end(only, &fields, key)
        } else {
            None
        };
        quickly.unwrap_or_else(|| as_csv(stacked(stretches, &fields, key)?, index == 0))
    };
    let format = |round: &[_]| {
        round.par_iter().map(batch).collect::<PolarsResult<Vec<Vec<u8>>>>().map_err(std::io::Error::other)
    };
    // One round is written while the next is formatted.
    let mut ready: Vec<Vec<u8>> = Vec::new();
    for round in batches.chunks(8 * rayon::current_num_threads().min(16)).chain([&[][..]]) {
        let (written, next) = rayon::join(|| ready.iter().try_for_each(|bytes| out.write_all(bytes)), || format(round));
        ready = written.and(next)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_end_is_written_as_any_other_columns_are() {
        let series = Series::new("", 3 * BATCH_ROWS + 1)
            .computed("time", "s", |row| row as f64 / 7.0)
            .computed("error", "m", |row| if row < 5000 { 0.1 } else { f64::NAN })
            .coarse()
            .words("flag", |row| if row == 5500 { "gap" } else { "" });
        for name in ["frog", "=a, \"b\"", ""] {
            let (stack, mut written) = ([(name, &series)], Vec::new());
            write_series(&stack, Some("record"), &mut written).unwrap();
            assert!(written == as_csv(whole(&stack, Some("record")).unwrap(), true).unwrap(), "{name}");
        }
    }
}
