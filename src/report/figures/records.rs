//! A small panel for every record, the worst first, on sheets of two dozen.

use super::charts::{Budget, Holder, plot};
use crate::outcome::Outcome;
use crate::report::digest;
use crate::report::drawing::{Anchor, Canvas, Frame, Picture, Plot, Rectangle, fitted, width_of};
use crate::results::{Record, Step};
use crate::text::{counted, label};
use rayon::prelude::*;

/// More would not be paged through, and would make the report too large to send.
const MOST_RECORDS: usize = 400;
const COLUMNS: usize = 4;
const ROWS: usize = 6;
/// Of one panel with its words, and the margins of its frame within that.
const CELL: (f64, f64) = (240.0, 172.0);
const MARGINS: Rectangle = Rectangle { left: 62.0, right: 14.0, top: 44.0, bottom: 28.0 };
/// About 3 kB for each panel.
const BUDGET: Budget = Budget { vertices: 130, dots: 90 };

/// A fit's own figure, and else the first curve.
pub(in crate::report) fn small_plot(step: &Step, record: &Record, outcome: &Outcome) -> Option<Plot> {
    let figure = outcome.figures.iter().find(|figure| step.kind.fits() || !figure.is_plane)?;
    plot(step, &figure.name, &[Holder::new(record, outcome, 0)], BUDGET)
}

fn main_value(step: &Step, outcome: &Outcome) -> String {
    let first = outcome.values.iter().find(|(_, estimate)| !estimate.value.is_nan());
    let Some((name, estimate)) = first else { return String::new() };
    let (value, _) = digest::in_words(step, name, estimate);
    let value = if estimate.is_undetermined() { "undetermined".into() } else { value };
    let room = CELL.0 - 16.0 - width_of(&value);
    format!("{} {value}", fitted(&label(name), room - 4.0))
}

const BETWEEN_WORDS: [char; 4] = [' ', '_', '-', '/'];

/// A name that is too long for its panel, without the first words that all these names share.
fn telling(name: &str, names: &[Vec<&str>]) -> String {
    let words = Vec::from_iter(name.split_inclusive(BETWEEN_WORDS));
    let is_shared = |index: &usize| names.iter().all(|own| own.get(*index) == words.get(*index));
    match (0..words.len().saturating_sub(1)).take_while(is_shared).count() {
        shared if shared > 0 && names.len() > 1 && width_of(name) > CELL.0 - 16.0 => {
            format!("…{}", words[shared..].concat())
        }
        _ => name.into(),
    }
}

fn sheet(step: &Step, panels: &[(&Record, &Outcome, Plot)], index: usize, caption: &str) -> Picture {
    /// The room for the line that says what the axes are.
    const HEAD: f64 = 22.0;
    let (mut canvas, first) = (Canvas::default(), &panels[0].2);
    // One unit for all, since a panel has no room to name its own.
    let (x, y) = (first.x_axis(3.0), first.y_axis(3.0));
    let width = COLUMNS as f64 * CELL.0;
    let axes = format!("{} against {}", y.title, x.title);
    canvas.text(&fitted(&axes, width - 130.0), (8.0, 0.5 * HEAD), Anchor::Start);
    canvas.text(if step.simulated { "simulated data" } else { "" }, (width - MARGINS.right, 0.5 * HEAD), Anchor::End);
    let names =
        Vec::from_iter(panels.iter().map(|(record, ..)| Vec::from_iter(record.name.split_inclusive(BETWEEN_WORDS))));
    for (place, (record, outcome, own)) in panels.iter().enumerate() {
        let (left, top) = ((place % COLUMNS) as f64 * CELL.0, HEAD + (place / COLUMNS) as f64 * CELL.1);
        let mut own = own.clone();
        for (quantity, (common, scale)) in
            [&mut own.x, &mut own.y].into_iter().zip([(&first.x, &x.scale), (&first.y, &y.scale)])
        {
            quantity.unit = if quantity.unit.si == common.unit.si {
                common.unit.only(scale.clone())
            } else {
                quantity.unit.clone()
            };
        }
        let flag = if outcome.warnings.iter().any(|warning| !warning.is_note) { "* " } else { "" };
        let other = if (&own.x.label, &own.y.label) == (&first.x.label, &first.y.label) {
            String::new()
        } else {
            format!(" ({})", own.y.label)
        };
        canvas.text(
            &fitted(&format!("{flag}{}{other}", telling(&record.name, &names)), CELL.0 - 16.0),
            (left + 8.0, top + 12.0),
            Anchor::Start,
        );
        canvas.text(&main_value(step, outcome), (left + 8.0, top + 28.0), Anchor::Start);
        let within = Rectangle {
            left: left + MARGINS.left,
            right: left + CELL.0 - MARGINS.right,
            top: top + MARGINS.top,
            bottom: top + CELL.1 - MARGINS.bottom,
        };
        let frame =
            Frame { within, x: own.x_axis(3.0).sparse_ends(), y: own.y_axis(3.0).sparse_ends(), traces: own.traces };
        frame.label_x_ticks(&mut canvas, left + CELL.0);
        frame.paint(&mut canvas);
    }
    let (from, name) =
        (index * ROWS * COLUMNS, if index == 0 { "records".into() } else { format!("records-{}", index + 1) });
    let title = format!("Records {} to {}", from + 1, from + panels.len());
    let words = Plot { name, title, caption: caption.into(), tables: first.tables.clone(), ..Plot::default() };
    canvas.finish(words, (width, HEAD + panels.len().div_ceil(COLUMNS) as f64 * CELL.1), None)
}

/// A sweep is read from its own figure, and a lone record has its figures in full.
pub(super) fn sheets(step: &Step) -> Vec<Picture> {
    let mut records = digest::with_curves(step);
    if records.len() < 2 || step.records.iter().any(|record| !record.swept.is_empty()) {
        return Vec::new();
    }
    digest::sort_worst_first(&mut records);
    records.truncate(MOST_RECORDS);
    let panels = records
        .into_par_iter()
        .filter_map(|(record, outcome)| Some((record, outcome, small_plot(step, record, outcome)?)));
    let (panels, all) = (panels.collect::<Vec<_>>(), step.outcomes().count());
    let which =
        if panels.len() < all { format!("{} of the {all} records", panels.len()) } else { counted(all, "record") };
    let caption = format!("{which}, the worst first. * marks one with a warning, and hollow points were left out.");
    panels.par_chunks(ROWS * COLUMNS).enumerate().map(|(index, own)| sheet(step, own, index, &caption)).collect()
}
