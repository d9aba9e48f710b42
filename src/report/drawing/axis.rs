//! An axis: its range, its readable unit, and its ticks.

use crate::statistics::extent;
use crate::units::{Ladder, Scale, display};

/// A tick at the end of a range is on it, whatever the rounding.
const ROUNDING: f64 = 1e-9;

/// What an axis shows.
#[derive(Clone, Default)]
pub(in crate::report) struct Quantity {
    pub(in crate::report) label: String,
    pub(in crate::report) unit: Ladder,
    pub(in crate::report) log: bool,
    /// Its ends in SI, where the data are not to set them.
    pub(in crate::report) range: [Option<f64>; 2],
    /// Names for the positions 0, 1, 2 and so on, if it is not numeric.
    pub(in crate::report) categories: Vec<String>,
}

impl Quantity {
    pub(in crate::report) fn new(label: impl Into<String>, unit: Ladder, log: bool) -> Self {
        Self { label: label.into(), unit, log, ..Self::default() }
    }

    pub(in crate::report) fn of_names(names: impl IntoIterator<Item = String>) -> Self {
        Self { categories: names.into_iter().collect(), ..Self::default() }
    }

    /// Whether the value has a place on it.
    pub(in crate::report) fn holds(&self, value: f64) -> bool {
        let ([low, high], rounding) = (self.range, 1e-9 * value.abs());
        let is_within =
            low.is_none_or(|low| value + rounding >= low) && high.is_none_or(|high| value - rounding <= high);
        value.is_finite() && (value > 0.0 || !self.log) && is_within
    }
}

#[derive(Clone)]
pub(in crate::report) struct Axis {
    pub(in crate::report) title: String,
    /// In SI, each with its label.
    pub(in crate::report) ticks: Vec<(f64, String)>,
    pub(in crate::report) scale: Scale,
    pub(super) si: String,
    pub(super) categories: Vec<String>,
    pub(super) is_log: bool,
    /// Of a logarithmic one, as logarithms.
    ends: (f64, f64),
}

fn superscript(power: i32) -> String {
    power
        .to_string()
        .chars()
        .map(|digit| digit.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻'))
        .collect()
}

/// About `wanted` round numbers between the ends.
fn round_numbers(low: f64, high: f64, wanted: f64) -> Vec<f64> {
    let decade = 10f64.powf(((high - low) / wanted).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|step| (high - low) / step <= 1.4 * wanted)
        .unwrap_or(10.0 * decade);
    let ticks = (0..30).map(|index| ((low / step - ROUNDING).ceil() + f64::from(index)) * step);
    ticks.take_while(|tick| *tick <= high + ROUNDING * step).collect()
}

impl Axis {
    /// Spans the values that can be shown on it, with about `wanted` ticks.
    pub(in crate::report) fn new(quantity: &Quantity, values: impl Iterator<Item = f64>, wanted: f64) -> Self {
        /// The data keep this share of the range clear of each edge.
        const MARGIN: f64 = 0.05;
        let (log, categories) = (quantity.log, quantity.categories.clone());
        let scaled = |value: f64| if log { value.log10() } else { value };
        let shown = values.filter(|value| quantity.holds(*value)).chain(quantity.range.into_iter().flatten());
        let (low, high) = extent(shown.map(scaled).filter(|value| value.abs() < 1e300));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let margin = if high - low > 1e-9 * high.abs().max(low.abs()) {
            MARGIN * (high - low)
        } else if low == 0.0 || log {
            0.5
        } else {
            0.1 * low.abs()
        };
        let [from, to] = quantity.range.map(|end| end.map(scaled));
        let (low, high) = (from.unwrap_or(low - margin), to.unwrap_or(high + margin));
        let size = if log { 10f64.powf(0.5 * (low + high)) } else { 0.3 * low.abs().max(high.abs()) };
        let (scale, si) = (quantity.unit.at(size), quantity.unit.si.clone());
        if !categories.is_empty() {
            let ticks = categories.iter().enumerate().map(|(index, name)| (index as f64, name.clone())).collect();
            let ends = (-0.5, categories.len() as f64 - 0.5);
            return Self { title: quantity.label.clone(), ticks, scale, si, categories, is_log: false, ends };
        }
        // The logarithm of a temperature is that of its kelvins.
        let scale = if log && scale.offset != 0.0 { Scale::new(&si, 1.0) } else { scale };
        let ticks = if log {
            log_ticks(low - scale.factor.log10(), high - scale.factor.log10(), wanted)
        } else {
            labelled(round_numbers(scale.show(low), scale.show(high), wanted), true)
        };
        let ticks = ticks.into_iter().map(|(tick, text)| (scale.to_si(tick), text)).collect();
        Self { title: titled(&quantity.label, &scale), ticks, scale, si, categories, is_log: log, ends: (low, high) }
    }

    /// In SI.
    pub(super) fn ends(&self) -> (f64, f64) {
        if self.is_log { (10f64.powf(self.ends.0), 10f64.powf(self.ends.1)) } else { self.ends }
    }

    /// Each with its share of a full tick's length. A logarithmic axis has short ones between its labels.
    pub(super) fn all_ticks(&self) -> impl Iterator<Item = (f64, f64)> {
        /// Over more decades than this, only the powers of ten are marked.
        const MOST_DECADES: f64 = 6.5;
        let (low, high) = (self.ends.0 - self.scale.factor.log10(), self.ends.1 - self.scale.factor.log10());
        let powers = (low.floor() as i32..=high.ceil() as i32).take_while(|_| self.is_log);
        let digits = 1..if high - low > MOST_DECADES { 2 } else { 10 };
        let between =
            powers.flat_map(move |power| digits.clone().map(move |digit| f64::from(digit) * 10f64.powi(power)));
        let between =
            between.map(|tick| self.scale.to_si(tick)).filter(|tick| (0.0..=1.0).contains(&self.share(*tick)));
        self.ticks.iter().map(|(tick, _)| (*tick, 1.0)).chain(between.map(|tick| (tick, 0.55)))
    }

    /// For a low panel around zero: only zero and the outermost ticks.
    pub(in crate::report) fn sparse(mut self) -> Self {
        let last = self.ticks.len().saturating_sub(1);
        self.ticks = self
            .ticks
            .into_iter()
            .enumerate()
            .filter(|(index, (tick, _))| [0, last].contains(index) || *tick == 0.0)
            .map(|(_, tick)| tick)
            .collect();
        self
    }

    /// With only the outermost ticks.
    pub(in crate::report) fn sparse_ends(mut self) -> Self {
        if self.ticks.len() > 2 {
            self.ticks.drain(1..self.ticks.len() - 1);
        }
        self
    }

    /// From 0 at one end to 1 at the other. NaN for what the axis cannot show.
    pub(in crate::report) fn share(&self, value: f64) -> f64 {
        ((if self.is_log { value.log10() } else { value }) - self.ends.0) / (self.ends.1 - self.ends.0)
    }

    /// As [`Self::share`], but what lies beyond an end is put at it.
    pub(in crate::report) fn share_within(&self, value: f64) -> f64 {
        if self.is_log && value <= 0.0 { 0.0 } else { self.share(value).clamp(0.0, 1.0) }
    }
}

/// `Modulus (kPa)`.
pub(in crate::report) fn titled(label: &str, scale: &Scale) -> String {
    let unit = [("^n", "ⁿ"), ("^α", "ᵅ"), ("^β", "ᵝ"), ("^-1", "⁻¹")].iter();
    let unit = unit.fold(scale.text.clone(), |unit, (typed, printed)| unit.replace(typed, printed));
    // A frequency in hertz is no angular one.
    let label = if unit.ends_with("Hz") && label == "Angular frequency" { "Frequency" } else { label };
    let has_unit = [&unit, &scale.text]
        .iter()
        .any(|own| label.ends_with(&format!("({own})")) || label.ends_with(&format!("[{own}]")));
    if unit.is_empty() || has_unit || label.is_empty() { label.into() } else { format!("{label} ({unit})") }
}

/// Those that `are_even` all get the same decimals.
fn labelled(ticks: Vec<f64>, are_even: bool) -> Vec<(f64, String)> {
    let plain = Vec::from_iter(ticks.iter().map(|tick| display::significant(*tick, 10)));
    let decimals = plain.iter().map(|text| text.split_once('.').map_or(0, |(_, rest)| rest.len())).max().unwrap_or(0);
    let is_padded = are_even && !plain.iter().any(|text| text.contains('e'));
    let text = |(tick, plain): (f64, &String)| {
        let text = match plain.split_once('e') {
            Some((digits, power)) => format!("{digits}×10{}", superscript(power.parse().unwrap_or(0))),
            None if is_padded && tick != 0.0 => format!("{tick:.decimals$}"),
            None => plain.clone(),
        };
        (tick, text.replace('-', "−"))
    };
    ticks.into_iter().zip(&plain).map(text).collect()
}

fn log_ticks(low: f64, high: f64, wanted: f64) -> Vec<(f64, String)> {
    let powers = low.floor() as i32..=high.ceil() as i32;
    let within = |tick: &f64| (low - ROUNDING..=high + ROUNDING).contains(&tick.log10());
    if high - low < 0.9 {
        return labelled(round_numbers(10f64.powf(low), 10f64.powf(high), wanted.min(6.0) - 1.0), true);
    } else if high - low < (0.45 * wanted).clamp(1.95, 2.5) {
        return labelled(
            powers.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power))).filter(within).collect(),
            false,
        );
    }
    let every = ((high - low) / (wanted + 2.0)).ceil() as i32;
    let text = |power: i32| {
        if low > -3.5 && high < 4.0 {
            display::significant(10f64.powi(power), 1)
        } else {
            format!("10{}", superscript(power))
        }
    };
    powers
        .filter(|power| power % every == 0)
        .map(|power| (10f64.powi(power), text(power)))
        .filter(|(tick, _)| within(tick))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn every_range_gets_distinct_labels(power in -12.0..12.0f64, ratio in -6.0..9.0f64, log: bool) {
            let low = 10f64.powf(power);
            let values = [low, low * (1.0 + 10f64.powf(ratio)), f64::NAN, f64::INFINITY];
            let axis = Axis::new(&Quantity { unit: "m".into(), log, ..Quantity::default() }, values.into_iter(), 5.0);
            proptest::prop_assert!((2..=9).contains(&axis.ticks.len()), "{:?}", axis.ticks);
            proptest::prop_assert!(axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1));
        }
    }
}
