//! The parts of the report that the workbench shows too.

pub(crate) use super::checks::checks;
pub(crate) use super::key_values::main_values;
pub(crate) use super::markup::{fold, simulated, with_code};
pub(crate) use super::values::all_values;
use super::{answer, paper};
use crate::error::{Error, Result};
use crate::report::Picture;
use crate::report::figures::{Drawn, main_figures};
use crate::report::requested::PaperTable;
use crate::results::{Results, Step};
use maud::{Markup, html};

/// A step's answer in a sentence, and the figures that a reader sees first.
pub(crate) fn answer_and_figures(step: &Step) -> (Option<String>, Vec<Picture>) {
    let drawn = Drawn { figures: main_figures(step), sheets: Vec::new(), profiles: Vec::new(), profiled: None };
    (answer::of_step(step, &drawn), drawn.figures)
}

/// A table that the study asks for.
pub(crate) fn requested_table(results: &Results, name: &str) -> Result<Markup> {
    let all = &results.requests.tables;
    let unknown = || Error::unknown("table", name, all.iter().map(|own| &own.name));
    let table = PaperTable::new(all.iter().find(|own| own.name == name).ok_or_else(unknown)?, &results.steps)?;
    Ok(html! { (paper::cells(&table)) p.soft { (table.caption()) } })
}
