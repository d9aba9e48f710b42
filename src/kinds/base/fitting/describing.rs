//! From a mended fit to each record's outcome.

use super::constraints::{constrained, unit_of};
use super::contest::{Depth, Layout, Member, whole};
use super::doubts::{
    acquit_law, at_bound, blames_law, misfit, name_better_law, unranked, unrivalled, warn_undetermined,
};
use super::jackknife::Jackknife;
use super::mending::{Findings, Mending};
use super::task::{Candidate, FitTask, Fitted};
use super::verdict::{is_law_named, judge, judge_geometry};
use crate::error::Result;
use crate::fit::joint::Share;
use crate::fit::nested::RecordFit;
use crate::fit::{Fit, Parameter};
use crate::grouping::grouped;
use crate::laws::{Derived, Values};
use crate::options::Declaration;
use crate::options::common::FIX;
use crate::outcome::{Code, Drawing, Estimate, Lazy, Name, Outcome, Output, Profile, RMS_RESIDUAL};
use std::sync::Arc;

/// Fits the members together with each candidate that they all have, and describes each by the best.
pub(crate) fn fit_together(members: &[Member], drawing: Drawing, depth: Depth) -> Result<Vec<Result<Outcome>>> {
    let candidates = match members[0].task.together.filter(|_| members.len() > 1) {
        Some(together) => together(&Vec::from_iter(members.iter().map(|member| (member.args, member.task))))?,
        None => members.iter().map(|member| member.task.candidates.clone()).collect(),
    };
    let own = |(Member { args, task, .. }, candidates): (&Member, _)| constrained(args, task, candidates);
    fit_among(members, members.iter().zip(candidates).map(own).collect::<Result<_>>()?, drawing, depth)
}

/// `problems` are each member's candidates.
pub(super) fn fit_among(
    members: &[Member],
    problems: Vec<Vec<Candidate>>,
    drawing: Drawing,
    depth: Depth,
) -> Result<Vec<Result<Outcome>>> {
    let mut mending = Mending::new(members, problems, depth);
    let (mut best, findings) = mending.run()?;
    let diagnosed = best.tried.fit.values.clone();
    let fit = Arc::into_inner(best.tried.fit).expect("its views are gone");
    let fit = if depth == Depth::Profiles && !fit.has_profiles() { fit.profiled() } else { fit };
    let records = || members.iter().map(|member| member.specimen).zip(best.tried.layout.rows());
    let has_repeats = grouped(members, |member| member.task.deformation).len() < members.len();
    let jackknife = (depth == Depth::Profiles && has_repeats).then(|| Jackknife::new(&fit, records())).flatten();
    let fit = jackknife.iter().fold(fit, |fit, jackknife| jackknife.widen(fit));
    best.tried.fit = Arc::new(fit.allowing_for_offsets());
    let (joint, source) = (&best.tried.fit, best.tried.fit.clone());
    let draws = drawing.clone().lazily(move |random| source.draw(random));
    let finish = |index: usize, (fit, share): (Arc<Fit>, Share), draws| {
        let (Member { args, task, .. }, mut fitted) = (members[index], mending.fitted(&best, index, fit, share));
        // The shared parameters have the same places in every record and in the whole.
        fitted.without_specimen = jackknife.as_ref().map(|jackknife| {
            let shared = jackknife.without(joint, index).into_iter().zip(&joint.problem.parameters);
            let own = shared.zip(&fitted.values);
            own.map(|((moved, parameter), own)| if parameter.local { *own } else { moved }).collect()
        });
        fitted.draws = draws;
        // A profile may have come upon a better fit.
        let afresh = (joint.values != diagnosed).then(|| Findings::of(task, &fitted));
        let (Findings { diagnosis, artefacts, .. }, mends) =
            (afresh.as_ref().unwrap_or(&findings[index]), &mending.mends[index]);
        let mut outcome = Outcome { law: fitted.law, ranking: best.ranking.clone(), ..(task.describe)(&fitted)? };
        let of_data = task.data.warnings.iter().cloned().chain(mending.unmended(index)).chain(mends.notes(task));
        outcome.warnings.splice(0..0, of_data);
        let mut outcome = completed(args.kind, task, &fitted, outcome);
        // A guess misses whatever the law.
        let against_law = || unrivalled(task, &fitted, &best.ranking).or_else(|| misfit(task, &fitted, diagnosis));
        let against_law = (depth != Depth::Guess).then(against_law).flatten();
        // One reason why the law does not suit is enough.
        if depth == Depth::Guess || against_law.as_ref().is_some_and(blames_law) {
            outcome.warnings.retain(|own| !blames_law(own));
        }
        outcome.warnings.extend(against_law);
        outcome.warnings.extend(artefacts.iter().map(|own| own.warning.clone()).chain(unranked(&best.unranked)));
        let strays = artefacts.iter().filter(|own| own.warning.code == Code::Outliers).flat_map(|own| own.rows());
        let first = outcome.series.first().map(|series| series.name);
        outcome.trace_to(&task.data.lines, |series| Some(series.name) == first);
        flag_rows(&mut outcome, mends.codes(task), strays.copied().collect());
        outcome.joint_warnings.extend(jackknife.as_ref().and_then(Jackknife::warning));
        if jackknife.as_ref().is_some_and(Jackknife::finds_difference) {
            acquit_law(task, &fitted, &mut outcome);
        }
        // The rivals are tried without what `fix` holds.
        let is_free = args.settings.under(FIX.spec.name).next().is_none();
        if depth == Depth::Profiles && members.len() == 1 && is_free && is_law_named(&args) {
            name_better_law(task, &fitted, &mut outcome);
        }
        judge(&args, mends.are_doubtful(), &mut outcome);
        judge_geometry(&args, &mut outcome);
        Ok(outcome)
    };
    let of_part = |(index, part): (usize, RecordFit)| {
        let (fit, mut random) = (part.fit.clone(), drawing.of(&index.to_string()).random());
        let own = draws
            .clone()
            .map(|shared| Lazy::new(move || shared.get().iter().map(|drawn| part.draw(drawn, &mut random)).collect()));
        finish(index, whole(fit), own)
    };
    Ok(match &best.tried.layout {
        Layout::Stacked(_) => {
            best.tried.parts().into_iter().enumerate().map(|(index, part)| finish(index, part, draws.clone())).collect()
        }
        Layout::Nested(nested) => nested.parts(joint).into_iter().enumerate().map(of_part).collect(),
    })
}

/// Says in the main table which rows were left out and for what, and which `strays` stay in.
fn flag_rows(outcome: &mut Outcome, left_out: Vec<Option<Code>>, strays: Vec<usize>) {
    let (count, left_out) = (left_out.len(), Arc::new(left_out));
    if let Some(series) = outcome.series.first_mut().filter(|series| series.rows == count) {
        let (own, again) = (left_out.clone(), left_out.clone());
        let flag = move |row: usize| {
            own[row].or(strays.binary_search(&row).ok().map(|_| Code::Outliers)).map_or("", Code::as_flag)
        };
        *series = series.clone().words("flag", flag);
        if left_out.iter().any(Option::is_some) {
            *series = series.clone().leaving_out(move |row| again[row].is_some());
        }
    }
    // An artefact is no test of a prediction either.
    if let Some(observed) =
        outcome.observed.as_mut().filter(|own| own.rows == count && left_out.iter().any(Option::is_some))
    {
        *observed = observed.blank_where(move |row| left_out[row].is_some());
    }
}

/// Adds what every fit has: its parameters, and their profiles and correlations.
fn completed(kind: &Declaration, task: &FitTask, fitted: &Fitted, mut outcome: Outcome) -> Outcome {
    let fit = &fitted.fit;
    let named: Vec<(usize, usize, &Parameter)> = fitted
        .share
        .parameters
        .iter()
        .enumerate()
        .map(|(own, &joint)| (own, joint, &fit.problem.parameters[joint]))
        .filter(|(.., parameter)| parameter.is_reported)
        .collect();
    for (position, &(own, joint, parameter)) in named.iter().enumerate() {
        let unit: Name = unit_of(kind, &parameter.name).unwrap_or_default().into();
        if outcome.value(&parameter.name).is_none() {
            outcome.put(parameter.name.clone(), fitted.parameter_at(own, unit.clone()));
        }
        outcome.profiles.extend(Some(fit.profile(joint)).filter(|points| !points.is_empty()).map(|points| Profile {
            name: parameter.name.clone(),
            unit,
            log: parameter.log,
            points,
        }));
        let pairs = named[..position].iter().filter_map(|&(_, other, earlier)| {
            Some((earlier.name.clone(), parameter.name.clone(), fit.correlation(other, joint)?))
        });
        outcome.correlations.extend(pairs);
    }
    if outcome.value(RMS_RESIDUAL.name).is_none() {
        outcome.put(RMS_RESIDUAL.name, Estimate::new(fitted.miss(), task.residual_unit.clone()));
    }
    if let Some(law) = fitted.law {
        for &Derived { ref property, formula } in law.derived {
            fitted
                .derive_from_all(&mut outcome, &Output::of(property), move |numbers| formula(Values { law, numbers }));
        }
    }
    outcome.values.sort_by_cached_key(|(name, estimate)| {
        (
            estimate.value.is_nan(),
            fitted.law.map(|law| law.rank(name)),
            kind.all_outputs().position(|output| output.name == name),
        )
    });
    let undetermined: Vec<&Name> = named
        .iter()
        .filter(|(_, joint, parameter)| {
            fit.is_undetermined(*joint) || outcome.value(&parameter.name).is_some_and(Estimate::is_open)
        })
        .map(|(.., parameter)| &parameter.name)
        .collect();
    warn_undetermined(kind, task, &undetermined, &mut outcome);
    outcome
        .values
        .iter_mut()
        .filter(|(name, _)| undetermined.contains(&name))
        .for_each(|(_, estimate)| estimate.is_free = true);
    outcome.warnings.extend(named.iter().filter_map(|&(own, _, parameter)| at_bound(task, fitted, own, parameter)));
    outcome
}
