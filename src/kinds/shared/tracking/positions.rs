//! Which of a part's points are followed.

use super::options::{ALIGN, SECOND_POINT};
use super::smoother::Smoothing;
use crate::kinds::prelude::*;
use crate::options::tracking::POINT;
use crate::recording::{Footage, Point, Sighting, Units, Wanted};
use crate::signal::smoothing::Smoother;
use crate::text::{label_key, list};

/// The names in an option. One text may hold several between commas, unless a point is called so.
pub(super) fn names_in(view: &View, option: &Opt<Vec<String>>) -> Vec<String> {
    match &view.args.optional(option).unwrap_or_default()[..] {
        [text] if text.contains(',') && view.part.point(Some(text), "").is_err() => {
            text.split(',').map(|name| name.trim().into()).collect()
        }
        names => names.into(),
    }
}

/// The points that each get a record, and whether several were asked for.
pub(super) fn chosen_points(view: &View) -> Result<(Vec<Point>, bool)> {
    let (roles, names) = (&view.part, names_in(view, &POINT));
    let choose = |name: Option<&str>| roles.point(name, POINT.spec.name);
    // In a long table `point` has already picked the rows of one track.
    let track = roles.find(role::TRACK).ok().flatten().and_then(|track| track.label(0));
    let labels = Vec::from_iter(
        view.recording.label.iter().flat_map(|label| label.split('/')).chain(track.as_deref()).map(label_key),
    );
    let is_picked = names.iter().any(|name| labels.contains(&label_key(name)));
    Ok(match (roles.given_point()?, &names[..]) {
        (Some(given), _) => (vec![given], false),
        (None, names) if is_picked || names.is_empty() => (vec![choose(None)?], false),
        (None, [name]) if label_key(name) == "all" && choose(Some(name)).is_err() => {
            let all = roles.all_points()?;
            let are_named = all.len() > 1 || all.iter().all(|point| point.name != "1");
            (all, are_named)
        }
        (None, names) => (names.iter().map(|name| choose(Some(name))).collect::<Result<_>>()?, names.len() > 1),
    })
}

/// The point, and the second point if there is one.
pub(super) fn with_second(view: &View, first: &Point) -> Result<Vec<Point>> {
    let Some(name) = view.args.optional(&SECOND_POINT) else { return Ok(vec![first.clone()]) };
    let second = view.part.point(Some(&name), SECOND_POINT.spec.name)?;
    if second.names() != first.names() {
        return Err(view.args.fault(&SECOND_POINT, "it does not have the same coordinates as the first point"));
    }
    Ok(vec![first.clone(), second])
}

/// Fails with all that the times and the scale lack.
fn lacks(view: &View, point: Option<&Point>, units: Units) -> Result<()> {
    let scale = point.and_then(|point| view.part.coordinates(point, units).err());
    Error::gather(view.part.track_times(&mut Vec::new()).err().into_iter().chain(scale))
}

/// The points, or why they, the times or the scale are not known: all at once, since a tracker's file often needs all three.
pub(super) fn all_faults(view: &View, chosen: Result<Vec<Point>>, units: Units) -> Result<Vec<Point>> {
    if chosen.is_ok() && view.part.track_times(&mut Vec::new()).is_ok() {
        return chosen;
    }
    let any = view.part.points().unwrap_or_default();
    let lacking = lacks(view, chosen.as_ref().unwrap_or(&any).first(), units).err();
    Err(Error::joined(chosen.err().into_iter().chain(lacking)))
}

/// The points in the rows that the step asks for. It will hold as much as so many `copies` of their paths.
pub(super) fn footage(
    view: &View,
    smoothing: &Smoothing,
    (points, units): (&[Point], Units),
    copies: usize,
) -> Result<(Footage, Vec<Sighting>)> {
    let copies = if smoothing.smoother == Smoother::Adaptive { 2 * copies } else { copies };
    let (wanted, mut warnings) = (Wanted { points, units, window: smoothing.size, copies }, smoothing.notes.clone());
    let channels = wanted.channels(&view.part, &mut warnings)?;
    let mut data =
        if view.args.optional(&ALIGN).is_some() { view.select_at_any_time(channels) } else { view.select(channels) }?;
    data.warnings.splice(0..0, warnings);
    Footage::new(&view.part, view.recording.place(view.index, 0), data, wanted)
}

pub(super) fn draft(view: &View) -> Vec<DraftLine> {
    let points = view.part.points().unwrap_or_default();
    let asked = lacks(view, points.first(), Units::Metres).err().map(|error| error.whole_remedy()).unwrap_or_default();
    let choice = points.get(1).map(|_| {
        let what = format!("the point, one of {}", list(points.iter().map(|point| &point.name)));
        DraftLine::FillIn(what, vec![(POINT.spec.name, points[0].name.clone())])
    });
    let others = [
        ("frame_rate", "the camera's frame rate", "500 Hz"),
        ("scale", "pixels per length, or the length of the file's unit", "45 px/mm"),
    ];
    let others = others.into_iter().filter(|(option, ..)| asked.changes.iter().any(|change| change.option == *option));
    choice
        .into_iter()
        .chain(others.map(|(option, what, example)| DraftLine::FillIn(what.into(), vec![(option, example.into())])))
        .collect()
}
