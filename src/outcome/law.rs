//! A law as a step has fitted it, with the draws that carry its uncertainty into other steps.

use super::draws::Lazy;
use super::estimate::Estimate;
use super::whole::Outcome;
use crate::laws::{Law, Property};

pub(crate) struct FittedLaw<'a> {
    law: &'static Law,
    /// In the order of the law's properties. Draws of one number belong together.
    estimates: Vec<&'a Estimate>,
}

impl<'a> FittedLaw<'a> {
    /// `None` unless the outcome has each of the law's parameters.
    pub(crate) fn of(law: &'static Law, outcome: &'a Outcome) -> Option<Self> {
        let estimates = law.properties.iter().map(|property| outcome.value(property.name)).collect::<Option<_>>()?;
        Some(Self { law, estimates })
    }

    pub(crate) fn estimates(&self) -> impl Iterator<Item = (&'static Property, &'a Estimate)> {
        self.law.properties.iter().zip(self.estimates.iter().copied())
    }

    /// A formula of the law's values and one further number, at the estimates and in each draw.
    pub(crate) fn at(&self, formula: fn(&[f64], f64) -> f64, x: &Estimate, unit: &str) -> Estimate {
        let (values, x): (Vec<Estimate>, _) = (self.estimates.iter().copied().cloned().collect(), x.clone());
        let value = formula(&values.iter().map(|estimate| estimate.value).collect::<Vec<_>>(), x.value);
        let any = values.iter().chain([&x]).find_map(|estimate| estimate.draws.clone());
        let drawn = move |draw: usize| {
            formula(&values.iter().map(|estimate| estimate.drawn(draw)).collect::<Vec<_>>(), x.drawn(draw))
        };
        let draws = any.map(|any| Lazy::new(move || (0..any.get().len()).map(drawn).collect()));
        Estimate { draws, ..Estimate::new(value, unit.to_string()) }
    }
}
