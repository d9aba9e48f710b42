//! Draws a plot as SVG. This is the only module that uses plotters, and it hands it only finite points within the frame.

use super::axis::{Axis, Quantity};
use crate::error::clip;
use crate::steps::figure::Style;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Okabe and Ito's palette, which is safe for colour blindness, without its yellow.
pub(super) const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];
/// The index of black, for what belongs to no one record.
pub(super) const NEUTRAL: usize = 6;
const INK: RGBColor = RGBColor(40, 40, 40);
/// plotters places things at whole numbers, so the drawing is made this many times larger than it is shown.
const FINE: f64 = 8.0;
const WIDTH: f64 = 480.0;
const RIGHT: f64 = 462.0;
const FONT: f64 = 13.5;
/// A generous width of one character. The viewer's font is not known.
const LETTER: f64 = 0.6 * FONT;
const LINE_HEIGHT: f64 = 18.0;

#[derive(Clone)]
pub(super) struct Trace {
    pub(super) style: Style,
    pub(super) colour: usize,
    /// x and y, then the limits of y's band or bar, which may be NaN.
    pub(super) points: Vec<[f64; 4]>,
}

#[derive(Clone, Default)]
pub(super) struct Plot {
    pub(super) name: String,
    pub(super) title: String,
    pub(super) caption: String,
    pub(super) x: Quantity,
    pub(super) y: Quantity,
    pub(super) residual: Quantity,
    pub(super) traces: Vec<Trace>,
    pub(super) residuals: Vec<Trace>,
    pub(super) legend: Vec<(String, Style, usize)>,
    pub(super) simulated: bool,
}

type Point = (f64, f64);

/// Drawing into a string cannot fail, so the results of drawing are not looked at.
struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

impl Canvas<'_> {
    fn text(&self, text: &str, at: Point, anchor: HPos, upright: bool) {
        // plotters divides a font's size by 1.24.
        let font = ("sans-serif", 1.24 * FONT * FINE).into_font().transform(if upright {
            FontTransform::None
        } else {
            FontTransform::Rotate270
        });
        let _ = self.0.draw(&Text::new(
            clip(text, 60).replace(['\u{fffe}', '\u{ffff}'], " "),
            fine(at),
            font.color(&INK).pos(Pos::new(anchor, VPos::Center)),
        ));
    }

    fn line(&self, points: &[Point], colour: RGBAColor, width: f64) {
        let _ = self.0.draw(&PathElement::new(
            points.iter().copied().map(fine).collect::<Vec<_>>(),
            colour.stroke_width((width * FINE) as u32),
        ));
    }

    /// `size` is the radius of a point.
    fn stroke(&self, points: &[Point], style: Style, colour: RGBColor, size: f64) {
        /// A dashed line is marked by this width, and dashed once the SVG is made: plotters would draw each dash alone.
        const DASHED: f64 = 1.625;
        match style {
            Style::Points => points.iter().for_each(|&point| {
                drop(self.0.draw(&Circle::new(
                    fine(point),
                    size * FINE,
                    colour.mix(if size < 2.0 { 0.6 } else { 0.8 }).filled(),
                )))
            }),
            _ if points.len() == 1 => self.stroke(points, Style::Points, colour, 2.5),
            Style::Faint => self.line(points, colour.mix(0.5), 1.0),
            Style::Dashed => self.line(points, colour.into(), DASHED),
            Style::Line | Style::Stairs => self.line(points, colour.into(), 1.75),
        }
    }

    fn panel(&self, traces: &[Trace], (x, y): (&Axis, &Axis), left: f64, (top, bottom): Point) {
        let (across, up) = (|share: f64| left + share * (RIGHT - left), |share: f64| bottom - share * (bottom - top));
        for (tick, text) in &y.ticks {
            let level = up(y.share(*tick));
            self.line(&[(left, level), (RIGHT, level)], INK.mix(if *tick == 0.0 { 0.35 } else { 0.08 }), 0.75);
            self.text(text, (left - 6.0, level), HPos::Right, true);
        }
        x.ticks.iter().for_each(|(tick, _)| {
            self.line(&[(across(x.share(*tick)), bottom), (across(x.share(*tick)), bottom + 4.0)], INK.into(), 1.0)
        });
        self.text(
            &clip(&y.title, ((bottom - top + 40.0) / (0.85 * LETTER)) as usize),
            (11.0, 0.5 * (top + bottom)),
            HPos::Center,
            false,
        );
        let is_shown = |point: &[f64; 4], column: usize| {
            x.share(point[0]).is_finite()
                && !y.share_within(point[column]).is_nan()
                && (column > 1 || y.share(point[1]).is_finite())
        };
        let place =
            |point: &[f64; 4], column: usize| (across(x.share_within(point[0])), up(y.share_within(point[column])));
        let crowd: usize =
            traces.iter().filter(|trace| trace.style == Style::Points).map(|trace| trace.points.len()).sum();
        for trace in traces {
            let colour = COLOURS[trace.colour % COLOURS.len()];
            for run in
                trace.points.split(|point| !is_shown(point, 2) || !is_shown(point, 3)).filter(|run| !run.is_empty())
            {
                if trace.style == Style::Points {
                    run.iter().for_each(|point| self.line(&[place(point, 2), place(point, 3)], colour.into(), 1.25));
                } else {
                    let outline =
                        run.iter().map(|point| place(point, 2)).chain(run.iter().rev().map(|point| place(point, 3)));
                    let _ =
                        self.0.draw(&Polygon::new(outline.map(fine).collect::<Vec<_>>(), colour.mix(0.17).filled()));
                }
            }
        }
        // Lines go over points, so that a fit shows through dense data.
        let (dots, lines): (Vec<&Trace>, Vec<&Trace>) = traces.iter().partition(|trace| trace.style == Style::Points);
        for trace in dots.into_iter().chain(lines) {
            for run in trace.points.split(|point| !is_shown(point, 1)).filter(|run| !run.is_empty()) {
                self.stroke(
                    &run.iter().map(|point| place(point, 1)).collect::<Vec<_>>(),
                    trace.style,
                    COLOURS[trace.colour % COLOURS.len()],
                    if crowd > 150 { 1.9 } else { 2.75 },
                );
            }
        }
        self.line(&[(left, top), (left, bottom), (RIGHT, bottom)], INK.into(), 1.0);
    }
}

impl Plot {
    /// The y values that set the range. A band may stretch it only so far, or it would flatten the data.
    fn heights(traces: &[Trace], log: bool) -> Vec<f64> {
        let scaled = |value: f64| if log { value.ln() } else { value };
        let points = || traces.iter().flat_map(|trace| &trace.points).filter(|point| point[0].is_finite());
        let (low, high) =
            crate::signal::statistics::extent(points().map(|point| scaled(point[1])).filter(|value| value.is_finite()));
        let reach = if log { (high - low).max(2.0) } else { (high - low).max(high.abs()).max(low.abs()) };
        points()
            .flat_map(|point| [point[1], point[2], point[3]])
            .filter(|value| (low - reach..=high + reach).contains(&scaled(*value)))
            .collect()
    }

    /// Where each entry of the legend starts, above the frame and so clear of the data.
    fn legend_places(&self) -> Vec<Point> {
        let mut next = (8.0, if self.simulated { 10.0 + LINE_HEIGHT } else { 10.0 });
        let place = |(label, ..): &(String, Style, usize)| {
            let width = 36.0 + 0.92 * LETTER * label.chars().count().min(48) as f64;
            let start = if next.0 + width > WIDTH && next.0 > 8.0 { (8.0, next.1 + LINE_HEIGHT) } else { next };
            next = (start.0 + width, start.1);
            start
        };
        self.legend.iter().map(place).collect()
    }

    pub(super) fn svg(&self) -> String {
        let y = Axis::new(&self.y, Self::heights(&self.traces, self.y.log).into_iter(), 5.0);
        let residual = Axis::new(
            &self.residual,
            Self::heights(&self.residuals, false).into_iter().flat_map(|height| [height, -height]),
            5.0,
        )
        .sparse();
        let xs = || {
            self.traces
                .iter()
                .flat_map(|trace| &trace.points)
                .filter(|point| y.share(point[1]).is_finite())
                .map(|point| point[0])
        };
        let longest =
            |axis: &Axis| axis.ticks.iter().map(|(_, text)| text.chars().count().min(24)).max().unwrap_or(1) as f64;
        let left = 32.0 + LETTER * longest(&y).max(if self.residuals.is_empty() { 0.0 } else { longest(&residual) });
        let is_crowded = |axis: &Axis| (longest(axis) + 1.0) * LETTER * axis.ticks.len() as f64 > RIGHT - left;
        let x = [5.0, 3.0]
            .map(|wanted| Axis::new(&self.x, xs(), wanted))
            .into_iter()
            .find(|axis| !is_crowded(axis))
            .unwrap_or_else(|| Axis::new(&self.x, xs(), 2.0));
        let places = self.legend_places();
        let top = places.last().map_or(if self.simulated { 24.0 } else { 12.0 }, |(_, level)| level + 16.0);
        let bottom = top + if self.residuals.is_empty() { 260.0 } else { 330.0 };
        let height = bottom + if is_crowded(&x) { 16.0 + LETTER * longest(&x) } else { 46.0 };

        let mut svg = String::new();
        {
            let size = fine((WIDTH, height));
            let canvas = Canvas(SVGBackend::with_string(&mut svg, (size.0 as u32, size.1 as u32)).into_drawing_area());
            let _ = canvas.0.fill(&WHITE);
            if self.simulated {
                canvas.text("simulated data", (RIGHT, 10.0), HPos::Right, true);
            }
            for ((label, style, colour), (across, level)) in self.legend.iter().zip(places) {
                let sample = if *style == Style::Points {
                    vec![(across + 12.0, level)]
                } else {
                    vec![(across, level), (across + 20.0, level)]
                };
                canvas.stroke(&sample, *style, COLOURS[colour % COLOURS.len()], 3.0);
                canvas.text(&clip(label, 48), (across + 24.0, level), HPos::Left, true);
            }
            if self.residuals.is_empty() {
                canvas.panel(&self.traces, (&x, &y), left, (top, bottom));
            } else {
                canvas.panel(&self.traces, (&x, &y), left, (top, bottom - 105.0));
                canvas.panel(&self.residuals, (&x, &residual), left, (bottom - 82.0, bottom));
            }
            for (tick, text) in &x.ticks {
                let across = left + x.share(*tick) * (RIGHT - left);
                if is_crowded(&x) {
                    canvas.text(&clip(text, 24), (across, bottom + 8.0), HPos::Right, false);
                } else {
                    canvas.text(
                        text,
                        (across.min(WIDTH - 0.5 * LETTER * text.chars().count() as f64), bottom + 14.0),
                        HPos::Center,
                        true,
                    );
                }
            }
            canvas.text(&x.title, (0.5 * (left + RIGHT), height - 12.0), HPos::Center, true);
            let _ = canvas.0.present();
        }
        let body = svg
            .split_once('>')
            .map_or("", |(_, body)| body)
            .replace("stroke-width=\"13\" points", "stroke-width=\"13\" stroke-dasharray=\"48 32\" points");
        let title = maud::html! { title { (clip(&self.title, 200)) } }.into_string();
        let size =
            format!(r#"width="{WIDTH}" height="{height:.0}" viewBox="0 0 {} {:.0}""#, WIDTH * FINE, height * FINE);
        format!(r#"<svg {size} stroke-linejoin="round" role="img" xmlns="http://www.w3.org/2000/svg">{title}{body}"#)
    }
}
