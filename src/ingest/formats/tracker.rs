//! Tracker's `.trk`, and its archive `.trz`: marks in image pixels, with the axes and the clock that turn them into data.

use super::archive::Archive;
use super::columns::{Columns, ONLY};
use super::format::{Format, Input, begins_with_mention, trimmed};
use super::xml::{Node, children, text, with_root};
use crate::error::Limit;
use crate::error::{Error, Result};
use crate::ingest::{Layout, Remark, Table, limits};
use std::collections::BTreeMap;

pub(super) struct Tracker;

fn is_trk(name: &str) -> bool {
    name.to_lowercase().ends_with(".trk") && !name.starts_with("__MACOSX")
}

impl Format for Tracker {
    fn name(&self) -> Option<&'static str> {
        Some("Tracker")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        trimmed(bytes).starts_with(b"<") && begins_with_mention(bytes, "TrackerPanel")
            || Archive::of(bytes).is_some_and(|archive| archive.names().any(|(_, name)| is_trk(&name)))
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        let mut tables: Vec<Table> = Vec::new();
        if let Some(mut archive) = Archive::of(input.bytes) {
            let paths = archive.names().filter(|(_, path)| is_trk(path));
            let paths = Vec::from_iter(paths.map(|(number, path)| (number, path.into_owned())));
            Limit::new(10_000, "Tracker files in an archive", "Save fewer in each.").check(paths.len())?;
            for (number, path) in paths {
                let whole = &path[..path.len() - ".trk".len()];
                let stem = whole.rsplit('/').next().filter(|stem| tables.iter().all(|table| table.name != *stem));
                let bytes = archive.part(number)?;
                tables.extend(with_root(&bytes, |panel| table(input, stem.unwrap_or(whole), panel))?);
            }
        } else {
            tables.extend(with_root(input.bytes, |panel| table(input, ONLY, panel))?);
        }
        let unmarked =
            || Error::new("no point mass is marked in this Tracker file").advice("Track one, and save the file again.");
        if tables.is_empty() { Err(unmarked()) } else { Ok(tables) }
    }
}

fn property<'a, 'b>(object: Node<'a, 'b>, name: &str) -> Option<Node<'a, 'b>> {
    children(object, "property").find(|property| property.attribute("name") == Some(name))
}

fn object<'a, 'b>(holder: Node<'a, 'b>, name: &str) -> Option<Node<'a, 'b>> {
    children(property(holder, name)?, "object").next()
}

fn number(object: Option<Node>, name: &str) -> Option<f64> {
    text(property(object?, name)?).parse().ok().filter(|number: &f64| number.is_finite())
}

/// The entries of an object's `framedata`, by frame.
fn by_frame<'a, 'b>(object: Option<Node<'a, 'b>>) -> BTreeMap<u32, Node<'a, 'b>> {
    let entries = object
        .and_then(|object| property(object, "framedata"))
        .into_iter()
        .flat_map(|array| children(array, "property"));
    entries
        .filter_map(|entry| {
            Some((entry.attribute("name")?.trim_matches(['[', ']']).parse().ok()?, children(entry, "object").next()?))
        })
        .collect()
}

/// A mark in the units of the axes that hold in its frame. In the image y runs down, and along the axes up.
fn placed(mark: Node, axes: Option<Node>) -> Option<[f64; 2]> {
    let setting = |name: &str, default: f64| number(axes, name).unwrap_or(default);
    let (across, down) =
        (number(Some(mark), "x")? - setting("xorigin", 0.0), number(Some(mark), "y")? - setting("yorigin", 0.0));
    let (sine, cosine) = setting("angle", 0.0).to_radians().sin_cos();
    Some(
        [across * cosine - down * sine, -(across * sine + down * cosine)].map(|length| length / setting("xscale", 1.0)),
    )
}

/// How many mean frames after the clip's `start` each frame is, up to the `last` that is marked. A video's frames may be
/// uneven, and Tracker then stretches their own times so that those from `start` to `end` have the mean `delta_t`.
fn ticks(clip: Option<Node>, start: u32, end: u32, last: u32) -> impl Fn(u32) -> f64 {
    let listed =
        clip.and_then(|clip| property(property(object(clip, "video")?, "start_times")?, "array")).map_or("", text);
    let times =
        listed.trim_matches(['{', '}']).split(',').map(|time| time.trim().parse().ok()).collect::<Option<Vec<f64>>>();
    let times =
        times.filter(|times| times.len() > last as usize && times.is_sorted_by(|a, b| a < b)).unwrap_or_default();
    let (start, end) = (start as usize, times.len().saturating_sub(1).min(end as usize));
    let mean = (end > start).then(|| (times[end] - times[start]) / (end - start) as f64);
    move |frame| mean.map_or(f64::from(frame) - start as f64, |mean| (times[frame as usize] - times[start]) / mean)
}

fn table(input: Input, name: &str, panel: Node) -> Result<Option<Table>> {
    let (clip, axes) = (object(panel, "videoclip"), by_frame(object(panel, "coords")));
    let [start, step, steps] = [("startframe", 0.0), ("stepsize", 1.0), ("stepcount", f64::INFINITY)]
        .map(|(name, default)| number(clip, name).unwrap_or(default) as u32);
    let step = step.max(1);
    let is_in_clip =
        |frame: &u32| frame.checked_sub(start).is_some_and(|since| since % step == 0 && since / step < steps);
    let tracks = property(panel, "tracks")
        .into_iter()
        .flat_map(|tracks| children(tracks, "property"))
        .flat_map(|item| children(item, "object"));
    let masses = tracks.filter(|track| track.attribute("class").is_some_and(|class| class.ends_with(".PointMass")));
    let of_mass = |mass: Node| {
        let in_force = |frame: u32| axes.range(..=frame).next_back().or(axes.first_key_value()).map(|(_, axes)| *axes);
        let marks = by_frame(Some(mass)).into_iter().filter(|(frame, _)| is_in_clip(frame));
        let places: BTreeMap<u32, [f64; 2]> =
            marks.filter_map(|(frame, mark)| Some((frame, placed(mark, in_force(frame))?))).collect();
        (property(mass, "name").map_or("mass", text).to_string(), places)
    };
    let masses: Vec<_> = masses.map(of_mass).filter(|(_, places)| !places.is_empty()).collect();
    let frames = || masses.iter().flat_map(|(_, places)| places.keys().copied());
    let Some((first, last)) = frames().min().zip(frames().max()) else { return Ok(None) };
    let rows = ((last - first) / step) as usize + 1;
    limits::FRAMES.check(rows).and(limits::CELLS.check(2 * rows * masses.len()))?;
    let (mut columns, frame) = (Columns::new(input.name, name, rows)?, |row: usize| first + step * row as u32);
    match number(object(panel, "clipcontrol"), "delta_t") {
        Some(tick) => {
            let zero = number(clip, "starttime").unwrap_or(0.0);
            let ticks = ticks(clip, start, start.saturating_add(steps.saturating_sub(1).saturating_mul(step)), last);
            let unit = property(panel, "time_unit").map(text).filter(|unit| !unit.is_empty()).unwrap_or("s");
            columns.add("", "t", Some(unit), |row| 1e-3 * (zero + ticks(frame(row)) * tick))?
        }
        None => columns.add("", "frame", None, |row| frame(row).into())?,
    }
    let is_calibrated = axes.values().any(|axes| number(Some(*axes), "xscale").is_some_and(|scale| scale != 1.0));
    let named = property(panel, "length_unit").map(text).filter(|unit| !unit.is_empty());
    for (mass, places) in &masses {
        for (axis, coordinate) in ["x", "y"].into_iter().enumerate() {
            let place = |row: usize| places.get(&frame(row)).map_or(f64::NAN, |place| place[axis]);
            columns.add(mass, coordinate, if is_calibrated { named } else { Some("px") }, place)?;
        }
    }
    let relative = property(panel, "referenceframe").map(|mass| {
        Remark::Assumed(format!(
            "positions are in the fixed axes, though Tracker shows them relative to `{}`",
            text(mass)
        ))
    });
    Ok(columns.finish().map(|table| Table {
        layout: Layout::Tracker,
        remarks: relative.into_iter().collect(),
        ..table
    }))
}
