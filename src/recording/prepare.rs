//! From a file's tables and the reading options to its recordings.

use super::choice;
use super::marks::{Marking, RowMarks};
use super::observed::left_out;
use super::options::ReadingOptions;
use super::part::Part;
use super::test::Recording;
use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::ingest::Table;
use crate::ingest::vocabulary::{AVERAGES, is_called};
use crate::protocol::Aside;
use crate::role;
use crate::statistics::{largest_size, maximum, range};
use crate::text::{label_key, list};
use crate::warning::{Code, Warning};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// All that one file holds.
#[derive(Default)]
pub(crate) struct Prepared {
    pub(crate) recordings: Vec<Arc<Recording>>,
    /// The tables that could not be split as asked, each with the reason.
    pub(crate) unsplit: Vec<(Arc<Recording>, Error)>,
    /// Of what went into no recording.
    pub(crate) warnings: Vec<Warning>,
    /// By filter, how many rows it matched. `None` if it names no column, and so is for the records' labels.
    pub(crate) matched: Vec<Option<usize>>,
    /// Why the filters left nothing of a table.
    pub(crate) emptied: Option<String>,
}

impl Prepared {
    /// Takes the rows out of a part that `where` and `unless` drop.
    fn filter(&mut self, part: &mut Part) -> Result<()> {
        for (filter, matched) in part.options.clone().filters.iter().zip(&mut self.matched) {
            let Some(column) = part.label_column(&filter.name) else { continue };
            let (matches, marks) =
                (filter.matches(&column)?, RowMarks::new(&part.options.marks, part.lines()).by_row(0..part.rows()));
            *matched.get_or_insert(0) += matches.iter().filter(|matches| **matches).count();
            let stays = |row: usize| matches[row] == filter.keeps || marks.get(row) == Some(&Some(Marking::Keep));
            let stay = Vec::from_iter((0..part.rows()).map(stays));
            if let Some(warning) = left_out(&filter.reason(), part.lines(), &stay) {
                let finding = format!("{}: {}", part.table.file, warning.finding);
                self.warnings.push(Warning { finding, is_note: true, ..warning }.on(filter.reason()));
                *part = part.subset(&Vec::from_iter((0..stay.len()).filter(|&row| stay[row])));
                self.emptied = self.emptied.take().or((part.rows() == 0).then(|| filter.reason()));
            }
        }
        Ok(())
    }

    /// Whether a line's number tells which of the file's tables it is in.
    pub(crate) fn has_own_lines(&self) -> bool {
        let mut parts =
            Vec::from_iter(self.recordings.iter().flat_map(|own| &own.parts).filter(|own| own.is_asked_for()));
        parts.sort_by_key(|part| part.origin);
        parts.dedup_by_key(|part| part.origin);
        let follows = |[before, after]: &[&Part; 2]| {
            before.whole.sheet == after.whole.sheet && before.whole.lines.iter().max() < after.whole.lines.iter().min()
        };
        parts.array_windows().all(follows)
    }

    /// A rough count of the bytes that it holds beyond the file's own tables.
    pub(crate) fn weight(&self) -> usize {
        const PHASE_BYTES: usize = 400;
        let of_part = |part: &Part| if Arc::strong_count(&part.table) > 1 { 0 } else { part.table.weight() };
        let of_recording = |own: &Arc<Recording>| {
            PHASE_BYTES * (own.phases.len() + own.parts.len()) + own.parts.iter().map(of_part).sum::<usize>()
        };
        self.recordings.iter().map(of_recording).sum()
    }
}

/// Marks the parts whose titles say that they are no measurement of the sample. A calibration alone in its file is one,
/// and so is a run “in air” that feels about as much as the others do.
fn set_aside(parts: &mut [(Option<String>, Part)]) {
    /// A blank run's response is less than this share of a sample's.
    const BLANK: f64 = 0.2;
    let asides = Vec::from_iter(parts.iter().map(|(_, part)| part.title().aside));
    let response = |part: &Part| {
        let of = |role| part.numbers(role).ok();
        let in_shear = || [role::STORAGE_MODULUS, role::VISCOSITY, role::STRESS, role::TORQUE].into_iter().find_map(of);
        in_shear().map(|values| largest_size(&values)).or_else(|| of(role::FORCE).map(|forces| range(&forces)))
    };
    let has_blank = asides.contains(&Some(Aside::BlankRun));
    let samples = parts.iter().zip(&asides).filter(|(_, aside)| has_blank && aside.is_none());
    let (greatest, has_sample) = (maximum(samples.filter_map(|((_, part), _)| response(part))), asides.contains(&None));
    for ((_, part), aside) in parts.iter_mut().zip(&asides) {
        part.is_set_aside = match aside {
            Some(Aside::ContactSearch) => true,
            Some(Aside::Derived) => has_sample,
            Some(Aside::BlankRun) => has_sample && response(part).is_none_or(|own| own < BLANK * greatest),
            None => false,
        };
    }
}

/// The topic of the note on sheets and variables that hold no table.
pub(crate) const PASSED_OVER: &str = "bare sheets";

/// Takes out the tables that are titled as averages, if there are others.
fn drop_averages(parts: &mut Vec<(Option<String>, Part)>) -> Option<Warning> {
    let is_average = |part: &Part| [part.name(), &part.table.caption].iter().any(|title| is_called(title, AVERAGES));
    let has_others = parts.iter().any(|(_, part)| part.is_asked_for() && !is_average(part));
    let dropped =
        Vec::from_iter(parts.extract_if(.., |(_, part)| has_others && is_average(part)).map(|(_, part)| part));
    let names: BTreeSet<&str> = dropped.iter().map(Part::name).collect();
    let finding = format!("{}: passed over as averages of the rest: {}", dropped.first()?.table.file, list(names));
    Some(Warning::note(Code::Method, finding).on("averages"))
}

fn is_same_test(earlier: &Part, later: &Part) -> bool {
    earlier.shares_step_with(later) && earlier.table.sheet == later.table.sheet || earlier.is_step() && later.is_step()
}

/// There is at least one table.
pub(crate) fn prepare(tables: &[Arc<Table>], options: &Arc<ReadingOptions>) -> Result<Prepared> {
    prepare_entries(
        tables,
        &Vec::from_iter(choice::entries(options.tables.as_deref(), tables)?.into_iter().enumerate()),
        options,
    )
}

/// `entries` has each table's place in its file, and which entry of `table` asks for it.
pub(super) fn prepare_entries(
    tables: &[Arc<Table>],
    entries: &[(usize, Option<usize>)],
    options: &Arc<ReadingOptions>,
) -> Result<Prepared> {
    let asked =
        Vec::from_iter(tables.iter().zip(entries).filter(|(_, (_, entry))| entry.is_some()).map(|(table, _)| &**table));
    Error::gather(options.marks.iter().filter_map(|mark| mark.check(&asked).err()))?;
    let (mut prepared, mut parts) =
        (Prepared { matched: vec![None; options.filters.len()], ..Prepared::default() }, Vec::new());
    for (table, &(origin, entry)) in tables.iter().zip(entries) {
        let mut part = Part::new(table.clone(), options, origin, entry);
        part.carry_labels_down();
        if entry.is_some() {
            prepared.filter(&mut part)?;
        }
        match part.clone().split() {
            _ if part.rows() == 0 => {}
            Ok(split) => parts.extend(split),
            Err(error) if options.tables.is_some() && entry.is_some() => return Err(error),
            Err(error) => prepared.unsplit.push((Arc::new(Recording::new(None, vec![part])), error)),
        }
    }
    for (rank, (_, part)) in parts.iter_mut().enumerate() {
        part.rank = rank;
        part.marks = RowMarks::new(if part.is_asked_for() { &options.marks } else { &[] }, part.lines());
    }
    if options.finds_phases {
        set_aside(&mut parts);
    } else if options.tables.is_none() {
        prepared.warnings.extend(drop_averages(&mut parts));
    }
    let of_label = |(_, labelled): (_, Vec<(Option<String>, Part)>)| {
        let (labels, parts): (Vec<_>, Vec<_>) = labelled.into_iter().unzip();
        Vec::from_iter(parts.chunk_by(is_same_test).map(|parts| (labels[0].clone(), parts.to_vec())))
    };
    let tests =
        Vec::from_iter(grouped(parts, |(label, _)| label.as_deref().map(label_key)).into_iter().flat_map(of_label));
    prepared.recordings = tests.into_par_iter().map(|(label, parts)| Arc::new(Recording::new(label, parts))).collect();
    let hidden = tables.iter().filter(|table| table.is_hidden && options.tables.is_none());
    let hidden: BTreeSet<&str> = hidden.filter_map(|table| table.sheet.as_deref()).collect();
    prepared.warnings.extend(hidden.first().map(|_| {
        let finding = format!("{}: hidden sheets are left out: {}", tables[0].file, list(&hidden));
        Warning::new(Code::RowsDropped, finding, "To use one, name it with `table`.")
    }));
    let bare = Some(&tables[0].passed_over).filter(|sheets| !sheets.is_empty() && options.tables.is_none());
    prepared.warnings.extend(bare.map(|sheets| {
        let finding = format!("{}: passed over, with no table of numbers: {}", tables[0].file, list(sheets));
        Warning::note(Code::Method, finding).on(PASSED_OVER)
    }));
    Ok(prepared)
}
