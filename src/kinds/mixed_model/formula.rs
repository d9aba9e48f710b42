//! A model's formula as R writes it: `ln(gape) ~ ln(length) * stage + (1 | animal)`.

use crate::text::label_key;

/// How a formula takes a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Usage {
    /// Numbers as a covariate, and text as a factor.
    Plain,
    Ln,
    Log10,
    Factor,
}

impl Usage {
    pub(super) fn is_log(self) -> bool {
        matches!(self, Self::Ln | Self::Log10)
    }

    /// Into the scale that is fitted.
    pub(super) fn apply(self, number: f64) -> f64 {
        match self {
            Self::Ln => number.ln(),
            Self::Log10 => number.log10(),
            Self::Plain | Self::Factor => number,
        }
    }

    /// A logarithm as a natural one.
    pub(super) fn to_natural(self) -> f64 {
        if self == Self::Log10 { std::f64::consts::LN_10 } else { 1.0 }
    }

    pub(super) fn undo(self, number: f64) -> f64 {
        if self.is_log() { (self.to_natural() * number).exp() } else { number }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    /// Of its column.
    pub(super) name: String,
    pub(super) usage: Usage,
    /// As it was written, or empty.
    pub(super) function: String,
}

pub(super) fn is_same(name: &str, other: &str) -> bool {
    name == other || label_key(name) == label_key(other)
}

impl PartialEq for Variable {
    fn eq(&self, other: &Self) -> bool {
        self.usage == other.usage && is_same(&self.name, &other.name)
    }
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

/// In backticks, if a formula would need them.
fn quoted(name: &str) -> String {
    let is_bare = name.starts_with(char::is_alphabetic) && name.chars().all(is_in_name);
    if is_bare { name.into() } else { format!("`{name}`") }
}

impl Variable {
    fn around(&self, name: String) -> String {
        if self.function.is_empty() { name } else { format!("{}({name})", self.function) }
    }

    /// As the results name it.
    pub(super) fn title(&self) -> String {
        self.around(self.name.clone())
    }
}

/// `(1 | a:b)`, or `(x | a)`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grouping {
    pub(super) labels: Vec<String>,
    pub(super) slope: Option<Variable>,
}

impl Grouping {
    pub(super) fn of(label: &str) -> Self {
        Self { labels: vec![label.into()], slope: None }
    }

    pub(super) fn title(&self) -> String {
        self.labels.join(":")
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.labels.iter().any(|own| is_same(own, name))
    }

    pub(super) fn text(&self) -> String {
        let slope = self.slope.as_ref().map_or("1".into(), |slope| slope.around(quoted(&slope.name)));
        format!("({slope} | {})", Vec::from_iter(self.labels.iter().map(|label| quoted(label))).join(":"))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub(super) response: Variable,
    /// Each once, in the order in which they first appear.
    pub(super) predictors: Vec<Variable>,
    /// The predictors of each fixed term. Single ones come first, then pairs, and so on.
    pub(super) terms: Vec<Vec<usize>>,
    pub(super) random: Vec<Grouping>,
    /// What stands between its plus signs, but for the random terms.
    pub(super) fixed_texts: Vec<String>,
}

impl Formula {
    pub(super) fn term_title(&self, term: usize) -> String {
        Vec::from_iter(self.terms[term].iter().map(|&own| self.predictors[own].title())).join(":")
    }

    /// As it would be typed with these random terms.
    pub(super) fn text(&self, random: &[Grouping]) -> String {
        let parts = Vec::from_iter(self.fixed_texts.iter().cloned().chain(random.iter().map(Grouping::text)));
        let right = if parts.is_empty() { "1".into() } else { parts.join(" + ") };
        format!("{} ~ {right}", self.response.around(quoted(&self.response.name)))
    }

    /// All but the response and the labels after a bar.
    pub(super) fn explaining(&self) -> impl Iterator<Item = &Variable> {
        self.predictors.iter().chain(self.random.iter().filter_map(|grouping| grouping.slope.as_ref()))
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &String> {
        self.random.iter().flat_map(|grouping| &grouping.labels)
    }
}
