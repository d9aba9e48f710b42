//! Which law a step takes when none is named: the kind's own, unless it misses or is more than the data can fix.

use super::constraints::constrained;
use super::contest::{Depth, Member};
use super::describing::fit_among;
use super::mending::Mending;
use super::task::Candidate;
use super::verdict::is_law_named;
use crate::laws::{Family, Law};
use crate::options::{Content, Number};
use crate::outcome::{Code, Drawing, Outcome, Verdict, Warning};
use crate::remedy::Remedy;
use crate::units::display;
use crate::warning::ELASTIC;
use rayon::prelude::*;

/// More than this share of a step's records must doubt the law. Of sound ones, far fewer do.
const DOUBTING: f64 = 0.2;
/// So many records, evenly chosen, stand for all when the other laws are tried.
const SAMPLE: usize = 16;
/// A law whose AICc is no more than this above another's fits as well, and one this far below it fits clearly better.
const AS_WELL: f64 = 2.0;
const CLEARLY_BETTER: f64 = 10.0;
/// A series follows anything, so only one of up to this many terms competes with the other laws.
const SHORT_SERIES: usize = 3;
/// So many laws, the best by AICc, are fitted in full.
const SHORTLIST: usize = 3;

/// Options that the program sets for a whole step, each with its value and how that is shown, and the note that says why.
pub(crate) struct Choice {
    pub(crate) settings: Vec<(String, Content, String)>,
    pub(crate) note: Option<Warning>,
}

/// A record with its first fit, unless that failed.
type First<'a> = (Member<'a>, Option<&'a Outcome>);

fn verdict(outcome: Option<&Outcome>) -> Verdict {
    outcome.map_or(Verdict::Misses, |outcome| outcome.verdict)
}

/// What the step should set before it is fitted again, if anything.
pub(crate) fn reconsider(records: &[First]) -> Option<Choice> {
    let share = |least: Verdict| {
        records.iter().filter(|(_, outcome)| verdict(*outcome) >= least).count() as f64 / records.len() as f64
    };
    if records.iter().any(|(member, _)| is_law_named(&member.args)) || share(Verdict::SuitsInPart) <= DOUBTING {
        return None;
    }
    better_law(records, share(Verdict::Rough) > DOUBTING)
        .or_else(|| reading_point(records).filter(|_| share(Verdict::Misses) > DOUBTING))
}

fn better_law(records: &[First], misses: bool) -> Option<Choice> {
    let (first, _) = records.first()?;
    let ((model, family), own) = (first.args.kind.family()?, first.task.candidates.first()?.law?);
    let sample = Vec::from_iter(records.iter().step_by(records.len().div_ceil(SAMPLE)));
    let rivals: Vec<Rivals> = sample.par_iter().map(|(member, _)| Rivals::of(*member)).collect::<Option<_>>()?;
    let series = usual_series(&rivals, family);
    let short = series.filter(|law| family.terms(law) <= Some(SHORT_SERIES));
    let rankings: Vec<_> =
        rivals.par_iter().map(|own| own.ranking(|law| short.is_some() || !family.is_series(law))).collect();
    let score = |law: &Law| {
        /// What a law that cannot be ranked in a record is given there.
        const UNRANKED: f64 = 1e6;
        let of = |ranking: &Vec<(&str, f64)>| ranking.iter().find(|(name, _)| *name == law.name).map(|(_, own)| *own);
        rankings.iter().map(|ranking| of(ranking).map_or(UNRANKED, |own| own.min(UNRANKED))).sum::<f64>()
            / rankings.len() as f64
    };
    let may_replace = |law: &&Law| {
        let margin = if law.properties.len() < own.properties.len() { AS_WELL } else { -CLEARLY_BETTER };
        **law != *own && (misses || score(law) < score(own) + margin)
    };
    let closed = family.laws.iter().copied().filter(|law| !family.is_series(law));
    let mut shortlist = Vec::from_iter(closed.chain(short).filter(may_replace));
    // Of laws that fit as well, the simpler comes first, and a series must be clearly better.
    let place = |law: &Law| {
        score(law) + AS_WELL * law.properties.len() as f64 + if family.is_series(law) { CLEARLY_BETTER } else { 0.0 }
    };
    shortlist.sort_by(|a, b| place(a).total_cmp(&place(b)));
    let passed_over = shortlist.split_off(shortlist.len().min(SHORTLIST));
    let tally_of =
        |law: &Law| Tally::of(rivals.par_iter().map(|own| own.verdict(law, !misses)).collect::<Vec<_>>().into_iter());
    let (mut best, mut least) = (None, Tally::of(sample.iter().map(|(_, outcome)| verdict(*outcome))));
    // Any other series comes last, and only if the others still miss.
    let last_resort = series.filter(|series| misses && !shortlist.contains(series));
    for law in shortlist.iter().copied().chain(last_resort) {
        let is_needless = Some(law) == last_resort && least.misses as f64 <= DOUBTING * sample.len() as f64;
        if least == Tally::default() || is_needless {
            break;
        }
        let tally = tally_of(law);
        // Among laws that follow the data alike, one that is fixed comes before one that is not, unless it is clearly worse.
        let follows_better = tally.against_law() < least.against_law();
        let is_firmer = tally < least && best.map_or(!misses, |best| score(law) < score(best) + CLEARLY_BETTER);
        if follows_better || is_firmer {
            (best, least) = (Some(law), tally);
        }
    }
    let best = best?;
    // A law that most records leave undetermined compares nothing, so a simpler one that they fix is worth a slight miss.
    let is_mostly_open = |tally: Tally| 2 * tally.undetermined > sample.len();
    let simpler = shortlist.into_iter().chain(passed_over).filter(|law| law.properties.len() < best.properties.len());
    let is_firm = |tally: Tally| tally.against_law() <= least.against_law() && !is_mostly_open(tally);
    let law = simpler.filter(|_| misses && is_mostly_open(least)).find(|law| is_firm(tally_of(law))).unwrap_or(best);
    let mut settings = vec![(model.name.into(), Content::Text(law.name.into()), law.name.into())];
    if let Some(terms) = family.terms(law) {
        settings.push(("modes".into(), Content::Number(Number::exact(terms as f64, "")), terms.to_string()));
    }
    let (doubt, merit) = match misses || records.iter().all(|(_, outcome)| verdict(*outcome) != Verdict::Undetermined) {
        true => (format!("the {} model does not suit the data", own.title), "follows them better"),
        false => {
            let merit = if score(law) < score(own) - CLEARLY_BETTER { "fits better" } else { "fits as well" };
            (format!("the data leave the {} model undetermined", own.title), merit)
        }
    };
    let note = Warning::note(Code::Method, format!("the {} model is fitted: {doubt}, and this one {merit}", law.title))
        .remedy(Remedy::set(model.name, law.name))
        .in_methods(format!("The {} model was chosen by AICc, since {doubt}.", law.title));
    Some(Choice { settings, note: Some(note) })
}

/// How many records a law fails, in the order that matters.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Tally {
    misses: usize,
    rough: usize,
    undetermined: usize,
    in_part: usize,
}

impl Tally {
    fn against_law(self) -> [usize; 2] {
        [self.misses, self.rough]
    }

    fn of(verdicts: impl Iterator<Item = Verdict> + Clone) -> Self {
        let count = |wanted: Verdict| verdicts.clone().filter(|own| *own == wanted).count();
        Self {
            misses: count(Verdict::Misses),
            rough: count(Verdict::Rough),
            undetermined: count(Verdict::Undetermined),
            in_part: count(Verdict::SuitsInPart),
        }
    }
}

/// A record with a candidate for each of the family's laws.
struct Rivals<'a> {
    member: Member<'a>,
    rivals: Vec<Candidate>,
}

impl<'a> Rivals<'a> {
    fn of(member: Member<'a>) -> Option<Self> {
        Some(Self { member, rivals: constrained(&member.args, member.task, member.task.rivals.as_ref()?()).ok()? })
    }

    fn those(&self, is_wanted: impl Fn(&Law) -> bool) -> Vec<Vec<Candidate>> {
        vec![self.rivals.iter().filter(|own| own.law.is_some_and(&is_wanted)).cloned().collect()]
    }

    /// Each law's AICc above the best's, on the rows that the best keeps.
    fn ranking(&self, competes: impl Fn(&Law) -> bool) -> Vec<(&'static str, f64)> {
        let members = [self.member];
        let best = Mending::new(&members, self.those(competes), Depth::Values).run();
        best.map_or_else(|_| Vec::new(), |(best, _)| best.ranking)
    }

    /// A law that is to replace an undetermined one `must_be_reached`: a limit that only its form gives is no better,
    /// and nor is a power law that only stands for a spring.
    fn verdict(&self, law: &Law, must_be_reached: bool) -> Verdict {
        // The series has as many terms as this record wants.
        let problems = Some(self.those(|own| own.name == law.name)).filter(|problems| !problems[0].is_empty());
        let fit = |problems| fit_among(&[self.member], problems, Drawing::default(), Depth::Profiles).ok()?.pop()?.ok();
        let outcome = problems.and_then(fit);
        let is_idle = |own: &Warning| own.code == Code::Extrapolation || own.is_on(ELASTIC);
        let is_guessed = outcome.iter().flat_map(|own| &own.warnings).any(is_idle);
        verdict(outcome.as_ref()).max(if must_be_reached && is_guessed {
            Verdict::Undetermined
        } else {
            Verdict::Suits
        })
    }
}

/// The family's series, with the middle one of the numbers of terms that the records take.
fn usual_series(records: &[Rivals], family: &Family) -> Option<&'static Law> {
    let series = |own: &Rivals| own.rivals.iter().filter_map(|own| own.law).find(|law| family.is_series(law));
    let mut laws = Vec::from_iter(records.iter().filter_map(series));
    laws.sort_by_key(|law| law.properties.len());
    laws.get(laws.len() / 2).copied()
}

/// Where no law suits, the measured values lead. They are read at a round point in the middle of what all records cover.
fn reading_point(records: &[First]) -> Option<Choice> {
    const AT: &str = "at";
    let (Member { args, .. }, _) = records.first()?;
    let unit = args.kind.option(AT)?.unit().filter(|_| args.settings.get(AT).is_none())?;
    let ranges = records.iter().filter_map(|(_, outcome)| outcome.as_ref()?.readable);
    let (low, high) = ranges.reduce(|(low, high), (from, to)| (low.max(from), high.min(to)))?;
    let middle = (low * high).sqrt();
    let decade = 10f64.powf(middle.log10().floor());
    let round = [10f64.powf(middle.log10().round()), (middle / decade).round() * decade];
    let at = round.into_iter().find(|at| (low..=high).contains(at) && *at > 0.0)?;
    let shown = display::quantity(at, unit);
    let note =
        Warning::note(Code::Method, format!("no law suits every record, so the measured values are read at {shown}"))
            .remedy(Remedy::ask(AT, "QUANTITY"))
            .in_methods(format!(
                "No law suited every record, so values were read from the measured points at {shown}."
            ));
    Some(Choice { settings: vec![(AT.into(), Content::Number(Number::exact(at, unit)), shown)], note: Some(note) })
}
