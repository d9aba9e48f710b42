//! Arguments that several commands share.

use crate::error::Error;
use crate::ingest::paths::drop_lock_files;
use crate::ingest::{Folder, Provider};
use crate::text::slashed;
use clap::builder::TypedValueParser;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use std::path::{Path, PathBuf};

pub(super) fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

pub(super) fn valued(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

pub(super) fn paths(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    let as_text = clap::builder::OsStringValueParser::new().map(|path| slashed(path.as_ref()));
    Arg::new(name)
        .value_parser(as_text)
        .value_name(value)
        .num_args(1..)
        .required(true)
        .value_hint(clap::ValueHint::FilePath)
        .help(help)
}

pub(super) fn running(out: &'static str) -> [Arg; 5] {
    [
        valued("out", "DIR", out).value_parser(value_parser!(PathBuf)),
        flag("json", "Print results.json in place of the summary"),
        valued("seed", "N", "The seed of the random draws"),
        valued("draws", "N", "Draws for propagation; 0 turns it off"),
        valued("units", "UNITS", "Units to show values in, as in kPa,mm; by default those of the files and options"),
    ]
}

pub(super) fn texts(matches: &ArgMatches, id: &str) -> Vec<String> {
    matches.get_many::<String>(id).into_iter().flatten().cloned().collect()
}

/// The files that an argument names, and an error for each glob that matches none. Windows leaves globs to the program.
pub(super) fn expanded(matches: &ArgMatches, id: &str) -> (Vec<String>, Vec<Error>) {
    const FROM_HERE: &str = "Paths are relative to the current folder.";
    let (folder, mut paths, mut faults) = (Folder::new(Path::new("")), Vec::new(), Vec::new());
    for pattern in texts(matches, id) {
        folder.expand(&pattern).map_or_else(|fault| faults.push(fault.advice(FROM_HERE)), |found| paths.extend(found));
    }
    drop_lock_files(&mut paths);
    (paths, faults)
}
