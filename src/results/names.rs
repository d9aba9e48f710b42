//! What records are called, and which of them a name means.

use crate::text::{label_key, natural_key};
use crate::units;
use crate::units::Quantity;
use std::collections::{HashMap, HashSet};

/// A label, or a number however it is written.
pub(crate) fn key(text: &str) -> String {
    text.trim().parse::<f64>().map_or_else(|_| label_key(text), |number| number.to_string())
}

/// Every run of consecutive parts, joined by `/`, the shorter first.
pub(crate) fn runs(parts: &[String]) -> impl Iterator<Item = String> {
    (1..=parts.len()).flat_map(|length| parts.windows(length)).map(|run| run.join("/"))
}

/// `2 Hz` and `2.0 Hz`, or `1 g` and `1000 mg`.
pub(crate) fn is_same_quantity(first: &str, second: &str) -> bool {
    in_si(first)
        .zip(in_si(second))
        .is_some_and(|((unit, a), (other, b))| unit == other && (a - b).abs() <= 1e-9 * a.abs())
}

fn in_si(text: &str) -> Option<(String, f64)> {
    let quantity = Quantity::parse(text).ok()?;
    units::to_si(&quantity.unit).map(|(unit, conversion)| (unit, conversion.apply(quantity.value))).ok()
}

/// Sorts by size if all names are quantities of one dimension, and else with `7d` before `21d`.
pub(crate) fn sort_naturally<T>(items: &mut [T], name: impl Fn(&T) -> &str) {
    items.sort_by_cached_key(|item| natural_key(name(item)));
    let units: Option<HashSet<String>> = items.iter().map(|item| in_si(name(item)).map(|(unit, _)| unit)).collect();
    if units.is_some_and(|units| units.len() == 1) {
        let size = |item: &T| in_si(name(item)).map_or(0.0, |(_, size)| size);
        items.sort_by(|a, b| size(a).total_cmp(&size(b)));
    }
}

/// Whether `wanted` is the first few parts, each perhaps in another unit. A `/` may also belong to a unit.
fn spells(wanted: &str, parts: &[String]) -> bool {
    let Some((first, rest)) = parts.split_first() else { return false };
    let is_first = |piece: &str| key(piece) == key(first) || is_same_quantity(piece, first);
    is_first(wanted)
        || wanted.match_indices('/').any(|(at, _)| is_first(&wanted[..at]) && spells(&wanted[at + 1..], rest))
}

/// The indices of the records, given as name and parts, that `wanted` means: those of that very name, or else those
/// with it among their parts.
pub(crate) fn matching<'a>(records: impl Iterator<Item = (&'a str, &'a [String])> + Clone, wanted: &str) -> Vec<usize> {
    let plain = key(wanted);
    let passes = |pass: usize, name: &str, parts: &[String]| match pass {
        0 => key(name) == plain,
        1 => runs(parts).any(|run| key(&run) == plain),
        _ => (0..parts.len()).any(|first| spells(wanted, &parts[first..])),
    };
    let found = |pass: usize| -> Vec<usize> {
        records
            .clone()
            .enumerate()
            .filter(|(_, (name, parts))| passes(pass, name, parts))
            .map(|(index, _)| index)
            .collect()
    };
    (0..3).map(found).find(|found| !found.is_empty()).unwrap_or_default()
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
