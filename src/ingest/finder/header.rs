//! Reads the header out of the lines above a run of numbers: names, units and owners.

use crate::ingest::cell::Cell;
use crate::ingest::heading::{Heading, split_unit, unbracketed};
use crate::ingest::vocabulary;
use crate::ingest::vocabulary::is_among;
use crate::units::is_unit;

/// The names are at most this many lines above the numbers: past units, a qualifier and some comments.
pub(super) const HEADER_REACH: usize = 8;

/// A line that is not data.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub(super) number: u32,
    pub(super) cells: Vec<String>,
    pub(super) is_comment: bool,
    pub(super) numeric_cells: usize,
}

impl Line {
    pub(super) fn new(number: u32, cells: &[Cell], spaced: bool) -> Self {
        let is_comment = is_comment(cells);
        let mut texts: Vec<String> = cells.iter().map(|cell| cell.text().into_owned()).collect();
        if is_comment {
            texts[0] = texts[0].trim_start_matches(['#', '%', '/', ' ']).into();
            if spaced && texts[0].is_empty() {
                texts.remove(0);
            }
        }
        Self { number, cells: texts, is_comment, numeric_cells: cells.iter().filter(|cell| cell.is_numeric()).count() }
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub(super) fn text(&self) -> String {
        self.filled().collect::<Vec<_>>().join(" ")
    }

    fn cell(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", String::as_str)
    }

    /// Whether, under a header, it is a row of data with text in a cell.
    pub(super) fn is_damaged_row(&self) -> bool {
        !self.is_comment && 2 * self.numeric_cells >= self.filled().count() && !self.holds_units()
    }

    fn holds_units(&self) -> bool {
        let bracketed = |cell: &str| unbracketed(cell).len() < cell.len();
        let units = self.filled().filter(|cell| bracketed(cell) || is_unit(cell)).count();
        units > self.numeric_cells && 3 * units >= 2 * self.filled().count()
    }
}

pub(super) fn is_comment(cells: &[Cell]) -> bool {
    cells.first().filter(|cell| cell.is_text()).is_some_and(|first| {
        let text = first.text();
        // `#3` is a specimen's label and `% strain` a name, where a row of numbers follows in other cells.
        let is_label = text.len() > 1 && text[text.ceil_char_boundary(1)..].bytes().all(|byte| byte.is_ascii_digit());
        (text.starts_with('#') && !is_label) || text.starts_with("//") || text.starts_with("% ")
    })
}

pub(super) struct Header {
    pub(super) headings: Vec<Heading>,
    /// Which of the lines holds the names.
    pub(super) index: usize,
}

impl Header {
    pub(super) fn known_names(&self) -> usize {
        self.headings.iter().filter(|heading| !heading.roles.is_empty() || heading.unit.is_some()).count()
    }
}

/// The header of the data row `first`, if the lines above it hold one. Damaged rows may stand under a header that is
/// plainly one.
pub(super) fn find(lines: &[Line], first: &[Cell], spaced: bool) -> Option<Header> {
    find_directly(lines, first, spaced).or_else(|| {
        let damaged = lines.iter().rev().take(HEADER_REACH).take_while(|line| line.is_damaged_row()).count();
        if damaged == 0 {
            return None;
        }
        find_directly(&lines[..lines.len() - damaged], first, spaced).filter(|header| header.known_names() > 0)
    })
}

fn find_directly(lines: &[Line], first: &[Cell], spaced: bool) -> Option<Header> {
    let used: Vec<usize> = (0..first.len()).filter(|&position| !first[position].is_blank()).collect();
    let reach = lines.len().saturating_sub(HEADER_REACH);
    let units_at = (reach..lines.len())
        .rev()
        .find(|&index| !lines[index].is_comment || index + 1 == lines.len() && lines[index].holds_units());
    let units_at = units_at.filter(|&index| lines[index].holds_units());
    let best_below = |end: usize, units: Option<&Line>| {
        let candidates = (reach..end).filter_map(|index| {
            let line = &lines[index];
            let names = if spaced { regroup(&line.cells, first.len()) } else { line.cells.clone() };
            let covered =
                used.iter().filter(|&&position| names.get(position).is_some_and(|name| !name.is_empty())).count();
            let between =
                lines[index + 1..end].iter().filter(|line| !line.is_comment && line.filled().count() > 1).count();
            let unit_cells = units
                .map(|units| if spaced { regroup(&units.cells, first.len()) } else { units.cells.clone() })
                .unwrap_or_default();
            let heading = |(position, name): (usize, &String)| {
                Heading::new(name, unit_cells.get(position).map(String::as_str), position)
            };
            // Only RheoCompass's qualifier row may stand between the names and the units.
            if between > usize::from(units.is_some()) || 2 * line.numeric_cells >= line.filled().count() {
                return None;
            }
            let header = Header { headings: names.iter().enumerate().map(heading).collect(), index };
            let roles = header.headings.iter().filter(|heading| !heading.roles.is_empty()).count();
            let covers = 2 * covered > used.len() || (covered >= 2 && roles >= 2);
            let is_prose = (line.is_comment || spaced) && roles == 0 && names.len() != first.len();
            (covers && !is_prose && (line.numeric_cells == 0 || roles > 0 && !line.cell(0).ends_with(':')))
                .then_some(((roles, covered), header))
        });
        candidates.max_by_key(|(score, _)| *score).map(|(_, header)| header)
    };
    let mut header =
        units_at.and_then(|index| best_below(index, Some(&lines[index]))).or_else(|| best_below(lines.len(), None))?;
    assign_owners(&mut header.headings, &lines[..header.index]);
    Some(header)
}

/// Where names repeat (`x y x y`), the line above says whose they are. DeepLabCut has up to two such lines.
fn assign_owners(headings: &mut [Heading], above: &[Line]) {
    let deeplabcut: Vec<&Line> =
        above.iter().rev().take(2).rev().filter(|line| is_among(line.cell(0), "individuals|bodyparts")).collect();
    let mut seen = std::collections::HashSet::new();
    let repeats = headings.iter().any(|heading| {
        heading.owner.is_none()
            && !heading.roles.is_empty()
            && !seen.insert((heading.name.clone(), heading.unit.clone()))
    });
    if !deeplabcut.is_empty() {
        for heading in headings.iter_mut().skip(1) {
            heading.owner =
                Some(deeplabcut.iter().map(|line| line.cell(heading.position)).collect::<Vec<_>>().join("/"));
        }
    } else if let Some(line) = above.last().filter(|line| repeats && line.filled().count() > 1) {
        let mut owner = None;
        for heading in headings {
            owner = Some(line.cell(heading.position)).filter(|cell| !cell.is_empty()).or(owner);
            heading.owner = owner.map(str::to_string);
        }
    }
}

/// Rejoins the words of a header that spaces separate: `Shear rate (1/s) Viscosity (Pa s)` is two names.
fn regroup(words: &[String], width: usize) -> Vec<String> {
    /// No name in the vocabulary has more words.
    const LONGEST_NAME: usize = 4;
    if words.len() <= width {
        return words.to_vec();
    }
    // A label before the names, as in `Data: y x`.
    if words.len() == width + 1 && words[0].ends_with(':') {
        return words[1..].to_vec();
    }
    let is_open = |name: &str| name.matches(['(', '[']).count() > name.matches([')', ']']).count();
    let is_bracket = |word: &str| word.starts_with(['(', '[']);
    let mut terms: Vec<String> = Vec::new();
    for word in words {
        match terms.last_mut() {
            Some(last) if is_open(last) || (is_bracket(word) && !is_bracket(last)) => *last = format!("{last} {word}"),
            _ => terms.push(word.clone()),
        }
    }
    let by_brackets: Vec<String> =
        terms.split_inclusive(|term| term.ends_with([')', ']'])).map(|words| words.join(" ")).collect();
    if by_brackets.len() == width {
        return by_brackets;
    }
    let mut names = Vec::new();
    let mut rest = &terms[..];
    while !rest.is_empty() {
        let spare = (names.len() + rest.len()).saturating_sub(width);
        let is_name = |length: &usize| {
            !vocabulary::roles_of(split_unit(&rest[..*length].join(" ")).0).is_empty()
                && !rest[length - 2].ends_with([')', ']'])
        };
        let length = (2..=LONGEST_NAME.min(spare + 1).min(rest.len())).rev().find(is_name).unwrap_or(1);
        names.push(rest[..length].join(" "));
        rest = &rest[length..];
    }
    names
}
