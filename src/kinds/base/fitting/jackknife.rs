//! A joint fit's specimens, and what is done where they differ by more than their noise.

use crate::fit::Fit;
use crate::fit::between::Agreement;
use crate::grouping::grouped;
use crate::outcome::{Code, Warning};
use crate::text::label_key;
use crate::units::display;
use crate::warning::JACKKNIFE;
use std::ops::Range;

/// Below this p the intervals are the jackknife's. With 0.05 they hold 87 % of the time for four specimens that differ
/// slightly, and with this 93 %.
const MAY_DIFFER: f64 = 0.25;
/// Below this p the difference is a finding.
const DIFFER: f64 = 0.01;

pub(super) struct Jackknife {
    between: Agreement,
    /// By record, which of the specimens it is of.
    specimens: Vec<usize>,
    /// Those, or the records of a lone specimen.
    what: &'static str,
}

impl Jackknife {
    /// `records` are the specimen and the rows of each.
    pub(super) fn new<'a>(fit: &Fit, records: impl Iterator<Item = (&'a str, Range<usize>)>) -> Option<Self> {
        let records: Vec<(&str, Range<usize>)> = records.collect();
        let keys: Vec<String> = records.iter().map(|(specimen, _)| label_key(specimen)).collect();
        let is_lone = keys.iter().all(|key| *key == keys[0]);
        let sets = grouped(0..records.len(), |&index| (&keys[index], is_lone.then_some(index)));
        let (mut specimens, mut rows) = (vec![0; records.len()], vec![Vec::new(); sets.len()]);
        for (specimen, (_, members)) in sets.iter().enumerate() {
            for &index in members {
                let (_, own) = &records[index];
                specimens[index] = specimen;
                rows[specimen].push(own.clone());
            }
        }
        Some(Self { between: fit.between(&rows)?, specimens, what: if is_lone { "records" } else { "specimens" } })
    }

    pub(super) fn widen(&self, fit: Fit) -> Fit {
        if self.between.p_value < MAY_DIFFER { fit.spread_as(&self.between) } else { fit }
    }

    /// The whole fit's parameters without a record's specimen.
    pub(super) fn without(&self, fit: &Fit, record: usize) -> Vec<f64> {
        fit.without(&self.between, self.specimens[record])
    }

    pub(super) fn finds_difference(&self) -> bool {
        self.between.p_value < DIFFER
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        let (p_value, what) = (self.between.p_value, self.what);
        let (shown, result) =
            (display::p_value(p_value), "so the joint fit's intervals come from leaving out each in turn");
        if self.finds_difference() {
            let advice = "Its values are then a weighted average. Leave `joint` out to see each one's own.";
            Some(
                Warning::new(
                    Code::RecordsDiffer,
                    format!("the {what} differ by more than their noise ({shown}), {result}"),
                    advice,
                )
                .on(JACKKNIFE),
            )
        } else {
            (p_value < MAY_DIFFER).then(|| {
                Warning::note(Code::Method, format!("the {what} may differ a little ({shown}), {result}")).on(JACKKNIFE)
            })
        }
    }
}
