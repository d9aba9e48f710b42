//! `results.json`.

use super::{VERSION, digest};
use crate::options::{Content, Level, Setting};
use crate::outcome::{Estimate, List, Outcome, Warning};
use crate::results::{Check, Record, Results, Step};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

/// The version of the layout of `results.json`.
const FORMAT: u32 = 1;

/// The files of a run, within its folder. `results.json` is the last, and has no fingerprint.
#[derive(Clone, Default)]
pub(crate) struct Written {
    pub(super) files: Vec<String>,
    pub(super) fingerprints: Vec<String>,
}

/// An object without the entries that do not apply. A number that is not finite becomes `null`.
fn object<const N: usize>(entries: [(&str, Option<Value>); N]) -> Value {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_string(), value?))).collect::<Map<_, _>>().into()
}

fn unless_empty(items: impl Iterator<Item = Value>) -> Option<Value> {
    Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty()).map(Value::from)
}

fn estimate(estimate: &Estimate) -> Value {
    object([
        ("value", Some(estimate.value.into())),
        ("unit", Some(json!(estimate.unit))),
        ("low", estimate.interval.map(|interval| interval.low.into())),
        ("high", estimate.interval.map(|interval| interval.high.into())),
        ("std_error", estimate.interval.map(|interval| interval.std_error.into())),
        ("between_sd", estimate.scatter.between.map(Value::from)),
        ("within_sd", estimate.scatter.within.map(Value::from)),
        ("undetermined", Some(estimate.scatter.undetermined).filter(|count| *count > 0).map(Value::from)),
        ("p", estimate.p_values.map(|p_values| p_values.own.into())),
        ("p_adjusted", estimate.p_values.map(|p_values| p_values.adjusted.into())),
        (
            "note",
            estimate
                .note
                .as_deref()
                .or((!estimate.value.is_finite()).then_some("it is not a finite number"))
                .map(|note| json!(note)),
        ),
        (
            "sensitivity",
            unless_empty(estimate.sensitivity.iter().map(|(input, share)| json!({ "input": input, "share": share }))),
        ),
    ])
}

fn warning(warning: &Warning, message: String) -> Value {
    object([
        ("code", Some(json!(warning.code))),
        ("level", Some(if warning.is_note { "note" } else { "warning" }.into())),
        ("message", Some(message.into())),
        ("remedy", warning.remedy.json()),
    ])
}

/// Adds the outcome's values, and what is known of its fit.
fn with_outcome(mut target: Value, outcome: &Outcome) -> Value {
    let added = object([
        (
            "values",
            Some(
                outcome
                    .values
                    .iter()
                    .map(|(name, value)| (name.to_string(), estimate(value)))
                    .collect::<Map<_, _>>()
                    .into(),
            ),
        ),
        ("model", outcome.model().map(Value::from)),
        (
            "ranking",
            unless_empty(outcome.ranking.iter().map(|(model, excess)| json!({ "model": model, "delta_aicc": excess }))),
        ),
        (
            "correlations",
            unless_empty(
                outcome
                    .correlations
                    .iter()
                    .map(|(first, second, value)| json!({ "between": [first, second], "value": value })),
            ),
        ),
    ]);
    if let (Some(target), Value::Object(added)) = (target.as_object_mut(), added) {
        target.extend(added);
    }
    target
}

fn option(results: &Results, step: &Step, setting: &Setting) -> Value {
    let (value, unit) = match &setting.value {
        Content::Number(number) => (json!(number.value), Some(json!(number.unit))),
        Content::Numbers(numbers) => (json!(numbers), None),
        Content::Text(text) => (json!(text), None),
        Content::Texts(texts) => (json!(texts), None),
        Content::Flag(flag) => (json!(flag), None),
        Content::Raw(_) | Content::Link(_) => (json!(setting.shown), None),
    };
    let basis = Some(digest::basis(results, step, setting)).filter(|basis| !basis.is_empty());
    object([
        ("value", Some(value)),
        ("given", unit.as_ref().map(|_| json!(setting.shown))),
        ("unit", unit),
        ("basis", basis.map(Value::from)),
    ])
}

fn record(results: &Results, step: &Step, record: &Record) -> Value {
    let own = record.settings.by_key.iter().filter(|(key, setting)| {
        let differs = step.settings.by_key.get(*key).is_none_or(|shared| !std::sync::Arc::ptr_eq(shared, setting));
        differs && setting.level > Level::Default && !setting.shown.is_empty()
    });
    let options: Map<String, Value> = own.map(|(key, setting)| (key.clone(), option(results, step, setting))).collect();
    let labels: Map<String, Value> = record.labels.iter().map(|(name, label)| (name.clone(), json!(label))).collect();
    let warnings =
        record.outcome.iter().flat_map(|outcome| &outcome.warnings).map(|found| warning(found, found.message()));
    let counts = record.outcome.as_ref().ok().and_then(|outcome| outcome.counts);
    let head = object([
        ("name", Some(json!(record.name))),
        ("group", record.group.as_ref().map(|group| json!(group))),
        ("specimen", record.specimen_name.as_ref().filter(|_| record.is_replicate).map(|specimen| json!(specimen))),
        ("specimens", counts.map(|counts| counts.specimens.into())),
        ("records", counts.map(|counts| counts.records.into())),
        ("labels", (!labels.is_empty()).then_some(labels.into())),
        ("used", record.used.as_ref().map(|used| json!(used))),
        ("options", (!options.is_empty()).then_some(options.into())),
        ("in_sample", record.in_sample.then_some(true.into())),
        ("error", record.outcome.as_ref().err().map(|error| error.to_string().into())),
        ("remedy", record.outcome.as_ref().err().and_then(|error| error.whole_remedy().json())),
        ("warnings", Some(warnings.collect())),
    ]);
    with_outcome(head, record.outcome.as_deref().unwrap_or(&Outcome::default()))
}

fn step(results: &Results, step: &Step, records: Value) -> Value {
    let warnings = digest::warnings(step).into_iter().map(|folded| {
        let mut entry =
            warning(folded.warning, Warning { finding: folded.finding(), ..folded.warning.clone() }.message());
        entry["count"] = json!(folded.more + 1);
        entry
    });
    let mut head = with_outcome(json!({ "kind": step.kind.name, "simulated": step.simulated }), &step.whole);
    let tail = object([
        ("error", step.error.as_ref().map(|error| error.to_string().into())),
        ("remedy", step.error.as_ref().and_then(|error| error.whole_remedy().json())),
        ("warnings", Some(warnings.collect())),
        ("specimens", step.specimen_count().map(Value::from)),
        ("groups", unless_empty(step.groups.iter().map(|group| record(results, step, group)))),
        ("contrasts", unless_empty(step.contrasts.iter().map(|contrast| record(results, step, &contrast.record)))),
        (
            "excluded",
            unless_empty(
                step.excluded.iter().map(|excluded| json!({ "name": excluded.name, "reason": excluded.reason })),
            ),
        ),
        ("records", Some(records)),
        (
            "options",
            Some(
                digest::options(step)
                    .into_iter()
                    .map(|(key, setting)| (key.clone(), option(results, step, setting)))
                    .collect::<Map<_, _>>()
                    .into(),
            ),
        ),
        ("inputs", Some(step.inputs.iter().map(|(path, hash)| json!({ "path": path, "sha256": hash })).collect())),
    ]);
    if let (Some(head), Value::Object(tail)) = (head.as_object_mut(), tail) {
        let entries = |list: &List<Record>| list.entries.iter().map(|entry| record(results, step, entry)).collect();
        head.extend(step.lists().map(|list| (list.name.to_string(), entries(list))));
        head.extend(tail);
    }
    head
}

fn check(check: &Check) -> Value {
    let text = |text: &str| (!text.is_empty()).then(|| json!(text));
    object([
        ("value", text(&check.value)),
        ("verdict", text(check.verdict.name())),
        ("found", Some(estimate(&check.found))),
        ("expected", text(&check.expected)),
        ("at_least", Some(check.limits[0].into())),
        ("at_most", Some(check.limits[1].into())),
        ("source", text(&check.source)),
        ("basis", text(check.basis)),
        ("note", text(&check.note)),
        ("simulated", Some(check.simulated.into())),
    ])
}

/// An object on one line, with `text` giving each entry's.
fn on_one_line(object: &Value, text: impl Fn(&str, &Value) -> String) -> String {
    let entry = |(key, value): (&String, &Value)| format!("{}:{}", json!(key), text(key, value));
    format!("{{{}}}", object.as_object().into_iter().flatten().map(entry).collect::<Vec<_>>().join(","))
}

impl Results {
    /// The content of `results.json`, on one line.
    pub fn to_json(&self) -> String {
        self.json_line(&Written::default())
    }

    /// Each record becomes text at once and on any core, since a batch's tree would take far more room.
    pub(crate) fn json_line(&self, written: &Written) -> String {
        let records = |name: &str| {
            let step = self.steps.iter().filter(|step| step.name == name);
            let texts = step.flat_map(|step| {
                step.records.par_iter().map(|found| record(self, step, found).to_string()).collect::<Vec<_>>()
            });
            format!("[{}]", texts.collect::<Vec<_>>().join(","))
        };
        let step = |name: &str, step: &Value| {
            on_one_line(step, |key, value| if key == "records" { records(name) } else { value.to_string() })
        };
        let all = self.json_with(written, |_| Value::Null);
        on_one_line(&all, |key, value| if key == "steps" { on_one_line(value, step) } else { value.to_string() })
    }

    pub(super) fn json(&self, written: &Written) -> Value {
        self.json_with(written, |step| {
            step.records.par_iter().map(|found| record(self, step, found)).collect::<Vec<_>>().into()
        })
    }

    fn json_with(&self, written: &Written, records: impl Fn(&Step) -> Value) -> Value {
        let mut all = json!({
            "format": FORMAT, "version": VERSION, "title": self.title,
            "seed": self.seed, "draws": self.draws, "simulated": self.is_simulated(),
        });
        all["steps"] = self
            .steps
            .iter()
            .map(|found| (found.name.clone(), step(self, found, records(found))))
            .collect::<Map<_, _>>()
            .into();
        all["checks"] = self.checks.iter().map(check).collect();
        all["files"] = json!(written.files);
        all["fingerprints"] = written
            .files
            .iter()
            .cloned()
            .zip(written.fingerprints.iter().map(|print| json!(print)))
            .collect::<Map<_, _>>()
            .into();
        all
    }
}
