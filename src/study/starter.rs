//! A starter study for a list of files: a step per kind of measurement, with what the files cannot say marked.

use crate::error::{Error, Result};
use crate::steps::Kind;
use crate::steps::input::{Dialect, Draft, drafts, quoted};
use std::fmt::Write;

pub(crate) fn starter(paths: &[String], dialect: &Dialect) -> Result<String> {
    let (mut steps, mut faults): (Vec<(Draft, Vec<&String>)>, Vec<Error>) = Default::default();
    for path in paths {
        for draft in drafts(path, dialect).map_err(|error| faults.push(error)).unwrap_or_default() {
            match steps.iter_mut().find(|(known, _)| *known == draft) {
                Some((_, files)) => files.push(path),
                None => steps.push((draft, vec![path])),
            }
        }
    }
    Error::gather(faults)?;
    let mut text = String::from(
        "# Paths are relative to this file. Complete any line under FILL IN and remove its #, then run\n#   anura \
         check STUDY.toml && anura run STUDY.toml\nformat = 1\ntitle = \"New study\"\n",
    );
    for (index, ((kind, lines), files)) in steps.iter().enumerate() {
        let repeats = steps[..index].iter().filter(|((other, _), _)| other == kind).count();
        let name = if repeats == 0 { kind.to_string() } else { format!("{kind}-{}", repeats + 1) };
        let files: Vec<String> = files.iter().map(|path| quoted(path)).collect();
        let files = if files.len() == 1 { files.concat() } else { format!("[\n  {},\n]", files.join(",\n  ")) };
        let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
        let _ = write!(
            text,
            "\n# {}. See `anura {kind} --help`.\n[steps.{name}]\nkind = \"{kind}\"\nfiles = {files}\n{lines}",
            Kind::named(kind)?.about
        );
    }
    Ok(text
        + "\n# A check holds a result against what you expect:\n# [[checks]]\n# value = \"STEP.VALUE\"\n# expected = \
           \"1.5 kPa\"\n# tolerance = \"20 %\"\n")
}
