//! One column's heading: its name, its unit, and the roles that they suggest.

use super::clock::Clock;
use super::vocabulary;
use crate::error::{Error, Result};
use crate::role::Role;
use crate::spelling::{is_among, key};
use crate::units::{heading_conversion, is_unit};

#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    /// The cell as the file has it.
    pub(crate) written: String,
    pub(crate) name: String,
    pub(crate) unit: Option<String>,
    /// Whether the unit was typed after each number, and not in the heading.
    pub(crate) is_unit_in_cells: bool,
    /// Set if its name and the row of units disagree.
    pub(crate) conflict: Option<Error>,
    /// The point, specimen or run that the column belongs to.
    pub(crate) owner: Option<String>,
    /// From 0, in the file.
    pub(crate) position: usize,
    pub(crate) roles: Vec<(Role, usize)>,
}

impl Heading {
    /// `unit_cell` is the cell of a row of units, if the table has one.
    pub(super) fn new(written: &str, unit_cell: Option<&str>, position: usize) -> Self {
        let written = &written.replace('（', "(").replace('）', ")");
        let unit_cell = unit_cell.map(unbracketed).filter(|unit| !unit.is_empty());
        let (stem, own_unit) = split_unit(written);
        // A dash in the row of units leaves the name to say.
        let unit_cell = unit_cell.filter(|cell| *cell != "-" || own_unit.is_none());
        let conflict = unit_cell.and_then(|cell| units_agree(own_unit, cell).err());
        // The unit in the name itself is used, unless the name is whole with it.
        let (name, unit) = match (stem, own_unit) {
            (name, Some(unit))
                if unit_cell.is_none_or(|cell| heading_conversion(unit, cell).is_ok())
                    || !vocabulary::roles_of(name).is_empty() && vocabulary::roles_of(written).is_empty() =>
            {
                (name, Some(unit))
            }
            (name, None) => (name, unit_cell),
            _ => (written.as_str(), unit_cell),
        };
        let unit = unit.or(Some(name).filter(|name| is_among(name, "seconds|milliseconds|minutes")));
        // Vernier writes `Run 1: Time`.
        let (owner, name) = match name.rsplit_once(':') {
            Some((owner, name)) if !name.trim().is_empty() && Clock::of(written).is_none() => {
                (Some(owner.trim().to_string()), name.trim())
            }
            _ => (None, name),
        };
        let nameless = name.is_empty() || (key(name).is_empty() && (unit.is_none() || name.chars().count() > 2));
        let roles = if nameless { Vec::new() } else { vocabulary::roles_of(name) };
        Self {
            written: written.clone(),
            name: name.into(),
            unit: unit.map(str::to_string),
            is_unit_in_cells: false,
            conflict,
            owner,
            position,
            roles,
        }
    }

    /// Whether its name is that of a measured quantity.
    pub(crate) fn is_measurement(&self) -> bool {
        self.roles.iter().any(|(role, _)| role.unit.is_some())
    }

    /// Whether its name or its unit says that it heads numbers.
    pub(crate) fn heads_numbers(&self) -> bool {
        self.is_measurement() || self.unit.is_some()
    }

    /// Its name, with the unit that its labels lack.
    pub(crate) fn title_with_unit(&self) -> String {
        self.unit
            .as_ref()
            .filter(|_| !self.is_unit_in_cells)
            .map_or(self.title(), |unit| format!("{} [{unit}]", self.title()))
    }

    /// How messages name the column.
    pub(crate) fn title(&self) -> String {
        if self.name.is_empty() { (self.position + 1).to_string() } else { self.name.clone() }
    }

    pub(crate) fn rank(&self, role: Role) -> Option<usize> {
        self.roles.iter().filter(|(candidate, _)| *candidate == role).map(|(_, rank)| *rank).min()
    }

    /// Whether a cell in this unit is a value of the column, by the column's own unit or by its role's.
    pub(super) fn takes(&self, unit: &str) -> bool {
        let converts = |target: &str| heading_conversion(unit, target).is_ok();
        self.unit.as_deref().map_or_else(|| self.roles.iter().filter_map(|(role, _)| role.unit).any(converts), converts)
    }
}

pub(crate) fn unbracketed(text: &str) -> &str {
    let inner = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    inner('[', ']').or_else(|| inner('(', ')')).unwrap_or(text).trim()
}

/// Fails if a column's name gives one unit, and the row of units under it another of the same dimension.
pub(crate) fn units_agree(in_name: Option<&str>, in_row: &str) -> Result<()> {
    let differs =
        |unit: &&str| heading_conversion(unit, in_row).is_ok_and(|conversion| (conversion.factor - 1.0).abs() > 1e-9);
    match in_name.filter(|_| in_row != "-").filter(differs) {
        Some(unit) => Err(Error::new(format!("the column's name says `{unit}`, but the row of units says `{in_row}`"))
            .advice("Correct one of them.")),
        None => Ok(()),
    }
}

/// Parts `Time (s)`, `Time [s]`, `Time, s`, `time_s`, `t in s` or `t/s` into name and unit.
pub(crate) fn split_unit(heading: &str) -> (&str, Option<&str>) {
    /// A unit is looked for only this near the end, which keeps long cells cheap.
    const UNIT_REACH: usize = 40;
    let heading = heading.trim();
    if let Some((name, unit)) = trailing_bracket(heading) {
        // An unknown unit in square brackets is kept, so that using the column reports it.
        let is_qualifier = heading.ends_with(')') && !is_unit(unit);
        return if is_qualifier { (heading, None) } else { (name, Some(unit).filter(|unit| !unit.is_empty())) };
    }
    let known = |name: &str| !key(name).is_empty() && !vocabulary::roles_of(name).is_empty();
    let percentage = heading.strip_suffix('%').map(|name| name.trim_end_matches([' ', ',', '_', '/']));
    let by_word =
        || heading.split_once(' ').filter(|(word, _)| is_among(word, "percent|percentage|pct")).map(|(_, name)| name);
    if let Some(name) = percentage.or(heading.strip_prefix('%')).or_else(by_word).filter(|name| known(name)) {
        return (name.trim(), Some("%"));
    }
    let starts =
        (heading.len().saturating_sub(UNIT_REACH).max(1)..heading.len()).filter(|&at| heading.is_char_boundary(at));
    for separator in [" in ", " IN ", " In ", " en ", " EN ", ",", "_", "/", " "] {
        for at in starts.clone().filter(|&at| heading[at..].starts_with(separator)) {
            let (name, unit) = (heading[..at].trim(), heading[at + separator.len()..].trim());
            let plain_word = !matches!(separator, "_" | "/" | " ") || heading.contains('(') || !known(heading);
            let needs_known_name = matches!(separator, "/" | " ");
            if plain_word && !matches!(unit, "" | "1" | "-") && is_unit(unit) && (!needs_known_name || known(name)) {
                return (name, Some(unit));
            }
        }
    }
    (heading, None)
}

fn trailing_bracket(heading: &str) -> Option<(&str, &str)> {
    let close = heading.chars().next_back()?;
    let open =
        [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|pair| pair.1 == close && !heading.contains("_{"))?.0;
    let mut depth = 0;
    let (at, _) = heading.char_indices().rev().find(|&(_, character)| {
        depth += i32::from(character == close) - i32::from(character == open);
        depth == 0
    })?;
    Some((heading[..at].trim_end_matches([' ', '_', ',', '/']), heading[at + 1..heading.len() - 1].trim()))
}

#[cfg(test)]
mod tests {
    use crate::ingest::heading::split_unit;

    #[test]
    fn units_are_found_wherever_people_put_them() {
        let cases = [
            ("Time (sequence)(s)", "Time (sequence)", Some("s")),
            ("shear_rate_1/s", "shear_rate", Some("1/s")),
            ("Eta in Pas", "Eta", Some("Pas")),
            ("Position (z), mm", "Position (z)", Some("mm")),
            ("t/s", "t", Some("s")),
            ("viscosity_mPa_s", "viscosity", Some("mPa_s")),
            ("G' en Pa", "G'", Some("Pa")),
            ("Load 1", "Load 1", None),
            ("Slice n", "Slice n", None),
            ("sample_id", "sample_id", None),
            ("Stress (step)", "Stress (step)", None),
            ("Force N", "Force", Some("N")),
            ("x_1", "x_1", None),
            ("time_s", "time", Some("s")),
            ("Strain %", "Strain", Some("%")),
            ("strain%", "strain", Some("%")),
            ("% Strain", "Strain", Some("%")),
            ("Percent strain", "strain", Some("%")),
            ("Strain, %", "Strain", Some("%")),
            ("Time, s", "Time", Some("s")),
        ];
        for (heading, name, unit) in cases {
            assert_eq!(split_unit(heading), (name, unit));
        }
    }
}
