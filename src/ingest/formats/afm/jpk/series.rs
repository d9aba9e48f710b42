//! The curves in one zip: a single one, or a map's in a folder each.

use super::curve::{self, PROGRAM, SEGMENT_HEADER};
use super::properties::{HEADER, Properties, root};
use crate::error::{Limit, Result};
use crate::ingest::formats::afm::curve::SEGMENTS;
use crate::ingest::formats::archive::Archive;
use crate::ingest::formats::columns::ONLY;
use crate::ingest::formats::format::damaged;
use crate::ingest::formats::unread::not_read;
use crate::ingest::{Remark, Table, limits};
use crate::pixel::Pixel;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Seek};
use std::sync::Arc;

const PIXELS: Limit = Limit::new(256 * 256, "pixels in a map", "Save a part of it in JPK's Data Processing.");

pub(super) struct Series<R> {
    file: Arc<str>,
    archive: Archive<R>,
    root: String,
    shared: Properties,
    /// Of a map, what its pixels have in common.
    grid: Option<Pixel>,
    /// Each curve's number and those of its segments, by the folders that exist. Maps are often incomplete.
    curves: Vec<(usize, Vec<usize>)>,
}

/// Its size is NaN if the curves were taken at a list of places.
fn grid(header: &Properties) -> Pixel {
    let number = |key: &str| header.own_number(&format!("position-pattern.grid.{key}")).unwrap_or(f64::NAN);
    Pixel {
        position: [f64::NAN; 2],
        size: [number("ulength") / number("ilength"), number("vlength") / number("jlength")],
        angle: Some(number("theta")).filter(|angle| angle.is_finite()).unwrap_or(0.0),
    }
}

/// The zip's first header, and the folder that it is in.
fn header(archive: &mut Archive<impl Read + Seek>) -> Result<(Properties, String)> {
    let root = root(archive).unwrap_or_default();
    Ok((Properties::read(archive, &format!("{root}{HEADER}"))?, root))
}

const MAPS: [&str; 2] = ["force-scan-map", "quantitative-imaging-map"];

pub(super) fn is_map(archive: &mut Archive<impl Read + Seek>) -> Result<bool> {
    header(archive).map(|(header, _)| header.get("type").is_some_and(|own| MAPS.contains(&own)))
}

impl<R: Read + Seek + Clone> Series<R> {
    pub(super) fn new(file: &Arc<str>, mut archive: Archive<R>) -> Result<Self> {
        let (header, root) = header(&mut archive)?;
        let grid = match header.get("type") {
            Some("force-scan-series" | "quantitative-imaging-series") => None,
            Some(own) if MAPS.contains(&own) => Some(grid(&header)),
            Some(_) => {
                return Err(not_read("neither a force curve nor a map", &format!("Save the curves in {PROGRAM}.")));
            }
            None => return Err(damaged(format!("it has no `{HEADER}` with a type"))),
        };
        let numbers = |path: &str| {
            let path = path.strip_prefix(&root)?;
            let (curve, within) =
                if grid.is_some() { path.strip_prefix("index/")?.split_once('/')? } else { ("0", path) };
            let segment = within.strip_prefix("segments/")?.strip_suffix(SEGMENT_HEADER)?.strip_suffix('/')?;
            curve.parse::<usize>().ok().zip(segment.parse::<usize>().ok())
        };
        let mut curves: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
        for (curve, segment) in archive.names().filter_map(|(_, path)| numbers(&path)) {
            let segments = curves.entry(curve).or_default();
            segments.insert(segment);
            SEGMENTS.check(segments.len()).and(PIXELS.check(curves.len()))?;
        }
        if curves.is_empty() {
            return Err(damaged("it holds no curve"));
        }
        let curves = curves.into_iter().map(|(curve, segments)| (curve, Vec::from_iter(segments))).collect();
        let shared = Properties::read(&mut archive, &format!("{root}shared-data/{HEADER}"))?;
        // The copy has read nothing yet, and so holds no file open.
        Ok(Self { file: file.clone(), archive: archive.clone(), root, shared, grid, curves })
    }

    pub(super) fn count(&self) -> usize {
        self.curves.len()
    }

    pub(super) fn name(&self, index: usize) -> String {
        let (number, _) = self.curves[index];
        if self.grid.is_some() { format!("pixel {number}") } else { ONLY.into() }
    }

    pub(super) fn table(&self, index: usize) -> Result<Table> {
        let ((number, segments), mut archive) = (&self.curves[index], self.archive.clone());
        let folder = self.grid.map_or(self.root.clone(), |_| format!("{}index/{number}/", self.root));
        let table = curve::read(&mut archive, &self.shared, &folder, segments)?.table(&self.file, &self.name(index))?;
        let table = table
            .ok_or_else(|| not_read("a record with no deflection and height of a cantilever", "Export it as text."))?;
        let Some(grid) = self.grid else { return Ok(table) };
        // Scans snake and folders get renumbered, so a pixel's number says nothing of its place.
        let header = Properties::read(&mut archive, &format!("{folder}{HEADER}"))?;
        let position = ["x", "y"].map(|axis| header.own_number(&format!("header.position.{axis}")).unwrap_or(f64::NAN));
        let unplaced = || {
            Remark::Doubt("the pixel has no position, and so is not on the map".into(), "Copy or save the file again.")
        };
        let remarks = Vec::from_iter(position.iter().any(|own| own.is_nan()).then(unplaced));
        // All pixels are of one specimen.
        Ok(Table { remarks, pixel: Some(Pixel { position, ..grid }), sample: String::new(), ..table })
    }

    /// All at once.
    pub(super) fn tables(&self) -> Result<Vec<Table>> {
        let mut cells = 0;
        let counted = |index: usize| {
            let table = self.table(index)?;
            cells += table.rows() * table.columns.len();
            limits::CELLS.check(cells).map(|()| table)
        };
        (0..self.count()).map(counted).collect()
    }
}
