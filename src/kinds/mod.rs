//! A file per kind: its options, and the few lines from inputs to an outcome. No kind imports another.
//! `base` holds what every kind is made of, and `shared` what several have in common.

use crate::error::{Error, Result};
pub(crate) use base::Kind;

pub(crate) mod base;
mod prelude;
mod shared;
pub(crate) mod suited;

mod amplitude_sweep;
mod angle;
mod creep;
mod curve;
mod distance;
mod drag;
mod flow_curve;
mod frequency_sweep;
mod impact;
mod indentation;
mod jump;
mod master_curve;
mod mixed_model;
mod oscillation;
mod pad;
mod pad_slip;
mod peel;
mod power_law;
mod pull_off;
mod relaxation;
mod response;
mod series;
mod sinusoid;
mod slip_times;
mod spring_plate;
mod stefan;
mod stress_strain;
mod strike;
mod thrust;
mod time_sweep;
mod track;
mod trajectory;
mod trials;

/// In the order in which help and the reference list them.
pub(crate) static ALL: &[&Kind] = &[
    &track::KIND,
    &angle::KIND,
    &distance::KIND,
    &jump::KIND,
    &sinusoid::KIND,
    &drag::KIND,
    &flow_curve::KIND,
    &frequency_sweep::KIND,
    &amplitude_sweep::KIND,
    &time_sweep::KIND,
    &creep::KIND,
    &relaxation::KIND,
    &master_curve::KIND,
    &indentation::KIND,
    &stress_strain::KIND,
    &oscillation::KIND,
    &pull_off::KIND,
    &power_law::KIND,
    &slip_times::KIND,
    &curve::KIND,
    &series::KIND,
    &trials::KIND,
    &mixed_model::KIND,
    &response::KIND,
    &trajectory::KIND,
    &thrust::KIND,
    &stefan::KIND,
    &peel::KIND,
    &strike::KIND,
    &impact::KIND,
    &spring_plate::KIND,
    &pad::KIND,
    &pad_slip::KIND,
];

/// What `init` drafts for a table of no known measurement.
pub(crate) static FOR_ANY_CURVE: &Kind = &series::KIND;

pub(crate) fn named(name: &str) -> Result<&'static Kind> {
    let unknown = || Error::unknown("kind", name, ALL.iter().map(|kind| kind.name));
    ALL.iter().copied().find(|kind| kind.name == name).ok_or_else(unknown)
}

#[cfg(test)]
mod tests;
