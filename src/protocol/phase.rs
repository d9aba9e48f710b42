//! A run of rows over which the instrument controlled one thing in one way.

use crate::ingest::vocabulary as role;
use crate::ingest::vocabulary::Role;
use crate::signal::cycles::Cycling;
use crate::units::display::significant;
use std::ops::Range;

pub(crate) const TEMPERATURE: &str = "temperature";
/// The labels that records get from their phases.
pub(crate) const LABELS: [&str; 3] = [TEMPERATURE, "direction", "cycle"];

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
    Rest,
    Other,
}

impl PhaseKind {
    pub(crate) const ALL: [(Self, &str); 13] = [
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
        (Self::Rest, "rest"),
        (Self::Other, "other"),
    ];

    pub(crate) fn name(self) -> &'static str {
        let (_, name) = Self::ALL[self as usize];
        name
    }

    pub(super) fn is_sweep(self) -> bool {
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
    /// Empty if none was.
    pub(crate) channel: &'static str,
    pub(crate) unit: String,
    pub(crate) from: f64,
    pub(crate) to: f64,
}

/// What a probe did on one ramp.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    /// Counts the places that the test has probed.
    pub(crate) site: usize,
    /// 1 if the file's displacement grows, else −1.
    pub(crate) travel: f64,
    /// The sign of the file's force in tension, unless the protocol leaves it in doubt.
    pub(crate) tension: Option<f64>,
    /// Whether the force grows in tension on it.
    pub(crate) pulls: bool,
    /// Whether the pull is what the test was for: it is more than a probe's slight adhesion after an indentation.
    pub(crate) is_pull: bool,
    /// Whether it is a lone ramp whose force peaks and falls, as on a pull but also when a sample breaks.
    pub(crate) is_either: bool,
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
    /// Of a sweep: `up` or `down`.
    pub(crate) direction: Option<&'static str>,
    /// Which repeat it is, of a sweep in its test, or of a load or a retraction at its site. A preload has none.
    pub(crate) cycle: Option<usize>,
    pub(crate) ramp: Option<Ramp>,
    /// Of an oscillation: its steady cycles, as rows of its table.
    pub(crate) cycles: Option<Cycling>,
    /// Whether its table has a time and a strain, and nothing that tells how the strain came about.
    pub(crate) is_strain_alone: bool,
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
            cycle: None,
            ramp: None,
            cycles: None,
            is_strain_alone: false,
            is_clear: true,
        }
    }

    pub(super) fn unknown(table: usize, rows: Range<usize>, evidence: impl Into<String>) -> Self {
        Self {
            is_clear: false,
            ..Self::new(PhaseKind::Other, vec![Stretch { table, rows }], Control::default(), evidence)
        }
    }

    /// Whether a kind that reads these phases can read this one.
    pub(crate) fn is_among(&self, kinds: &[PhaseKind]) -> bool {
        let is_either = self.ramp.is_some_and(|ramp| ramp.is_either);
        kinds.iter().any(|kind| *kind == self.kind || is_either && matches!(kind, PhaseKind::Load | PhaseKind::Unload))
    }

    /// The roles of what was controlled, and of what answered it.
    pub(crate) fn roles(&self) -> Vec<Role> {
        match self.kind {
            PhaseKind::FlowSweep | PhaseKind::SteadyShear => vec![role::SHEAR_RATE, role::STRESS],
            PhaseKind::FrequencySweep => vec![role::FREQUENCY, role::STORAGE_MODULUS],
            PhaseKind::AmplitudeSweep | PhaseKind::TimeSweep => vec![role::STORAGE_MODULUS],
            _ if ["stress", "strain"].contains(&self.control.channel) => vec![role::STRESS, role::STRAIN],
            PhaseKind::Rest | PhaseKind::Other => Vec::new(),
            PhaseKind::Creep if self.control.channel.is_empty() => vec![role::COMPLIANCE],
            PhaseKind::Hold if self.control.channel.is_empty() => vec![role::RELAXATION_MODULUS],
            _ => vec![role::DISPLACEMENT, role::FORCE],
        }
    }

    /// 1 if the probe's displacement grows on it, else −1. Rows that are no ramp are judged by their ends.
    pub(crate) fn travel(&self, displacement: &[f64]) -> f64 {
        self.ramp.map_or_else(|| (displacement[displacement.len() - 1] - displacement[0]).signum(), |ramp| ramp.travel)
    }

    /// The table in which it starts.
    pub(crate) fn table(&self) -> usize {
        self.stretches[0].table
    }

    pub(crate) fn rows(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.rows.len()).sum()
    }

    /// To half a degree, which a bath holds, so that one set point is one label.
    pub(crate) fn temperature(&self) -> Option<String> {
        self.temperatures.map(|[_, median, _]| format!("{} °C", (2.0 * median).round() / 2.0 + 0.0))
    }

    pub(crate) fn labels(&self) -> Vec<(String, String)> {
        let labels =
            [self.temperature(), self.direction.map(str::to_string), self.cycle.map(|cycle| cycle.to_string())];
        LABELS.into_iter().zip(labels).filter_map(|(name, label)| Some((name.into(), label?))).collect()
    }

    /// What was controlled, and over what range.
    pub(crate) fn controlled(&self) -> String {
        let Control { channel, unit, from, to } = &self.control;
        let unit = if unit == "1" { "" } else { unit };
        let [from, to] = [from, to].map(|number| significant(*number, 4));
        let text = match self.kind {
            _ if channel.is_empty() => String::new(),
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
