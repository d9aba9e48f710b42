//! Loads studies with their overrides, runs them, and writes their results.

use super::flags::{expanded, texts};
use super::output::reported;
use super::output::{Status, complain, failed, print, say};
use super::{kinds, progress, retry};
use crate::error::{Error, Result};
use crate::options::Declaration;
use crate::remedy::Remedy;
use crate::report::{brief, portable, terminal};
use crate::results::{Results, Verdict};
use crate::study::{Study, Workspace};
use crate::text::slashed;
use clap::ArgMatches;
use std::ffi::OsString;
use std::io::{IsTerminal, stderr, stdout};
use std::path::{Path, PathBuf};

fn step_of(assignment: &str) -> Option<&str> {
    assignment.split('=').next()?.split_once('.').map(|(step, _)| step.trim())
}

/// Loads a study with its overrides. Unless `is_alone`, those for steps that it lacks are another study's.
fn load(path: &str, matches: &ArgMatches, is_alone: bool) -> Result<Study> {
    let mut study = Study::load(path)?;
    let top = ["seed", "draws", "units"]
        .into_iter()
        .filter_map(|key| Some(format!("{key}={}", matches.try_get_one::<String>(key).ok()??)));
    for assignment in texts(matches, "set").into_iter().chain(top) {
        if is_alone || step_of(&assignment).is_none_or(|step| study.has_step(step)) {
            study.set(&assignment)?;
        }
    }
    Ok(study)
}

/// Each with its path. It is an error if `--set` names a step that none of them has.
fn load_all(matches: &ArgMatches) -> Result<(Vec<Result<Study>>, Vec<String>)> {
    let (paths, faults) = expanded(matches, "study");
    Error::gather(faults)?;
    let studies: Vec<Result<Study>> = paths.iter().map(|path| load(path, matches, paths.len() == 1)).collect();
    let lack = |step: &str| studies.iter().all(|study| study.as_ref().is_ok_and(|study| !study.has_step(step)));
    match texts(matches, "set").iter().find(|assignment| step_of(assignment).is_some_and(lack)) {
        Some(assignment) => Err(Error::new(format!("--set {assignment}: none of the studies has that step"))),
        None => Ok((studies, paths)),
    }
}

pub(super) fn check(matches: &ArgMatches) -> Status {
    let check = |(study, path): (Result<Study>, String)| {
        reported(
            study.and_then(|study| study.check()).and_then(|()| say(matches, &format!("{path}: no faults found\n"))),
        )
    };
    match load_all(matches) {
        Ok((studies, paths)) => studies.into_iter().zip(paths).map(check).max().unwrap_or(Status::Done),
        Err(error) => reported(Err(error)),
    }
}

pub(super) fn run(matches: &ArgMatches) -> Status {
    let out = matches.get_one::<PathBuf>("out");
    let (studies, paths) = match load_all(matches) {
        Ok(loaded) => loaded,
        Err(error) => return failed(&error, Status::Usage),
    };
    let loaded: Vec<&Study> = studies.iter().flatten().collect();
    if let Some(study) =
        loaded.iter().find(|study| loaded.iter().filter(|other| other.name() == study.name()).count() > 1)
    {
        return failed(
            &Error::new(format!("two studies are named `{}`, and would write to one folder", study.name()))
                .advice("Run them apart, each with its own --out."),
            Status::Usage,
        );
    }
    let run_one = |study: &Study| {
        let folder = out
            .filter(|_| paths.len() == 1)
            .cloned()
            .unwrap_or_else(|| out.map_or(Path::new("reports"), PathBuf::as_path).join(portable(study.name())));
        execute(study, Some(&folder), matches, None)
    };
    studies
        .iter()
        .map(|study| {
            study
                .as_ref()
                .map_err(Error::clone)
                .and_then(run_one)
                .unwrap_or_else(|error| failed(&error, Status::Failed))
        })
        .max()
        .unwrap_or(Status::Done)
}

/// A kind's own command, as it was typed.
#[derive(Clone, Copy)]
struct Typed<'a> {
    kind: &'a Declaration,
    arguments: &'a [OsString],
}

impl Typed<'_> {
    fn suggest(&self, remedy: &Remedy) {
        let has_blanks = remedy.changes.iter().any(|change| !change.is_known);
        let lead = if has_blanks { "Fill in the capitals, and run" } else { "To follow that advice, run" };
        let command = retry::corrected(self.kind, self.arguments, remedy);
        complain(&command.map(|command| format!("{lead}:\n  {}\n", terminal::harmless(&command))).unwrap_or_default());
    }
}

pub(super) fn one_step(kind: &str, matches: &ArgMatches, arguments: &[OsString]) -> Status {
    let found = crate::kinds::named(kind).and_then(|kind| Ok((kind, kinds::study(kind, matches)?)));
    let (kind, study) = match found {
        Ok(found) => found,
        Err(error) => return failed(&error, Status::Usage),
    };
    let (typed, folder) = (Typed { kind, arguments }, matches.get_one::<PathBuf>("out").map(PathBuf::as_path));
    execute(&study, folder, matches, Some(typed)).unwrap_or_else(|error| {
        error.messages(false).for_each(|message| complain(&terminal::error(&message)));
        typed.suggest(&error.whole_remedy());
        Status::Failed
    })
}

/// What the errors ask for or, if there are none, what the warnings advise and know the values of.
fn whole_remedy(results: &Results, with_warnings: bool) -> Remedy {
    let of_errors = results.steps.iter().flat_map(|step| step.errors()).map(|(_, error)| error.whole_remedy());
    let warnings = results.steps.iter().flat_map(|step| step.all_warnings()).map(|(_, warning)| warning);
    let advised = warnings.filter(|warning| {
        with_warnings && !warning.is_note && warning.remedy.changes.iter().all(|change| change.is_known)
    });
    let advised = advised.filter(|_| results.is_complete()).map(|warning| warning.remedy.clone());
    of_errors.chain(advised).fold(Remedy::default(), Remedy::and)
}

fn execute(study: &Study, folder: Option<&Path>, matches: &ArgMatches, typed: Option<Typed>) -> Result<Status> {
    let bar = progress::Bar::new(!matches.get_flag("quiet"));
    let results = study.run_in(&Workspace::for_one_run(), &bar)?;
    // A step that gave nothing must not replace an earlier run's results with less.
    let (some_failed, all_failed) =
        (results.steps.iter().any(|step| step.has_failed()), results.steps.iter().all(|step| step.has_failed()));
    let (kept, folder) = match folder {
        Some(folder) if some_failed && Results::were_written_to(folder) => (Some(folder), None),
        folder => (None, folder.filter(|_| !all_failed)),
    };
    bar.wait("writing");
    let files = folder.map(|folder| results.write_listing(folder)).transpose();
    drop(bar);

    // Only `run` has the flag. What goes into a pipe stays whole, since a script may read it.
    let is_brief = matches.try_get_one::<bool>("verbose").ok().flatten() == Some(&false)
        && stdout().is_terminal()
        && !matches.get_flag("json");
    if matches.get_flag("json") {
        print(&(results.json_line(&files.clone().ok().flatten().unwrap_or_default()) + "\n"))?;
    } else {
        say(matches, &if is_brief { brief::summary(&results) } else { terminal::summary(&results) })?;
    }
    complain(&if matches.get_flag("quiet") {
        String::new()
    } else {
        terminal::warnings(&results, !is_brief || !stderr().is_terminal())
    });
    complain(&terminal::errors(&results, typed.is_none()));
    typed.iter().for_each(|typed| typed.suggest(&whole_remedy(&results, !matches.get_flag("quiet"))));
    complain(
        &kept
            .map(|folder| {
                terminal::error(&format!(
                    "a step failed, so the earlier results in {} were left as they are",
                    folder.display()
                ))
            })
            .unwrap_or_default(),
    );
    if let Some(folder) = files?.and(folder).filter(|_| !matches.get_flag("json")) {
        say(matches, &format!("report: {}\n", slashed(&folder.join("report.html"))))?;
    }
    let is_strict = matches.try_get_one::<bool>("strict").ok().flatten() == Some(&true);
    let status = match results.is_complete() {
        false => Status::Failed,
        true if is_strict && results.checks.iter().any(|check| check.verdict != Verdict::Agrees) => Status::Disagrees,
        true => Status::Done,
    };
    // Freeing a large batch takes a while, and the command need not wait for it.
    rayon::spawn(move || drop(results));
    Ok(status)
}
