//! The numbers that make physical sense for an option.

use crate::error::{Error, Result};
use crate::laws::Property;
use crate::units::display;

#[derive(Clone, Copy)]
pub(crate) struct Domain {
    pub(crate) low: f64,
    pub(crate) high: f64,
    includes_low: bool,
    includes_high: bool,
}

impl Domain {
    pub(crate) const ANY: Self = Self::between(f64::NEG_INFINITY, f64::INFINITY);
    pub(crate) const POSITIVE: Self = Self::between(0.0, f64::INFINITY);
    pub(crate) const NOT_NEGATIVE: Self = Self::POSITIVE.with_low();

    /// Without either end.
    pub(crate) const fn between(low: f64, high: f64) -> Self {
        Self { low, high, includes_low: false, includes_high: false }
    }

    pub(crate) const fn with_low(self) -> Self {
        Self { includes_low: true, ..self }
    }

    pub(crate) const fn with_high(self) -> Self {
        Self { includes_high: true, ..self }
    }

    /// What is physical for a law's property. A fit may keep it within narrower bounds.
    pub(crate) fn of(property: &Property) -> Self {
        match property {
            _ if property.is_positive => Self::POSITIVE,
            _ if property.is_signed() => Self::ANY,
            _ => Self::NOT_NEGATIVE,
        }
    }

    pub(crate) fn starts_above_zero(&self) -> bool {
        self.low == 0.0 && !self.includes_low
    }

    pub(crate) fn contains(&self, number: f64) -> bool {
        (number > self.low || self.includes_low && number == self.low)
            && (number < self.high || self.includes_high && number <= self.high * (1.0 + 1e-12))
    }

    pub(crate) fn check(&self, number: f64, unit: &str) -> Result<()> {
        if self.contains(number) {
            return Ok(());
        }
        let limit =
            |words: &str, limit: f64| limit.is_finite().then(|| format!("{words} {}", display::quantity(limit, unit)));
        let limits = [
            limit(if self.includes_low { "at least" } else { "above" }, self.low),
            limit(if self.includes_high { "at most" } else { "below" }, self.high),
        ];
        Err(Error::new(format!(
            "it must be {}, but is {}",
            limits.into_iter().flatten().collect::<Vec<_>>().join(" and "),
            display::quantity(number, unit)
        )))
    }

    /// Moves a draw into the domain. Beyond an excluded end it stays a thousandth of the way back to `centre`.
    pub(crate) fn confine(&self, draw: f64, centre: f64) -> f64 {
        if self.contains(draw) || draw.is_nan() {
            return draw;
        }
        let (end, included) =
            if draw < centre { (self.low, self.includes_low) } else { (self.high, self.includes_high) };
        if included || end.is_infinite() { end } else { end + 1e-3 * (centre - end) }
    }
}
