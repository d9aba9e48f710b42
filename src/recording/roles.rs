//! Finds the column for a role.

use super::column::ColumnView;
use super::part::Part;
use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::ingest::vocabulary;
use crate::remedy::Remedy;
use crate::role::{self, Role};
use crate::spelling::{is_among, key};
use crate::text::list;

impl Part {
    /// The column that `columns` gives for a role, or for a name of the user's own.
    pub(crate) fn given(&self, role: &str) -> Result<Option<ColumnView>> {
        let text = self.options.columns.iter().find(|(name, _)| name == role);
        text.map(|(_, text)| self.calibrated(ColumnView::given(&self.table, text)?, role)).transpose()
    }

    pub(crate) fn is_given(&self, role: impl AsRef<str>) -> bool {
        self.options.columns.iter().any(|(name, _)| name == role.as_ref())
    }

    /// All that `columns` gives, in its order.
    pub(crate) fn all_given(&self) -> Result<Vec<(String, ColumnView)>> {
        let named =
            |(name, _): &(String, String)| Some(self.given(name).transpose()?.map(|column| (name.clone(), column)));
        self.options.columns.iter().filter_map(named).collect()
    }

    /// All its columns, each with the unit that `columns` states for it.
    pub(crate) fn columns_as_given(&self) -> Vec<ColumnView> {
        let given = Vec::from_iter(
            self.options.columns.iter().filter_map(|(_, text)| ColumnView::given(&self.table, text).ok()),
        );
        self.columns().map(|column| given.iter().find(|own| **own == column).cloned().unwrap_or(column)).collect()
    }

    /// The columns of numbers that have one of these names, the earlier name first.
    pub(super) fn named(&self, names: &'static str) -> impl Iterator<Item = ColumnView> {
        let keys = Vec::from_iter(self.table.columns.iter().map(|column| key(&column.heading.name)));
        let indices = names.split('|').filter_map(move |name| {
            let wanted = key(name);
            keys.iter().rposition(|own| *own == wanted)
        });
        indices.map(|index| ColumnView::new(&self.table, index)).filter(ColumnView::holds_numbers)
    }

    /// The columns whose names suggest the role, each with its rank.
    fn named_for(&self, role: Role) -> impl Iterator<Item = (usize, ColumnView)> {
        let ranks = self.table.columns.iter().map(move |column| column.heading.rank(role));
        let ranked = ranks.enumerate().filter_map(|(index, rank)| Some((rank?, ColumnView::new(&self.table, index))));
        ranked.filter(move |(_, chosen)| !chosen.is_empty() && (role.unit.is_none() || !chosen.is_text()))
    }

    /// Whether some column could fill the role, though it may yet prove ambiguous or lack a unit.
    pub(crate) fn has(&self, role: Role) -> bool {
        !matches!(self.find(role), Ok(None)) && self.given(role.name).is_ok()
    }

    pub(crate) fn find(&self, role: Role) -> Result<Option<ColumnView>> {
        if let Some(chosen) = self.given(role.name)? {
            return Ok(Some(chosen));
        } else if let Some(chosen) = self.of_cantilever(role) {
            return self.calibrated(chosen, role.name).map(Some);
        }
        let calibrated = |(rank, column)| Ok((rank, self.calibrated(column, role.name)?));
        let (sound, faults): (Vec<Result<(usize, ColumnView)>>, _) =
            self.named_for(role).map(calibrated).partition(Result::is_ok);
        let mut candidates: Vec<_> =
            if sound.is_empty() { faults } else { sound }.into_iter().collect::<Result<_>>()?;
        // A deflection that was given as the force is not the displacement too.
        let others = role::ALL.into_iter().filter(|other| {
            !role::COORDINATES.contains(other) && other.unit.zip(role.unit).is_some_and(|(a, b)| a != b)
        });
        let taken = Vec::from_iter(others.filter_map(|other| self.given(other.name).ok()?));
        candidates.retain(|(_, chosen)| chosen.may_be(role) && !taken.contains(chosen));
        let best = candidates.iter().map(|(rank, chosen)| (*rank, chosen.unit.is_none())).min();
        candidates.retain(|(rank, chosen)| Some((*rank, chosen.unit.is_none())) == best);
        let has_usual_case = |(_, chosen): &(usize, ColumnView)| vocabulary::CASED.contains(&(role, chosen.name()));
        if candidates.iter().any(has_usual_case) {
            candidates.retain(|candidate| has_usual_case(candidate) || candidate.1.name().len() > 1);
        }
        // A material's own property may well be level.
        let may_be_level = [role::VISCOSITY, role::STORAGE_MODULUS, role::LOSS_MODULUS].contains(&role);
        if candidates.len() > 1 && !may_be_level && candidates.iter().any(|(_, chosen)| !chosen.is_idle()) {
            candidates.retain(|(_, chosen)| !chosen.is_idle());
        }
        if let Some(((_, first), others)) = candidates.split_first()
            && !others.iter().all(|(_, other)| first.agrees_with(other, role))
        {
            let names = list(candidates.iter().map(|(_, chosen)| chosen.title()));
            return Err(Error::new(format!("several columns could be the {}, and they differ: {names}", role.name))
                .advice("Choose one in `columns`, by its name or its number from 1.")
                .remedy(Remedy::ask(&format!("columns.{}", role.name), "NAME"))
                .at(&self.place()));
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
        if let Some(Err(error)) = self
            .named_for(role)
            .map(|(_, chosen)| self.calibrated(chosen, role.name)?.conversion(role))
            .find(Result::is_err)
        {
            return error;
        }
        let advice = format!(
            "Name it in `columns`. The columns are {}. If those are misread, set `header_row`, `unit_row` or `separator`.",
            list(self.table.column_titles())
        );
        let has_units = role.unit.is_none_or(str::is_empty) || self.columns().any(|column| column.unit.is_some());
        let remedy = Remedy::ask(&format!("columns.{}", role.name), if has_units { "NAME" } else { "NAME [UNIT]" });
        Error::new(format!("no column was recognised as the {}", role.name))
            .advice(advice)
            .remedy(remedy)
            .at(&self.place())
    }

    pub(crate) fn require(&self, role: Role) -> Result<ColumnView> {
        self.find(role)?.ok_or_else(|| self.missing(role))
    }

    /// The amplitude of the strain or the stress. A column that is named as one comes before a plain one, which may be a
    /// mean over the cycle.
    pub(crate) fn amplitude(&self, role: Role) -> Result<Option<ColumnView>> {
        let names = if role == role::STRAIN { vocabulary::STRAIN_AMPLITUDES } else { vocabulary::STRESS_AMPLITUDES };
        match self.named(names).find(|column| column.conversion(role).is_ok()).filter(|_| !self.is_given(role)) {
            Some(column) => self.calibrated(column, role.name).map(Some),
            None => self.find(role),
        }
    }

    /// The clock that starts with each step, or else the time.
    pub(crate) fn step_clock(&self) -> Result<ColumnView> {
        let own = self.named(vocabulary::STEP_CLOCKS).next().filter(|_| !self.is_given(role::TIME));
        own.map_or_else(|| self.require(role::TIME), |column| self.calibrated(column, role::TIME.name))
    }

    /// In °C. The unit must say that it is a temperature, since `T` may be a time.
    pub(super) fn temperatures(&self) -> Option<Vec<f64>> {
        let is_named = |column: &ColumnView| is_among(column.name(), vocabulary::TEMPERATURES) && !column.is_empty();
        self.columns().filter(is_named).find_map(|column| {
            let in_celsius: fn(&f64) -> f64 = match key(column.unit.as_deref()?).as_str() {
                "c" | "degc" | "celsius" | "oc" => |celsius| *celsius,
                "k" | "kelvin" => |kelvin| kelvin - 273.15,
                "f" | "degf" => |fahrenheit| (fahrenheit - 32.0) / 1.8,
                _ => return None,
            };
            Some(column.cells().numbers.iter().map(in_celsius).collect())
        })
    }

    /// For each column, the roles for which it is chosen, or is one of several candidates.
    pub(crate) fn roles_by_column(&self) -> Vec<Vec<&'static str>> {
        let named = self.table.columns.iter().flat_map(|column| &column.heading.roles).map(|(role, _)| *role);
        let given = role::ALL.into_iter().filter(|role| self.is_given(role) || self.of_cantilever(*role).is_some());
        let mut roles = vec![Vec::new(); self.table.columns.len()];
        for (_, alike) in grouped(named.chain(given), |role| role.name) {
            let (role, found) = (alike[0], self.find(alike[0]));
            let fills = |column: &ColumnView| match &found {
                Ok(found) => found.as_ref() == Some(column),
                Err(_) => column.cells().heading.rank(role).is_some() && column.may_be(role),
            };
            self.columns().zip(&mut roles).filter(|(column, _)| fills(column)).for_each(|(_, own)| own.push(role.name));
        }
        roles
    }
}
