//! A figure on the page, with its caption and the links to its files.

use crate::outcome::MAIN;
use crate::report::figures::Plot;
use crate::report::folder::{figure_path, table_path};
use crate::report::tables;
use crate::results::Step;
use maud::{Markup, PreEscaped, html};

/// The page takes figures up to this many bytes, so that it stays below 5 MB. The rest are files only.
const FIGURE_BYTES: usize = 4_000_000;

#[derive(Default)]
pub(super) struct Gallery {
    bytes: usize,
}

/// The tables that hold what the plot shows, each with a word for its link.
fn data(step: &Step, written: &[(String, tables::Table)], plot: &Plot) -> Vec<(&'static str, String)> {
    let is_written = |name: &&str| written.iter().any(|(stem, _)| *stem == tables::stem(step, name));
    let mut names: Vec<&str> = plot.tables.iter().copied().filter(is_written).collect();
    names.extend(Some(tables::VALUES).filter(|name| names.is_empty() && is_written(name)));
    let words = names.iter().enumerate().map(|(index, name)| match *name {
        _ if index == 0 => "data",
        MAIN => "curves",
        name => name,
    });
    words.zip(&names).map(|(word, name)| (word, table_path(&tables::stem(step, name)))).collect()
}

impl Gallery {
    pub(super) fn figures(&mut self, step: &Step, plots: &[(Plot, String)]) -> Markup {
        let mut fits = |svg: &str| {
            let fits = self.bytes + svg.len() <= FIGURE_BYTES;
            self.bytes += if fits { svg.len() } else { 0 };
            fits
        };
        let written = tables::of_step(step);
        html! { @for (plot, svg) in plots {
            figure {
                @if fits(svg) { (PreEscaped(svg)) }
                figcaption {
                    (plot.title) ". " span { (plot.caption) } " "
                    span.files {
                        a href=(figure_path(&step.name, &plot.name)) { "SVG" }
                        @for (word, path) in data(step, &written, plot) { " · " a href=(path) { (word) } }
                    }
                }
            }
        } }
    }
}
