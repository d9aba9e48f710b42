//! The bundled studies, which the program carries with their data.

use crate::error::{Error, Place, Result};
use include_dir::{Dir, include_dir};
use std::fs;
use std::path::PathBuf;

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/data");
const STUDIES: [(&str, &str, &str); 4] = [
    (
        "gels",
        "two groups of gels: a law, their contrast and a predicted relaxation",
        include_str!("../../pipelines/gels.toml"),
    ),
    (
        "tongue",
        "tissue, saliva, adhesion and the strike (Noel et al. 2017)",
        include_str!("../../pipelines/tongue.toml"),
    ),
    (
        "swimming",
        "drag and thrust from vent and snout (Gal & Blake 1988)",
        include_str!("../../pipelines/swimming.toml"),
    ),
    (
        "toe-pad",
        "slip times, the spring plate and the poroelastic pad (Tulchinsky & Gat 2015)",
        include_str!("../../pipelines/toe-pad.toml"),
    ),
];

/// Writes the named study, or lists them, and returns what to tell the user.
pub(super) fn example(name: Option<&String>, folder: Option<&PathBuf>) -> Result<String> {
    let Some(name) = name else {
        let lines: String = STUDIES.iter().map(|(name, about, _)| format!("{name:10}{about}\n")).collect();
        return Ok(lines + "\nTheir data are simulated. Write one with `anura example NAME [DIR]`.\n");
    };
    let (.., study) = STUDIES
        .iter()
        .find(|(known, ..)| known == name)
        .ok_or_else(|| Error::unknown("example", name, STUDIES.map(|(name, ..)| name)))?;
    let folder = folder.cloned().unwrap_or(name.into());
    let (path, study) = (folder.join(format!("{name}.toml")), study.replace("\"../data/", "\"data/"));
    let data = DATA.get_dir(name).into_iter().flat_map(Dir::files).chain(DATA.get_file("README.md"));
    let files: Vec<(PathBuf, &[u8])> = data
        .map(|file| (folder.join("data").join(file.path()), file.contents()))
        .chain([(path.clone(), study.as_bytes())])
        .collect();
    let at = |path: &PathBuf| Place::new(path.display().to_string());
    if let Some((path, _)) =
        files.iter().find(|(path, content)| fs::read(path).is_ok_and(|standing| standing != *content))
    {
        return Err(Error::new("it exists with other content, so nothing was written")
            .advice("Choose another folder.")
            .at(&at(path)));
    }
    for (path, content) in &files {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
        written.map_err(|error| Error::new(format!("cannot be written: {error}")).at(&at(path)))?;
    }
    Ok(format!("Wrote the study and its simulated data. Run it with\n  anura run {}\n", path.display()))
}
