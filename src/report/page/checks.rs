//! The study's checks with their verdicts.

use super::markup::{cell, simulated};
use crate::report::digest::in_unit;
use crate::results::{Check, Verdict};
use crate::units::Ladder;
use maud::{Markup, html};

pub(crate) fn checks(checks: &[Check]) -> Markup {
    let mark = |verdict: Verdict| match verdict {
        Verdict::Agrees => "✓ ",
        Verdict::Disagrees => "✗ ",
        Verdict::Undetermined => "? ",
    };
    let of_basis = |basis: &'static str| checks.iter().filter(move |check| check.basis == basis);
    html! {
        @if !checks.is_empty() { h2 #checks { "Checks" } }
        @for (basis, heading) in Check::BASES.into_iter().filter(|(basis, _)| of_basis(basis).next().is_some()) {
            h3 { (heading) }
            div.scroll { table.checks {
                thead { tr { th { "Verdict" } th { "Value" } th { "Found" } th { "Expected" } } }
                tbody { @for check in of_basis(basis) { tr {
                    td class=(check.verdict.name()) { (mark(check.verdict)) (check.verdict.name()) }
                    td { (check.value) " " (simulated(check.simulated)) small { (check.note) } }
                    (cell(Some(in_unit(&check.found, Ladder::from(&check.found.unit)))))
                    td { (check.expected) small { (check.source) } }
                } } }
            } }
        }
    }
}
