//! One part of a recording on its way to becoming records: its channels within `range`, with what is left out counted.

use super::excerpt::{Excerpt, Phasing};
use crate::error::{Error, Result};
use crate::options::Args;
use crate::options::common::RANGE;
use crate::recording::{Channel, Observed, Part, ReadingOptions, Recording, is_outside};
use crate::role::{self, Role};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Marks the channels that are read only for `range`.
const FOR_RANGE: &str = "range.";

pub(crate) struct View<'a> {
    pub(crate) recording: &'a Recording,
    /// Of the part in its recording.
    pub(crate) index: usize,
    /// Under the record's own options.
    pub(crate) part: Part,
    pub(crate) args: Args<'a>,
    /// Names the part, whatever step reads it, as a [`Linked`](crate::options::Linked) record's does.
    pub(crate) identity: &'a str,
    /// Those that start in the part. A kind that reads no phases of its own has one only if `phase` is given.
    pub(super) excerpts: &'a [Excerpt],
    /// Why rows outside them are left out.
    pub(super) elsewhere: &'static str,
}

impl<'a> View<'a> {
    pub(crate) fn new(recording: &'a Recording, index: usize, args: Args<'a>) -> Self {
        let part = recording.parts[index].clone();
        Self { recording, index, part, args, identity: "", excerpts: &[], elsewhere: "not in `phase`" }
    }

    pub(crate) fn under(self, options: &Arc<ReadingOptions>) -> Self {
        Self { part: self.part.under(options), ..self }
    }

    /// Of another part of the recording.
    pub(crate) fn beside(&self, index: usize) -> Self {
        Self::new(self.recording, index, self.args).under(self.part.options())
    }

    pub(crate) fn offering(self, excerpts: &'a [Excerpt], phasing: Option<&Phasing>) -> Self {
        Self { excerpts, elsewhere: phasing.map_or(self.elsewhere, |phasing| phasing.elsewhere), ..self }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        self.part.error(message)
    }

    /// Fails unless each role has a column, and then with all that is wrong with any of them.
    pub(crate) fn needs(&self, roles: &[Role]) -> Result<()> {
        if roles.iter().all(|role| self.part.has(*role)) { Ok(()) } else { Err(self.faults(roles)) }
    }

    fn faults(&self, roles: &[Role]) -> Error {
        let fault = |role: &Role| match self.part.has(*role) {
            true => self.part.numbers(*role).err(),
            false => Some(self.part.missing(*role)),
        };
        Error::joined(roles.iter().filter_map(fault))
    }

    pub(crate) fn channel(&self, role: Role) -> Result<Channel> {
        Ok(Channel::of(role, self.part.numbers(role)?))
    }

    /// NaN if the table has none.
    pub(crate) fn temperature(&self) -> Result<Channel> {
        Ok(Channel::of(
            role::TEMPERATURE,
            self.part.temperatures()?.unwrap_or_else(|| vec![f64::NAN; self.part.rows()]),
        ))
    }

    pub(crate) fn channels(&self, roles: &[Role]) -> Result<Vec<Channel>> {
        roles.iter().map(|role| self.channel(*role)).collect::<Result<_>>().map_err(|_| self.faults(roles))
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

    /// The same, but for any limits of time, which a kind that aligns its records applies later.
    pub(crate) fn select_at_any_time(&self, channels: Vec<Channel>) -> Result<Observed> {
        let mut data = self.observe(channels)?;
        data.skip_marked();
        within_limits(&self.args, data, |name| name != role::TIME.name).map_err(|error| error.at(&self.part.place()))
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
        Ok(self.recording.observe(self.index, channels))
    }

    /// And without the rows that `mark` skips.
    pub(crate) fn within_range(&self, mut data: Observed) -> Result<Observed> {
        data.skip_marked();
        within_range(&self.args, data).map_err(|error| error.at(&self.part.place()))
    }
}

/// The rows within `range`.
pub(crate) fn within_range(args: &Args, data: Observed) -> Result<Observed> {
    within_limits(args, data, |_| true)
}

/// The rows within those limits of `range` whose role `counts`.
fn within_limits(args: &Args, mut data: Observed, counts: impl Fn(&str) -> bool) -> Result<Observed> {
    data.at_least(1)?;
    let mut inside = vec![true; data.rows()];
    for (name, _) in args.settings.under(RANGE.spec.name).filter(|(name, _)| counts(name)) {
        let is_named = |channel: &&Channel| channel.name.strip_prefix(FOR_RANGE).unwrap_or(&channel.name) == name;
        let Some(Channel { unit, numbers, .. }) = data.channels.iter().find(is_named) else { continue };
        let Some(limits) = args.limits(&RANGE, name, Some(unit))? else { continue };
        inside.iter_mut().zip(numbers).for_each(|(inside, number)| *inside &= !is_outside(*number, limits));
    }
    if !inside.contains(&true) {
        return Err(Error::new("`range` leaves no rows").advice("Check its limits and their units against the file."));
    }
    data.channels.retain(|channel| !channel.name.starts_with(FOR_RANGE));
    data.keep_quietly("outside `range`", &inside);
    Ok(data)
}
