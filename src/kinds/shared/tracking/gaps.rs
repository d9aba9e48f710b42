//! Says where the tracker lost the point: in gaps, or by jumping to something else.

use super::path::Path;
use crate::kinds::prelude::*;
use crate::recording::Units;
use crate::signal::jumps::Jumps;
use crate::signal::smoothing::{Flag, Window};
use crate::text::counted;
use std::ops::RangeInclusive;

pub(super) fn known_rows(
    view: &View,
    path: &Path,
    window: Window,
    warnings: &mut Vec<Warning>,
) -> Result<RangeInclusive<usize>> {
    let flags = &path.flags;
    let is_seen = |row: &usize| path.is_seen(*row);
    let seen = (0..flags.len()).filter(is_seen).count();
    let stranded = (0..flags.len()).filter(is_seen).filter(|&row| flags[row] == Flag::Unknown).count();
    let is_known = |flag: &Flag| *flag != Flag::Unknown;
    let advice = format!(
        "Gaps of more than {} frames split the track. Raise `max_gap` to reach over them, or lower `min_likelihood` \
         or `window`.",
        window.max_gap
    );
    let Some((first, last)) = flags.iter().position(is_known).zip(flags.iter().rposition(is_known)) else {
        let (message, advice) = if seen < window.size {
            (
                format!("too few points: {seen} usable"),
                "Track more frames, or lower `window` or `min_likelihood`.".into(),
            )
        } else {
            ("no piece of the track is long enough".into(), advice)
        };
        return Err(view.error(format!("{message}, and the window needs {}", window.size)).advice(advice));
    };
    let (bridged, unknown) = (
        flags.iter().filter(|flag| **flag == Flag::Gap).count(),
        flags.len() - flags.iter().filter(|flag| is_known(flag)).count(),
    );
    let is_split = stranded > 0 || flags[first..last].contains(&Flag::Unknown);
    if seen < flags.len() {
        let finding = format!(
            "{} of {} frames are missing, below `min_likelihood` or dropped; the window bridges {bridged} of them",
            flags.len() - seen,
            flags.len()
        );
        // An animal that crosses the field of view is out of it before and after.
        warnings.push(Warning::note(Code::RowsDropped, finding));
    }
    if is_split {
        // The values allow for gaps, but say little of a track that is mostly lost.
        let within = &flags[first..=last];
        let is_lost = 2 * stranded > seen || 2 * within.iter().filter(|flag| is_known(flag)).count() < within.len();
        let most = if is_lost { "most of the track is lost to gaps" } else { "the track is split by gaps" };
        let warning = Warning::new(
            Code::Gaps,
            format!(
                "{most}: {unknown} of {} frames have no result, {stranded} of them seen but in pieces shorter than \
                 the window",
                flags.len()
            ),
            advice,
        )
        .remedy(Remedy::ask("max_gap", "NUMBER"));
        warnings.push(Warning { is_note: !is_lost, ..warning });
    }
    Ok(first..=last)
}

/// `name` tells the point from others.
pub(super) fn check_jumps(
    jumps: &Jumps,
    name: Option<&str>,
    lines: &[u32],
    units: Units,
    are_dropped: bool,
) -> Option<Warning> {
    let ((row, length), Jumps { slips, leaps, .. }) =
        (jumps.longest.filter(|_| jumps.slips.len() + jumps.leaps.len() > 0)?, jumps);
    let frames = counted(slips.iter().map(|rows| rows.len()).sum(), "frame");
    let parts = [
        (slips.len(), "slip", if are_dropped { format!("{frames} left out") } else { frames }),
        (leaps.len(), "leap", if are_dropped { "the track is split there" } else { "not coming back" }.into()),
    ];
    let parts = parts.into_iter().filter(|(count, ..)| *count > 0);
    let parts: Vec<String> =
        parts.map(|(count, noun, result)| format!("{} ({result})", counted(count, noun))).collect();
    let finding = format!(
        "{} makes {}; the longest jump{} is on line {}",
        name.map_or("the point".into(), |name| format!("`{name}`")),
        parts.join(" and "),
        if units == Units::Metres {
            format!(", of {},", display::quantity_to_digits(length, "m", 2))
        } else {
            String::new()
        },
        lines[row]
    );
    let advice = if are_dropped {
        "The tracker probably lost it there. If the motion is real, set `jumps` to \"keep\"."
    } else {
        "If the tracker lost it there, speeds and accelerations are inflated. Set `jumps` to \"drop\"."
    };
    // A slip that is left out is mended. Which side of a leap is the animal, only the user knows.
    Some(Warning { is_note: are_dropped && leaps.is_empty(), ..Warning::new(Code::Outliers, finding, advice) })
}
