//! Gives every row to a ramp, a sine or a pause.

use super::moves::{Backdrop, Moves};
use super::scales::{BRIEF, SLOW};
use crate::protocol::channels::Mark;
use crate::protocol::phase::PhaseKind::{Load, Oscillation, Unload};
use crate::protocol::rows::overlaid;
use crate::signal::pieces::Piece;
use crate::statistics::{greatest, mean};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    /// 1 if the controlled channel rises, else −1.
    Ramp(f64),
    Sine,
    Pause,
}

#[derive(Clone)]
pub(super) struct Span<'a> {
    pub(super) rows: Range<usize>,
    pub(super) motion: Motion,
    pub(super) mark: Option<&'a Mark>,
}

impl Span<'_> {
    /// Whether the user's `mark` made it, and not the file or the search.
    pub(super) fn is_marked(&self) -> bool {
        self.mark.is_some_and(|mark| mark.is_by_user)
    }
}

/// An edge that is so many rows from where the file puts one is that edge, and a pause of no more rows is none.
const SLACK: usize = 2;

/// The first row of each span. The rows at which a ramp leaves a level and reaches one are its own.
fn starts(backdrop: Backdrop, drive: &[f64], moves: &Moves) -> Vec<(usize, Motion)> {
    let (times, moves, mut starts) = (backdrop.times, moves.in_order(), Vec::new());
    let motion =
        |&(piece, is_sine): &(Piece, bool)| if is_sine { Motion::Sine } else { Motion::Ramp(piece.travel.signum()) };
    for index in 0..=moves.len() {
        let (before, after) = (moves.get(index.wrapping_sub(1)), moves.get(index));
        let (from, to) = (before.map_or(0, |(own, _)| own.end), after.map_or(times.len() - 1, |(own, _)| own.start));
        let beside = Vec::from_iter(
            before.into_iter().chain(after).filter(|(_, is_sine)| !is_sine).map(|(own, _)| own.duration(times)),
        );
        let lasts =
            || beside.is_empty() || times[to] - times[from] > BRIEF * mean(&beside) || backdrop.is_own_part(from, to);
        if moves.is_empty() || to > from + SLACK && lasts() {
            starts.push((from + usize::from(before.is_some()), Motion::Pause));
            starts.extend(after.map(|after| (to, motion(after))));
            continue;
        }
        let Some(after) = after.map(motion) else { continue };
        match before.map(|before @ (ramp, _)| (ramp, motion(before))) {
            None => starts.push((0, after)),
            Some((_, before @ Motion::Ramp(_))) if before == after => {}
            Some((ramp, Motion::Ramp(way))) if after != Motion::Sine => {
                let (next, _) = moves[index];
                let around = (ramp.start + ramp.end) / 2..(next.start + next.end).div_ceil(2);
                starts.push((1 + greatest(around, |row| way * drive[row]).unwrap_or(from), after));
            }
            Some(_) => starts.push((1 + (from + to) / 2, after)),
        }
    }
    starts
}

/// They cover all rows, in order. `drive` is the controlled channel.
pub(super) fn spans<'a>(backdrop: Backdrop, drive: &[f64], moves: &Moves, marks: &'a [Mark]) -> Vec<Span<'a>> {
    // Where the file lists its sines, there are no others.
    let has_list = marks.iter().any(|mark| mark.frequency.is_some());
    let mut starts = starts(backdrop, drive, moves);
    starts
        .iter_mut()
        .filter(|(_, motion)| has_list && *motion == Motion::Sine)
        .for_each(|(_, motion)| *motion = Motion::Pause);
    starts.dedup_by(|(row, motion), (earlier, before)| row <= earlier || [*motion, *before] == [Motion::Pause; 2]);
    starts.retain(|(row, _)| *row < drive.len());
    let mut edges = Vec::from_iter(starts.iter().map(|(row, _)| *row).chain([drive.len()]));
    for index in 1..starts.len() {
        let [first, edge, end] = [index - 1, index, index + 1].map(|index| edges[index]);
        let reach = SLACK.max((SLOW * (edge - first).min(end - edge) as f64) as usize);
        edges[index] = backdrop.start_near(edge, reach).filter(|row| (first + 1..end).contains(row)).unwrap_or(edge);
    }
    let span =
        |(&[start, end], (_, motion)): (&[usize; 2], (usize, Motion))| Span { rows: start..end, motion, mark: None };
    marks.iter().fold(edges.array_windows().zip(starts).map(span).collect(), |spans, mark| {
        let motion = match mark.kind {
            Load | Unload => {
                Motion::Ramp((drive[mark.rows.end - 1] - drive[mark.rows.start.saturating_sub(1)]).signum())
            }
            Oscillation => Motion::Sine,
            _ => Motion::Pause,
        };
        overlaid(spans, Span { rows: mark.rows.clone(), motion, mark: Some(mark) }, |span| &mut span.rows)
    })
}
