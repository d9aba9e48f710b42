//! Puts into words why a fit failed, or what it leaves in doubt.

use super::case::{Case, Fitted};
use crate::error::Error;
use crate::fit::Failure;
use crate::fit::diagnosis::Misfit;
use crate::steps::outcome::{Code, Name, Outcome};
use crate::text::{counted, list};
use crate::units::display;

pub(crate) fn explain(failure: Failure, case: &Case) -> Error {
    let dropped = case.data.dropped();
    let error = match failure {
        Failure::TooFewPoints { points, needed } => Error::new(format!(
            "too few points: {points} usable, and this fit needs at least {needed}"
        ))
        .remedy(format!("Measure more points, choose a simpler model, or hold a parameter with `fix`.{dropped}")),
        Failure::NoStart => Error::new("the model is not finite at its starting values")
            .remedy("Give others with `start`, and check the data for stray values."),
        Failure::NotConverged => Error::new("the fit did not converge")
            .remedy("Give closer values with `start`, or narrow the search with `bounds` or `fix`."),
    };
    error.at(&case.data.place)
}

pub(crate) fn warn_undetermined(case: &Case, undetermined: &[&Name], outcome: &mut Outcome) {
    /// Beyond this correlation the data see only a combination of two parameters.
    const INSEPARABLE: f64 = 0.999;
    for &name in undetermined {
        let Some(estimate) = outcome.value(name) else { continue };
        let limits = format!(
            "{}{}",
            if estimate.is_open() { "" } else { "anywhere from " },
            estimate.shown().1.unwrap_or_default()
        );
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
        outcome.warn(
            Code::Undetermined,
            format!("{name} is undetermined ({limits})"),
            format!("{combination}{}, or set it with `fix`.", (case.advice)(name)),
        );
    }
    if undetermined.is_empty()
        && let Some((name, estimate)) = outcome.values.iter().find(|(_, estimate)| estimate.is_open())
    {
        let finding = format!("{name} is undetermined ({})", estimate.shown().1.unwrap_or_default());
        outcome.warn(Code::Undetermined, finding, format!("{}.", (case.advice)(name)));
    }
}

pub(crate) fn diagnose(case: &Case, fitted: &Fitted, outcome: &mut Outcome) {
    let diagnosis = fitted.fit.diagnose(fitted.share.rows.clone(), case.candidates[0].1.scale);
    // A record with two channels has two residuals for each line.
    let count = case.data.lines.len();
    let mut rows: Vec<usize> = diagnosis.outliers.iter().filter(|_| count > 0).map(|row| row % count).collect();
    rows.sort_unstable();
    rows.dedup();
    let finding = diagnosis.misfit.map(|misfit| match misfit {
        Misfit::Patterned(ratio) if ratio < 1e3 => format!(
            "the model does not suit the data: the residuals follow a pattern {} times the noise",
            display::significant(ratio, 2)
        ),
        Misfit::Patterned(_) => {
            "the model does not suit the data: the residuals follow a pattern far above the noise".into()
        }
        Misfit::Gross => "the model does not suit the data: it leaves most of their variation unexplained".into(),
        Misfit::Dominated(row) => format!(
            "one point dominates the fit{}",
            case.data.lines.get(row % count.max(1)).map(|line| format!(", on line {line}")).unwrap_or_default()
        ),
    });
    if let Some(finding) = finding {
        outcome.warn(
            Code::PoorFit,
            finding,
            "The values and their intervals may mislead. Look at the residuals, and try another model or a narrower \
             `range`.",
        );
    }
    if !rows.is_empty() {
        let lines: Vec<String> = rows.iter().take(8).map(|&row| case.data.lines[row].to_string()).collect();
        let finding = format!(
            "{} far from the fit, on line {}{}",
            counted(rows.len(), "point"),
            lines.join(", "),
            if rows.len() > lines.len() { " and more" } else { "" }
        );
        outcome.warn(Code::Outliers, finding, "They stay in the fit. Check them in the file.");
    }
    if let Some(series) = outcome.series.first_mut().filter(|series| series.rows == count) {
        *series =
            series.clone().words("flag", move |row| if rows.binary_search(&row).is_ok() { "outlier" } else { "" });
    }
}
