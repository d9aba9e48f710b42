//! The shares by which a probe's moves are judged against each other.

/// A piece that is slower than this share of a move's speed is no part of it. At 0.2, stepped ramps fall apart.
pub(super) const SLOW: f64 = 0.1;
/// What is less than this share of another is small beside it, and what differs by less is alike. A hold that settles
/// has been seen to give back 0.27 of its step.
pub(super) const SHARE: f64 = 0.3;
/// A pause that is shorter than this share of the ramps beside it is their turn.
pub(super) const BRIEF: f64 = 0.05;
