//! The folder that a run writes to: whose turn it is, and which of its files are a run's to replace.

use crate::error::{Error, Place, Result};
use crate::text::{hexadecimal, path_text};
use sha2::{Digest, Sha256};
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub(super) const RESULTS: &str = "results.json";
pub(super) const REPORT: &str = "report.html";
pub(super) const FOLDERS: [&str; 2] = ["tables", "figures"];
pub(super) const STAGING: &str = ".anura-staging-";
const LOCK: &str = ".anura-lock";

/// A name that Windows takes too. It keeps devices' names for itself, whatever their ending, and drops a last dot.
pub(crate) fn portable(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    let is_device = is_port || ["con", "prn", "aux", "nul"].contains(&stem.as_str());
    let name = name.replace(['<', '>', ':', '"', '|', '?', '*', '\\'], "_");
    format!("{}{name}{}", if is_device { "_" } else { "" }, if name.ends_with(['.', ' ']) { "_" } else { "" })
}

pub(super) fn table_path(stem: &str) -> String {
    format!("tables/{}.csv", portable(stem))
}

pub(super) fn figure_path(step: &str, name: &str) -> String {
    format!("figures/{}.{name}.svg", portable(step))
}

/// Tells a file from another that was put in its place: its length, and a hash of its start.
pub(super) fn fingerprint(path: &Path) -> io::Result<String> {
    /// Hashing all of a long track would cost a tenth of the run.
    const HASHED: u64 = 4 << 20;
    let (file, mut start) = (File::open(path)?, Vec::new());
    let length = file.metadata()?.len();
    file.take(HASHED).read_to_end(&mut start)?;
    Ok(format!("{length}-{}", hexadecimal(&Sha256::digest(start)[..8])))
}

/// What a `results.json` says that its run wrote.
#[derive(serde::Deserialize)]
pub(super) struct Listing {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(rename = "steps")]
    _steps: serde::de::IgnoredAny,
    files: Vec<String>,
    /// The first release kept none.
    #[serde(default)]
    fingerprints: HashMap<String, String>,
}

impl Listing {
    pub(super) fn of(folder: &Path) -> Option<Self> {
        let file = Some(folder.join(RESULTS)).filter(|path| path.is_file()).and_then(|path| File::open(path).ok())?;
        serde_json::from_reader(io::BufReader::new(file))
            .ok()
            .filter(|listing: &Self| listing.files.iter().any(|path| path == RESULTS))
    }

    /// Those of its files that are still in `folder` as it wrote them. Only paths of the shapes that a run writes are believed.
    fn standing(self, folder: &Path) -> impl Iterator<Item = String> {
        let has_shape = |path: &str| match path.split_once('/') {
            Some((within, name)) => FOLDERS.contains(&within) && !name.contains(['/', '\\']) && !name.starts_with('.'),
            None => [RESULTS, REPORT].contains(&path),
        };
        let is_unchanged = move |path: &String| {
            let is_same = |then: &String| fingerprint(&folder.join(path)).is_ok_and(|now| now == *then);
            has_shape(path) && folder.join(path).is_file() && self.fingerprints.get(path).is_none_or(is_same)
        };
        self.files.into_iter().filter(is_unchanged)
    }
}

/// A folder that no other run writes to while this lives.
pub(super) struct Claim<'a> {
    folder: &'a Path,
    lock: File,
    /// What killed runs left behind.
    stale: Vec<PathBuf>,
}

impl<'a> Claim<'a> {
    /// Waits for any other run's.
    pub(super) fn new(folder: &'a Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let lock = loop {
            let lock = File::options().append(true).read(true).create(true).open(folder.join(LOCK))?;
            let before = lock.metadata()?.len();
            // Some network drives have no locks.
            if lock.lock().is_err() || lock.metadata()?.len() == before && folder.join(LOCK).exists() {
                break lock;
            }
        };
        let is_staging = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(STAGING);
        let stale = fs::read_dir(folder)?.flatten().filter(is_staging).map(|entry| entry.path()).collect();
        Ok(Self { folder, lock, stale })
    }

    /// The files that earlier runs wrote, even one that was killed while it moved them into place.
    fn earlier_files(&self) -> HashSet<String> {
        let of_killed = self
            .stale
            .iter()
            .filter_map(|staging| Listing::of(staging))
            .flat_map(|listing| listing.standing(self.folder));
        Listing::of(self.folder)
            .into_iter()
            .flat_map(|listing| listing.standing(self.folder))
            .chain(of_killed.filter(|path| path != RESULTS))
            .collect()
    }

    /// The earlier files that may go, unless one of `files` would take the place of a file that may not.
    pub(super) fn replaceable(&self, files: &[String], inputs: &HashSet<String>) -> Result<HashSet<String>> {
        let is_input = |path: &String| {
            self.folder.join(path).canonicalize().is_ok_and(|path| inputs.contains(&path_text(path.as_os_str())))
        };
        let mut earlier = self.earlier_files();
        earlier.retain(|path| !is_input(path));
        let Some(path) =
            files.iter().find(|path| self.folder.join(path).symlink_metadata().is_ok() && !earlier.contains(*path))
        else {
            return Ok(earlier);
        };
        let reason = if is_input(path) { "it is an input of this run" } else { "no run wrote it as it is now" };
        let error = Error::new(format!("nothing was written, since this would be replaced and {reason}"));
        Err(error
            .advice("Move it away, or choose another folder with --out.")
            .at(&Place::new(self.folder.join(path).display().to_string())))
    }

    /// Moves the staged files into place, `results.json` last. Only renames remain, which need no space and no time.
    pub(super) fn commit(&self, staging: &Path, files: &[String], earlier: &HashSet<String>) -> io::Result<()> {
        FOLDERS.iter().try_for_each(|within| fs::create_dir_all(self.folder.join(within)))?;
        // Freeing a large file takes time, so the earlier ones are kept alive by a link until all have been replaced.
        for (index, path) in earlier.iter().enumerate() {
            drop(fs::hard_link(self.folder.join(path), staging.join(index.to_string())));
        }
        files.iter().try_for_each(|path| fs::rename(staging.join(path), self.folder.join(path)))?;
        let kept: HashSet<&String> = files.iter().collect();
        earlier
            .iter()
            .filter(|path| !kept.contains(path))
            .for_each(|path| drop(fs::remove_file(self.folder.join(path))));
        self.stale.iter().for_each(|staging| drop(fs::remove_dir_all(staging)));
        Ok(())
    }
}

impl Drop for Claim<'_> {
    /// A run that waits on the removed file finds it longer, and opens a new one.
    fn drop(&mut self) {
        drop(fs::remove_file(self.folder.join(LOCK)).and_then(|()| self.lock.write_all(b".")));
    }
}
