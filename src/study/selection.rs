//! Which of a step's records are kept, and their labels and groups.

use super::job::{Job, Run};
use super::names;
use crate::error::{Error, Result};
use crate::steps::input::specimens::is_heading;
use crate::steps::options::common::{GROUP_BY, RECORDS};
use crate::steps::options::{Args, Level};
use crate::steps::outcome::{Code, Warning};
use crate::text::label_key;
use std::collections::{HashMap, HashSet};

/// The jobs that `records` keeps, each with its labels and its group.
pub(super) fn selected(run: &Run, mut jobs: Vec<Job>, warnings: &mut Vec<Warning>) -> Result<Vec<Job>> {
    let args = run.args();
    let used: HashSet<usize> = jobs.iter().flat_map(|job| job.rows.iter().copied()).collect();
    if let Some(wanted) = args.optional(&RECORDS) {
        let mut kept = vec![false; jobs.len()];
        for wanted in &wanted {
            let found =
                names::matching(jobs.iter().map(|job| (job.record.name.as_str(), &job.record.parts[..])), wanted);
            if found.is_empty() {
                // A file that could not be read may be why the record is missing.
                let unknown = args.blame(
                    RECORDS.spec.name,
                    Error::unknown("record", wanted, jobs.iter().map(|job| &job.record.name)),
                );
                return Error::gather(
                    jobs.iter().filter_map(|job| job.work.as_ref().err()).take(1).cloned().chain([unknown]),
                )
                .map(|()| jobs);
            }
            found.into_iter().for_each(|index| kept[index] = true);
        }
        jobs = jobs.into_iter().zip(kept).filter(|(_, kept)| *kept).map(|(job, _)| job).collect();
    }
    warnings.extend(run.specimens.mismatches(
        &used,
        &jobs.iter().filter(|job| job.rows.is_empty()).map(|job| job.record.name.as_str()).collect::<Vec<_>>(),
    ));
    for job in &mut jobs {
        for (name, label) in job.rows.iter().flat_map(|&row| &run.specimens.row(row).labels) {
            job.record.labels.retain(|(known, _)| label_key(known) != label_key(name));
            job.record.labels.push((name.clone(), label.clone()));
        }
    }
    if jobs.iter().any(|job| {
        job.record.name.contains('\u{fffd}') || job.record.labels.iter().any(|(_, label)| label.contains('\u{fffd}'))
    }) {
        warnings.push(Warning::new(
            Code::Encoding,
            "a name or a label holds characters that are not UTF-8",
            "Set `encoding`, often to \"windows-1252\".",
        ));
    }
    group(&args, &mut jobs)?;
    Ok(jobs)
}

/// Gives each job its group, spelt as its first member spells it. An option that `specimens` or a sweep sets can be the label too.
fn group(args: &Args, jobs: &mut [Job]) -> Result<()> {
    let Some(wanted) = args.optional(&GROUP_BY) else { return Ok(()) };

    let mut spellings: HashMap<String, String> = HashMap::new();
    for record in jobs.iter_mut().map(|job| &mut job.record) {
        let option = record
            .settings
            .get(&wanted)
            .filter(|setting| setting.level >= Level::Specimens)
            .map(|setting| &setting.shown);
        let label = record.labels.iter().find(|(name, _)| is_heading(name, &wanted)).map(|(_, label)| label).or(option);
        record.group = label.map(|label| spellings.entry(label_key(label)).or_insert(label.trim().into()).clone());
    }
    let Some(first) = jobs.iter().find(|job| job.work.is_ok()).filter(|_| spellings.is_empty()) else {
        for job in jobs.iter_mut().filter(|job| job.record.group.is_none()) {
            job.warnings.push(Warning::new(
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
