//! Lone readings that no instrument made: a lost decimal point, or a mark for overflow.

use crate::statistics::{extent, median, median_of_three};
use std::ops::Range;

/// The rows, in order, of the readings of a clock or a travel that are far from both their neighbours.
pub(crate) fn strays(values: &[f64]) -> Vec<usize> {
    /// A real turn is no sharper than this many of the steps around it.
    const SHARPEST: f64 = 20.0;
    let step = |row: usize, other: usize| (values[row] - values[other]).abs();
    let (count, mut typical) = (values.len(), None);
    let may_stand_out = |[before, own, after]: &[f64; 3]| {
        (own - before).abs().min((own - after).abs()) > SHARPEST * (after - before).abs()
    };
    let stands_out = |&row: &usize| {
        let near = step(row, row - 1).min(step(row, row + 1));
        let around = [(row > 1).then(|| step(row - 1, row - 2)), (row + 2 < count).then(|| step(row + 1, row + 2))];
        let usual = || median(values.array_windows().map(|[a, b]| (b - a).abs()).filter(|step| *step > 0.0));
        near > SHARPEST * around.into_iter().flatten().fold(0.0, f64::max)
            && near > SHARPEST * *typical.get_or_insert_with(usual)
    };
    let suspects = (1..).zip(values.array_windows()).filter(|(_, three)| count >= LEAST_ROWS && may_stand_out(three));
    let mut rows = Vec::from_iter(suspects.map(|(row, _)| row).filter(stands_out));
    // At an end a long step may be real, so it must dwarf all the rest.
    rows.extend(overflows(values).into_iter().filter(|&row| row == 0 || row + 1 == count));
    rows.sort_unstable();
    rows
}

/// Fewer readings do not show what is usual.
const LEAST_ROWS: usize = 8;

/// The rows, in order, of the few lone readings that lie many times the range of all the others beyond them.
pub(crate) fn overflows(values: &[f64]) -> Vec<usize> {
    const BEYOND: f64 = 10.0;
    // The others are judged by the medians of three, which a lone reading does not move.
    let (low, high) = extent(values.array_windows().map(median_of_three));
    let is_beyond = |row: &usize| (values[*row] - high).max(low - values[*row]) > BEYOND * (high - low);
    if values.len() >= LEAST_ROWS && low < high { (0..values.len()).filter(is_beyond).collect() } else { Vec::new() }
}

/// The rows, in order, of the lone readings that lie off a smooth curve of logarithms, against rising `xs`. Such a reading
/// bends the curve one way, and its two neighbours half as much the other way, which no corner or step does.
pub(crate) fn glitches(xs: &[f64], logs: &[f64]) -> Vec<usize> {
    /// It is off by this share, and by this many times the median bend of so many rows to each side.
    const LEAST: f64 = 0.15;
    const OVER_USUAL: f64 = 10.0;
    const REACH: usize = 12;
    let bend = |row: usize| {
        let share = Some((xs[row] - xs[row - 1]) / (xs[row + 1] - xs[row - 1])).filter(|own| own.is_finite());
        logs[row] - logs[row - 1] - share.unwrap_or(0.5) * (logs[row + 1] - logs[row - 1])
    };
    let inner = |rows: Range<usize>| rows.start.max(1)..rows.end.min(logs.len() - 1);
    let is_lone = |&row: &usize| {
        let (own, beside) = (bend(row), inner(row - 1..row + 2).filter(move |other| *other != row));
        let usual = || median(inner(row.saturating_sub(REACH)..row + REACH).map(|other| bend(other).abs()));
        own.abs() > LEAST
            && { beside }.all(|other| (-0.8..-0.25).contains(&(bend(other) / own)))
            && own.abs() > OVER_USUAL * usual()
    };
    if logs.len() < LEAST_ROWS { Vec::new() } else { inner(0..logs.len()).filter(is_lone).collect() }
}

/// The first or the last of such readings, if it lies far off the line through the two beside it, which lie well on theirs.
pub(crate) fn off_at_ends(xs: &[f64], logs: &[f64]) -> Vec<usize> {
    /// It is off by this share, and by this many times as much as any of the next few.
    const LEAST: f64 = 0.3;
    const OVER_NEXT: f64 = 6.0;
    const NEXT: usize = 3;
    let is_off = |row: &dyn Fn(usize) -> usize| {
        let off = |step: usize| {
            let [own, near, far] = [step, step + 1, step + 2].map(row);
            (logs[own] - logs[near] - (logs[near] - logs[far]) * (xs[own] - xs[near]) / (xs[near] - xs[far])).abs()
        };
        (off(0) > LEAST && (1..=NEXT).all(|step| off(0) > OVER_NEXT * off(step))).then(|| row(0))
    };
    let ends = (logs.len() >= LEAST_ROWS).then(|| [is_off(&|step| step), is_off(&|step| logs.len() - 1 - step)]);
    ends.into_iter().flatten().flatten().collect()
}

/// Puts its neighbours' level in the place of each reading that `find` gives.
pub(crate) fn mend(values: &mut [f64], find: fn(&[f64]) -> Vec<usize>) {
    for row in find(values) {
        let [before, after] = [row.checked_sub(1).unwrap_or(1), if row + 1 < values.len() { row + 1 } else { row - 1 }];
        values[row] = 0.5 * (values[before] + values[after]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glitch_is_found_on_a_steep_curve_and_a_step_or_a_corner_is_none() {
        let xs = Vec::from_iter((0..30).map(f64::from));
        let curve = |log: fn(f64) -> f64| glitches(&xs, &Vec::from_iter(xs.iter().map(|&x| log(x))));
        assert_eq!(curve(|x| x + 0.3 * f64::from(x == 7.0)), [7]);
        assert!(curve(|x| f64::from(x > 7.0)).is_empty() && curve(|x| (x - 7.0).abs()).is_empty());
    }

    #[test]
    fn a_lost_decimal_point_is_found_anywhere_and_a_sharp_turn_is_not() {
        let travel: Vec<f64> = (0..40).map(|row| 2.0 + 0.1 * f64::from(row.min(39 - row))).collect();
        assert!(strays(&travel).is_empty() && overflows(&travel).is_empty());
        for row in 0..travel.len() {
            let mut typed = travel.clone();
            typed[row] *= 100.0;
            assert_eq!((strays(&typed), overflows(&typed)), (vec![row], vec![row]));
        }
    }
}
