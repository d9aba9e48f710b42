//! What `inspect` found in a file, as text.

use crate::discover::survey::{ColumnSurvey, Survey};
use crate::report::terminal::{BOLD, columns, harmless, painted};
use crate::text::counted;
use crate::units::display::significant;
use anstyle::AnsiColor;

pub(super) fn survey(survey: &Survey) -> String {
    let mut text = format!("{BOLD}{}{BOLD:#}: {}\n", harmless(&survey.file), counted(survey.tables.len(), "table"));
    for (index, table) in survey.tables.iter().enumerate() {
        text += &format!(
            "\n{BOLD}{}. {}{BOLD:#}: {}, lines {} to {}\n",
            index + 1,
            harmless(&table.name),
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
        let options: Vec<String> = table.options.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let lists = [
            ("points", table.points.join(", ")),
            ("from the header", options.join(", ")),
            ("suits", table.kinds.join(", ")),
        ];
        text.extend(
            lists
                .iter()
                .filter(|(_, list)| !list.is_empty())
                .map(|(name, list)| format!("  {name}: {}\n", harmless(list))),
        );
    }
    text
}
