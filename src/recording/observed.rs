//! The numbers that a kind works on, by name, with the rows that it leaves out counted.

use super::marks::Marking;
use crate::error::{Error, Place, Result};
use crate::role::{self, Role};
use crate::signal::clock::carry_over_restarts;
use crate::signal::strays::{overflows, strays};
use crate::statistics::mean;
use crate::text::counted;
use crate::warning::{Code, Warning};
use std::collections::HashSet;
use std::ops::{Index, IndexMut};

/// One quantity in each row, in SI.
#[derive(Clone)]
pub(crate) struct Channel {
    pub(crate) name: String,
    pub(crate) unit: String,
    pub(crate) numbers: Vec<f64>,
}

impl Channel {
    pub(crate) fn new(name: &str, unit: &str, numbers: impl IntoIterator<Item = f64>) -> Self {
        Self { name: name.into(), unit: unit.into(), numbers: numbers.into_iter().collect() }
    }

    pub(crate) fn of(role: Role, numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::new(role.name, role.unit.unwrap_or_default(), numbers)
    }

    pub(crate) fn with_numbers(&self, numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::new(&self.name, &self.unit, numbers)
    }
}

/// Channels of equal length, and the line of the file that each row came from. It is indexed by role or name.
#[derive(Clone, Default)]
pub(crate) struct Observed {
    /// The table's header.
    pub(crate) place: Place,
    pub(crate) channels: Vec<Channel>,
    pub(crate) lines: Vec<u32>,
    /// Each row's number through its recording. Empty for rows that are not the file's own.
    pub(crate) places: Vec<u32>,
    /// What `mark` says of each row. It may be empty.
    pub(super) marks: Vec<Option<Marking>>,
    pub(crate) warnings: Vec<Warning>,
}

impl<K: AsRef<str>> Index<K> for Observed {
    type Output = Vec<f64>;

    fn index(&self, name: K) -> &Vec<f64> {
        &self.channel(name).numbers
    }
}

impl<K: AsRef<str>> IndexMut<K> for Observed {
    fn index_mut(&mut self, name: K) -> &mut Vec<f64> {
        let position = self.position(name.as_ref());
        &mut self.channels[position].numbers
    }
}

impl Observed {
    /// Up to this share of the rows, their loss widens no interval by more than a fortieth.
    pub(crate) const FEW_LOST: f64 = 0.05;

    /// For rows that are made from others.
    pub(crate) fn derived(place: Place, channels: Vec<Channel>, lines: Vec<u32>, warnings: Vec<Warning>) -> Self {
        Self { place, channels, lines, warnings, ..Self::default() }
    }

    fn is_marked(&self, row: usize, marking: Marking) -> bool {
        self.marks.get(row) == Some(&Some(marking))
    }

    /// Whether `mark` says that the row is sound, whatever it looks like.
    pub(crate) fn is_vouched_for(&self, row: usize) -> bool {
        self.is_marked(row, Marking::Keep)
    }

    /// The first of its rows that is at or after a place.
    pub(crate) fn row_at(&self, place: usize) -> usize {
        self.places.partition_point(|&own| (own as usize) < place)
    }

    fn position(&self, name: &str) -> usize {
        self.channels.iter().position(|channel| channel.name == name).expect("a kind asks only for what it has read")
    }

    pub(crate) fn channel(&self, name: impl AsRef<str>) -> &Channel {
        &self.channels[self.position(name.as_ref())]
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.channels.iter().any(|channel| channel.name == role.name)
    }

    pub(crate) fn rows(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn pick(&self, rows: &[usize]) -> Self {
        let picked = |channel: &Channel| channel.with_numbers(rows.iter().map(|&row| channel.numbers[row]));
        Self {
            place: self.place.clone(),
            channels: self.channels.iter().map(picked).collect(),
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            places: rows.iter().filter_map(|&row| self.places.get(row).copied()).collect(),
            marks: rows.iter().filter_map(|&row| self.marks.get(row).copied()).collect(),
            warnings: self.warnings.clone(),
        }
    }

    /// The mean of each run of rows, on the run's first line.
    pub(crate) fn averaged(&self, runs: &[std::ops::Range<usize>]) -> Self {
        let channels = self
            .channels
            .iter()
            .map(|channel| channel.with_numbers(runs.iter().map(|rows| mean(&channel.numbers[rows.clone()]))))
            .collect();
        Self { channels, ..self.pick(&runs.iter().map(|rows| rows.start).collect::<Vec<_>>()) }
    }

    /// With the rows of `later`, which has the same channels.
    pub(crate) fn followed_by(mut self, later: Self) -> Self {
        self.channels.iter_mut().zip(later.channels).for_each(|(own, later)| own.numbers.extend(later.numbers));
        if !later.marks.is_empty() {
            self.marks.resize(self.lines.len(), None);
        }
        self.marks.extend(later.marks);
        self.lines.extend(later.lines);
        self.marks.resize(if self.marks.is_empty() { 0 } else { self.lines.len() }, None);
        self.places.extend(later.places);
        for warning in later.warnings {
            self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
        }
        self
    }

    /// Keeps the rows that are marked, and returns the warning that counts the others.
    pub(crate) fn keep_marked(&mut self, reason: &str, marks: &[bool]) -> Option<&mut Warning> {
        let warning = left_out(reason, &self.lines, marks)?;
        *self = self.pick(&(0..self.rows()).filter(|&row| marks[row]).collect::<Vec<_>>());
        self.warnings.push(warning);
        self.warnings.last_mut()
    }

    /// Keeps the rows whose numbers in all the named channels pass.
    pub(crate) fn keep(&mut self, reason: &str, names: &[impl AsRef<str>], passes: impl Fn(f64) -> bool) {
        let mut marks = vec![true; self.rows()];
        for name in names {
            marks.iter_mut().zip(&self[name]).for_each(|(mark, number)| *mark &= passes(*number));
        }
        let is_note = marks.iter().filter(|mark| !**mark).count() as f64 <= Self::FEW_LOST * marks.len() as f64;
        if let Some(warning) = self.keep_marked(reason, &marks) {
            let advice = "The values rest on the rest. Check those lines, or leave that part out with `range`.";
            (warning.is_note, warning.advice) = (is_note, if is_note { String::new() } else { advice.into() });
        }
    }

    /// Leaves out the rows with a stray reading in a channel that moves `steadily`, or an overflow in any of the `others`.
    pub(crate) fn keep_sound(&mut self, steadily: &[Role], others: &[Role]) {
        for role in steadily.iter().chain(others) {
            let mut marks = vec![true; self.rows()];
            let find = if steadily.contains(role) { strays } else { overflows };
            let found = find(&self[role]);
            found.iter().for_each(|&row| marks[row] = self.is_vouched_for(row));

            if let Some(warning) = self.keep_marked(&format!("the {} is far from those around it", role.name), &marks) {
                let advice = "Check the file for a mistyped or overflowed cell. If it is right, `mark` it to keep.";
                (warning.code, warning.advice) = (Code::Outliers, advice.into());
            }
        }
    }

    /// For rows that the user or the method leaves out on purpose. Those that `mark` keeps stay.
    pub(crate) fn keep_quietly(&mut self, reason: &str, marks: &[bool]) {
        let marks = Vec::from_iter(marks.iter().enumerate().map(|(row, mark)| *mark || self.is_vouched_for(row)));
        self.keep_marked(reason, &marks).into_iter().for_each(|warning| warning.is_note = true);
    }

    /// Leaves out the rows that `mark` skips.
    pub(crate) fn skip_marked(&mut self) {
        if !self.marks.is_empty() {
            self.keep_quietly(
                "skipped by `mark`",
                &Vec::from_iter(self.marks.iter().map(|mark| *mark != Some(Marking::Skip))),
            );
        }
    }

    /// Carries on a clock that starts again with each interval, and sorts rows that have only changed places.
    pub(crate) fn mend_clock(&mut self) {
        self.keep_sound(&[role::TIME], &[]);
        carry_over_restarts(&mut self[role::TIME]);
        let known = || self[role::TIME].iter().enumerate().filter(|(_, time)| time.is_finite());
        if let Some((_, (row, _))) = known().zip(known().skip(1)).find(|((_, before), (_, time))| time < before) {
            let finding =
                format!("the rows were out of time order from line {}, and have been sorted", self.lines[row]);
            self.warnings.push(Warning::note(Code::TimesAdjusted, finding));
            *self = std::mem::take(self).sorted_by(role::TIME);
        }
    }

    /// Without the rows that lack a number in any of the named channels.
    pub(crate) fn complete(mut self, names: &[impl AsRef<str>]) -> Self {
        self.keep("a value is missing", names, f64::is_finite);
        self
    }

    pub(crate) fn sorted_by(self, name: impl AsRef<str>) -> Self {
        let keys = &self[name];
        if keys.is_sorted() {
            return self;
        }
        let mut order: Vec<usize> = (0..self.rows()).collect();
        order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        self.pick(&order)
    }

    pub(crate) fn fingerprint(&self) -> Option<u64> {
        fingerprint(self.channels.iter().map(|channel| &channel.numbers[..]))
    }

    /// What was left out, as sentences to add to an error about too few points.
    pub(crate) fn dropped(&self) -> String {
        let dropped =
            self.warnings.iter().filter(|warning| warning.code == Code::RowsDropped || warning.left_out.is_some());
        dropped.map(|warning| format!(" {}.", warning.finding)).collect()
    }

    pub(crate) fn at_least(&self, needed: usize) -> Result<()> {
        if self.rows() >= needed {
            return Ok(());
        }
        let error = Error::new(format!("too few points: {} usable, and at least {needed} are needed", self.rows()));
        Err(error.advice(format!("Measure more points, or widen `range`.{}", self.dropped())).at(&self.place))
    }
}

/// A missing number is not outside its limits, and neither is one that only rounding puts there.
pub(crate) fn is_outside(number: f64, [low, high]: [f64; 2]) -> bool {
    number < low - 1e-12 * low.abs() || number > high + 1e-12 * high.abs()
}

/// The warning that counts the lines that are not marked.
pub(crate) fn left_out(reason: &str, lines: &[u32], marks: &[bool]) -> Option<Warning> {
    let (first, count) = (lines[marks.iter().position(|mark| !mark)?], marks.iter().filter(|mark| !**mark).count());
    let finding =
        format!("{} of {} left out: {reason} (the first on line {first})", counted(count, "row"), lines.len());
    Some(Warning { left_out: Some((count, reason.into())), ..Warning::new(Code::RowsDropped, finding, "") })
}

/// A hash of the channels, if they vary enough that no second measurement could give them again.
pub(crate) fn fingerprint<'a>(channels: impl Iterator<Item = &'a [f64]> + Clone) -> Option<u64> {
    /// A programme of set values, with a response that is flat, has fewer.
    const LEAST_DISTINCT: usize = 6;
    let varies = |numbers: &&[f64]| {
        let mut seen = HashSet::new();
        numbers.iter().any(|number| seen.insert(number.to_bits()) && seen.len() >= LEAST_DISTINCT)
    };
    let mixed = |hash: u64, number: &f64| (hash.rotate_left(23) ^ number.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (channels.clone().filter(varies).count() > 1).then(|| channels.flatten().fold(0, mixed))
}
