//! Text, lines and panels as SVG. This is the only module that uses plotters, and it hands it only finite points.

use super::axis::Axis;
use super::trace::{Mark, Trace};
use crate::grouping::grouped;
use crate::outcome::Style;
use crate::text::clip;
use plotters::coord::Shift;
use plotters::prelude::*;
pub(super) use plotters::style::text_anchor::HPos;
use plotters::style::text_anchor::{Pos, VPos};
use std::cell::RefCell;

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

/// A dashed line is marked by this width, and dashed once the SVG is made: plotters would draw each dash alone.
const DASHED: f64 = 1.625;
/// plotters places things at whole numbers, so the drawing is made this many times larger than it is shown.
const FINE: f64 = 8.0;
pub(super) const WIDTH: f64 = 480.0;
pub(super) const RIGHT: f64 = 462.0;
const FONT: f64 = 13.5;

/// A generous width of one character. The viewer's font is not known.
pub(super) const LETTER: f64 = 0.6 * FONT;

pub(super) type Point = (f64, f64);

/// Drawing into a string cannot fail, so the results of drawing are not looked at.
pub(super) struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    /// SVG that goes over the rest, for what plotters would take many times the bytes to say.
    overlay: RefCell<String>,
}

/// A rectangle about the line between its `ends`, in one of the [`SHADES`].
pub(super) struct Tile {
    pub(super) ends: [Point; 2],
    pub(super) breadth: f64,
    pub(super) shade: usize,
}

/// The steps of a scale of colours. More could not be told apart.
pub(super) const SHADES: usize = 64;

/// From dark blue through green to yellow, evenly lighter, as viridis is.
fn shade(step: usize) -> RGBColor {
    const STOPS: [[f64; 3]; 5] =
        [[68.0, 1.0, 84.0], [59.0, 82.0, 139.0], [33.0, 145.0, 140.0], [94.0, 201.0, 98.0], [253.0, 231.0, 37.0]];
    let place = (step as f64 + 0.5) / SHADES as f64 * (STOPS.len() - 1) as f64;
    let [from, to] = [STOPS[place as usize], STOPS[place as usize + 1]];
    let [red, green, blue] = [0, 1, 2].map(|own| (from[own] + place.fract() * (to[own] - from[own])) as u8);
    RGBColor(red, green, blue)
}

/// The colours from this number on are the steps of that scale.
const FIRST_SHADE: usize = usize::MAX - SHADES;

/// The colour at a share of the scale, short of the yellow that would be lost on white.
pub(super) fn on_scale(share: f64) -> usize {
    FIRST_SHADE + (0.78 * share * SHADES as f64) as usize
}

fn ink(colour: usize) -> RGBColor {
    colour.checked_sub(FIRST_SHADE).map_or(COLOURS[colour % COLOURS.len()], shade)
}

fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

impl Canvas<'_> {
    pub(super) fn text(&self, text: &str, at: Point, anchor: HPos, upright: bool) {
        // plotters divides a font's size by 1.24.
        let font = ("sans-serif", 1.24 * FONT * FINE).into_font().transform(if upright {
            FontTransform::None
        } else {
            FontTransform::Rotate270
        });
        let _ =
            self.area.draw(&Text::new(clip(text, 60), fine(at), font.color(&INK).pos(Pos::new(anchor, VPos::Center))));
    }

    fn line(&self, points: &[Point], colour: RGBAColor, width: f64) {
        let _ = self.area.draw(&PathElement::new(
            points.iter().copied().map(fine).collect::<Vec<_>>(),
            colour.stroke_width((width * FINE) as u32),
        ));
    }

    /// Grey, or for a second sort of shade a pale yellow.
    pub(super) fn shade(&self, from: Point, to: Point, tint: usize) {
        let fill = if tint == 0 { INK.mix(0.09) } else { RGBColor(240, 228, 66).mix(0.2) };
        let _ = self.area.draw(&plotters::element::Rectangle::new([fine(from), fine(to)], fill.filled()));
    }

    /// Those of one shade and breadth are one path, which keeps a map of many pixels small.
    pub(super) fn tiles(&self, tiles: impl Iterator<Item = Tile>) {
        // The breadth is rounded up, so that no seam shows.
        for ((step, breadth), alike) in grouped(tiles, |tile| (tile.shade, (tile.breadth * FINE).ceil() as u32 + 1)) {
            let stretch = |tile: &Tile| {
                let [(x, y), (to_x, to_y)] = tile.ends.map(fine);
                format!("M{x} {y}l{} {}", to_x - x, to_y - y)
            };
            let RGBColor(red, green, blue) = shade(step);
            *self.overlay.borrow_mut() += &format!(
                "<path stroke=\"#{red:02x}{green:02x}{blue:02x}\" stroke-width=\"{breadth}\" shape-rendering=\"crispEdges\" fill=\"none\" d=\"{}\"/>\n",
                String::from_iter(alike.iter().map(stretch))
            );
        }
    }

    /// A mark below a point of an axis.
    pub(super) fn tick(&self, (x, y): Point) {
        self.line(&[(x, y), (x, y + 4.0)], INK.into(), 1.0);
    }

    /// Along a line, each pointing the way that it goes over a stretch of its own length.
    fn arrowheads(&self, points: &[Point], ink: RGBColor) {
        const LENGTH: f64 = 9.0;
        const LEAST_APART: f64 = 130.0;
        const MOST: f64 = 6.0;
        let apart = |(a, b): Point, (c, d): Point| (c - a).hypot(d - b);
        let mut corners: Vec<Point> = points.to_vec();
        corners.dedup_by(|later, kept| apart(*kept, *later) < LENGTH);
        let whole: f64 = corners.array_windows().map(|&[from, to]| apart(from, to)).sum();
        let every = whole / (whole / LEAST_APART).round().clamp(1.0, MOST);
        let mut gone = 0.5 * every;
        for &[from, to @ (x, y)] in corners.array_windows() {
            gone += apart(from, to);
            if gone >= every {
                gone -= every;
                let [across, down] = [x - from.0, y - from.1].map(|part| LENGTH * part / apart(from, to));
                let barb = |side: f64| (x - across + side * down, y - down - side * across);
                let _ = self.area.draw(&Polygon::new([to, barb(0.45), barb(-0.45)].map(fine), ink.filled()));
            }
        }
    }

    /// `size` is the radius of a point.
    pub(super) fn stroke(&self, points: &[Point], style: Style, colour: usize, size: f64) {
        let ink = ink(colour);
        match style {
            Style::SmallPoints => points
                .iter()
                .for_each(|&point| drop(self.area.draw(&Circle::new(fine(point), 1.6 * FINE, ink.mix(0.55).filled())))),
            Style::LargePoints => points.iter().for_each(|&point| {
                drop(self.area.draw(&Circle::new(fine(point), (size + 1.75) * FINE, ink.mix(0.75).filled())))
            }),
            Style::Points => points.iter().for_each(|&point| {
                drop(self.area.draw(&Circle::new(
                    fine(point),
                    size * FINE,
                    ink.mix(if size < 2.0 { 0.6 } else { 0.8 }).filled(),
                )))
            }),
            Style::Triangles => points.iter().for_each(|&(x, y)| {
                let corners = [(0.0, -1.4), (1.25, 0.8), (-1.25, 0.8), (0.0, -1.4)];
                self.line(&corners.map(|(across, down)| (x + size * across, y + size * down)), ink.mix(0.8), 0.75)
            }),
            Style::HollowPoints => points.iter().for_each(|&point| {
                drop(self.area.draw(&Circle::new(
                    fine(point),
                    (size + 0.25) * FINE,
                    ink.stroke_width((0.9 * FINE) as u32),
                )))
            }),
            Style::Crosses => points.iter().for_each(|&(x, y)| {
                [-4.0, 4.0]
                    .into_iter()
                    .for_each(|up| self.line(&[(x - 4.0, y - up), (x + 4.0, y + up)], ink.into(), 1.75))
            }),
            _ if points.len() == 1 => self.stroke(points, Style::Points, colour, 2.5),
            Style::Faint => self.line(points, ink.mix(0.5), 1.0),
            Style::Backdrop => self.line(points, INK.mix(0.22), 0.75),
            Style::Path => {
                self.line(points, ink.into(), 1.75);
                self.arrowheads(points, ink);
            }
            Style::Dashed => self.line(points, ink.into(), DASHED),
            Style::Line | Style::Stairs => self.line(points, ink.into(), 1.75),
        }
    }

    /// The title of y stands at `outer`, and its axis at `left`.
    pub(super) fn panel(
        &self,
        traces: &[Trace],
        (x, y): (&Axis, &Axis),
        [outer, left, right]: [f64; 3],
        (top, bottom): Point,
    ) {
        let (across, up) = (|share: f64| left + share * (right - left), |share: f64| bottom - share * (bottom - top));
        for (tick, text) in &y.ticks {
            let level = up(y.share(*tick));
            self.line(&[(left, level), (right, level)], INK.mix(if *tick == 0.0 { 0.35 } else { 0.08 }), 0.75);
            self.text(text, (left - 6.0, level), HPos::Right, true);
        }
        x.ticks.iter().for_each(|(tick, _)| self.tick((across(x.share(*tick)), bottom)));
        self.text(
            &clip(&y.title, ((bottom - top + 40.0) / (0.85 * LETTER)) as usize),
            (outer + 11.0, 0.5 * (top + bottom)),
            HPos::Center,
            false,
        );
        let is_shown = |point: &Mark| x.share(point.x).is_finite() && y.share(point.y).is_finite();
        let has_limits = |point: &Mark| {
            x.share(point.x).is_finite() && ![point.low, point.high].iter().any(|limit| y.share_within(*limit).is_nan())
        };
        let place = |point: &Mark, level: f64| (across(x.share_within(point.x)), up(y.share_within(level)));
        let crowd: usize = traces.iter().filter(|trace| trace.style.is_points()).map(|trace| trace.points.len()).sum();
        for trace in traces {
            let colour = ink(trace.colour);
            for run in trace.points.split(|point| !has_limits(point)).filter(|run| !run.is_empty()) {
                if trace.style.is_points() {
                    run.iter().for_each(|point| {
                        self.line(&[place(point, point.low), place(point, point.high)], colour.into(), 1.25)
                    });
                } else {
                    let outline = run
                        .iter()
                        .map(|point| place(point, point.low))
                        .chain(run.iter().rev().map(|point| place(point, point.high)));
                    let _ =
                        self.area.draw(&Polygon::new(outline.map(fine).collect::<Vec<_>>(), colour.mix(0.17).filled()));
                }
            }
        }
        // Lines go over points, so that a fit shows through dense data.
        let mut traces: Vec<&Trace> = traces.iter().collect();
        traces.sort_by_key(|trace| (trace.style != Style::Backdrop, !trace.style.is_points()));
        for trace in traces {
            if let Some(start) =
                trace.points.iter().find(|point| is_shown(point)).filter(|_| trace.style == Style::Path)
            {
                self.stroke(&[place(start, start.y)], Style::LargePoints, trace.colour, 3.0);
            }
            for run in trace.points.split(|point| !is_shown(point)).filter(|run| !run.is_empty()) {
                self.stroke(
                    &run.iter().map(|point| place(point, point.y)).collect::<Vec<_>>(),
                    trace.style,
                    trace.colour,
                    if crowd > 150 { 1.9 } else { 2.75 },
                );
            }
        }
        self.line(&[(left, top), (left, bottom), (right, bottom)], INK.into(), 1.0);
    }
}

/// An SVG of this height, with what `paint` draws.
pub(super) fn svg(title: &str, height: f64, paint: impl FnOnce(&Canvas)) -> String {
    let (mut svg, size) = (String::new(), fine((WIDTH, height)));
    let area = SVGBackend::with_string(&mut svg, (size.0 as u32, size.1 as u32)).into_drawing_area();
    let canvas = Canvas { area, overlay: RefCell::default() };
    let _ = canvas.area.fill(&WHITE);
    paint(&canvas);
    let _ = canvas.area.present();
    let overlay = canvas.overlay.take();
    drop(canvas);
    let (_, body) = svg.split_once('>').unwrap_or_default();
    let dashed = format!("stroke-width=\"{}\"", DASHED * FINE);
    let body = body.replace(&format!("{dashed} points"), &format!("{dashed} stroke-dasharray=\"48 32\" points"));
    let body = body.replace("</svg>", &format!("{overlay}</svg>"));
    let title = maud::html! { title { (clip(title, 200)) } }.into_string();
    let size = format!(r#"width="{WIDTH}" height="{height:.0}" viewBox="0 0 {} {:.0}""#, WIDTH * FINE, height * FINE);
    format!(r#"<svg {size} stroke-linejoin="round" role="img" xmlns="http://www.w3.org/2000/svg">{title}{body}"#)
}
