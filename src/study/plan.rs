//! Checks a study's structure, orders its steps, and rehearses their options, all without opening a data file.

use super::reference::Reference;
use super::resolve::Resolver;
use super::results::Step;
use super::{Study, checks, sweep};
use crate::error::{Error, Place, Result};
use crate::ingest::limits::Limit;
use crate::steps::Kind;
use crate::steps::common::{CALIBRATE, MEASURED, SPECIMENS, SWEEP};
use crate::steps::estimate::Drawing;
use crate::steps::options::Form;
use crate::steps::raw::{Entry, Raw};
use crate::steps::settings::{Level, Settings, missing};

/// The version of the study file that this program reads.
const FORMAT: u64 = 1;
const DEFAULT_SEED: u64 = 1;
/// Enough to place a 95 % limit within about 4 % of the interval's half-width.
const DEFAULT_DRAWS: u64 = 1000;
const MOST_DRAWS: u64 = 100_000;
const STEPS: Limit = Limit::new(1000, "steps in a study", "Split the study, or use one step with many files.");

pub(super) struct Plan {
    pub(super) title: String,
    pub(super) note: String,
    pub(super) seed: u64,
    pub(super) draws: usize,
    /// Each after those that it refers to.
    pub(super) steps: Vec<PlannedStep>,
    pub(super) checks: Vec<Raw>,
}

pub(super) struct PlannedStep {
    pub(super) name: String,
    pub(super) kind: &'static Kind,
    pub(super) place: Place,
    pub(super) options: Vec<(Entry, Level)>,
    pub(super) needs: Vec<(String, Place)>,
    /// Its settings, with NaN for what other steps will give. `None` if they are at fault.
    pub(super) rehearsed: Option<Settings>,
}

impl Plan {
    /// The plan as far as it is sound, and every fault.
    pub(super) fn new(study: &Study) -> (Self, Vec<Error>) {
        let (document, mut faults) = (&study.document, Vec::new());
        faults.extend(document.known_entries(&["format", "title", "note", "seed", "draws", "steps", "checks"]).err());
        match document.get("format").map(|raw| (raw, raw.integer(FORMAT, FORMAT))) {
            None => faults.push(
                document
                    .error("the key `format` is missing")
                    .remedy(format!("Begin the study with format = {FORMAT}.")),
            ),
            Some((raw, Err(_))) => faults.push(
                raw.error(format!("this version reads studies of format {FORMAT} only"))
                    .remedy("A later format needs a later anura."),
            ),
            Some(_) => {}
        }
        let mut number = |key: &str, most: u64, default: u64| {
            document
                .get(key)
                .and_then(|raw| {
                    raw.integer(0, most).map_err(|error| faults.push(error.about(&format!("`{key}`")))).ok()
                })
                .unwrap_or(default)
        };
        let (seed, draws) =
            (number("seed", u64::MAX, DEFAULT_SEED), number("draws", MOST_DRAWS, DEFAULT_DRAWS) as usize);
        let no_steps =
            || document.error("the study has no steps").remedy("Add a table such as [steps.saliva], with a `kind`.");
        let entries = document.get("steps").map_or(Ok(&[][..]), Raw::entries).and_then(|entries| {
            if entries.is_empty() { Err(no_steps()) } else { STEPS.check(entries.len()).map(|()| entries) }
        });
        let entries = entries.map_err(|error| faults.push(error)).unwrap_or_default();
        let steps = entries.iter().filter_map(|entry| planned(study, entry, &mut faults)).collect();
        let mut steps = ordered(steps, entries, &mut faults);

        let mut rehearsals: Vec<Step> = Vec::new();
        for step in &mut steps {
            let is_ready = step.needs.iter().all(|(name, _)| rehearsals.iter().any(|other| other.name == *name));
            let (settings, found) =
                Resolver::new(step.kind, &step.name, &rehearsals, &Drawing { seed, count: 0, purpose: String::new() })
                    .rehearse(step, is_ready);
            let is_sound = found.is_empty() && is_ready;
            faults.extend(found);
            faults.extend(combination_faults(step, &settings, is_ready));
            step.rehearsed = is_sound.then(|| settings.clone());
            rehearsals.push(Step::rehearsal(step, settings));
        }
        let checks = document.get("checks").map(|checks| checks.items().to_vec()).unwrap_or_default();
        let is_about_lost_step = |check: &Raw| {
            check.get("value").is_some_and(|value| {
                entries.iter().any(|entry| {
                    value.shown().contains(&entry.key) && rehearsals.iter().all(|step| step.name != entry.key)
                })
            })
        };
        faults.extend(
            checks
                .iter()
                .filter(|check| !is_about_lost_step(check))
                .filter_map(|check| checks::evaluate(check, &rehearsals).err()),
        );
        let text = |key: &str| document.get(key).map(Raw::shown);
        (
            Self {
                title: text("title").unwrap_or(study.name.clone()),
                note: text("note").unwrap_or_default(),
                seed,
                draws,
                steps,
                checks,
            },
            faults,
        )
    }
}

fn planned(study: &Study, entry: &Entry, faults: &mut Vec<Error>) -> Option<PlannedStep> {
    let name = &entry.key;
    let is_valid = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.len() <= 64
        && name.chars().all(|character| matches!(character, 'a'..='z' | '0'..='9' | '_' | '-'));
    let kind = || -> Result<&'static Kind> {
        if !is_valid {
            return Err(Error::new("this is not a valid name for a step")
                .remedy("Use up to 64 small letters, digits, - and _, starting with a letter."));
        }
        let kind = entry.raw.entries()?.iter().find(|entry| entry.key == "kind").ok_or_else(|| {
            Error::new(format!("the step `{name}` has no `kind`")).remedy("Add one, such as kind = \"flow-curve\".")
        })?;
        Kind::named(kind.raw.text()?).map_err(|error| error.at(&kind.raw.place))
    };
    let kind = kind().map_err(|error| faults.push(error.at(&entry.key_place))).ok()?;
    let mut step = PlannedStep {
        name: name.clone(),
        kind,
        place: entry.key_place.clone(),
        options: Vec::new(),
        needs: Vec::new(),
        rehearsed: None,
    };
    for option in entry.raw.entries().unwrap_or_default().iter().filter(|option| option.key != "kind") {
        let Some(spec) = kind.option(&option.key) else {
            faults.push(
                Error::unknown(&format!("option of `{}`", kind.name), &option.key, kind.specs().map(|spec| spec.name))
                    .at(&option.key_place),
            );
            continue;
        };
        if spec.unit().is_some()
            || matches!(spec.form, Form::Step(..) | Form::AnyQuantity | Form::QuantityTable)
            || spec.name == SWEEP.spec.name
        {
            collect_needs(&option.raw, spec.name == SWEEP.spec.name, &mut step.needs);
        }
        let is_overridden = study.overridden.contains(&format!("{name}.{}", option.key));
        step.options.push((option.clone(), if is_overridden { Level::Override } else { Level::Study }));
    }
    Some(step)
}

/// In a sweep a bare word is a choice, not a step.
fn collect_needs(raw: &Raw, only_values: bool, needs: &mut Vec<(String, Place)>) {
    match (raw.text(), raw.entries()) {
        (Ok(text), _) => needs.extend(
            Reference::parse(text)
                .filter(|reference| !only_values || reference.value.is_some())
                .map(|reference| (reference.step, raw.place.clone())),
        ),
        (_, Ok(entries)) => entries.iter().for_each(|entry| collect_needs(&entry.raw, only_values, needs)),
        _ => raw.items().iter().for_each(|item| collect_needs(item, only_values, needs)),
    }
}

/// In the file's order, except that a step waits for those that it refers to.
fn ordered(mut waiting: Vec<PlannedStep>, entries: &[Entry], faults: &mut Vec<Error>) -> Vec<PlannedStep> {
    let unknown =
        waiting.iter().flat_map(|step| &step.needs).filter(|(name, _)| entries.iter().all(|entry| entry.key != *name));
    faults.extend(
        unknown.map(|(name, place)| Error::unknown("step", name, entries.iter().map(|entry| &entry.key)).at(place)),
    );
    let mut names: std::collections::HashSet<String> = waiting.iter().map(|step| step.name.clone()).collect();
    let mut steps = Vec::new();
    while !waiting.is_empty() {
        let awaited = |step: &PlannedStep| step.needs.iter().find(|(name, _)| names.contains(name)).cloned();
        let index = waiting.iter().position(|step| awaited(step).is_none()).unwrap_or_else(|| {
            // Every step waits, so following the waits must come round.
            let mut path = vec![0];
            while let Some((name, place)) = awaited(&waiting[path[path.len() - 1]]) {
                let next = waiting.iter().position(|step| step.name == name).unwrap_or(0);
                if let Some(start) = path.iter().position(|&index| index == next) {
                    let cycle: Vec<&str> =
                        path[start..].iter().chain([&next]).map(|&index| waiting[index].name.as_str()).collect();
                    faults.push(
                        Error::new(format!("the steps refer to each other in a cycle: {}", cycle.join(" → ")))
                            .remedy("Replace one of the references by a value.")
                            .at(&place),
                    );
                    return next;
                }
                path.push(next);
            }
            0
        });
        names.remove(&waiting[index].name);
        steps.push(waiting.remove(index));
    }
    steps
}

/// Options that are missing, or that do not go together.
fn combination_faults(step: &PlannedStep, settings: &Settings, is_ready: bool) -> Vec<Error> {
    let given = |name: &str| step.options.iter().find(|(entry, _)| entry.key == name).map(|(entry, _)| entry);
    let mut faults = Vec::new();
    if let Some((_, sweep)) = given(MEASURED.spec.name).zip(given(SWEEP.spec.name)) {
        faults.push(
            Error::new("`sweep` cannot be used together with `measured`").remedy("Use two steps.").at(&sweep.key_place),
        );
    }
    if let Some(calibrate) = given(CALIBRATE.spec.name).filter(|_| given(MEASURED.spec.name).is_none()) {
        faults.push(
            Error::new("`calibrate` needs `measured`").remedy("Name the step to fit to.").at(&calibrate.key_place),
        );
    }
    let may_come_later = |name: &str| {
        let by_record = name != "files"
            && [SPECIMENS.spec.name, MEASURED.spec.name, "drag"].iter().any(|source| settings.get(source).is_some());
        by_record || !is_ready || sweep::is_swept(settings, name) || settings.get(&format!("start.{name}")).is_some()
    };
    let absent = step.kind.specs().filter(|spec| {
        spec.required && given(spec.name).is_none() && settings.get(spec.name).is_none() && !may_come_later(spec.name)
    });
    faults.extend(absent.map(|spec| missing(spec).at(&step.place)));
    faults
}
