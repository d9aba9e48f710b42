//! The command line: arguments, progress and exit status.

mod arguments;
mod examples;
mod flags;
mod inspection;
mod kinds;
mod output;
mod progress;
pub(crate) mod reference;
mod run;

use crate::discover::{starter, survey};
use crate::error::Result;
use crate::ingest::{Dialect, Folder, Provider, silence_guarded_panics};
use clap::ArgMatches;
use flags::texts;
use output::{Status, finish_writing, print, reported, say};
use run::one_step;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// Runs the `anura` command on the process's own arguments.
pub fn main() -> ExitCode {
    ExitCode::from(status_of(std::env::args_os().collect()))
}

/// Runs it on these, of which the first is the program's name.
pub fn status_of(arguments: Vec<OsString>) -> u8 {
    silence_guarded_panics();
    let matches = arguments::command().get_matches_from(arguments);
    let Some((name, matches)) = matches.subcommand() else { return 2 };
    if let Some(&jobs) = matches.get_one::<u16>("jobs") {
        // It fails only if the pool exists already, and nothing has used it yet.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(jobs.into()).build_global();
    }
    let status = match name {
        "run" => run::run(matches),
        "check" => run::check(matches),
        "inspect" => each(matches, "file", |path| inspect(path, matches)),
        "init" => reported(init(matches)),
        "example" => reported(
            examples::example(matches.get_one("name"), matches.get_one("dir")).and_then(|text| say(matches, &text)),
        ),
        "completions" => reported(print(&arguments::completions(matches))),
        "reference" => reported(print(&reference::markdown())),
        kind => one_step(kind, matches),
    };
    match status {
        Status::Done => 0,
        Status::Failed => 1,
        Status::Usage => 2,
        Status::Disagrees => 3,
    }
}

fn dialect(matches: &ArgMatches) -> Result<Dialect> {
    Dialect::new(|name| matches.get_one(name).cloned(), |name| matches.get_one(name).copied())
}

fn init(matches: &ArgMatches) -> Result<()> {
    // Not every shell expands a glob.
    let folder = Folder::new(Path::new(""));
    let paths: Vec<Vec<String>> =
        texts(matches, "file").iter().map(|pattern| folder.expand(pattern)).collect::<Result<_>>()?;
    let (study, faults) = starter::starter(&paths.concat(), &dialect(matches)?);
    print(&study.unwrap_or_default()).and(faults)
}

fn each(matches: &ArgMatches, id: &str, action: impl Fn(&str) -> Result<()>) -> Status {
    texts(matches, id).iter().map(|path| reported(action(path))).max().unwrap_or(Status::Done)
}

fn inspect(path: &str, matches: &ArgMatches) -> Result<()> {
    let survey = survey::survey(path, &dialect(matches)?)?;
    if matches.get_flag("json") {
        print(&format!("{}\n", serde_json::json!(survey)))
    } else {
        finish_writing(anstream::stdout().lock(), &inspection::survey(&survey))
    }
}
