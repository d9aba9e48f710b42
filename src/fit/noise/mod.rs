//! How residuals scatter: a file per noise model. Each gives the intervals their width, and tells misfit from noise.

mod filtered;
mod known;
mod model;
mod residuals;
mod white;

pub(crate) use filtered::Filtered;
pub(crate) use known::Known;
pub(crate) use model::{Evidence, Misfit, Noise, Scatter};
pub(crate) use residuals::{Pattern, Residuals};
pub(crate) use white::White;
