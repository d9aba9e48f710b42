//! A table's points, and their coordinates in metres.

use super::clock::clock;
use super::options::{MIN_LIKELIHOOD, POINT, SCALE, SECOND_POINT};
use crate::ingest::points::Point;
use crate::ingest::roles::Chosen;
use crate::ingest::vocabulary::Role;
use crate::ingest::{Layout, points};
use crate::kinds::prelude::*;
use crate::units::conversion;

pub(super) fn chosen_points<'a>(view: &'a TableView) -> Result<(Point<'a>, Option<Point<'a>>)> {
    let (roles, args) = (view.roles(), &view.args);
    // In a long table `point` has already picked the rows of one track.
    let names_track = |wanted: &String| {
        roles
            .find(role::TRACK)
            .ok()
            .flatten()
            .and_then(|track| track.column.label(0))
            .is_some_and(|label| label.eq_ignore_ascii_case(wanted))
    };
    let wanted = args.optional(&POINT).filter(|wanted| !names_track(wanted));
    let first =
        points::given_point(&roles)?.map_or_else(|| points::choose(&roles, wanted.as_deref(), POINT.spec.name), Ok)?;
    let second = args
        .optional(&SECOND_POINT)
        .map(|wanted| points::choose(&roles, Some(&wanted), SECOND_POINT.spec.name))
        .transpose()?;
    let has_same_roles = |second: &Point| {
        second.coordinates.iter().map(|(role, _)| role).eq(first.coordinates.iter().map(|(role, _)| role))
    };
    match &second {
        Some(second) if !has_same_roles(second) => {
            Err(args.fault(&SECOND_POINT, "it does not have the same coordinates as the first point"))
        }
        _ => Ok((first, second)),
    }
}

/// In metres, with NaN where the point is missing or unlikely.
pub(super) fn coordinates(view: &TableView, point: &Point, warnings: &mut Vec<Warning>) -> Result<Vec<Channel>> {
    let least = view.args.get(&MIN_LIKELIHOOD)?;
    let likelihoods = point.likelihood.as_ref().map(Chosen::bare).transpose()?;
    let in_metres = |(role, chosen): &(Role, Chosen)| {
        let factor = metres_per_unit(view, *role, chosen, warnings)?;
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

/// Why the point, the times or the scale are not known, all at once, since a tracker's file often needs all three.
pub(super) fn all_faults(view: &TableView) -> Error {
    let any_point = points::points(&view.roles()).unwrap_or_default().into_iter().next();
    let (chosen, ignored) = (chosen_points(view), &mut Vec::new());
    let point = chosen.as_ref().ok().map(|(first, _)| first).or(any_point.as_ref());
    let scale = point.and_then(|point| coordinates(view, point, ignored).err());
    Error::joined([chosen.err(), clock(view, ignored).err(), scale].into_iter().flatten())
}
