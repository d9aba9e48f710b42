//! A value of the results, held against what was expected.

use crate::outcome::Estimate;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Agrees,
    Disagrees,
    /// The value is missing, or its fit left it open.
    Undetermined,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Disagrees => "disagrees",
            Self::Undetermined => "undetermined",
        }
    }
}

pub(crate) struct Check {
    pub(crate) value: String,
    pub(crate) found: Estimate,
    /// What was expected, in words.
    pub(crate) expected: String,
    pub(crate) limits: [f64; 2],
    pub(crate) verdict: Verdict,
    pub(crate) source: String,
    pub(crate) note: String,
    /// What the expectation is: one of [`Check::BASES`].
    pub(crate) basis: &'static str,
    pub(crate) simulated: bool,
}

impl Check {
    /// Each basis, with its heading in a report.
    pub(crate) const BASES: [(&str, &str); 4] = [
        ("", "Against what was expected"),
        ("published", "Against published values"),
        ("assumed", "Against assumed or computed values"),
        ("generator", "Against the generator's own input: this shows only that the pipeline works"),
    ];
}
