//! What most kinds need.

pub(super) use super::base::fitting::{Candidate, FitTask, Fitted, parameters_of};
pub(super) use super::base::{Artefact, DraftLine, Excerpt, FoundRecord, Kind, Phasing, Reader, Request, View, Work};
pub(super) use crate::error::{Error, Result};
pub(super) use crate::fit::{Parameter, Problem};
pub(super) use crate::numerics::{log_spaced, spaced};
pub(super) use crate::options::common::{ARTEFACTS, DATA, FITTING, PHASE, PREDICTING, READING, SELECTING};
pub(super) use crate::options::{Args, Declaration, Domain, Form, Opt, OptionSet, Reads, choice, option, quantity};
pub(super) use crate::outcome::{
    CURVE_POINTS, Code, Figure, MAIN, MEAN, Outcome, Output, RMS_RESIDUAL, Series, Shade, Style, UNIT_OF_DATA, Warning,
    output,
};
pub(super) use crate::protocol::PhaseKind;
pub(super) use crate::recording::{Channel, ColumnView, Observed, Recording};
pub(super) use crate::remedy::Remedy;
pub(super) use crate::role;
pub(super) use crate::statistics::{extent, greatest, mean, spread};
pub(super) use crate::units::display;
