//! What a file cannot say about itself.

use super::cell::DecimalMark;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dialect {
    pub(crate) encoding: Option<String>,
    pub(crate) decimal: Option<DecimalMark>,
}

impl Dialect {
    /// From the options `encoding` and `decimal`, once the second is known to be one of its choices.
    pub(crate) fn new(encoding: Option<String>, decimal: Option<String>) -> Self {
        let mark = |name: String| if name == "." || name == "point" { DecimalMark::Point } else { DecimalMark::Comma };
        Self { encoding, decimal: decimal.map(mark) }
    }
}
