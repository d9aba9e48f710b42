//! The linear mixed model y = Xβ + Zb + ε, with b ~ N(0, G) and ε ~ N(0, σ² I), so that y scatters by V = Z G Zᵀ + σ² I.
//!
//! It assumes normal effects, and one residual variance for all rows. The variances are fitted by restricted or plain
//! maximum likelihood (Patterson & Thompson 1971), and tests take Satterthwaite's degrees of freedom (Fai & Cornelius 1996).
//! With no random term it is least squares, with the exact t and F.

mod blocks;
mod criterion;
mod design;
mod failure;
mod fit;
mod inference;
mod information;
mod profile;
mod span;

pub(crate) use blocks::RandomTerm;
pub(crate) use criterion::Method;
pub(crate) use design::{Design, Predictor, Weights};
pub(crate) use failure::Failure;
pub(crate) use fit::{Fit, MOST_COEFFICIENTS};
pub(crate) use inference::{Effect, FTest, Inference, TestType};

#[cfg(test)]
mod tests;
