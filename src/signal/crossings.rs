//! When a sampled curve passes a level.

/// The time at which `value` first falls to `level` along the `rows`, on a line between two of them. If it starts there, that
/// is the first row's time. `None` if the rows end first, or come to one that is unknown.
pub(crate) fn falls_to(
    times: &[f64],
    rows: impl Iterator<Item = usize>,
    value: impl Fn(usize) -> f64,
    level: f64,
) -> Option<f64> {
    let mut before: Option<(f64, f64)> = None;
    for (time, own) in rows.map(|row| (times[row], value(row))).take_while(|(_, own)| !own.is_nan()) {
        if own <= level {
            return Some(before.map_or(time, |(then, above)| then + (time - then) * (above - level) / (above - own)));
        }
        before = Some((time, own));
    }
    None
}

/// The same for a value that rises.
pub(crate) fn rises_to(
    times: &[f64],
    rows: impl Iterator<Item = usize>,
    value: impl Fn(usize) -> f64,
    level: f64,
) -> Option<f64> {
    falls_to(times, rows, |row| -value(row), -level)
}

/// The rows from one to another, both included, in either direction.
pub(crate) fn walk(from: usize, to: usize) -> impl Iterator<Item = usize> + Clone {
    (0..=from.abs_diff(to)).map(move |step| if to < from { from - step } else { from + step })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crossing_is_interpolated_either_way_and_never_across_a_gap() {
        let (times, values) = ([0.0, 1.0, 3.0, 4.0, 5.0], [0.0, 4.0, 8.0, f64::NAN, 0.0]);
        assert_eq!(rises_to(&times, walk(0, 4), |row| values[row], 5.0), Some(1.5));
        assert_eq!(falls_to(&times, walk(2, 0), |row| values[row], 1.0), Some(0.25));
        assert_eq!(falls_to(&times, walk(2, 4), |row| values[row], 1.0), None);
    }
}
