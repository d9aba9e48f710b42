//! The intervals between a record's samples, and what its loading does in each.

use std::collections::HashMap;

/// How the loading changes over one interval: by a jump at its start, and then by a steady rise.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    pub(crate) jump: f64,
    pub(crate) rise: f64,
}

pub(super) struct Interval {
    /// Its place among the distinct durations.
    pub(super) duration: usize,
    /// Whether the response at its end is.
    pub(super) is_wanted: bool,
}

pub(super) struct Intervals {
    pub(super) all: Vec<Interval>,
    /// A clock gives few durations, so what depends on the duration is worked out once for each.
    pub(super) distinct: Vec<f64>,
    /// How many are wanted.
    pub(super) wanted: usize,
}

impl Intervals {
    pub(super) fn new(durations: &[f64], wanted: &[usize]) -> Self {
        /// Durations that differ only in so many last bits, or by 2 parts in 10¹⁰, are one duration and its rounding.
        const ROUNDED_BITS: u32 = 20;
        let (mut places, mut distinct) = (HashMap::new(), Vec::new());
        let interval = |duration: &f64| {
            let place = places.entry(duration.to_bits() >> ROUNDED_BITS).or_insert_with(|| {
                distinct.push(*duration);
                distinct.len() - 1
            });
            Interval { duration: *place, is_wanted: false }
        };
        let mut all = Vec::from_iter(durations.iter().map(interval));
        wanted.iter().for_each(|&index| all[index].is_wanted = true);
        Self { wanted: all.iter().filter(|own| own.is_wanted).count(), all, distinct }
    }
}
