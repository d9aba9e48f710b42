//! The figures and tables that the study asks for, with which the report opens.

use super::figure::Gallery;
use crate::report::drawing::Format;
use crate::report::folder::{WORKBOOK, paper_path, table_path};
use crate::report::requested::{Paper, PaperFigure, PaperTable};
use crate::results::Results;
use maud::{Markup, html};

/// On a screen a figure is shown this many times its printed size.
const ENLARGED: f64 = 1.35;

fn figure(figure: &PaperFigure, gallery: &mut Gallery) -> Markup {
    let plot = &figure.picture.plot;
    html! { figure.paper id={ "figure-" (plot.name) } style={ "max-width: " (format!("{:.0}", ENLARGED * figure.width)) "mm" } {
        (gallery.inline(&figure.picture))
        figcaption {
            (plot.name) ". " (plot.title) ". " span { (plot.caption) } " "
            span.files {
                @for format in Format::ALL { a href=(paper_path(&plot.name, format)) { (format.ending().to_uppercase()) } " · " }
                a href=(table_path(&plot.name)) { "data" }
            }
        }
    } }
}

pub(super) fn cells(table: &PaperTable) -> Markup {
    let columns = table.printed();
    html! {
        div.scroll { table {
            thead { tr { @for (heading, _) in &columns { th { (heading) } } } }
            tbody { @for (row, group) in columns[0].1.iter().enumerate() {
                tr { th { (group) } @for (_, cells) in &columns[1..] { td.number { (cells[row]) } } }
            } }
        } }
    }
}

fn table(table: &PaperTable) -> Markup {
    let name = &table.request.name;
    html! { div.paper-table {
        p.caption {
            (name) ". " @if let Some(caption) = &table.request.caption { (caption.trim_end_matches('.')) ". " }
            span { (table.caption()) } " "
            span.files { a href=(table_path(name)) { "CSV" } " · " a href=(WORKBOOK) { "workbook" } }
        }
        (cells(table))
    } }
}

/// A figure that is a panel of another is seen there, and has only its links.
pub(super) fn paper(results: &Results, paper: &Paper, gallery: &mut Gallery) -> Markup {
    let is_panel = |own: &&PaperFigure| paper.figures.iter().any(|other| other.takes.contains(&own.picture.plot.name));
    let (panels, whole): (Vec<_>, Vec<_>) = paper.figures.iter().partition(is_panel);
    html! { @if !paper.figures.is_empty() || !paper.tables.is_empty() || results.request_faults.is_some() { section #paper {
        @if let Some(faults) = &results.request_faults { div.failure { "A figure or a table could not be made" pre { (faults) } } }
        div.papers { @for own in whole { (figure(own, gallery)) } }
        @if !panels.is_empty() { p.soft.files.panels {
            "The panels by themselves: "
            @for name in panels.iter().map(|own| &own.picture.plot.name) {
                (name) @for format in Format::ALL { " " a href=(paper_path(name, format)) { (format.ending().to_uppercase()) } } ". "
            }
        } }
        @for own in &paper.tables { (table(own)) }
    } } }
}
