//! The options of every kind that reads a track.

use crate::kinds::prelude::*;
use crate::options::common::{FRAME_RATE, SCALE};
pub(crate) use crate::options::tracking::ALIGN;
use crate::options::tracking::{DERIVE, JUMPS, MAX_GAP, MIN_LIKELIHOOD, MIN_PAUSE, POINT};
use crate::options::{Level, Settings};
use crate::text::label_key;

pub(crate) const SECOND_POINT: Opt<String> =
    option("second_point", Form::Text, "Another point on the body, such as the snout");
pub(crate) const WINDOW: Opt<usize> = option("window", Form::Integer(3, 1001), "Samples in the moving quadratic; odd")
    .default("7")
    .always_shown()
    .tried();
pub(super) const SMOOTHER: Opt<String> = choice(
    "smoother",
    &["quadratic", "adaptive", "butterworth"],
    "The moving quadratic, a smoother that picks its strength from the data, or Winter's filter. By default the curves are the quadratic's, and \
     so is each peak unless it is flattened or noisy",
)
.default("quadratic")
.telling().tried()
.stated(smoothing, &["smoother", "window", "cutoff", "frame_rate"]);

/// A step that takes its track from another, and smooths it no otherwise, leaves it to that one to say.
fn smoothing(settings: &Settings) -> Option<String> {
    let [smoother, window, cutoff] = ["smoother", WINDOW.spec.name, CUTOFF.spec.name].map(|name| settings.get(name));
    let is_own = [smoother, window, cutoff].iter().flatten().any(|own| own.level > Level::Step);
    let how = match label_key(&smoother?.shown).as_str() {
        "butterworth" => format!("a two-way Butterworth filter with a cut-off of {} (Winter 2009)", cutoff?.shown),
        "adaptive" => "a Whittaker smoother (Eilers 2003), whose strength was fitted to each track".into(),
        _ => format!("a moving least-squares quadratic over {} frames (Savitzky & Golay 1964)", window?.shown),
    };
    (is_own || settings.get("track").is_none()).then(|| format!("Smoothing was by {how}."))
}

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
pub(crate) const BODY_LENGTH: Opt<f64> =
    quantity("body_length", "m", "For the values in body lengths; by default the mean distance to `second_point`")
        .positive()
        .extra();

pub(super) const CYCLE: Opt<usize> =
    option("cycle", Form::Ordinal, "Which movement to use, or \"all\" for a record each; by default the whole track")
        .telling();
pub(crate) const DOWN: Opt<String> = choice(
    "gravity",
    &["-x", "+x", "-y", "+y", "-z", "+z"],
    "The direction of gravity in the file's axes (\"+y\" in most images)",
)
.telling();
/// A column `gravity` in a table of specimens that several steps share is a drag step's.
pub(crate) const GRAVITY: Opt<String> = DOWN.for_step();
pub(super) const SPEED_THRESHOLD: Opt<f64> = crate::options::tracking::THRESHOLD;
/// Which frames of a point's track make a record.
pub(crate) const TIMING: OptionSet = &[CYCLE.spec, ALIGN.spec, SPEED_THRESHOLD.spec, MIN_PAUSE.spec];
pub(crate) const TRACK: Opt<()> = option(
    "track",
    Form::Step(&["track"], &[READING, SELECTING, AIMING, TRACKING, TIMING, &[GRAVITY.spec]]),
    "A `track` step, in place of its files and options",
);

pub(super) const THRESHOLD: Opt<f64> = option(
    "threshold",
    Form::AnyQuantity,
    "The rate above which it moves, or with `point` that point's speed; by default from the noise and each movement's peak",
)
.positive()
.exact()
.telling();
pub(super) const GUIDE: Opt<Vec<String>> =
    option("point", Form::Names, "A point whose movements and take-off time the record, in place of the measure's own")
        .telling();
const TIMED: OptionSet = &[CYCLE.spec, ALIGN.spec, THRESHOLD.spec, MIN_PAUSE.spec, GUIDE.spec, GRAVITY.spec];
const TRACK_OF_POINTS: Opt<()> = option(
    "track",
    Form::Step(&["track"], &[READING, SELECTING, TRACKING, TIMED]),
    "A `track` step, in place of its files and options",
);
/// Those of a measure between points, beside the points themselves.
pub(crate) const BETWEEN_POINTS: OptionSet =
    &[TRACK_OF_POINTS.spec, CYCLE.spec, ALIGN.spec, THRESHOLD.spec, MIN_PAUSE.spec, GUIDE.spec, GRAVITY.spec];
