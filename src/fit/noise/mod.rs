//! How residuals scatter: a file per noise model. Each gives the intervals their width, and tells misfit from noise.

mod filtered;
pub(super) mod floor;
mod known;
mod model;
mod residuals;
mod restricted;
mod slow;
mod tonal;
mod white;

pub(crate) use filtered::Filtered;
pub(crate) use known::Known;
pub(crate) use model::{Evidence, Misfit, Noise, Scatter};
pub(crate) use residuals::{Pattern, Residuals, ranges};
pub(crate) use slow::{Slow, Walk};
pub(crate) use tonal::Tonal;
pub(crate) use white::White;
