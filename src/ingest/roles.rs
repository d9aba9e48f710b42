//! Finds the column for a role.

use super::chosen::Chosen;
use super::vocabulary::Role;
use super::{Column, Table, vocabulary};
use crate::error::{Error, Result};
use crate::text::list;

/// A table with the user's `columns`: role to column name or number, perhaps with a unit in brackets.
#[derive(Clone, Copy)]
pub(crate) struct Roles<'a> {
    pub(crate) table: &'a Table,
    pub(crate) given: &'a [(String, String)],
}

impl<'a> Roles<'a> {
    pub(crate) fn given(&self, role: &str) -> Result<Option<Chosen<'a>>> {
        self.given.iter().find(|(name, _)| name == role).map(|(_, text)| Chosen::named(self.table, text)).transpose()
    }

    fn named_for(&self, role: Role) -> impl Iterator<Item = (usize, Chosen<'a>)> {
        let table = self.table;
        let ranked = table
            .columns
            .iter()
            .filter_map(move |column| Some((column.heading.rank(role)?, Chosen::new(table, column))));
        ranked.filter(move |(_, chosen)| !chosen.column.is_empty() && (role.unit.is_none() || !chosen.column.is_text()))
    }

    /// Whether some column could fill the role, though it may yet prove ambiguous or lack a unit.
    pub(crate) fn has(&self, role: Role) -> bool {
        !matches!(self.find(role), Ok(None)) && self.given(role.name).is_ok()
    }

    pub(crate) fn find(&self, role: Role) -> Result<Option<Chosen<'a>>> {
        if let Some(chosen) = self.given(role.name)? {
            return Ok(Some(chosen));
        }
        let mut candidates: Vec<(usize, Chosen)> =
            self.named_for(role).filter(|(_, chosen)| chosen.may_be(role)).collect();
        let best = candidates.iter().map(|(rank, chosen)| (*rank, chosen.unit.is_none())).min();
        candidates.retain(|(rank, chosen)| Some((*rank, chosen.unit.is_none())) == best);
        let has_usual_case =
            |(_, chosen): &(usize, Chosen)| vocabulary::CASED.contains(&(role, &chosen.column.heading.name));
        if candidates.iter().any(has_usual_case) {
            candidates.retain(|candidate| has_usual_case(candidate) || candidate.1.column.heading.name.len() > 1);
        }
        if candidates.len() > 1 && candidates.iter().any(|(_, chosen)| !chosen.is_idle()) {
            candidates.retain(|(_, chosen)| !chosen.is_idle());
        }
        if let Some(((_, first), others)) = candidates.split_first()
            && !others.iter().all(|(_, other)| first.agrees_with(other, role))
        {
            let names = list(candidates.iter().map(|(_, chosen)| chosen.column.heading.title()));
            let remedy = format!(
                "Choose one, as in columns = {{ {} = \"{}\" }}, or give its number from 1.",
                role.name,
                first.column.heading.title()
            );
            return Err(Error::new(format!("several columns could be the {}, and they differ: {names}", role.name))
                .remedy(remedy)
                .at(&self.table.place(None)));
        }
        Ok(candidates.into_iter().next().map(|(_, chosen)| chosen))
    }

    /// Whether a column has one of the role's names, whatever its unit.
    pub(crate) fn is_named(&self, role: Role) -> bool {
        self.named_for(role).next().is_some()
    }

    /// Why no column fills the role.
    pub(crate) fn missing(&self, role: Role) -> Error {
        if let Err(error) = self.given(role.name) {
            return error;
        }
        if let Some(Err(error)) = self.named_for(role).map(|(_, chosen)| chosen.conversion(role)).find(Result::is_err) {
            return error;
        }
        let unit = role.unit.filter(|unit| !unit.is_empty()).map(|unit| format!(" [{unit}]")).unwrap_or_default();
        let remedy = format!(
            "Name it, as in columns = {{ {} = \"NAME{unit}\" }}. The columns are {}. If those are misread, set `header_row`, `unit_row` or `separator`.",
            role.name,
            list(self.table.column_titles())
        );
        Error::new(format!("no column was recognised as the {}", role.name)).remedy(remedy).at(&self.table.place(None))
    }

    pub(crate) fn require(&self, role: Role) -> Result<Chosen<'a>> {
        self.find(role)?.ok_or_else(|| self.missing(role))
    }

    pub(crate) fn numbers(&self, role: Role) -> Result<Vec<f64>> {
        self.require(role)?.in_si(role)
    }

    pub(crate) fn optional_numbers(&self, role: Role) -> Result<Option<Vec<f64>>> {
        self.find(role)?.map(|chosen| chosen.in_si(role)).transpose()
    }

    /// For each column, the roles for which it would be chosen, or is one of several candidates.
    pub(crate) fn suggested(&self) -> Vec<Vec<&'static str>> {
        let mut found = std::collections::HashMap::new();
        let mut is_for = |column: &Column, role: Role| match found.entry(role.name).or_insert_with(|| self.find(role)) {
            Ok(chosen) => chosen.as_ref().is_some_and(|chosen| std::ptr::eq(chosen.column, column)),
            Err(_) => Chosen::new(self.table, column).may_be(role),
        };
        let of_column = |column: &Column| {
            column.heading.roles.iter().filter(|(role, _)| is_for(column, *role)).map(|(role, _)| role.name).collect()
        };
        self.table.columns.iter().map(of_column).collect()
    }
}
