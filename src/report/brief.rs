//! A study's results on one screen of a terminal: the main values, and what is wrong.

use super::digest;
use super::headline::{Room, rows};
use super::terminal::{BOLD, checks, columns};
use crate::results::{LEADING_VALUES, Results, Step, Verdict};
use crate::text::{clip, counted};

/// The steps share this many lines, which leaves a third of a tall terminal to the checks and warnings.
const LINES: usize = 40;

fn lines(step: &Step, most: usize) -> Vec<Vec<String>> {
    let room = Room { values: (most / 2).min(LEADING_VALUES), listed: most - 1 };
    let mut lines: Vec<Vec<String>> = rows(step, room)
        .into_iter()
        .take(most)
        .map(|row| {
            let detail = if row.detail.is_empty() { row.detail } else { format!(" ({})", row.detail) };
            vec![String::new(), clip(&row.name, 64), row.value + &detail]
        })
        .collect();
    if lines.is_empty() {
        lines.push(vec![String::new(), counted(step.records.len(), "record")]);
    }
    lines[0][0] = step.name.clone();
    lines
}

pub(crate) fn summary(results: &Results) -> String {
    let steps = || results.steps.iter().filter(|step| !step.has_failed());
    let most = (LINES / steps().count().max(1)).clamp(2, LINES / 2);
    let lines: Vec<_> = steps().flat_map(|step| lines(step, most)).collect();
    let notes = steps().flat_map(digest::warnings).filter(|folded| folded.warning.is_note).count();
    let notes = if notes > 0 { format!(" and {}", counted(notes, "note")) } else { String::new() };
    format!(
        "{BOLD}{}{BOLD:#} ({}with 95 % intervals)\n{}\n{}The report and --verbose have all values{notes}.\n",
        clip(&results.title, 200),
        if results.is_simulated() { "from simulated data, " } else { "" },
        columns(&lines),
        checks(results, |check| check.verdict != Verdict::Agrees),
    )
}
