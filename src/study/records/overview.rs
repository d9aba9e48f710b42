//! The makings of the figure that shows which part of each test a step has used.

use super::pending::PendingRecord;
use super::sources::Sources;
use super::subtables::LabelledTest;
use crate::grouping::grouped;
use crate::ingest::roles::Roles;
use crate::ingest::vocabulary::Role;
use crate::ingest::{Table, vocabulary as role};
use crate::kinds::base::given_columns;
use crate::options::Args;
use crate::protocol::{Phase, Test};
use crate::results::{Overview, OverviewChannel};
use std::collections::HashMap;
use std::sync::Arc;

/// The first few tests of which the records leave some rows out, and the number of such tests.
pub(crate) fn overviews(args: &Args, sources: &Sources, queue: &[PendingRecord]) -> (Vec<Overview>, usize) {
    /// More would not be taken in at a glance.
    const MOST: usize = 3;
    let mut used: HashMap<*const Test, Vec<bool>> = HashMap::new();
    for (test, places) in queue.iter().filter_map(|pending| pending.places.as_ref()) {
        let marks = used.entry(Arc::as_ptr(test)).or_insert_with(|| vec![false; test.offsets[test.tables.len()]]);
        places.iter().for_each(|&place| marks[place as usize] = true);
    }
    let marks = |labelled: &LabelledTest| used.get(&Arc::as_ptr(&labelled.test));
    let is_whole = |labelled: &LabelledTest| marks(labelled).is_some_and(|marks| !marks.contains(&false));
    let mut partial: Vec<(&str, &LabelledTest)> = Vec::new();
    for (path, tests) in &sources.tests {
        let tests = || tests.iter().filter(|labelled| !labelled.test.phases.is_empty());
        let mut own: Vec<&LabelledTest> = tests().filter(|labelled| !is_whole(labelled)).collect();
        // Beside tests that were passed over whole stands one that was used.
        if !own.is_empty() && own.iter().all(|labelled| marks(labelled).is_none()) {
            own = tests().find(|labelled| is_whole(labelled)).map_or(Vec::new(), |whole| [vec![whole], own].concat());
        }
        partial.extend(own.into_iter().map(|labelled| (path.as_str(), labelled)));
    }
    partial.sort_by_key(|(_, labelled)| marks(labelled).is_none());
    let overview = |&(path, labelled): &(&str, &LabelledTest)| {
        let test = &labelled.test;
        let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let is_alone = sources.tests.iter().any(|(own, tests)| own == path && tests.len() == 1);
        let part = labelled.label.as_ref().unwrap_or(if test.tables.len() == 1 {
            &test.tables[0].name
        } else {
            &test.tables[0].test
        });
        Overview {
            title: if is_alone || part.is_empty() { file.into() } else { format!("{file}: {part}") },
            channels: channels(args, test),
            phases: test.phases.iter().map(|phase| (phase.number, phase.kind.name(), test.places(phase))).collect(),
            is_used: marks(labelled).cloned().unwrap_or_else(|| vec![false; test.offsets[test.tables.len()]]),
        }
    };
    (partial.iter().take(MOST).map(overview).collect(), partial.len())
}

/// What was controlled and what answered it, with the kind's own channels first.
fn channels(args: &Args, test: &Test) -> Vec<OverviewChannel> {
    const MOST: usize = 4;
    let given = given_columns(args);
    let mut wanted: Vec<Role> = test.phases.iter().flat_map(Phase::roles).collect();
    wanted.sort_by_key(|role| !args.kind.roles().contains(role));
    let channel = |role: Role| {
        let of_table = |table: &Arc<Table>| {
            Roles { table, given: &given }.numbers(role).unwrap_or_else(|_| vec![f64::NAN; table.rows()])
        };
        let numbers: Vec<f64> = test.tables.iter().flat_map(of_table).collect();
        numbers.iter().any(|number| number.is_finite()).then(|| OverviewChannel {
            name: role.name,
            unit: role.unit.unwrap_or_default(),
            numbers,
        })
    };
    let distinct = |roles: &[Role]| {
        grouped(roles.to_vec(), |role| role.name).into_iter().map(|(_, alike)| alike[0]).collect::<Vec<_>>()
    };
    let spare = args.kind.roles().iter().copied().filter(|role| *role != role::TIME && !wanted.contains(role));
    let mut found: Vec<OverviewChannel> = distinct(&wanted).into_iter().filter_map(channel).take(MOST).collect();
    found.extend(spare.filter_map(channel).take(2usize.saturating_sub(found.len())).collect::<Vec<_>>());
    found
}
