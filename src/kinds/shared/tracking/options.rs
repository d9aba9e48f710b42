//! The options of every kind that reads a track.

use crate::kinds::prelude::*;
use crate::options::common::{FRAME_RATE, SCALE};
use crate::options::tracking::{DERIVE, JUMPS, MAX_GAP, MIN_LIKELIHOOD, POINT};

pub(crate) const SECOND_POINT: Opt<String> =
    option("second_point", Form::Text, "Another point on the body, such as the snout");
pub(crate) const WINDOW: Opt<usize> =
    option("window", Form::Integer(3, 1001), "Samples in the moving quadratic; odd").default("7").always_shown();
pub(super) const SMOOTHER: Opt<String> = choice(
    "smoother",
    &["quadratic", "adaptive", "butterworth"],
    "The moving quadratic, a smoother that picks its strength from the data, or Winter's filter. By default the curves are the quadratic's, and \
     so is each peak unless it is flattened or noisy",
)
.default("quadratic")
.telling();
pub(super) const CUTOFF: Opt<f64> =
    quantity("cutoff", "Hz", "The frequency at which the Butterworth filter keeps 0.707").positive().exact().telling();
pub(super) const AXIS: Opt<String> = choice(
    "axis",
    &["x", "y", "z", "-x", "-y", "-z", "+x", "+y", "+z"],
    "The direction of travel; by default the main direction of motion, away from the start",
);
/// What is followed, and along what.
pub(crate) const AIMING: OptionSet = &[POINT.spec, SECOND_POINT.spec, AXIS.spec];
pub(crate) const TRACKING: OptionSet = &[
    FRAME_RATE.spec,
    SCALE.spec,
    DERIVE.spec,
    SMOOTHER.spec,
    WINDOW.spec,
    CUTOFF.spec,
    JUMPS.spec,
    MIN_LIKELIHOOD.spec,
    MAX_GAP.spec,
];
pub(crate) const TRACK: Opt<()> = option(
    "track",
    Form::Step(&["track"], &[READING, SELECTING, AIMING, TRACKING]),
    "A `track` step, in place of its files and options",
);
