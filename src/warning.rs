//! What a result leaves in doubt: the finding, a likely cause, and what to try.

use crate::remedy::Remedy;

/// What a warning is about. Scripts rely on the codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Code {
    PoorFit,
    PoorPrediction,
    NoSuperposition,
    NoOverlap,
    Pseudoreplication,
    Undetermined,
    Aliased,
    Singular,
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
    /// What a table's `flag` calls a row with this artefact.
    pub(crate) fn as_flag(self) -> &'static str {
        match self {
            Self::LowTorque => "low-torque",
            Self::Inertia => "inertia",
            Self::Transient => "transient",
            Self::Clipped => "clipped",
            Self::Assumption => "beyond the law",
            _ => "outlier",
        }
    }

    pub(crate) fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(str::to_string)).unwrap_or_default()
    }
}

/// The topic of the warnings that a joint fit's intervals are the jackknife's.
pub(crate) const JACKKNIFE: &str = "jackknife";

/// The topic of the warning that repeats are not told from specimens. A step that has it gives no interval over them, and no p.
pub(crate) const REPEATS: &str = "repeats";
/// The topic of the note that the measured times do not reach a viscoelastic law's limit.
pub(crate) const UNREACHED: &str = "unreached";
/// The topic of the note that a sample hardly relaxes, so that no law can fix its times.
pub(crate) const ELASTIC: &str = "elastic";
/// The topic of a warning that a probe's law does not hold, so that its record has no moduli.
pub(crate) const VOIDS_MODULI: &str = "no moduli";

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
    /// What the methods must say of it, as a sentence.
    pub(crate) for_methods: Option<String>,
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
            for_methods: None,
        }
    }

    pub(crate) fn note(code: Code, finding: impl Into<String>) -> Self {
        Self { is_note: true, ..Self::new(code, finding, "") }
    }

    /// `sign` is what shows that there are repeats.
    pub(crate) fn of_repeats(sign: &str, remedy: Remedy) -> Self {
        let finding = format!("{sign}, so there is no interval over them and no p");
        let advice = "Repeats are not independent. Say which are of one specimen with `specimen_by`, or set it to \"record\" \
                      if each is its own.";
        Self::new(Code::Specimens, finding, advice).remedy(remedy).on(REPEATS)
    }

    /// For groups that are not `paired`.
    pub(crate) fn of_same_labels() -> Self {
        let finding = "the groups have the same labels for their specimens, which are taken as different specimens";
        let advice = "If each was measured in every group, set `paired`.";
        Self::new(Code::Specimens, finding, advice).remedy(Remedy::set("paired", true))
    }

    pub(crate) fn of_many_groups(count: usize) -> Self {
        let finding = format!("{count} groups are too many to compare every pair");
        Self {
            is_note: true,
            ..Self::new(Code::Method, finding, "Name one as `control`.").remedy(Remedy::ask("control", "NAME"))
        }
    }

    pub(crate) fn remedy(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }

    pub(crate) fn on(self, topic: impl Into<String>) -> Self {
        Self { topic: Some(topic.into()), ..self }
    }

    pub(crate) fn is_on(&self, topic: &str) -> bool {
        self.topic.as_deref() == Some(topic)
    }

    pub(crate) fn in_methods(self, sentence: impl Into<String>) -> Self {
        Self { for_methods: Some(sentence.into()), ..self }
    }

    pub(crate) fn message(&self) -> String {
        format!("{}. {}", self.finding, self.advice).trim_end().into()
    }
}
