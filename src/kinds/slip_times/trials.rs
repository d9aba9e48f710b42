//! Reads each trial's time, and whether it ended in a slip.

use crate::kinds::prelude::*;
use crate::spelling::is_among;
use crate::statistics::survival::Trial;
use crate::text::shorten;

const YES: &str = "1|yes|y|true|ja|oui|wahr|vrai";
const NO: &str = "0|no|n|false|nein|non|falsch|faux";
/// Words that say how a trial ended, whatever their column is called.
const SLIPPED: &str = "slipped|slip|fell|detached|failed";
const HELD: &str = "held|censored|stopped|no slip|did not slip|not slipped|never slipped";

/// Time and, as 1 or 0, whether the trial slipped.
pub(super) fn read(view: &View) -> Result<Observed> {
    let (chosen, flags) = (view.part.require(role::TIME)?, flags(view)?);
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
    let (times, slipped) = (0..view.part.rows()).map(trial).collect::<Result<(Vec<f64>, Vec<f64>)>>()?;
    let mut data = view
        .select(vec![Channel::of(role::TIME, times), Channel::of(role::SLIPPED, slipped)])?
        .complete(&[role::TIME, role::SLIPPED]);
    if flags.is_none() && !data[role::SLIPPED].contains(&0.0) {
        data.warnings.extend(unseen_censoring(view, &chosen, &data[role::TIME]));
    }
    Ok(data)
}

/// Beside a duration, a column called `Time` is often the time of day.
fn check_duration(view: &View, chosen: &ColumnView) -> Result<()> {
    let is_duration =
        |column: &ColumnView| is_among(column.name(), "duration|latency|dauer|durée") && !column.is_empty();
    let is_vague = is_among(chosen.name(), "time|t|zeit|temps") && !view.part.is_given(role::TIME);
    view.part.columns().find(is_duration).filter(|_| is_vague).map_or(Ok(()), |other| {
        let error = view.error(format!("the time to slip could be `{}` or `{}`", chosen.title(), other.title()));
        Err(error.advice("Choose one in `columns`.").remedy(Remedy::ask("columns.time", "NAME")))
    })
}

/// The column that says how trials ended, and whether a yes in it means a slip.
fn flags(view: &View) -> Result<Option<(ColumnView, bool)>> {
    let roles = &view.part;
    if let Some(censored) = roles.given(role::CENSORED.name)? {
        return Ok(Some((censored, false)));
    }
    match (roles.find(role::SLIPPED)?, roles.find(role::CENSORED)?) {
        (Some(slipped), Some(censored)) if slipped == censored => {
            let title = censored.title();
            let error = view.error(format!("`{title}` is given as `slipped`, but a yes in it means the opposite"));
            Err(error.advice("Leave it out of `columns`, and it is read the right way round."))
        }
        (slipped, censored) => Ok(slipped.map(|flags| (flags, true)).or(censored.map(|flags| (flags, false)))),
    }
}

/// The time, and whether it is only a lower bound, as `>300` is.
fn time(chosen: &ColumnView, row: usize) -> Result<(f64, bool)> {
    let (time, is_bound) = chosen.number_or_bound(row)?;
    if time < 0.0 {
        let error = Error::new("a slip time cannot be negative").advice("Correct the cell.");
        return Err(error.at(&chosen.place_of_row(row)));
    }
    Ok((time, is_bound))
}

fn slipped(flags: &ColumnView, means_slipped: bool, row: usize) -> Result<f64> {
    let Some(label) = flags.label(row) else { return Ok(f64::NAN) };
    let meanings = [(YES, means_slipped), (NO, !means_slipped), (SLIPPED, true), (HELD, false)];
    // A key drops signs and points, which would make a 1 of −1.
    let is_word = !flags.number_or_bound(row).is_ok_and(|(number, _)| number != 0.0 && number != 1.0);
    let meaning = meanings.into_iter().find(|(words, _)| is_word && is_among(&label, words));
    meaning.map(|(_, slipped)| f64::from(slipped)).ok_or_else(|| {
        Error::new(format!("`{}` does not say whether the trial slipped", shorten(&label)))
            .advice("Write 1 or 0, or yes or no.")
            .at(&flags.place_of_row(row))
    })
}

/// Signs that some trials were stopped, though nothing that is understood says so.
fn unseen_censoring(view: &View, own: &ColumnView, times: &[f64]) -> Option<Warning> {
    /// Real slips hardly tie this often at the very longest time.
    const TIES: usize = 3;
    let group = view.part.find(role::GROUP).ok().flatten();
    let is_used = |column: &ColumnView| column == own || Some(column) == group.as_ref();
    let tells = |column: &ColumnView| {
        let labels = || (0..view.part.rows()).filter_map(|row| column.label(row));
        let is_flag = labels().all(|label| is_among(&label, YES) || is_among(&label, NO))
            && labels().any(|label| is_among(&label, NO));
        is_flag || labels().any(|label| is_among(&label, HELD))
    };
    let (_, longest) = extent(times.iter().copied());
    let ties = times.iter().filter(|time| **time == longest).count();
    let sign = match view.part.columns().filter(|column| !is_used(column)).find(tells) {
        Some(column) => format!("the column `{}` may say otherwise", column.title()),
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
