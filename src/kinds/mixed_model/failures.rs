//! Why a model has no fit, in the user's own names.

use super::formula::{Variable, is_same};
use super::model::{Model, varies_within};
use super::options::FORMULA;
use crate::kinds::prelude::*;
use crate::options::common::SPECIMEN_BY;
use crate::statistics::mixed::{Failure, MOST_COEFFICIENTS};
use crate::text::{counted, list, shorten};

const ONE_EACH: &str = "No p can come of that, however many trials there are. Each group needs several.";

pub(super) fn explained(model: &Model, failure: Failure, args: &Args) -> Error {
    let (response, rows) = (shorten(&model.formula.response.name), model.table.rows());
    let title = |term: usize| shorten(&model.groupings[term].title());
    let error = match failure {
        Failure::TooManyCoefficients => {
            let largest = model.factors().map(|(own, _)| own).max_by_key(|&own| model.levels[own].len());
            let name = largest.map_or("NAME".into(), |own| shorten(&model.formula.predictors[own].name));
            Error::new(format!("more than the limit of {MOST_COEFFICIENTS} coefficients"))
                .advice(format!("A label with many levels is better a random term, as in (1 | {name})."))
        }
        Failure::TooManyCrossings => {
            Error::new("the crossed random terms have too many levels; the limit is about 800 each")
                .advice("If one label is only a count within another, write (1 | a/b).")
        }
        Failure::NoFreedom
            if let Some((unit, _)) = model.specimens.as_ref().filter(|_| model.covariates().next().is_none()) =>
        {
            Error::new(format!("no residual freedom is left: each group has only one `{}`", shorten(unit)))
                .advice(ONE_EACH)
        }
        Failure::NoFreedom => Error::new(format!(
            "no residual freedom is left: the fixed terms have as many coefficients as the {}",
            counted(rows, "row")
        ))
        .advice("Each group needs more than one specimen. Measure more, or take out a term."),
        Failure::ExactlyFixed => Error::new(format!(
            "the fixed terms give `{response}` exactly, so there is no scatter to test them against"
        ))
        .advice("Check that it was measured, and not worked out from the other columns."),
        Failure::ExactWithinLevels => {
            let finest =
                model.groupings.iter().zip(&model.random).max_by_key(|(_, term)| term.levels).map(|(own, _)| own);
            let error = Error::new(format!("no residual freedom is left: the terms account for every `{response}`"));
            let error = error.advice("If a specimen's rows only repeat one value, merge them with `specimen_by`. Otherwise take out a slope or a term.");
            let label = finest
                .filter(|own| own.slope.is_none() && own.labels.len() == 1 && args.optional(&SPECIMEN_BY).is_none());
            error.remedy(label.map(|own| Remedy::set(SPECIMEN_BY.spec.name, own.title())).unwrap_or_default())
        }
        Failure::Confounded(term) if model.random[term].levels == 1 => {
            Error::new(format!("all rows are of one `{}`, which shows nothing of how such differ", title(term)))
                .advice("Measure more, or take the term out for a test that holds for this one alone.")
        }
        Failure::Confounded(term)
            if model.formula.predictors.iter().any(|own| is_same(&own.name, &model.groupings[term].title())) =>
        {
            Error::new(format!("`{}` is both a fixed and a random term", title(term))).advice("Keep one of them.")
        }
        Failure::Confounded(term) => {
            let is_between =
                |variable: &&Variable| !varies_within(&model.random[term], &model.table.column(&variable.name).cells);
            let between = Vec::from_iter(model.formula.predictors.iter().filter(is_between).map(|own| &own.name));
            let others = if between.is_empty() { "the fixed terms".into() } else { list(between) };
            Error::new(format!("each group has only one `{}`, so {others} cannot be told from it", title(term)))
                .advice(ONE_EACH)
        }
        Failure::Unidentified(term) => Error::new(format!(
            "the rows cannot tell the scatter of {} from the rest",
            shorten(&model.groupings[term].text())
        ))
        .advice("It needs repeats within its levels that no other term accounts for. Take it out, or its slope."),
        Failure::Unconverged => {
            Error::new("the variances could not be fitted").advice("Try fewer random terms, or no slope.")
        }
    };
    args.blame(FORMULA.spec.name, error).numerical()
}
