//! A table's points, and their coordinates in metres.

use super::clock::clock;
use super::options::{MIN_LIKELIHOOD, POINT, SCALE, SECOND_POINT};
use crate::ingest::Chosen;
use crate::ingest::points::Point;
use crate::ingest::vocabulary::Role;
use crate::ingest::{Layout, points};
use crate::kinds::prelude::*;
use crate::text::label_key;
use crate::units::conversion;

/// What coordinates are read in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Units {
    Metres,
    /// Any one unit, as for an angle.
    Any,
}

/// The names in an option. One text may hold several between commas, unless a point is called so.
pub(crate) fn names_in(view: &TableView, option: &Opt<Vec<String>>) -> Vec<String> {
    match &view.args.optional(option).unwrap_or_default()[..] {
        [text] if text.contains(',') && points::choose(&view.roles(), Some(text), "").is_err() => {
            text.split(',').map(|name| name.trim().into()).collect()
        }
        names => names.into(),
    }
}

/// The points that each get a record, and whether several were asked for.
pub(super) fn chosen_points<'a>(view: &'a TableView) -> Result<(Vec<Point<'a>>, bool)> {
    let (roles, names) = (view.roles(), names_in(view, &POINT));
    let choose = |name: Option<&str>| points::choose(&roles, name, POINT.spec.name);
    // In a long table `point` has already picked the rows of one track.
    let track = roles.find(role::TRACK).ok().flatten().and_then(|track| track.column.label(0));
    let is_picked = names.iter().any(|name| track.as_deref().map(label_key) == Some(label_key(name)));
    Ok(match (points::given_point(&roles)?, &names[..]) {
        (Some(given), _) => (vec![given], false),
        (None, names) if is_picked || names.is_empty() => (vec![choose(None)?], false),
        (None, [name]) if label_key(name) == "all" && choose(Some(name)).is_err() => {
            let all = points::points(&roles)?;
            let are_named = all.len() > 1 || all.iter().all(|point| point.name != "1");
            (all, are_named)
        }
        (None, names) => (names.iter().map(|name| choose(Some(name))).collect::<Result<_>>()?, names.len() > 1),
    })
}

/// The point, and the second point if there is one.
pub(super) fn with_second<'a>(view: &'a TableView, first: &Point<'a>) -> Result<Vec<Point<'a>>> {
    let Some(name) = view.args.optional(&SECOND_POINT) else { return Ok(vec![first.clone()]) };
    let second = points::choose(&view.roles(), Some(&name), SECOND_POINT.spec.name)?;
    if second.names() != first.names() {
        return Err(view.args.fault(&SECOND_POINT, "it does not have the same coordinates as the first point"));
    }
    Ok(vec![first.clone(), second])
}

/// With NaN where the point is missing or unlikely.
pub(super) fn coordinates(
    view: &TableView,
    point: &Point,
    units: Units,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Channel>> {
    let least = view.args.get(&MIN_LIKELIHOOD)?;
    let likelihoods = point.likelihood.as_ref().map(Chosen::bare).transpose()?;
    let in_metres = |(role, chosen): &(Role, Chosen)| {
        let is_length = chosen.unit.as_deref().is_some_and(|unit| conversion(unit, "m").is_ok());
        let needs_no_scale = units == Units::Any && !is_length && view.args.optional(&SCALE).is_none();
        let factor = if needs_no_scale { 1.0 } else { metres_per_unit(view, *role, chosen, warnings)? };
        let is_unlikely = |row: usize| likelihoods.is_some_and(|likelihoods| likelihoods[row] < least);
        let numbers = chosen.bare()?.iter().enumerate();
        let metres = numbers.map(|(row, number)| if is_unlikely(row) { f64::NAN } else { number * factor });
        Ok(Channel::of(*role, metres))
    };
    point.coordinates.iter().map(in_metres).collect()
}

fn metres_per_unit(view: &TableView, role: Role, chosen: &Chosen, warnings: &mut Vec<Warning>) -> Result<f64> {
    let unit = chosen.unit.as_deref().filter(|unit| conversion(unit, "px").is_err());
    match (unit, view.args.optional(&SCALE)) {
        (None, Some(scale)) => Ok(scale),
        (Some(_), None) => Ok(chosen.conversion(role)?.factor),
        (Some(_), Some(scale)) if (chosen.conversion(role)?.factor / scale - 1.0).abs() < 1e-9 => Ok(scale),
        (Some(unit), Some(_)) => Err(view
            .args
            .fault(&SCALE, format!("the file's lengths are already in {unit}"))
            .remedy(format!("Leave it out or, if they are really pixels, add {}.", chosen.entry(role.name, "px")))),
        (None, None) if view.table.layout == Layout::Tracker && chosen.unit.is_none() => {
            let warning = Warning::new(
                Code::AssumedUnit,
                "Tracker writes no units, so its lengths are assumed to be metres",
                "If the video was calibrated in another unit, give it as `scale`, such as \"1 cm\".",
            );
            warnings.extend(Some(warning).filter(|warning| !warnings.contains(warning)));
            Ok(1.0)
        }
        (None, None) => {
            let remedy = format!(
                "For pixels give `scale`, as in --scale \"45 px/mm\". For lengths give their unit, as in {}.",
                chosen.entry(role.name, "mm")
            );
            Err(Error::new(format!("the {} column has no unit of length", role.name))
                .remedy(remedy)
                .at(&view.table.place(Some(chosen.column))))
        }
    }
}

/// The points, or why they, the times or the scale are not known: all at once, since a tracker's file often needs all three.
pub(crate) fn all_faults<'a>(
    view: &'a TableView,
    chosen: Result<Vec<Point<'a>>>,
    units: Units,
) -> Result<Vec<Point<'a>>> {
    let ignored = &mut Vec::new();
    let (timing, any) = (clock(view, ignored).err(), points::points(&view.roles()).unwrap_or_default());
    if chosen.is_ok() && timing.is_none() {
        return chosen;
    }
    let scale =
        chosen.as_ref().unwrap_or(&any).first().and_then(|point| coordinates(view, point, units, ignored).err());
    Err(Error::joined([chosen.err(), timing, scale].into_iter().flatten()))
}
