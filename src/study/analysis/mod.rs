//! What is done with records, whatever their kind: fits, sweeps, draws, calibration, comparison, means and checks.

mod bands;
pub(super) mod calibration;
pub(super) mod checks;
mod comparison;
pub(super) mod fits;
pub(super) mod means;
pub(super) mod measured;
pub(super) mod propagation;
pub(super) mod sweep;
pub(super) mod systematic;
