//! A number with its unit, its interval, and the draws that carry its uncertainty onwards.

use crate::fit::Interval;
use crate::fit::distributions::{NORMAL_95, Random, seeded};
use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

pub(crate) type Name = Cow<'static, str>;

type Deferred<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

/// Made when first asked for, so that draws which nothing uses cost nothing.
///
/// The work must not use the thread pool: a thread that waits for it could be handed a job that waits for it too.
pub(crate) struct Lazy<T>(Arc<Deferred<T>>);

pub(crate) type Draws = Lazy<Vec<f64>>;

impl<T> Lazy<T> {
    pub(crate) fn new(make: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(make))))
    }

    pub(crate) fn get(&self) -> &T {
        &self.0
    }
}

impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// How many draws to make, and from which stream of random numbers.
#[derive(Clone)]
pub(crate) struct Drawing {
    pub(crate) seed: u64,
    pub(crate) count: usize,
    pub(crate) purpose: String,
}

impl Drawing {
    /// An independent stream for one part of this purpose.
    pub(crate) fn of(&self, part: &str) -> Self {
        Self { purpose: format!("{}\0{part}", self.purpose), ..*self }
    }

    pub(crate) fn random(&self) -> Random {
        seeded(self.seed, &self.purpose)
    }

    /// `None` when propagation is off.
    pub(crate) fn lazily<T: 'static>(
        self,
        mut draw: impl FnMut(&mut Random) -> T + Send + 'static,
    ) -> Option<Lazy<Vec<T>>> {
        (self.count > 0).then(|| {
            Lazy::new(move || {
                let mut random = self.random();
                (0..self.count).map(|_| draw(&mut random)).collect()
            })
        })
    }
}

#[derive(Clone)]
pub(crate) struct Estimate {
    /// Infinite for "never", and NaN if it does not exist. Both come with a note.
    pub(crate) value: f64,
    pub(crate) unit: Name,
    pub(crate) interval: Option<Interval>,
    pub(crate) draws: Option<Draws>,
    pub(crate) note: Option<Name>,
    /// Whether other records share its errors, as predictions from one fit do, so that a mean does not shrink them.
    pub(crate) shares_errors: bool,
    /// Each input's share of its variance, largest first.
    pub(crate) sensitivity: Vec<(String, f64)>,
}

impl Estimate {
    pub(crate) fn new(value: f64, unit: impl Into<Name>) -> Self {
        Self {
            value,
            unit: unit.into(),
            interval: None,
            draws: None,
            note: None,
            shares_errors: false,
            sensitivity: Vec::new(),
        }
    }

    pub(crate) fn noted(&mut self, note: impl Into<Name>) -> &mut Self {
        self.note = Some(note.into());
        self
    }

    /// Gives it a normal interval, if the standard error is known.
    pub(crate) fn with_error(&mut self, std_error: f64) -> &mut Self {
        let reach = NORMAL_95 * std_error;
        self.interval =
            reach.is_finite().then_some(Interval { low: self.value - reach, high: self.value + reach, std_error });
        self
    }

    /// The distances from the value down and up to its limits.
    pub(crate) fn reaches(&self) -> [f64; 2] {
        self.interval.map_or([0.0; 2], |interval| {
            [self.value - interval.low, interval.high - self.value].map(|reach| reach.max(0.0))
        })
    }

    pub(crate) fn is_open(&self) -> bool {
        self.interval.is_some_and(|interval| interval.low.is_infinite() || interval.high.is_infinite())
    }

    /// The value, and its interval if it has one, as people read them.
    pub(crate) fn shown(&self) -> (String, Option<String>) {
        match self.interval {
            _ if !self.value.is_finite() => (if self.value.is_nan() { "none" } else { "never" }.into(), None),
            None => (crate::units::display::quantity(self.value, &self.unit), None),
            Some(interval) => {
                let (value, interval) =
                    crate::units::display::with_interval(self.value, (interval.low, interval.high), &self.unit);
                (value, Some(interval))
            }
        }
    }
}
