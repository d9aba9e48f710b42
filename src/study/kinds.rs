//! The kinds and their options as they are declared, from which the flags and the reference are made.

pub(crate) use crate::steps::Kind;
pub(crate) use crate::steps::kinds::ALL;
pub(crate) use crate::steps::options::common::{
    BASIS, BOUNDS, CALIBRATE, EVERY_STEP, FILES, FITTING, JOINT, NOTE, PREDICTING, READING, SELECTING, START, SWEEP,
};
pub(crate) use crate::steps::options::{Entry, Form, OptionSet, Prominence, Raw, Shape, Spec};
