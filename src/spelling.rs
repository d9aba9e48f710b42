//! Names as the same, however they are spelt.

/// A name without its case, spaces and punctuation. Accented letters are dropped, so that mangled ones still match.
pub(crate) fn key(name: &str) -> String {
    key_characters(name).collect()
}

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
            '*' => "star",
            'µ' => "μ",
            _ => "",
        };
        Some(character)
            .filter(|kept| matches!(kept, 'a'..='z' | '0'..='9' | 'α'..='ω' | 'ɣ' | '\u{307}'))
            .into_iter()
            .chain(spelt.chars())
    })
}

/// `names` are set off by `|`.
pub(crate) fn is_among(name: &str, names: &str) -> bool {
    let wanted = key(name);
    names.split('|').any(|name| key_characters(name).eq(wanted.chars()))
}

/// Whether a column of this name says which animal or sample a row is of.
pub(crate) fn names_specimens(heading: &str) -> bool {
    const WORDS: &str = "id|ind|individual|animal|subject|specimen|sample|participant|patient|donor|frog|toad|fish|larva|\
                         lizard|bird|mouse|rat|insect|gel|cell|tier|probe|individu|échantillon";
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
