//! The figure of whole tests, with the rows that were used in colour and their phases named.

use crate::grouping::grouped;
use crate::outcome::Style;
use crate::report::drawing::{
    Anchor, Axis, Canvas, Frame, GREY, Mark, Pen, Picture, Plot, Quantity, RIGHT, Rectangle, Source, Trace, WIDTH, dot,
    fitted, thinned, width_of,
};
use crate::results::{Overview, OverviewChannel, Step};
use crate::statistics::extent;
use crate::text::label;

const USED: usize = 0;
pub(in crate::report) const STRUCK: usize = 5;
const LEFT: f64 = 80.0;
const LINE: f64 = 17.0;
const STRIP: f64 = 84.0;
const BETWEEN: f64 = 12.0;

/// Each row's place from 0 to 1. Unless it `is_even`, a phase is as wide as the root of its rows, so that a long hold leaves room for a ramp.
fn positions(overview: &Overview, is_even: bool) -> Vec<f64> {
    let mut widths = vec![0.0; overview.is_used.len()];
    overview.phases.iter().for_each(|(.., rows)| {
        widths[rows.clone()].fill(if is_even { 1.0 } else { (rows.len() as f64).sqrt().recip() })
    });
    let (total, mut sum) = (widths.iter().sum::<f64>(), 0.0);
    let middle = |width: f64| {
        sum += width;
        (sum - 0.5 * width) / total
    };
    widths.into_iter().map(middle).collect()
}

fn strip(step: &Step, panel: &Panel, channel: &OverviewChannel) -> (Axis, Vec<Trace>) {
    /// Positive numbers that span this ratio are drawn on a logarithmic axis.
    const WIDE: f64 = 100.0;
    const MOST_POINTS: usize = 1200;
    const MOST_PHASES_IN_DOTS: usize = 60;
    let Panel { overview, positions, most_dots, .. } = panel;
    let known = || channel.numbers.iter().copied().filter(|number| number.is_finite());
    let (least, most) = extent(known().filter(|number| *number > 0.0));
    let is_probe = ["m", "N"].contains(&&*channel.unit);
    let log = !is_probe && most > WIDE * least && 5 * known().filter(|number| *number <= 0.0).count() < known().count();
    let name = match &*channel.name {
        "displacement" => "Travel".into(),
        "storage_modulus" => "G′".into(),
        "shear_rate" => "Rate".into(),
        "frequency" => "ω".into(),
        name => label(name),
    };
    let mut axis = Axis::new(&Quantity::new(name, step.ladder(&channel.name, &channel.unit), log), known(), 2.5);
    let every = axis.ticks.len().div_ceil(4).max(1);
    axis.ticks = axis.ticks.into_iter().step_by(every).collect();
    // Thinned phase by phase, so that a short one keeps its shape.
    let share = MOST_POINTS.div_ceil(overview.phases.len()).max(4);
    let trace = |pen: Pen, rows: &[usize]| Trace {
        pen,
        points: rows
            .iter()
            .map(|&row| Mark { line: overview.lines[row], ..dot(positions[row], channel.numbers[row]) })
            .collect(),
        source: Source {
            name: overview.title.clone(),
            file: overview.file.as_str().into(),
            column: channel.name.clone(),
        },
    };
    let mut traces = Vec::new();
    for (.., rows) in overview.phases.iter().step_by(overview.phases.len().div_ceil(MOST_POINTS)) {
        let style = if rows.len() > *most_dots || overview.phases.len() > MOST_PHASES_IN_DOTS {
            Style::Line
        } else {
            Style::Points
        };
        let kept: Vec<usize> = thinned(rows.len(), share, |index| channel.numbers[rows.start + index])
            .into_iter()
            .map(|index| rows.start + index)
            .collect();
        for run in kept.chunk_by(|&a, &b| overview.is_used[a] == overview.is_used[b]) {
            traces.push(trace(Pen::new(style, if overview.is_used[run[0]] { USED } else { GREY }), run));
        }
    }
    traces.extend(panel.struck.first().map(|_| trace(Pen::new(Style::Crosses, STRUCK), &panel.struck)));
    (axis, traces)
}

/// Lines that give the numbers of the phases of each name.
fn key(overview: &Overview) -> Vec<String> {
    const MOST_NUMBERS: usize = 4;
    const LINE_LENGTH: usize = 58;
    let mut lines: Vec<String> = Vec::new();
    for (name, alike) in grouped(overview.phases.iter().filter(|(number, ..)| *number > 0), |(_, name, _)| *name) {
        let numbers: Vec<String> = alike.iter().take(MOST_NUMBERS).map(|(number, ..)| number.to_string()).collect();
        let entry = format!("{}{} {name}", numbers.join(", "), if alike.len() > MOST_NUMBERS { "…" } else { "" });
        match lines.last_mut().filter(|line| line.chars().count() + entry.chars().count() + 3 <= LINE_LENGTH) {
            Some(line) => *line += &format!(" · {entry}"),
            None => lines.push(entry),
        }
    }
    lines
}

pub(in crate::report) struct Panel<'a> {
    overview: &'a Overview,
    pub(in crate::report) positions: Vec<f64>,
    /// Empty if every phase has room for its name.
    key: Vec<String>,
    /// Where its frames end.
    right: f64,
    /// A longer phase is drawn as a line.
    pub(in crate::report) most_dots: usize,
    /// The rows to cross out.
    pub(in crate::report) struck: Vec<usize>,
}

/// A phase of the number 0 is not counted.
fn numbered(number: usize, name: &str) -> String {
    if number == 0 { name.into() } else { format!("{number} {name}") }
}

impl<'a> Panel<'a> {
    pub(in crate::report) fn new(overview: &'a Overview, right: f64, is_even: bool) -> Self {
        let mut panel = Self {
            overview,
            positions: positions(overview, is_even),
            key: Vec::new(),
            right,
            most_dots: 60,
            struck: Vec::new(),
        };
        if panel.spans().any(|(number, name, from, to)| number > 0 && !fits(&numbered(number, name), to - from)) {
            panel.key = key(overview);
        }
        panel
    }

    fn axis() -> Axis {
        let mut axis = Axis::new(&Quantity::default(), [0.04, 0.96].into_iter(), 1.0);
        axis.ticks.clear();
        axis
    }

    /// The position between a row and the one before it.
    pub(in crate::report) fn edge(&self, row: usize) -> f64 {
        let between = |own: &f64| row.checked_sub(1).map_or(0.0, |before| 0.5 * (own + self.positions[before]));
        self.positions.get(row).map_or(1.0, between)
    }

    /// Each phase's number, name and edges in the drawing.
    fn spans(&self) -> impl Iterator<Item = (usize, &str, f64, f64)> {
        let axis = Self::axis();
        let edge = move |row: usize| LEFT + axis.share(self.edge(row)) * (self.right - LEFT);
        self.overview.phases.iter().map(move |(number, name, rows)| (*number, *name, edge(rows.start), edge(rows.end)))
    }

    pub(in crate::report) fn height(&self) -> f64 {
        (2.6 + self.key.len() as f64) * LINE + self.overview.channels.len() as f64 * (STRIP + BETWEEN)
    }

    pub(in crate::report) fn paint(&self, canvas: &mut Canvas, step: &Step, top: f64) {
        /// Rules that are closer than this would hide the data.
        const LEAST_APART: f64 = 5.0;
        canvas.text(&fitted(&self.overview.title, self.right - 8.0), (8.0, top + 0.5 * LINE), Anchor::Start);
        let mut level = top + LINE + BETWEEN;
        for channel in &self.overview.channels {
            for (.., to) in self.spans().filter(|(.., from, to)| to - from >= LEAST_APART) {
                canvas.stroke(&[(to, level), (to, level + STRIP)], Pen::new(Style::Faint, GREY), 0.0);
            }
            let (axis, traces) = strip(step, self, channel);
            canvas.turned(&fitted(&axis.title, STRIP + BETWEEN - 2.0), (11.0, level + 0.5 * STRIP), Anchor::Middle, 90);
            let within = Rectangle { left: LEFT, right: self.right, top: level, bottom: level + STRIP };
            Frame { within, x: Self::axis(), y: axis, traces }.paint(canvas);
            level += STRIP + BETWEEN;
        }
        for (number, name, from, to) in self.spans() {
            if let Some(text) =
                [numbered(number, name), number.to_string()].iter().find(|text| *text != "0" && fits(text, to - from))
            {
                canvas.text(text, (0.5 * (from + to), level), Anchor::Middle);
            }
        }
        self.key
            .iter()
            .zip(1..)
            .for_each(|(line, index)| canvas.text(line, (self.right, level + f64::from(index) * LINE), Anchor::End));
    }
}

fn fits(text: &str, width: f64) -> bool {
    width_of(text) + 2.0 <= width
}

/// Returns its height.
pub(in crate::report) fn legend(canvas: &mut Canvas, step: &Step, right: f64) -> f64 {
    for (text, colour, across) in [("used", USED, 14.0), ("not used", GREY, 80.0)] {
        canvas.stroke(&[(across, 10.0)], Pen::new(Style::Points, colour), 3.0);
        canvas.text(text, (across + 10.0, 10.0), Anchor::Start);
    }
    canvas.text(if step.simulated { "simulated data" } else { "" }, (right, 10.0), Anchor::End);
    LINE + 6.0
}

pub(super) fn used(step: &Step) -> Option<Picture> {
    let (overviews, count) = &step.overviews;
    let panels: Vec<Panel> = overviews
        .iter()
        .filter(|overview| !overview.channels.is_empty())
        .map(|overview| Panel::new(overview, RIGHT, false))
        .collect();
    panels.first()?;
    let mut canvas = Canvas::default();
    let top = legend(&mut canvas, step, RIGHT);
    let height = panels.iter().fold(top, |top, panel| {
        panel.paint(&mut canvas, step, top);
        top + panel.height()
    });
    let shown = if *count > panels.len() {
        format!(" Of {count} such tests, {} are shown.", panels.len())
    } else {
        String::new()
    };
    let caption = format!("Each whole test in the order of its rows, with long phases shortened.{shown}");
    let plot = Plot {
        name: "used".into(),
        title: "Rows used".into(),
        caption,
        tables: vec![crate::outcome::MAIN],
        ..Plot::default()
    };
    Some(canvas.finish(plot, (WIDTH, height), None))
}
