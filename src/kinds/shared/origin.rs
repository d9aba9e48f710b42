//! Where time and strain count from: the moment at which the load came on.

use crate::kinds::prelude::*;
use crate::protocol::step_clock;
use crate::signal::noise::noise;
use crate::statistics::maximum;

/// The clock that starts with the step, if the table has one.
pub(crate) fn clock(view: &TableView) -> Result<Channel> {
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
pub(crate) fn count_from_loading(view: &TableView, excerpt: &Excerpt, data: &mut Observed) -> bool {
    /// A clock that is this many samples on at the first of them did not start with the stress.
    const LATE: f64 = 20.0;
    let start = view.test.places(excerpt.first()).start;
    let strains = &mut data[role::STRAIN];
    let (first, noise) = (strains.iter().copied().find(|strain| strain.is_finite()).unwrap_or(0.0), noise(strains));
    // An instrument may count the strain on from the steps before.
    let carried = before(view, start, role::STRAIN)
        .filter(|carried| (first - carried).abs() < first.abs() && carried.abs() > 4.0 * noise);
    carried.into_iter().for_each(|carried| strains.iter_mut().for_each(|strain| *strain -= carried));
    in_order(data);
    let times = &mut data[role::TIME];
    let last = maximum(times.iter().copied());
    let mut known = times.iter().copied().filter(|time| time.is_finite());
    let Some((first, second)) = known.next().zip(known.next()) else { return false };
    let previous =
        before(view, start, role::TIME).filter(|previous| (0.0..LATE * (second - first)).contains(&(first - previous)));
    let is_late = first > LATE * (second - first) && first > 0.2 * (last - first);
    let origin = previous.or(is_late.then_some(2.0 * first - second)).unwrap_or(0.0);
    times.iter_mut().for_each(|time| *time -= origin);
    if is_late && previous.is_none() {
        let finding = format!(
            "the record starts late, at {}, so the load is assumed to start one sample before",
            display::quantity(first, "s")
        );
        data.warnings.push(Warning::new(
            Code::TimesAdjusted,
            finding,
            "Export the step's own time, or name it in `columns`.",
        ));
    } else if origin != 0.0 {
        let finding =
            format!("time counts from the start of the loading, at {} in the file", display::quantity(origin, "s"));
        data.warnings.push(Warning::note(Code::TimesAdjusted, finding));
    }
    previous.is_some() && excerpt.first().stretches[0].rows.start > 0
}

/// Carries on a clock that starts again with each interval, and sorts rows that have only changed places.
pub(crate) fn in_order(data: &mut Observed) {
    data.keep_sound(&[role::TIME], &[]);
    let times = &mut data[role::TIME];
    let known: Vec<usize> = (0..times.len()).filter(|&row| times[row].is_finite()).collect();
    let starts_again = |rows: &[usize; 3]| {
        let [before, own, after] = rows.map(|row| times[row]);
        own < after && after < before
    };
    let mut restarts: Vec<(usize, f64)> =
        known.array_windows().filter(|rows| starts_again(rows)).map(|&[before, row, _]| (row, times[before])).collect();
    if 10 * restarts.len() > known.len() {
        restarts.clear();
    }
    let (mut restarts, mut carried) = (restarts.into_iter().peekable(), 0.0);
    for (row, time) in times.iter_mut().enumerate() {
        carried += restarts.next_if(|(start, _)| *start == row).map_or(0.0, |(_, reached)| reached);
        *time += carried;
    }
    if let Some(&[_, row]) = known.array_windows().find(|&&[before, row]| times[row] < times[before]) {
        let finding = format!("the rows were out of time order from line {}, and have been sorted", data.lines[row]);
        data.warnings.push(Warning::note(Code::TimesAdjusted, finding));
        *data = std::mem::take(data).sorted_by(role::TIME);
    }
}
