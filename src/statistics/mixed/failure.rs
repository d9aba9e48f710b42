//! Why a model has no fit.

/// A number is that of a random term.
#[derive(Debug, PartialEq)]
pub(crate) enum Failure {
    TooManyCoefficients,
    TooManyCrossings,
    /// There are as many coefficients as rows.
    NoFreedom,
    /// The fixed terms leave no residuals.
    ExactlyFixed,
    /// With the random ones they leave none.
    ExactWithinLevels,
    /// The fixed terms take up all the differences between its levels.
    Confounded(usize),
    /// Its variances cannot be told from the others.
    Unidentified(usize),
    Unconverged,
}
