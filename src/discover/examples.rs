//! The bundled studies, which the program carries with their data.

use crate::error::{Error, Place, Result};
use include_dir::{Dir, include_dir};
use std::fs;
use std::path::{Path, PathBuf};

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/data");
/// Each with its name, what it is about, and its text.
pub(crate) const STUDIES: [(&str, &str, &str); 4] = [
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

/// The study's text, for a folder that has its data.
pub(crate) fn text(name: &str) -> Result<String> {
    let found = STUDIES.iter().find(|(known, ..)| *known == name);
    let (.., study) = found.ok_or_else(|| Error::unknown("example", name, STUDIES.map(|(name, ..)| name)))?;
    Ok(study.replace("\"../data/", "\"data/"))
}

/// Writes the study's data into the folder, and `further` files. It writes none if one of them would replace another file.
pub(crate) fn write(name: &str, folder: &Path, further: &[(PathBuf, &[u8])]) -> Result<()> {
    let data = DATA.get_dir(name).into_iter().flat_map(Dir::files).chain(DATA.get_file("README.md"));
    let data = data.map(|file| (folder.join("data").join(file.path()), file.contents()));
    let mut files = Vec::from_iter(data.chain(further.iter().cloned()));
    files.retain(|(path, content)| !fs::read(path).is_ok_and(|standing| standing == *content));
    let at = |path: &PathBuf| Place::new(path.display().to_string());
    if let Some((path, _)) = files.iter().find(|(path, _)| path.is_file()) {
        let error = Error::new("it exists with other content, so nothing was written");
        return Err(error.advice("Choose another folder.").at(&at(path)));
    }
    for (path, content) in &files {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
        written.map_err(|error| Error::new(format!("cannot be written: {error}")).at(&at(path)))?;
    }
    Ok(())
}
