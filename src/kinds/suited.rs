//! Which kinds a recording suits.

use super::base::{Kind, View};
use crate::grouping::grouped;
use crate::kinds;
use crate::options::{Args, Settings};
use crate::protocol::Phase;
use crate::recording::Recording;

/// By part, the kinds that would take it as it is read.
pub(crate) fn suited_kinds(recording: &Recording) -> Vec<Vec<&'static Kind>> {
    let (settings, phases) = (Settings::default(), recording.phases_by_part());
    let of_part = |(index, phases): (usize, &Vec<(&Phase, _)>)| {
        let suits = |kind: &&'static Kind| {
            let Some(reader) = kind.reader() else { return false };
            let has_phase = reader.phasing.as_ref().is_none_or(|phasing| {
                phases.iter().any(|(phase, _)| phase.is_among(phasing.kinds) && (phasing.takes)(recording, phase))
            });
            let view = View::new(recording, index, Args::new(kind, &settings));
            has_phase && (reader.needs)(&view).is_ok() && (reader.suits)(&view)
        };
        kinds::ALL.iter().copied().filter(suits).collect()
    };
    phases.iter().enumerate().map(of_part).collect()
}

/// The measurements that the test was most likely run for, each with the first part that holds it.
pub(crate) fn likely_kinds(recording: &Recording) -> Vec<(&'static Kind, usize)> {
    let settings = Settings::default();
    let is_likely = |&(kind, index): &(&'static Kind, usize)| {
        kind.reader().is_some_and(|reader| (reader.is_likely)(&View::new(recording, index, Args::new(kind, &settings))))
    };
    let suited = suited_kinds(recording)
        .into_iter()
        .zip(0..)
        .flat_map(|(kinds, index)| kinds.into_iter().map(move |kind| (kind, index)));
    let by_kind = grouped(suited, |(kind, _)| kind.name).into_iter();
    by_kind.filter_map(|(_, found)| found.into_iter().find(is_likely)).collect()
}
