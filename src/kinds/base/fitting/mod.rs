//! Fits tasks, alone or jointly, and gives each its outcome.

mod constraints;
mod contest;
mod doubts;
mod jackknife;
mod task;

use crate::error::Result;
use crate::fit::joint::Share;
use crate::fit::nested::RecordFit;
use crate::fit::{Fit, Parameter};
use crate::laws::{Derived, Values};
use crate::options::Declaration;
use crate::options::common::FIX;
use crate::outcome::{Code, Drawing, Estimate, Lazy, Name, Outcome, Output, Profile, RMS_RESIDUAL};
use crate::statistics::root_mean_square;
pub(crate) use constraints::constrained;
use constraints::unit_of;
use contest::{Best, Layout, Tried, best_of};
pub(crate) use contest::{Depth, Member};
pub(crate) use doubts::explain;
use doubts::{acquit_law, at_bound, diagnose, name_better_law, warn_undetermined};
use jackknife::Jackknife;

use std::sync::Arc;
pub(crate) use task::{Candidate, FitTask, Fitted, parameters_of};

/// Fits the members together with each candidate that they all have, and describes each by the best.
pub(crate) fn fit_together(members: &[Member], drawing: Drawing, depth: Depth) -> Result<Vec<Result<Outcome>>> {
    let mut problems: Vec<Vec<Candidate>> =
        members.iter().map(|member| constrained(&member.args, member.task)).collect::<Result<_>>()?;
    let mut best = best_of(members[0], &problems, depth)?;
    let floor = |(member, own): (&Member, &Vec<Candidate>)| {
        let signals = member.task.signals.as_ref().filter(|_| depth != Depth::Guess)?;
        let alone = (members.len() > 1).then(|| best_of(*member, std::slice::from_ref(own), depth)).transpose().ok()?;
        let fit = &alone.as_ref().unwrap_or(&best).tried.fit;
        // A reading's own noise must not set its weight, so the signal is taken as fitted.
        let signals: Vec<f64> =
            signals.iter().zip(&fit.residuals).map(|(signal, residual)| signal * residual.exp()).collect();
        let is_known = member.task.data.warnings.iter().any(|warning| warning.code == Code::LowTorque);
        fit.floor(&signals, is_known).map(Arc::new)
    };
    let mut floors: Vec<Option<Arc<Vec<f64>>>> = members.iter().zip(&problems).map(floor).collect();
    if floors.iter().any(Option::is_some) {
        for (candidates, spreads) in
            problems.iter_mut().zip(&floors).filter_map(|(own, floor)| Some((own, floor.as_ref()?)))
        {
            candidates.iter_mut().for_each(|own| own.problem = own.problem.clone().weighted(spreads.clone()));
        }
        match best_of(members[0], &problems, depth) {
            Ok(weighted) => best = weighted,
            // A law that the data leave free can wander for ever once some of them count for little.
            Err(_) => floors.fill(None),
        }
    }
    let Best { tried: Tried { law, fit, layout }, ranking } = best;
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
        let fitted = Fitted {
            data: &task.data,
            values,
            fit,
            share,
            law,
            draws,
            without_specimen,
            spreads: floors[index].clone(),
        };
        let outcome = Outcome { law, ranking: ranking.clone(), ..(task.describe)(&fitted)? };
        let mut outcome = completed(args.kind, task, &fitted, outcome);
        outcome.joint_warnings.extend(jackknife.as_ref().and_then(Jackknife::warning));
        if jackknife.as_ref().is_some_and(Jackknife::finds_difference) {
            acquit_law(task, &fitted, &mut outcome);
        }
        // The rivals are tried without what `fix` holds.
        if depth == Depth::Profiles && members.len() == 1 && args.settings.under(FIX.spec.name).next().is_none() {
            name_better_law(task, &fitted, &mut outcome);
        }
        Ok(outcome)
    };
    let of_part = |(index, part): (usize, RecordFit)| {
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
    outcome.values.sort_by_cached_key(|(name, estimate)| {
        (estimate.value.is_nan(), kind.all_outputs().position(|output| output.name == name))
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
    diagnose(task, fitted, &mut outcome);
    outcome
}
