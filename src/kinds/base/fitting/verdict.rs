//! How a law did, and what is then given of it.

use super::doubts::{LOOSE, ROUGH, blames_law};
use crate::options::common::{BOUNDS, FIX, START};
use crate::options::{Args, BEST, Form, Level};
use crate::outcome::{Code, Estimate, Outcome, RMS_RESIDUAL, Verdict, Warning};
use crate::remedy::Remedy;
use crate::warning::{ELASTIC, UNREACHED, VOIDS_MODULI};

/// Whether the user has settled the law: by `model`, by giving one of its values, or by a kind that has no other.
pub(crate) fn is_law_named(args: &Args) -> bool {
    let Some((model, family)) =
        args.kind.family().filter(|(model, _)| matches!(model.form, Form::Model { ranks: true, .. }))
    else {
        return true;
    };
    let is_given = args.settings.get(model.name).is_none_or(|setting| setting.level > Level::Default);
    let mut held = [FIX, BOUNDS, START].into_iter().flat_map(|option| args.settings.under(option.spec.name));
    args.of_any_kind::<String>(model.name).as_deref() != Some(BEST)
        && (is_given || held.any(|(name, _)| family.property(name).is_some()))
}

/// Takes back the moduli of a test whose geometry does not hold, unless the user keeps all as it is. Times and shares stand.
pub(super) fn judge_geometry(args: &Args, outcome: &mut Outcome) {
    if args.mends() && outcome.warnings.iter().any(|warning| warning.is_on(VOIDS_MODULI)) {
        outcome
            .withhold("the probe's law cannot be used on this record", |_, unit| unit.contains("Pa") || unit == "N/m");
        (outcome.profiles, outcome.correlations) = Default::default();
        // A ramp of the wrong shape has been called so once.
        if outcome.warnings.iter().any(|own| own.code == Code::PoorFit && own.is_on(VOIDS_MODULI)) {
            outcome.warnings.retain(|own| !blames_law(own));
        }
    }
}

/// A law that does not suit gives no values, unless the user has named it.
pub(super) fn judge(args: &Args, is_in_part: bool, outcome: &mut Outcome) {
    let Some(law) = outcome.law else { return };
    let has = |topic: &str| outcome.warnings.iter().any(|own| own.is_on(topic));
    // A limit that only the law's form gives is not fixed by data that the law misses, however slightly.
    let is_undetermined = outcome.warnings.iter().any(|own| own.code == Code::Pattern) && has(UNREACHED)
        || law.properties.iter().filter_map(|own| outcome.value(own.name)).any(Estimate::is_undetermined);
    outcome.verdict = match outcome.warnings.iter().any(blames_law) {
        true => Verdict::Misses,
        false if has(ROUGH) => Verdict::Rough,
        // A spring leaves every law undetermined, so there is none to look for.
        false if is_undetermined && !has(ELASTIC) => Verdict::Undetermined,
        false if is_in_part || has(LOOSE) => Verdict::SuitsInPart,
        false => Verdict::Suits,
    };
    if outcome.verdict != Verdict::Misses || is_law_named(args) {
        return;
    }
    let stays = |name: &str| {
        name == RMS_RESIDUAL.name || args.kind.output(name).is_some_and(|own| own.is_model_free || own.per_record)
    };
    outcome.withhold("the law does not suit the data", |name, _| !stays(name));
    outcome.values.sort_by_key(|(_, estimate)| estimate.value.is_nan());
    (outcome.profiles, outcome.correlations) = Default::default();
    // These are about values that are gone, or are judged from the law.
    let is_moot = |own: &Warning| {
        matches!(own.code, Code::Undetermined | Code::Extrapolation) || own.code == Code::Inertia && !own.is_note
    };
    outcome.warnings.retain(|warning| !is_moot(warning));
    for warning in outcome.warnings.iter_mut().filter(|warning| blames_law(warning)) {
        warning.advice = format!(
            "The values of the {} law are not given. Fit a narrower `range`, or name the law as `model` to see them.",
            law.title
        );
        warning.remedy = Remedy::ask("model", "CHOICE");
    }
}
