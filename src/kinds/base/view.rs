//! One table on its way to becoming records: its columns by role, within `range`, with what is left out counted.

use super::observed::{Channel, Observed};
use crate::error::{Error, Result};
use crate::ingest::Table;
use crate::ingest::roles::Roles;
use crate::ingest::vocabulary::Role;
use crate::options::Args;
use crate::options::common::{COLUMNS, RANGE};
use crate::outcome::{Code, Warning};
use crate::text::counted;
use std::collections::BTreeSet;

pub(crate) struct TableView<'a> {
    pub(crate) table: &'a Table,
    pub(crate) args: Args<'a>,
    /// Whether the table is the only one in its file, or was asked for by name. It then gets the benefit of the doubt.
    pub(crate) is_chosen: bool,
    given: Vec<(String, String)>,
}

impl<'a> TableView<'a> {
    pub(crate) fn new(table: &'a Table, args: Args<'a>, is_chosen: bool) -> Self {
        let given = args
            .settings
            .entries(COLUMNS.spec.name)
            .iter()
            .map(|entry| (entry.key.clone(), entry.raw.shown()))
            .collect();
        Self { table, args, is_chosen, given }
    }

    pub(crate) fn roles(&self) -> Roles<'_> {
        Roles { table: self.table, given: &self.given }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(&self.table.place(None))
    }

    /// Fails unless each role has a column.
    pub(crate) fn needs(&self, roles: &[Role]) -> Result<()> {
        roles.iter().find(|role| !self.roles().has(**role)).map_or(Ok(()), |role| Err(self.roles().missing(*role)))
    }

    pub(crate) fn channel(&self, role: Role) -> Result<Channel> {
        Ok(Channel::of(role, self.roles().numbers(role)?))
    }

    /// The rows within `range` that have a number for every role.
    pub(crate) fn read(&self, roles: &[Role]) -> Result<Observed> {
        Ok(self.select(roles.iter().map(|role| self.channel(*role)).collect::<Result<_>>()?)?.complete(roles))
    }

    /// The rows within `range`, which may also name a role that is not among the channels.
    pub(crate) fn select(&self, channels: Vec<Channel>) -> Result<Observed> {
        let mut inside = vec![true; self.table.rows()];
        for (name, _) in self.args.settings.under(RANGE.spec.name) {
            let (roles, own) = (self.args.kind.roles(), channels.iter().find(|channel| channel.name == name));
            let Channel { unit, numbers, .. } = match (own, roles.iter().find(|role| role.name == name)) {
                (Some(channel), _) => channel.clone(),
                (None, Some(role)) => self.channel(*role)?,
                (None, None) => {
                    let known =
                        channels.iter().map(|channel| channel.name.as_str()).chain(roles.iter().map(|role| role.name));
                    let known: BTreeSet<&str> = known.filter(|name| !name.is_empty()).collect();
                    return Err(self.args.blame(&RANGE.key(name), Error::unknown("role", name, known)));
                }
            };
            let [low, high] =
                self.args.limits(&RANGE, name, Some(&unit))?.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
            // A missing number is not outside, and neither is one that only rounding puts there.
            let is_outside = |number: f64| number < low - 1e-12 * low.abs() || number > high + 1e-12 * high.abs();
            inside.iter_mut().zip(numbers).for_each(|(inside, number)| *inside &= !is_outside(number));
        }
        if !inside.contains(&true) {
            return Err(self
                .error("`range` leaves no rows")
                .remedy("Check its limits and their units against the file."));
        }
        let mut data = Observed {
            place: self.table.place(None),
            channels,
            lines: self.table.lines.clone(),
            warnings: self.skipped_lines().into_iter().chain(self.assumed_decimal()).collect(),
        };
        data.keep_quietly("outside `range`", &inside);
        Ok(data)
    }

    fn skipped_lines(&self) -> Option<Warning> {
        let (first, rows) = (self.table.skipped.first()?, counted(self.table.skipped.len(), "row"));
        let finding = format!("{rows} left out: text where numbers belong (the first on line {first})");
        Some(Warning::new(Code::RowsDropped, finding, "Check that no measurement stands there."))
    }

    fn assumed_decimal(&self) -> Option<Warning> {
        let (column, number) = self.table.columns.iter().find_map(|column| Some((column, column.assumed_decimal?)))?;
        let finding = format!(
            "`{number:.3}` in `{}` is taken as a decimal, not as {:.0}",
            column.heading.title(),
            1000.0 * number
        );
        Some(Warning::new(
            Code::AssumedUnit,
            finding,
            "Nothing in the file says which it is. Set `decimal` to \".\" or \",\".",
        ))
    }
}
