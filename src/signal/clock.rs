//! Mends the clock of a test: one that starts again with each interval, and one whose stamps repeat.

use super::strays::{mend, strays};
use crate::statistics::median;

/// Carries the clock on wherever it starts again, from the time that it had reached.
pub(crate) fn carry_over_restarts(times: &mut [f64]) {
    /// A clock that goes back oftener than once in so many rows belongs to rows in no order.
    const LEAST_ROWS: usize = 10;
    let known = || times.iter().copied().enumerate().filter(|(_, time)| time.is_finite());
    let threes = known().zip(known().skip(1)).zip(known().skip(2));
    // One mistyped time goes back too, but the next does not go on from it.
    let restarts: Vec<(usize, f64)> = threes
        .filter(|(((_, before), (_, own)), (_, after))| own <= after && after < before)
        .map(|(((_, reached), (row, _)), _)| (row, reached))
        .collect();
    if restarts.is_empty() || LEAST_ROWS * restarts.len() > known().count() {
        return;
    }
    let (mut restarts, mut carried) = (restarts.into_iter().peekable(), 0.0);
    for (row, time) in times.iter_mut().enumerate() {
        carried += restarts.next_if(|(start, _)| *start == row).map_or(0.0, |(_, reached)| reached);
        *time += carried;
    }
}

/// The same clock, strictly rising: rows that share a stamp, or have none, are spread evenly up to the next. `None` if it
/// does not run.
pub(crate) fn rising(mut times: Vec<f64>) -> Option<Vec<f64>> {
    if !times.is_sorted_by(|a, b| a < b) {
        mend(&mut times, strays);
        carry_over_restarts(&mut times);
        let mut stamps: Vec<usize> = (0..times.len()).filter(|&row| times[row].is_finite()).collect();
        stamps.dedup_by(|later, earlier| times[*later] <= times[*earlier]);
        let step = |[a, b]: [usize; 2], times: &[f64]| (times[b] - times[a]) / (b - a) as f64;
        let usual = median(stamps.array_windows().map(|&pair| step(pair, &times)));
        for row in 0..times.len() {
            let later = stamps.partition_point(|&stamp| stamp <= row);
            let from = *stamps.get(later.saturating_sub(1))?;
            let pace = stamps.get(later).filter(|_| later > 0).map_or(usual, |&to| step([from, to], &times));
            times[row] = times[from] + pace * (row as f64 - from as f64);
        }
    }
    Some(times).filter(|times| times.is_sorted_by(|a, b| a < b) && (times[times.len() - 1] - times[0]).is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coarse_clock_that_starts_again_comes_out_even() {
        let stamps: Vec<f64> = (0..60).map(|row| f64::from(row % 30 / 3)).collect();
        let times = rising(stamps).unwrap();
        assert!((0..27).chain(33..60).all(|row| (times[row] - (row - 3 * (row / 30)) as f64 / 3.0).abs() < 1e-12));
        assert_eq!(rising(vec![1.0; 9]), None);
    }
}
