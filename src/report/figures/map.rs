//! A step's leading value over its maps: a panel for each, with every pixel in its place, and one bar of colours.

use super::overviews::quantity;
use crate::grouping::grouped;
use crate::outcome::RMS_RESIDUAL;
use crate::pixel::Pixel;
use crate::report::drawing::{
    Anchor, Axis, Canvas, Frame, Picture, Plot, Point, Quantity, RIGHT, Rectangle, SHADES, Tile, WIDTH, fitted,
};
use crate::results::names::file_names;
use crate::results::{Record, Step};
use crate::statistics::{extent, largest_size, maximum, median, quantile};
use crate::text::{counted, label};

/// The room for the bar, and above and below each panel.
const HEAD: f64 = 84.0;
const ABOVE: f64 = 26.0;
const BELOW: f64 = 48.0;
/// The room for the labels of y.
const LEFT: f64 = 76.0;
/// A shorter axis has room for only two labels.
const ROOMY: f64 = 200.0;
/// Of so many pixels or more, this share at each end lies beyond the bar, so that a few wild ones do not make the rest one colour.
const MANY: usize = 100;
const TAIL: f64 = 0.01;

struct Panel<'a> {
    title: &'a str,
    /// Each with its value, which is NaN for a blank one.
    pixels: Vec<(Pixel, f64)>,
}

impl<'a> Panel<'a> {
    /// A pixel of several records shows its first.
    fn new(title: &'a str, records: &[&Record], value: impl Fn(&Record) -> f64) -> Self {
        let placed = records.iter().filter_map(|record| Some((record.pixel?, value(record))));
        let mut pixels = Vec::from_iter(placed.filter(|(pixel, _)| pixel.position.iter().all(|own| own.is_finite())));
        pixels.dedup_by_key(|(pixel, _)| pixel.position);
        // Curves that were taken at a list of places have no size, and get that of the usual step between them.
        let step =
            |[(a, _), (b, _)]: &[(Pixel, f64); 2]| (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1]);
        let usual = Some(0.5 * median(pixels.array_windows().map(step))).filter(|own| own.is_normal()).unwrap_or(1e-6);
        let sizes = pixels.iter_mut().flat_map(|(pixel, _)| &mut pixel.size);
        sizes.filter(|size| !(size.is_normal() && **size > 0.0)).for_each(|size| *size = usual);
        Self { title, pixels }
    }

    /// Along x and y, the least and the greatest that its pixels cover.
    fn ends(&self) -> [(f64, f64); 2] {
        [0, 1].map(|axis| {
            extent(self.pixels.iter().flat_map(|(Pixel { position, size, angle }, _)| {
                let reach = 0.5 * (size[axis] * angle.cos().abs() + size[1 - axis] * angle.sin().abs());
                [position[axis] - reach, position[axis] + reach]
            }))
        })
    }

    /// Its height in a frame of this width, which is square unless the map is much wider than high.
    fn height(&self, width: f64) -> f64 {
        let [across, up] = self.ends().map(|(low, high)| high - low);
        width * (up / across).clamp(0.4, 1.0)
    }

    fn paint(&self, canvas: &mut Canvas, step: &Step, shade: impl Fn(f64) -> usize, (outer, top): Point, width: f64) {
        let (ends, rooms, left) = (self.ends(), [width, self.height(width)], outer + LEFT);
        let scale = maximum([0, 1].map(|axis| (ends[axis].1 - ends[axis].0) / rooms[axis]));
        let ranges =
            [0, 1].map(|axis| [-0.5, 0.5].map(|side| 0.5 * (ends[axis].0 + ends[axis].1) + side * scale * rooms[axis]));
        let unit = step.ladder("", "m");
        let unit = unit.only(unit.at(0.3 * largest_size(ranges.as_flattened())));
        let [x, y] = [("x", 0), ("y", 1)].map(|(name, axis)| {
            let ticked = Axis::new(&Quantity::new(name, unit.clone(), false), ranges[axis].into_iter(), 4.0);
            if rooms[axis] < ROOMY { ticked.sparse_ends() } else { ticked }
        });
        let bottom = top + rooms[1];
        let place = |[across, up]: [f64; 2]| (left + x.share(across) * width, bottom - y.share(up) * rooms[1]);
        let frame = Frame {
            within: Rectangle { left, right: left + width, top, bottom },
            x: x.clone(),
            y: y.clone(),
            traces: Vec::new(),
        };
        frame.label_x_ticks(canvas, WIDTH);
        frame.paint(canvas);
        canvas.turned(&y.title, (outer + 11.0, 0.5 * (top + bottom)), Anchor::Middle, 90);
        let tile = |(Pixel { position: [across, up], size: [length, breadth], angle }, value): &(Pixel, f64)| {
            let end = |side: f64| place([across + side * length * angle.cos(), up + side * length * angle.sin()]);
            let breadth = width * (x.share(across + breadth) - x.share(*across));
            // A little more than its length leaves no seam in a grid that is turned.
            Tile { ends: [end(-0.51), end(0.51)], breadth, shade: shade(*value) }
        };
        canvas.tiles(self.pixels.iter().filter(|(_, value)| value.is_finite()).map(tile));
        canvas.text(&fitted(self.title, width + LEFT - 8.0), (left + width, top - 10.0), Anchor::End);
        canvas.text(&x.title, (left + 0.5 * width, bottom + 32.0), Anchor::Middle);
    }
}

fn paint_bar(canvas: &mut Canvas, bar: &Axis) {
    const LEVEL: f64 = 42.0;
    const BREADTH: f64 = 14.0;
    let across = |share: f64| LEFT + share * (RIGHT - 14.0 - LEFT);
    let tile = |shade: usize| Tile {
        ends: [shade, shade + 1].map(|edge| (across(edge as f64 / SHADES as f64), LEVEL)),
        breadth: BREADTH,
        shade,
    };
    canvas.tiles((0..SHADES).map(tile));
    canvas.text(&bar.title, (across(0.5), LEVEL - 18.0), Anchor::Middle);
    for (tick, text) in &bar.ticks {
        let at = across(bar.share(*tick));
        canvas.rules([[0.0, 4.0].map(|down| (at, LEVEL + 0.5 * BREADTH + down))]);
        canvas.text(text, (at, LEVEL + 22.0), Anchor::Middle);
    }
}

pub(in crate::report) fn map(step: &Step) -> Option<Picture> {
    let pixels = Vec::from_iter(step.records.iter().filter(|record| record.pixel.is_some()));
    let known = |record: &Record, name: &str| {
        record.value(name).filter(|estimate| !estimate.is_undetermined()).map_or(f64::NAN, |estimate| estimate.value)
    };
    // A joint fit's value is the same everywhere.
    let is_had = |name: &&str| !step.is_joint() && pixels.iter().any(|record| known(record, name).is_finite());
    let names = step.kind.all_outputs().filter(|output| !output.per_record).map(|output| output.name);
    let name = names.filter(|name| *name != RMS_RESIDUAL.name).find(is_had)?;
    let value = |record: &Record| known(record, name);
    let maps = grouped(pixels.iter().copied(), |record| &record.path);
    let titles = file_names(&Vec::from_iter(maps.iter().map(|(path, _)| path.to_string())));
    let panels = maps.iter().zip(&titles).map(|((_, records), title)| Panel::new(title, records, value));
    let panels = Vec::from_iter(panels.filter(|panel| !panel.pixels.is_empty()));
    let all = panels.iter().flat_map(|panel| &panel.pixels).map(|(_, value)| *value);
    let (count, mut values) = (all.clone().count(), Vec::from_iter(all.filter(|value| value.is_finite())));
    let tail = if values.len() >= MANY { TAIL } else { 0.0 };
    let log = values.iter().all(|value| *value > 0.0);
    let ends = values.first().copied().map(|_| [tail, 1.0 - tail].map(|share| quantile(&mut values, share)))?;
    let bar = Axis::new(&Quantity { log, ..quantity(step, name) }, ends.into_iter(), 4.0);
    let shade = |value: f64| ((bar.share_within(value) * SHADES as f64) as usize).min(SHADES - 1);

    let abreast = panels.len().min(2);
    let (pitch, title) = (WIDTH / abreast as f64, format!("Map of {}", label(name)));
    let width = pitch - LEFT - (WIDTH - RIGHT);
    let height = |row: &[Panel]| ABOVE + maximum(row.iter().map(|panel| panel.height(width))) + BELOW;
    let mut canvas = Canvas::default();
    canvas.text(if step.simulated { "simulated data" } else { "" }, (RIGHT, 10.0), Anchor::End);
    paint_bar(&mut canvas, &bar);
    let whole = panels.chunks(abreast).fold(HEAD, |top, row| {
        for (panel, place) in row.iter().zip(0..) {
            panel.paint(&mut canvas, step, shade, (f64::from(place) * pitch, top + ABOVE), width);
        }
        top + height(row)
    });
    let beyond = values.iter().filter(|value| !(0.0..=1.0).contains(&bar.share(**value))).count();
    let records = maps.iter().map(|(_, records)| records.len()).sum::<usize>();
    let caption = [
        Some(format!(
            "{} with a value. Absent, failed and undetermined pixels are blank.",
            counted(values.len(), "pixel")
        )),
        (beyond > 0).then(|| format!("The {beyond} beyond the bar have the colour of its end.")),
        (records > count).then(|| "A pixel with several records shows its first.".into()),
    ];
    let caption = Vec::from_iter(caption.into_iter().flatten()).join(" ");
    Some(canvas.finish(Plot { name: "map".into(), title, caption, ..Plot::default() }, (WIDTH, whole), None))
}
