//! SLEAP's analysis file: arrays over tracks, nodes and frames, with their axes in any order.

use super::numbers::{bytes, stored};
use crate::error::Result;
use crate::ingest::formats::columns::{Columns, ONLY};
use crate::ingest::formats::format::{Input, damaged};
use crate::ingest::formats::number::Number;
use crate::ingest::{Table, limits};
use hdf5_reader::group::Group;
use hdf5_reader::{Attribute, Dataset};

/// The order in which an [`Array`] is asked, which is also the usual order in the file.
const AXES: [&str; 4] = ["track", "xy", "node", "frame"];

struct Array {
    bytes: Vec<u8>,
    number: Number,
    /// For each of [`AXES`], its length and the bytes from one entry to the next. An axis that it lacks has one entry.
    axes: [(usize, usize); 4],
}

fn stated_order(dataset: &Dataset) -> Option<Vec<String>> {
    serde_json::from_str(&dataset.attribute("dims").ok()?.read_string().ok()?).ok()
}

impl Array {
    fn new(dataset: &Dataset, order: &[String]) -> Result<Self> {
        let (shape, unknown) = (dataset.shape(), || damaged(format!("`{}` is no array of tracks", dataset.name())));
        if shape.len() != order.len() || order.iter().any(|name| !AXES.contains(&name.as_str())) || shape.contains(&0) {
            return Err(unknown());
        }
        let (number, bytes) = (stored(dataset.dtype()).ok_or_else(unknown)?, bytes(dataset)?);
        let stride = |place: usize| shape[place + 1..].iter().product::<u64>() as usize * number.size;
        let axis = |name| {
            order.iter().position(|own| own == name).map_or((1, 0), |place| (shape[place] as usize, stride(place)))
        };
        Ok(Self { bytes, number, axes: AXES.map(axis) })
    }

    fn at(&self, indices: [usize; 4]) -> f64 {
        self.number.at(&self.bytes, indices.iter().zip(self.axes).map(|(index, (_, stride))| index * stride).sum())
    }
}

pub(super) fn table(input: Input, root: &Group) -> Result<Option<Table>> {
    let tracks = root.dataset("tracks").map_err(damaged)?;
    let is_false = |flag: Attribute| flag.raw_data.iter().all(|byte| *byte == 0);
    let usual = if root.attribute("transpose").is_ok_and(is_false) { ["frame", "node", "xy", "track"] } else { AXES };
    let order = stated_order(&tracks).unwrap_or_else(|| usual.map(String::from).into());
    let (places, less_xy): (_, Vec<String>) =
        (Array::new(&tracks, &order)?, order.iter().filter(|name| *name != "xy").cloned().collect());
    let scores = root
        .dataset("point_scores")
        .ok()
        .map(|own| Array::new(&own, &stated_order(&own).unwrap_or(less_xy)))
        .transpose()?;
    let [track_names, node_names] = ["track_names", "node_names"]
        .map(|name| root.dataset(name).and_then(|names| names.read_strings()).unwrap_or_default());
    let [tracks, coordinates, nodes, frames] = places.axes.map(|(length, _)| length);
    limits::FRAMES.check(frames)?;
    let mut columns = Columns::new(input.name, ONLY, frames)?;
    columns.add("", "frame", None, |frame| frame as f64)?;
    for (track, node) in (0..tracks).flat_map(|track| (0..nodes).map(move |node| (track, node))) {
        let is_seen = |frame: usize| places.at([track, 0, node, frame]).is_finite();
        if !(0..frames).any(is_seen) {
            continue;
        }
        let name = |names: &[String], index: usize| names.get(index).filter(|name| !name.is_empty()).cloned();
        let animal = name(&track_names, track).or((tracks > 1).then(|| (track + 1).to_string()));
        let point = animal
            .into_iter()
            .chain([name(&node_names, node).unwrap_or((node + 1).to_string())])
            .collect::<Vec<_>>()
            .join("/");
        for (axis, coordinate) in ["x", "y", "z"].into_iter().enumerate().take(coordinates) {
            columns.add(&point, coordinate, Some("px"), |frame| places.at([track, axis, node, frame]))?;
        }
        if let Some(scores) = &scores {
            columns.add(&point, "likelihood", None, |frame| scores.at([track, 0, node, frame]))?;
        }
    }
    Ok(columns.finish())
}
