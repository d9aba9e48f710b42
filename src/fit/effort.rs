//! How far a search goes, and how it weighs the parameters.

use super::Problem;

/// How D weighs the parameters.
#[derive(Clone, Copy)]
pub(super) enum Scaling {
    /// By the largest that each column of J has been (Moré).
    Largest,
    /// By each column of J as it is now (Marquardt).
    Current,
    /// By each parameter's own size, so that one without effect yet does not run away.
    Relative,
}

#[derive(Clone, Copy)]
pub(super) struct Effort<'a> {
    /// The search ends when no more than `absolute + relative × S` is left to gain.
    pub(super) absolute: f64,
    pub(super) relative: f64,
    /// Whether to take the last step too, for the sake of the parameters' digits.
    pub(super) finishes: bool,
    pub(super) iterations: u64,
    pub(super) damping: f64,
    pub(super) scaling: Scaling,
    /// A free coordinate that stays where it starts.
    pub(super) pinned: Option<usize>,
    /// Added to the data.
    pub(super) noise: Option<&'a [f64]>,
}

impl Effort<'_> {
    /// To the limit of double precision.
    pub(super) fn full(problem: &Problem) -> Self {
        Self {
            absolute: 1e-6 * problem.rounding(),
            relative: 1e-13,
            finishes: true,
            iterations: 5000,
            damping: 1e-6,
            scaling: Scaling::Largest,
            pinned: None,
            noise: None,
        }
    }

    /// Far enough to tell which start is best.
    pub(super) fn scouting(problem: &Problem) -> Vec<Self> {
        let effort = Self { relative: 1e-5, finishes: false, iterations: 60, damping: 1e-3, ..Self::full(problem) };
        let thorough = |scaling| Self { scaling, relative: 1e-9, iterations: 3000, ..effort };
        if problem.far_start {
            [Scaling::Relative, Scaling::Largest, Scaling::Current].map(thorough).to_vec()
        } else {
            vec![effort]
        }
    }
}
