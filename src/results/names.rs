//! What records are called, and which of them a name means.

use crate::text::label_key;
use crate::units::names::is_same_quantity;
pub(crate) use crate::units::names::key;
use std::collections::{HashMap, HashSet};

/// Every run of consecutive parts, joined by `/`, the shorter first.
pub(crate) fn runs(parts: &[String]) -> impl Iterator<Item = String> {
    (1..=parts.len()).flat_map(|length| parts.windows(length)).map(|run| run.join("/"))
}

/// Whether `wanted` is the first few parts, each perhaps in another unit. A `/` may also belong to a unit.
fn spells(wanted: &str, parts: &[String]) -> bool {
    let Some((first, rest)) = parts.split_first() else { return false };
    let is_first = |piece: &str| key(piece) == key(first) || is_same_quantity(piece, first);
    is_first(wanted)
        || wanted.match_indices('/').any(|(at, _)| is_first(&wanted[..at]) && spells(&wanted[at + 1..], rest))
}

/// Records by their names and by the parts of those.
pub(crate) struct Index<'a> {
    parts: Vec<&'a [String]>,
    /// In the order in which they are asked, each with how it reads a name.
    ways: [(NameKey, HashMap<String, Vec<usize>>); 4],
}

type NameKey = fn(&str) -> String;

impl<'a> Index<'a> {
    pub(crate) fn new(records: impl Iterator<Item = (&'a str, &'a [String])>) -> Self {
        let (names, parts): (Vec<&str>, Vec<&[String]>) = records.unzip();
        let way = |(is_whole, read): (bool, NameKey)| {
            let mut found: HashMap<String, Vec<usize>> = HashMap::new();
            for (index, (name, parts)) in names.iter().zip(&parts).enumerate() {
                let keys: HashSet<String> =
                    if is_whole { [read(name)].into() } else { runs(parts).map(|run| read(&run)).collect() };
                keys.into_iter().for_each(|key| found.entry(key).or_default().push(index));
            }
            (read, found)
        };
        // As it is spelled first, since `1.1` and `1.10` may be two records.
        Self { ways: [(true, label_key as NameKey), (true, key), (false, label_key), (false, key)].map(way), parts }
    }

    /// The records of that very name, or else those with it among their parts.
    pub(crate) fn matching(&self, wanted: &str) -> Vec<usize> {
        let is_spelled =
            |&index: &usize| (0..self.parts[index].len()).any(|first| spells(wanted, &self.parts[index][first..]));
        let known = self.ways.iter().find_map(|(read, found)| found.get(&read(wanted)).cloned());
        known.unwrap_or_else(|| (0..self.parts.len()).filter(is_spelled).collect())
    }
}

pub(crate) fn are_distinct(names: &[String]) -> bool {
    names.iter().map(|name| label_key(name)).collect::<HashSet<_>>().len() == names.len()
}

/// Numbers the repeats of a name.
pub(crate) fn make_distinct<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut seen: HashMap<String, usize> = HashMap::new();
    for name in names {
        let count = seen.entry(label_key(name)).or_default();
        *count += 1;
        if *count > 1 {
            *name = format!("{name} ({count})");
        }
    }
}

/// File stems, with their folders or endings only where stems repeat.
pub(crate) fn file_names(paths: &[String]) -> Vec<String> {
    let shortened = |folders: usize, with_ending: bool| -> Vec<String> {
        let name = |path: &String| {
            let mut parts: Vec<&str> = path.rsplit(['/', '\\']).take(folders + 1).collect();
            parts[0] = parts[0]
                .rsplit_once('.')
                .filter(|(stem, _)| !with_ending && !stem.is_empty())
                .map_or(parts[0], |(stem, _)| stem);
            parts.into_iter().rev().collect::<Vec<_>>().join("/")
        };
        paths.iter().map(name).collect()
    };
    let attempts = (0..8).flat_map(|folders| [(folders, false), (folders, true)]);
    attempts
        .map(|(folders, with_ending)| shortened(folders, with_ending))
        .find(|names| are_distinct(names))
        .unwrap_or_else(|| shortened(0, true))
}
