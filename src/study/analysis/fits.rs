//! Has a step's records fitted, in parallel: one by one, or jointly by group.

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::kinds::base::Work;
use crate::kinds::base::fitting::{Depth, FitTask, Member, fit_together};
use crate::options::Args;
use crate::outcome::{Outcome, draws_within};
use crate::results::Record;
use crate::study::records::{PendingRecord, Progress, Scope};
use crate::study::workspace::Stage;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

pub(crate) fn fit_all(scope: &Scope, queue: Vec<PendingRecord>) -> Vec<Record> {
    fit_telling(scope, queue, scope.context.progress)
}

/// A fit under a shifted input is wanted for its values alone.
pub(super) fn depth(scope: &Scope) -> Depth {
    if scope.shifted.is_some() { Depth::Values } else { scope.context.depth }
}

pub(super) fn fit_telling(scope: &Scope, queue: Vec<PendingRecord>, progress: &dyn Progress) -> Vec<Record> {
    let cases = queue.iter().enumerate().filter_map(|(index, pending)| match &pending.work {
        Ok(Work::Fit(task)) => Some((index, &pending.record, &**task)),
        _ => None,
    });
    let (depth, joint) = (depth(scope), scope.args().is_joint());
    let sets = grouped(cases, |&(index, record, task)| {
        if joint && !queue[index].is_copy && !task.is_apart {
            (record.group.as_ref(), None)
        } else {
            (None, Some(index))
        }
    });
    progress.begin(&format!("{}: fitting", scope.name), sets.len());
    let fit = |(_, set): (_, Vec<(usize, &Record, &FitTask)>)| {
        let members: Vec<Member> = set
            .iter()
            .map(|(_, record, task)| Member {
                args: Args::new(scope.kind, &record.settings),
                task,
                specimen: record.specimen(),
            })
            .collect();
        let (_, first, _) = set[0];
        let (workspace, draws) = (scope.context.workspace, scope.context.drawing.count);
        let of_member =
            |&(index, record, _): &(usize, &Record, _)| (scope.digest_of(&queue[index]), record.specimen().to_string());
        let key = workspace.key(|| Digest::of((depth, Vec::from_iter(set.iter().map(of_member)))));
        let work = || {
            fit_together(&members, scope.drawing(&first.name), depth)
                .unwrap_or_else(|error| vec![Err(error); set.len()])
        };
        let weight =
            |outcomes: &Vec<Result<Outcome>>| outcomes.iter().map(|own| Some(own.as_ref().ok()?.weight(draws))).sum();
        let outcomes = workspace.remembered((Stage::Fits, key), work, weight);
        progress.advance();
        set.iter().zip(outcomes).map(|((index, ..), outcome)| (*index, (key, outcome))).collect::<Vec<_>>()
    };
    let mut fitted: HashMap<usize, _> = sets.into_par_iter().flat_map_iter(fit).collect();
    let finish = |(index, mut pending): (usize, PendingRecord)| {
        let (name, (key, outcome)) = (pending.record.name.clone(), fitted.remove(&index).unzip());
        pending.record.digest = scope.context.workspace.key(|| Digest::of((pending.record.digest, &name, key)));
        pending.finish(|work| {
            let outcome = match work {
                Work::Done(outcome) => Arc::unwrap_or_clone(outcome),
                _ => outcome.unwrap_or_else(|| Err(Error::new("it is not a fit")))?,
            };
            Ok(with_draws(scope, &name, outcome))
        })
    };
    queue.into_iter().enumerate().map(finish).collect()
}

/// Gives draws to the values that have only an interval, as measured ones do.
pub(super) fn with_draws(scope: &Scope, record: &str, mut outcome: Outcome) -> Outcome {
    for (name, estimate) in &mut outcome.values {
        if estimate.draws.is_none() && estimate.interval.is_some() {
            estimate.draws = draws_within(estimate, scope.drawing(record).of(name));
        }
    }
    outcome
}
