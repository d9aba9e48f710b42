//! One test of an instrument: its parts, and the phases that run through them.

use super::marks::RowMarks;
use super::observed::{Channel, Observed};
use super::options::ReadingOptions;
use super::part::Part;
use crate::error::Result;
use crate::protocol::{self, Phase, Stretch};
use crate::role::{self, Role};
use crate::statistics::{Line, mean};
use std::ops::Range;
use std::sync::Arc;

/// A row's number through its recording is its place.
pub(crate) struct Recording {
    /// There is at least one.
    pub(crate) parts: Vec<Part>,
    /// What its rows have in the columns that split the file's tables.
    pub(crate) label: Option<String>,
    /// In order. A table of no instrument has none.
    pub(crate) phases: Vec<Phase>,
    /// The place at which each part starts, and then the end.
    offsets: Vec<usize>,
}

/// Skipped rows have no say, and go with the phase before them.
fn phases_of(parts: &[Part]) -> Vec<Phase> {
    let unskipped = Vec::from_iter(parts.iter().map(Part::unskipped_rows));
    let channels = Vec::from_iter(parts.iter().zip(&unskipped).map(|(part, rows)| part.channels(rows.as_deref())));
    let mut phases = protocol::phases(&channels, parts[0].options.tension);
    let restore = |table: usize, rows: &mut Range<usize>| {
        for row in [&mut rows.start, &mut rows.end].into_iter().filter(|row| **row > 0) {
            *row = unskipped[table].as_ref().map_or(*row, |own| own.get(*row).copied().unwrap_or(parts[table].rows()));
        }
    };
    for phase in &mut phases {
        let first = phase.table();
        phase.cycles.iter_mut().for_each(|cycles| restore(first, &mut cycles.rows));
        let baseline = phase.probe.as_mut().and_then(|probe| Some(&mut probe.sense.as_mut()?.baseline));
        phase.stretches.iter_mut().chain(baseline).for_each(|stretch| restore(stretch.table, &mut stretch.rows));
    }
    phases
}

/// As the first loading through the part shows it, or else as its channels go together.
fn stiffness_sign(part: &Part, phases: &[(&Phase, Range<usize>)]) -> f64 {
    let by_channels = || {
        let [travel, force] =
            [role::DISPLACEMENT, role::FORCE].map(|role| part.require(role).and_then(|own| own.in_si(role)));
        let points = travel.unwrap_or_default().into_iter().zip(force.unwrap_or_default());
        1f64.copysign(Line::through(points.filter(|(travel, force)| (travel + force).is_finite())).slope)
    };
    let by_sense =
        phases.iter().find_map(|(phase, _)| phase.sense().and_then(|sense| Some(sense.inward * sense.loading?)));
    by_sense.unwrap_or_else(by_channels)
}

impl Recording {
    pub(super) fn new(label: Option<String>, parts: Vec<Part>) -> Self {
        let ends = parts.iter().scan(0, |end, part| {
            *end += part.rows();
            Some(*end)
        });
        let (offsets, options) = ([0].into_iter().chain(ends).collect(), parts[0].options.clone());
        let phases = if options.finds_phases { phases_of(&parts) } else { Vec::new() };
        let mut recording = Self { parts, label, phases, offsets };
        if options.spring_constant.or(options.frame_compliance).is_some() {
            let of_part = |(part, phases): (&Part, Vec<(&Phase, Range<usize>)>)| {
                let baseline = phases.iter().find_map(|(phase, _)| phase.sense()).map(|sense| &sense.baseline);
                let unloaded = baseline.map(|own| (recording.parts[own.table].table.clone(), own.rows.clone()));
                Part { stiffness_sign: stiffness_sign(part, &phases), unloaded, ..part.clone() }
            };
            recording.parts = recording.parts.iter().zip(recording.phases_by_part()).map(of_part).collect();
        }
        recording
    }

    /// The same rows under the options that one of its parts has for itself.
    pub(crate) fn again(&self, index: usize, options: &Arc<ReadingOptions>) -> Result<Self> {
        let mut parts = Vec::from_iter(self.parts.iter().map(|part| part.under(options)));
        if options.marks != self.parts[index].options.marks {
            let own = &mut parts[index];
            options
                .marks
                .iter()
                .try_for_each(|mark| mark.check(&[&own.table]))
                .map_err(|error| error.at(&own.place()))?;
            own.marks = RowMarks::new(&options.marks, own.lines());
        }
        Ok(Self::new(self.label.clone(), parts))
    }

    /// The same rows and phases, under options that [cut it alike](ReadingOptions::cut_alike).
    pub(crate) fn under(&self, options: &Arc<ReadingOptions>) -> Self {
        let parts = self.parts.iter().map(|part| part.under(options)).collect();
        Self { parts, label: self.label.clone(), phases: self.phases.clone(), offsets: self.offsets.clone() }
    }

    /// Of the parts that have this column, the rows with its first label.
    pub(crate) fn first_by(&self, column: &str) -> Option<Self> {
        let first = |part: &Part| Some(part.subset(part.runs_of_labels(&part.column(column).ok()?, 1)?.first()?));
        let mut parts = Vec::from_iter(self.parts.iter().filter_map(first));
        parts.iter_mut().for_each(|part| part.marks = RowMarks::new(&part.options.marks, part.lines()));
        (!parts.is_empty()).then(|| Self::new(None, parts))
    }

    /// With its phases, which were not sought for a kind that reads none.
    pub(crate) fn with_phases(&self) -> Self {
        let options = Arc::new(ReadingOptions { finds_phases: true, ..(*self.parts[0].options).clone() });
        Self::new(self.label.clone(), self.parts.iter().map(|part| part.under(&options)).collect())
    }

    pub(crate) fn rows(&self) -> usize {
        self.offsets[self.parts.len()]
    }

    pub(crate) fn place(&self, part: usize, row: usize) -> usize {
        self.offsets[part] + row
    }

    /// The part and the row of a place.
    pub(crate) fn locate(&self, place: usize) -> (usize, usize) {
        let part = self.offsets.partition_point(|&offset| offset <= place) - 1;
        (part, place - self.offsets[part])
    }

    pub(crate) fn places(&self, phase: &Phase) -> Range<usize> {
        let (first, last) = (&phase.stretches[0], &phase.stretches[phase.stretches.len() - 1]);
        self.place(first.table, first.rows.start)..self.place(last.table, last.rows.end)
    }

    /// By part, the phases that run through it, each with its rows there.
    pub(crate) fn phases_by_part(&self) -> Vec<Vec<(&Phase, Range<usize>)>> {
        let mut by_part = vec![Vec::<(&Phase, Range<usize>)>::new(); self.parts.len()];
        for (phase, stretch) in self.phases.iter().flat_map(|phase| phase.stretches.iter().map(move |own| (phase, own)))
        {
            match by_part[stretch.table].last_mut().filter(|(last, _)| last.number == phase.number) {
                Some((_, rows)) => rows.end = stretch.rows.end,
                None => by_part[stretch.table].push((phase, stretch.rows.clone())),
            }
        }
        by_part
    }

    /// Channels of all rows of a part, with where each row came from and what `mark` says of it.
    pub(crate) fn observe(&self, index: usize, channels: Vec<Channel>) -> Observed {
        let part = &self.parts[index];
        let by_unit = part.taken_by_unit(channels.iter().map(|channel| channel.name.as_str()));
        Observed {
            place: part.place(),
            channels,
            lines: part.lines().to_vec(),
            places: (self.offsets[index] as u32..self.offsets[index + 1] as u32).collect(),
            marks: part.marks.by_row(0..part.rows()),
            warnings: [part.reading_warnings(), by_unit].concat(),
        }
    }

    /// The roles' channels over some rows, without those that are skipped or incomplete.
    pub(crate) fn read(
        &self,
        stretches: &[Stretch],
        roles: &[Role],
        options: &Arc<ReadingOptions>,
    ) -> Result<Observed> {
        let of_stretch = |Stretch { table, rows }: &Stretch| {
            let part = self.parts[*table].under(options);
            let channel = |&role: &Role| Ok(Channel::of(role, part.numbers_in(role, rows.clone())?));
            let (channels, lines) =
                (roles.iter().map(channel).collect::<Result<_>>()?, part.lines()[rows.clone()].to_vec());
            let mut data = Observed { channels, lines, marks: part.marks.by_row(rows.clone()), ..Observed::default() };
            data.skip_marked();
            Ok(data)
        };
        let parts: Vec<Observed> = stretches.iter().map(of_stretch).collect::<Result<_>>()?;
        Ok(parts.into_iter().reduce(Observed::followed_by).unwrap_or_default().complete(roles))
    }

    /// What the force reads under no load at a phase's site, in N.
    pub(crate) fn baseline(&self, phase: &Phase, options: &Arc<ReadingOptions>) -> Option<f64> {
        let rows = std::slice::from_ref(&phase.sense()?.baseline);
        Some(mean(&self.read(rows, &[role::FORCE], options).ok()?[role::FORCE])).filter(|force| force.is_finite())
    }
}
