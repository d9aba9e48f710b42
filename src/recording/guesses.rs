//! What was decided about a part without being told: on what evidence, and which option overrules it.

use super::column::ColumnView;
use super::part::Part;
use super::test::Recording;
use super::track::PointMovements;
use crate::error::Result;
use crate::protocol::{Phase, Sense};
use crate::role;
use crate::text::list;
use crate::warning::Warning;

#[derive(PartialEq, serde::Serialize)]
pub(crate) struct Guess {
    pub(crate) decided: String,
    pub(crate) evidence: String,
    pub(crate) option: String,
}

impl Guess {
    fn new(decided: impl Into<String>, evidence: impl Into<String>, option: &str) -> Self {
        Self { decided: decided.into(), evidence: evidence.into(), option: option.into() }
    }

    /// Whose movements `inspect` shows, or why it shows none.
    pub(crate) fn of_movements(found: &Result<PointMovements>) -> Option<Self> {
        match found {
            Ok(PointMovements { point, is_first_of_several: true, movements, .. }) => {
                let decided = if movements.is_empty() { "no movement is found" } else { "the movements are sought" };
                Some(Self::new(format!("{decided} in `{point}`"), "it is the first point", "point"))
            }
            Ok(found) => found
                .movements
                .is_empty()
                .then(|| Self::new("no movement is found", "its speed never stands clear of its noise", "threshold")),
            Err(_) => None,
        }
    }

    /// An assumption that a run would report too.
    fn reported(warning: Warning) -> Option<Self> {
        Some(Self::new(warning.finding, "the file does not say", &warning.remedy.changes.first()?.option))
    }
}

impl Part {
    /// The columns that won a role against others.
    fn contested_roles(&self) -> impl Iterator<Item = Guess> {
        role::ALL.into_iter().filter(|role| !self.is_given(role) && !role::COORDINATES.contains(role)).filter_map(
            |role| {
                let chosen = self.find(role).ok()??;
                let is_rival = |own: &ColumnView| {
                    *own != chosen
                        && own.cells().heading.rank(role).is_some()
                        && own.holds_numbers()
                        && own.may_be(role)
                };
                let rivals = Vec::from_iter(self.columns().filter(is_rival).map(|own| own.title()));
                let evidence = format!("its name and its numbers suit better than those of {}", list(&rivals));
                rivals
                    .first()
                    .map(|_| Guess::new(format!("`{}` is the {}", chosen.title(), role.spoken()), evidence, "columns"))
            },
        )
    }
}

impl Recording {
    fn of_sense(&self, sense: &Sense) -> Vec<Guess> {
        let inward = if sense.inward > 0.0 { "grows" } else { "falls" };
        let mut guesses =
            vec![Guess::new(format!("the displacement {inward} into the sample"), sense.evidence, "mark")];
        guesses.extend(sense.loading.map(|sign| {
            let sign = if sign > 0.0 { "negative" } else { "positive" };
            Guess::new(format!("a {sign} force is tension"), "a load gives the other sign", "tension")
        }));
        let lines = &self.parts[sense.baseline.table].lines()[sense.baseline.rows.clone()];
        guesses.extend(lines.first().zip(lines.last()).map(|(first, last)| {
            let lines = if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
            Guess::new(
                format!("the force bears no load on {lines}"),
                "the probe is farthest from the sample there",
                "mark",
            )
        }));
        guesses
    }

    /// Those beside the `phases` that run through the part, each of which has its own evidence.
    pub(crate) fn guesses<'a>(
        &self,
        index: usize,
        phases: impl Iterator<Item = &'a Phase>,
        is_track: bool,
    ) -> Vec<Guess> {
        let (part, mut warnings) = (&self.parts[index], self.parts[index].reading_warnings());
        let mut guesses = Vec::from_iter(part.contested_roles().filter(|_| !is_track));
        if part.is_probed() != part.has(role::FORCE) && part.has(role::DISPLACEMENT) && part.options.fixture.is_none() {
            guesses.push(Guess::new(
                "creep and relaxation use the stress and the strain",
                "the table has both",
                "probe",
            ));
        }
        let mut senses = Vec::from_iter(phases.filter_map(Phase::sense));
        senses.dedup_by(|a, b| a.baseline == b.baseline);
        guesses.extend(senses.into_iter().flat_map(|sense| self.of_sense(sense)));
        let is_read = |role: &&role::Role| !is_track || **role == role::TIME;
        warnings.extend(part.taken_by_unit(role::ALL.iter().filter(is_read).map(|role| role.name)));
        if is_track {
            let _ = part.track_times(&mut warnings);
        }
        guesses.extend(warnings.into_iter().filter_map(Guess::reported));
        guesses
    }
}
