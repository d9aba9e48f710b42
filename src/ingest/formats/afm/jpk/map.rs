//! A map of force curves, which stays on its disk and is read a pixel at a time.

use super::properties::HEADER;
use super::series::{Series, is_map};
use crate::error::{Place, Result};
use crate::ingest::Table;
use crate::ingest::formats::archive::{Archive, first_name};
use crate::ingest::formats::guard::guarded;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

pub(super) const FORMAT: &str = "JPK";

/// Whether a zip whose first part has this name is JPK's.
pub(super) fn starts_zip(name: &[u8]) -> bool {
    [HEADER, "index/", "segments/", "shared-data/"].iter().any(|start| name.starts_with(start.as_bytes()))
}

/// A file that each copy opens for itself when it first reads. So every core has its own, and an idle map holds none open.
struct Reopened {
    path: Arc<Path>,
    file: Option<BufReader<File>>,
}

impl Reopened {
    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        let file = self.file.take().map_or_else(|| File::open(&self.path).map(BufReader::new), Ok)?;
        Ok(self.file.insert(file))
    }
}

impl Clone for Reopened {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), file: None }
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file()?.stream_position()
    }
}

pub(crate) struct Map {
    series: Series<Reopened>,
    place: Place,
}

impl Map {
    /// `None` if the file, which starts with `head`, is no map.
    pub(in crate::ingest) fn open(path: &Path, name: &Arc<str>, head: &[u8]) -> Result<Option<Self>> {
        let (Some(first), place) = (first_name(head), Place::new(name)) else { return Ok(None) };
        let open = || {
            let mut archive = match Archive::new(Reopened { path: path.into(), file: None }) {
                Err(_) if !starts_zip(first) => return Ok(None),
                opened => opened?,
            };
            is_map(&mut archive)?.then(|| Series::new(name, archive)).transpose()
        };
        let series = guarded(open).map_err(|error| error.about(FORMAT).at(&place))?;
        Ok(series.map(|series| Self { series, place }))
    }

    /// Of its pixels.
    pub(crate) fn count(&self) -> usize {
        self.series.count()
    }

    pub(crate) fn name(&self, index: usize) -> String {
        self.series.name(index)
    }

    pub(crate) fn pixel(&self, index: usize) -> Result<Arc<Table>> {
        guarded(|| self.series.table(index)).map(Arc::new).map_err(|error| error.about(FORMAT).at(&self.place))
    }

    /// About how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        /// The zip's list has a dozen parts for each.
        const PIXEL_BYTES: usize = 5000;
        PIXEL_BYTES * self.series.count()
    }
}
