//! One group's slip times against another's.

use super::trials::as_trials;
use crate::kinds::base::Side;
use crate::kinds::prelude::*;
use crate::options::common::SPECIMEN_BY;
use crate::outcome::PValues;
use crate::statistics::comparison::Variance;
use crate::statistics::hazard::Likelihood;
use crate::statistics::survival::{Trial, log_rank};
use crate::text::label_key;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub(super) const HAZARD_RATIO: Output =
    output("hazard_ratio", "", "Of a contrast: how many times as readily its first group slips (Cox)");
const SPECIMENS: &str = "specimens";

/// A label as a number that a series can hold.
fn number(label: &str) -> f64 {
    (BuildHasherDefault::<DefaultHasher>::default().hash_one(label_key(label)) >> 12) as f64
}

/// Each trial's specimen, if a column gives it. A trial without one is its own.
pub(super) fn specimens(view: &View, data: &Observed) -> Option<Series> {
    let column = view.part.column(&view.args.optional(&SPECIMEN_BY)?).ok()?;
    let of_place = |&place: &u32| {
        let (_, row) = view.recording.locate(place as usize);
        number(&column.label(row).unwrap_or_else(|| format!("{} {place}", view.identity)))
    };
    let numbers = Vec::from_iter(data.places.iter().map(of_place));
    Some(Series::for_drawing(SPECIMENS, data.rows()).column(SPECIMENS, "", numbers))
}

/// A side's trials, each with its specimen.
fn trials(side: &Side) -> Vec<(Trial, u64)> {
    let of_record = |(specimen, outcome): &(&str, &Outcome)| {
        let series = outcome.series("trials")?;
        let specimens = outcome
            .series(SPECIMENS)
            .map_or_else(|| vec![number(specimen); series.rows], |own| own.numbers_of(SPECIMENS));
        Some(
            as_trials(&series.numbers_of("time"), &series.numbers_of("slipped"))
                .into_iter()
                .zip(specimens.into_iter().map(f64::to_bits)),
        )
    };
    side.iter().filter_map(of_record).flatten().collect()
}

/// The variance of the ratio's logarithm from leaving out each specimen, since one animal's trials are alike.
fn between_specimens(sides: &[Vec<(Trial, u64)>; 2], is_paired: bool) -> Option<Variance> {
    /// More specimens than this are left out in as many sets.
    const MOST_SETS: usize = 100;
    let mut known = HashMap::new();
    let sets = [0, 1].map(|side| {
        let mut set = |specimen: u64| {
            let next = known.len() % MOST_SETS;
            *known.entry((specimen, side * usize::from(!is_paired))).or_insert(next)
        };
        sides[side].iter().map(|&(trial, specimen)| (trial, set(specimen))).collect::<Vec<_>>()
    });
    let without = |left_out: usize| {
        let kept = sets
            .each_ref()
            .map(|trials| trials.iter().filter(|(_, set)| *set != left_out).map(|(trial, _)| *trial).collect());
        Likelihood::new(&kept).best().map(|(best, _)| best)
    };
    Variance::by_jackknife(&(0..known.len().min(MOST_SETS)).map(without).collect::<Option<Vec<f64>>>()?)
}

pub(super) fn contrast(sides: &[Side; 2], args: &Args) -> Outcome {
    let (sides, mut outcome) = (sides.each_ref().map(trials), Outcome::default());
    let groups = sides.each_ref().map(|side| side.iter().map(|(trial, _)| *trial).collect::<Vec<Trial>>());
    let (likelihood, is_nested) =
        (Likelihood::new(&groups), args.optional(&SPECIMEN_BY).is_some_and(|label| label != "record"));
    let (p_value, ratio) = (log_rank(&groups).map(|(_, p_value)| p_value), outcome.set(&HAZARD_RATIO, f64::NAN));
    if groups.iter().any(|trials| trials.len() < 2) {
        ratio.noted("a group has only one trial");
        return outcome;
    }
    let Some((best, size)) = likelihood.best() else {
        ratio.p_values = p_value.filter(|_| !is_nested).map(PValues::new);
        ratio.noted(match likelihood.limit().filter(|_| !is_nested) {
            Some((rises, limit)) => format!(
                "it is at {} {}: the groups' slips do not overlap in time",
                if rises { "least" } else { "most" },
                display::significant(limit, 3)
            ),
            None => "the groups' slips do not overlap in time".into(),
        });
        return outcome;
    };
    ratio.value = best.exp();
    let of_trials = Variance { size, freedom: f64::INFINITY };
    let variance = if is_nested {
        between_specimens(&sides, args.is_paired()).map(|own| Variance { size: own.size.max(size), ..own })
    } else {
        Some(of_trials)
    };
    let Some(variance) = variance else {
        ratio.noted("it rests on one specimen, so it has no interval");
        return outcome;
    };
    ratio.interval = Some(variance.interval(best).exponential(best));
    ratio.p_values = if is_nested { Some(variance.p_value(best)) } else { p_value }.map(PValues::new);
    outcome
}
