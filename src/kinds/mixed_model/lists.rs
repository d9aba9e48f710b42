//! A model's own values, and the lists of its terms, coefficients and random terms.

use super::formula::{Grouping, Variable};
use super::model::Model;
use super::outputs::*;
use crate::kinds::prelude::*;
use crate::outcome::{Estimate, List, PValues};
use crate::statistics::Bounded;
use crate::statistics::mixed::{Effect, FTest, Inference};
use crate::units::per;
use rayon::prelude::*;

const NOT_ESTIMABLE: &str = "an empty cell or an aliased term leaves it unknown";

/// With Student's interval, and with `is_tested` the p for a true value of 0.
pub(super) fn estimate(contrast: Option<Effect>, unit: &str, is_tested: bool) -> Estimate {
    let Some(Effect { value, variance }) = contrast else {
        return Estimate { note: Some(NOT_ESTIMABLE.into()), ..Estimate::new(f64::NAN, unit.to_string()) };
    };
    let p_values = is_tested.then(|| PValues::new(variance.p_value(value)));
    Estimate { interval: Some(variance.interval(value)), p_values, ..Estimate::new(value, unit.to_string()) }
}

fn profiled(Bounded { value, interval }: Bounded, unit: &str) -> Estimate {
    Estimate { interval, ..Estimate::new(value, unit.to_string()) }
}

/// Of the response for each of these variables' units.
pub(super) fn unit_per<'a>(model: &Model, variables: impl IntoIterator<Item = &'a Variable>) -> String {
    let (top, below) = (model.unit_of(&model.formula.response), variables.into_iter().map(|own| model.unit_of(own)));
    per(top, &Vec::from_iter(below.filter(|own| !own.is_empty())))
}

pub(super) fn whole(model: &Model, inference: &Inference) -> Outcome {
    let (mut outcome, [fixed, all]) = (Outcome::default(), inference.fit.r_squared());
    outcome.set(&ROWS, model.table.rows() as f64);
    outcome.put(RESIDUAL_SD.name, profiled(inference.residual_sd(), &unit_per(model, [])));
    outcome.set(&R_SQUARED, fixed);
    outcome.set(&CONDITIONAL_R_SQUARED, all);
    outcome
}

pub(super) fn terms(model: &Model, tests: &[Option<FTest>]) -> List {
    let entry = |(term, test): (usize, &Option<FTest>)| {
        let (mut outcome, reason) = (Outcome::default(), "the other terms account for it");
        outcome.set_or(&F, test.map(|test| test.f), reason);
        outcome.set(&DF, test.map_or(0.0, |test| test.freedom as f64));
        outcome.set_or(&DENOMINATOR_DF, test.map(|test| test.denominator_freedom), reason);
        outcome.set_or(&P, test.map(|test| test.p_value), reason);
        (model.formula.term_title(term), outcome)
    };
    List { name: "terms", noun: "term", is_in_findings: true, entries: tests.iter().enumerate().map(entry).collect() }
}

pub(super) fn coefficients(model: &Model, inference: &Inference) -> List {
    let (predictors, mut entries) = (&model.formula.predictors, Vec::new());
    for coefficient in model.design.coefficients() {
        let part = |&(own, level): &(usize, Option<usize>)| {
            predictors[own].title() + &level.map(|level| format!("={}", model.levels[own][level])).unwrap_or_default()
        };
        let name = coefficient.parts.iter().map(part).reduce(|all, part| format!("{all}:{part}"));
        let unit = unit_per(model, coefficient.parts.iter().map(|(own, _)| &predictors[*own]));
        let mut outcome = Outcome::default();
        outcome.put(ESTIMATE.name, estimate(inference.estimate(&coefficient.combination), &unit, true));
        entries.push((name.unwrap_or("intercept".into()), outcome));
    }
    List { name: "coefficients", noun: "coefficient", is_in_findings: false, entries }
}

pub(super) fn random(model: &Model, inference: &Inference) -> List {
    let entry = |(term, grouping): (usize, &Grouping)| {
        let mut outcome = Outcome::default();
        let (intercept, slope) =
            rayon::join(|| inference.intercept_sd(term), || grouping.slope.as_ref().map(|_| inference.slope_sd(term)));
        let sd = outcome.put(SD.name, profiled(intercept, &unit_per(model, [])));
        if let Some((variable, slope)) = grouping.slope.as_ref().zip(slope) {
            let is_covariate = model.table.find(&variable.name, false).is_some();
            sd.noted(if is_covariate {
                format!("where {} is 0", variable.title())
            } else {
                format!("at the reference of {}", variable.name)
            });
            outcome.put(SLOPE_SD.name, profiled(slope, &unit_per(model, [variable])));
            let correlation = Some(inference.fit.correlation(term)).filter(|own| own.is_finite());
            outcome.set_or(&CORRELATION, correlation, "a variance is 0");
        }
        (grouping.title(), outcome)
    };
    let entries = model.groupings.par_iter().enumerate().map(entry).collect();
    List { name: "random", noun: "random term", is_in_findings: false, entries }
}
