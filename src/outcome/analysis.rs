//! What a kind makes of a whole step whose rows are one table.

use super::whole::Outcome;

pub(crate) struct Analysis {
    pub(crate) whole: Outcome,
    pub(crate) lists: Vec<List>,
    pub(crate) groups: Vec<(String, Outcome)>,
    /// Each with the group that is compared with, and then the other.
    pub(crate) contrasts: Vec<([String; 2], Outcome)>,
    pub(crate) account: Account,
    pub(crate) spread: Spread,
}

/// Named things with values, beside a step's groups and contrasts.
pub(crate) struct List<Entry = (String, Outcome)> {
    /// Its key in the results, and the end of its table's name.
    pub(crate) name: &'static str,
    /// What one entry is.
    pub(crate) noun: &'static str,
    /// Whether the findings say all of it, so that a summary need not.
    pub(crate) is_in_findings: bool,
    pub(crate) entries: Vec<Entry>,
}

/// What was tested, in words.
pub(crate) struct Account {
    pub(crate) findings: Vec<Finding>,
    /// What they rest on, as in "78 rows of 16 specimens".
    pub(crate) basis: String,
    /// Sentences for the methods.
    pub(crate) methods: Vec<String>,
}

pub(crate) struct Finding {
    pub(crate) name: String,
    pub(crate) question: String,
    /// As a paper gives it.
    pub(crate) result: String,
}

/// The rows behind each group's first value, to be drawn beside it.
pub(crate) struct Spread {
    pub(crate) label: String,
    pub(crate) is_log: bool,
    pub(crate) caption: String,
    /// In the order of the groups.
    pub(crate) groups: Vec<Vec<Dots>>,
}

/// One specimen in one group.
pub(crate) struct Dots {
    /// The same in all its groups.
    pub(crate) specimen: u32,
    pub(crate) mean: f64,
    pub(crate) rows: Vec<f64>,
}
