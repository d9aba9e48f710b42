//! What a kind returns: values, tables, descriptions of figures, and warnings. It draws and prints nothing.

mod draws;
mod estimate;
mod figure;
mod law;
mod mean;
mod series;
mod warning;
mod whole;

pub(crate) use crate::statistics::Interval;
pub(crate) use draws::{Drawing, Draws, Lazy, percentiles};
pub(crate) use estimate::{Estimate, Name, draws_within, ratio, set_draws};
pub(crate) use figure::{Figure, Layer, Style};
pub(crate) use law::FittedLaw;
pub(crate) use mean::replicate_mean;
pub(crate) use series::{Cells, Field, MAIN, Series};
pub(crate) use warning::{Code, Warning};
pub(crate) use whole::{Outcome, Profile};
