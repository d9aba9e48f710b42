//! OptiTrack Motive's CSV: a line of settings, and then rows that give each column's type, name, property and axis.

use super::export::{Export, Rows};
use crate::error::Result;
use crate::ingest::cell::Cell;
use crate::ingest::lines::{Lines, Reach};
use crate::ingest::rows::RowSink;
use crate::ingest::{Table, finder, parse_number};
use std::collections::HashMap;

pub(super) struct Motive;

const FIRST_KEY: &str = "Format Version";

impl Export for Motive {
    fn name(&self) -> &'static str {
        "Motive"
    }

    fn is_marked_by(&self, cells: &[Cell]) -> bool {
        cells.first().is_some_and(|first| first.is_text() && first.text() == FIRST_KEY)
            && cells.iter().any(|cell| cell.text().ends_with("Frame Rate"))
    }

    fn tables(&self, rows: Rows) -> Result<Vec<Table>> {
        let mut settings = HashMap::new();
        let mut tables = finder::find(rows.name, rows.dialect, |sink| {
            (rows.feed)(&mut Headed { sink, above: Some(Vec::new()), settings: &mut settings })
        })?;
        let number = |key: &str| parse_number(settings.get(key)?, None).filter(|number| *number > 0.0);
        if let [table] = &mut tables[..] {
            ["Export Frame Rate", "Capture Frame Rate"].into_iter().filter_map(number).any(|rate| unround(table, rate));
            table.should_have(number("Total Exported Frames").unwrap_or(0.0) as usize);
        }
        Ok(tables)
    }
}

/// Some versions round the times to a millisecond. Gives each its frame over the rate, if all agree with that.
fn unround(table: &mut Table, rate: f64) -> bool {
    const ROUNDING: f64 = 0.001;
    let [frames, times, ..] = &mut table.columns[..] else { return false };
    let agrees = frames.numbers.iter().zip(&times.numbers).all(|(frame, time)| (frame / rate - time).abs() <= ROUNDING);
    if agrees {
        (times.numbers, table.frame_rate) = (frames.numbers.iter().map(|frame| frame / rate).collect(), Some(rate));
    }
    agrees
}

/// Hands on one plain header in place of the file's.
struct Headed<'a> {
    sink: &'a mut dyn RowSink,
    /// The rows under the settings, until the axes have come.
    above: Option<Vec<Vec<String>>>,
    settings: &'a mut HashMap<String, String>,
}

/// `above` are the rows between the settings and the `axes`, and `unit` is that of the lengths.
fn headings(above: &[Vec<String>], axes: &[String], unit: &str) -> Vec<String> {
    // The second cell says what a row holds. In older versions it is empty, and the rows are in this order.
    let row = |label: &str, place: usize| {
        above.iter().find(|row| row.iter().take(2).any(|own| own == label)).or(above.get(place))
    };
    let cell =
        |row: Option<&'_ Vec<String>>, column: usize| row.and_then(|row| row.get(column)).cloned().unwrap_or_default();
    let (types, names, properties) = (row("Type", 0), row("Name", 1), above.last());
    let is_position = |column: usize| cell(properties, column) == "Position";
    let mut types_of: HashMap<String, Vec<String>> = HashMap::new();
    for column in (0..axes.len()).filter(|column| is_position(*column)) {
        types_of.entry(cell(names, column)).or_default().push(cell(types, column));
    }
    let heading = |(column, axis): (usize, &String)| {
        let (name, sort) = (cell(names, column), cell(types, column));
        // A marker is listed both as it was seen and where its rigid body or bone would have it.
        let is_twin = sort != "Marker" && types_of.get(&name).is_some_and(|types| types.iter().any(|own| *own != sort));
        let owner = if is_twin { format!("{name} as {}", sort.to_lowercase()) } else { name };
        match column {
            0 => "Frame".into(),
            1 => "Time [s]".into(),
            _ if is_position(column) => format!("{owner}: {axis}{unit}"),
            _ if owner.is_empty() => axis.clone(),
            _ => format!("{owner}: {} {axis}", cell(properties, column)),
        }
    };
    axes.iter().enumerate().map(heading).collect()
}

impl RowSink for Headed<'_> {
    fn begin_sheet(&mut self, name: &str, is_hidden: bool) {
        self.sink.begin_sheet(name, is_hidden);
    }

    fn separated_by(&mut self, separator: u8) {
        self.sink.separated_by(separator);
    }

    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        /// No version has more rows between its settings and its axes.
        const MOST_ROWS: usize = 8;
        let Some(above) = &mut self.above else { return self.sink.row(line, cells) };
        let texts = Vec::from_iter(cells.iter().map(|cell| cell.text().into_owned()));
        if self.settings.is_empty() {
            let (pairs, _) = texts.as_chunks();
            self.settings
                .extend(pairs.iter().filter(|_| texts[0] == FIRST_KEY).cloned().map(|[key, value]| (key, value)));
        } else if texts.first().is_some_and(|first| first.eq_ignore_ascii_case("frame")) {
            let unit = self.settings.get("Length Units").map(|unit| format!(" [{}]", unit.to_lowercase()));
            let headings = headings(above, &texts, &unit.unwrap_or_default());
            self.above = None;
            self.sink.row(line, &Cell::read_all(&headings))?;
        } else if above.len() < MOST_ROWS && texts.iter().any(|text| !text.is_empty()) {
            above.push(texts);
        }
        Ok(())
    }

    fn rows_at_once(&mut self, line: u32, lines: Lines) -> Reach {
        if self.above.is_some() { Reach::default() } else { self.sink.rows_at_once(line, lines) }
    }

    fn cut_row(&mut self, line: u32) {
        self.sink.cut_row(line);
    }
}
