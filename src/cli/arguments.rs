//! The commands and their flags. Each kind's come from its declarations.

use super::flags::{flag, paths, running, valued};
use super::kinds::{argument, kind_command};
use crate::kinds;
use crate::options::Declaration;
use crate::study::INSPECTION;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use std::path::PathBuf;

fn subcommand(name: &'static str, about: &'static str, example: &str) -> Command {
    Command::new(name).about(about).after_help(format!("Example:\n  anura {name} {example}"))
}

/// Only the kinds that `is_wanted` get their flags, since making all of them would take longer than a small fit.
pub(super) fn command(is_wanted: impl Fn(&str) -> bool) -> Command {
    let set = valued("set", "STEP.OPTION=VALUE", "Override an option of the study").action(ArgAction::Append);
    let reading: Vec<Arg> = INSPECTION.options.iter().copied().flatten().map(argument).collect();
    let of_kind = |kind: &'static Declaration| match is_wanted(kind.name) {
        true => kind_command(kind),
        false => Command::new(kind.name).about(kind.about),
    };
    let commands = [
        subcommand("open", "Open a folder or a study in the browser, and work on it with the mouse", "exports").args([
            Arg::new("target")
                .value_name("FOLDER | STUDY.toml")
                .value_parser(value_parser!(PathBuf))
                .help("What to open; by default the current folder"),
            valued("port", "N", "The port to listen on; by default any that is free").value_parser(value_parser!(u16)),
            flag("no-browser", "Only print the page's address"),
        ]),
        subcommand("run", "Run studies, and write their reports", "study.toml --set \"tissue.radius=2 mm\"")
            .args([
                paths("study", "STUDY.toml", "The study files, or globs"),
                set.clone(),
                flag("strict", "Exit with status 3 unless every check agrees"),
                flag("verbose", "On a terminal too, print every value, record and note").short('v'),
            ])
            .args(running("The folder to write to, or with several studies their parent; by default reports/STUDY")),
        subcommand(
            "inspect",
            "Show the tables, columns, phases and guesses in files, and the kinds that can use them",
            "export.csv",
        )
        .args([paths("file", "FILE", "Files, or globs"), flag("json", "Print the same as JSON")])
        .args(reading.clone()),
        subcommand("check", "Find every fault in a study and its files, without fitting", "study.toml")
            .args([paths("study", "STUDY.toml", "The study files, or globs"), set]),
        subcommand("init", "Print a starter study for these files", "exports/*.csv > study.toml")
            .arg(paths("file", "FILE", "Files, or globs"))
            .args(reading),
        subcommand("example", "List the bundled studies, or write one with its data", "gels my-folder").args([
            Arg::new("name").value_name("NAME").help("The study to write"),
            Arg::new("dir")
                .value_name("DIR")
                .value_parser(value_parser!(PathBuf))
                .help("Where to write it; by default a folder of its name"),
        ]),
        subcommand(
            "completions",
            "Print a completion script for a shell",
            "bash > ~/.local/share/bash-completion/completions/anura",
        )
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell))),
        subcommand("reference", "Print the reference of all kinds, as Markdown", "> kinds.md"),
    ];
    Command::new("anura")
        .version(env!("CARGO_PKG_VERSION"))
        .about("From instrument files to fitted parameters, predictions and a report, with 95 % intervals")
        .after_help(
            "Examples:\n  anura open exports\n  anura inspect export.csv\n  anura flow-curve export.csv --out report\n  anura example \
             gels && anura run gels/gels.toml\n\nExit status: 0 done, 1 an input or a step failed, 2 wrong \
             usage, 3 a check disagrees (with --strict).",
        )
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(120)
        .arg(
            flag("quiet", "Print only errors, and JSON if it is asked for")
                .short('q')
                .global(true)
                .help_heading("Running"),
        )
        .arg(
            valued("jobs", "N", "Threads to use; by default RAYON_NUM_THREADS, or all")
                .short('j')
                .value_parser(value_parser!(u16).range(1..=1024))
                .global(true)
                .help_heading("Running"),
        )
        .subcommands(commands)
        .subcommands(kinds::ALL.iter().map(|kind| of_kind(kind)))
}

pub(super) fn completions(matches: &ArgMatches) -> String {
    let mut script = Vec::new();
    clap_complete::generate(
        matches.get_one::<Shell>("shell").copied().unwrap_or(Shell::Bash),
        &mut command(|_| true),
        "anura",
        &mut script,
    );
    String::from_utf8_lossy(&script).into_owned()
}
