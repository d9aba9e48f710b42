//! What every law declares.

use std::ops::Index;

const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// A parameter of a law, or a value that follows from them.
#[derive(Clone, Copy)]
pub(crate) struct Property {
    pub(crate) name: &'static str,
    pub(crate) unit: &'static str,
    pub(crate) help: &'static str,
    /// Whether it cannot be zero, and is fitted as its logarithm.
    pub(crate) is_positive: bool,
    /// What a fit may give. An interval that reaches a bound ends there.
    pub(crate) bounds: [f64; 2],
    /// How far a fit searches. An interval that gets there is open.
    pub(crate) reach: [f64; 2],
    pub(crate) fixed: Option<f64>,
    /// Another property, which it cannot exceed.
    pub(crate) at_most: Option<&'static str>,
    /// What would settle it, if a fit leaves it undetermined.
    pub(crate) advice: Option<&'static str>,
}

impl Property {
    pub(crate) const fn signed(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self {
            name,
            unit,
            help,
            is_positive: false,
            bounds: UNBOUNDED,
            reach: UNBOUNDED,
            fixed: None,
            at_most: None,
            advice: None,
        }
    }

    pub(crate) const fn not_negative(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self::signed(name, unit, help).within(0.0, f64::INFINITY)
    }

    pub(crate) const fn positive(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self { is_positive: true, ..Self::not_negative(name, unit, help) }
    }

    pub(crate) const fn within(self, low: f64, high: f64) -> Self {
        Self { bounds: [low, high], ..self }
    }

    pub(crate) const fn settled_by(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }

    pub(crate) const fn is_signed(&self) -> bool {
        let [low, _] = self.bounds;
        low < 0.0
    }
}

/// A value that follows from a law's parameters. It is NaN where the law has none.
#[derive(Clone, Copy)]
pub(crate) struct Derived {
    pub(crate) property: Property,
    pub(crate) formula: fn(Values) -> f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Law {
    /// As `model` names it.
    pub(crate) name: &'static str,
    /// As a sentence names it.
    pub(crate) title: &'static str,
    pub(crate) equation: &'static str,
    /// As the methods cite it. A textbook's law has none.
    pub(crate) source: &'static str,
    /// In the order in which its formula takes them.
    pub(crate) properties: &'static [Property],
    pub(crate) derived: &'static [Derived],
    /// The values to give first, where its first parameter is an inner part that says little of the material.
    pub(crate) leading: &'static [Property],
    /// For a series, which can follow nearly any data: the law for each number of terms, from one.
    pub(crate) variants: &'static [Law],
}

impl Law {
    pub(crate) const fn new(
        name: &'static str,
        title: &'static str,
        equation: &'static str,
        properties: &'static [Property],
    ) -> Self {
        Self { name, title, equation, source: "", properties, derived: &[], leading: &[], variants: &[] }
    }

    pub(crate) const fn after(self, source: &'static str) -> Self {
        Self { source, ..self }
    }

    pub(crate) const fn led_by(self, leading: &'static [Property]) -> Self {
        Self { leading, ..self }
    }

    /// Where a value stands among those that lead. All others come after them.
    pub(crate) fn rank(&self, value: &str) -> usize {
        self.leading.iter().position(|own| own.name == value).unwrap_or(self.leading.len())
    }

    pub(crate) const fn deriving(self, derived: &'static [Derived]) -> Self {
        Self { derived, ..self }
    }

    /// Its parameters, and then what follows from them.
    pub(crate) fn all_properties(&self) -> impl Iterator<Item = &'static Property> + use<> {
        self.properties.iter().chain(self.derived.iter().map(|derived| &derived.property))
    }
}

impl PartialEq for Law {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.equation, self.properties.len()) == (other.name, other.equation, other.properties.len())
    }
}

/// A law's numbers, by property.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub(crate) law: &'a Law,
    pub(crate) numbers: &'a [f64],
}

impl Values<'_> {
    /// A parameter or a value that follows from them, or NaN.
    pub(crate) fn any(self, wanted: Property) -> f64 {
        let derived = self.law.derived.iter().find(|derived| derived.property.name == wanted.name);
        derived.map_or(self[wanted], |derived| (derived.formula)(self))
    }

    pub(crate) fn get(&self, wanted: Property) -> Option<&f64> {
        self.numbers.get(self.law.properties.iter().position(|property| property.name == wanted.name)?)
    }
}

/// NaN for a property that the law lacks.
impl Index<Property> for Values<'_> {
    type Output = f64;

    fn index(&self, property: Property) -> &f64 {
        self.get(property).unwrap_or(&f64::NAN)
    }
}

/// The laws that answer one question, so that any of them serves in a test or a forward model.
#[derive(PartialEq)]
pub(crate) struct Family {
    pub(crate) name: &'static str,
    pub(crate) laws: &'static [&'static Law],
    /// What would settle a property that has no advice of its own.
    pub(crate) advice: &'static str,
}

impl Family {
    /// Some come more than once.
    pub(crate) fn properties(&self) -> impl Iterator<Item = &'static Property> + use<> {
        self.laws.iter().flat_map(|law| law.all_properties())
    }

    /// Its laws, with a series once for each number of terms.
    pub(crate) fn variants(&self) -> impl DoubleEndedIterator<Item = &'static Law> + use<> {
        self.laws.iter().flat_map(|&law| if law.variants.is_empty() { std::slice::from_ref(law) } else { law.variants })
    }

    pub(crate) fn is_series(&self, law: &Law) -> bool {
        self.laws.iter().any(|own| own.name == law.name && !own.variants.is_empty())
    }

    /// How many terms one of a series' variants has.
    pub(crate) fn terms(&self, law: &Law) -> Option<usize> {
        self.laws.iter().find_map(|own| Some(1 + own.variants.iter().position(|variant| variant == law)?))
    }

    pub(crate) fn property(&self, name: &str) -> Option<&'static Property> {
        self.properties().find(|property| property.name == name)
    }

    pub(crate) fn advice(&self, name: &str) -> &'static str {
        self.property(name).and_then(|property| property.advice).unwrap_or(self.advice)
    }
}

/// Declares each law's file, `LAWS` with their formulas, and `FAMILY`.
macro_rules! family {
    ($name:literal of $any:ident, $advice:expr; $($file:ident::$law:ident,)* $(+ $series:expr)?) => {
        $(pub(crate) mod $file;)*
        pub(crate) const LAWS: &[$any] = &[$($any::of::<$file::$law, _>(),)* $($series)?];
        pub(crate) const FAMILY: $crate::laws::Family =
            $crate::laws::Family { name: $name, laws: &[$($any::of::<$file::$law, _>().law,)* $($series.law)?], advice: $advice };
    };
}
pub(super) use family;
