//! The study file on its disk, and the texts that undo and redo go back to.

use crate::error::{Error, Place, Result};
use crate::study::STUDY_BYTES;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// At the limit of a study's size these take 500 MB, and at a usual size one.
const MOST_UNDONE: usize = 500;
const BOM: &str = "\u{feff}";

pub(super) struct StudyFile {
    path: PathBuf,
    /// As they were last read or written. Empty while there is no file.
    bytes: Vec<u8>,
    earlier: Vec<Vec<u8>>,
    later: Vec<Vec<u8>>,
}

impl StudyFile {
    pub(super) fn new(path: &Path) -> Self {
        Self { path: path.into(), bytes: Vec::new(), earlier: Vec::new(), later: Vec::new() }
    }

    fn failed(&self, what: &str, error: io::Error) -> Error {
        Error::new(format!("cannot be {what}: {error}")).at(&Place::new(self.path.display().to_string()))
    }

    /// Takes up what another program has written. Undo then starts afresh, since it would write over that.
    pub(super) fn take_up(&mut self) -> Result<()> {
        let mut bytes = Vec::new();
        match File::open(&self.path).and_then(|file| file.take(STUDY_BYTES.most as u64 + 1).read_to_end(&mut bytes)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(self.failed("read", error)),
            _ if bytes != self.bytes => *self = Self { bytes, ..Self::new(&self.path) },
            _ => {}
        }
        Ok(())
    }

    pub(super) fn text(&self) -> String {
        encoding_rs::UTF_8.decode(&self.bytes).0.replace("\r\n", "\n")
    }

    /// Whether there is anything to undo, and to redo.
    pub(super) fn history(&self) -> [bool; 2] {
        [!self.earlier.is_empty(), !self.later.is_empty()]
    }

    /// By a rename, so that the file is whole at every moment. Returns what it held before.
    fn write(&mut self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        // A link stays one.
        let path = self.path.canonicalize().unwrap_or(self.path.clone());
        let permissions = fs::metadata(&path).ok().map(|own| own.permissions());
        let write = || {
            if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
                return Err(io::Error::other("it is read-only"));
            }
            let mut file = super::folder::unfinished(path.parent().unwrap_or(Path::new(".")))?;
            permissions.clone().map_or(Ok(()), |own| file.as_file().set_permissions(own))?;
            file.write_all(&bytes).and_then(|()| file.as_file().sync_data())?;
            // An editor may have saved while this was being made.
            if fs::read(&path).unwrap_or_default() != self.bytes {
                return Err(io::Error::other("another program has just changed it"));
            }
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| self.failed("saved", error))?;
        Ok(std::mem::replace(&mut self.bytes, bytes))
    }

    /// With the line ends and any byte order mark that the file has.
    pub(super) fn save(&mut self, text: &str) -> Result<()> {
        if text == self.text() {
            return Ok(());
        }
        let (standing, _, has_errors) = encoding_rs::UTF_8.decode(&self.bytes);
        if has_errors || STUDY_BYTES.check(self.bytes.len()).is_err() {
            let error = Error::new("the study is not UTF-8 text, or is too long, so an edit would lose some of it");
            return Err(error.advice("Save it as UTF-8 from a text editor."));
        }
        let text = if standing.contains("\r\n") { text.replace('\n', "\r\n") } else { text.into() };
        let text = if self.bytes.starts_with(BOM.as_bytes()) { format!("{BOM}{text}") } else { text };
        STUDY_BYTES.check(text.len())?;
        let before = self.write(text.into_bytes())?;
        self.earlier.push(before);
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDONE));
        self.later.clear();
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let Some(bytes) = self.earlier.last().cloned() else { return Ok(()) };
        let before = self.write(bytes)?;
        self.later.push(before);
        self.earlier.pop();
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        let Some(bytes) = self.later.last().cloned() else { return Ok(()) };
        let before = self.write(bytes)?;
        self.earlier.push(before);
        self.later.pop();
        Ok(())
    }
}
