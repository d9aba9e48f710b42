//! Checks a study's structure, orders its steps, and rehearses their options, all without opening a data file.

use super::order::{collect_needs, ordered};
use super::resolve::Resolver;
use super::results::Step;
use super::{Study, checks, sweep};
use crate::error::{Error, Limit, Place, Result};
use crate::steps::Kind;
use crate::steps::options::common::{CALIBRATE, FILES, MEASURED, SPECIMENS, START, SWEEP};
use crate::steps::options::{Entry, Form, Level, Raw, Settings, missing};
use crate::steps::outcome::Drawing;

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
        faults.extend(check_format(document).err());
        let mut number = |key: &str, most: u64| {
            document.get(key)?.integer(0, most).map_err(|error| faults.push(error.about(&format!("`{key}`")))).ok()
        };
        let seed = number("seed", u64::MAX).unwrap_or(DEFAULT_SEED);
        let draws = number("draws", MOST_DRAWS).unwrap_or(DEFAULT_DRAWS) as usize;
        let entries = step_entries(document).map_err(|error| faults.push(error)).unwrap_or_default();
        let steps = entries.iter().filter_map(|entry| planned(study, entry, &mut faults)).collect();
        let mut steps = ordered(steps, entries, &mut faults);
        let rehearsals = rehearse(&mut steps, &mut faults);

        let checks = document.get("checks").map(|checks| checks.items().to_vec()).unwrap_or_default();
        let lost: Vec<&String> = entries
            .iter()
            .map(|entry| &entry.key)
            .filter(|name| steps.iter().all(|step| step.name != **name))
            .collect();
        let is_about_lost_step =
            |check: &Raw| check.get("value").is_some_and(|value| lost.iter().any(|name| value.shown().contains(*name)));
        let checkable = checks.iter().filter(|check| !is_about_lost_step(check));
        faults.extend(checkable.filter_map(|check| checks::evaluate(check, &rehearsals).err()));
        let text = |key: &str| document.get(key).map(Raw::shown);
        let (title, note) = (text("title").unwrap_or(study.name.clone()), text("note").unwrap_or_default());
        (Self { title, note, seed, draws, steps, checks }, faults)
    }
}

fn check_format(document: &Raw) -> Result<()> {
    let absent =
        || document.error("the key `format` is missing").remedy(format!("Begin the study with format = {FORMAT}."));
    let raw = document.get("format").ok_or_else(absent)?;
    raw.integer(FORMAT, FORMAT).map(drop).map_err(|_| {
        raw.error(format!("this version reads studies of format {FORMAT} only"))
            .remedy("A later format needs a later anura.")
    })
}

fn step_entries(document: &Raw) -> Result<&[Entry]> {
    match document.get("steps").map(Raw::entries).transpose()? {
        None | Some([]) => {
            Err(document.error("the study has no steps").remedy("Add a table such as [steps.saliva], with a `kind`."))
        }
        Some(entries) => STEPS.check(entries.len()).map(|()| entries),
    }
}

/// Resolves each step's options against stand-ins for the steps before it, and returns the stand-ins.
fn rehearse(steps: &mut [PlannedStep], faults: &mut Vec<Error>) -> Vec<Step> {
    let mut rehearsals: Vec<Step> = Vec::new();
    for step in steps {
        let is_ready = step.needs.iter().all(|(name, _)| rehearsals.iter().any(|other| other.name == *name));
        let (settings, found) =
            Resolver::new(step.kind, &step.name, &rehearsals, &Drawing::default()).rehearse(step, is_ready);
        step.rehearsed = (found.is_empty() && is_ready).then(|| settings.clone());
        faults.extend(found);
        faults.extend(combination_faults(step, &settings, is_ready));
        rehearsals.push(Step::rehearsal(step, settings));
    }
    rehearsals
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
    let has_records = [SPECIMENS.spec.name, MEASURED.spec.name].iter().any(|source| settings.get(source).is_some());
    // A named step may have it record by record.
    let is_brought = |name: &str| {
        let named = step.kind.specs().filter(|spec| settings.get(spec.name).is_some());
        let mut brought =
            named.flat_map(|spec| if let Form::Step(_, brings) = spec.form { brings } else { &[] }).copied().flatten();
        brought.any(|spec| spec.name == name)
    };
    let may_come_later = |name: &str| {
        ((has_records || is_brought(name)) && name != FILES.spec.name)
            || !is_ready
            || sweep::is_swept(settings, name)
            || settings.get(&START.key(name)).is_some()
    };
    let absent = step.kind.specs().filter(|spec| {
        spec.required && given(spec.name).is_none() && settings.get(spec.name).is_none() && !may_come_later(spec.name)
    });
    faults.extend(absent.map(|spec| missing(spec).at(&step.place)));
    faults
}
