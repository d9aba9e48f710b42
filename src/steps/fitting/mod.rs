//! Fits cases, alone or jointly, and gives each its outcome.

mod case;
mod constraints;
mod doubts;

use super::Kind;
use super::options::Args;
use super::options::common::RMS_RESIDUAL;
use super::outcome::{Drawing, Estimate, Name, Outcome, Profile};
use crate::error::{Error, Limit, Result};
use crate::fit::joint::{Share, stack};
use crate::fit::{Fit, Parameter, Problem};
use crate::grouping::grouped;
use crate::statistics::root_mean_square;
use case::Candidates;
pub(crate) use case::{Case, Fitted};
pub(crate) use constraints::constrained;
use constraints::unit_of;
use doubts::{at_bound, diagnose, explain, warn_undetermined};
use std::sync::Arc;

/// A joint fit's time grows as the fourth power of its records when each has parameters of its own.
const JOINT_PARAMETERS: Limit =
    Limit::new(250, "parameters in a joint fit", "Fit fewer records jointly, with `group_by`, or fit them one by one.");

/// How far to take a fit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Only to its starting values, which show what values it will give.
    Guess,
    /// To the best values, with intervals from their standard errors.
    Values,
    Profiles,
}

/// A record's case, with its options.
pub(crate) type Member<'a> = (Args<'a>, &'a Case);

/// Fits the members together with each candidate that they all have, and describes each by the best.
pub(crate) fn fit_together(members: &[Member], drawing: Drawing, depth: Depth) -> Result<Vec<Result<Outcome>>> {
    let problems: Vec<Candidates> =
        members.iter().map(|(args, case)| constrained(args, case)).collect::<Result<_>>()?;
    let (mut fits, mut failures) = (Vec::new(), Vec::new());
    for (index, (model, _)) in problems[0].iter().enumerate() {
        let fit = stacked(&problems, index).and_then(|(problem, shares)| {
            let fit = if depth == Depth::Guess { Fit::guessed(problem) } else { Fit::new(problem) };
            Ok((*model, fit.map_err(|failure| explain(failure, members[0].1))?, shares))
        });
        match fit {
            Ok(fit) => fits.push(fit),
            Err(error) => failures.push(error),
        }
    }
    // Guesses would rank the laws at random.
    let ranking = if depth == Depth::Guess { Vec::new() } else { rank(&mut fits) };
    let Some((model, fit, shares)) = fits.into_iter().next() else { return Err(failures.swap_remove(0)) };
    let fit = Arc::new(if depth == Depth::Profiles { fit.profiled() } else { fit });
    let source = fit.clone();
    let draws = drawing.lazily(move |random| source.draw(random));
    let finish = |((args, case), share): (&Member, Share)| {
        let (data, values) = (&case.data, share.pick(&fit.values));
        let fitted = Fitted { data, values, fit: fit.clone(), share, model, draws: draws.clone() };
        let model = Some(model).filter(|model| !model.is_empty());
        let outcome = Outcome { model, ranking: ranking.clone(), ..(case.describe)(&fitted)? };
        Ok(completed(args.kind, case, &fitted, outcome))
    };
    Ok(members.iter().zip(shares).map(finish).collect())
}

/// One candidate of the first record, with its like from each other record. A law may stand in several variants.
fn stacked(problems: &[Candidates], index: usize) -> Result<(Problem, Vec<Share>)> {
    let model = problems[0][index].0;
    let variants = problems[0][..=index].iter().filter(|(name, _)| *name == model).count();
    let own = |candidates: &Candidates| {
        let (_, problem) = candidates.iter().filter(|(name, _)| *name == model).take(variants).last()?;
        Some(problem.clone())
    };
    let parts: Option<Vec<Problem>> = problems.iter().map(own).collect();
    let parts = parts.ok_or_else(|| Error::new("records with different models cannot be fitted jointly"))?;
    JOINT_PARAMETERS
        .check(parts.iter().flat_map(|problem| &problem.parameters).filter(|parameter| parameter.local).count())?;
    Ok(stack(&parts))
}

/// Puts the best fit first. Returns each law's AICc above the best's, if there are several laws.
fn rank(fits: &mut [(&'static str, Fit, Vec<Share>)]) -> Vec<(&'static str, f64)> {
    // One count of independent points for all, from the fit whose residuals are nearest to noise.
    let count = fits.iter().map(|(_, fit, _)| fit.effective_count()).fold(0.0, f64::max);
    fits.sort_by(|a, b| a.1.aicc(count).total_cmp(&b.1.aicc(count)));
    let laws = grouped(fits.iter(), |(model, ..)| *model);
    let excess = |(model, variants): &(&'static str, Vec<&(_, Fit, _)>)| {
        (*model, variants[0].1.aicc(count) - fits[0].1.aicc(count))
    };
    laws.iter().filter(|_| laws.len() > 1).map(excess).collect()
}

/// Adds what every fit has: its parameters, their profiles and correlations, and its diagnosis.
fn completed(kind: &Kind, case: &Case, fitted: &Fitted, mut outcome: Outcome) -> Outcome {
    let fit = &fitted.fit;
    let named: Vec<(usize, usize, &Parameter)> = fitted
        .share
        .parameters
        .iter()
        .enumerate()
        .map(|(own, &joint)| (own, joint, &fit.problem.parameters[joint]))
        .filter(|(.., parameter)| !parameter.name.is_empty())
        .collect();
    outcome.warnings.splice(0..0, case.data.warnings.iter().cloned());
    for (position, &(own, joint, parameter)) in named.iter().enumerate() {
        let unit: Name = unit_of(kind, &parameter.name).unwrap_or_default().into();
        if outcome.value(&parameter.name).is_none() {
            outcome.put(parameter.name.clone(), fitted.parameter(own, unit.clone()));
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
            .put(RMS_RESIDUAL.name, Estimate::new(root_mean_square(&fitted.residuals()), case.residual_unit.clone()));
    }
    outcome.values.sort_by_key(|(name, _)| kind.outputs.iter().position(|output| output.name == name));
    let undetermined: Vec<&Name> = named
        .iter()
        .filter(|(_, joint, parameter)| {
            fit.is_undetermined(*joint) || outcome.value(&parameter.name).is_some_and(Estimate::is_open)
        })
        .map(|(.., parameter)| &parameter.name)
        .collect();
    warn_undetermined(kind, case, &undetermined, &mut outcome);
    outcome.warnings.extend(named.iter().filter_map(|&(own, _, parameter)| at_bound(case, fitted, own, parameter)));
    diagnose(case, fitted, &mut outcome);
    outcome
}
