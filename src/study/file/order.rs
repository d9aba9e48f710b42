//! Which steps a step refers to, and the order in which they then run.

use super::step::PlannedStep;
use crate::error::Error;
use crate::options::Entry;

/// In the file's order, except that a step waits for those that it refers to.
pub(crate) fn ordered(mut waiting: Vec<PlannedStep>, entries: &[Entry], faults: &mut Vec<Error>) -> Vec<PlannedStep> {
    let unknown =
        waiting.iter().flat_map(|step| &step.needs).filter(|(name, _)| entries.iter().all(|entry| entry.key != *name));
    faults.extend(unknown.map(|(name, place)| unknown_step(name, entries).at(place)));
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
                            .advice("Replace one of the references by a value.")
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

fn unknown_step(name: &str, entries: &[Entry]) -> Error {
    let error = Error::unknown("step", name, entries.iter().map(|entry| &entry.key));
    if entries.len() > 1 {
        return error;
    }
    error.advice(
        "Give a number with its unit. To use a result from another file, write a study with a step for each: `anura \
         init FILE...` drafts one.",
    )
}
