//! What the program settles once for a whole step, so that its records stay comparable.

use crate::kinds::base::fitting::{Choice, Depth, FitTask, Member, reconsider};
use crate::kinds::base::{Work, needed_key};
use crate::options::{Args, Basis, Content, Level, Setting};
use crate::results::{Record, Step, compared_value};
use crate::study::records::{PendingRecord, Scope};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A mend that changes what a value means is made in every record, if any needs it.
pub(crate) fn after_reading(queue: &[PendingRecord]) -> Option<Choice> {
    let sound = || queue.iter().filter(|pending| pending.work.is_ok());
    let mends: BTreeSet<&str> = sound().flat_map(|pending| &pending.mends).copied().collect();
    let setting = |mend: &&str| (needed_key(mend), Content::Flag(true), String::new());
    sound()
        .any(|pending| mends.iter().any(|mend| !pending.mends.contains(mend)))
        .then(|| Choice { settings: mends.iter().map(setting).collect(), note: None })
}

/// By record, the task that it is to be fitted by.
pub(crate) fn tasks(queue: &[PendingRecord]) -> Vec<Option<Arc<FitTask>>> {
    let task =
        |pending: &PendingRecord| if let Ok(Work::Fit(task)) = &pending.work { Some(task.clone()) } else { None };
    queue.iter().map(task).collect()
}

pub(crate) fn after_fitting(scope: &Scope, tasks: &[Option<Arc<FitTask>>], records: &[Record]) -> Option<Choice> {
    let fitted = tasks.iter().zip(records).filter_map(|(task, record)| {
        let member = Member { args: Args::new(scope.kind, &record.settings), task: task.as_ref()?, specimen: "" };
        Some((member, record.outcome.as_deref().ok()))
    });
    reconsider(&Vec::from_iter(fitted.filter(|_| scope.context.depth != Depth::Guess)))
}

pub(crate) fn is_new(choice: &Choice, step: &Step) -> bool {
    choice.settings.iter().any(|(key, ..)| step.settings.get(key).is_none())
}

/// Sets its options in the place of the step's defaults.
pub(crate) fn apply(choice: &Choice, step: &mut Step) {
    for (key, value, shown) in choice.settings.iter().cloned() {
        Arc::make_mut(&mut step.settings).offer(&key, Setting::new(value, Level::Default, Basis::Choice, shown));
    }
}

/// A study that names a value of a step's default law has chosen that law.
pub(crate) fn keep_named_law(step: &mut Step, named: &[String]) {
    let Some((model, family)) = step.kind.family() else { return };
    let Some(own) = step.settings.get(model.name).filter(|own| own.level == Level::Default).cloned() else { return };
    let law = family.laws.iter().find(|law| Some(law.name) == step.text(model.name).as_deref());
    let is_named = |property: &str| named.iter().any(|name| compared_value(name).unwrap_or(name) == property);
    if law.is_some_and(|law| law.all_properties().any(|property| is_named(property.name))) {
        Arc::make_mut(&mut step.settings).offer(model.name, Setting { level: Level::Step, ..own });
    }
}
