//! Loads studies with their overrides, runs them, and writes their results.

use super::flags::texts;
use super::output::reported;
use super::output::{Status, complain, failed, print, say};
use super::{kinds, progress};
use crate::error::{Error, Result};
use crate::report::{brief, portable, terminal};
use crate::results::{Results, Verdict};
use crate::study::Study;
use clap::ArgMatches;
use std::io::{IsTerminal, stderr, stdout};
use std::path::{Path, PathBuf};

fn step_of(assignment: &str) -> Option<&str> {
    assignment.split('=').next()?.split_once('.').map(|(step, _)| step.trim())
}

/// Loads a study with its overrides. Unless `is_alone`, those for steps that it lacks are another study's.
fn load(path: &str, matches: &ArgMatches, is_alone: bool) -> Result<Study> {
    let mut study = Study::load(path)?;
    let top = ["seed", "draws"]
        .into_iter()
        .filter_map(|key| Some(format!("{key}={}", matches.try_get_one::<String>(key).ok()??)));
    for assignment in texts(matches, "set").into_iter().chain(top) {
        if is_alone || step_of(&assignment).is_none_or(|step| study.has_step(step)) {
            study.set(&assignment)?;
        }
    }
    Ok(study)
}

/// It is an error if `--set` names a step that none of them has.
fn load_all(matches: &ArgMatches) -> Result<Vec<Result<Study>>> {
    let paths = texts(matches, "study");
    let studies: Vec<Result<Study>> = paths.iter().map(|path| load(path, matches, paths.len() == 1)).collect();
    let lack = |step: &str| studies.iter().all(|study| study.as_ref().is_ok_and(|study| !study.has_step(step)));
    match texts(matches, "set").iter().find(|assignment| step_of(assignment).is_some_and(lack)) {
        Some(assignment) => Err(Error::new(format!("--set {assignment}: none of the studies has that step"))),
        None => Ok(studies),
    }
}

pub(super) fn check(matches: &ArgMatches) -> Status {
    let check = |(study, path): (Result<Study>, String)| {
        reported(
            study.and_then(|study| study.check()).and_then(|()| say(matches, &format!("{path}: no faults found\n"))),
        )
    };
    match load_all(matches) {
        Ok(studies) => studies.into_iter().zip(texts(matches, "study")).map(check).max().unwrap_or(Status::Done),
        Err(error) => reported(Err(error)),
    }
}

pub(super) fn run(matches: &ArgMatches) -> Status {
    let (paths, out) = (texts(matches, "study"), matches.get_one::<PathBuf>("out"));
    let studies = match load_all(matches) {
        Ok(studies) => studies,
        Err(error) => return failed(&error, Status::Usage),
    };
    let loaded: Vec<&Study> = studies.iter().flatten().collect();
    if let Some(study) =
        loaded.iter().find(|study| loaded.iter().filter(|other| other.name() == study.name()).count() > 1)
    {
        return failed(
            &Error::new(format!("two studies are named `{}`, and would write to one folder", study.name()))
                .remedy("Run them apart, each with its own --out."),
            Status::Usage,
        );
    }
    let run_one = |study: &Study| {
        let folder = out
            .filter(|_| paths.len() == 1)
            .cloned()
            .unwrap_or_else(|| out.map_or(Path::new("reports"), PathBuf::as_path).join(portable(study.name())));
        execute(study, Some(&folder), matches)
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

pub(super) fn one_step(kind: &str, matches: &ArgMatches) -> Status {
    match crate::kinds::named(kind).and_then(|kind| kinds::study(kind, matches)) {
        Ok(study) => execute(&study, matches.get_one::<PathBuf>("out").map(PathBuf::as_path), matches)
            .unwrap_or_else(|error| failed(&error, Status::Failed)),
        Err(error) => failed(&error, Status::Usage),
    }
}

fn execute(study: &Study, folder: Option<&Path>, matches: &ArgMatches) -> Result<Status> {
    let bar = progress::Bar::new(!matches.get_flag("quiet"));
    let results = study.run_with(&bar)?;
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
    complain(&terminal::errors(&results));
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
        say(matches, &format!("report: {}\n", folder.join("report.html").display()))?;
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
