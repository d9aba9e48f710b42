//! Solves a pad by either method.

use super::{History, Method, Pad, asymptotic, full};
use crate::models::Unsolved;

impl Pad {
    /// `watched` are times at which the solution must be as exact as at the end.
    pub(crate) fn solve(self, method: Method, duration: f64, watched: &[f64]) -> Result<History, Unsolved> {
        match self.method(method)? {
            Method::Full => full::history(self, duration, watched),
            Method::Asymptotic => asymptotic::history(self, duration),
        }
    }
}
