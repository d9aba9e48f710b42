//! Which rows of its file a result rests on, and how they were measured.

use crate::setup::Setup;
use std::ops::Range;

#[derive(Clone, serde::Serialize)]
pub(crate) struct Used {
    pub(crate) file: String,
    pub(crate) tables: Vec<String>,
    /// By their numbers in the test.
    pub(crate) phases: Vec<usize>,
    pub(crate) rows: usize,
    /// The first and the last line of each run of them.
    pub(crate) lines: Vec<[u32; 2]>,
    /// In °C, as it was measured.
    #[serde(skip)]
    pub(crate) temperature: Option<f64>,
    /// Those that its phase gave it.
    #[serde(skip)]
    pub(crate) labels: Vec<(String, String)>,
}

/// A whole test, for showing which part of it was used.
pub(crate) struct Overview {
    pub(crate) title: String,
    pub(crate) channels: Vec<OverviewChannel>,
    /// Each phase's number and name, and its rows.
    pub(crate) phases: Vec<(usize, &'static str, Range<usize>)>,
    /// By row.
    pub(crate) is_used: Vec<bool>,
    pub(crate) lines: Vec<u32>,
    pub(crate) file: String,
}

#[derive(Clone)]
pub(crate) struct OverviewChannel {
    pub(crate) name: String,
    pub(crate) unit: String,
    /// By row.
    pub(crate) numbers: Vec<f64>,
}

impl Overview {
    /// Of some of its rows.
    pub(crate) fn of_rows(&self, rows: Range<usize>) -> Self {
        let cut = |own: &OverviewChannel| OverviewChannel {
            name: own.name.clone(),
            unit: own.unit.clone(),
            numbers: own.numbers[rows.clone()].to_vec(),
        };
        let within = |row: usize| row.clamp(rows.start, rows.end) - rows.start;
        let phases = self.phases.iter().map(|(number, name, own)| (*number, *name, within(own.start)..within(own.end)));
        Self {
            title: self.title.clone(),
            channels: self.channels.iter().map(cut).collect(),
            phases: phases.filter(|(.., own)| !own.is_empty()).collect(),
            is_used: self.is_used[rows.clone()].to_vec(),
            lines: self.lines[rows].to_vec(),
            file: self.file.clone(),
        }
    }
}

/// The whole test that one record is of, with what it takes to mend the record by hand.
pub(crate) struct WholeTest {
    /// Its phases cover all its rows. A test that has none is one, of the number 0.
    pub(crate) overview: Overview,
    /// Those that `range` can name, on the same rows.
    pub(crate) rangeable: Vec<OverviewChannel>,
    /// The first and the last line of each run that `mark` skips.
    pub(crate) skipped: Vec<[u32; 2]>,
    /// What `mark` can call its lines.
    pub(crate) phase_names: Vec<&'static str>,
    /// By row, whether a wider `range` could take it in.
    pub(crate) is_within_reach: Vec<bool>,
    /// Whether no other test or table of its file has a share in its lines, as the sheets of a workbook do.
    pub(crate) has_own_lines: bool,
}

impl WholeTest {
    pub(crate) fn is_skipped(&self, line: u32) -> bool {
        self.skipped.iter().any(|[first, last]| (first..=last).contains(&&line))
    }
}

/// The instruments and the settings behind a step's records.
#[derive(Default)]
pub(crate) struct Conditions {
    pub(crate) setups: Vec<Setup>,
    pub(crate) ranges: Vec<Condition>,
}

/// The least and the greatest of something that was set, such as the temperature.
#[derive(Clone, Copy)]
pub(crate) struct Condition {
    pub(crate) name: &'static str,
    pub(crate) si: &'static str,
    pub(crate) low: f64,
    pub(crate) high: f64,
}
