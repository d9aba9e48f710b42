//! Says what the gaps in a track have cost.

use super::Path;
use crate::signal::quadratic::{Flag, Window};
use crate::steps::prelude::*;

pub(super) fn known_rows(
    sample: &Sample,
    path: &Path,
    window: Window,
    warnings: &mut Vec<Warning>,
) -> Result<(usize, usize)> {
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
        return Err(sample.error(format!("{message}, and the window needs {}", window.size)).remedy(remedy));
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
    Ok((first, last))
}
