//! What a file cannot say about itself.

use super::spelling::DecimalMark;
use crate::error::{Error, Result};
use crate::text::shorten;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dialect {
    pub(crate) encoding: Option<String>,
    pub(crate) decimal: Option<DecimalMark>,
    /// A space stands for any run of white space.
    pub(crate) separator: Option<char>,
    pub(crate) rows: ToldRows,
}

/// Lines or sheet rows, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ToldRows {
    /// 0 for none.
    pub(crate) header: Option<u32>,
    pub(crate) units: Option<u32>,
    pub(crate) first: Option<u32>,
}

impl ToldRows {
    /// No line before this is data.
    pub(super) fn start(self) -> Option<u32> {
        self.first.or(self.header.max(self.units).map(|last| last.saturating_add(1)))
    }
}

impl Dialect {
    /// From the options as typed, once `decimal` is known to be one of its choices.
    pub(crate) fn new(text: impl Fn(&str) -> Option<String>, row: impl Fn(&str) -> Option<u32>) -> Result<Self> {
        let mark = |name: String| if name == "." || name == "point" { DecimalMark::Point } else { DecimalMark::Comma };
        let rows = ToldRows { header: row("header_row"), units: row("unit_row"), first: row("first_row") };
        if rows.first.is_some() && rows.first <= rows.header.max(rows.units) {
            return Err(Error::new("`first_row` must come after `header_row` and `unit_row`"));
        }
        let separator = text("separator").map(|name| separator(&name)).transpose()?;
        Ok(Self { encoding: text("encoding"), decimal: text("decimal").map(mark), separator, rows })
    }
}

fn separator(name: &str) -> Result<char> {
    match (name.to_lowercase().as_str(), &name.chars().collect::<Vec<_>>()[..]) {
        ("tab" | "\\t", _) => Ok('\t'),
        ("space", _) => Ok(' '),
        ("comma", _) => Ok(','),
        ("semicolon", _) => Ok(';'),
        (_, &[character]) if !character.is_ascii_digit() && !"\"\r\n".contains(character) => Ok(character),
        _ => Err(Error::new(format!("`separator`: `{}` cannot set cells apart", shorten(name)))
            .advice("Give one character, \"tab\" or \"space\".")),
    }
}
