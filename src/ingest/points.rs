//! The tracked points in a table, and the columns of each.

use super::chosen::Chosen;
use super::roles::Roles;
use super::vocabulary::{LIKELIHOOD, Role, X, Y, Z};
use super::{Column, vocabulary};
use crate::error::{Error, Result};
use crate::text::{label_key, list};

pub(crate) const COORDINATES: [Role; 3] = [X, Y, Z];
/// What trackers derive from a position, and also label by x and y.
const DERIVED: &str = "v|a|p|f|pixel|vel|velocity|speed|acc|accel|acceleration|force|momentum|error|offset|residual";

#[derive(Clone)]
pub(crate) struct Point<'a> {
    pub(crate) name: String,
    pub(crate) coordinates: Vec<(Role, Chosen<'a>)>,
    pub(crate) likelihood: Option<Chosen<'a>>,
}

impl Point<'_> {
    /// Of its coordinates.
    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.coordinates.iter().map(|(role, _)| role.name).collect()
    }
}

/// The point and the role in a heading such as `x` under an owner, `snout.x`, `pt1_cam1_X`, `x_snout` or `X 2`.
pub(crate) fn point_and_role(column: &Column) -> Option<(String, Role)> {
    const SEPARATORS: [char; 5] = ['.', '_', ' ', '/', '-'];
    let heading = &column.heading;
    let name = heading.name.as_str();
    let role_of = |word: &str| {
        let coordinate = COORDINATES.into_iter().find(|role| word.eq_ignore_ascii_case(role.name));
        coordinate
            .or_else(|| vocabulary::roles_of(word).iter().any(|(role, _)| *role == LIKELIHOOD).then_some(LIKELIHOOD))
    };
    let (point, role) = role_of(name)
        .map(|role| ("", role))
        .or_else(|| name.rsplit_once(SEPARATORS).and_then(|(point, word)| Some((point, role_of(word)?))))
        .or_else(|| {
            // DLTdv's image coordinates.
            let (point, word) = name.rsplit_once('_').filter(|(point, _)| point.to_lowercase().contains("_cam"))?;
            [("u", X), ("v", Y)]
                .into_iter()
                .find(|(letter, _)| word.eq_ignore_ascii_case(letter))
                .map(|(_, role)| (point, role))
        })
        .or_else(|| name.split_once(SEPARATORS).and_then(|(word, point)| Some((point, role_of(word)?))))
        .or_else(|| {
            name.split_at_checked(1)
                .filter(|(_, number)| number.parse::<u32>().is_ok())
                .and_then(|(word, number)| Some((number, role_of(word)?)))
        })?;
    let point =
        if vocabulary::is_among(point, "position|pos|coordinate") { "" } else { point.trim_matches(['{', '}', ' ']) };
    let is_derived = DERIVED.split('|').any(|word| {
        point.split(' ').next().is_some_and(|first| first == word || word.len() > 1 && first.eq_ignore_ascii_case(word))
    });
    let parts: Vec<&str> =
        heading.owner.as_deref().into_iter().chain([point]).filter(|part| !part.is_empty()).collect();
    (!is_derived).then(|| (parts.join("/"), role))
}

/// Every point with a coordinate, in the order of the columns.
pub(crate) fn points<'a>(roles: &Roles<'a>) -> Result<Vec<Point<'a>>> {
    let mut points: Vec<Point> = Vec::new();
    let mut indices = std::collections::HashMap::new();
    // A coordinate whose cells are mostly unreadable is reported, since without it the path would be another.
    let may_be_coordinate = |column: &&Column| {
        !column.is_text() || column.heading.unit.is_some() || column.numbers.iter().any(|number| number.is_finite())
    };
    for column in roles.table.columns.iter().filter(may_be_coordinate) {
        let chosen = Chosen::new(roles.table, column);
        let Some((mut name, role)) = point_and_role(column).filter(|(_, role)| chosen.may_be(*role)) else { continue };
        if indices.get(&name).is_some_and(|&index: &usize| {
            points[index].coordinates.iter().any(|(known, other)| *known == role && other.unit == chosen.unit)
        }) {
            // The same name again, with nothing to say whose it is.
            indices.remove(&name);
        }
        let index = *indices.entry(name.clone()).or_insert(points.len());
        if index == points.len() {
            if name.is_empty() || points.iter().any(|point| point.name == name) {
                name = (index + 1).to_string();
            }
            points.push(Point { name, coordinates: Vec::new(), likelihood: None });
        }
        match role {
            LIKELIHOOD => points[index].likelihood = Some(chosen),
            _ if points[index].coordinates.iter().any(|(known, _)| *known == role) => {}
            _ => points[index].coordinates.push((role, chosen)),
        }
    }
    points.retain(|point| point.coordinates.iter().any(|(_, chosen)| !chosen.column.is_empty()));
    for point in &mut points {
        point.coordinates.retain(|(_, chosen)| !chosen.column.is_empty());
        point.coordinates.sort_by_key(|(role, _)| role.name);
    }
    if points.is_empty()
        && let Some(chosen) = roles.find(X)?
    {
        points.push(Point { name: chosen.column.heading.title(), coordinates: vec![(X, chosen)], likelihood: None });
    }
    Ok(points)
}

/// The point made of the coordinates that `columns` names, if it names any.
pub(crate) fn given_point<'a>(roles: &Roles<'a>) -> Result<Option<Point<'a>>> {
    let mut coordinates = Vec::new();
    for role in COORDINATES {
        coordinates.extend(roles.given(role.name)?.map(|chosen| (role, chosen)));
    }
    let Some((role, first)) = coordinates.first() else { return Ok(None) };
    let own = point_and_role(first.column);
    let sibling = |wanted: Role| {
        let name = &own.as_ref().filter(|(_, own_role)| own_role == role)?.0;
        let column = roles
            .table
            .columns
            .iter()
            .find(|column| !column.is_empty() && point_and_role(column) == Some((name.clone(), wanted)))?;
        Some(Chosen::new(roles.table, column))
    };
    let likelihood = roles.given(LIKELIHOOD.name)?.or_else(|| sibling(LIKELIHOOD));
    Ok(Some(Point { name: first.column.heading.title(), coordinates, likelihood }))
}

/// The point of this name, or of this part of its name. Without a name there must be only one.
pub(crate) fn choose<'a>(roles: &Roles<'a>, wanted: Option<&str>, option: &str) -> Result<Point<'a>> {
    let all = points(roles)?;
    let names = || all.iter().map(|point| &point.name);
    let matching = |test: &dyn Fn(&str, &str) -> bool| -> Vec<&Point> {
        all.iter()
            .filter(|point| wanted.is_none_or(|wanted| test(&label_key(&point.name), &label_key(wanted))))
            .collect()
    };
    let mut found = matching(&|name, wanted| name == wanted);
    if found.is_empty() {
        found = matching(&|name, wanted| {
            name.split('/').any(|part| part == wanted)
                || name.strip_prefix(wanted).is_some_and(|rest| rest.starts_with("_cam"))
        });
    }
    match (&found[..], wanted) {
        ([point], _) => Ok((*point).clone()),
        ([], None) => Err(roles.missing(X)),
        ([], Some(wanted)) => Err(Error::unknown("point", wanted, names()).about(option).at(&roles.table.place(None))),
        (several, _) => {
            let error =
                Error::new(format!("the table has several points: {}", list(several.iter().map(|point| &point.name))));
            Err(error.remedy(format!("Choose one with `{option}`.")).at(&roles.table.place(None)))
        }
    }
}
