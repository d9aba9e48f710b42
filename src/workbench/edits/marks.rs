//! Gives lines a mark, so that no two marks of one sort overlap.

use super::editor::set_entry;
use crate::options::common::MARK;
use crate::recording::LineMark;
use std::ops::RangeInclusive;
use toml_edit::{Item, TableLike};

pub(in crate::workbench) const SKIP: &str = "skip";
pub(in crate::workbench) const KEEP: &str = "keep";

fn key(first: u32, last: u32) -> String {
    match last {
        u32::MAX => format!("{first}.."),
        _ if first == last => first.to_string(),
        _ => format!("{first}..{last}"),
    }
}

/// The lines lose their phase if `is_phase`, and else their `skip` or `keep`. Then they get the `marking`, if there is one.
pub(super) fn mark(table: &mut dyn TableLike, lines: RangeInclusive<u32>, is_phase: bool, marking: Option<&str>) {
    let (mut first, mut last) = lines.into_inner();
    let standing = table.get(MARK.spec.name).and_then(Item::as_table_like).into_iter().flat_map(|own| own.iter());
    let parsed = standing.filter_map(|(key, item)| {
        let mark = LineMark::parse(key, item.as_str()?).ok().filter(|own| own.phase().is_some() == is_phase)?;
        Some((key.to_string(), item.as_str()?.to_string(), mark.lines().into_inner()))
    });
    let (mut pieces, touched) = (Vec::new(), (first, last));
    for (old, own, (from, to)) in Vec::from_iter(parsed) {
        // Two movements side by side stay two, but skipped lines join.
        let joins = !is_phase
            && marking == Some(&own)
            && from <= touched.1.saturating_add(1)
            && touched.0 <= to.saturating_add(1);
        if joins {
            (first, last) = (first.min(from), last.max(to));
        } else if from <= touched.1 && touched.0 <= to {
            pieces.extend((from < touched.0).then(|| (key(from, touched.0 - 1), own.clone())));
            pieces.extend((touched.1 < to).then(|| (key(touched.1 + 1, to), own)));
        } else {
            continue;
        }
        set_entry(table, MARK.spec.name, &old, None);
    }
    for (mut key, marking) in pieces.into_iter().chain(marking.map(|own| (key(first, last), own.into()))) {
        // A mark of the other sort may have the same lines, and a key can stand only once.
        while table.get(MARK.spec.name).is_some_and(|marks| marks.get(&key).is_some()) {
            key.push(' ');
        }
        set_entry(table, MARK.spec.name, &key, Some(marking.into()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn each_line_has_the_last_mark_of_each_sort(gestures in prop::collection::vec((1..12u32, 0..5u32, 0..5usize), 1..9)) {
            let (mut table, mut expected) = (toml_edit::Table::new(), [[None; 2]; 17]);
            for (first, more, which) in gestures {
                let (marking, is_phase) = ([None, Some(SKIP), Some(KEEP), Some("load"), Some("hold")][which], which > 2);
                mark(&mut table, first..=first + more, is_phase, marking);
                (first..=first + more).for_each(|line| expected[line as usize][usize::from(is_phase)] = marking);
            }
            let mut found = [[None; 2]; 17];
            for (key, item) in table.get("mark").and_then(Item::as_table_like).into_iter().flat_map(|own| own.iter()) {
                let own = LineMark::parse(key, item.as_str().unwrap()).unwrap();
                for line in own.lines() {
                    let before = std::mem::replace(&mut found[line as usize][usize::from(own.phase().is_some())], item.as_str());
                    prop_assert_eq!(before, None);
                }
            }
            prop_assert_eq!(found, expected);
        }
    }
}
