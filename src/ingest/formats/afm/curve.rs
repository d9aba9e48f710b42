//! One force curve, segment by segment.

use crate::error::{Error, Limit, Result};
use crate::ingest::formats::columns::Columns;
use crate::ingest::formats::format::damaged;
use crate::ingest::heading::Heading;
use crate::ingest::{Omission, Programme, Programmed, Table, limits};
use crate::setup::Setup;
use std::sync::{Arc, LazyLock};

pub(super) const SEGMENTS: Limit = Limit::new(1000, "segments in a force curve", "Export it as text.");
/// Those of the table.
const COLUMNS: usize = 5;
/// Read once, and not for each pixel of a map.
static HEADINGS: LazyLock<[Heading; COLUMNS]> = LazyLock::new(|| {
    [
        ("Time", Some("s")),
        ("Tip displacement", Some("m")),
        ("Force", Some("N")),
        ("Piezo", Some("m")),
        ("Segment", None),
    ]
    .map(|(name, unit)| Heading::new(name, unit, 0))
});

/// One reading, in SI. Lengths rise towards the sample, and the force is positive in compression.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) time: f64,
    /// Of the cantilever's holder.
    pub(super) travel: f64,
    /// The tip goes less far than its holder, by the bending.
    pub(super) tip: f64,
    pub(super) force: f64,
}

impl Reading {
    pub(super) fn bent(time: f64, travel: f64, bending: f64, force: f64) -> Self {
        Self { time, travel, tip: travel - bending, force }
    }
}

struct Segment {
    number: usize,
    programme: Option<Programme>,
    first_row: usize,
}

#[derive(Default)]
pub(super) struct Curve {
    readings: Vec<Reading>,
    /// Each reading's, if the file is text.
    lines: Vec<u32>,
    segments: Vec<Segment>,
    /// A last line that the file ends within.
    pub(super) cut_line: Option<u32>,
    setup: Setup,
}

/// For a curve whose volts cannot be turned into what is named.
pub(super) fn uncalibrated(what: &str, program: &str) -> Error {
    Error::new(format!("the curve was saved without {what}"))
        .advice(format!("Calibrate it in {program}, and save it again."))
}

impl Curve {
    /// Of this maker's microscope, with its cantilever's spring constant in N/m.
    pub(super) fn of(maker: &str, spring_constant: Option<f64>) -> Self {
        let instrument = Some(format!("{maker} atomic force microscope"));
        Self { setup: Setup { instrument, spring_constant, ..Setup::default() }, ..Self::default() }
    }

    /// The readings that follow are of this segment.
    pub(super) fn begin(&mut self, number: usize, programme: Option<Programme>) -> Result<()> {
        self.segments.push(Segment { number, programme, first_row: self.readings.len() });
        SEGMENTS.check(self.segments.len())
    }

    pub(super) fn extend(&mut self, readings: impl ExactSizeIterator<Item = Reading>) -> Result<()> {
        limits::CELLS.check(COLUMNS * (self.readings.len() + readings.len()))?;
        self.readings.extend(readings);
        Ok(())
    }

    pub(super) fn add_line(&mut self, line: u32, reading: Reading) -> Result<()> {
        self.lines.push(line);
        self.extend([reading].into_iter())
    }

    pub(super) fn rows(&self) -> usize {
        self.readings.len()
    }

    /// For a file whose segments say nothing, so that its ramps are searched for.
    pub(super) fn forget_programme(&mut self) {
        self.segments.iter_mut().for_each(|segment| segment.programme = None);
    }

    /// A ramp in two segments, as at two speeds, is one.
    fn programmed(&self, lines: &[u32]) -> Vec<Programmed> {
        let line = |row: usize| lines.get(row).copied().unwrap_or(u32::MAX);
        let is_one = |a: &Segment, b: &Segment| {
            a.programme == b.programme && matches!(a.programme, Some(Programme::Approach | Programme::Retraction))
        };
        let firsts = Vec::from_iter(self.segments.chunk_by(is_one).map(|alike| &alike[0]));
        let ends = firsts.iter().skip(1).map(|next| next.first_row).chain([lines.len()]);
        let stated = |(segment, end): (&&Segment, usize)| {
            Some(Programmed { lines: line(segment.first_row)..line(end), programme: segment.programme? })
        };
        firsts.iter().zip(ends).filter_map(stated).collect()
    }

    /// `None` if it has no readings.
    pub(super) fn table(self, file: &Arc<str>, name: &str) -> Result<Option<Table>> {
        let (readings, segments) = (&self.readings, &self.segments);
        // The deepest part of an approach is what fixes a modulus.
        if let (Some(line), Some(Segment { programme: Some(Programme::Approach), .. })) =
            (self.cut_line, segments.last())
        {
            return Err(damaged(format!("it ends within its approach, on line {line}")));
        }
        let mut columns = Columns::new(file, name, readings.len())?;
        let ends = segments.iter().skip(1).map(|next| next.first_row).chain([readings.len()]);
        let mut numbers = vec![0.0; readings.len()];
        segments.iter().zip(ends).for_each(|(own, end)| numbers[own.first_row..end].fill(own.number as f64));
        let [time, tip, force, piezo, segment] =
            HEADINGS.each_ref().map(|own| move |position| Heading { position, ..own.clone() });
        columns.add_headed(time, |row| readings[row].time)?;
        columns.add_headed(tip, |row| readings[row].tip)?;
        columns.add_headed(force, |row| readings[row].force)?;
        columns.add_headed(piezo, |row| readings[row].travel)?;
        columns.add_headed(segment, |row| numbers[row])?;
        Ok(columns.finish().map(|mut table| {
            if let Some(&first) = self.lines.first() {
                table.lines.clone_from(&self.lines);
                table.surroundings.extend((first > 1).then(|| 1..=first - 1));
            }
            table.setup = self.setup.clone();
            table.programmed = self.programmed(&table.lines);
            table.left_out.extend(self.cut_line.map(|line| (line, Omission::Cut)));
            table
        }))
    }
}
