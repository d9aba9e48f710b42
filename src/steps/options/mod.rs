//! Options and values, declared once as data. The study file, the flags, `--help` and the reference all read these.

mod args;
pub(crate) mod common;
mod raw;
mod settings;

use crate::error::{Error, Result};
use crate::units::display;
pub(crate) use args::{Args, missing};
pub(crate) use raw::{Entry, Raw, Shape};
pub(crate) use settings::{Basis, Content, Level, Link, Linked, Number, Setting, Settings};
use std::marker::PhantomData;

/// What an option holds.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// In this SI unit.
    Quantity(&'static str),
    /// A quantity, or a `power-law` step to evaluate at the record's `length`.
    Allometric(&'static str),
    /// A quantity whose dimension only the data can tell.
    AnyQuantity,
    /// A length per unit of the file, or pixels per length.
    Scale,
    /// A list of exact quantities.
    Quantities(&'static str),
    Integer(u64, u64),
    Flag,
    Choice(&'static [&'static str]),
    Text,
    Texts,
    /// Name to text.
    TextTable,
    /// Name to quantity.
    QuantityTable,
    /// Name to two limits, or to a sweep's values.
    ListTable,
    /// A step of one of these kinds, which brings the options in these groups.
    Step(&'static [&'static str], &'static [Group]),
    /// A `flow-curve` step, a viscosity, or a table of the five Carreau–Yasuda values.
    Fluid,
    /// A force, or a `thrust` step.
    Thrust,
}

/// The numbers that make physical sense. Each end says whether it is included.
#[derive(Clone, Copy)]
pub(crate) struct Domain(pub(crate) (f64, bool), pub(crate) (f64, bool));

impl Domain {
    pub(crate) const ANY: Self = Self((f64::NEG_INFINITY, false), (f64::INFINITY, false));
    pub(crate) const POSITIVE: Self = Self((0.0, false), Self::ANY.1);
    pub(crate) const NOT_NEGATIVE: Self = Self((0.0, true), Self::ANY.1);

    pub(crate) fn contains(&self, number: f64) -> bool {
        let Self((low, low_included), (high, high_included)) = *self;
        (number > low || low_included && number == low)
            && (number < high || high_included && number <= high * (1.0 + 1e-12))
    }

    pub(crate) fn check(&self, number: f64, unit: &str) -> Result<()> {
        let Self((low, low_included), (high, high_included)) = *self;
        if self.contains(number) {
            return Ok(());
        }
        let limit =
            |words: &str, limit: f64| limit.is_finite().then(|| format!("{words} {}", display::quantity(limit, unit)));
        let limits = [
            limit(if low_included { "at least" } else { "above" }, low),
            limit(if high_included { "at most" } else { "below" }, high),
        ];
        Err(Error::new(format!(
            "it must be {}, but is {}",
            limits.into_iter().flatten().collect::<Vec<_>>().join(" and "),
            display::quantity(number, unit)
        )))
    }

    /// Moves a draw into the domain. Beyond an excluded end it stays a thousandth of the way back to `centre`.
    pub(crate) fn confine(&self, draw: f64, centre: f64) -> f64 {
        let inside = |(end, included): (f64, bool)| {
            if included || end.is_infinite() { end } else { end + 1e-3 * (centre - end) }
        };
        if self.contains(draw) || draw.is_nan() { draw } else { inside(if draw < centre { self.0 } else { self.1 }) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Spec {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) form: Form,
    pub(crate) domain: Domain,
    pub(crate) default: Option<&'static str>,
    pub(crate) required: bool,
    /// Whether it selects data, and so can carry no uncertainty.
    pub(crate) exact: bool,
    /// Whether it is a choice that a forward model makes afresh in each run.
    sweepable: bool,
}

pub(crate) type Group = &'static [Spec];

impl Spec {
    /// The SI unit, if the option can be one number.
    pub(crate) fn unit(&self) -> Option<&'static str> {
        match self.form {
            Form::Quantity(unit) | Form::Allometric(unit) => Some(unit),
            Form::Scale => Some("m"),
            Form::Fluid => Some("Pa s"),
            Form::Thrust => Some("N"),
            _ => None,
        }
    }

    /// The unit, if the option is a number that may be varied. Those that select data act in reading, too early for that.
    pub(crate) fn variable_unit(&self) -> Option<&'static str> {
        self.unit().filter(|_| !self.exact)
    }

    pub(crate) fn can_be_swept(&self) -> bool {
        self.sweepable || self.variable_unit().is_some()
    }
}

/// An option that is read as a `T`.
pub(crate) struct Opt<T> {
    pub(crate) spec: Spec,
    read_as: PhantomData<T>,
}

pub(crate) const fn option<T>(name: &'static str, form: Form, help: &'static str) -> Opt<T> {
    Opt {
        spec: Spec {
            name,
            help,
            form,
            domain: Domain::ANY,
            default: None,
            required: false,
            exact: false,
            sweepable: false,
        },
        read_as: PhantomData,
    }
}

pub(crate) const fn quantity(name: &'static str, unit: &'static str, help: &'static str) -> Opt<f64> {
    option(name, Form::Quantity(unit), help)
}

pub(crate) const fn choice(name: &'static str, choices: &'static [&'static str], help: &'static str) -> Opt<String> {
    option(name, Form::Choice(choices), help)
}

impl<T> Opt<T> {
    /// The key of one entry of a table option.
    pub(crate) fn key(&self, entry: &str) -> String {
        format!("{}.{entry}", self.spec.name)
    }

    pub(crate) const fn within(mut self, domain: Domain) -> Self {
        self.spec.domain = domain;
        self
    }

    pub(crate) const fn positive(self) -> Self {
        self.within(Domain::POSITIVE)
    }

    pub(crate) const fn not_negative(self) -> Self {
        self.within(Domain::NOT_NEGATIVE)
    }

    pub(crate) const fn default(mut self, text: &'static str) -> Self {
        self.spec.default = Some(text);
        self
    }

    pub(crate) const fn required(mut self) -> Self {
        self.spec.required = true;
        self
    }

    pub(crate) const fn exact(mut self) -> Self {
        self.spec.exact = true;
        self
    }

    pub(crate) const fn sweepable(mut self) -> Self {
        self.spec.sweepable = true;
        self
    }
}

/// A value that a kind gives.
#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub(crate) name: &'static str,
    pub(crate) unit: &'static str,
    pub(crate) help: &'static str,
    /// Whether it describes one record only, so that a mean would say nothing.
    pub(crate) per_record: bool,
    pub(crate) signed: bool,
}

pub(crate) const fn output(name: &'static str, unit: &'static str, help: &'static str) -> Output {
    Output { name, unit, help, per_record: false, signed: false }
}

/// The unit of a value whose dimension follows the data's.
pub(crate) const UNIT_OF_DATA: &str = "as the data";

impl Output {
    pub(crate) const fn per_record(mut self) -> Self {
        self.per_record = true;
        self
    }

    pub(crate) const fn signed(mut self) -> Self {
        self.signed = true;
        self
    }
}
