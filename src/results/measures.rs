//! How values are told apart and spoken of, wherever they show.

use crate::units::display;

/// A report leads with this many of a step's values.
pub(crate) const LEADING_VALUES: usize = 2;

/// The root mean square of a prediction's misses.
pub(crate) const RMSE: &str = "rmse";
/// How well a prediction matches a measured curve.
pub(crate) const MEASURES: [&str; 4] = [RMSE, "bias", "r_squared", "band_coverage"];

/// The median of predicted over measured, where a model gives it.
pub(crate) const MEDIAN_RATIO: &str = "median_ratio";

/// Whether a comparison could give a value of this name.
pub(crate) fn is_measure(name: &str) -> bool {
    MEASURES.iter().chain(&["_ratio"]).any(|ending| name.ends_with(ending))
}

/// Words for a mean between these extremes, if they are hardly repeats of one thing.
pub(crate) fn unlike_mean(low: f64, high: f64, unit: &str) -> Option<String> {
    const MOST_RATIO: f64 = 2.0;
    let [from, to] = [low, high].map(|value| display::quantity(value, unit));
    (low < high && (low * high < 0.0 || (high / low).max(low / high) > MOST_RATIO))
        .then(|| format!("a mean over records that differ more than twofold, from {from} to {to}"))
}

/// What stands between the groups in a contrast's name, and after a value's name in its own values.
pub(crate) const VERSUS: &str = " vs ";
pub(crate) const DIFFERENCE: &str = "_difference";
pub(crate) const RATIO: &str = "_ratio";

/// The value of the groups that a contrast's value compares.
pub(crate) fn compared_value(name: &str) -> Option<&str> {
    name.strip_suffix(DIFFERENCE).or(name.strip_suffix(RATIO))
}
