//! Why there is no fit.

#[derive(Debug, PartialEq)]
pub(crate) enum Failure {
    TooFewPoints {
        points: usize,
        needed: usize,
    },
    /// The model is not finite at any starting point.
    NoStart,
    NotConverged,
}
