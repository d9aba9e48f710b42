//! Writes a run's files. All are made in a staging folder first, so that a failure leaves the earlier results whole.

use super::figures::{Drawn, draw};
use super::page::page;
use super::tables;
use crate::error::{Error, Place, Result};
use crate::results::Results;
use rayon::prelude::*;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::{fs, io};

const RESULTS: &str = "results.json";
const STAGING: &str = ".anura-staging-";
const FOLDERS: [&str; 2] = ["tables", "figures"];

/// The files that the folder's earlier run wrote. Only paths of the shapes that a run writes are believed.
fn earlier_files(folder: &Path) -> Vec<String> {
    #[derive(serde::Deserialize)]
    struct Listing {
        files: Vec<String>,
    }
    let listing = fs::read(folder.join(RESULTS)).ok().and_then(|bytes| serde_json::from_slice::<Listing>(&bytes).ok());
    let is_ours = |path: &String| {
        path.split_once('/').is_some_and(|(within, name)| {
            FOLDERS.contains(&within) && !name.contains(['/', '\\']) && !name.starts_with('.')
        })
    };
    listing.into_iter().flat_map(|listing| listing.files).filter(is_ours).collect()
}

impl Results {
    /// Writes `report.html`, `results.json`, `tables/` and `figures/` into a folder, in place of an earlier run's.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        self.write_listing(folder.as_ref()).map(drop)
    }

    pub(crate) fn were_written_to(folder: &Path) -> bool {
        folder.join(RESULTS).exists()
    }

    /// As [`Results::write`], returning the files' paths within the folder.
    pub(crate) fn write_listing(&self, folder: &Path) -> Result<Vec<String>> {
        let write = || {
            fs::create_dir_all(folder)?;
            // What a killed run left behind.
            let stale = fs::read_dir(folder)?
                .flatten()
                .filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGING));
            stale.for_each(|entry| drop(fs::remove_dir_all(entry.path())));
            let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(folder)?;
            let files = self.stage(staging.path())?;
            commit(staging.path(), folder, &files).map(|()| files)
        };
        let failed = |error: io::Error| {
            Error::new(format!("the results could not be written: {error}"))
                .remedy("Check the disk's space and the folder's permissions, or choose another with --out.")
        };
        write().map_err(|error| failed(error).at(&Place::new(folder.display().to_string())))
    }

    fn stage(&self, staging: &Path) -> io::Result<Vec<String>> {
        FOLDERS.iter().try_for_each(|within| fs::create_dir(staging.join(within)))?;
        let mut files = Vec::new();
        let mut create = |path: String, content: &dyn Fn(&mut (dyn Write + Send)) -> io::Result<()>| {
            let mut file = BufWriter::new(fs::File::create(staging.join(&path))?);
            files.push(path);
            content(&mut file).and_then(|()| file.flush())
        };
        let mut tables = self.steps.iter().flat_map(tables::of_step).collect::<Vec<_>>().into_iter();
        let write_tables =
            || tables.try_for_each(|(stem, table)| create(format!("tables/{stem}.csv"), &|file| table.write(file)));
        let (written, drawn): (_, Vec<Drawn>) = rayon::join(write_tables, || self.steps.par_iter().map(draw).collect());
        written?;
        for (step, drawn) in self.steps.iter().zip(&drawn) {
            drawn.figures.iter().chain(&drawn.profiles).try_for_each(|(plot, svg)| {
                create(format!("figures/{}.{}.svg", step.name, plot.name), &|file| file.write_all(svg.as_bytes()))
            })?;
        }
        create("report.html".into(), &|file| file.write_all(page(self, &drawn).as_bytes()))?;
        files.push(RESULTS.into());
        let mut file = BufWriter::new(fs::File::create(staging.join(RESULTS))?);
        serde_json::to_writer_pretty(&mut file, &self.json(&files))?;
        file.flush().map(|()| files)
    }
}

/// Moves the staged files into place, `results.json` last. Only renames remain, which need no space and no time.
fn commit(staging: &Path, folder: &Path, files: &[String]) -> io::Result<()> {
    let earlier = earlier_files(folder);
    FOLDERS.iter().try_for_each(|within| fs::create_dir_all(folder.join(within)))?;
    if let Some(path) = files.iter().find(|path| folder.join(path).is_dir()) {
        return Err(io::Error::other(format!("{path} is a folder")));
    }
    // Freeing a large file takes time, so the earlier ones are kept alive by a link until all have been replaced.
    earlier
        .iter()
        .enumerate()
        .for_each(|(index, path)| drop(fs::hard_link(folder.join(path), staging.join(index.to_string()))));
    files.iter().try_for_each(|path| fs::rename(staging.join(path), folder.join(path)))?;
    earlier.iter().filter(|path| !files.contains(path)).for_each(|path| drop(fs::remove_file(folder.join(path))));
    Ok(())
}
