//! What a result leaves in doubt: the finding, a likely cause, and what to try.

use crate::remedy::Remedy;

/// What a warning is about. Scripts rely on the codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Code {
    PoorFit,
    PoorPrediction,
    Undetermined,
    AtBound,
    Pattern,
    Outliers,
    Conflict,
    Censoring,
    Extrapolation,
    Assumption,
    ModelLimit,
    RowsDropped,
    LowTorque,
    Inertia,
    Transient,
    Clipped,
    Drift,
    NotDetached,
    NoisyPeak,
    SmoothingBias,
    Gaps,
    AssumedUnit,
    Encoding,
    RecordsDiffer,
    OneSpecimen,
    DrawsFailed,
    Specimens,
    Duplicate,
    InSample,
    TimesAdjusted,
    Method,
}

impl Code {
    pub(crate) fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(str::to_string)).unwrap_or_default()
    }
}

/// The topic of the warnings that a joint fit's intervals are the jackknife's.
pub(crate) const JACKKNIFE: &str = "jackknife";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Warning {
    pub(crate) code: Code,
    pub(crate) finding: String,
    /// A likely cause and what to try. It may be empty.
    pub(crate) advice: String,
    pub(crate) remedy: Remedy,
    /// Warnings of one code and one topic are given as one, however their numbers and names differ.
    pub(crate) topic: Option<String>,
    /// Whether it only informs.
    pub(crate) is_note: bool,
    /// The number of rows that it reports as left out, and why.
    pub(crate) left_out: Option<(usize, String)>,
}

impl Warning {
    pub(crate) fn new(code: Code, finding: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            code,
            finding: finding.into(),
            advice: advice.into(),
            remedy: Remedy::default(),
            topic: None,
            is_note: false,
            left_out: None,
        }
    }

    pub(crate) fn note(code: Code, finding: impl Into<String>) -> Self {
        Self { is_note: true, ..Self::new(code, finding, "") }
    }

    pub(crate) fn remedy(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }

    pub(crate) fn on(self, topic: impl Into<String>) -> Self {
        Self { topic: Some(topic.into()), ..self }
    }

    pub(crate) fn message(&self) -> String {
        format!("{}. {}", self.finding, self.advice).trim_end().into()
    }
}
