//! The methods paragraph.

use crate::report::{VERSION, digest};
use crate::study::results::{Outcome, Results, Step};

/// A paragraph for a paper, from what really ran.
pub(crate) fn methods(results: &Results) -> String {
    let ran: Vec<&Step> = results.steps.iter().filter(|step| !step.has_failed()).collect();
    let mut sentences = vec![format!(
        "{} analysed with anura {VERSION}.",
        if results.is_simulated() { "Data, of which those so marked are simulated, were" } else { "Data were" }
    )];
    for (index, step) in ran
        .iter()
        .enumerate()
        .filter(|(index, step)| ran[..*index].iter().all(|earlier| earlier.kind.name != step.kind.name))
    {
        let alike = || ran[index..].iter().filter(|other| other.kind.name == step.kind.name);
        let models =
            alike().flat_map(|step| step.outcomes()).filter_map(|(_, outcome)| outcome.model.map(str::to_string));
        let windows = alike()
            .filter(|step| ["track", "thrust"].contains(&step.kind.name))
            .filter_map(|step| step.settings.get("window"))
            .map(|window| format!("{}-point window", window.shown));
        let details: std::collections::BTreeSet<String> = models
            .chain(windows)
            .chain(alike().filter(|step| step.is_joint()).map(|_| "fitted jointly".into()))
            .collect();
        let details: Vec<String> =
            details.into_iter().chain(Some(step.kind.source.to_string()).filter(|source| !source.is_empty())).collect();
        sentences.push(if details.is_empty() {
            step.kind.method.into()
        } else {
            format!("{} ({}).", step.kind.method.trim_end_matches('.'), details.join("; "))
        });
    }
    let any =
        |test: &dyn Fn(&Outcome) -> bool| ran.iter().flat_map(|step| step.outcomes()).any(|(_, outcome)| test(outcome));
    let general = [
        (
            any(&|outcome| !outcome.profiles.is_empty()),
            "Fits used a bounded Levenberg–Marquardt method; their 95 % intervals are profile intervals, which for \
             time series allow for the residuals' lag-one correlation."
                .into(),
        ),
        (any(&|outcome| !outcome.ranking.is_empty()), "Models were ranked by AICc.".into()),
        (
            ran.iter().any(|step| step.settings.get("calibrate").is_some()),
            "Calibrated options were fitted to the measurement that they are compared with.".into(),
        ),
        (
            ran.iter().any(|step| {
                !step.is_joint()
                    && (!step.groups.is_empty()
                        || !step.whole.values.is_empty() && digest::nature(step).starts_with("mean"))
            }),
            "Means over specimens carry Student's t intervals.".into(),
        ),
        (
            any(&|outcome| outcome.replay.is_some()),
            format!(
                "Uncertainty was propagated by {} joint random draws (seed {}); intervals and bands of predictions \
                 are their 2.5th and 97.5th percentiles.",
                results.draws, results.seed
            ),
        ),
    ];
    sentences.extend(general.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| sentence));
    sentences.join(" ")
}
