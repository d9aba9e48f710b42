//! A law through the specimens of each group, with a point for each.
//!
//! An animal has about one length, so a law within it would follow only the errors in measuring that.

use super::line::{AT, Points, fit};
use crate::grouping::grouped;
use crate::kinds::base::{Cohort, Sample};
use crate::kinds::prelude::*;
use crate::text::counted;

fn numbers<'a>(samples: &'a [&Sample], name: &'a str) -> impl Iterator<Item = f64> + 'a {
    samples.iter().flat_map(move |sample| sample.data[name].iter().copied())
}

/// Whether more of the squares of ln x about each group's mean lie within the specimens than between them.
fn varies_mostly_within(cohorts: &[Cohort]) -> bool {
    let squares = |logs: &[f64]| spread(logs).powi(2) * logs.len().saturating_sub(1) as f64;
    let (mut within, mut whole) = (0.0, 0.0);
    for cohort in cohorts {
        let logs =
            Vec::from_iter(cohort.specimens.iter().map(|(_, own)| Vec::from_iter(numbers(own, "x").map(f64::ln))));
        within += logs.iter().map(|own| squares(own)).sum::<f64>();
        whole += squares(&logs.concat());
    }
    within > whole - within
}

/// With the rows that each specimen lost for one reason counted together.
fn added_up<'a>(warnings: impl Iterator<Item = &'a Warning>) -> Vec<Warning> {
    let alike = grouped(warnings, |own| own.left_out.as_ref().map_or(&own.finding, |(_, reason)| reason));
    let sum = |(reason, alike): (&String, Vec<&Warning>)| match alike
        .iter()
        .flat_map(|own| &own.left_out)
        .map(|(rows, _)| rows)
        .sum()
    {
        0 => alike[0].clone(),
        rows => Warning {
            finding: format!("{} left out: {reason}", counted(rows, "row")),
            left_out: Some((rows, reason.clone())),
            ..alike[0].clone()
        },
    };
    alike.into_iter().map(sum).collect()
}

fn through(cohort: &Cohort) -> Result<FoundRecord> {
    /// Two points give a line, but nothing of its error.
    const LEAST: usize = 3;
    let args = &cohort.args;
    let samples = Vec::from_iter(cohort.specimens.iter().flat_map(|(_, own)| own));
    let first = &samples[0].data;
    let units = |data: &Observed| ["x", "y"].map(|name| data.channel(name).unit.clone());
    if let Some(other) = samples.iter().find(|other| units(&other.data) != units(first)) {
        return Err(other
            .part
            .error("its x or y is another quantity than the first file's")
            .advice("Give their units in `columns`."));
    }
    let measured = cohort.specimens.iter().filter(|(_, own)| numbers(own, "x").next().is_some());
    let mut points = Vec::from_iter(measured.map(|(name, own)| {
        let line = own.iter().flat_map(|sample| &sample.data.lines).copied().min().unwrap_or_default();
        (mean(&Vec::from_iter(numbers(own, "x"))), args.specimen_value().of(numbers(own, "y").collect()), line, *name)
    }));
    points.sort_by(|(a, ..), (b, ..)| a.total_cmp(b));
    if points.len() < LEAST {
        let error = Error::new(format!("a law through specimens needs {LEAST} of them, and this has {}", points.len()));
        return Err(error.advice("Measure more, or leave the group out.").at(&first.place));
    }
    let (xs, ys, lines, names): (Vec<_>, Vec<_>, _, _) =
        points.into_iter().map(|(x, y, line, name)| (x, y, line, name.to_string())).collect();
    let channels = vec![first.channel("x").with_numbers(xs), first.channel("y").with_numbers(ys)];
    let warnings = added_up(samples.iter().flat_map(|sample| &sample.data.warnings));
    let (titles, rows) =
        ([0, 1].map(|own| samples[0].titles[own].clone()), samples.iter().map(|sample| sample.rows.len()).sum());
    let at = args.quantity_in(&AT, &first.channel("x").unit)?;
    fit(Observed::derived(first.place.clone(), channels, lines, warnings), titles, at, Some(Points { names, rows }))
}

pub(super) fn fits(cohorts: &[Cohort]) -> (Option<Vec<Result<FoundRecord>>>, Warning) {
    if varies_mostly_within(cohorts) {
        let note = Warning::note(
            Code::Method,
            "x varies more within the specimens than between them, so each has a law of its own",
        );
        return (
            None,
            note.in_methods("Each specimen had its own law, since x varied more within specimens than between them."),
        );
    }
    let count = cohorts
        .iter()
        .flat_map(|cohort| &cohort.specimens)
        .filter(|(_, own)| numbers(own, "x").next().is_some())
        .count();
    let point = format!("the mean of its x, and the {} of its y", cohorts[0].args.specimen_value().noun());
    let note = Warning::note(
        Code::Method,
        format!("x varies mostly between the specimens, so the law goes through them, with a point for each: {point}"),
    );
    let method = format!("The law went through the specimens (n = {count}), with a point for each: {point}.");
    (Some(cohorts.iter().map(through).collect()), note.in_methods(method))
}
