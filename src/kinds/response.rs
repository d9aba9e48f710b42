use super::shared::material::MATERIAL;
use super::shared::nearby::pairs;
use super::shared::{history, material, moduli};
use crate::kinds::prelude::*;
use crate::laws::viscoelastic::Material;
use crate::models::convolution::{Imposed, after_step};
use crate::statistics::{largest_size, median};

const TEST: Opt<String> =
    choice("test", &["frequency-sweep", "creep", "relaxation"], "The test to predict, in place of `measured`");
const FROM: Opt<f64> =
    option("from", Form::AnyQuantity, "The first frequency or time, of `test` or of those in `measured` to compare")
        .positive()
        .exact();
const TO: Opt<f64> = option("to", Form::AnyQuantity, "The last").positive().exact();
const MEDIAN_RATIO: Output = output("median_ratio", "", "The median of predicted over measured");
const FIRST: Output = output("first_value", UNIT_OF_DATA, "With `test`: G′, J or G at `from`");
const LAST: Output = output("last_value", UNIT_OF_DATA, "The same at `to`");

pub(super) static KIND: Kind = Kind::predicts_by(DECLARATION, predict);

const DECLARATION: Declaration = Declaration {
    name: "response",
    about: "Predict a test from a viscoelastic law that was fitted to another",
    example: "--material model=power-law --material \"firmness=45 Pa s^α\" --material exponent=0.2 --test creep --from \"1 s\" --to \"100 s\"",
    equation: "G′ + iG″ = G̃(iω);   G(t) and J(t) are the inverse Laplace transforms of G̃/s and 1/(s G̃)",
    source: "linear viscoelasticity",
    method: "The law was put through the other test's own loading and geometry, with nothing refitted.",
    limits: "Both tests are taken as within the linear range, on the same material in the same state.",
    options: &[&[MATERIAL.required().spec, TEST.spec, FROM.spec, TO.spec], PREDICTING, SELECTING],
    outputs: &[MEDIAN_RATIO, FIRST, LAST],
    reads: None,
};

fn predict(args: &Args, request: &Request) -> Result<Outcome> {
    let material = material::optional_material(args)?.ok_or_else(|| crate::options::missing(&MATERIAL.spec))?;
    let mut outcome = match request.measured.map(|measured| &*measured.outcome) {
        Some(measured) => against(args, &material, measured)?,
        None => by_itself(args, &material)?,
    };
    let asked = outcome.span.unwrap_or_default();
    let (low, high) = material::check_times(args, &mut outcome, asked).unwrap_or((0.0, f64::INFINITY));
    let (_, longest) = asked;
    let end = outcome.series(MAIN).map_or(0.0, |series| series.abscissa().at(series.rows - 1));
    for figure in &mut outcome.figures {
        // A record's clock need not start with its loading.
        let start = (end - longest).max(0.0);
        figure.trusted = Some(if figure.x.column == "time" {
            (if figure.x.log { start + low } else { f64::MIN }, start + high)
        } else {
            (high.recip(), low.recip())
        });
    }
    Ok(outcome)
}

fn against(args: &Args, material: &Material, measured: &Outcome) -> Result<Outcome> {
    /// A ratio to less than this share of the greatest measurement is mostly noise. On logarithmic axes all count.
    const LEAST_SHARE: f64 = 0.05;
    if args.optional(&TEST).is_some() {
        return Err(args.fault(&TEST, "it cannot be given together with `measured`").advice("Keep one of them."));
    }
    let unsuited = || {
        let error = Error::new("`measured` has no loading that a material could be put through");
        error.advice("Name a frequency-sweep, creep or relaxation step, an oscillation with a probe, or an indentation with times.")
    };
    if measured.is_abridged {
        let error = Error::new("this pixel of a large map has not kept its curve");
        return Err(error.advice("Choose fewer pixels with `records`, in the step that reads the map."));
    }
    let mut outcome = measured.loading.as_ref().ok_or_else(unsuited)?(material)?;
    let is_wanted = window(args, &mut outcome)?;
    let mut ratios: Vec<f64> = outcome
        .values
        .iter()
        .filter_map(|(name, predicted)| Some(predicted.value / measured.value(name)?.value))
        .collect();
    if let Some((predicted, observed)) = outcome.series(MAIN).zip(measured.observed.as_ref()) {
        for field in observed.ordinates() {
            let (values, is_log) = (observed.numbers(field), outcome.figures.iter().any(|figure| figure.y_log));
            let least = if is_log { 0.0 } else { LEAST_SHARE * largest_size(&values) };
            ratios.extend(
                pairs(&predicted.numbers_of(&field.name), &values)
                    .enumerate()
                    .filter(|(row, (_, measured))| is_wanted(observed.abscissa().at(*row)) && measured.abs() > least)
                    .map(|(_, (predicted, measured))| predicted / measured),
            );
        }
    }
    outcome.set(&MEDIAN_RATIO, median(ratios));
    Ok(outcome)
}

/// Blanks the prediction outside `from` and `to`, and returns whether a time or a frequency lies within them.
fn window(args: &Args, outcome: &mut Outcome) -> Result<impl Fn(f64) -> bool + use<>> {
    let abscissa = outcome.series(MAIN).map(|series| series.abscissa().clone());
    let limit = |option: &Opt<f64>| match &abscissa {
        Some(abscissa) => args.quantity_in(option, &abscissa.unit),
        None if args.level(option).is_some() => {
            Err(args.fault(option, "the measurement is at one frequency").advice("Leave it out."))
        }
        None => Ok(None),
    };
    let (from, to) = (limit(&FROM)?, limit(&TO)?);
    // A set value may be logged a rounding away.
    let is_within =
        move |x: f64| from.is_none_or(|from| x >= from * (1.0 - 1e-9)) && to.is_none_or(|to| x <= to * (1.0 + 1e-9));
    if let Some(abscissa) = abscissa.filter(|_| from.or(to).is_some()) {
        let series = &mut outcome.series[0];
        let (least, most) = extent(series.numbers(&abscissa).into_iter().filter(|x| is_within(*x)));
        if least > most {
            return Err(args.fault(&FROM, "no measured point lies between it and `to`"));
        }
        let (shortest, longest) = outcome.span.unwrap_or_default();
        let start = (abscissa.at(series.rows - 1) - longest).max(0.0);
        outcome.span = Some(match abscissa.unit == "s" {
            true => (shortest.max(least - start), longest.min(most - start).max(shortest)),
            false => (most.recip(), least.recip()),
        });
        *series = series.blank_where(move |row| !is_within(abscissa.at(row)));
        outcome.is_windowed = true;
    }
    Ok(is_within)
}

fn by_itself(args: &Args, material: &Material) -> Result<Outcome> {
    const POINTS: usize = 101;
    let test = args.get(&TEST).map_err(|error| error.hinting("Or name a step as `measured`."))?;
    let unit = if test == "frequency-sweep" { "rad/s" } else { "s" };
    let [from, to] =
        [&FROM, &TO].map(|option| args.quantity_in(option, unit)?.ok_or_else(|| crate::options::missing(&option.spec)));
    let (from, to) = (from?, to?);
    if from >= to {
        return Err(args.fault(&TO, "it must be above `from`"));
    }
    let grid = log_spaced(from, to, POINTS);
    let mut outcome = if test == "frequency-sweep" {
        moduli::predicted(material, &grid)
    } else {
        let (imposed, role) = if test == "creep" {
            (Imposed::Stress, role::COMPLIANCE)
        } else {
            (Imposed::Strain, role::RELAXATION_MODULUS)
        };
        let (convolution, basis) = after_step(imposed, &grid);
        history::predicted(
            &Series::new(MAIN, POINTS).column("time", "s", grid),
            role,
            convolution.response(material, &basis),
            (from, to),
            true,
        )
    };
    let curve = outcome.series[0].ordinates()[0].clone();
    for (output, row) in [(&FIRST, 0), (&LAST, POINTS - 1)] {
        outcome.set(output, curve.at(row)).unit = curve.unit.clone();
    }
    Ok(outcome)
}
