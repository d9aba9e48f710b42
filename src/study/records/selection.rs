//! Which of a step's records are kept, and their labels and groups.

use super::pending::PendingRecord;
use super::scope::Scope;
use super::specimen_table::is_heading;
use crate::error::{Error, Result};
use crate::options::common::{GROUP_BY, RECORDS};
use crate::options::{Args, Level};
use crate::outcome::{Code, Warning};
use crate::results::names;
use crate::text::label_key;
use std::collections::{HashMap, HashSet};

/// The records that `records` keeps, each with its labels and its group.
pub(crate) fn selected(
    scope: &Scope,
    mut queue: Vec<PendingRecord>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<PendingRecord>> {
    let args = scope.args();
    let used: HashSet<usize> = queue.iter().flat_map(|pending| pending.rows.iter().copied()).collect();
    if let Some(wanted) = args.optional(&RECORDS) {
        let mut kept = vec![false; queue.len()];
        for wanted in &wanted {
            let found = names::matching(
                queue.iter().map(|pending| (pending.record.name.as_str(), &pending.record.name_parts[..])),
                wanted,
            );
            if found.is_empty() {
                // A file that could not be read may be why the record is missing.
                let unknown = args.blame(
                    RECORDS.spec.name,
                    Error::unknown("record", wanted, queue.iter().map(|pending| &pending.record.name)),
                );
                return Error::gather(
                    queue.iter().filter_map(|pending| pending.work.as_ref().err()).take(1).cloned().chain([unknown]),
                )
                .map(|()| queue);
            }
            found.into_iter().for_each(|index| kept[index] = true);
        }
        queue = queue.into_iter().zip(kept).filter(|(_, kept)| *kept).map(|(pending, _)| pending).collect();
    }
    warnings.extend(
        scope.specimens.mismatches(
            &used,
            &queue
                .iter()
                .filter(|pending| pending.rows.is_empty())
                .map(|pending| pending.record.name.as_str())
                .collect::<Vec<_>>(),
        ),
    );
    for pending in &mut queue {
        for (name, label) in pending.rows.iter().flat_map(|&row| &scope.specimens.row(row).labels) {
            pending.record.labels.retain(|(known, _)| label_key(known) != label_key(name));
            pending.record.labels.push((name.clone(), label.clone()));
        }
    }
    if queue.iter().any(|pending| {
        pending.record.name.contains('\u{fffd}')
            || pending.record.labels.iter().any(|(_, label)| label.contains('\u{fffd}'))
    }) {
        warnings.push(Warning::new(
            Code::Encoding,
            "a name or a label holds characters that are not UTF-8",
            "Set `encoding`, often to \"windows-1252\".",
        ));
    }
    group(&args, &mut queue)?;
    mark_copies(&mut queue);
    Ok(queue)
}

/// Gives each record its group, spelt as its first member spells it. An option that `specimens` or a sweep sets can be the label too.
fn group(args: &Args, queue: &mut [PendingRecord]) -> Result<()> {
    let Some(wanted) = args.optional(&GROUP_BY) else { return Ok(()) };

    let mut spellings: HashMap<String, String> = HashMap::new();
    for record in queue.iter_mut().map(|pending| &mut pending.record) {
        let option = record
            .settings
            .get(&wanted)
            .filter(|setting| setting.level >= Level::Specimens)
            .map(|setting| &setting.shown);
        let label = record.labels.iter().find(|(name, _)| is_heading(name, &wanted)).map(|(_, label)| label).or(option);
        record.group = label.map(|label| spellings.entry(label_key(label)).or_insert(label.trim().into()).clone());
    }
    let Some(first) = queue.iter().find(|pending| pending.work.is_ok()).filter(|_| spellings.is_empty()) else {
        for pending in queue.iter_mut().filter(|pending| pending.record.group.is_none()) {
            pending.warnings.push(Warning::new(
                Code::Specimens,
                format!("it has no `{wanted}`, and is in no group"),
                "Give it one in `specimens`.",
            ));
        }
        return Ok(());
    };
    Err(args.blame(
        GROUP_BY.spec.name,
        Error::unknown("label", &wanted, first.record.labels.iter().map(|(name, _)| name))
            .hinting("A label is a column of `specimens` or of the data."),
    ))
}

/// Warns of each record whose data an earlier one has. Within one group it is the same specimen, and counts once.
fn mark_copies(queue: &mut [PendingRecord]) {
    let (mut originals, mut in_group) = (HashMap::new(), HashSet::new());
    for index in 0..queue.len() {
        let PendingRecord { fingerprints, record, work: Ok(_), .. } = &queue[index] else { continue };
        let original = fingerprints.iter().find_map(|print| originals.get(print).copied()).unwrap_or(index);
        fingerprints.iter().for_each(|print| _ = originals.entry(print.clone()).or_insert(original));
        let is_copy = !in_group.insert((original, record.group.clone()));
        // Parts of one table, such as its frequencies, may have one name.
        if original != index && queue[original].record.identity != record.identity {
            let finding = format!(
                "it has the same data as `{}`{}",
                queue[original].record.name,
                if is_copy { ", so the two count once" } else { ", which is in another group" }
            );
            queue[index].is_copy = is_copy;
            queue[index].warnings.push(Warning::new(
                Code::Duplicate,
                finding,
                "Remove the copy, or export that test again.",
            ));
        }
    }
}
