//! How a kind gets from the phases that start in its table to its records.

use super::excerpt::Excerpt;
use super::kind::FoundRecord;
use super::view::View;
use crate::error::Result;
use crate::grouping::grouped;
use crate::options::{Level, Opt};
use crate::outcome::{Code, Warning};
use crate::protocol::Phase;
use crate::recording::{Observed, left_out};
use crate::remedy::Remedy;
use crate::role::{Role, TIME};
use crate::text::{counted, list};
use std::collections::HashMap;

/// An excerpt with its numbers.
pub(crate) type Portion<'a> = (&'a Excerpt, Result<Observed>);

impl<'a> View<'a> {
    /// Each excerpt with its rows of the channels that `read` takes from a table, before `range`.
    pub(crate) fn gather(&self, read: impl Fn(&View) -> Result<Observed>) -> Result<Vec<(&'a Excerpt, Observed)>> {
        let sets = Vec::from_iter(self.excerpts.iter().map(|excerpt| &excerpt.phases[..]));
        Ok(self.excerpts.iter().zip(self.gather_phases(&sets, read)?).collect())
    }

    /// The same for any sets of the test's phases.
    pub(crate) fn gather_phases(
        &self,
        sets: &[&[Phase]],
        read: impl Fn(&View) -> Result<Observed>,
    ) -> Result<Vec<Observed>> {
        let mut tables: HashMap<usize, Observed> = HashMap::new();
        for stretch in sets.iter().copied().flatten().flat_map(|phase| &phase.stretches) {
            if let std::collections::hash_map::Entry::Vacant(entry) = tables.entry(stretch.table) {
                entry.insert(read(&self.beside(stretch.table))?);
            }
        }
        let rows_of = |phases: &&[Phase]| {
            let stretches = phases.iter().flat_map(|phase| &phase.stretches);
            let parts = stretches.map(|stretch| tables[&stretch.table].pick(&Vec::from_iter(stretch.rows.clone())));
            parts.reduce(Observed::followed_by).unwrap_or_default()
        };
        Ok(sets.iter().map(rows_of).collect())
    }

    /// Those that start in its table.
    pub(crate) fn excerpts(&self) -> &'a [Excerpt] {
        self.excerpts
    }

    /// Within `range`. An excerpt that it leaves no rows of is passed over, unless all are.
    pub(crate) fn ranged(&self, gathered: Vec<(&'a Excerpt, Observed)>) -> Vec<Portion<'a>> {
        let mut portions: Vec<Portion> =
            gathered.into_iter().map(|(excerpt, data)| (excerpt, self.within_range(data))).collect();
        if portions.iter().any(|(_, data)| data.is_ok()) {
            portions.retain(|(_, data)| data.is_ok());
        } else {
            portions.truncate(1);
        }
        portions
    }

    /// Each excerpt's rows of the roles, before `range`.
    pub(crate) fn gathered(&self, roles: &[Role]) -> Result<Vec<(&'a Excerpt, Observed)>> {
        self.gather(|view| view.observe(view.channels(roles)?))
    }

    /// The rows of any phase of the test, whatever `range` says.
    pub(crate) fn rows_of(&self, phase: &Phase, roles: &[Role]) -> Result<Observed> {
        self.recording.read(&phase.stretches, roles, self.part.options())
    }

    /// Those of the gathered excerpts that the option `cycle` asks for: at each site one, or all that count.
    pub(crate) fn cycles(&self, mut gathered: Vec<(&'a Excerpt, Observed)>, option: &Opt<usize>) -> Vec<Portion<'a>> {
        /// Fewer rows within `range` are the edge of a ramp that it was meant to leave out.
        const LEAST_ROWS: usize = 5;
        let (wanted, is_default) = (self.args.optional(option), self.args.level(option) <= Some(Level::Default));
        gathered.retain(|(excerpt, _)| excerpt.cycle.is_some());
        let mut chosen = Vec::new();
        for (_, at_site) in grouped(gathered, |(excerpt, _)| excerpt.site()) {
            let mut ranged: Vec<(bool, Portion)> = Vec::new();
            for (excerpt, data) in at_site {
                let (least, data) = (data.rows().min(LEAST_ROWS), self.within_range(data));
                ranged.push((data.as_ref().is_ok_and(|data| data.rows() >= least), (excerpt, data)));
            }
            let (has_any, mut outside) = (ranged.iter().any(|(is_inside, _)| *is_inside), 0);
            let all_outside = if has_any { ranged.iter().filter(|(is_inside, _)| !is_inside).count() } else { 0 };
            for (is_inside, (excerpt, mut data)) in ranged {
                if has_any && !is_inside {
                    outside += 1;
                    continue;
                }
                let (number, count) =
                    excerpt.cycle.map_or((1, 1), |(number, count)| (number - outside, count - all_outside));
                match wanted.filter(|_| !(is_default && excerpt.is_picked)) {
                    Some(wanted) if number != wanted.min(count) => continue,
                    Some(wanted) if wanted > count => {
                        data = Err(self.args.fault(option, format!("the record has only {}", counted(count, "cycle"))))
                    }
                    Some(_) => data.iter_mut().for_each(|data| data.warnings.extend(passed_over(number, count))),
                    None => {}
                }
                chosen.push((excerpt, data));
            }
        }
        chosen
    }

    /// A record for each portion, named by what tells it from the others.
    pub(crate) fn records(
        &self,
        mut portions: Vec<Portion>,
        work: impl Fn(&Excerpt, Observed) -> Result<FoundRecord>,
    ) -> Result<Vec<FoundRecord>> {
        let excerpts: Vec<&Excerpt> = portions.iter().map(|(excerpt, _)| *excerpt).collect();
        if let Some((_, Ok(data))) = portions.first_mut() {
            data.warnings.extend(self.rows_elsewhere(&excerpts));
        }
        let record = |((excerpt, data), name): (Portion, Option<String>)| {
            let clock = data.as_ref().ok().and_then(first_time);
            let found = data.and_then(|mut data| {
                data.warnings.splice(0..0, excerpt.warnings.iter().cloned());
                work(excerpt, data)
            });
            let found = found.unwrap_or_else(|error| FoundRecord::new(None, Err(error)));
            FoundRecord {
                name: found.name.or(name),
                labels: [excerpt.first().labels(), found.labels.clone()].concat(),
                temperature: excerpt.first().held_temperature(),
                clock,
                ..found
            }
        };
        Ok(portions.into_iter().zip(names(&excerpts)).map(record).collect())
    }

    /// The note that counts the rows of this table that are in none of the excerpts.
    fn rows_elsewhere(&self, excerpts: &[&Excerpt]) -> Option<Warning> {
        let mut is_taken = vec![false; self.part.rows()];
        let stretches =
            excerpts.iter().flat_map(|excerpt| excerpt.stretches()).filter(|stretch| stretch.table == self.index);
        stretches.for_each(|stretch| is_taken[stretch.rows.clone()].fill(true));
        Some(Warning { is_note: true, ..left_out(self.elsewhere, self.part.lines(), &is_taken)? })
    }
}

/// The place and the time of the first row that has one.
fn first_time(data: &Observed) -> Option<(usize, f64)> {
    let times = data.has(TIME).then(|| &data[TIME])?;
    data.places.iter().zip(times).find(|(_, time)| time.is_finite()).map(|(place, time)| (*place as usize, *time))
}

/// The note that only one of several cycles is used.
pub(crate) fn passed_over(number: usize, count: usize) -> Option<Warning> {
    let others = list((1..=count).filter(|other| *other != number).map(|other| other.to_string()));
    let finding = format!("cycle {number} of {count} is used, and passed over: {others}");
    let advice = "Choose another with `cycle`, or each with cycle = \"all\".".into();
    (count > 1).then(|| Warning { advice, ..Warning::note(Code::Method, finding) }.remedy(Remedy::set("cycle", "all")))
}

/// As `25 °C`, `up 2` or `site 2 cycle 1`.
fn names(excerpts: &[&Excerpt]) -> Vec<Option<String>> {
    let distinct = |key: &dyn Fn(&Excerpt) -> Option<String>| grouped(excerpts, |excerpt| key(excerpt)).len();
    let temperatures = distinct(&|excerpt| excerpt.first().temperature());
    let sites: Vec<Option<usize>> =
        grouped(excerpts, |excerpt| excerpt.site()).into_iter().map(|(site, _)| site).collect();
    let stem = |excerpt: &Excerpt| {
        let parts = [
            excerpt.first().temperature().filter(|_| temperatures > 1),
            excerpt.first().direction.filter(|_| temperatures < excerpts.len()).map(str::to_string),
            (sites.len() > 1).then(|| format!("site {}", 1 + sites.partition_point(|site| *site < excerpt.site()))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let mut names = vec![None; excerpts.len()];
    for (stem, alike) in grouped(0..excerpts.len(), |&index| stem(excerpts[index])) {
        for (&index, repeat) in alike.iter().zip(1..) {
            let phase = excerpts[index].first();
            let name = match (phase.direction, phase.cycle) {
                _ if alike.len() == 1 => stem.clone(),
                (Some(_), _) => format!("{stem} {repeat}"),
                (None, Some(cycle)) => format!("{stem} cycle {cycle}"),
                (None, None) => format!("{stem} phase {}", phase.number),
            };
            names[index] = Some(name.trim().to_string()).filter(|name| !name.is_empty());
        }
    }
    names
}
