//! Puts into words why a fit failed, or what it leaves in doubt.

use super::task::{Candidate, FitTask, Fitted, Strays};
use crate::error::Error;
use crate::fit::noise::Misfit;
use crate::fit::{Diagnosis, Failure, Fit, Parameter};
use crate::grouping::grouped;
use crate::kinds::base::artefact::Artefact;
use crate::laws::Law;
use crate::options::Declaration;
use crate::outcome::{Code, Name, Outcome, Warning};
use crate::remedy::Remedy;
use crate::statistics::{extent, root_mean_square};
use crate::text::{counted, list};
use crate::units::display;

const UNSUITED: &str = "the model does not suit the data";
const MAY_MISLEAD: &str = "The values and their intervals may mislead. Look at the residuals, and try a narrower `range` or, \
                           where the kind has several, another model.";

pub(super) const ROUGH: &str = "the model follows the data only roughly";
pub(super) const LOOSE: &str = "the model will do, unless another follows the data closely";
/// Why a stray point is left out.
pub(super) const STRAY: &str = "far from the fit of the rest";

pub(crate) fn explain(failure: Failure, task: &FitTask) -> Error {
    let dropped = task.data.dropped();
    let error = match failure {
        Failure::TooFewPoints { points, needed } => Error::new(format!(
            "too few points: {points} usable, and this fit needs at least {needed}"
        ))
        .advice(format!("Measure more points, choose a simpler model, or hold a parameter with `fix`.{dropped}")),
        Failure::NoStart => Error::new("the model is not finite at its starting values")
            .advice("Give others with `start`, and check the data for stray values.")
            .numerical(),
        Failure::NotConverged => Error::new("the fit did not converge")
            .advice("Give closer values with `start`, or narrow the search with `bounds` or `fix`."),
    };
    error.at(&task.data.place)
}

pub(crate) fn warn_undetermined(kind: &Declaration, task: &FitTask, undetermined: &[&Name], outcome: &mut Outcome) {
    /// Beyond this correlation the data see only a combination of two parameters.
    const INSEPARABLE: f64 = 0.999;
    let advice = |name: &str| kind.family().map_or_else(|| (task.advice)(name), |(_, family)| family.advice(name));
    for &name in undetermined {
        let Some(estimate) = outcome.value(name) else { continue };
        let limits = format!("{}{}", if estimate.is_open() { "" } else { "anywhere from " }, estimate.shown_interval());
        let pairs = outcome
            .correlations
            .iter()
            .filter(|(first, second, correlation)| correlation.abs() > INSEPARABLE && [first, second].contains(&name));
        let partners: Vec<&Name> = pairs
            .map(|(first, second, _)| if first == name { second } else { first })
            .filter(|other| undetermined.contains(other))
            .collect();
        let combination = if partners.is_empty() {
            String::new()
        } else {
            format!("Only its combination with {} is known. ", list(partners))
        };
        let warning = Warning::new(
            Code::Undetermined,
            format!("{name} is undetermined ({limits})"),
            format!("{combination}{}{}.", advice(name), if kind.fits() { ", or set it with `fix`" } else { "" }),
        );
        // Such as a contact point, which says nothing of the sample unless it takes another value with it.
        let is_note = undetermined.len() == 1 && kind.output(name).is_some_and(|output| output.per_record);
        outcome.warnings.push(Warning { is_note, ..warning.on(name.clone()) });
    }
    if undetermined.is_empty()
        && let Some((name, estimate)) = outcome.values.iter().find(|(_, estimate)| estimate.is_open())
    {
        let finding = format!("{name} is undetermined ({})", estimate.shown_interval());
        let warning = Warning::new(Code::Undetermined, finding, format!("{}.", advice(name))).on(name.clone());
        outcome.warnings.push(warning);
    }
}

/// What there is to say against the law, or of one point that dominates the fit.
pub(super) fn misfit(task: &FitTask, fitted: &Fitted, diagnosis: &Diagnosis) -> Option<Warning> {
    /// Where the points are too few to show their noise, a law that misses by this many times what is slight does not suit.
    const UNLIKE_NOISE: f64 = 2.0;
    /// Beyond a miss of this share of the data's variation, a law that follows the data closely is worth more than the usual one.
    const WORTH_BETTERING: f64 = 0.05;
    let (miss, rows) = (fitted.miss(), Vec::from_iter(fitted.rows()));
    // Across loadings the fit gives most heed to the greatest stresses, so a miss is slight beside those.
    let slight = task.slight * task.deformation.map_or(1.0, |_| fitted.fit.problem.scale / task.variation);
    let is_too_far = !diagnosis.shows_noise && task.has_family() && miss > UNLIKE_NOISE * slight;
    let is_noise = |misfit: &Misfit| *misfit == Misfit::Gross && miss < task.response;
    let misfit = diagnosis.misfit.filter(|misfit| !is_noise(misfit)).or(is_too_far.then_some(Misfit::Gross))?;
    let warning = in_words(misfit, &Vec::from_iter(rows.iter().map(|&row| task.data.lines[row])));
    Some(match misfit {
        Misfit::Patterned(_) if miss < slight => {
            let size = size_of_miss(task, miss);
            let note = Warning::note(
                Code::Pattern,
                format!("the law misses the data by a little, {size}, but by more than their noise"),
            );
            if miss > WORTH_BETTERING * task.variation { note.on(LOOSE) } else { note }
        }
        Misfit::Dominated(_) => warning,
        // Two channels that are each weighted by their own noise have no one size.
        _ if !task.has_family() && fitted.share.rows.len() != rows.len() => warning,
        _ => Warning { finding: format!("{} (a miss of {})", warning.finding, size_of_miss(task, miss)), ..warning },
    })
}

pub(super) fn suits(task: &FitTask, fitted: &Fitted, diagnosis: &Diagnosis) -> bool {
    !misfit(task, fitted, diagnosis).is_some_and(|warning| blames_law(&warning))
}

/// With too few points to rank any other law, the one that is left has won nothing.
pub(super) fn unrivalled(task: &FitTask, fitted: &Fitted, ranking: &[(&str, f64)]) -> Option<Warning> {
    /// A law that comes within this share of what is slight needs no rival.
    const CLOSE: f64 = 0.4;
    let is_alone =
        task.rivals.is_none() && task.has_family() && ranking.iter().skip(1).all(|(_, own)| !own.is_finite());
    let finding = format!(
        "the points are too few to rank any other law, and this one misses them by {}",
        size_of_miss(task, fitted.miss())
    );
    (is_alone && fitted.miss() > CLOSE * task.slight)
        .then(|| Warning::new(Code::PoorFit, finding, "Measure more points.").on(UNSUITED))
}

pub(super) fn unranked(laws: &[(&Law, &'static str)]) -> impl Iterator<Item = Warning> {
    grouped(laws, |(_, reason)| *reason).into_iter().map(|(reason, alike)| {
        let finding = format!("not ranked, since {reason}: {}", list(alike.iter().map(|(law, _)| law.name)));
        Warning::note(Code::Method, finding).on(reason)
    })
}

pub(super) fn stray_points(task: &FitTask, fitted: &Fitted, diagnosis: &Diagnosis) -> Option<Artefact> {
    let has_none = diagnosis.outliers.is_empty() || task.strays == Strays::Sifted;
    let fitted_rows = Vec::from_iter(fitted.rows().take(if has_none { 0 } else { usize::MAX }));
    // A record with two channels has two residuals for each line.
    let row_of = |own: &usize| fitted_rows.get(own.checked_rem(fitted_rows.len())?).copied();
    let mut rows: Vec<usize> = diagnosis.outliers.iter().filter_map(row_of).collect();
    rows.sort_unstable();
    rows.dedup();
    let warning = rows.first().map(|_| strays(&rows, &fitted.data.lines, diagnosis.pull))?;
    // Neighbours that stray together, above all at an end, are where the law fails.
    let ends = [fitted_rows[0], fitted_rows[fitted_rows.len() - 1]];
    let is_pattern = |run: &[usize]| run.len() > 2 || run.len() > 1 && run.iter().any(|row| ends.contains(row));
    let stays = rows.chunk_by(|a, b| a + 1 == *b).any(is_pattern)
        || task.strays == Strays::None
        || task.strays == Strays::Dominant && !matches!(diagnosis.misfit, Some(Misfit::Dominated(_)));
    Some(Artefact::in_rows(rows, STRAY, warning).unless(stays))
}

/// `pull` is the most that they move a parameter, in its standard errors.
fn strays(rows: &[usize], lines: &[u32], pull: f64) -> Warning {
    /// A shift of fewer standard errors leaves the value well within its interval.
    const SLIGHT: f64 = 0.7;
    const LISTED: usize = 8;
    let mut lines: Vec<u32> = rows.iter().map(|&row| lines[row]).collect();
    lines.sort_unstable();
    let listed: Vec<String> = lines.iter().take(LISTED).map(u32::to_string).collect();
    let more = if lines.len() > LISTED { " and more" } else { "" };
    let finding = format!("{} far from the fit, on line {}{more}", counted(rows.len(), "point"), listed.join(", "));
    if pull < SLIGHT {
        return Warning::note(Code::Outliers, format!("{finding}, but with little effect on the values"));
    }
    let effect = if pull.is_finite() {
        format!(", and move a value by {} standard errors", display::significant(pull, 2))
    } else {
        String::new()
    };
    Warning::new(
        Code::Outliers,
        finding,
        format!("They stay in the fit{effect}. Skip them with `mark` if they are wrong, or narrow `range`."),
    )
}

/// Where a joint fit's specimens differ, that has its own warning, and is no fault of the law.
pub(super) fn acquit_law(task: &FitTask, fitted: &Fitted, outcome: &mut Outcome) {
    if outcome.warnings.iter().any(blames_law)
        && fitted.fit.fits_alone(fitted.share.rows.clone(), task.candidates[0].problem.scale)
    {
        outcome.warnings.retain(|warning| !blames_law(warning));
    }
}

/// For a kind that can tell by itself that the law does not suit.
pub(crate) fn unsuited(reason: &str) -> Warning {
    Warning::new(Code::PoorFit, format!("{UNSUITED}: {reason}"), MAY_MISLEAD).on(UNSUITED)
}

pub(super) fn blames_law(warning: &Warning) -> bool {
    warning.is_on(UNSUITED)
}

fn in_words(misfit: Misfit, lines: &[u32]) -> Warning {
    let pattern = |ratio: f64| {
        let size = if ratio < 1e3 { format!("{} times", display::significant(ratio, 2)) } else { "far above".into() };
        format!("the residuals follow a pattern {size} the noise")
    };
    let is_of_law = matches!(misfit, Misfit::Patterned(_) | Misfit::Gross);
    let finding = match misfit {
        Misfit::Slight(ratio) => {
            let finding = format!("{ROUGH}: {}", pattern(ratio));
            return Warning::new(
                Code::Pattern,
                finding,
                "The values may move beyond their intervals with another `range` or model.",
            )
            .on(ROUGH);
        }
        Misfit::Patterned(ratio) => format!("{UNSUITED}: {}", pattern(ratio)),
        Misfit::Gross => format!("{UNSUITED}: it leaves much of their variation unexplained"),
        Misfit::Dominated(row) => {
            let line = lines.get(row % lines.len().max(1)).map(|line| format!(", on line {line}"));
            format!("one point dominates the fit{}", line.unwrap_or_default())
        }
    };
    Warning { topic: is_of_law.then(|| UNSUITED.into()), ..Warning::new(Code::PoorFit, finding, MAY_MISLEAD) }
}

/// Warns of an estimate that one of the user's `bounds` holds back.
pub(crate) fn at_bound(task: &FitTask, fitted: &Fitted, own: usize, parameter: &Parameter) -> Option<Warning> {
    let unbounded = &task.candidates.iter().find(|candidate| candidate.law == fitted.law)?.problem;
    let is_held = |(bound, natural): (f64, f64)| {
        bound != natural && bound.is_finite() && (fitted.values[own] - bound).abs() <= 1e-9 * bound.abs()
    };
    let finding = format!("{} stops at one of its `bounds`, so the data would put it beyond", parameter.name);
    let advice = "Its interval, and those that follow from it, are then too narrow. Widen the bounds, or see why.";
    let is_at_bound =
        parameter.fixed.is_none() && parameter.bounds.into_iter().zip(unbounded.parameters[own].bounds).any(is_held);
    is_at_bound.then(|| Warning::new(Code::AtBound, finding, advice))
}

fn size_of_miss(task: &FitTask, miss: f64) -> String {
    let scale = task.candidates[0].problem.scale;
    format!("{}{}", display::percent(miss / scale), if scale == 1.0 { "" } else { " of their spread" })
}

/// Adds to a warning of a poor fit the law that does better.
pub(super) fn name_better_law(task: &FitTask, fitted: &Fitted, outcome: &mut Outcome) {
    /// A law is worth naming if it leaves at most this share of the miss.
    const BETTER: f64 = 0.7;
    /// One of fewer parameters is named before one that does this little better.
    const NO_BETTER: f64 = 0.8;
    let (Some(warning), Some(rivals)) = (outcome.warnings.iter_mut().find(|warning| blames_law(warning)), &task.rivals)
    else {
        return;
    };
    let miss = fitted.miss();
    let tried = rivals()
        .into_iter()
        .filter_map(|Candidate { law, problem }| Some((law?, root_mean_square(&Fit::new(problem).ok()?.residuals))));
    let mut tried: Vec<_> = tried.filter(|(_, own)| *own < BETTER * miss).collect();
    tried.sort_by_key(|(law, _)| law.properties.len());
    let (least, _) = extent(tried.iter().map(|(_, miss)| *miss));

    if let Some((law, own)) = tried.iter().find(|(_, own)| NO_BETTER * own <= least) {
        warning.advice = format!(
            "The values and their intervals may mislead. With model = \"{}\" the miss is {}.",
            law.name,
            size_of_miss(task, *own)
        );
        warning.remedy = Remedy::set("model", law.name);
    }
}
