//! The tracked points in a table, and the columns of each.

use crate::error::{Error, Result};
use crate::ingest::point_and_role;
use crate::recording::column::ColumnView;
use crate::recording::part::Part;
use crate::remedy::Remedy;
use crate::role::{COORDINATES, LIKELIHOOD, Role, X};
use crate::text::{label_key, list};

#[derive(Clone)]
pub(crate) struct Point {
    pub(crate) name: String,
    pub(crate) coordinates: Vec<(Role, ColumnView)>,
    pub(crate) likelihood: Option<ColumnView>,
}

impl Point {
    /// Of its coordinates.
    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.coordinates.iter().map(|(role, _)| role.name).collect()
    }
}

impl Part {
    /// Every point with a coordinate, in the order of the columns.
    pub(crate) fn points(&self) -> Result<Vec<Point>> {
        let mut points: Vec<Point> = Vec::new();
        let mut indices = std::collections::HashMap::new();
        // A coordinate whose cells are mostly unreadable is reported, since without it the path would be another.
        let may_be_coordinate = |column: &ColumnView| {
            !column.is_text() || column.unit.is_some() || column.cells().numbers.iter().any(|number| number.is_finite())
        };
        for column in self.columns().filter(may_be_coordinate) {
            let Some((mut name, role)) = point_and_role(column.cells()) else { continue };
            let chosen = self.calibrated(column, role.name)?;
            if !chosen.may_be(role) {
                continue;
            }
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
        points.retain(|point| point.coordinates.iter().any(|(_, chosen)| !chosen.is_empty()));
        for point in &mut points {
            point.coordinates.retain(|(_, chosen)| !chosen.is_empty());
            point.coordinates.sort_by_key(|(role, _)| role.name);
        }
        if points.is_empty()
            && let Some(chosen) = self.find(X)?
        {
            points.push(Point { name: chosen.title(), coordinates: vec![(X, chosen)], likelihood: None });
        }
        Ok(points)
    }

    /// The point made of the coordinates that `columns` names, if it names any.
    pub(crate) fn given_point(&self) -> Result<Option<Point>> {
        let mut coordinates = Vec::new();
        for role in COORDINATES {
            coordinates.extend(self.given(role.name)?.map(|chosen| (role, chosen)));
        }
        let Some((role, first)) = coordinates.first() else { return Ok(None) };
        let own = point_and_role(first.cells());
        let sibling = |wanted: Role| {
            let name = &own.as_ref().filter(|(_, own_role)| own_role == role)?.0;
            self.columns()
                .find(|column| !column.is_empty() && point_and_role(column.cells()) == Some((name.clone(), wanted)))
        };
        let likelihood = self.given(LIKELIHOOD.name)?.or_else(|| sibling(LIKELIHOOD));
        Ok(Some(Point { name: first.title(), coordinates, likelihood }))
    }

    /// The point of this name, or of this part of its name. Without a name there must be only one.
    pub(crate) fn point(&self, wanted: Option<&str>, option: &str) -> Result<Point> {
        let all = self.points()?;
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
            ([], None) => Err(self.missing(X)),
            ([], Some(wanted)) => Err(Error::unknown("point", wanted, names()).about(option).at(&self.place())),
            (several, _) => {
                let error = Error::new(format!(
                    "the table has several points: {}",
                    list(several.iter().map(|point| &point.name))
                ));
                Err(error
                    .advice(format!("Choose one with `{option}`."))
                    .remedy(Remedy::ask(option, "NAME"))
                    .at(&self.place()))
            }
        }
    }
}
