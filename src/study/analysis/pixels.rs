//! Has the pixels of maps worked out one at a time, so that only their values stay in memory.

use super::fits::{fit_all, fit_telling, with_draws};
use crate::error::{Limit, Result};
use crate::outcome::{Code, Outcome, POSITION, Warning};
use crate::results::Record;
use crate::study::records::{PendingRecord, Scope, Sources};
use rayon::prelude::*;
use std::sync::Arc;

/// The pixels that keep their curves, for the tables and figures, have about so many rows in all. That is some 30 MB as CSV.
const KEPT_ROWS: usize = 250_000;
/// A joint fit holds all its rows at once.
const JOINT_ROWS: Limit =
    Limit::new(2_000_000, "rows of maps in a joint fit", "Fit each pixel by itself, or choose some with `records`.");

/// Gives evenly spread pixels their rows again, or all that are to be fitted jointly. Returns what is to be said of that.
pub(crate) fn restore_some(scope: &Scope, sources: &Sources, queue: &mut [PendingRecord]) -> Result<Option<Warning>> {
    let aside = Vec::from_iter(queue.iter_mut().filter(|pending| pending.is_put_aside()));
    let rows: usize = aside.iter().flat_map(|pending| &pending.record.used).map(|used| used.rows).sum();
    let (count, is_joint) = (aside.len(), scope.args().is_joint());
    JOINT_ROWS.check(if is_joint { rows } else { 0 })?;
    // An odd step does not keep to one column of the usual grids.
    let step = if is_joint { 1 } else { rows.div_ceil(KEPT_ROWS) | 1 };
    aside.into_par_iter().step_by(step).for_each(|pending| sources.restore(scope, pending));
    if is_joint && count > 1 {
        let finding = "a joint fit gives all the pixels one value, which is not their mean if they differ";
        return Ok(Some(Warning::new(Code::RecordsDiffer, finding, "Leave `joint` out to see whether they do.")));
    }
    let finding = format!(
        "all pixels have their values, but the tables and figures of curves hold only {} of the {count}, evenly spread",
        count.div_ceil(step)
    );
    let advice = "For the curves of others, name them in `records`.".into();
    Ok((step > 1).then(|| Warning { advice, ..Warning::note(Code::Method, finding).on("kept curves") }))
}

/// As [`fit_all`]. A pixel that is still put aside is read, fitted, and left with its values alone.
pub(crate) fn work_out(scope: &Scope, sources: &Sources, queue: Vec<PendingRecord>) -> Vec<Record> {
    let is_aside = Vec::from_iter(queue.iter().map(PendingRecord::is_put_aside));
    let (aside, whole): (Vec<_>, Vec<_>) = queue.into_iter().partition(PendingRecord::is_put_aside);
    let whole = fit_all(scope, whole);
    if !aside.is_empty() {
        scope.context.progress.begin(&format!("{}: fitting pixels", scope.name), aside.len());
    }
    let alone = |mut pending: PendingRecord| {
        sources.restore(scope, &mut pending);
        let records = fit_telling(scope, vec![pending], &());
        scope.context.progress.advance();
        records.into_iter().map(|record| abridged(scope, record))
    };
    let mut records = [whole, aside.into_par_iter().flat_map_iter(alone).collect()].map(Vec::into_iter);
    is_aside
        .into_iter()
        .filter_map(|is_aside| records[usize::from(is_aside)].next())
        .map(|own| placed(scope, own))
        .collect()
}

/// A fit's draws hold its rows, so those within its intervals take their place.
fn abridged(scope: &Scope, record: Record) -> Record {
    let outcome = record.outcome.map(|outcome| {
        let mut outcome = Arc::unwrap_or_clone(outcome);
        outcome.values.iter_mut().for_each(|(_, estimate)| estimate.draws = None);
        let (series, figures, profiles, observed, loading) = Default::default();
        let outcome = Outcome { series, figures, profiles, observed, loading, is_abridged: true, ..outcome };
        Arc::new(with_draws(scope, &record.name, outcome))
    });
    Record { outcome, ..record }
}

/// With its position among its values, if its kind has those.
fn placed(scope: &Scope, mut record: Record) -> Record {
    if let (Some(pixel), Ok(outcome)) = (record.pixel, &mut record.outcome) {
        let known = POSITION.iter().zip(pixel.position).filter(|(_, place)| place.is_finite());
        let declared = known.filter(|(output, _)| scope.kind.output(output.name).is_some());
        declared.for_each(|(output, place)| _ = Arc::make_mut(outcome).set(output, place));
    }
    record
}
