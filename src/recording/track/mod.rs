//! A track's channels: its points in metres, on a clock with a row for every frame.

mod clock;
mod frames;
mod points;
mod positions;

pub(crate) use frames::by_frame;
pub(crate) use points::Point;
pub(crate) use positions::Units;
