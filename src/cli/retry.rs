//! A one-step command again, with a remedy applied to its flags.

use super::kinds::is_table;
use crate::options::{Declaration, Form};
use crate::remedy::{Change, Remedy};
use crate::text::path_text;
use std::ffi::OsString;

/// As this system's shell takes it. Double quotes leave some signs their meaning.
fn quoted(word: &str) -> String {
    let is_plain = |sign: char| sign.is_alphanumeric() || "-_./=:+,@".contains(sign);
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.into(),
        // As PowerShell takes it.
        _ if cfg!(windows) && word.contains(['"', '$', '`']) => format!("'{}'", word.replace('\'', "''")),
        // A last backslash would take the closing quote for its own.
        _ if cfg!(windows) => format!("\"{word}{}\"", &word[word.trim_end_matches('\\').len()..]),
        _ if word.contains(['"', '$', '`', '!']) || word.ends_with('\\') || word.contains("\\\\") => {
            format!("'{}'", word.replace('\'', "'\\''"))
        }
        _ => format!("\"{word}\""),
    }
}

/// The whole command. `None` if the remedy holds nothing that the kind has a flag for.
pub(super) fn corrected(kind: &Declaration, arguments: &[OsString], remedy: &Remedy) -> Option<String> {
    let mut words = Vec::from_iter(arguments.iter().skip(1).map(|word| path_text(word)));
    let changes =
        Vec::from_iter(remedy.changes.iter().filter_map(|change| Some((change, kind.option(&change.option)?))));
    for (Change { option, entry, value, .. }, spec) in &changes {
        let flag = format!("--{}", option.replace('_', "-"));
        let key = entry.as_ref().filter(|_| is_table(spec)).map(|entry| format!("{entry}=")).unwrap_or_default();
        // What it replaces goes, whether that is one word or two.
        while let Some(at) = words.array_windows().position(|[own, next]| *own == flag && next.starts_with(&key)) {
            words.drain(at..at + 2);
        }
        words.retain(|word| !word.starts_with(&format!("{flag}={key}")));
        let added =
            if matches!(spec.form, Form::Flag) { vec![format!("{flag}={value}")] } else { vec![flag, key + value] };
        let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.splice(end..end, added);
    }
    changes.first().map(|_| words.iter().fold("anura".to_string(), |line, word| line + " " + &quoted(word)))
}
