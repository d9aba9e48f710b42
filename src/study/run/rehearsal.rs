//! Tries a plan's options and checks on stand-ins for the steps, without opening a data file.

use crate::error::Error;
use crate::options::common::{CALIBRATE, DATA, FILES, MEASURED, SPECIMEN_VALUE, SPECIMENS, START, SWEEP};
use crate::options::{Args, Form, Raw, Settings, missing};
use crate::outcome::Drawing;
use crate::results::Step;
use crate::statistics::Typical;
use crate::study::analysis::{checks, sweep};
use crate::study::file::{Document, Plan, PlannedStep};
use crate::study::resolve::Resolver;

/// The plan as far as it is sound, and every fault in it.
pub(crate) fn rehearsed(document: &Document) -> (Plan, Vec<Error>) {
    let (mut plan, mut faults) = Plan::new(document);
    let stand_ins = rehearse(&mut plan.steps, &mut faults);
    let is_about_lost_step =
        |check: &Raw| check.get("value").is_some_and(|value| plan.lost.iter().any(|name| value.shown().contains(name)));
    let checkable = plan.checks.iter().filter(|check| !is_about_lost_step(check));
    faults.extend(checkable.filter_map(|check| checks::evaluate(check, &stand_ins).err()));
    (plan, faults)
}

/// Resolves each step's options against stand-ins for the steps before it, and returns the stand-ins.
fn rehearse(steps: &mut [PlannedStep], faults: &mut Vec<Error>) -> Vec<Step> {
    let mut rehearsals: Vec<Step> = Vec::new();
    for step in steps {
        let is_ready = step.needs.iter().all(|(name, _)| rehearsals.iter().any(|other| other.name == *name));
        let mut resolver = Resolver::new(step.kind, &step.name, &rehearsals, &Drawing::default());
        // Unless it is ready, its references are already known to be at fault.
        let is_unresolved = |raw: &Raw| !is_ready && step.needs.iter().any(|(name, _)| raw.shown().contains(name));
        let (settings, mut found) = resolver.settings(step, is_unresolved);
        found.extend(sweep::axes(step.kind, &settings, &mut resolver).err());
        step.rehearsed = (found.is_empty() && is_ready).then(|| settings.clone());
        found.extend(combination_faults(step, &settings, is_ready));
        faults.extend(found.clone());
        step.faults.extend(found);
        rehearsals.push(step.stand_in(settings));
    }
    rehearsals
}

/// Options that are missing, or that do not go together.
fn combination_faults(step: &PlannedStep, settings: &Settings, is_ready: bool) -> Vec<Error> {
    let given = |name: &str| step.options.iter().find(|(entry, _)| entry.key == name).map(|(entry, _)| entry);
    let mut faults = Vec::new();
    if let Some((_, sweep)) = given(MEASURED.spec.name).zip(given(SWEEP.spec.name)) {
        faults.push(
            Error::new("`sweep` cannot be used together with `measured`").advice("Use two steps.").at(&sweep.key_place),
        );
    }
    if let Some(calibrate) = given(CALIBRATE.spec.name).filter(|_| given(MEASURED.spec.name).is_none()) {
        faults.push(
            Error::new("`calibrate` needs `measured`").advice("Name the step to fit to.").at(&calibrate.key_place),
        );
    }
    if let Some((_, data)) = given(FILES.spec.name).zip(given(DATA.spec.name)) {
        faults.push(Error::new("`data` takes the place of `files`").advice("Keep one of them.").at(&data.key_place));
    }
    let args = Args::new(step.kind, settings);
    let is_pooled = args.is_joint() && step.kind.fits() || !step.kind.reading().has_specimen_values();
    if let Some(value) = given(SPECIMEN_VALUE.spec.name).filter(|_| is_pooled && args.specimen_value() != Typical::Mean)
    {
        let error =
            Error::new("`specimen_value` has nothing to choose from, since this step works on all its records at once");
        faults.push(
            error
                .advice(if args.is_joint() { "Leave it out, or `joint`." } else { "Leave it out." })
                .at(&value.key_place),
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
            || name == FILES.spec.name && given(DATA.spec.name).is_some()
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
