//! What the tests of a viscoelastic law share.

use crate::fit::Rows;
use crate::kinds::prelude::*;
use crate::laws::viscoelastic::{FAMILY, LAWS, Network, Response, ViscoelasticLaw};
use crate::numerics::dual::{Dual, WIDTH};

pub(crate) const MODEL: Opt<String> =
    option("model", Form::Model { family: &FAMILY, ranks: true }, "The law to fit; \"best\" ranks all by AICc")
        .default("kelvin-voigt");

pub(crate) fn chosen(args: &Args) -> Result<Vec<ViscoelasticLaw>> {
    args.chosen_laws(&MODEL, LAWS, |formula| formula.law)
}

/// A law in a test, which gives the residuals of any network.
pub(crate) fn candidate(
    formula: ViscoelasticLaw,
    response: &Response,
    test: impl Fn(Network<Dual>, &mut Rows<WIDTH>) + Send + Sync + 'static,
) -> Candidate {
    let (parameters, starts) = (parameters_of(formula.law, |_| 1.0), (formula.starts)(response));
    let problem = Problem::differentiated(parameters, starts, response.measured.len(), move |values, rows| {
        test((formula.with_derivatives)(values), rows);
    });
    Candidate { law: Some(formula.law), problem }
}

pub(crate) fn fitted_network(fitted: &Fitted) -> Network<f64> {
    (fitted.formula(LAWS, |formula| formula.law).network)(&fitted.values)
}
