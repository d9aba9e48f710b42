//! The methods' sentences on specimens, groups, tests and exclusions.

use crate::options::common::{CONTROL, GROUP_BY, SPECIMEN_BY};
use crate::report::digest;
use crate::results::{Contrast, Step};
use crate::statistics::Typical;
use crate::text::{clip, counted, in_series};
use crate::warning::JACKKNIFE;

/// More groups or reasons than this are left to the tables.
const MOST_NAMED: usize = 12;

pub(super) fn design(step: &Step) -> impl Iterator<Item = String> {
    let own = step.analysed.as_ref().map(|analysed| analysed.account.methods.clone());
    let own = own.unwrap_or_else(|| [replication(step), groups(step), test(step)].into_iter().flatten().collect());
    own.into_iter().chain(exclusions(step))
}

fn replication(step: &Step) -> Option<String> {
    let warnings = || step.group_outcomes().flat_map(|(_, outcome)| &outcome.warnings).chain(&step.warnings);
    let count = step.specimen_count()?;
    let unit = step.text(SPECIMEN_BY.spec.name).map_or("specimen".into(), |label| clip(&label, 48));
    if step.is_joint() {
        let differ = warnings().any(|warning| warning.is_on(JACKKNIFE));
        differ.then(|| {
            "Where an F test gave p < 0.25 against one truth for all specimens, intervals are the jackknife's.".into()
        })
    } else {
        (step.has_repeats() && (count > 1 || step.args().specimen_value() != Typical::Mean)).then(|| {
            let typical = step.args().specimen_value().noun();
            format!(
                "The unit of replication was the {unit} (n = {count}), whose value was the {typical} of its records."
            )
        })
    }
}

fn groups(step: &Step) -> Option<String> {
    let by = step.args().of_any_kind::<Vec<String>>(GROUP_BY.spec.name).filter(|_| step.specimen_count().is_some())?;
    let named: Vec<String> = step
        .group_outcomes()
        .filter_map(|(group, outcome)| Some(format!("{} ({})", clip(&group.name, 48), digest::counts(outcome)?)))
        .collect();
    let by = if by == ["group"] { String::new() } else { format!(" by {}", in_series(&by, "and").replace('_', " ")) };
    Some(if named.len() > MOST_NAMED {
        format!("There were {} groups{by}.", named.len())
    } else {
        format!("The groups{by} were {}.", in_series(&named, "and"))
    })
}

fn test(step: &Step) -> Option<String> {
    let is_tested = step
        .contrast_outcomes()
        .flat_map(|(_, outcome)| &outcome.values)
        .any(|(_, estimate)| estimate.p_values.is_some());
    let first = step.contrasts.first().filter(|_| is_tested)?;
    let subject = match step.text(CONTROL.spec.name) {
        Some(_) if step.contrasts.len() > 1 => format!("Each group was compared with {}", clip(&first.groups[0], 48)),
        None if step.contrasts.len() > 1 => "Each pair of groups was compared".into(),
        _ => "The groups were compared".into(),
    };
    let (t, on) = (
        if step.args().is_paired() { "the paired" } else { "Welch's" },
        if step.is_joint() { "jackknife pseudo-values" } else { "values" },
    );
    let how = match step.kind.reads {
        Some(reading) if !reading.replicates && step.text(SPECIMEN_BY.spec.name).is_some() => {
            "by Cox's hazard ratio (Efron's ties), with its interval and p from the jackknife over specimens".into()
        }
        Some(reading) if !reading.replicates => {
            "by Cox's hazard ratio (Efron's ties, Wald's interval) and the log-rank test".into()
        }
        Some(_) if step.is_across() => "by Welch's two-sided t test on their fits' standard errors".into(),
        Some(_) => format!(
            "by {t} two-sided t test on the specimens' {on}; ratios are of geometric means, tested on logarithms"
        ),
        None => "on the draws of their predictions, with any spread between their specimens added".to_string(),
    };
    let adjusted = if step.contrasts.len() > 1 {
        format!(" Each value's p was adjusted over its {} contrasts by Holm's method.", step.contrasts.len())
    } else {
        String::new()
    };
    let fewer = |contrast: &Contrast| {
        let (value, _) = contrast.record.counted()?.values.first()?;
        Some(format!("{} rests on {}", clip(&contrast.record.name, 48), digest::fewer_compared(step, contrast, value)?))
    };
    let fewer = Vec::from_iter(step.contrasts.iter().filter_map(fewer).take(MOST_NAMED));
    let fewer = fewer.first().map(|_| format!(" Of the contrasts, {}.", in_series(&fewer, "and"))).unwrap_or_default();
    Some(format!("{subject} {how}.{adjusted}{fewer}"))
}

fn exclusions(step: &Step) -> Option<String> {
    let is_by_name = |reason: &str| step.excluded.iter().any(|own| own.is_by_name && own.reason == reason);
    let reason = |(reason, names): (&str, Vec<&str>)| match &names[..] {
        _ if !is_by_name(reason) => format!("{}, {}", counted(names.len(), "record"), clip(reason, 100)),
        _ if names.len() > MOST_NAMED => counted(names.len(), "record"),
        _ => names.iter().map(|name| clip(name, 48)).collect::<Vec<_>>().join(", "),
    };
    let reasons: Vec<String> = digest::exclusions(step).into_iter().take(MOST_NAMED).map(reason).collect();
    let count = Some(step.excluded.len()).filter(|count| *count > 0)?;
    Some(format!(
        "{} {} excluded ({}).",
        counted(count, "further record"),
        if count == 1 { "was" } else { "were" },
        reasons.join("; ")
    ))
}
