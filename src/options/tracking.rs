//! The options that say how a track is prepared and timed. `inspect` takes most of them too.

use super::{Domain, Form, Opt, OptionSet, choice, option, quantity};

pub(crate) const POINT: Opt<Vec<String>> = option(
    "point",
    Form::Names,
    "The tracked point to follow, where the file has several; a list, or \"all\", gives a record for each",
)
.telling();
pub(crate) const DERIVE: Opt<()> = option(
    "derive",
    Form::TextTable,
    "New points, each a weighted mean of tracked ones: centre = \"3*hip + shoulder\"",
)
.telling();
pub(crate) const JUMPS: Opt<String> = choice(
    "jumps",
    &["drop", "keep"],
    "Whether a tracker's slip becomes a gap, and a leap that stays splits the track",
)
.default("drop")
.telling();
pub(crate) const MIN_LIKELIHOOD: Opt<f64> = quantity("min_likelihood", "", "A point with a lower likelihood is a gap")
    .within(Domain::between(0.0, 1.0).with_low().with_high())
    .default("0.6")
    .exact();
pub(crate) const MAX_GAP: Opt<usize> =
    option("max_gap", Form::Integer(0, 1_000_000), "The most missing frames in a row that the window reaches over")
        .default("2");
/// Which points there are, and in which frames they count as seen.
pub(crate) const SIGHTING: OptionSet = &[DERIVE.spec, JUMPS.spec, MIN_LIKELIHOOD.spec, MAX_GAP.spec];

pub(crate) const THRESHOLD: Opt<f64> =
    quantity("threshold", "m/s", "The speed above which it moves; by default from its noise and each movement's peak")
        .positive()
        .exact()
        .telling();
pub(crate) const MIN_PAUSE: Opt<f64> =
    quantity("min_pause", "s", "The shortest rest between two movements; by default seven frames")
        .not_negative()
        .exact()
        .telling();
pub(crate) const ALIGN: Opt<String> = choice(
    "align",
    &["onset", "peak-speed", "take-off"],
    "The event whose frame is time 0, in the tables and in `range`; a take-off needs `gravity`",
)
.telling();
