//! The parts of a zip, unpacked within a limit on them all.

use super::format::damaged;
use crate::error::Result;
use crate::ingest::limits;
use std::io::{Cursor, Read};

pub(super) struct Archive<'a> {
    zip: zip::ZipArchive<Cursor<&'a [u8]>>,
    pub(super) names: Vec<String>,
    unpacked: usize,
}

impl<'a> Archive<'a> {
    /// `None` if it is no zip.
    pub(super) fn new(bytes: &'a [u8]) -> Option<Self> {
        let mut zip = bytes.starts_with(b"PK\x03\x04").then(|| zip::ZipArchive::new(Cursor::new(bytes)).ok())??;
        let name = |index: usize| {
            zip.by_index_raw(index).map(|part| String::from_utf8_lossy(part.name_raw()).replace('\\', "/"))
        };
        let names = (0..bytes.len()).map(name).map_while(Result::ok).collect();
        Some(Self { zip, names, unpacked: 0 })
    }

    /// `None` if there is no such part. The size that it states may be false, so it is unpacked no further than that.
    pub(super) fn part(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(index) = self.names.iter().position(|known| known == name) else { return Ok(None) };
        let (part, mut bytes) = (self.zip.by_index(index).map_err(damaged)?, Vec::new());
        let size = part.size();
        self.unpacked = self.unpacked.saturating_add(size as usize);
        limits::UNPACKED_BYTES.check(self.unpacked)?;
        part.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 == size {
            Ok(Some(bytes))
        } else {
            Err(damaged(format!("`{name}` is not the size that it says")))
        }
    }
}
