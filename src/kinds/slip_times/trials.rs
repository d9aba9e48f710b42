//! Reads each trial's time, and whether it ended in a slip.

use crate::ingest::Chosen;
use crate::ingest::vocabulary::is_among;
use crate::ingest::{BOUND_SIGNS, Column, parse_number};
use crate::kinds::prelude::*;
use crate::statistics::survival::Trial;
use crate::text::shorten;

const YES: &str = "1|yes|y|true|ja|oui|wahr|vrai";
const NO: &str = "0|no|n|false|nein|non|falsch|faux";
/// Words that say how a trial ended, whatever their column is called.
const SLIPPED: &str = "slipped|slip|fell|detached|failed";
const HELD: &str = "held|censored|stopped|no slip|did not slip|not slipped|never slipped";

/// Time and, as 1 or 0, whether the trial slipped.
pub(super) fn read(view: &TableView) -> Result<Observed> {
    let (chosen, flags) = (view.roles().require(role::TIME)?, flags(view)?);
    chosen.sound()?;
    check_duration(view, &chosen)?;
    let conversion = chosen.conversion(role::TIME)?;
    let trial = |row: usize| {
        let (time, is_bound) = time(&chosen, row)?;
        let slipped = match &flags {
            _ if is_bound => 0.0,
            None => 1.0,
            Some((flags, means_slipped)) => slipped(flags, *means_slipped, row)?,
        };
        Ok((conversion.apply(time), slipped))
    };
    let (times, slipped) = (0..view.table.rows()).map(trial).collect::<Result<(Vec<f64>, Vec<f64>)>>()?;
    let mut data = view
        .select(vec![Channel::of(role::TIME, times), Channel::of(role::SLIPPED, slipped)])?
        .complete(&[role::TIME, role::SLIPPED]);
    if flags.is_none() && !data[role::SLIPPED].contains(&0.0) {
        data.warnings.extend(unseen_censoring(view, chosen.column, &data[role::TIME]));
    }
    Ok(data)
}

/// Beside a duration, a column called `Time` is often the time of day.
fn check_duration(view: &TableView, chosen: &Chosen) -> Result<()> {
    let is_duration =
        |column: &&Column| is_among(&column.heading.name, "duration|latency|dauer|durée") && !column.is_empty();
    let is_vague =
        is_among(&chosen.column.heading.name, "time|t|zeit|temps") && view.roles().given(role::TIME.name)?.is_none();
    view.table.columns.iter().find(is_duration).filter(|_| is_vague).map_or(Ok(()), |other| {
        let [own, other] = [chosen.column, other].map(|column| column.heading.title());
        let error = view.error(format!("the time to slip could be `{own}` or `{other}`"));
        Err(error.remedy(format!("Choose one, as in --columns \"time={other}\".")))
    })
}

/// The column that says how trials ended, and whether a yes in it means a slip.
fn flags<'a>(view: &'a TableView) -> Result<Option<(Chosen<'a>, bool)>> {
    let roles = view.roles();
    if let Some(censored) = roles.given(role::CENSORED.name)? {
        return Ok(Some((censored, false)));
    }
    match (roles.find(role::SLIPPED)?, roles.find(role::CENSORED)?) {
        (Some(slipped), Some(censored)) if std::ptr::eq(slipped.column, censored.column) => {
            let title = censored.column.heading.title();
            let error = view.error(format!("`{title}` is given as `slipped`, but a yes in it means the opposite"));
            Err(error.remedy("Leave it out of `columns`, and it is read the right way round."))
        }
        (slipped, censored) => Ok(slipped.map(|flags| (flags, true)).or(censored.map(|flags| (flags, false)))),
    }
}

/// The time, and whether it is only a lower bound, as `>300` is.
fn time(chosen: &Chosen, row: usize) -> Result<(f64, bool)> {
    let bound = |word: &str| parse_number(word.strip_prefix(BOUND_SIGNS)?.trim_start_matches('='), None);
    let (time, is_bound) = match chosen.column.word(row) {
        None => (chosen.column.number(row), false),
        Some(word) => (bound(word).ok_or_else(|| chosen.not_a_number(row))?, true),
    };
    if time < 0.0 {
        let error = Error::new("a slip time cannot be negative").remedy("Correct the cell.");
        return Err(error.at(&chosen.table.place_of_row(row, Some(chosen.column))));
    }
    Ok((time, is_bound))
}

fn slipped(flags: &Chosen, means_slipped: bool, row: usize) -> Result<f64> {
    let Some(label) = flags.column.label(row) else { return Ok(f64::NAN) };
    let meanings = [(YES, means_slipped), (NO, !means_slipped), (SLIPPED, true), (HELD, false)];
    // A key drops signs and points, which would make a 1 of −1.
    let is_word = flags.column.word(row).is_some() || [0.0, 1.0].contains(&flags.column.number(row));
    let meaning = meanings.into_iter().find(|(words, _)| is_word && is_among(&label, words));
    meaning.map(|(_, slipped)| f64::from(slipped)).ok_or_else(|| {
        Error::new(format!("`{}` does not say whether the trial slipped", shorten(&label)))
            .remedy("Write 1 or 0, or yes or no.")
            .at(&flags.table.place_of_row(row, Some(flags.column)))
    })
}

/// Signs that some trials were stopped, though nothing that is understood says so.
fn unseen_censoring(view: &TableView, own: &Column, times: &[f64]) -> Option<Warning> {
    /// Real slips hardly tie this often at the very longest time.
    const TIES: usize = 3;
    let group = view.roles().find(role::GROUP).ok().flatten();
    let is_used = |column: &Column| {
        std::ptr::eq(column, own) || group.as_ref().is_some_and(|group| std::ptr::eq(column, group.column))
    };
    let tells = |column: &&Column| {
        let labels = || (0..view.table.rows()).filter_map(|row| column.label(row));
        let is_flag = labels().all(|label| is_among(&label, YES) || is_among(&label, NO))
            && labels().any(|label| is_among(&label, NO));
        is_flag || labels().any(|label| is_among(&label, HELD))
    };
    let (_, longest) = extent(times.iter().copied());
    let ties = times.iter().filter(|time| **time == longest).count();
    let sign = match view.table.columns.iter().filter(|column| !is_used(column)).find(tells) {
        Some(column) => format!("the column `{}` may say otherwise", column.heading.title()),
        None if ties >= TIES && longest > 0.0 => {
            format!("{ties} end at exactly {}, as if the test stopped there", display::quantity(longest, "s"))
        }
        None => return None,
    };
    let advice =
        "Write the time of a trial that held as >300, or name a column as `slipped` or `censored` in `columns`.";
    Some(Warning::new(Code::Censoring, format!("every trial is taken as slipped, but {sign}"), advice))
}

pub(super) fn as_trials(times: &[f64], slipped: &[f64]) -> Vec<Trial> {
    times.iter().zip(slipped).map(|(&time, &slipped)| Trial { time, slipped: slipped == 1.0 }).collect()
}
