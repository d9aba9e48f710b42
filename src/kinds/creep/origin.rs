//! Where time and strain count from: the moment at which the stress came on.

use crate::kinds::prelude::*;
use crate::protocol::step_clock;
use crate::signal::noise::noise;

/// The clock that starts with the step, if the table has one.
pub(super) fn clock(view: &TableView) -> Result<Channel> {
    step_clock(&view.roles())
        .map_or_else(|| view.channel(role::TIME), |chosen| Ok(Channel::of(role::TIME, chosen.in_si(role::TIME)?)))
}

/// The last reading before a place in the test.
fn before(view: &TableView, place: usize, role: role::Role) -> Option<f64> {
    let (table, row) = view.test.locate(place.checked_sub(1)?);
    let earlier = TableView::new(view.test, table, view.args);
    let roles = earlier.roles();
    let chosen = step_clock(&roles).filter(|_| role == role::TIME).or_else(|| roles.find(role).ok()?)?;
    Some(chosen.conversion(role).ok()?.apply(chosen.column.number(row))).filter(|number| number.is_finite())
}

/// Counts time and strain from the start of the excerpt. Returns whether the sample rested until the row before it.
pub(super) fn count_from_loading(view: &TableView, excerpt: &Excerpt, data: &mut Observed) -> bool {
    /// A clock that is this many samples on at the first of them did not start with the stress.
    const LATE: f64 = 20.0;
    let start = view.test.places(excerpt.first()).start;
    let strains = &mut data[role::STRAIN];
    let (first, noise) = (strains.iter().copied().find(|strain| strain.is_finite()).unwrap_or(0.0), noise(strains));
    // An instrument may count the strain on from the steps before.
    let carried = before(view, start, role::STRAIN)
        .filter(|carried| (first - carried).abs() < first.abs() && carried.abs() > 4.0 * noise);
    carried.into_iter().for_each(|carried| strains.iter_mut().for_each(|strain| *strain -= carried));
    let times = &mut data[role::TIME];
    let (mut carried, mut last) = (0.0, f64::NEG_INFINITY);
    for time in times.iter_mut().filter(|time| time.is_finite()) {
        carried = if *time + carried < last { last } else { carried };
        *time += carried;
        last = *time;
    }
    let mut known = times.iter().copied().filter(|time| time.is_finite());
    let Some((first, second)) = known.next().zip(known.next()) else { return false };
    let previous =
        before(view, start, role::TIME).filter(|previous| (0.0..LATE * (second - first)).contains(&(first - previous)));
    let is_late = first > LATE * (second - first) && first > 0.2 * (last - first);
    let origin = previous.or(is_late.then_some(2.0 * first - second)).unwrap_or(0.0);
    times.iter_mut().for_each(|time| *time -= origin);
    if is_late && previous.is_none() {
        let finding = format!(
            "the record starts late, at {}, so the stress is assumed to start one sample before",
            display::quantity(first, "s")
        );
        data.warnings.push(Warning::new(
            Code::TimesAdjusted,
            finding,
            "Export the step's own time, or name it in `columns`.",
        ));
    } else if origin != 0.0 {
        let finding =
            format!("time counts from the start of the creep, at {} in the file", display::quantity(origin, "s"));
        data.warnings.push(Warning::note(Code::TimesAdjusted, finding));
    }
    previous.is_some() && excerpt.first().stretches[0].rows.start > 0
}
