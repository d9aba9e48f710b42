//! A starter study for a list of files: a step per kind of measurement, with what the files cannot say marked.

use super::draft::{drafts, quoted};
use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::ingest::Dialect;
use crate::ingest::naming::{SPECIMEN, repeats};
use crate::ingest::paths::is_lock_file;
use crate::kinds;

const HEAD: &str = r#"# Paths are relative to this file. Complete any line under FILL IN and remove its #, then run
#   anura check STUDY.toml && anura run STUDY.toml
format = 1
title = "New study"
"#;

const CHECK: &str = r#"
# A check holds a result against what you expect:
# [[checks]]
# value = "STEP.VALUE"
# expected = "1.5 kPa"
# tolerance = "20 %"
"#;

/// For some kinds, a forward model to try next. The first step of a kind is named after it.
const SEQUELS: [(&str, &str); 2] = [
    (
        "flow-curve",
        r#"To predict the force between two plates from the fit:
[steps.plates]
kind = "stefan"
fluid = "flow-curve"
gap = "0.5 ± 0.02 mm"
Then either compare it with a `pull-off` step that has a radius, as measured = "pull-off",
or give radius, speed and travel."#,
    ),
    (
        "track",
        r#"To fit the drag on a coast or a drop, and hold the predicted motion against the tracks:
[steps.drag]
kind = "drag"
track = "track"
mass = "1 g"
area = "1 cm2"
gravity = "none"
[steps.motion]
kind = "trajectory"
drag = "drag"
measured = "track""#,
    ),
];

/// The study for the files that could be used, if there are any, and the faults of the others.
pub(crate) fn starter(paths: &[String], dialect: &Dialect) -> (Option<String>, Result<()>) {
    let (mut found, mut faults) = (Vec::new(), Vec::new());
    for path in paths.iter().filter(|path| paths.len() == 1 || !is_lock_file(path)) {
        match drafts(path, dialect) {
            Ok(drafts) => found.extend(drafts.into_iter().map(|draft| (draft, path))),
            Err(error) => faults.push(error.hinting("It is left out of the study.")),
        }
    }
    let steps = grouped(found, |(draft, _)| draft.clone());
    let mut text = String::from(HEAD);
    for (index, ((kind, lines), files)) in steps.iter().enumerate() {
        let earlier = steps[..index].iter().filter(|((other, _), _)| other == kind).count();
        let name = if earlier == 0 { kind.to_string() } else { format!("{kind}-{}", earlier + 1) };
        let pattern = repeats(files.iter().map(|(_, path)| path.as_str()));
        let files: Vec<String> = files.iter().map(|(_, path)| quoted(path)).collect();
        let files = if files.len() == 1 { files.concat() } else { format!("[\n  {},\n]", files.join(",\n  ")) };
        let about = kinds::named(kind).map_or("", |kind| kind.about);
        text +=
            &format!("\n# {about}. See `anura {kind} --help`.\n[steps.{name}]\nkind = \"{kind}\"\nfiles = {files}\n");
        text.extend(lines.iter().map(|line| format!("{line}\n")));
        text.extend(pattern.map(|pattern| {
            let comment =
                "# The names look like repeats. If each file is a specimen of its own, remove these two lines.";
            format!("{comment}\nlabels = {}\nspecimen_by = \"{SPECIMEN}\"\n", quoted(&pattern.text))
        }));
    }
    for (_, sequel) in SEQUELS.iter().filter(|(kind, _)| steps.iter().any(|((drafted, _), _)| drafted == kind)) {
        text.extend(["\n".into()].into_iter().chain(sequel.lines().map(|line| format!("# {line}\n"))));
    }
    ((!steps.is_empty()).then(|| text + CHECK), Error::gather(faults))
}
