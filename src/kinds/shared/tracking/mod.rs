//! Tracked points from a table: a row per frame, in seconds and metres, smoothed.

mod axis;
mod course;
mod gaps;
mod options;
mod peaks;
mod positions;
mod smoother;
mod track;

pub(crate) use crate::options::common::SCALE;
pub(crate) use crate::recording::Units;
pub(crate) use crate::signal::path::Path;
pub(crate) use course::{Bend, axis_of, axis_series, direction, plane};
pub(crate) use gaps::known_rows;
pub(crate) use options::{AIMING, TRACK, TRACKING};
pub(crate) use peaks::{Peaks, against_noise, allow_for_gaps, flattening, mark_peak, other_smoother, sharpening};
pub(crate) use positions::{all_faults, footage, names_in};
pub(crate) use smoother::Smoothing;
pub(crate) use track::{READS, SMOOTHED_VELOCITY, Track, each_heavy_point, each_point, reader, track_reader};

/// The table of an angle's rises, each from a least angle to the next greatest, by its `start` and `end`.
pub(crate) const EXTENSIONS: &str = "extensions";
