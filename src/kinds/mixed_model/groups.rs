//! Each group's adjusted mean and slope, and the contrasts between them.

use super::lists::{estimate, unit_per};
use super::model::{Model, crossed};
use super::options::AT;
use super::outputs::{MEAN_VALUE, SLOPE};
use crate::grouping::{every_pair, grouped};
use crate::kinds::prelude::*;
use crate::kinds::shared::allometry::NEAR;
use crate::options::common::CONTROL;
use crate::outcome::{Counts, Estimate, Interval};
use crate::statistics::comparison::MOST_GROUPS;
use crate::statistics::mixed::{Effect, Inference, Weights};
use crate::text::shorten;
use nalgebra::DVector;

/// The rows that share a level of each grouping factor. A model with no such factor has one, with no name.
pub(super) struct Group {
    pub(super) name: String,
    levels: Vec<u32>,
    pub(super) rows: Vec<usize>,
    /// What its mean is.
    pub(super) weights: Vec<Weights>,
}

/// The first covariate's place among the predictors, and the value that `at` gives it, as it is fitted.
fn chosen_value(model: &Model, args: &Args) -> Result<Option<(usize, f64)>> {
    let Some((first, _)) = model.covariates().next() else {
        let unused = || Err(args.fault(&AT, "the formula has no covariate").advice("Leave it out."));
        return args.optional(&AT).map_or(Ok(None), |_| unused());
    };
    let variable = &model.formula.predictors[first];
    let unit = &model.table.column(&variable.name).unit;
    let hint =
        |error: Error| error.hinting(&format!("It is a value of `{}`, the first covariate.", shorten(&variable.name)));
    match args.quantity_in(&AT, unit).map_err(hint)? {
        Some(value) if variable.usage.is_log() && value <= 0.0 => Err(hint(args.fault(&AT, "it has no logarithm"))),
        value => Ok(value.map(|value| (first, variable.usage.apply(value)))),
    }
}

pub(super) fn of_model(model: &Model, args: &Args) -> Result<Vec<Group>> {
    let mut centre = model.design.at_means();
    if let Some((first, value)) = chosen_value(model, args)? {
        centre[first] = Weights::At(value);
    }
    let codes = |&factor: &usize| model.factors().find(|(own, _)| *own == factor).map(|(_, codes)| codes);
    let codes = Vec::from_iter(model.group_factors.iter().filter_map(codes));
    let cells = crossed(model.table.rows(), codes.iter().map(|own| own.to_vec())).codes;
    let group = |(_, rows): (u32, Vec<usize>)| {
        let (levels, mut weights, mut names) =
            (Vec::from_iter(codes.iter().map(|own| own[rows[0]])), centre.clone(), Vec::new());
        for (&factor, &level) in model.group_factors.iter().zip(&levels) {
            weights[factor] = Weights::level(model.levels[factor].len(), level as usize);
            names.push(model.levels[factor][level as usize].as_str());
        }
        Group { name: names.join("/"), levels, rows, weights }
    };
    let mut groups = Vec::from_iter(grouped(0..cells.len(), |&row| cells[row]).into_iter().map(group));
    groups.sort_by(|a, b| a.levels.cmp(&b.levels));
    let is_control = |group: &Group| {
        model
            .group_factors
            .iter()
            .zip(&group.levels)
            .all(|(factor, level)| *level == 0 || !model.controlled.contains(factor))
    };
    if !groups.iter().any(is_control) {
        return Err(args.fault(&CONTROL, "that group has no rows").advice("Name another."));
    }
    Ok(groups)
}

/// In the response's own scale, where a difference of logarithms is a ratio.
fn transformed_back(model: &Model, contrast: Option<Effect>, unit: &str, is_tested: bool) -> Estimate {
    let (usage, mut own) = (model.formula.response.usage, estimate(contrast, unit, is_tested));
    if usage.is_log() {
        let natural =
            |interval: Interval| interval.over(usage.to_natural().recip()).exponential(usage.to_natural() * own.value);
        (own.interval, own.value) = (own.interval.map(natural), usage.undo(own.value));
    }
    own
}

impl Group {
    fn mean(&self, model: &Model) -> DVector<f64> {
        model.design.combination(&self.weights)
    }

    /// On the first covariate, with its unit, if groups may differ in that.
    fn slope(&self, model: &Model) -> Option<(DVector<f64>, String)> {
        let (first, _) = model.covariates().next()?;
        let interacts =
            |term: &Vec<usize>| term.contains(&first) && model.group_factors.iter().any(|own| term.contains(own));
        let mut weights = model.formula.terms.iter().any(interacts).then(|| self.weights.clone())?;
        weights[first] = Weights::Slope;
        Some((model.design.combination(&weights), unit_per(model, [&model.formula.predictors[first]])))
    }

    fn counts(&self, model: &Model) -> Counts {
        let of_term = |codes: &[u32]| grouped(&self.rows, |&&row| codes[row]).len();
        let specimens = model.specimens.as_ref().map_or(self.rows.len(), |(_, term)| of_term(&term.codes));
        Counts { specimens, records: self.rows.iter().map(|&row| model.table.counts[row]).sum() }
    }

    /// Says where its mean is for a covariate that its rows do not reach.
    fn extrapolation(&self, model: &Model) -> Option<Warning> {
        let beyond = |(covariate, values): (usize, &[f64])| {
            let (Weights::At(at), (low, high)) =
                (&self.weights[covariate], extent(self.rows.iter().map(|&row| values[row])))
            else {
                return None;
            };
            let distance = Some((low - at).max(at - high)).filter(|distance| *distance > 1e-9 * at.abs())?;
            Some((distance / (high - low), covariate, [*at, low, high]))
        };
        let (share, covariate, numbers) =
            model.covariates().filter_map(beyond).max_by(|(a, ..), (b, ..)| a.total_cmp(b))?;
        let variable = &model.formula.predictors[covariate];
        let [at, low, high] = numbers.map(|number| model.shown(variable, number));
        let rows = if low == high { format!("are at {low}") } else { format!("run from {low} to {high}") };
        let finding = format!("the mean is for `{}` at {at}, but its rows {rows}", shorten(&variable.name));
        let advice = "It holds only if the line goes on beyond the rows. If the groups overlap anywhere, compare them there with `at`.";
        Some(Warning { is_note: share <= NEAR, ..Warning::new(Code::Extrapolation, finding, advice).on("mean") })
    }

    pub(super) fn outcome(&self, model: &Model, inference: &Inference) -> Outcome {
        let mut outcome = Outcome { counts: Some(self.counts(model)), ..Outcome::default() };
        let (mean, unit) = (inference.estimate(&self.mean(model)), &model.table.columns[0].unit);
        outcome.put(MEAN_VALUE.name, transformed_back(model, mean, unit, false));
        if let Some((slope, unit)) = self.slope(model) {
            outcome.put(SLOPE.name, estimate(inference.estimate(&slope), &unit, false));
        }
        outcome.warnings.extend(mean.and_then(|_| self.extrapolation(model)));
        outcome
    }

    /// Against an earlier group.
    pub(super) fn against(&self, base: &Self, model: &Model, inference: &Inference) -> Outcome {
        let (mut outcome, response) = (Outcome::default(), &model.formula.response);
        let (name, difference) =
            (if response.usage.is_log() { "ratio" } else { "difference" }, self.mean(model) - base.mean(model));
        let mean = transformed_back(model, inference.estimate(&difference), model.unit_of(response), true);
        outcome.put(format!("{}_{name}", MEAN_VALUE.name), mean);
        // Groups that differ only in a factor that does not interact have one slope.
        let slopes = self
            .slope(model)
            .zip(base.slope(model))
            .filter(|((own, _), (other, _))| (own - other).amax() > 1e-9 * own.amax());
        if let Some(((own, unit), (other, _))) = slopes {
            outcome
                .put(format!("{}_difference", SLOPE.name), estimate(inference.estimate(&(own - other)), &unit, true));
        }
        outcome
    }
}

/// Each group with the one that is like it but for the levels of `control`. Without that, every pair.
pub(super) fn pairs<'a>(model: &Model, groups: &'a [Group], warnings: &mut Vec<Warning>) -> Vec<[&'a Group; 2]> {
    if model.controlled.is_empty() && groups.len() > MOST_GROUPS {
        warnings.push(Warning::of_many_groups(groups.len()));
        return Vec::new();
    } else if model.controlled.is_empty() {
        return every_pair(groups).collect();
    }
    let pair = |own: &'a Group| {
        let level = |(factor, level): (&usize, &u32)| if model.controlled.contains(factor) { 0 } else { *level };
        let wanted = Some(Vec::from_iter(model.group_factors.iter().zip(&own.levels).map(level)))
            .filter(|wanted| *wanted != own.levels)?;
        Some([&groups[groups.binary_search_by(|group| group.levels.cmp(&wanted)).ok()?], own])
    };
    groups.iter().filter_map(pair).collect()
}
