//! Faults within an option that is a formula.

use crate::error::Place;
use crate::kinds::prelude::*;
use std::ops::Range;

/// With these bytes of its text underlined.
pub(crate) fn fault_in(args: &Args, formula: &Opt<String>, span: Range<usize>, message: &str) -> Error {
    let (name, text) = (formula.spec.name, args.optional(formula).unwrap_or_default());
    let character = text[..span.start].chars().count() + 1;
    let within = Error::new(message).at(&Place::underlined(format!("`{name}`, character {character}"), &text, span));
    Error::new(within.to_string()).at(&args.place(name))
}
