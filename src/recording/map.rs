//! The pixels of a map, each of which is prepared by itself.

use super::choice;
use super::options::ReadingOptions;
use super::prepare::{Prepared, prepare_entries};
use crate::error::{Error, Result};
use crate::ingest::{Map, Table};
use std::sync::Arc;

/// Which of them `table` asks for.
pub(crate) fn chosen_pixels(map: &Map, options: &ReadingOptions) -> Result<Vec<usize>> {
    let all = 0..map.count();
    let Some(wanted) = &options.tables else { return Ok(all.collect()) };
    if let Some(number) = wanted.iter().map(|own| own.trim()).find(|own| own.parse::<usize>().is_ok()) {
        let error = Error::new(format!("`table`: in a map, {number} could be a pixel's name or its place in the file"));
        return Err(error.advice(format!("Write \"pixel {number}\".")));
    }
    let unread = Vec::from_iter(all.map(|index| Arc::new(Table { name: map.name(index), ..Table::default() })));
    Ok((0..).zip(choice::entries(Some(wanted), &unread)?).filter_map(|(index, entry)| entry.and(Some(index))).collect())
}

/// One of those.
pub(crate) fn prepare_pixel(map: &Map, index: usize, options: &Arc<ReadingOptions>) -> Result<Prepared> {
    prepare_entries(&[map.pixel(index)?], &[(index, Some(0))], options)
}
