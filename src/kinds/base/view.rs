//! One table on its way to becoming records: its columns by role, within `range`, with what is left out counted.

use super::excerpt::{Excerpt, Phasing};
use super::observed::{Channel, Observed};
use super::remarks::reading_warnings;
use crate::error::{Error, Result};
use crate::ingest::Table;
use crate::ingest::roles::Roles;
use crate::ingest::vocabulary::Role;
use crate::options::Args;
use crate::options::common::{COLUMNS, RANGE};
use crate::protocol::Test;
use std::collections::BTreeSet;

/// Marks the channels that are read only for `range`.
const FOR_RANGE: &str = "range.";

pub(crate) struct TableView<'a> {
    pub(crate) test: &'a Test,
    /// Of the table in its test.
    pub(super) index: usize,
    pub(crate) table: &'a Table,
    pub(crate) args: Args<'a>,
    /// Names the table, whatever step reads it, as a [`Linked`](crate::options::Linked) record's does.
    pub(crate) identity: &'a str,
    /// Those that start in the table. A kind that reads no phases of its own has one only if `phase` is given.
    pub(super) excerpts: &'a [Excerpt],
    /// Why rows outside them are left out.
    pub(super) elsewhere: &'static str,
    given: Vec<(String, String)>,
}

/// The option `columns`, as role and text.
pub(crate) fn given_columns(args: &Args) -> Vec<(String, String)> {
    args.settings.entries(COLUMNS.spec.name).iter().map(|entry| (entry.key.clone(), entry.raw.shown())).collect()
}

impl<'a> TableView<'a> {
    pub(crate) fn new(test: &'a Test, index: usize, args: Args<'a>) -> Self {
        Self {
            test,
            index,
            table: &test.tables[index],
            args,
            identity: "",
            excerpts: &[],
            elsewhere: "not in `phase`",
            given: given_columns(&args),
        }
    }

    pub(crate) fn offering(self, excerpts: &'a [Excerpt], phasing: Option<&Phasing>) -> Self {
        Self { excerpts, elsewhere: phasing.map_or(self.elsewhere, |phasing| phasing.elsewhere), ..self }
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

    pub(crate) fn channels(&self, roles: &[Role]) -> Result<Vec<Channel>> {
        roles.iter().map(|role| self.channel(*role)).collect()
    }

    /// The rows within `phase` and `range`.
    pub(crate) fn select(&self, channels: Vec<Channel>) -> Result<Observed> {
        let mut data = self.observe(channels)?;
        if let Some(excerpt) = self.excerpts.first() {
            let mut marks = vec![false; data.rows()];
            excerpt.stretches().for_each(|stretch| marks[stretch.rows.clone()].fill(true));
            data.keep_quietly(self.elsewhere, &marks);
        }
        self.within_range(data)
    }

    /// All rows of the channels, and of any other role that `range` names.
    pub(crate) fn observe(&self, mut channels: Vec<Channel>) -> Result<Observed> {
        let roles = self.args.kind.roles();
        for (name, _) in self.args.settings.under(RANGE.spec.name) {
            match roles.iter().find(|role| role.name == name) {
                _ if channels.iter().any(|channel| channel.name == name) => {}
                Some(role) => channels.push(Channel { name: format!("{FOR_RANGE}{name}"), ..self.channel(*role)? }),
                None => {
                    let known =
                        channels.iter().map(|channel| channel.name.as_str()).chain(roles.iter().map(|role| role.name));
                    let known: BTreeSet<&str> =
                        known.filter(|name| !name.is_empty() && !name.starts_with(FOR_RANGE)).collect();
                    return Err(self.args.blame(&RANGE.key(name), Error::unknown("role", name, known)));
                }
            }
        }
        let places = self.test.offsets[self.index] as u32..self.test.offsets[self.index + 1] as u32;
        Ok(Observed {
            place: self.table.place(None),
            channels,
            lines: self.table.lines.clone(),
            places: if self.test.phases.is_empty() { Vec::new() } else { places.collect() },
            warnings: reading_warnings(self.table),
        })
    }

    pub(crate) fn within_range(&self, mut data: Observed) -> Result<Observed> {
        let mut inside = vec![true; data.rows()];
        for (name, _) in self.args.settings.under(RANGE.spec.name) {
            let is_named = |channel: &&Channel| channel.name.strip_prefix(FOR_RANGE).unwrap_or(&channel.name) == name;
            let Some(Channel { unit, numbers, .. }) = data.channels.iter().find(is_named) else { continue };
            let [low, high] = self.args.limits(&RANGE, name, Some(unit))?.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
            // A missing number is not outside, and neither is one that only rounding puts there.
            let is_outside = |number: f64| number < low - 1e-12 * low.abs() || number > high + 1e-12 * high.abs();
            inside.iter_mut().zip(numbers).for_each(|(inside, number)| *inside &= !is_outside(*number));
        }
        if !inside.contains(&true) {
            return Err(self
                .error("`range` leaves no rows")
                .remedy("Check its limits and their units against the file."));
        }
        data.channels.retain(|channel| !channel.name.starts_with(FOR_RANGE));
        data.keep_quietly("outside `range`", &inside);
        Ok(data)
    }
}
