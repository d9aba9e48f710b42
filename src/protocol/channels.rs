//! What phases are found from: one table's channels as the file counts them. They need no units, and a bad cell is
//! only a gap.

use super::phase::{Control, PhaseKind};
use super::titles::Title;
use crate::role::Role;
use std::ops::Range;

#[derive(Clone)]
pub(crate) struct Signal {
    pub(crate) role: Role,
    pub(crate) unit: String,
    pub(crate) values: Vec<f64>,
    /// Whether the user has named its column.
    pub(crate) is_given: bool,
}

impl Signal {
    pub(super) fn control(&self, from: f64, to: f64) -> Control {
        Control { role: Some(self.role), unit: self.unit.clone(), from, to }
    }
}

/// Rows whose phase the user or the file states.
#[derive(Clone)]
pub(crate) struct Mark {
    pub(crate) rows: Range<usize>,
    pub(crate) kind: PhaseKind,
    pub(crate) is_by_user: bool,
    /// The nominal one of an oscillation, in Hz.
    pub(crate) frequency: Option<f64>,
}

impl Mark {
    pub(super) fn evidence(&self) -> &'static str {
        if self.is_by_user { "`mark` says so" } else { "the file says so" }
    }
}

pub(crate) struct Channels {
    pub(crate) title: Title,
    pub(crate) rows: usize,
    /// The time is in seconds where its unit is known, and the temperature in °C.
    pub(crate) signals: Vec<Signal>,
    /// The rows at which the file itself begins a new part, in order.
    pub(crate) starts: Vec<usize>,
    /// A later one overrules an earlier one.
    pub(crate) marks: Vec<Mark>,
    /// Whether it is no measurement of the sample.
    pub(crate) is_set_aside: bool,
    /// Whether the displacement is a gap, which closes towards the sample.
    pub(crate) is_gap: bool,
    /// Whether the force is a rheometer's normal force, which is positive in compression.
    pub(crate) is_normal_force: bool,
}

impl Channels {
    pub(super) fn signal(&self, role: Role) -> Option<&Signal> {
        self.signals.iter().find(|signal| signal.role == role)
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.signal(role).is_some()
    }

    pub(super) fn is_given(&self, role: Role) -> bool {
        self.signal(role).is_some_and(|signal| signal.is_given)
    }
}
