//! What stands for a specimen's repeats.

use super::summary::mean;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Typical {
    Mean,
    Median,
    Greatest,
    Least,
}

impl Typical {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Median => "median",
            Self::Greatest => "greatest value",
            Self::Least => "least value",
        }
    }

    /// The items of which it is the mean. They are all, if one has no number.
    pub(crate) fn among<T>(self, mut items: Vec<T>, number: impl Fn(&T) -> f64) -> Vec<T> {
        let count = items.len();
        let ranks = match self {
            _ if count == 0 || items.iter().any(|item| number(item).is_nan()) => return items,
            Self::Mean => return items,
            Self::Median => (count - 1) / 2..count / 2 + 1,
            Self::Greatest => count - 1..count,
            Self::Least => 0..1,
        };
        items.sort_by(|a, b| number(a).total_cmp(&number(b)));
        items.drain(ranks).collect()
    }

    pub(crate) fn of(self, numbers: Vec<f64>) -> f64 {
        mean(&self.among(numbers, |number| *number))
    }
}
