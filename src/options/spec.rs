//! One option: what it holds, and how it is declared.

use super::domain::Domain;
use super::settings::{Link, Number, Settings};
use crate::error::Result;
use crate::laws::{Family, Law};
use crate::outcome::{Estimate, Warning};
use std::marker::PhantomData;

/// What an option holds.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// In this SI unit.
    Quantity(&'static str),
    /// A quantity, or a step whose law gives it for each record.
    Evaluated(&'static Evaluation),
    /// A quantity whose dimension only the data can tell.
    AnyQuantity,
    /// A length per unit of the file, or pixels per length.
    Scale,
    /// A list of exact quantities.
    Quantities(&'static str),
    Integer(u64, u64),
    /// A number from 1, or `all`.
    Ordinal,
    Flag,
    Choice(&'static [&'static str]),
    /// The law to fit. With `ranks`, it may be the best of them.
    Model {
        family: &'static Family,
        ranks: bool,
    },
    Text,
    Texts,
    /// One name or several. The results give one as text, and not as a list.
    Names,
    /// Name to text.
    TextTable,
    /// Name to one text or several.
    TextsTable,
    /// A path, or rows that are written in the study.
    Rows,
    /// Name to quantity.
    QuantityTable,
    /// Name to two limits, or to a sweep's values.
    ListTable,
    /// A step of one of these kinds, which brings the options in these groups.
    Step(&'static [&'static str], &'static [OptionSet]),
    /// A material: a step that fitted a law of these families, the one value of the `plain` law, or a table of the values of
    /// the law that its `model` names, by default the very first. Its values are the settings `OPTION.PROPERTY`.
    Law {
        families: &'static [&'static Family],
        plain: Option<&'static Law>,
    },
    /// A constant, or the curve of a step of one of these kinds, which is worked out again in each draw.
    Curve {
        unit: &'static str,
        kinds: &'static [&'static str],
    },
}

/// The `model` that ranks all of a family's laws.
pub(crate) const BEST: &str = "best";

/// How a step's law becomes a record's number.
pub(crate) struct Evaluation {
    pub(crate) unit: &'static str,
    pub(crate) kinds: &'static [&'static str],
    pub(crate) law: &'static Law,
    /// The option at whose number the law is evaluated.
    pub(crate) at: &'static str,
    pub(crate) evaluate: Evaluate,
}

/// From the step, the number to evaluate it at, and the unit that is wanted.
type Evaluate = fn(&Link, &Number, &str) -> Result<(Estimate, Option<Warning>)>;

/// What the methods say of some options, in place of listing them.
#[derive(Clone, Copy)]
pub(crate) struct Statement {
    /// From one record's settings.
    pub(crate) sentence: fn(&Settings) -> Option<String>,
    pub(crate) covers: &'static [&'static str],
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
    /// Whether it holds for the whole step, so that a column of its name in `specimens` is a label.
    pub(crate) is_for_step: bool,
    /// Whether it only adds values, so that nothing comes out wrong without it.
    pub(crate) is_extra: bool,
    /// Whether users try its choices on a record, as they do laws, so that the workbench has it beside the figure.
    pub(crate) is_tried: bool,
    pub(crate) prominence: Prominence,
    pub(crate) statement: Option<Statement>,
    /// The kinds of step that it may name, in place of what its form holds.
    pub(crate) or_step: &'static [&'static str],
}

/// How much a report makes of an option that is a choice, and no measurement.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Prominence {
    /// It only says where the data are.
    Quiet,
    /// It bears on the result, so the methods give it.
    Telling,
    /// The inputs list even its default.
    Always,
}

pub(crate) type OptionSet = &'static [Spec];

impl Spec {
    /// The SI unit, if the option can be one number.
    pub(crate) fn unit(&self) -> Option<&'static str> {
        match self.form {
            Form::Quantity(unit) | Form::Curve { unit, .. } | Form::Evaluated(&Evaluation { unit, .. }) => Some(unit),
            Form::Scale => Some("m"),
            Form::Law { plain, .. } => plain?.properties.first().map(|property| property.unit),
            _ => None,
        }
    }

    /// The unit, if the option is a number that may be varied. Those that select data act in reading, too early for that.
    pub(crate) fn variable_unit(&self) -> Option<&'static str> {
        self.unit().filter(|_| !self.exact)
    }

    pub(crate) fn choices(&self) -> Option<Vec<&'static str>> {
        match self.form {
            Form::Choice(choices) => Some(choices.into()),
            Form::Model { family, ranks } => {
                Some(family.laws.iter().map(|law| law.name).chain(ranks.then_some(BEST)).collect())
            }
            _ => None,
        }
    }

    /// For an option that names a step's curve, the key of the draw's own number. That is −1 for no draw.
    pub(crate) fn draw_key(&self) -> Option<String> {
        matches!(self.form, Form::Curve { .. }).then(|| self.key_of_draw())
    }

    /// A law with more terms than have names is drawn by that too.
    pub(crate) fn key_of_draw(&self) -> String {
        format!("{}.draw", self.name)
    }

    /// What stands for its value in a command.
    pub(crate) fn placeholder(&self) -> &'static str {
        match self.form {
            _ if self.choices().is_some() => "CHOICE",
            Form::Scale => "SCALE",
            Form::Integer(..) | Form::Ordinal | Form::Quantity("") => "NUMBER",
            Form::AnyQuantity | Form::Quantities(_) => "QUANTITY",
            _ if self.unit().is_some() => "QUANTITY",
            _ => "TEXT",
        }
    }

    /// For a kind in which it does something of its own.
    pub(crate) const fn helped(self, help: &'static str) -> Self {
        Self { help, ..self }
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
            is_for_step: false,
            is_extra: false,
            is_tried: false,
            prominence: Prominence::Quiet,
            statement: None,
            or_step: &[],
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

    pub(crate) const fn telling(mut self) -> Self {
        self.spec.prominence = Prominence::Telling;
        self
    }

    pub(crate) const fn always_shown(mut self) -> Self {
        self.spec.prominence = Prominence::Always;
        self
    }

    pub(crate) const fn or_step(mut self, kinds: &'static [&'static str]) -> Self {
        self.spec.or_step = kinds;
        self
    }

    pub(crate) const fn stated(
        mut self,
        sentence: fn(&Settings) -> Option<String>,
        covers: &'static [&'static str],
    ) -> Self {
        self.spec.statement = Some(Statement { sentence, covers });
        self
    }

    pub(crate) const fn for_step(mut self) -> Self {
        self.spec.is_for_step = true;
        self
    }

    pub(crate) const fn extra(mut self) -> Self {
        self.spec.is_extra = true;
        self
    }

    pub(crate) const fn tried(mut self) -> Self {
        self.spec.is_tried = true;
        self
    }

    pub(crate) const fn sweepable(mut self) -> Self {
        self.spec.sweepable = true;
        self
    }
}
