//! SLEAP's `.slp`: tables of frames, of the instances in each, and of their points. The names are in JSON.

use super::numbers::{bytes, stored};
use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::ingest::formats::columns::{Columns, ONLY};
use crate::ingest::formats::format::{Input, damaged};
use crate::ingest::formats::number::Number;
use crate::ingest::naming::without_extension;
use crate::ingest::{Remark, Table, limits};
use crate::text::counted;
use hdf5_reader::Datatype;
use hdf5_reader::group::Group;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Some fields of a dataset that has a row per frame, instance or point.
struct Rows<const N: usize> {
    bytes: Vec<u8>,
    size: usize,
    /// Each one's type and its first byte in a row, if the dataset has it.
    fields: [Option<(Number, usize)>; N],
}

impl<const N: usize> Rows<N> {
    /// The first `needed` fields must be there, if it has rows.
    fn new(root: &Group, name: &str, wanted: [&str; N], needed: usize) -> Result<Self> {
        let Some(dataset) = root.dataset(name).ok().filter(|dataset| !dataset.shape().contains(&0)) else {
            return Ok(Self { bytes: Vec::new(), size: 1, fields: [None; N] });
        };
        let unknown = || damaged(format!("`{name}` is not one of SLEAP's tables"));
        let Datatype::Compound { size, fields } = dataset.dtype() else { return Err(unknown()) };
        let field = |wanted: &str| {
            let field = fields.iter().find(|field| field.name == wanted)?;
            Some((stored(&field.datatype)?, field.byte_offset as usize))
        };
        let fields = wanted.map(field);
        if *size == 0 || fields[..needed].iter().any(Option::is_none) {
            return Err(unknown());
        }
        Ok(Self { bytes: bytes(&dataset)?, size: *size as usize, fields })
    }

    fn count(&self) -> usize {
        self.bytes.len() / self.size
    }

    fn row(&self, row: usize) -> [f64; N] {
        self.fields
            .map(|field| field.map_or(f64::NAN, |(number, start)| number.at(&self.bytes, row * self.size + start)))
    }

    /// The rows that another table names.
    fn within(&self, start: f64, end: f64) -> Result<Range<usize>> {
        let is_sound = 0.0 <= start && start <= end && end <= self.count() as f64;
        is_sound.then_some(start as usize..end as usize).ok_or_else(|| damaged("a table names rows that another lacks"))
    }
}

/// One animal in one frame.
#[derive(Clone)]
struct Instance {
    track: Option<usize>,
    skeleton: usize,
    is_by_hand: bool,
    points: Range<usize>,
}

/// By video and by frame.
type Videos = BTreeMap<usize, BTreeMap<u64, Vec<Instance>>>;

struct Project {
    /// x, y, whether it is visible, and its score: of the points that were predicted, and of those that were placed by hand.
    points: [Rows<4>; 2],
    /// By skeleton, its nodes in the order of an instance's points.
    skeletons: Vec<Vec<String>>,
    tracks: Vec<String>,
}

fn json_rows(root: &Group, name: &str) -> Vec<Value> {
    let texts = root.dataset(name).and_then(|dataset| dataset.read_strings()).unwrap_or_default();
    texts.iter().map(|text| serde_json::from_str(text).unwrap_or_default()).collect()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_string).or(value.as_number().map(ToString::to_string)).filter(|text| !text.is_empty())
}

/// The file lists all nodes in an order of its own, and each skeleton has their numbers.
fn skeletons(root: &Group) -> Option<Vec<Vec<String>>> {
    let json = root.group("metadata").ok()?.attribute("json").ok()?.read_string().ok()?;
    let json: Value = serde_json::from_str(&json).ok()?;
    let name = |node: &Value| text(&json["nodes"][node["id"].as_u64()? as usize]["name"]);
    let nodes = |own: &Value| own.get("nx_graph").unwrap_or(own)["nodes"].as_array()?.iter().map(name).collect();
    json["skeletons"].as_array()?.iter().map(nodes).collect()
}

impl Project {
    fn new(root: &Group) -> Result<Self> {
        let points = |name: &str| Rows::new(root, name, ["x", "y", "visible", "score"], 3);
        let track = |(track, number): (&Value, usize)| text(&track[1]).unwrap_or(number.to_string());
        let mut tracks = Vec::from_iter(json_rows(root, "tracks_json").iter().zip(1..).map(track));
        // Projects that were merged have several tracks of one name.
        for (_, alike) in grouped(0..tracks.len(), |&index| tracks[index].clone()) {
            alike.into_iter().zip(1..).skip(1).for_each(|(index, count)| tracks[index] += &format!(" ({count})"));
        }
        Ok(Self {
            points: [points("pred_points")?, points("points")?],
            skeletons: skeletons(root).ok_or_else(|| damaged("it does not name its skeleton's nodes"))?,
            tracks,
        })
    }

    fn videos(&self, root: &Group) -> Result<Videos> {
        let frames = Rows::new(root, "frames", ["video", "frame_idx", "instance_id_start", "instance_id_end"], 4)?;
        let fields = ["track", "skeleton", "instance_type", "point_id_start", "point_id_end"];
        let (instances, mut videos, mut count) = (Rows::new(root, "instances", fields, 5)?, Videos::new(), 0);
        let instance = |row: usize| {
            let [track, skeleton, sort, start, end] = instances.row(row);
            let (is_by_hand, skeleton) = (sort == 0.0, skeleton as usize);
            let points = self.points[usize::from(is_by_hand)].within(start, end)?;
            if self.skeletons.get(skeleton).is_none_or(|nodes| nodes.len() < points.len()) {
                return Err(damaged("an instance has more points than its skeleton"));
            }
            Ok(Instance { track: (track >= 0.0).then_some(track as usize), skeleton, is_by_hand, points })
        };
        limits::FRAMES.check(frames.count())?;
        for [video, frame, start, end] in (0..frames.count()).map(|row| frames.row(row)) {
            let rows = instances.within(start, end)?;
            count += rows.len();
            if count > instances.count() {
                return Err(damaged("its frames share their instances"));
            }
            for row in rows {
                videos.entry(video as usize).or_default().entry(frame as u64).or_default().push(instance(row)?);
            }
        }
        limits::TABLES.check(videos.len()).map(|()| videos)
    }

    /// One video's, with a row for each frame that has an instance.
    fn table(&self, input: Input, name: &str, frames: &BTreeMap<u64, Vec<Instance>>) -> Result<Option<Table>> {
        let is_tracked = frames.values().flatten().any(|instance| instance.track.is_some());
        // By track and skeleton, the instance in each row that has one.
        let (mut animals, mut left_out) = (BTreeMap::<_, Vec<(usize, &Instance)>>::new(), 0);
        for (row, (frame, instances)) in frames.iter().enumerate() {
            let mut instances = Vec::from_iter(instances);
            instances.sort_by_key(|own| (own.track, !own.is_by_hand));
            for alike in instances.chunk_by(|a, b| a.track == b.track) {
                // One that was placed by hand replaces the prediction.
                let (first, rivals) =
                    (alike[0], alike.iter().filter(|own| own.is_by_hand == alike[0].is_by_hand).count());
                if rivals == 1 && first.track.is_some() == is_tracked {
                    animals.entry((first.track, first.skeleton)).or_default().push((row, first));
                } else if is_tracked {
                    left_out += rivals;
                } else {
                    return Err(Error::new(format!(
                        "frame {frame} has {rivals} animals, and no tracks tell them apart"
                    ))
                    .advice("Run the tracking in SLEAP, and save the project again."));
                }
            }
        }
        let (numbers, mut columns) = (Vec::from_iter(frames.keys()), Columns::new(input.name, name, frames.len())?);
        columns.add("", "frame", None, |row| *numbers[row] as f64)?;
        let nodes: usize = animals.keys().map(|(_, skeleton)| self.skeletons[*skeleton].len()).sum();
        limits::CELLS.check(nodes.saturating_mul(frames.len()))?;
        for ((track, skeleton), instances) in animals {
            let animal = track.map(|track| self.tracks.get(track).cloned().unwrap_or((track + 1).to_string()));
            for (node, name) in self.skeletons[skeleton].iter().enumerate() {
                let mut places = vec![[f64::NAN; 3]; frames.len()];
                for (row, instance) in &instances {
                    let Some(point) = instance.points.clone().nth(node) else { continue };
                    let [x, y, visible, score] = self.points[usize::from(instance.is_by_hand)].row(point);
                    places[*row] = if visible == 0.0 { [f64::NAN; 3] } else { [x, y, score] };
                }
                let point = animal.as_ref().map_or(name.clone(), |animal| format!("{animal}/{name}"));
                columns.add(&point, "x", Some("px"), |row| places[row][0])?;
                columns.add(&point, "y", Some("px"), |row| places[row][1])?;
                columns.add(&point, "likelihood", None, |row| places[row][2])?;
            }
        }
        let finding =
            format!("{} left out: in no track, or in one frame twice with one track", counted(left_out, "instance"));
        let remarks = Vec::from_iter((left_out > 0).then_some(Remark::Assumed(finding)));
        Ok(columns.finish().map(|table| Table { remarks, ..table }))
    }
}

/// One for each video, named after it if there are several.
pub(super) fn tables(input: Input, root: &Group) -> Result<Vec<Table>> {
    let project = Project::new(root)?;
    let (videos, described) = (project.videos(root)?, json_rows(root, "videos_json"));
    let stem = |video: usize| {
        let path = described.get(video)?["backend"]["filename"].as_str()?;
        path.rsplit(['/', '\\']).next().map(without_extension).filter(|stem| !["", "."].contains(stem))
    };
    let stems = BTreeSet::from_iter(videos.keys().filter_map(|video| stem(*video)));
    let name = |video: usize| match stem(video).filter(|_| stems.len() == videos.len()) {
        _ if videos.len() == 1 => ONLY.into(),
        Some(stem) => stem.into(),
        None => format!("video {}", video + 1),
    };
    let (mut tables, mut cells) = (Vec::new(), 0);
    for (video, frames) in &videos {
        let Some(table) = project.table(input, &name(*video), frames)? else { continue };
        cells += table.rows() * table.columns.len();
        limits::CELLS.check(cells).map(|()| tables.push(table))?;
    }
    let unlabelled =
        || Error::new("no frame of this project has points").advice("Run the inference in SLEAP, and save it.");
    if tables.is_empty() { Err(unlabelled()) } else { Ok(tables) }
}
