//! The kinds of step, and the types in which they declare their options and return their results.

pub(crate) mod fitting;
pub(crate) mod input;
pub(crate) mod kinds;
pub(crate) mod options;
pub(crate) mod outcome;
pub(crate) mod shared;

use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::ingest::vocabulary::Role;
use crate::laws::{Family, Law, Property};
use crate::models::Unsolved;
use fitting::FitTask;
use input::TableView;
use options::common::{CALIBRATE, EVERY_STEP, FIX};
use options::{Args, Form, Linked, OptionSet, Output, Spec};
use outcome::Outcome;
use std::sync::Arc;

/// What most kinds need.
mod prelude {
    pub(super) use crate::error::{Error, Result};
    pub(super) use crate::fit::{Parameter, Problem};
    pub(super) use crate::ingest::vocabulary as role;
    pub(super) use crate::numerics::{log_spaced, spaced};
    pub(super) use crate::statistics::{extent, greatest, mean, spread};
    pub(super) use crate::steps::fitting::{Candidate, FitTask, Fitted, parameters_of};
    pub(super) use crate::steps::input::{Channel, Observed, TableView};
    pub(super) use crate::steps::options::common::{FITTING, PREDICTING, READING, RMS_RESIDUAL, SELECTING};
    pub(super) use crate::steps::options::{
        Args, Domain, Form, Opt, OptionSet, Output, UNIT_OF_DATA, choice, option, output, quantity,
    };
    pub(super) use crate::steps::outcome::{Code, Figure, MAIN, Outcome, Series, Style, Warning};
    pub(super) use crate::steps::{Action, CURVE_POINTS, FoundRecord, Kind, Reader, Request, Work};
    pub(super) use crate::units::display;
}

/// Points in a predicted curve. Interpolating between them errs by about 10⁻⁴.
pub(crate) const CURVE_POINTS: usize = 401;

pub(crate) struct Kind {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// The arguments of an example command.
    pub(crate) example: &'static str,
    pub(crate) equation: &'static str,
    pub(crate) source: &'static str,
    /// What the step does, as a sentence for a paper's methods.
    pub(crate) method: &'static str,
    /// What a reader of its results must know.
    pub(crate) limits: &'static str,
    pub(crate) options: &'static [OptionSet],
    /// Beside those of its laws. The most telling first.
    pub(crate) outputs: &'static [Output],
    pub(crate) action: Action,
}

pub(crate) enum Action {
    Read(Reader),
    Predict(fn(&Args, &Request) -> Result<Outcome>),
}

type Summarise = fn(&[&Outcome], &Args) -> Outcome;

/// How a kind gets records out of tables.
pub(crate) struct Reader {
    pub(crate) roles: &'static [Role],
    /// Whether `columns` may hold names of the user's own.
    pub(crate) any_roles: bool,
    /// Fails, with the reason, for a table that holds some other measurement.
    pub(crate) suits: fn(&TableView) -> Result<()>,
    pub(crate) read: fn(&TableView) -> Result<Vec<FoundRecord>>,
    /// A role whose column splits a table even without `split_by`.
    pub(crate) splits_by: Option<Role>,
    /// An option that may pick one of the parts of that split.
    pub(crate) picked_by: Option<&'static str>,
    /// What the noise in its data is called among the inputs of a prediction.
    pub(crate) noise: &'static str,
    /// Whether the second table carries on the measurement in the first.
    pub(crate) continues: Option<fn(&TableView, &TableView) -> bool>,
    /// What it adds to a step or a group, from all of its records.
    pub(crate) summarise: Option<Summarise>,
    /// Whether its records are repeats, whose values have a mean.
    pub(crate) replicates: bool,
    /// A value against which to draw others, record by record.
    pub(crate) trends: Option<(&'static str, &'static [&'static str])>,
}

impl Reader {
    const fn new(
        roles: &'static [Role],
        suits: fn(&TableView) -> Result<()>,
        read: fn(&TableView) -> Result<Vec<FoundRecord>>,
    ) -> Self {
        Self {
            roles,
            any_roles: false,
            suits,
            read,
            splits_by: None,
            picked_by: None,
            noise: "measurement noise",
            continues: None,
            summarise: None,
            replicates: true,
            trends: None,
        }
    }
}

/// A forward model: a pure function of its options.
pub(crate) type Model = Arc<dyn Fn(&Args, &Request) -> Result<Outcome> + Send + Sync>;

/// What a prediction is for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    pub(crate) measured: Option<&'a Linked>,
    /// A seed for fresh measurement noise, in a draw of a model that reads data.
    pub(crate) noise: Option<u64>,
}

pub(crate) enum Work {
    Done(Box<Outcome>),
    Fit(Box<FitTask>),
    /// A forward model around the data that was read.
    Predict(Model),
}

/// One record out of a table.
pub(crate) struct FoundRecord {
    /// What tells it from the table's other records.
    pub(crate) name: Option<String>,
    pub(crate) work: Result<Work>,
}

impl FoundRecord {
    fn done(outcome: Outcome) -> Result<Vec<Self>> {
        Ok(vec![Self { name: None, work: Ok(Work::Done(Box::new(outcome))) }])
    }

    fn fit(task: FitTask) -> Result<Vec<Self>> {
        Ok(vec![Self::named(None, Ok(task))])
    }

    fn named(name: Option<String>, task: Result<FitTask>) -> Self {
        Self { name, work: task.map(|task| Work::Fit(Box::new(task))) }
    }
}

impl Kind {
    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        kinds::ALL
            .iter()
            .copied()
            .find(|kind| kind.name == name)
            .ok_or_else(|| Error::unknown("kind", name, kinds::ALL.iter().map(|kind| kind.name)))
    }

    pub(crate) fn specs(&self) -> impl Iterator<Item = &'static Spec> + use<> {
        self.options.iter().copied().chain([EVERY_STEP]).flatten()
    }

    pub(crate) fn option(&self, name: &str) -> Option<&'static Spec> {
        self.specs().find(|spec| spec.name == name)
    }

    /// The laws that it can fit.
    pub(crate) fn family(&self) -> Option<(&'static Spec, &'static Family)> {
        self.specs()
            .find_map(|spec| if let Form::Model { family, .. } = spec.form { Some((spec, family)) } else { None })
    }

    /// Its laws' values and then its own, the most telling first. Some come more than once.
    fn all_outputs(&self) -> impl Iterator<Item = Output> {
        let of_laws = self.family().into_iter().flat_map(|(_, family)| family.properties());
        of_laws.map(Output::of).chain(self.outputs.iter().copied())
    }

    /// Every value that it can give.
    pub(crate) fn values(&self) -> Vec<Output> {
        grouped(self.all_outputs(), |output| output.name).into_iter().map(|(_, alike)| alike[0]).collect()
    }

    pub(crate) fn output(&self, name: &str) -> Option<Output> {
        self.all_outputs().find(|output| output.name == name)
    }

    /// Its own equation, and those of these laws.
    pub(crate) fn equations<'a>(&self, laws: impl IntoIterator<Item = &'a Law>) -> Vec<String> {
        let own = Some(self.equation.to_string()).filter(|equation| !equation.is_empty());
        own.into_iter().chain(laws.into_iter().map(|law| format!("{}: {}", law.title, law.equation))).collect()
    }

    pub(crate) fn laws(&self) -> impl Iterator<Item = &'static Law> {
        self.family().into_iter().flat_map(|(_, family)| family.laws).copied()
    }

    /// The property that a key `OPTION.PROPERTY` means, where the option is a law.
    pub(crate) fn property(&self, key: &str) -> Option<&'static Property> {
        let (option, name) = key.split_once('.')?;
        if let Form::Law { family, .. } = self.option(option)?.form { family.property(name) } else { None }
    }

    /// The unit of an option, or of a property of one, that can be calibrated.
    pub(crate) fn variable_unit(&self, key: &str) -> Option<&'static str> {
        self.property(key).map(|property| property.unit).or_else(|| self.option(key)?.variable_unit())
    }

    pub(crate) fn reader(&self) -> Option<&Reader> {
        if let Action::Read(reader) = &self.action { Some(reader) } else { None }
    }

    pub(crate) fn roles(&self) -> &'static [Role] {
        self.reader().map_or(&[], |reader| reader.roles)
    }

    pub(crate) fn fits(&self) -> bool {
        self.option(FIX.spec.name).is_some()
    }

    pub(crate) fn predicts(&self) -> bool {
        self.option(CALIBRATE.spec.name).is_some()
    }
}

impl From<Unsolved> for Error {
    fn from(unsolved: Unsolved) -> Self {
        Self::new(unsolved.0).numerical()
    }
}

#[cfg(test)]
pub(crate) mod tests;
