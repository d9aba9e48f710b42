//! JPK's force curves and maps: zips of Java properties and big-endian integers, and their export as text.

mod channel;
mod curve;
mod map;
mod properties;
mod series;
mod text;

pub(crate) use map::Map;
pub(crate) use text::JpkText;

use crate::error::Result;
use crate::ingest::Table;
use crate::ingest::formats::archive::{Archive, first_name};
use crate::ingest::formats::format::{Format, Input};
use series::Series;
use std::io::Cursor;

pub(crate) struct Jpk;

impl Format for Jpk {
    fn name(&self) -> Option<&'static str> {
        Some(map::FORMAT)
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        first_name(bytes).is_some_and(map::starts_zip)
            || Archive::of(bytes).is_some_and(|archive| properties::root(&archive).is_some())
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        Series::new(input.name, Archive::new(Cursor::new(input.bytes))?)?.tables()
    }
}
