//! What the two models of the poroelastic pad share.

use crate::kinds::prelude::*;
use crate::models::pad::{Method, Pad};
use crate::options::Level;

const FRACTION: Domain = Domain::between(0.0, 1.0);
pub(crate) const INITIAL_FRACTION: Opt<f64> =
    quantity("initial_fraction", "", "Φ_i, the solid fraction at the start").within(FRACTION).required();
pub(crate) const RELAXED_FRACTION: Opt<f64> =
    quantity("relaxed_fraction", "", "Φ_r, the solid fraction without stress").within(FRACTION).required();
pub(crate) const METHOD: Opt<String> =
    choice("method", &["full", "asymptotic"], "The whole equation, or the paper's solution for small ε")
        .default("full")
        .sweepable()
        .telling();

/// The method asked for, with a note or a warning where it matters. The asymptotic one is doubted above `trusted`.
pub(crate) fn method(args: &Args, pad: &Pad, trusted: f64, outcome: &mut Outcome) -> Result<Method> {
    let wanted = if args.get(&METHOD)? == "full" { Method::Full } else { Method::Asymptotic };
    let epsilon = display::significant(pad.epsilon, 3);
    if pad.method(wanted)? != wanted {
        outcome.warnings.push(Warning::note(
            Code::Method,
            format!("ε = {epsilon} is below 1e-5, so the asymptotic solution is used, which is as exact there"),
        ));
    } else if wanted == Method::Asymptotic && pad.epsilon > trusted {
        let finding = format!("the asymptotic solution needs a small ε, but ε = {epsilon}");
        let warning = Warning::new(Code::Assumption, finding, "Set `method` to \"full\".");
        // Who sweeps the method is looking for just that.
        let is_note = args.level(&METHOD) == Some(Level::Varied);
        outcome.warnings.push(Warning { is_note, ..warning.remedy(Remedy::set(METHOD.spec.name, "full")) });
    }
    Ok(wanted)
}
