//! Fits tasks, alone or jointly, and gives each its outcome.

mod constraints;
mod doubts;
mod jackknife;
mod task;

use crate::error::{Error, Result};
use crate::fit::joint::{Share, stack};
use crate::fit::nested::{Nested, Part};
use crate::fit::{Fit, Parameter, Problem};
use crate::grouping::grouped;
use crate::laws::{Derived, Family, Law, Values};
use crate::options::{Args, Declaration};
use crate::outcome::{Drawing, Estimate, Lazy, Name, Outcome, Output, Profile, RMS_RESIDUAL};
use crate::statistics::root_mean_square;
pub(crate) use constraints::constrained;
use constraints::unit_of;
pub(crate) use doubts::explain;
use doubts::{acquit_law, at_bound, diagnose, name_better_law, warn_undetermined};
use jackknife::Jackknife;
use std::ops::Range;
use std::sync::Arc;
pub(crate) use task::{Candidate, FitTask, Fitted, parameters_of};

/// How far to take a fit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Only to its starting values, which show what values it will give.
    Guess,
    /// To the best values, with intervals from their standard errors.
    Values,
    Profiles,
}

/// A record in a fit.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub(crate) args: Args<'a>,
    pub(crate) task: &'a FitTask,
    pub(crate) specimen: &'a str,
}

/// Fits the members together with each candidate that they all have, and describes each by the best.
pub(crate) fn fit_together(members: &[Member], drawing: Drawing, depth: Depth) -> Result<Vec<Result<Outcome>>> {
    let problems: Vec<Vec<Candidate>> =
        members.iter().map(|member| constrained(&member.args, member.task)).collect::<Result<_>>()?;
    let (Member { args: first_args, task: first, .. }, mut fits, mut failures) = (members[0], Vec::new(), Vec::new());
    for (index, &Candidate { law, .. }) in problems[0].iter().enumerate() {
        let fit = stacked(&problems, index).and_then(|(problem, layout)| {
            let fit = if depth == Depth::Guess { Fit::guessed(problem) } else { Fit::new(problem) };
            Ok(Tried { law, fit: fit.map_err(|failure| explain(failure, first))?, layout })
        });
        match fit {
            Ok(fit) => fits.push(fit),
            Err(error) => failures.push(error),
        }
    }
    // Guesses would rank the laws at random.
    let ranking = if depth == Depth::Guess {
        Vec::new()
    } else {
        rank(&mut fits, first_args.kind.family().map(|(_, family)| family))
    };
    let Some(Tried { law, fit, layout }) = fits.into_iter().next() else { return Err(failures.swap_remove(0)) };
    let mut fit = if depth == Depth::Profiles { fit.profiled() } else { fit };
    let records = || members.iter().map(|member| member.specimen).zip(layout.rows());
    let jackknife = (depth == Depth::Profiles && members.len() > 1).then(|| Jackknife::new(&fit, records())).flatten();
    if let Some(jackknife) = &jackknife {
        fit = jackknife.widen(fit);
    }
    let fit = Arc::new(fit);
    let whole = &*fit;
    let source = fit.clone();
    let draws = drawing.clone().lazily(move |random| source.draw(random));
    let finish = |index: usize, fit: Arc<Fit>, share: Share, draws| {
        let (Member { args, task, .. }, values) = (members[index], share.pick(&fit.values));
        // The shared parameters have the same places in every record and in the whole.
        let without_specimen = jackknife.as_ref().map(|jackknife| {
            let shared = jackknife.without(whole, index).into_iter().zip(&whole.problem.parameters);
            shared.zip(&values).map(|((moved, parameter), own)| if parameter.local { *own } else { moved }).collect()
        });
        let fitted = Fitted { data: &task.data, values, fit, share, law, draws, without_specimen };
        let outcome = Outcome { law, ranking: ranking.clone(), ..(task.describe)(&fitted)? };
        let mut outcome = completed(args.kind, task, &fitted, outcome);
        outcome.joint_warnings.extend(jackknife.as_ref().and_then(Jackknife::warning));
        if jackknife.as_ref().is_some_and(Jackknife::finds_difference) {
            acquit_law(task, &fitted, &mut outcome);
        }
        if depth == Depth::Profiles && members.len() == 1 {
            name_better_law(task, &fitted, &mut outcome);
        }
        Ok(outcome)
    };
    let of_part = |(index, part): (usize, Part)| {
        let (fit, mut random) = (part.fit.clone(), drawing.of(&index.to_string()).random());
        let share = Share { parameters: (0..fit.values.len()).collect(), rows: 0..fit.residuals.len() };
        let own = draws
            .clone()
            .map(|shared| Lazy::new(move || shared.get().iter().map(|drawn| part.draw(drawn, &mut random)).collect()));
        finish(index, fit, share, own)
    };
    Ok(match layout {
        Layout::Stacked(shares) => shares
            .into_iter()
            .enumerate()
            .map(|(index, share)| finish(index, fit.clone(), share, draws.clone()))
            .collect(),
        Layout::Nested(nested) => nested.parts(&fit).into_iter().enumerate().map(of_part).collect(),
    })
}

/// One candidate of the first record, with its like from each other record. A law may stand in several variants.
fn stacked(problems: &[Vec<Candidate>], index: usize) -> Result<(Problem, Layout)> {
    /// Up to these, all parameters are fitted and profiled at once, at a cost that grows as the fourth power of the records.
    const FEW_RECORDS: usize = 8;
    const FEW_OWN_PARAMETERS: usize = 36;
    let is_alike = |candidate: &&Candidate| candidate.law == problems[0][index].law;
    let variants = problems[0][..=index].iter().filter(is_alike).count();
    let own =
        |candidates: &Vec<Candidate>| Some(candidates.iter().filter(is_alike).take(variants).last()?.problem.clone());
    let parts: Option<Vec<Problem>> = problems.iter().map(own).collect();
    let parts = parts.ok_or_else(|| Error::new("records with different models cannot be fitted jointly"))?;
    let own = parts.iter().flat_map(|problem| &problem.parameters).filter(|parameter| parameter.local).count();
    if parts.len() <= FEW_RECORDS && own <= FEW_OWN_PARAMETERS {
        let (problem, shares) = stack(&parts);
        return Ok((problem, Layout::Stacked(shares)));
    }
    let nested = Nested::new(parts);
    Ok((nested.problem(), Layout::Nested(nested)))
}

/// One candidate's fit.
struct Tried {
    law: Option<&'static Law>,
    fit: Fit,
    layout: Layout,
}

/// How the records lie in a joint problem.
enum Layout {
    Stacked(Vec<Share>),
    Nested(Nested),
}

impl Layout {
    fn rows(&self) -> Vec<Range<usize>> {
        match self {
            Self::Stacked(shares) => shares.iter().map(|share| share.rows.clone()).collect(),
            Self::Nested(nested) => nested.rows(),
        }
    }
}

/// Puts the best fit first. Returns each law's AICc above the best's, if there are several laws.
fn rank(fits: &mut [Tried], family: Option<&Family>) -> Vec<(&'static str, f64)> {
    /// A series follows anything, so it is taken only if its AICc is lower by this much.
    const CLEAR_WIN: f64 = 10.0;
    const POINTS_PER_PARAMETER: usize = 3;
    // One count of independent points for all, from the fit whose residuals are nearest to noise.
    let count = fits.iter().map(|tried| tried.fit.effective_count()).fold(0.0, f64::max);
    // Smooth residuals are worth few points, but that must rule out no law.
    let most = fits.iter().map(|tried| tried.fit.problem.parameters.len()).max().unwrap_or(0);
    let count = count
        .max((POINTS_PER_PARAMETER * (most + 1)).min(fits.first().map_or(0, |tried| tried.fit.residuals.len())) as f64);
    let is_series = |tried: &Tried| tried.law.zip(family).is_some_and(|(law, family)| family.is_series(law));
    let score = |tried: &Tried| tried.fit.aicc(count) + if is_series(tried) { CLEAR_WIN } else { 0.0 };
    fits.sort_by(|a, b| score(a).total_cmp(&score(b)));
    let laws = grouped(fits.iter(), |tried| tried.law.map_or("", |law| law.name));
    let excess =
        |(name, variants): &(&'static str, Vec<&Tried>)| (*name, variants[0].fit.aicc(count) - fits[0].fit.aicc(count));
    laws.iter().filter(|_| laws.len() > 1).map(excess).collect()
}

/// Adds what every fit has: its parameters, their profiles and correlations, and its diagnosis.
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
    outcome.warnings.splice(0..0, task.data.warnings.iter().cloned());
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
        outcome
            .put(RMS_RESIDUAL.name, Estimate::new(root_mean_square(&fitted.residuals()), task.residual_unit.clone()));
    }
    if let Some(law) = fitted.law {
        for &Derived { ref property, formula } in law.derived {
            fitted
                .derive_from_all(&mut outcome, &Output::of(property), move |numbers| formula(Values { law, numbers }));
        }
    }
    let order = kind.values();
    outcome
        .values
        .sort_by_key(|(name, estimate)| (estimate.value.is_nan(), order.iter().position(|output| output.name == name)));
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
    diagnose(task, fitted, &mut outcome);
    outcome
}
