//! The outcome of a step whose records' rows are one table, which its kind analyses as a whole.

use super::contrasts::adjust;
use super::fits::with_draws;
use crate::error::Result;
use crate::ingest::naming::without_extension;
use crate::ingest::split_unit;
use crate::kinds::base::{Analyse, Sample, Sampled};
use crate::outcome::{Analysis, List, Outcome};
use crate::results::{Analysed, Contrast, Record, Step};
use crate::study::records::Scope;
use std::sync::Arc;

/// By record, its rows.
pub(crate) type Samples = Vec<Option<Arc<Sample>>>;

fn sampled<'a>(records: &[Record], samples: &'a Samples) -> Vec<Sampled<'a>> {
    let all = records.iter().zip(samples).filter(|(record, _)| record.counted().is_some());
    let all = Vec::from_iter(all.filter_map(|(record, sample)| Some((record, sample.as_deref()?))));
    let has_tables =
        all.array_windows().any(|[(a, own), (b, other)]| a.path == b.path && own.part.origin != other.part.origin);
    let with_unit = |(heading, label): &(String, String)| match split_unit(heading) {
        (name, Some(unit)) if label.parse::<f64>().is_ok() => (name.to_string(), format!("{label} {unit}")),
        (name, _) => (name.to_string(), label.clone()),
    };
    let of_record = |(record, sample): (&Record, &'a Sample)| {
        let (file, table) = (without_extension(&record.path), sample.part.name());
        let own = [("file", file), ("table", table)].map(|(name, label)| (name.to_string(), label.to_string()));
        let labels = record.columns.iter().chain(&record.labels).map(with_unit).chain(own).collect();
        Sampled {
            table: if has_tables { format!("{}, {table}", record.path) } else { record.path.to_string() },
            labels,
            sample,
        }
    };
    all.into_iter().map(of_record).collect()
}

pub(crate) fn add_to_step(scope: &Scope, analyse: Analyse, samples: &Samples, step: &mut Step) -> Result<()> {
    if step.has_failed() {
        return Ok(());
    }
    let analysis = analyse(&sampled(&step.records, samples), &scope.args());
    // The fault is then the step's, and is said once.
    let analysis = analysis.inspect_err(|_| step.records.retain(|record| record.outcome.is_err()))?;
    let Analysis { mut whole, lists, groups, contrasts, account, spread } = analysis;
    let drawn = |name: &str, outcome: Outcome| Arc::new(with_draws(scope, name, outcome));
    let record = |(name, outcome): (String, Outcome)| Record {
        outcome: Ok(drawn(&name, outcome)),
        ..Record::new(&name, &scope.settings)
    };
    let (pairs, mut outcomes): (Vec<_>, Vec<_>) = contrasts.into_iter().unzip();
    adjust(&mut outcomes);
    for (groups, outcome) in pairs.into_iter().zip(outcomes) {
        let contrast = step.contrasts.push_mut(Contrast::new(groups, &scope.settings));
        contrast.record.outcome = Ok(drawn(&contrast.record.name, outcome));
    }
    step.warnings.append(&mut whole.warnings);
    (step.whole, step.groups) = (drawn("step", whole), groups.into_iter().map(record).collect());
    let list = |List { name, noun, is_in_findings, entries }: List| List {
        name,
        noun,
        is_in_findings,
        entries: entries.into_iter().map(record).collect(),
    };
    step.analysed = Some(Analysed {
        whole: Record { outcome: Ok(step.whole.clone()), ..Record::new(scope.name, &scope.settings) },
        account,
        lists: lists.into_iter().map(list).collect(),
        spread,
    });
    Ok(())
}
