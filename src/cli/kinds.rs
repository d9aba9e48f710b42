//! Each kind as a command: its flags, from its declarations, and the study of one step that they describe.

use super::arguments::{paths, running};
use crate::cli;
use crate::error::{Error, Place, Result};
use crate::report::reference::takes;
use crate::study::Study;
use crate::study::document::typed;
use crate::study::kinds::{BASIS, CALIBRATE, Entry, FILES, Form, JOINT, Kind, Raw, Shape, Spec};
use clap::{Arg, ArgAction, ArgMatches, Command};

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

pub(super) fn kind_command(kind: &'static Kind) -> Command {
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

/// The study of one step that the flags describe.
pub(super) fn study(kind: &Kind, matches: &ArgMatches) -> Result<Study> {
    let mut options = Vec::new();
    for spec in flags(kind) {
        let (texts, is_files) = (cli::texts(matches, spec.name), spec.name == FILES.spec.name);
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
        options.push(Entry::new(spec.name, Raw { shape, place }));
    }
    let top = ["seed", "draws"].into_iter().filter_map(|key| {
        Some(Entry::new(key, Raw::from_text(matches.get_one::<String>(key)?, &Place::new(format!("--{key}")))))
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
            None => entries.push(Entry::new(&name, raw)),
        }
    }
    Ok(Shape::Table(entries))
}
