//! A header of `key=value` lines.

use crate::error::{Limit, Result};
use crate::ingest::formats::archive::Archive;
use std::collections::HashMap;
use std::io::{Read, Seek};

pub(super) const HEADER: &str = "header.properties";
const HEADER_BYTES: Limit = Limit::new(4 << 20, "bytes in a header", "Export it as text.");

/// The folder that holds the first header. It is not the zip's own if the user has unpacked the file and packed it again.
pub(super) fn root(archive: &Archive<impl Read + Seek>) -> Option<String> {
    let within = || {
        let folders =
            archive.names().filter_map(|(_, path)| Some(format!("{}/", path.strip_suffix(HEADER)?.strip_suffix('/')?)));
        folders.min_by_key(String::len)
    };
    archive.find(HEADER).map(|_| String::new()).or_else(within)
}

#[derive(Default)]
pub(super) struct Properties(HashMap<String, String>);

impl Properties {
    /// There are none if the zip has no such part.
    pub(super) fn read(archive: &mut Archive<impl Read + Seek>, path: &str) -> Result<Self> {
        let Some(number) = archive.find(path) else { return Ok(Self::default()) };
        let bytes = archive.part(number)?;
        HEADER_BYTES.check(bytes.len())?;
        let (text, _, _) = encoding_rs::WINDOWS_1252.decode(&bytes);
        let pairs = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
        Ok(Self(pairs.map(|(key, value)| (key.trim().into(), value.trim().into())).collect()))
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        let Self(values) = self;
        values.get(key).map(String::as_str)
    }

    /// Of a key under the header's own `type`, with which most of them start.
    pub(super) fn own_number(&self, key: &str) -> Option<f64> {
        self.get(&format!("{}.{key}", self.get("type")?))?.parse().ok().filter(|number: &f64| number.is_finite())
    }
}
