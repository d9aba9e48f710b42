//! Which tables, phases and rows a record rests on.

use super::subtables::Subtable;
use crate::kinds::base::FoundRecord;
use crate::results::Used;

pub(super) fn used(path: &str, subtable: &Subtable, found: &FoundRecord) -> Used {
    let (test, mut places) = (&subtable.test, found.places.clone());
    places.sort_unstable();
    let (mut tables, mut phases, mut rest) = (Vec::new(), Vec::new(), &places[..]);
    while let Some(&place) = rest.first() {
        let ((table, _), phase) = (test.locate(place as usize), test.phase_at(place as usize));
        let end = test.offsets[table + 1].min(phase.map_or(place as usize + 1, |phase| test.places(phase).end));
        tables.push(test.tables[table].name.clone());
        phases.extend(phase.map(|phase| phase.number));
        rest = &rest[rest.partition_point(|&place| (place as usize) < end)..];
    }
    tables.extend(tables.is_empty().then(|| subtable.table_name().into()));
    tables.dedup();
    phases.dedup();
    Used { file: path.into(), tables, phases, rows: found.rows, labels: found.labels.clone() }
}
