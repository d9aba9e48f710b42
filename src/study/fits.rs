//! Has a step's records fitted, in parallel: one by one, or jointly by group.

use super::pending::{PendingRecord, Run};
use super::results::Record;
use crate::error::Error;
use crate::grouping::grouped;
use crate::steps::Work;
use crate::steps::fitting::{Depth, FitTask, Member, fit_together};
use crate::steps::options::Args;
use crate::steps::outcome::{Outcome, draws_within};
use rayon::prelude::*;
use std::collections::HashMap;

pub(super) fn fit_all(run: &Run, queue: Vec<PendingRecord>) -> Vec<Record> {
    let cases = queue.iter().enumerate().filter_map(|(index, pending)| match &pending.work {
        Ok(Work::Fit(task)) => Some((index, &pending.record, &**task)),
        _ => None,
    });
    let depth = if run.shifted.is_some() { Depth::Values } else { run.context.depth };
    let joint = run.args().is_joint();
    let sets = grouped(cases, |&(index, record, _)| if joint { (record.group.as_ref(), 0) } else { (None, index) });
    run.context.progress.begin(&format!("{}: fitting", run.name), sets.len());
    let fit = |(_, set): (_, Vec<(usize, &Record, &FitTask)>)| {
        let members: Vec<Member> =
            set.iter().map(|(_, record, task)| (Args::new(run.kind, &record.settings), *task)).collect();
        let (_, first, _) = set[0];
        let outcomes = fit_together(&members, run.drawing(&first.name), depth);
        run.context.progress.advance();
        let outcomes = outcomes.unwrap_or_else(|error| vec![Err(error); set.len()]);
        set.iter().map(|(index, ..)| *index).zip(outcomes).collect::<Vec<_>>()
    };
    let mut fitted: HashMap<usize, _> = sets.into_par_iter().flat_map_iter(fit).collect();
    let finish = |(index, pending): (usize, PendingRecord)| {
        let name = pending.record.name.clone();
        pending.finish(|work| {
            let outcome = match work {
                Work::Done(outcome) => *outcome,
                _ => fitted.remove(&index).unwrap_or_else(|| Err(Error::new("it is not a fit")))?,
            };
            Ok(with_draws(run, &name, outcome))
        })
    };
    queue.into_iter().enumerate().map(finish).collect()
}

/// Gives draws to the values that have only an interval, as measured ones do.
fn with_draws(run: &Run, record: &str, mut outcome: Outcome) -> Outcome {
    for (name, estimate) in &mut outcome.values {
        if estimate.draws.is_none() && estimate.interval.is_some() {
            estimate.draws = draws_within(estimate, run.drawing(record).of(name));
        }
    }
    outcome
}
