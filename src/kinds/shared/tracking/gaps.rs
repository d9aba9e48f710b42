//! Says where the tracker lost the point: in gaps, or by jumping to something else.

use super::path::Path;
use crate::kinds::prelude::*;
use crate::signal::faults;
use crate::signal::quadratic::{Flag, Window};
use crate::text::counted;
use std::ops::RangeInclusive;

pub(super) fn known_rows(
    view: &TableView,
    path: &Path,
    window: Window,
    warnings: &mut Vec<Warning>,
) -> Result<RangeInclusive<usize>> {
    let flags = &path.smoothed.flags;
    let is_seen = |row: &usize| path.raw.iter().all(|raw| raw[*row].is_finite());
    let seen = (0..flags.len()).filter(is_seen).count();
    let stranded = (0..flags.len()).filter(is_seen).filter(|&row| flags[row] == Flag::Unknown).count();
    let is_known = |flag: &Flag| *flag != Flag::Unknown;
    let advice = format!(
        "Gaps of more than {} frames split the track. Raise `max_gap` to reach over them, or lower `min_likelihood` \
         or `window`.",
        window.max_gap
    );
    let Some((first, last)) = flags.iter().position(is_known).zip(flags.iter().rposition(is_known)) else {
        let (message, remedy) = if seen < window.size {
            (
                format!("too few points: {seen} usable"),
                "Track more frames, or lower `window` or `min_likelihood`.".into(),
            )
        } else {
            ("no piece of the track is long enough".into(), advice)
        };
        return Err(view.error(format!("{message}, and the window needs {}", window.size)).remedy(remedy));
    };
    let (bridged, unknown) = (
        flags.iter().filter(|flag| **flag == Flag::Gap).count(),
        flags.len() - flags.iter().filter(|flag| is_known(flag)).count(),
    );
    if seen < flags.len() {
        let finding = format!(
            "{} of {} frames are missing or below `min_likelihood`; the window bridges {bridged} of them",
            flags.len() - seen,
            flags.len()
        );
        warnings.push(Warning { is_note: unknown == 0, ..Warning::new(Code::RowsDropped, finding, "") });
    }
    if stranded > 0 || flags[first..last].contains(&Flag::Unknown) {
        let most = if 2 * stranded > seen || 2 * unknown > flags.len() {
            "most of the track is lost to gaps"
        } else {
            "the track is split by gaps"
        };
        warnings.push(Warning::new(
            Code::Gaps,
            format!(
                "{most}: {unknown} of {} frames have no result, {stranded} of them seen but in pieces shorter than \
                 the window",
                flags.len()
            ),
            advice,
        ));
    }
    Ok(first..=last)
}

pub(super) fn check_jumps(times: &[f64], path: &Path, lines: &[u32]) -> Option<Warning> {
    let jumps = faults::jumps(times, &path.raw);
    let (row, length) = *jumps.iter().max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    let finding = format!(
        "the point makes {}, the longest of {} on line {}",
        counted(jumps.len(), "sudden jump"),
        display::quantity_to_digits(length, "m", 2),
        lines[row]
    );
    let advice = "The tracker probably lost it there, which inflates speeds and accelerations. Blank those cells, or \
                  raise `min_likelihood`.";
    Some(Warning::new(Code::Outliers, finding, advice))
}
