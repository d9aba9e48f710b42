//! The commands and their flags. Each kind's come from its declarations.

use crate::error::{Error, Place, Result};
use crate::report::reference::takes;
use crate::steps::common::{BASIS, CALIBRATE, FILES, JOINT};
use crate::steps::options::{Form, Spec};
use crate::steps::raw::{Entry, Raw, Shape};
use crate::steps::{Kind, kinds};
use crate::study::Study;
use crate::study::document::typed;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use std::path::PathBuf;

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

fn valued(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn paths(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).value_name(value).num_args(1..).required(true).value_hint(clap::ValueHint::FilePath).help(help)
}

fn subcommand(name: &'static str, about: &'static str, example: &str) -> Command {
    Command::new(name).about(about).after_help(format!("Example:\n  anura {name} {example}"))
}

fn running(out: &'static str) -> [Arg; 4] {
    [
        valued("out", "DIR", out).value_parser(value_parser!(PathBuf)),
        flag("json", "Print results.json in place of the summary"),
        valued("seed", "N", "The seed of the random draws"),
        valued("draws", "N", "Draws for propagation; 0 turns it off"),
    ]
}

pub(super) fn command() -> Command {
    let set = valued("set", "STEP.OPTION=VALUE", "Override an option of the study").action(ArgAction::Append);
    let reading = [
        valued("encoding", "NAME", "The text encoding, such as windows-1252"),
        valued("decimal", "MARK", "The decimal mark").value_parser([".", ",", "point", "comma"]),
    ];
    let commands = [
        subcommand("run", "Run studies, and write their reports", "study.toml --set \"tissue.radius=2 mm\"")
            .args([
                paths("study", "STUDY.toml", "The study files"),
                set.clone(),
                flag("strict", "Exit with status 3 unless every check agrees"),
            ])
            .args(running("The folder to write to, or with several studies their parent; by default reports/STUDY")),
        subcommand(
            "inspect",
            "Show the tables, columns and units in a file, and the kinds that can use them",
            "export.csv",
        )
        .args([paths("file", "FILE", "A text export or a workbook"), flag("json", "Print the same as JSON")])
        .args(reading.clone()),
        subcommand("check", "Find every fault in a study and its files, without fitting", "study.toml")
            .args([paths("study", "STUDY.toml", "The study files"), set]),
        subcommand("init", "Print a starter study for these files", "exports/*.csv > study.toml")
            .arg(paths("file", "FILE", "Text exports or workbooks"))
            .args(reading),
        subcommand("example", "List the bundled studies, or write one with its data", "tongue my-folder").args([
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
            "Examples:\n  anura inspect export.csv\n  anura flow-curve export.csv --out report\n  anura example \
             tongue && anura run tongue/tongue.toml\n\nExit status: 0 done, 1 an input or a step failed, 2 wrong \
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
        .subcommands(kinds::ALL.iter().map(|kind| kind_command(kind)))
}

/// A kind's options, without those that need another step.
fn flags(kind: &Kind) -> impl Iterator<Item = &'static Spec> {
    let only_for_calibration = [CALIBRATE.spec.name, "bounds", "start", JOINT.spec.name];
    let predicts = kind.predicts();
    kind.specs().filter(move |spec| {
        !(matches!(spec.form, Form::Step(..))
            || spec.name == BASIS.spec.name
            || predicts && only_for_calibration.contains(&spec.name))
    })
}

fn is_table(spec: &Spec) -> bool {
    matches!(spec.form, Form::TextTable | Form::QuantityTable | Form::ListTable)
}

fn kind_command(kind: &'static Kind) -> Command {
    let argument = |spec: &'static Spec| {
        if spec.name == FILES.spec.name {
            return paths(spec.name, "FILE", "Files, or globs");
        }
        let default = spec
            .default
            .filter(|_| !matches!(spec.form, Form::Flag))
            .map(|default| format!(" [default: {default}]"))
            .unwrap_or_default();
        let argument = Arg::new(spec.name).long(spec.name.replace('_', "-")).allow_hyphen_values(true);
        let (value, detail) = match spec.form {
            Form::Flag => {
                return argument
                    .help(spec.help)
                    .allow_hyphen_values(false)
                    .num_args(0..=1)
                    .require_equals(true)
                    .value_name("BOOL")
                    .default_missing_value("true");
            }
            Form::ListTable if spec.name != "sweep" => ("NAME=LOW..HIGH".into(), " (repeat it)".into()),
            _ if is_table(spec) => ("NAME=VALUE".into(), " (repeat it)".into()),
            Form::Choice(choices) => ("CHOICE".into(), format!(": {}", choices.join(", "))),
            Form::Texts => ("NAME".into(), " (repeat it)".into()),
            Form::Quantity(unit) | Form::Allometric(unit) if !unit.is_empty() => (
                "QUANTITY".into(),
                format!(" ({}in {unit} or any such unit)", if spec.required { "needed; " } else { "" }),
            ),
            Form::Fluid | Form::Thrust | Form::Quantities(_) => ("QUANTITY".into(), String::new()),
            _ => (takes(spec).to_uppercase(), if spec.required { " (needed)".into() } else { String::new() }),
        };
        let repeats = is_table(spec) || matches!(spec.form, Form::Texts | Form::Quantities(_) | Form::Fluid);
        argument.value_name(value).help(format!("{}{detail}{default}", spec.help)).action(if repeats {
            ArgAction::Append
        } else {
            ArgAction::Set
        })
    };
    let values: String = kind.outputs.iter().map(|output| format!("  {:26}{}\n", output.name, output.help)).collect();
    let roles = if kind.roles().is_empty() {
        String::new()
    } else {
        format!("Roles: {}\n\n", kind.roles().iter().map(|role| role.name).collect::<Vec<_>>().join(", "))
    };
    let after = format!(
        "{roles}{}Example:\n  anura {} {}",
        if values.is_empty() { values } else { format!("Values:\n{values}\n") },
        kind.name,
        kind.example
    );
    let command = Command::new(kind.name)
        .about(kind.about)
        .long_about(format!("{}\n\n{}", kind.about, kind.equation))
        .after_help(after)
        .next_line_help(false);
    command
        .args(flags(kind).map(argument))
        .next_help_heading("Running")
        .args(running("Write the report, tables and figures to this folder"))
}

pub(super) fn completions(matches: &ArgMatches) -> String {
    let mut script = Vec::new();
    clap_complete::generate(
        matches.get_one::<Shell>("shell").copied().unwrap_or(Shell::Bash),
        &mut command(),
        "anura",
        &mut script,
    );
    String::from_utf8_lossy(&script).into_owned()
}

/// The study of one step that the flags describe.
pub(super) fn study(kind: &Kind, matches: &ArgMatches) -> Result<Study> {
    let entry = |key: &str, raw: Raw| Entry { key: key.into(), key_place: raw.place.clone(), raw };
    let mut options = Vec::new();
    for spec in flags(kind) {
        let (texts, is_files) = (super::texts(matches, spec.name), spec.name == FILES.spec.name);
        let place = if is_files { Place::default() } else { Place::new(format!("--{}", spec.name.replace('_', "-"))) };
        let value = |text: &String| {
            if is_files || matches!(spec.form, Form::Text) { Raw::from_text(text, &place) } else { typed(text, &place) }
        };
        let shape = match &texts[..] {
            [] => continue,
            [text] if !text.contains('=') && !is_table(spec) || text.starts_with('{') => value(text).shape,
            _ if is_table(spec) || matches!(spec.form, Form::Fluid) => table(&texts, &place)?,
            [text] => value(text).shape,
            _ => Shape::List(
                texts
                    .iter()
                    .map(value)
                    .flat_map(|raw| if matches!(spec.form, Form::Quantities(_)) { raw.quantities() } else { vec![raw] })
                    .collect(),
            ),
        };
        options.push(entry(spec.name, Raw { shape, place }));
    }
    let top = ["seed", "draws"].into_iter().filter_map(|key| {
        Some(entry(key, Raw::from_text(matches.get_one::<String>(key)?, &Place::new(format!("--{key}")))))
    });
    Ok(Study::of_one_step(kind.name, options, top.collect()))
}

/// `NAME=VALUE` flags. A name that comes again makes a list.
fn table(texts: &[String], place: &Place) -> Result<Shape> {
    let mut entries: Vec<Entry> = Vec::new();
    for text in texts {
        let (name, value) = text
            .split_once('=')
            .ok_or_else(|| Error::new(format!("expected NAME=VALUE, but found `{text}`")).at(place))?;
        let (name, raw) = (name.trim().replace('-', "_"), typed(value.trim(), place));
        match entries.iter_mut().find(|entry| entry.key == name) {
            Some(entry) => entry.raw.shape = Shape::List([entry.raw.items(), &[raw]].concat()),
            None => entries.push(Entry { key: name, key_place: place.clone(), raw }),
        }
    }
    Ok(Shape::Table(entries))
}
