//! What a step's title says that it is. People type them, so they yield to channels that leave no doubt.

use super::phase::PhaseKind::{
    AmplitudeSweep, Creep, FlowSweep, FrequencySweep, Hold, Oscillation, Recovery, Rest, SteadyShear, TimeSweep,
};
use super::phase::{Phase, PhaseKind};
use crate::ingest::Table;

/// Words in a title, and the phases that such a step may hold, the likeliest first.
const STEPS: [(&str, &[PhaseKind]); 9] = [
    ("flow sweep|flow ramp|flow curve|viscosity curve|rate sweep|rate ramp|fließkurve|fliesskurve", &[FlowSweep]),
    ("peak hold|pre shear|preshear|stress growth|step rate|vorscherung", &[SteadyShear]),
    ("frequency sweep|freq sweep|freqsweep|frequenzsweep|frequenztest", &[FrequencySweep, Oscillation]),
    ("amplitude sweep|amplitudensweep|amplitudentest|strain sweep", &[AmplitudeSweep, Oscillation]),
    ("time sweep", &[TimeSweep, Oscillation, SteadyShear]),
    ("creep|kriechen|kriechversuch|fluage", &[Creep, Recovery]),
    ("recovery|erholung", &[Recovery, Rest, TimeSweep, SteadyShear]),
    ("relaxation|step strain", &[Hold]),
    ("sinusoid", &[Oscillation]),
];
const CONTACT_SEARCHES: &str = "find contact|contact search|find surface|surface find|zero gap";
/// What is no measurement of the sample, where a measurement stands beside it.
const ASIDES: &str = "calibration|kalibrierung|étalonnage|no sample|without sample|in air|air run|air check|bearing \
                      friction|mean curve|average curve|mean|average|moyenne|mittelwert|mittelwertkurve";

pub(super) fn title(table: &Table) -> &str {
    if table.title.is_empty() { &table.name } else { &table.title }
}

/// Its title's words in lower case, with one space between and around them.
fn words(table: &Table) -> String {
    let lower = title(table).to_lowercase();
    let words = lower.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty());
    words.fold(" ".into(), |all, word| all + word + " ")
}

fn mentions(words: &str, phrases: &str) -> bool {
    let stands_alone =
        |(at, phrase): (usize, &str)| words[..at].ends_with(' ') && words[at + phrase.len()..].starts_with(' ');
    phrases.split('|').any(|phrase| phrase.len() < words.len() && words.match_indices(phrase).any(stands_alone))
}

pub(super) fn named_phases(table: &Table) -> Vec<PhaseKind> {
    let words = words(table);
    STEPS.iter().filter(|(phrases, _)| mentions(&words, phrases)).flat_map(|(_, kinds)| *kinds).copied().collect()
}

pub(super) fn is_contact_search(table: &Table) -> bool {
    mentions(&words(table), CONTACT_SEARCHES)
}

pub(super) fn is_aside(table: &Table) -> bool {
    mentions(&words(table), ASIDES)
}

/// TRIOS saves a sheet per step, named as `Flow sweep - 2`.
pub(crate) fn is_step(table: &Table) -> bool {
    let is_numbered = table.name.rsplit_once(" - ").is_some_and(|(_, number)| number.parse::<u32>().is_ok());
    table.is_step || is_numbered && table.sheet.is_some() && !named_phases(table).is_empty()
}

/// Holds the phases that touch a table against its title.
pub(super) fn reconcile(table: &Table, phases: &mut [Phase]) {
    let named = named_phases(table);
    let Some(&likeliest) = named.first() else { return };
    if phases.iter().any(|phase| named.contains(&phase.kind)) {
        for phase in phases.iter_mut().filter(|phase| named.contains(&phase.kind) && !phase.evidence.contains("title"))
        {
            phase.evidence += ", as the title says";
        }
    } else if let [phase] = phases
        && !phase.is_clear
    {
        (phase.kind, phase.direction, phase.evidence) =
            (likeliest, phase.direction.filter(|_| likeliest.is_sweep()), "the title".into());
    } else {
        phases.iter_mut().for_each(|phase| phase.contradicted = Some(title(table).into()));
    }
}
