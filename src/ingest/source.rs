//! A file's content, read in the format that it shows.

use super::dialect::Dialect;
use super::formats::{Format, Map};
use super::paths::located;
use super::provider::{Input, Tables};
use super::rows::TextRow;
use super::{derived, formats, limits};
use crate::error::{Error, Place, Result};
use crate::text::hexadecimal;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

/// A file's content, under the name that messages use for it.
pub(crate) struct Source {
    name: Arc<str>,
    /// Of a map, only its start.
    bytes: Vec<u8>,
    /// With its SHA-256.
    map: Option<(Arc<Map>, String)>,
}

fn sha256(content: impl Read) -> io::Result<String> {
    let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 20, content), Sha256::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        let length = chunk.len();
        hasher.update(chunk);
        reader.consume(length);
    }
    Ok(hexadecimal(&hasher.finalize()))
}

impl Source {
    pub(crate) fn read(path: &Path, name: &str) -> Result<Self> {
        /// So much shows what a file is.
        const HEAD_BYTES: u64 = 1024;
        let (place, path) = (Place::new(name), &located(path));
        let unreadable = |error: io::Error| {
            Error::new(format!("cannot be read: {error}"))
                .advice("Check the path. In a study it is relative to the study file.")
                .at(&place)
        };
        if path.is_dir() {
            let advice = format!("Name the files in it, as in {}/*.", name.trim_end_matches('/'));
            return Err(Error::new("this is a folder").advice(advice).at(&place));
        }
        let (file, mut source) = (File::open(path).map_err(unreadable)?, Self::new(name, Vec::new()));
        let metadata = file.metadata().map_err(unreadable)?;
        (&file).take(HEAD_BYTES).read_to_end(&mut source.bytes).map_err(unreadable)?;
        let size = metadata.len() as usize;
        // A pipe can be read only once.
        if metadata.is_file()
            && size <= limits::MAP_BYTES.most
            && let Some(map) = Map::open(path, &source.name, &source.bytes)?
        {
            source.map = Some((Arc::new(map), sha256(source.bytes.chain(file)).map_err(unreadable)?));
            return Ok(source);
        }
        limits::MAP_BYTES.check(size).and(limits::FILE_BYTES.check(size)).map_err(|error| error.at(&place))?;
        source.bytes.reserve_exact(size);
        file.take(limits::FILE_BYTES.most as u64).read_to_end(&mut source.bytes).map_err(unreadable)?;
        limits::FILE_BYTES.check(source.bytes.len()).map(|()| source).map_err(|error| error.at(&place))
    }

    /// For content that is in memory already.
    pub(crate) fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes, map: None }
    }

    fn parse<T>(&self, dialect: &Dialect, parse: impl FnOnce(&dyn Format, formats::Input) -> Result<T>) -> Result<T> {
        let in_its_format = || {
            let format = formats::of(&self.bytes);
            formats::guarded(|| {
                parse(
                    format,
                    formats::Input { name: &self.name, bytes: &self.bytes, dialect, exports: formats::EXPORTS },
                )
            })
            .map_err(|error| format.name().into_iter().fold(error, Error::about))
        };
        let parsed = if self.bytes.is_empty() {
            Err(Error::new("the file is empty").advice("Export it again."))
        } else {
            formats::guarded(in_its_format)
        };
        parsed.map_err(|error| error.at(&Place::new(&self.name)))
    }
}

impl Input for Source {
    fn sha256(&self) -> String {
        self.map.as_ref().map_or_else(|| hexadecimal(&Sha256::digest(&self.bytes)), |(_, sha256)| sha256.clone())
    }

    fn map(&self) -> Option<Arc<Map>> {
        self.map.as_ref().map(|(map, _)| map.clone())
    }

    fn tables(&self, dialect: &Dialect) -> Result<Tables> {
        let tables = self.parse(dialect, |format, input| format.tables(input));
        let is_unread = !tables.as_ref().is_ok_and(|tables| !tables.is_empty())
            && formats::guarded(|| Ok(formats::of(&self.bytes).name().is_none())).unwrap_or(true);
        if let Some(refusal) = formats::refusal(&self.name).filter(|_| is_unread) {
            return Err(refusal.at(&Place::new(&self.name)));
        }
        let tables = tables?;
        if tables.is_empty() {
            let advice = "Export rows of numbers, one to a cell, as delimited text or a workbook. For an unusual layout set `separator` and `first_row`. UTF-16 text without a byte-order mark needs `encoding`.";
            return Err(Error::new("no table of numbers was found").advice(advice).at(&Place::new(&self.name)));
        }
        Ok(tables.into_iter().map(derived::completed).collect())
    }

    fn text_rows(&self, dialect: &Dialect) -> Result<Vec<TextRow>> {
        let mut rows = Vec::new();
        self.parse(dialect, |format, input| format.feed(input, &mut rows)).map(|()| rows)
    }
}
