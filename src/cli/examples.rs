//! `anura example`.

use crate::discover::examples::{STUDIES, text, write};
use crate::error::Result;
use crate::text::slashed;
use std::path::PathBuf;

/// Writes the named study, or lists them, and returns what to tell the user.
pub(super) fn example(name: Option<&String>, folder: Option<&PathBuf>) -> Result<String> {
    let Some(name) = name else {
        let lines: String = STUDIES.iter().map(|(name, about, _)| format!("{name:10}{about}\n")).collect();
        return Ok(lines + "\nTheir data are simulated. Write one with `anura example NAME [DIR]`.\n");
    };
    let (study, folder) = (text(name)?, folder.cloned().unwrap_or(name.into()));
    let path = folder.join(format!("{name}.toml"));
    write(name, &folder, &[(path.clone(), study.as_bytes())])?;
    Ok(format!("Wrote the study and its simulated data. Run it with\n  anura run {}\n", slashed(&path)))
}
