//! A channel's names, its encoding, and its chain of calibrations.

use super::properties::Properties;
use crate::error::Result;
use crate::ingest::formats::format::damaged;
use crate::ingest::formats::number::{Number, Sort};

pub(super) const DEFLECTION: &str = "vDeflection";
/// The piezo's command.
pub(super) const COMMANDED_HEIGHT: &str = "height";
/// The holder's height, which falls on approach. The best comes first.
pub(super) const HEIGHTS: [&str; 5] =
    ["measuredHeight", "capacitiveSensorHeight", "strainGaugeHeight", "smoothedMeasuredHeight", COMMANDED_HEIGHT];

/// One channel of one segment.
pub(super) struct Channel<'a> {
    pub(super) name: &'a str,
    pub(super) own: &'a Properties,
    pub(super) shared: &'a Properties,
}

impl Channel<'_> {
    /// Newer files keep it once for all segments, without the `data.` of older ones.
    fn get(&self, key: &str) -> Option<&str> {
        let own = |key: &str| self.own.get(&["channel.", self.name, ".", key].concat());
        let shared = || self.shared.get(&["lcd-info.", own("lcd-info.*")?, ".", key].concat());
        own(key).or_else(|| own(&["data.", key].concat())).or_else(shared)
    }

    /// The multiplier and the offset under a key.
    fn scaling(&self, key: &str) -> Option<[f64; 2]> {
        let number = |name: &str| self.get(&format!("{key}.scaling.{name}"))?.parse().ok();
        Some([number("multiplier")?, number("offset")?])
    }

    /// From the base slot to this one. `None` if a link of the chain was never calibrated.
    pub(super) fn conversion(&self, slot: &str) -> Option<[f64; 2]> {
        /// No chain is longer, unless it is a circle.
        const LONGEST: usize = 8;
        let (mut slot, [mut multiplier, mut offset]) = (slot, [1.0, 0.0]);
        for _ in 0..LONGEST {
            if Some(slot) == self.get("conversion-set.conversions.base") {
                return Some([multiplier, offset]);
            }
            let key = format!("conversion-set.conversion.{slot}");
            let [times, plus] = self.scaling(&key).filter(|_| self.get(&format!("{key}.defined")) != Some("false"))?;
            (multiplier, offset) = (multiplier * times, offset + multiplier * plus);
            slot = self.get(&format!("{key}.base-calibration-slot"))?;
        }
        None
    }

    /// In the base slot.
    pub(super) fn readings<'a>(&self, bytes: &'a [u8]) -> Result<impl ExactSizeIterator<Item = f64> + use<'a>> {
        let stored = match self.get("encoder.type").map(|name| name.trim_end_matches("-limited")) {
            Some("signedshort") => Some((Sort::Signed, 2)),
            Some("unsignedshort") => Some((Sort::Unsigned, 2)),
            Some("signedinteger") => Some((Sort::Signed, 4)),
            Some("unsignedinteger") => Some((Sort::Unsigned, 4)),
            None if self.get("type").is_some_and(|name| name.starts_with("float")) => Some((Sort::Float, 4)),
            _ => None,
        };
        let known = stored.and_then(|(sort, size)| {
            Number::new(sort, size, true).zip(if sort == Sort::Float {
                Some([1.0, 0.0])
            } else {
                self.scaling("encoder")
            })
        });
        let (number, scaling) =
            known.ok_or_else(|| damaged(format!("the channel `{}` has no known encoding", self.name)))?;
        Ok(number.all(bytes).map(move |count| scaled(count, scaling)))
    }
}

pub(super) fn scaled(value: f64, [multiplier, offset]: [f64; 2]) -> f64 {
    multiplier * value + offset
}
