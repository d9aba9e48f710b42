//! TrackMate's XML: spots that edges link into tracks, or its simple export of particles.

use super::columns::{Columns, ONLY};
use super::format::{Format, Input, begins_with_mention, trimmed};
use super::xml::{Node, children, number, with_root};
use crate::error::{Error, Result};
use crate::ingest::{Remark, Table};
use crate::text::{label_key, list};
use std::collections::{BTreeMap, HashMap, HashSet};

pub(super) struct TrackMate;

#[derive(Clone, Copy)]
struct Spot {
    frame: f64,
    time: f64,
    place: [f64; 3],
}

type Path = (String, Vec<Spot>);

impl Format for TrackMate {
    fn name(&self) -> Option<&'static str> {
        Some("TrackMate")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        let is_simple = begins_with_mention(bytes, "<Tracks") && begins_with_mention(bytes, "spaceUnits");
        trimmed(bytes).starts_with(b"<") && (begins_with_mention(bytes, "<TrackMate") || is_simple)
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        with_root(input.bytes, |root| tables(input, root))
    }
}

fn tables(input: Input, root: Node) -> Result<Vec<Table>> {
    let mut divided = Vec::new();
    let (paths, [length, time]) = match children(root, "Model").next() {
        Some(model) => (linked(model, &mut divided), ["spatialunits", "timeunits"].map(|name| model.attribute(name))),
        None => (particles(root), ["spaceUnits", "timeUnits"].map(|name| root.attribute(name))),
    };
    let spots: Vec<(usize, Spot)> =
        paths.iter().enumerate().flat_map(|(index, (_, spots))| spots.iter().map(move |spot| (index, *spot))).collect();
    let (mut columns, spot) = (Columns::new(input.name, ONLY, spots.len())?, |row: usize| spots[row].1);
    columns.add_labels("track", paths.into_iter().map(|(name, _)| name).collect(), |row| spots[row].0);
    columns.add("", "frame", None, |row| spot(row).frame)?;
    if let Some(unit) = time.filter(|unit| !unit.is_empty() && !label_key(unit).starts_with("frame")) {
        columns.add("", "time", Some(unit), |row| spot(row).time)?;
    }
    let is_flat = spots.iter().all(|(_, spot)| spot.place[2] == 0.0);
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate().take(if is_flat { 2 } else { 3 }) {
        columns.add("", name, length, |row| spot(row).place[axis])?;
    }
    let remark = (!divided.is_empty()).then(|| {
        Remark::Assumed(format!(
            "tracks that divide or merge have a record for each branch of {LEAST_SPOTS} spots or more: {}",
            list(&divided)
        ))
    });
    let table = columns.finish().map(|table| vec![Table { remarks: remark.into_iter().collect(), ..table }]);
    table.ok_or_else(|| {
        Error::new("this TrackMate file has no tracks").advice("Link its spots, check its filters, and save it again.")
    })
}

fn particles(root: Node) -> Vec<Path> {
    let interval = number(root, "frameInterval");
    let spot = |own: Node| Spot {
        frame: number(own, "t"),
        time: interval * number(own, "t"),
        place: ["x", "y", "z"].map(|name| number(own, name)),
    };
    let path =
        |(index, particle): (usize, Node)| (index.to_string(), children(particle, "detection").map(spot).collect());
    children(root, "particle").enumerate().map(path).collect()
}

/// A branch with fewer spots has no motion to smooth, as that of a cell born in the last frame.
const LEAST_SPOTS: usize = 3;

/// The tracks that pass the filters, branch by branch. Those with several are added to `divided`.
fn linked(model: Node, divided: &mut Vec<String>) -> Vec<Path> {
    let under =
        |outer: &'static str, inner: &'static str| children(model, outer).flat_map(move |list| children(list, inner));
    let spot = |own: Node| Spot {
        frame: number(own, "FRAME"),
        time: number(own, "POSITION_T"),
        place: ["POSITION_X", "POSITION_Y", "POSITION_Z"].map(|name| number(own, name)),
    };
    let spots = under("AllSpots", "SpotsInFrame").flat_map(|frame| children(frame, "Spot"));
    let spots: HashMap<&str, Spot> = spots.filter_map(|own| Some((own.attribute("ID")?, spot(own)))).collect();
    let kept: HashSet<_> = under("FilteredTracks", "TrackID").map(|track| track.attribute("TRACK_ID")).collect();
    let is_kept = |track: &Node| {
        children(model, "FilteredTracks").next().is_none() || kept.contains(&track.attribute("TRACK_ID"))
    };
    let (mut paths, mut names) = (Vec::new(), HashSet::new());
    for track in under("AllTracks", "Track").filter(is_kept) {
        let id = track.attribute("TRACK_ID").unwrap_or_default();
        let name = track.attribute("name").filter(|name| !name.trim().is_empty()).unwrap_or(id);
        let name = if names.insert(label_key(name)) { name.to_string() } else { format!("{name} ({id})") };
        let branches = branches(track, &spots);
        if let [only] = &branches[..] {
            paths.push((name, only.clone()));
        } else if !branches.is_empty() {
            paths.extend(
                branches
                    .into_iter()
                    .zip(1..)
                    .filter(|(spots, _)| spots.len() >= LEAST_SPOTS)
                    .map(|(spots, branch)| (format!("{name} branch {branch}"), spots)),
            );
            divided.push(name);
        }
    }
    paths
}

/// The runs of spots between divisions and merges, the earliest first.
fn branches(track: Node, spots: &HashMap<&str, Spot>) -> Vec<Vec<Spot>> {
    #[derive(Default)]
    struct Links<'a> {
        before: Vec<&'a str>,
        after: Vec<&'a str>,
    }
    let mut links: BTreeMap<&str, Links> = BTreeMap::new();
    for edge in children(track, "Edge") {
        let known = |end: &str| edge.attribute(end).filter(|id| spots.contains_key(id));
        let Some((source, target)) = known("SPOT_SOURCE_ID").zip(known("SPOT_TARGET_ID")) else { continue };
        let (from, to) = if spots[source].frame > spots[target].frame { (target, source) } else { (source, target) };
        if spots[from].frame < spots[to].frame {
            links.entry(from).or_default().after.push(to);
            links.entry(to).or_default().before.push(from);
        }
    }
    let next = |id: &&str| {
        if let [next] = links[id].after[..] { (links[next].before.len() == 1).then_some(next) } else { None }
    };
    let starts = links.iter().filter(|(_, own)| !matches!(own.before[..], [before] if next(&before).is_some()));
    let mut branches: Vec<Vec<Spot>> =
        starts.map(|(id, _)| std::iter::successors(Some(*id), next).map(|id| spots[id]).collect()).collect();
    branches.sort_by(|a, b| a[0].frame.total_cmp(&b[0].frame));
    branches
}
