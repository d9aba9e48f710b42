//! Runs of rows, cut and laid over each other.

use std::ops::Range;

/// `rows` cut before each of the ascending `starts`.
pub(super) fn cut(rows: Range<usize>, starts: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let inner = starts.into_iter().filter(|start| *start > rows.start && *start < rows.end);
    let edges: Vec<usize> = [rows.start].into_iter().chain(inner).chain([rows.end]).collect();
    edges.array_windows().map(|&[start, end]| start..end).filter(|rows| !rows.is_empty()).collect()
}

/// What `parts`, in order and apart, leave of `rows`.
pub(super) fn gaps<'a>(rows: Range<usize>, parts: impl IntoIterator<Item = &'a Range<usize>>) -> Vec<Range<usize>> {
    let (mut gaps, mut next) = (Vec::new(), rows.start);
    for part in parts.into_iter().cloned().chain(std::iter::once(rows.end..rows.end)) {
        gaps.extend((part.start > next).then_some(next..part.start));
        next = part.end;
    }
    gaps
}

/// The `runs`, in order and apart, with `top` in the place of whatever it covers. `rows` gives the rows of each.
pub(super) fn overlaid<T: Clone>(mut runs: Vec<T>, mut top: T, rows: fn(&mut T) -> &mut Range<usize>) -> Vec<T> {
    let (Range { start, end }, mut later) = (rows(&mut top).clone(), runs.clone());
    runs.iter_mut().map(rows).for_each(|own| own.end = own.end.min(start));
    later.iter_mut().map(rows).for_each(|own| own.start = own.start.max(end));
    runs.extend([top].into_iter().chain(later));
    runs.retain_mut(|run| !Range::is_empty(rows(run)));
    runs
}
