//! Position, velocity and acceleration from noisy positions, with their errors.

mod banded;
mod butterworth;
mod chords;
mod jitter;
mod peak;
mod sampling;
mod smoothed;
mod stencil;
#[cfg(test)]
mod tests;
mod tuning;
mod whittaker;

pub(crate) use chords::{against_adaptive, is_passed_over, unsmoothed};
pub(crate) use jitter::Jitter;
pub(crate) use peak::{Peak, PeakOf, Reference, is_rough_at};
pub(crate) use sampling::{SEVEN, Sampling, Window, seen_rows};
pub(crate) use smoothed::{Smoothed, Smoother, Vector, moving_quadratic};
pub(crate) use stencil::{ACCELERATION, Flag, POSITION, VELOCITY};
