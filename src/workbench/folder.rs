//! The study's folder: which files it has, and those that are dropped into it.

use crate::error::{Error, Limit, Place, Result};
use crate::ingest::limits::FILE_BYTES;
use crate::ingest::paths::drop_lock_files;
use crate::listing::RESULTS;
use crate::report::portable;
use crate::text::{natural_key, path_text};
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tempfile::NamedTempFile;

/// A folder with more is most likely someone's whole home.
pub(super) const MOST_LISTED: usize = 10_000;
pub(super) const UPLOAD_BYTES: Limit =
    Limit::new(FILE_BYTES.most, "bytes in a dropped file", "Copy it into the folder with your file manager.");
/// Films, pictures, papers and programs, which lie beside the data and can be large.
const NO_DATA: &str =
    "toml md pdf doc docx ppt pptx html png jpg jpeg gif bmp tif tiff svg avi mp4 mov mkv cine py r m ipynb exe";

/// Tells one state of a file from the next.
pub(super) type Stamp = Option<(u64, SystemTime)>;

pub(super) fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().and_then(|own| Some((own.len(), own.modified().ok()?)))
}

/// Whether it is there, and within the folder once links are followed. The folder's own path has none.
pub(super) fn is_within(folder: &Path, path: &Path) -> bool {
    let resolved = folder.join(path).canonicalize().and_then(|own| Ok(own.starts_with(folder.canonicalize()?)));
    resolved.unwrap_or(false)
}

/// Those that may hold data, as seen from the folder, and whether there are more. The nearest come first.
pub(super) fn data_files(folder: &Path) -> (Vec<String>, bool) {
    let (mut waiting, mut files, mut seen) = (VecDeque::from([PathBuf::new()]), Vec::new(), 0);
    while let Some(within) = waiting.pop_front().filter(|_| seen <= MOST_LISTED) {
        for entry in fs::read_dir(folder.join(&within)).into_iter().flatten().flatten().take(MOST_LISTED + 1 - seen) {
            let (path, Ok(kind)) = (within.join(entry.file_name()), entry.file_type()) else { continue };
            let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_file = kind.is_file() || kind.is_symlink() && is_within(folder, &path) && entry.path().is_file();
            seen += 1;
            if path_text(&entry.file_name()).starts_with('.') {
                continue;
            } else if kind.is_dir() && !is_report(&entry.path()) {
                waiting.push_back(path);
            } else if is_file && !NO_DATA.split(' ').any(|own| own == ending) {
                files.push(Vec::from_iter(path.iter().map(path_text)).join("/"));
            }
        }
    }
    drop_lock_files(&mut files);
    files.sort_by_cached_key(|path| natural_key(path));
    (files, seen > MOST_LISTED)
}

fn is_report(folder: &Path) -> bool {
    folder.join(RESULTS).is_file() && folder.join("report.html").is_file()
}

/// A hidden file with the usual permissions, to be renamed once it is whole.
pub(super) fn unfinished(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".anura-").make_in(folder, |path| File::create_new(path))
}

/// Adds a file under a name that no other has. A second copy of the same bytes is no fault.
pub(super) fn add(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let refused = |message: &str| Error::new(message).at(&Place::new(name));
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && portable(part) == part;
    if !name.split('/').all(is_plain) || name.contains(char::is_control) {
        return Err(refused("this is no name for a file in the folder").advice("Rename it, and drop it again."));
    } else if name.to_lowercase().ends_with(".toml") {
        return Err(refused("a study is not taken as data").advice("Open it with `anura open STUDY.toml`."));
    }
    let path = folder.join(name);
    if !path.ancestors().find(|own| own.symlink_metadata().is_ok()).is_some_and(|own| is_within(folder, own)) {
        return Err(refused("a link leads out of the folder there"));
    } else if stamp(&path).is_some_and(|(size, _)| size == bytes.len() as u64)
        && fs::read(&path).is_ok_and(|own| own == bytes)
    {
        return Ok(());
    }
    let write = || {
        let within = path.parent().unwrap_or(folder);
        let mut file = fs::create_dir_all(within).and_then(|()| unfinished(within))?;
        file.write_all(bytes)?;
        file.persist_noclobber(&path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            refused("the folder has another file of this name, which stays as it is").advice("Rename one of the two.")
        }
        _ => refused(&format!("cannot be written: {error}")),
    })
}
