//! The records that the user leaves out, and why.

use super::pending::PendingRecord;
use super::specimen_table::is_heading;
use crate::error::{Error, Result};
use crate::ingest::paths::Glob;
use crate::ingest::vocabulary::is_among;
use crate::options::common::EXCLUDE;
use crate::options::{Args, Level};
use crate::results::{Record, names};

/// What people type in such a column for the rows that stay.
const KEPT: &str = "no|n|false|0|nein|non|";

/// By record, the reason to leave it out.
pub(super) fn reasons(args: &Args, queue: &[PendingRecord]) -> Result<Vec<Option<String>>> {
    let records = || queue.iter().map(|pending| &pending.record);
    let typed = |record: &Record| {
        let (_, reason) = record.labels.iter().find(|(name, _)| is_heading(name, EXCLUDE.spec.name))?;
        let is_kept =
            is_among(reason, KEPT) && (reason.chars().any(|sign| sign.is_ascii_alphanumeric()) || reason == "-");
        (!is_kept).then(|| reason.clone())
    };
    let mut reasons: Vec<Option<String>> = records().map(typed).collect();
    let Some(excluded) = args.optional(&EXCLUDE) else { return Ok(reasons) };
    let index = names::Index::new(records().map(|record| (record.name.as_str(), &record.name_parts[..])));
    for wanted in excluded {
        let mut found = index.matching(&wanted);
        if let Some(glob) = Glob::new(&wanted).filter(|_| found.is_empty()) {
            let matches = |record: &Record| {
                glob.ends(&record.path)
                    || glob.ends(&record.name)
                    || names::runs(&record.name_parts).any(|run| glob.ends(&run))
            };
            found = (0..queue.len()).filter(|&index| matches(&queue[index].record)).collect();
        }
        // What a named step brings may be about records that this one does not have.
        if found.is_empty() && args.level(&EXCLUDE) > Some(Level::Step) {
            return Err(
                args.blame(EXCLUDE.spec.name, Error::unknown("record", &wanted, records().map(|record| &record.name)))
            );
        }
        found.into_iter().for_each(|index| _ = reasons[index].get_or_insert_with(|| format!("exclude = \"{wanted}\"")));
    }
    Ok(reasons)
}
