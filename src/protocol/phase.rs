//! A run of rows over which the instrument controlled one thing in one way.

use crate::error::{Error, Result};
use crate::role;
use crate::role::Role;
use crate::signal::cycles::Cycling;
use crate::text::label_key;
use crate::units::display::significant;
use std::ops::Range;

pub(crate) const TEMPERATURE: &str = "temperature";
pub(crate) const DIRECTION: &str = "direction";
pub(crate) const CYCLE: &str = "cycle";
/// The labels that records get from their phases.
pub(crate) const LABELS: [&str; 3] = [TEMPERATURE, DIRECTION, CYCLE];

/// A temperature in °C to half a degree, which a bath holds, so that one set point is one label.
pub(crate) fn set_point(celsius: f64) -> f64 {
    (2.0 * celsius).round() / 2.0 + 0.0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PhaseKind {
    FlowSweep,
    SteadyShear,
    FrequencySweep,
    AmplitudeSweep,
    TimeSweep,
    Creep,
    Recovery,
    Load,
    Unload,
    Hold,
    Oscillation,
    Movement,
    Rest,
    Other,
}

impl PhaseKind {
    pub(crate) const ALL: [(Self, &str); 14] = [
        (Self::FlowSweep, "flow-sweep"),
        (Self::SteadyShear, "steady-shear"),
        (Self::FrequencySweep, "frequency-sweep"),
        (Self::AmplitudeSweep, "amplitude-sweep"),
        (Self::TimeSweep, "time-sweep"),
        (Self::Creep, "creep"),
        (Self::Recovery, "recovery"),
        (Self::Load, "load"),
        (Self::Unload, "unload"),
        (Self::Hold, "hold"),
        (Self::Oscillation, "oscillation"),
        (Self::Movement, "movement"),
        (Self::Rest, "rest"),
        (Self::Other, "other"),
    ];

    pub(crate) fn name(self) -> &'static str {
        let (_, name) = Self::ALL[self as usize];
        name
    }

    /// As a user types it.
    pub(crate) fn named(text: &str) -> Result<Self> {
        let name = label_key(text).replace([' ', '_'], "-");
        let found = Self::ALL.iter().find(|(_, known)| *known == name).map(|(kind, _)| *kind);
        found.ok_or_else(|| Error::unknown("phase", text.trim(), Self::ALL.map(|(_, name)| name)))
    }

    pub(crate) fn is_sweep(self) -> bool {
        matches!(self, Self::FlowSweep | Self::FrequencySweep | Self::AmplitudeSweep)
    }
}

/// Rows of one of a test's tables.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stretch {
    pub(crate) table: usize,
    pub(crate) rows: Range<usize>,
}

/// The channel that was controlled, and where it began and ended, as the file counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Control {
    pub(crate) role: Option<Role>,
    pub(crate) unit: String,
    pub(crate) from: f64,
    pub(crate) to: f64,
}

/// How a probe's channels count.
#[derive(Clone, Debug)]
pub(crate) struct Sense {
    /// The sign of the displacement's change into the sample.
    pub(crate) inward: f64,
    /// The sign of the force under load, unless the protocol leaves it in doubt. The other sign is tension.
    pub(crate) loading: Option<f64>,
    /// The rows in which the force reads what it does under no load.
    pub(crate) baseline: Stretch,
    pub(crate) evidence: &'static str,
    /// Whether `tension` has turned round what the protocol shows.
    pub(crate) is_overruled: bool,
}

/// What a probe did in one phase.
#[derive(Clone, Debug, Default)]
pub(crate) struct Probing {
    /// Counts the places that the test has probed.
    pub(crate) site: usize,
    /// `None` if no ramp made contact.
    pub(crate) sense: Option<Sense>,
    /// Whether the force goes into tension.
    pub(crate) has_tension: bool,
    /// Whether the test was run for this retraction, which is more than a probe's slight adhesion after an indentation.
    pub(crate) is_pull_off: bool,
    /// Whether it is a lone ramp whose force peaks and falls, as in a pull-off but also when a sample breaks.
    pub(crate) is_pull_or_break: bool,
}

/// What a phase at one setting is to its neighbours.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    /// Whether it carries on the phase before it, at the same setting and with the clock running on.
    pub(crate) continues: bool,
    /// Whether it breaks the sample down, for the next phase to show how it recovers.
    pub(crate) is_breakdown: bool,
    /// Whether its temperature is on the move for most of it, and so has no set point.
    pub(crate) is_ramp: bool,
    /// What it is set to, in words, if its test has runs at other settings.
    pub(crate) setting: Option<String>,
    /// In seconds on the test's own clock, which runs on where the file's starts again: the last row before it, and its own last.
    pub(crate) start: f64,
    pub(crate) end: f64,
    /// How far the file's clock is behind that.
    pub(crate) clock_lag: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Phase {
    /// From 1, through its test.
    pub(crate) number: usize,
    pub(crate) kind: PhaseKind,
    /// In order. There is at least one.
    pub(crate) stretches: Vec<Stretch>,
    /// Whether each stretch is a hold, of which only the settled end counts.
    pub(crate) is_ladder: bool,
    pub(crate) control: Control,
    pub(crate) evidence: String,
    /// A title that the channels flatly contradict.
    pub(crate) contradicted: Option<String>,
    /// The least, the median and the greatest, in °C.
    pub(crate) temperatures: Option<[f64; 3]>,
    /// Of a sweep, or of the temperature under one setting: `up` or `down`.
    pub(crate) direction: Option<&'static str>,
    pub(crate) run: Run,
    /// Which repeat it is, of a sweep in its test, or of a load or a retraction at its site. A preload has none.
    pub(crate) cycle: Option<usize>,
    /// `None` in shear.
    pub(crate) probe: Option<Probing>,
    /// Of an oscillation: its steady cycles, as rows of its table.
    pub(crate) cycles: Option<Cycling>,
    /// Whether the user has marked it.
    pub(crate) is_marked: bool,
    /// Whether the channels leave no doubt, so that they outrank a title.
    pub(super) is_clear: bool,
}

impl Phase {
    pub(super) fn new(kind: PhaseKind, stretches: Vec<Stretch>, control: Control, evidence: impl Into<String>) -> Self {
        Self {
            number: 0,
            kind,
            stretches,
            is_ladder: false,
            control,
            evidence: evidence.into(),
            contradicted: None,
            temperatures: None,
            direction: None,
            run: Run::default(),
            cycle: None,
            probe: None,
            cycles: None,
            is_marked: false,
            is_clear: true,
        }
    }

    pub(super) fn unknown(table: usize, rows: Range<usize>, evidence: impl Into<String>) -> Self {
        Self {
            is_clear: false,
            ..Self::new(PhaseKind::Other, vec![Stretch { table, rows }], Control::default(), evidence)
        }
    }

    pub(crate) fn is_pull_or_break(&self) -> bool {
        self.probe.as_ref().is_some_and(|probe| probe.is_pull_or_break)
    }

    pub(crate) fn site(&self) -> Option<usize> {
        self.probe.as_ref().map(|probe| probe.site)
    }

    pub(crate) fn sense(&self) -> Option<&Sense> {
        self.probe.as_ref()?.sense.as_ref()
    }

    /// Whether a kind that reads these phases can read this one.
    pub(crate) fn is_among(&self, kinds: &[PhaseKind]) -> bool {
        let is_ramp = |kind: &PhaseKind| matches!(kind, PhaseKind::Load | PhaseKind::Unload);
        kinds.iter().any(|kind| *kind == self.kind || self.is_pull_or_break() && is_ramp(kind))
    }

    /// The same rows as a phase of another kind. A ramp that is taken the other way has the other sense, but a
    /// compression never becomes a pull by that.
    pub(crate) fn read_as(mut self, kind: PhaseKind) -> Self {
        let turns =
            [[PhaseKind::Load, PhaseKind::Unload], [PhaseKind::Unload, PhaseKind::Load]].contains(&[self.kind, kind]);
        let keeps_loading = kind == PhaseKind::Unload && !self.is_pull_or_break();
        if let Some(sense) = self.probe.as_mut().and_then(|probe| probe.sense.as_mut()).filter(|_| turns) {
            sense.inward = -sense.inward;
            sense.loading = sense.loading.map(|sign| if keeps_loading { sign } else { -sign });
        }
        Self { kind, ..self }
    }

    /// The roles of what was controlled, and of what answered it.
    pub(crate) fn roles(&self) -> Vec<Role> {
        match self.kind {
            _ if self.probe.is_some() => vec![role::DISPLACEMENT, role::FORCE],
            PhaseKind::FlowSweep | PhaseKind::SteadyShear => vec![role::SHEAR_RATE, role::STRESS],
            PhaseKind::FrequencySweep => vec![role::FREQUENCY, role::STORAGE_MODULUS],
            PhaseKind::AmplitudeSweep | PhaseKind::TimeSweep => vec![role::STORAGE_MODULUS],
            _ if matches!(self.control.role, Some(role::STRESS | role::STRAIN)) => vec![role::STRESS, role::STRAIN],
            PhaseKind::Creep | PhaseKind::Recovery => vec![role::COMPLIANCE],
            PhaseKind::Hold => vec![role::RELAXATION_MODULUS],
            _ => Vec::new(),
        }
    }

    /// The table in which it starts.
    pub(crate) fn table(&self) -> usize {
        self.stretches[0].table
    }

    pub(crate) fn rows(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.rows.len()).sum()
    }

    /// In °C, unless it is ramped.
    pub(crate) fn held_temperature(&self) -> Option<f64> {
        self.temperatures.filter(|_| !self.run.is_ramp).map(|[_, median, _]| median)
    }

    /// Whether the two are at one set point, as far as is known.
    pub(crate) fn is_as_warm_as(&self, other: &Self) -> bool {
        /// In kelvin. A bath holds better than this.
        const WOBBLE: f64 = 0.5;
        self.temperatures
            .zip(other.temperatures)
            .is_none_or(|([_, own, _], [_, other, _])| (own - other).abs() < WOBBLE)
    }

    pub(crate) fn set_point(&self) -> Option<f64> {
        self.held_temperature().map(set_point)
    }

    pub(crate) fn temperature(&self) -> Option<String> {
        self.set_point().map(|celsius| format!("{celsius} °C"))
    }

    pub(crate) fn labels(&self) -> Vec<(String, String)> {
        let labels =
            [self.temperature(), self.direction.map(str::to_string), self.cycle.map(|cycle| cycle.to_string())];
        LABELS.into_iter().zip(labels).filter_map(|(name, label)| Some((name.into(), label?))).collect()
    }

    /// What was controlled, and over what range.
    pub(crate) fn controlled(&self) -> String {
        let Control { role: Some(role), unit, from, to } = &self.control else { return String::new() };
        let channel = role.spoken();
        let unit = if unit == "1" { "" } else { unit };
        let [from, to] = [from, to].map(|number| significant(*number, 4));
        let text = match self.kind {
            PhaseKind::Oscillation => format!("{channel} between {from} and {to} {unit}"),
            _ if from == to => format!("{channel} at {to} {unit}"),
            _ => format!("{channel} from {from} to {to} {unit}"),
        };
        text.trim_end().into()
    }

    /// As `3 hold (strain at 2 %, as in a relaxation)`.
    pub(crate) fn described(&self) -> String {
        let detail = match self.kind {
            PhaseKind::Other => self.evidence.clone(),
            PhaseKind::Hold => format!("{}, as in a relaxation", self.controlled()),
            _ => self.controlled(),
        };
        format!("{} {} ({})", self.number, self.kind.name(), detail.trim_start_matches(", ")).replace(" ()", "")
    }
}
