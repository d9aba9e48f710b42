//! The labels that stand in the names of files or tests.

use crate::grouping::grouped;
use crate::ingest::naming::Pattern;
use crate::text::label_key;

const GAPS: [char; 4] = ['/', '_', '-', ' '];
/// More parts than this are a date and a time, or a sentence.
const MOST_PARTS: usize = 12;

fn distinct(texts: &[&str]) -> usize {
    grouped(texts, |text| label_key(text)).len()
}

/// The word that all begin with, as `gel` in `gel1` and `gel2`.
fn common_word(texts: &[&str]) -> Option<String> {
    let word = |text: &str| String::from_iter(text.chars().take_while(char::is_ascii_alphabetic)).to_lowercase();
    Some(word(texts[0])).filter(|first| first.len() > 1 && texts.iter().all(|text| word(text) == *first))
}

/// A value of `labels` with a label for each part in which the names differ, if some of them share one. A label is named
/// after the word that its values begin with, where `is_free` allows that.
pub(super) fn pattern(names: &[&str], is_free: impl Fn(&str) -> bool) -> Option<String> {
    let depth = names.iter().map(|name| name.matches('/').count()).min()?;
    let levels = Vec::from_iter(names.iter().map(|name| Vec::from_iter(name.rsplit('/').take(depth + 1))));
    let (mut text, mut used, mut has_groups) = (String::new(), Vec::<String>::new(), false);
    for level in (0..=depth).rev() {
        let mut rests = Vec::from_iter(levels.iter().map(|own| own[level]));
        if text.is_empty() && level > 0 && distinct(&rests) == 1 {
            continue;
        }
        for place in 0.. {
            let gap = rests[0].chars().find(|own| GAPS.contains(own)).filter(|_| level == 0 && place < MOST_PARTS);
            let cut = gap.and_then(|gap| rests.iter().map(|rest| rest.split_once(gap)).collect::<Option<Vec<_>>>());
            let (parts, further): (Vec<&str>, Vec<&str>) =
                cut.clone().map_or((rests.clone(), Vec::new()), |cut| cut.into_iter().unzip());
            let is_last = cut.is_none();
            if distinct(&parts) == 1 && !parts[0].contains(['{', '}', '*']) {
                text += parts[0];
            } else if parts.iter().any(|part| part.trim().is_empty())
                || is_last && level == 0 && distinct(&parts) == names.len()
            {
                text += "*";
            } else {
                let is_number = parts.iter().all(|part| part.parse::<f64>().is_ok());
                let plain = if level > 0 {
                    "folder"
                } else if is_number {
                    "number"
                } else {
                    "name"
                };
                let word = common_word(&parts).filter(|word| is_free(word)).unwrap_or(plain.into());
                let numbered = (1..).map(|count| if count == 1 { word.clone() } else { format!("{word}{count}") });
                used.extend(numbered.into_iter().find(|own| !used.contains(own)));
                text += &format!("{{{}}}", used[used.len() - 1]);
                has_groups |= distinct(&parts) < names.len();
            }
            text.extend(if is_last { (level > 0).then_some('/') } else { gap });
            if is_last {
                break;
            }
            rests = further;
        }
    }
    let matches_all = |pattern: Pattern| names.iter().all(|name| pattern.labels(name).is_some());
    (has_groups && Pattern::parse(&text).is_ok_and(matches_all)).then_some(text)
}

/// Each name without the number at its end, if that makes groups, as of `control1`, `control2` and `treated1`.
pub(super) fn unnumbered<'a>(names: &[&'a str]) -> Option<Vec<&'a str>> {
    let bare = |name: &'a str| {
        name.rsplit('/')
            .next()
            .unwrap_or(name)
            .trim_end_matches(|own: char| own.is_ascii_digit())
            .trim_end_matches(GAPS)
    };
    let all = Vec::from_iter(names.iter().copied().map(bare));
    ((2..names.len()).contains(&distinct(&all)) && !all.contains(&"")).then_some(all)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn found(names: &str) -> Option<String> {
        pattern(&Vec::from_iter(names.split(',')), |word| word != "cycle")
    }

    #[test]
    fn each_part_that_differs_is_a_label() {
        let gels = "data/soft_gel1_repeat1,data/soft_gel1_repeat2,data/hard_gel2_repeat1";
        assert_eq!(found(gels).unwrap(), "{name}_{gel}_{repeat}");
        assert_eq!(found("wt/f1_a,wt/f2_b,mut/f3_c").unwrap(), "{folder}/{name}_*");
        assert_eq!(found("run 7d-1,run 7d-2,run 21d-1").unwrap(), "run {name}-{number}");
        assert_eq!(found("a_cycle1,a_cycle2,b_cycle1").unwrap(), "{name}_{name2}");
        assert_eq!(found("gel1,gel2,gel3"), None);
        assert_eq!(
            unnumbered(&["x/control1", "x/control2", "x/treated 1"]).unwrap(),
            ["control", "control", "treated"]
        );
        assert_eq!(unnumbered(&["gel1", "gel2"]), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn a_pattern_gives_every_name_its_labels(names in prop::collection::vec("[ab1é{*/_ -]{1,9}", 1..6)) {
            let names = Vec::from_iter(names.iter().map(String::as_str));
            if let Some(text) = pattern(&names, |_| true) {
                prop_assert!(names.iter().all(|name| Pattern::parse(&text).unwrap().labels(name).is_some()));
            }
        }
    }
}
