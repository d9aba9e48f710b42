//! The one error type: what is wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A message lists at most this many names, so that it stays readable.
const MOST_LISTED: usize = 40;
/// Quoted input is cut to this many characters.
const LONGEST_QUOTE: usize = 100;

/// Where a fault lies, with the offending text when there is one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    location: Arc<str>,
    excerpt: Option<Arc<str>>,
}

impl Place {
    pub(crate) fn new(location: impl AsRef<str>) -> Self {
        Self { location: location.as_ref().into(), excerpt: None }
    }

    /// A byte span of one line of text, shown underlined.
    pub(crate) fn underlined(location: impl AsRef<str>, line: &str, span: Range<usize>) -> Self {
        let (before, rest) = line.split_at(line.floor_char_boundary(span.start));
        let lead = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_QUOTE))..];
        let rest = &rest[..rest.floor_char_boundary(LONGEST_QUOTE)];
        let width = rest[..rest.floor_char_boundary(span.len())].chars().count().max(1);
        let excerpt = format!("  | {lead}{rest}\n  | {}{}", " ".repeat(lead.chars().count()), "^".repeat(width));
        Self { location: location.as_ref().into(), excerpt: Some(excerpt.replace('\t', " ").into()) }
    }
}

#[derive(Clone, Debug)]
struct Fault {
    message: String,
    place: Option<Place>,
    remedy: Option<String>,
}

/// One or more faults in a study or its files. Its `Display` gives each one's place and remedy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    faults: Vec<Fault>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { faults: vec![Fault { message: message.into(), place: None, remedy: None }] }
    }

    /// A name that matches none of `known`, with the nearest one and the list.
    pub(crate) fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        let guess = nearest(name, &known).map(|near| format!("Did you mean `{near}`? ")).unwrap_or_default();
        let choices =
            if known.is_empty() { "There are none.".into() } else { format!("The choices are {}.", list(&known)) };
        Self::new(format!("no {what} is named `{}`", shorten(name))).remedy(guess + &choices)
    }

    /// Succeeds if there are no errors, and otherwise joins them, each once.
    pub(crate) fn gather(errors: impl IntoIterator<Item = Error>) -> Result<()> {
        let mut seen = std::collections::HashSet::new();
        let faults: Vec<Fault> =
            errors.into_iter().flat_map(|error| error.faults).filter(|fault| seen.insert(fault.to_string())).collect();
        if faults.is_empty() { Ok(()) } else { Err(Self { faults }) }
    }

    pub(crate) fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.faults[0].remedy = Some(remedy.into());
        self
    }

    /// Places the faults that have no place yet: the innermost place is the most exact.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        for fault in self.faults.iter_mut().filter(|_| !place.location.is_empty()) {
            fault.place.get_or_insert_with(|| place.clone());
        }
        self
    }

    /// Puts the subject, such as an option's name, before the message.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        for fault in &mut self.faults {
            fault.message = format!("{subject}: {}", fault.message);
        }
        self
    }

    pub(crate) fn messages(&self) -> impl Iterator<Item = String> {
        self.faults.iter().map(Fault::to_string)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}: ", place.location)?;
        }
        write!(out, "{}", self.message)?;
        if let Some(excerpt) = self.place.as_ref().and_then(|place| place.excerpt.as_ref()) {
            write!(out, "\n{excerpt}")?;
        }
        self.remedy.iter().try_for_each(|remedy| write!(out, "\n  {remedy}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.messages().collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}

/// The known name that `name` is most likely a slip for.
pub(crate) fn nearest<'a, S: AsRef<str>>(name: &str, known: &'a [S]) -> Option<&'a str> {
    /// Below this Jaro–Winkler similarity a suggestion misleads more than it helps.
    const LEAST_SIMILARITY: f64 = 0.75;
    let name = shorten(name).to_lowercase();
    let scored = known.iter().map(|candidate| {
        (strsim::jaro_winkler(&name, &shorten(candidate.as_ref()).to_lowercase()), candidate.as_ref())
    });
    scored
        .filter(|(score, _)| *score >= LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Names in backticks, joined by commas.
pub(crate) fn list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> =
        names.by_ref().take(MOST_LISTED).map(|name| format!("`{}`", shorten(name.as_ref()))).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

pub(crate) fn shorten(text: &str) -> String {
    clip(text, LONGEST_QUOTE)
}

/// At most `length` characters, with control characters made harmless.
pub(crate) fn clip(text: &str, length: usize) -> String {
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let mut clipped: String = characters.by_ref().take(length).collect();
    if characters.next().is_some() {
        clipped.pop();
        clipped.push('…');
    }
    clipped
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
