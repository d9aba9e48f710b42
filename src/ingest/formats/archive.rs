//! The parts of a zip, unpacked within a limit on them all.

use super::format::damaged;
use super::number::count_at;
use crate::error::Result;
use crate::ingest::limits;
use std::borrow::Cow;
use std::io::{Cursor, Read, Seek};

const MAGIC: &[u8] = b"PK\x03\x04";

/// A copy shares the list of parts.
#[derive(Clone)]
pub(super) struct Archive<R> {
    zip: zip::ZipArchive<R>,
    unpacked: usize,
}

/// The name of a zip's first part, which shows even if the file is cut short.
pub(super) fn first_name(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(30..30 + count_at(bytes, 26, 2, false)?).filter(|_| bytes.starts_with(MAGIC))
}

impl<'a> Archive<Cursor<&'a [u8]>> {
    /// `None` if it is no whole zip.
    pub(super) fn of(bytes: &'a [u8]) -> Option<Self> {
        bytes.starts_with(MAGIC).then(|| Self::new(Cursor::new(bytes)).ok())?
    }
}

impl<R: Read + Seek> Archive<R> {
    pub(super) fn new(reader: R) -> Result<Self> {
        Ok(Self { zip: zip::ZipArchive::new(reader).map_err(damaged)?, unpacked: 0 })
    }

    /// Each part's number and path.
    pub(super) fn names(&self) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
        let with_slashes = |name: Cow<'_, str>| name.contains('\\').then(|| name.replace('\\', "/"));
        let names = self.zip.file_names_raw().map(String::from_utf8_lossy);
        names.map(move |name| with_slashes(name.clone()).map_or(name, Cow::Owned)).enumerate()
    }

    /// The size that a part states may be false, so it is unpacked no further than that.
    pub(super) fn part(&mut self, number: usize) -> Result<Vec<u8>> {
        let (part, mut bytes) = (self.zip.by_index(number).map_err(damaged)?, Vec::new());
        let size = part.size();
        self.unpacked = self.unpacked.saturating_add(size as usize);
        limits::UNPACKED_BYTES.check(self.unpacked)?;
        part.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(damaged("a part is not the size that it says")) }
    }

    /// The number of the part with this path.
    pub(super) fn find(&self, path: &str) -> Option<usize> {
        let numbered = |path: &str| self.zip.index_for_name_raw(path.as_bytes());
        numbered(path).or_else(|| numbered(&path.replace('/', "\\")))
    }
}
