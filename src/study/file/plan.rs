//! Checks a study's structure, and orders its steps.

use super::document::Document;
use super::order::ordered;
use super::step::{PlannedStep, planned};
use crate::error::{Error, Limit, Result};
use crate::options::common::DATA;
use crate::options::{Entry, Raw};
use crate::results::requests::Requests;
use crate::results::{Reference, operands};
use crate::units::check_unit;

/// The version of the study file that this program reads.
const FORMAT: u64 = 1;
const KEYS: [&str; 12] = [
    "format",
    "title",
    "note",
    "seed",
    "draws",
    "units",
    "key_values",
    "layouts",
    "steps",
    "checks",
    "figures",
    "tables",
];
const DEFAULT_SEED: u64 = 1;
/// Enough to place a 95 % limit within about 4 % of the interval's half-width.
const DEFAULT_DRAWS: u64 = 1000;
const MOST_DRAWS: u64 = 100_000;
const STEPS: Limit = Limit::new(1000, "steps in a study", "Split the study, or use one step with many files.");

pub(crate) struct Plan {
    pub(crate) title: String,
    pub(crate) note: String,
    pub(crate) seed: u64,
    pub(crate) draws: usize,
    /// Those that values are to be shown in.
    pub(crate) units: Vec<String>,
    pub(crate) layouts: Vec<Raw>,
    /// Each after those that it refers to.
    pub(crate) steps: Vec<PlannedStep>,
    pub(crate) checks: Vec<Raw>,
    pub(crate) requests: Requests,
    /// The steps that are too faulty to be planned.
    pub(crate) lost: Vec<String>,
}

impl Plan {
    /// The plan as far as it is sound, and every fault.
    pub(crate) fn new(study: &Document) -> (Self, Vec<Error>) {
        let (document, mut faults) = (&study.raw, Vec::new());
        faults.extend(document.known_entries(&KEYS).err());
        faults.extend(check_format(document).err());
        let mut number = |key: &str, most: u64| {
            document.get(key)?.integer(0, most).map_err(|error| faults.push(error.about(&format!("`{key}`")))).ok()
        };
        let seed = number("seed", u64::MAX).unwrap_or(DEFAULT_SEED);
        let draws = number("draws", MOST_DRAWS).unwrap_or(DEFAULT_DRAWS) as usize;
        let units = listed_units(document, &mut faults);
        let entries = step_entries(document).map_err(|error| faults.push(error)).unwrap_or_default();
        let steps = entries.iter().filter_map(|entry| planned(&study.overridden, entry, &mut faults)).collect();
        let mut steps = ordered(steps, entries, &mut faults);

        let [layouts, checks] =
            ["layouts", "checks"].map(|key| document.get(key).map(Raw::items).unwrap_or_default().to_vec());
        let names = Vec::from_iter(entries.iter().map(|entry| entry.key.clone()));
        let requests = Requests::parse(document, &names, &mut faults);
        name_values(&mut steps, &checks, &requests);
        let lost = names.into_iter().filter(|name| steps.iter().all(|step| step.name != *name)).collect();
        let text = |key: &str| document.get(key).map(Raw::shown);
        let (title, note) = (text("title").unwrap_or(study.name.clone()), text("note").unwrap_or_default());
        (Self { title, note, seed, draws, units, layouts, steps, checks, requests, lost }, faults)
    }
}

/// Tells each step which of its values a check, a figure, a table or another step names: in a reference, or as a column of its `data`.
fn name_values(steps: &mut [PlannedStep], checks: &[Raw], requests: &Requests) {
    let options =
        |step: &PlannedStep| Vec::from_iter(step.options.iter().flat_map(|(entry, _)| entry.raw.texts()).cloned());
    let mut named = Vec::from_iter(requests.named_values());
    for raw in steps.iter().flat_map(options).chain(checks.iter().filter_map(|check| check.get("value")).cloned()) {
        let references = operands(raw.text().unwrap_or_default()).into_iter().filter_map(Reference::parse);
        named.extend(references.filter_map(|reference| Some((reference.step, reference.value?))));
    }
    for step in steps.iter() {
        let data = step.options.iter().find(|(entry, _)| entry.key == DATA.spec.name);
        let Some(source) = data.and_then(|(entry, _)| Reference::parse(entry.raw.text().ok()?)) else { continue };
        for text in options(step).iter().filter_map(|raw| raw.text().ok()) {
            let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
            named.extend(words.map(|word| (source.step.clone(), word.into())));
        }
    }
    for step in steps {
        step.named_values = named.iter().filter(|(own, _)| *own == step.name).map(|(_, value)| value.clone()).collect();
    }
}

fn listed_units(document: &Raw, faults: &mut Vec<Error>) -> Vec<String> {
    let known = |raw: &Raw| {
        let text = raw.text()?.trim();
        check_unit(text).map(|()| text.to_string()).map_err(|error| error.about("`units`").at(&raw.place))
    };
    let items = document.get("units").map(Raw::quantities).unwrap_or_default();
    items.iter().filter_map(|raw| known(raw).map_err(|error| faults.push(error)).ok()).collect()
}

fn check_format(document: &Raw) -> Result<()> {
    let absent =
        || document.error("the key `format` is missing").advice(format!("Begin the study with format = {FORMAT}."));
    let raw = document.get("format").ok_or_else(absent)?;
    raw.integer(FORMAT, FORMAT).map(drop).map_err(|_| {
        raw.error(format!("this version reads studies of format {FORMAT} only"))
            .advice("A later format needs a later anura.")
    })
}

fn step_entries(document: &Raw) -> Result<&[Entry]> {
    match document.get("steps").map(Raw::entries).transpose()? {
        None | Some([]) => {
            Err(document.error("the study has no steps").advice("Add a table such as [steps.saliva], with a `kind`."))
        }
        Some(entries) => STEPS.check(entries.len()).map(|()| entries),
    }
}
