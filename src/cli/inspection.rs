//! What `inspect` found in a file, as text.

use crate::discover::survey::{ColumnSurvey, PhaseSurvey, Survey};
use crate::recording::Guess;
use crate::report::terminal::{BOLD, columns, harmless, painted};
use crate::text::{counted, list};
use crate::units::display::significant;
use anstyle::AnsiColor;

pub(super) fn survey(survey: &Survey) -> String {
    let tables: std::collections::BTreeSet<usize> = survey.tables.iter().map(|table| table.number).collect();
    let mut text = format!("{BOLD}{}{BOLD:#}: {}\n", harmless(&survey.file), counted(tables.len(), "table"));
    text.extend(survey.left_out.iter().chain(&survey.unread).map(|finding| format!("  {}\n", harmless(finding))));
    for table in &survey.tables {
        text += &format!(
            "\n{BOLD}{}. {}{BOLD:#}: {}, lines {} to {}\n",
            table.number,
            harmless(&table.label.iter().fold(table.name.clone(), |name, label| format!("{name}/{label}"))),
            counted(table.rows, "row"),
            table.first_line,
            table.last_line
        );
        let row = |column: &ColumnSurvey| {
            let name = column.owner.iter().chain([&column.name]).cloned().collect::<Vec<_>>().join(": ");
            let range = column
                .min
                .zip(column.max)
                .map(|limits| [limits.0, limits.1].map(|limit| significant(limit, 5)).join(" to "));
            vec![
                column.number.to_string(),
                name,
                column.unit.clone().unwrap_or_default(),
                column.roles.join(", "),
                range.unwrap_or_default(),
            ]
        };
        text += &columns(
            &[["", "column", "unit", "role", "values"].map(String::from).to_vec()]
                .into_iter()
                .chain(table.columns.iter().map(row))
                .collect::<Vec<_>>(),
        );
        let faults: std::collections::BTreeSet<&String> =
            table.columns.iter().filter_map(|column| column.fault.as_ref()).collect();
        text.extend(
            faults
                .into_iter()
                .map(|fault| format!("  {}: {}\n", painted("unusable", AnsiColor::Yellow), harmless(fault))),
        );
        text += &phases(&table.phases, !table.points.is_empty());
        text.extend(table.guesses.iter().map(|Guess { decided, evidence, option }| {
            harmless(&format!("  guessed: {decided} ({evidence}; see --{})", option.replace('_', "-"))) + "\n"
        }));
        let options: Vec<String> = table.options.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let lines = |runs: &[[u32; 2]]| {
            runs.iter()
                .map(|[first, last]| if first == last { first.to_string() } else { format!("{first} to {last}") })
                .collect::<Vec<_>>()
                .join(", ")
        };
        let lists = [
            ("lines of header", lines(&table.header_lines)),
            ("lines of footer", lines(&table.footer_lines)),
            ("lines left out", lines(&table.dropped_lines.iter().map(|&line| [line; 2]).collect::<Vec<_>>())),
            ("lines skipped", lines(&table.skipped_lines)),
            ("records", list(&table.records)),
            ("hidden", if table.hidden { "used only if `table` names it".into() } else { String::new() }),
            ("points", table.points.join(", ")),
            ("from the header", options.join(", ")),
            ("suits", table.kinds.join(", ")),
        ];
        text.extend(
            lists
                .iter()
                .filter(|(_, items)| !items.is_empty())
                .map(|(name, items)| format!("  {name}: {}\n", harmless(items))),
        );
    }
    text
}

/// Nothing is controlled in a track's.
fn phases(phases: &[PhaseSurvey], is_track: bool) -> String {
    /// A test of thousands of cycles is listed whole only by `--json`.
    const MOST: usize = 60;
    let row = |phase: &PhaseSurvey| {
        let labels = phase.labels.iter().filter(|(name, label)| *name != "cycle" || *label != "1");
        let labels: Vec<String> = labels
            .map(|(name, label)| if name == "cycle" { format!("cycle {label}") } else { label.clone() })
            .collect();
        let lines = format!("{} to {}", phase.first_line, phase.last_line);
        vec![
            phase.number.to_string(),
            phase.phase.into(),
            lines,
            phase.controlled.clone(),
            labels.join(", "),
            phase.evidence.clone(),
        ]
    };
    let head = ["", "phase", "lines", if is_track { "motion" } else { "controlled" }, "", "evidence"]
        .map(String::from)
        .to_vec();
    let rows: Vec<Vec<String>> = [head].into_iter().chain(phases.iter().take(MOST).map(row)).collect();
    let more = (phases.len() > MOST).then(|| format!("  and {} more, which --json lists\n", phases.len() - MOST));
    if phases.is_empty() { String::new() } else { columns(&rows) + &more.unwrap_or_default() }
}
