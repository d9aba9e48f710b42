use super::shared::pressing::{CONTACT_POINT, FORCE_OFFSET, Signs, no_contact};
use super::shared::probe::{PROBE, THICKNESS_FACTOR, YOUNGS_MODULUS, check_clipping};
use super::shared::purpose::{only_makes_contact, rows_in};
use super::shared::{pressing, probe};
use crate::kinds::prelude::*;
use crate::models::contact::{Probe, Shape};
use crate::options::common::FIX;
use crate::protocol::Phase;
use crate::signal::contact;
use crate::signal::noise::noise;

const ROLES: &[role::Role] = &[role::DISPLACEMENT, role::FORCE];
const MAX_DEPTH: Opt<f64> =
    quantity("max_depth", "m", "Fit only to this depth beyond the contact").positive().exact().telling();
const MAX_STRAIN: Opt<f64> = quantity("max_strain", "", "Under a plate, fit only to this strain; 10 % if not given")
    .positive()
    .exact()
    .telling();
/// Most soft samples are linear up to this strain.
const SMALL_STRAIN: f64 = 0.1;
const CYCLE: Opt<usize> =
    option("cycle", Form::Ordinal, "Which loading ramp to fit at each site; preloads do not count").default("1");
const BASELINE: Opt<String> =
    choice("baseline", &["constant", "drifting"], "Whether the force out of contact changes with the travel")
        .default("constant")
        .telling();

const STIFFNESS: Output = output("stiffness", "N/m", "Force per depth, for a flat probe or a plate");
const INSTRUMENT_MODULUS: Output =
    output("instrument_modulus", "Pa", "The Young's modulus that the file itself states");

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader {
        lacks: probe::lacks,
        draft: probe::draft,
        is_likely: |view| !only_makes_contact(view) && rows_in(view, PhaseKind::Creep) == 0,
        ..Reader::new(|view| view.needs(ROLES), read)
            .of_phases(Phasing::of(&[PhaseKind::Load], "not on the loading ramp"))
    },
);

const DECLARATION: Declaration = Declaration {
    name: "indentation",
    about: "Fit Young's modulus to a loading ramp",
    example: "tongue-*.csv --probe flat --radius \"1 mm\"",
    equation: "flat: F = 2 E r δ / (1 − ν²);   sphere: F = (4/3) E √r δ^(3/2) / (1 − ν²);   cone: F = (2/π) E tan θ δ² / (1 − ν²);   plate: F = E A δ / h",
    source: "Hertz and Sneddon, as in Noel et al. 2017; a bonded layer by Hayes et al. 1972",
    method: "The elastic contact law of the probe was fitted to the loading ramp, holds excluded, with the contact \
             point and the baseline as parameters.",
    limits: "The sample is taken as elastic, uniform and, without `thickness`, much thicker than the contact is wide.",
    options: &[
        PROBE,
        &[MAX_DEPTH.spec, MAX_STRAIN.spec, CYCLE.spec, BASELINE.spec, PHASE.spec],
        READING,
        SELECTING,
        FITTING,
    ],
    outputs: &[YOUNGS_MODULUS, STIFFNESS, CONTACT_POINT, THICKNESS_FACTOR, INSTRUMENT_MODULUS, RMS_RESIDUAL],
    reads: Some(Reads::of(&[role::DISPLACEMENT, role::FORCE, role::TIME])),
};

/// A loading ramp up to its greatest force, with travel and force both counted positive into the sample.
fn loading_ramp(view: &View, load: &Phase, data: Observed) -> Result<(Observed, Signs)> {
    let mut data = pressing::sound(data, ROLES);
    data.at_least(5)?;
    // A sample that breaks may leave no force at the end.
    if !load.is_pull_or_break() && contact::loading_sign(&data[role::FORCE]).is_none() {
        return Err(no_contact(view));
    }
    let signs = pressing::turn_inward(view, load, &mut data)?;
    // Cutting at a peak that is only noise would keep the high readings and bias the fit.
    let forces = &data[role::FORCE];
    let peak = greatest(0..forces.len(), |index| forces[index]).unwrap_or(0);
    if forces[peak] - forces[forces.len() - 1] > 6.0 * noise(forces) {
        data.keep_quietly("past the greatest force", &(0..forces.len()).map(|row| row <= peak).collect::<Vec<_>>());
    }
    data.at_least(5)?;
    data.warnings.extend(check_clipping(&data[role::FORCE], &data.lines));
    Ok((data, signs))
}

fn read(view: &View) -> Result<Vec<FoundRecord>> {
    // Times are needed only to predict the ramp from a viscoelastic law.
    let clock = view.part.numbers(role::TIME).is_ok().then_some(role::TIME);
    view.records(
        view.cycles(view.gathered(&ROLES.iter().copied().chain(clock).collect::<Vec<_>>())?, &CYCLE),
        |excerpt, data| task(view, loading_ramp(view, excerpt.first(), data)?).map(FoundRecord::fit),
    )
}

fn task(view: &View, (mut data, signs): (Observed, Signs)) -> Result<FitTask> {
    let (args, Signs { inward: direction, loading }) = (&view.args, signs);
    let (probe, stated) = (probe::probe(args)?, view.part.stated_modulus());
    let locate = |data: &Observed| pressing::locate(&data[role::DISPLACEMENT], &data[role::FORCE], &probe);
    let (mut onset, mut has_approach) = locate(&data);
    let strain = args.optional(&MAX_STRAIN).or(args.level(&MAX_DEPTH).is_none().then_some(SMALL_STRAIN));
    let by_strain =
        if let Shape::Plate { thickness, .. } = probe.shape { strain.map(|strain| strain * thickness) } else { None };
    if let Some(depth) = args.optional(&MAX_DEPTH).into_iter().chain(by_strain).reduce(f64::min) {
        // The contact point moves as the deep part is cut away, so cut again from where it then lies.
        let (whole, (first, _)) = (data.clone(), extent(data[role::DISPLACEMENT].iter().copied()));
        for _ in 0..if by_strain.is_some() { 12 } else { 4 } {
            data = whole.clone();
            let deepest = onset.contact.max(first) + depth * (1.0 + 1e-3);
            let marks: Vec<bool> = data[role::DISPLACEMENT].iter().map(|travel| *travel <= deepest).collect();
            data.keep_quietly(
                if by_strain == Some(depth) { "beyond `max_strain`" } else { "deeper than `max_depth`" },
                &marks,
            );
            data.at_least(5)?;
            (onset, has_approach) = locate(&data);
        }
    }
    if by_strain.is_none() && args.optional(&MAX_STRAIN).is_some() {
        let finding = "`max_strain` has no effect, since the probe is no plate";
        data.warnings.push(Warning::new(Code::Conflict, finding, "Limit the fit with `max_depth`."));
    }
    // A contact point that is given, or that follows from a given zero of the force, may lie anywhere.
    has_approach |= [CONTACT_POINT, FORCE_OFFSET].iter().any(|own| args.number(&FIX.key(own.name)).is_some());
    if onset.gain <= 0.0 {
        return Err(no_contact(view));
    }
    let drifts = args.get(&BASELINE)? == "drifting";
    let (travel, force) = (data[role::DISPLACEMENT].clone(), data[role::FORCE].clone());
    let ((first, last), scale) = (extent(travel.iter().copied()), spread(&force));
    let mut contact_point = Parameter::linear(CONTACT_POINT.name, last - first).local();
    if !has_approach {
        contact_point.bounds = if direction > 0.0 { [f64::NEG_INFINITY, first] } else { [-first, f64::INFINITY] };
    }
    let drift = Parameter { fixed: (!drifts).then_some(0.0), ..Parameter::nuisance("drift", scale / (last - first)) };
    let parameters =
        [Parameter::positive(YOUNGS_MODULUS.name), contact_point, Parameter::nuisance(FORCE_OFFSET.name, scale), drift];
    let start = [onset.gain, direction * onset.contact, loading * onset.baseline, 0.0];
    let pressed = probe.clone();
    let problem =
        Problem::by_row(parameters, vec![start], force.len(), move |[modulus, contact, offset, drift], row| {
            let mut depth = -contact * direction + travel[row];
            if !has_approach {
                // In contact throughout, the law must have no corner at the first sample.
                depth.re = depth.re.max(f64::MIN_POSITIVE);
            }
            modulus * pressed.force_per_modulus(depth) + offset * loading + drift * (travel[row] - first) - force[row]
        });
    let task = FitTask::new(problem.serial(scale), "N", data, move |fitted| {
        let mut outcome = describe(fitted, signs, &probe, has_approach, drifts);
        stated.into_iter().for_each(|modulus| _ = outcome.set(&INSTRUMENT_MODULUS, modulus));
        Ok(outcome)
    });
    Ok(FitTask { holdable: &[FORCE_OFFSET], ..task }.advising(|name| {
        if name == CONTACT_POINT.name {
            "The record starts in contact. Start it with the probe clear of the sample"
        } else {
            "Record some of the approach, and press deeper"
        }
    }))
}

fn describe(
    fitted: &Fitted,
    Signs { inward: direction, loading }: Signs,
    probe: &Probe,
    has_approach: bool,
    drifts: bool,
) -> Outcome {
    /// A drift that would add this share to the force over the indentation is worth a warning.
    const NOTABLE_DRIFT: f64 = 0.02;
    let (travel, force, mut outcome) =
        (&fitted.data[role::DISPLACEMENT], &fitted.data[role::FORCE], Outcome::default());
    let ((first, last), contact) = (extent(travel.iter().copied()), direction * fitted.value(CONTACT_POINT.name));
    if probe.is_linear() {
        let factor = probe.linear_stiffness();
        fitted.derive(&mut outcome, &STIFFNESS, [YOUNGS_MODULUS.name], move |[modulus]| modulus * factor);
    }
    probe::check_depth(probe, last - contact, &mut outcome);
    let mut contact_point = fitted.parameter(CONTACT_POINT.name, CONTACT_POINT.unit);
    if let Some(interval) = contact_point.interval.as_mut().filter(|_| !has_approach) {
        (interval.low, interval.high) =
            if direction > 0.0 { (f64::NEG_INFINITY, first) } else { (-first, f64::INFINITY) };
        outcome.put(CONTACT_POINT.name, contact_point);
    }
    // Attraction or a meniscus bends the last of the approach, so drift is judged before that.
    let approach = contact::approach(travel, force, contact - 0.2 * (contact - first));
    let rise = fitted.value(YOUNGS_MODULUS.name) * probe.force_per_modulus(last - contact);
    if has_approach && !drifts && approach.drifts() && approach.line.slope.abs() * (last - first) > NOTABLE_DRIFT * rise
    {
        let finding = format!(
            "the force drifts by {} over the approach",
            display::quantity_to_digits(approach.line.slope * (contact - first), "N", 2)
        );
        outcome.warn(Code::Drift, finding, "Set `baseline` to \"drifting\".").remedy =
            Remedy::set(BASELINE.spec.name, "drifting");
    }
    let depths = Channel::new("depth", "m", travel.iter().map(|travel| travel - contact));
    let offset = loading * fitted.value(FORCE_OFFSET.name);
    let series = fitted.series(&depths, &Channel::of(role::FORCE, force.iter().map(|force| force - offset)));
    outcome.series.push(series.column("displacement", "m", travel.iter().map(|travel| direction * travel)));
    if fitted.data.has(role::TIME) && fitted.data[role::TIME].is_sorted() {
        let (mut timed, at_first) = (
            fitted.data.clone(),
            offset + fitted.value(YOUNGS_MODULUS.name) * probe.force_per_modulus(travel[0] - contact),
        );
        timed[role::FORCE].iter_mut().for_each(|force| *force -= at_first);
        pressing::offer_loading(timed, depths.numbers, probe.clone(), &mut outcome);
    }
    outcome.figures.push(Figure::fit("Force against depth", "depth", "force"));
    outcome
}
