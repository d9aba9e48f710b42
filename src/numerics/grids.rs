//! Evenly spaced numbers.

/// `count` numbers from `first` to `last`, evenly spaced.
pub(crate) fn spaced(first: f64, last: f64, count: usize) -> Vec<f64> {
    (0..count)
        .map(|index| {
            if index > 0 && index + 1 == count {
                last
            } else {
                first + (last - first) * index as f64 / (count.max(2) - 1) as f64
            }
        })
        .collect()
}

/// As [`spaced`], on a logarithmic scale.
pub(crate) fn log_spaced(first: f64, last: f64, count: usize) -> Vec<f64> {
    spaced(0.0, 1.0, count)
        .into_iter()
        .map(|share| if share == 1.0 { last } else { first * (last / first).powf(share) })
        .collect()
}
