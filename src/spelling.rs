//! Names as the same, however they are spelt.

use std::borrow::Cow;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

/// A name without its case, spaces and punctuation. Accented letters are dropped, so that mangled ones still match.
pub(crate) fn key(name: &str) -> String {
    if name.is_ascii() {
        key_characters(name).collect()
    } else {
        key_characters(&name.nfkc().collect::<String>()).collect()
    }
}

/// The dot of γ̇.
const DOT_ABOVE: char = '\u{307}';

fn key_characters(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(|written| {
        let character = if written.is_ascii() {
            written.to_ascii_lowercase()
        } else {
            written.to_lowercase().next().unwrap_or(written)
        };
        let spelt = match character {
            '\'' | '′' | '’' => "p",
            '"' | '″' | '”' => "pp",
            '*' | '∗' => "star",
            _ => "",
        };
        let is_kept =
            |own: &char| matches!(*own, 'a'..='z' | '0'..='9' | 'ɣ' | DOT_ABOVE) || *own >= 'α' && own.is_alphabetic();
        Some(character).filter(is_kept).into_iter().chain(spelt.chars())
    })
}

/// With the wide letters, digits and signs of East Asian text, and its signs such as ℃ and ㎜, as plain ones.
pub(crate) fn narrowed(text: &str) -> Cow<'_, str> {
    let is_wide = |own: char| matches!(own, '\u{ff01}'..='\u{ff5e}' | '\u{3380}'..='\u{33ff}' | '\u{3000}' | '℃');
    if text.is_ascii() || !text.contains(is_wide) {
        return text.into();
    }
    text.chars().flat_map(|own| if is_wide(own) { own.nfkc().collect() } else { vec![own] }).collect()
}

/// Where the words of a name are. They are parted by marks, by a change of case and by digits. Chinese and Japanese
/// write no spaces, so each of their characters is a word.
pub(crate) fn words(name: &str) -> Vec<Range<usize>> {
    let is_ideograph = |own: char| ('\u{2e80}'..='\u{ffef}').contains(&own);
    let (mut words, mut before): (Vec<Range<usize>>, Option<char>) = (Vec::new(), None);
    let mut characters = name.char_indices().peekable();
    while let Some((at, own)) = characters.next() {
        let is_accent = matches!(own, '\'' | '′' | '’' | '"' | '″' | '”' | '*' | '\u{300}'..='\u{36f}');
        if !(own.is_alphanumeric() || own == '\u{fffd}' || is_accent && before.is_some()) {
            before = None;
            continue;
        }
        let starts_capitalised = own.is_uppercase() && characters.peek().is_some_and(|(_, next)| next.is_lowercase());
        let goes_on = before.is_some_and(|before| {
            let is_new_case = before.is_lowercase() && own.is_uppercase() || starts_capitalised;
            is_accent
                || !(is_new_case
                    || before.is_numeric() != own.is_numeric()
                    || is_ideograph(before)
                    || is_ideograph(own))
        });
        match words.last_mut().filter(|_| goes_on) {
            Some(word) => word.end = at + own.len_utf8(),
            None => words.push(at..at + own.len_utf8()),
        }
        before = Some(own);
    }
    words
}

/// `names` are set off by `|`.
pub(crate) fn is_among(name: &str, names: &str) -> bool {
    let wanted = key(name);
    // Most are ruled out by their first letter.
    let may_match = |name: &&str| match name.bytes().next().filter(u8::is_ascii_alphanumeric) {
        Some(first) => wanted.bytes().next() == Some(first.to_ascii_lowercase()),
        None => true,
    };
    names.split(['|']).filter(may_match).any(|name| key_characters(name).eq(wanted.chars()))
}

/// Whether a column of this name says which animal or sample a row is of.
pub(crate) fn names_specimens(heading: &str) -> bool {
    const WORDS: &str = "id|ind|individual|animal|subject|subj|sub|specimen|sample|participant|patient|donor|frog|toad|fish|larva|\
                         lizard|bird|mouse|rat|insect|gel|cell|tier|probe|individu|échantillon|muestra|amostra|campione|probeta|試料|サンプル|个体|個体|样品|试样";
    // `Frog ID` does, but `frog mass` and `cell type` do not.
    let whole = key(heading);
    let stems = ["", "id", "no", "nr", "number", "name", "code"].into_iter().filter_map(|tag| whole.strip_suffix(tag));
    stems.clone().any(|stem| !stem.is_empty() && is_among(stem, WORDS))
}

/// Whether it counts one specimen's repeats.
pub(crate) fn names_repeats(heading: &str) -> bool {
    const WORDS: &str = "trial|repeat|replicate|rep|run|take|versuch|essai";
    heading.split(|character: char| !character.is_alphanumeric()).any(|word| is_among(word, WORDS))
}

/// Whether it says when or in what batch a specimen was measured.
pub(crate) fn names_occasions(heading: &str) -> bool {
    const WORDS: &str = "day|date|week|month|year|time|session|batch|block|order|observer|operator";
    names_repeats(heading) || words(heading).into_iter().any(|word| is_among(&heading[word], WORDS))
}
