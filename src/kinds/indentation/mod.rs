mod artefacts;
mod plate;

use super::shared::pressing::{CONTACT_POINT, FORCE_OFFSET, Signs, no_contact};
use super::shared::probe::{PROBE, THICKNESS_FACTOR, YOUNGS_MODULUS};
use super::shared::purpose::{may_strain_a_specimen, only_makes_contact, rows_in, strains_a_specimen};
use super::shared::{pressing, probe};
use crate::kinds::prelude::*;
use crate::models::contact::{Probe, Shape};
use crate::numerics::dual::arguments;
use crate::options::common::FIX;
use crate::protocol::Phase;
use crate::signal::contact;
use crate::signal::noise::{noise, resolution};
use crate::signal::straight::SMALL_STRAIN;
use crate::statistics::median_of_three;
use artefacts::{BASELINE, DRIFT};
use num_dual::Dual64;

const ROLES: &[role::Role] = &[role::DISPLACEMENT, role::FORCE];
const MAX_DEPTH: Opt<f64> =
    quantity("max_depth", "m", "Fit only to this depth beyond the contact").positive().exact().telling();
const MAX_STRAIN: Opt<f64> =
    quantity("max_strain", "", "Under a plate, fit all rows to this strain; by default the straight part within 10 %")
        .positive()
        .exact()
        .telling();
const CYCLE: Opt<usize> =
    option("cycle", Form::Ordinal, "Which loading ramp to fit at each site; preloads do not count").default("1");
const STIFFNESS: Output = output("stiffness", "N/m", "Force per depth, for a flat probe or a plate");
const INSTRUMENT_MODULUS: Output =
    output("instrument_modulus", "Pa", "The Young's modulus that the file itself states");

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader {
        lacks: probe::lacks,
        draft,
        is_likely: |view| {
            !only_makes_contact(view) && rows_in(view, PhaseKind::Creep) == 0 && !strains_a_specimen(view)
        },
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
    method: "Young's modulus was fitted by least squares to the force over the loading ramp, holds excluded, with the \
             contact point and the baseline as parameters.",
    limits: "The sample is taken as elastic, uniform and, without `thickness`, much thicker than the contact is wide.",
    options: &[
        PROBE,
        &[MAX_DEPTH.spec, MAX_STRAIN.spec, CYCLE.spec, BASELINE.spec, ARTEFACTS.spec, PHASE.spec],
        READING,
        SELECTING,
        FITTING,
    ],
    outputs: &[YOUNGS_MODULUS, STIFFNESS, CONTACT_POINT, THICKNESS_FACTOR, INSTRUMENT_MODULUS, RMS_RESIDUAL],
    reads: Some(Reads::of(&[role::DISPLACEMENT, role::FORCE, role::TIME])),
};

fn draft(view: &View) -> Vec<DraftLine> {
    let doubt = DraftLine::Remark("If a whole specimen was stretched or squeezed, make this a `stress-strain`.");
    may_strain_a_specimen(view).then_some(doubt).into_iter().chain(probe::draft(view)).collect()
}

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
    // A lone reading is no peak.
    let steadied = Vec::from_iter(forces.array_windows().map(median_of_three));
    let top = greatest(0..steadied.len(), |row| steadied[row]).unwrap_or(0);
    let peak = greatest(top..top + 3, |row| forces[row]).unwrap_or(top);
    if steadied[top] - forces[forces.len() - 1] > 6.0 * noise(forces) {
        data.keep_quietly("past the greatest force", &(0..forces.len()).map(|row| row <= peak).collect::<Vec<_>>());
    }
    data.at_least(5)?;
    Ok((data, signs))
}

fn read(view: &View) -> Result<Vec<FoundRecord>> {
    // Times are needed only to predict the ramp from a viscoelastic law.
    let clock = view.part.numbers(role::TIME).is_ok().then_some(role::TIME);
    let compliance = view.part.cantilever_compliance();
    view.records(
        view.cycles(view.gathered(&ROLES.iter().copied().chain(clock).collect::<Vec<_>>())?, &CYCLE),
        |excerpt, data| task(view, loading_ramp(view, excerpt.first(), data)?, compliance).map(FoundRecord::fit),
    )
}

/// `compliance` is that of the probe's cantilever, or 0.
fn task(view: &View, (mut data, signs): (Observed, Signs), compliance: f64) -> Result<FitTask> {
    let (args, Signs { inward: direction, loading }) = (&view.args, signs);
    let (probe, stated) = (probe::probe(args)?, view.part.stated_modulus());
    let is_given = [CONTACT_POINT, FORCE_OFFSET].iter().any(|own| args.number(&FIX.key(own.name)).is_some());
    let found = contact::snap(&data[role::FORCE]).filter(|_| !is_given);
    let snap = found.as_ref().filter(|_| args.mends());
    let locate = |data: &Observed| {
        let (travel, force) = (&data[role::DISPLACEMENT], &data[role::FORCE]);
        snap.map_or_else(
            || pressing::locate(travel, force, &probe),
            |snap| (pressing::from_snap(travel, force, snap, &probe), true),
        )
    };
    let is_window_free = args.mends() && !is_given && args.is_default(&MAX_STRAIN) && args.is_default(&MAX_DEPTH);
    let straight = match probe.shape {
        Shape::Plate { thickness, .. } if is_window_free && found.is_none() => {
            plate::keep_straight_part(&mut data, thickness)
        }
        _ => None,
    };
    let (mut onset, mut has_approach) = locate(&data);
    let strain = args.optional(&MAX_STRAIN).or(args.level(&MAX_DEPTH).is_none().then_some(SMALL_STRAIN));
    let by_strain =
        if let Shape::Plate { thickness, .. } = probe.shape { strain.map(|strain| strain * thickness) } else { None };
    if let Some(depth) =
        args.optional(&MAX_DEPTH).into_iter().chain(by_strain).reduce(f64::min).filter(|_| straight.is_none())
    {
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
    has_approach |= is_given;
    if onset.gain <= 0.0 {
        return Err(pressing::no_indentation(view, &data[role::FORCE]));
    }
    let (travel, force) = (data[role::DISPLACEMENT].clone(), data[role::FORCE].clone());
    let ((first, last), scale) = (extent(travel.iter().copied()), spread(&force));
    let mut contact_point = Parameter::linear(CONTACT_POINT.name, last - first).local();
    let as_read = |[low, high]: [f64; 2]| if direction > 0.0 { [low, high] } else { [-high, -low] };
    if let Some(snap) = snap {
        let (least, most) = extent(travel[snap.leaving..=snap.landing].iter().copied());
        (contact_point.bounds, contact_point.fixed) =
            (as_read([least, most]), (least == most).then_some(direction * most));
    } else if !has_approach {
        // A straight line says nothing of where it began, so the search must not wander.
        let earliest = if probe.is_linear() { first - 1e-6 * (last - first) } else { f64::NEG_INFINITY };
        contact_point.bounds = as_read([earliest, first]);
    }
    let drifts = args.get(&BASELINE)? == "drifting";
    let drift = Parameter { fixed: (!drifts).then_some(0.0), ..Parameter::nuisance(DRIFT, scale / (last - first)) };
    let (zero, step) =
        (pressing::measured_zero(&travel, &force, onset.contact).filter(|_| has_approach), resolution(&force));
    let adhesion = Parameter { fixed: snap.is_none().then_some(0.0), ..Parameter::nuisance("adhesion", scale) };
    let offset = Parameter::nuisance(FORCE_OFFSET.name, scale);
    let parameters = [Parameter::positive(YOUNGS_MODULUS.name), contact_point, offset, drift, adhesion];
    let (landing, pull) = snap.map_or((0, 0.0), |snap| (snap.landing, snap.pull));
    let start = [onset.gain, direction * onset.contact, loading * (onset.baseline + pull), 0.0, pull];
    let in_contact = travel.iter().zip(&force).filter(|(travel, _)| **travel > onset.contact).map(|(_, force)| *force);
    let (pressed, response) = (probe.clone(), spread(&Vec::from_iter(in_contact)));
    // The law is linear in all but the contact point, so one dual number gives the slopes, more quickly than five.
    let problem =
        Problem::new(parameters.into(), vec![start.into()], force.len(), move |values, residuals, jacobian| {
            let ([modulus, contact, offset, drift, adhesion], (slopes, _)) =
                (arguments(values), jacobian.as_chunks_mut());
            for (row, (residual, slopes)) in residuals.iter_mut().zip(slopes).enumerate() {
                let depth = travel[row] - contact * direction;
                // In contact throughout, the law must have no corner at the first sample.
                let depth = if has_approach { depth } else { depth.max(f64::MIN_POSITIVE) };
                let shape = pressed.force_per_modulus(Dual64::new(depth, -direction));
                let (gone, pulled) = (travel[row] - first, -f64::from(row >= landing));
                *residual = modulus * shape.re + (offset * loading + drift * gone + adhesion * pulled) - force[row];
                *slopes = [shape.re, modulus * shape.eps, loading, gone, pulled];
            }
        });
    let snapping = found.iter().map(|snap| artefacts::snap_in(&data, snap));
    let known = snapping.chain(probe::clipping(&data, &data[role::FORCE], 1.0)).collect();
    // What the user has set stands, with a warning.
    let is_depth_set = !args.is_default(&MAX_DEPTH) || by_strain.is_some();
    let (own, is_level, is_joint) = (probe.clone(), !args.is_default(&BASELINE), args.is_joint());
    let inspect = move |fitted: &Fitted| {
        let contact = direction * fitted.value(CONTACT_POINT.name);
        let slope = has_approach.then(|| artefacts::sloping_baseline(fitted, &own, contact)).flatten();
        let depth = artefacts::beyond_radius(fitted, &own, contact)
            .or_else(|| artefacts::beyond_small_strain(fitted, &own, contact));
        slope
            .map(|slope| slope.unless(is_level))
            .into_iter()
            .chain(depth.map(|depth| depth.unless(is_depth_set)))
            .collect()
    };
    let problem = Problem { resolution: step, ..problem.serial(scale) };
    let hard = artefacts::hard_surface(&data, compliance);
    let has_only_limits = hard.is_some() && args.mends() && args.number(&FIX.key(YOUNGS_MODULUS.name)).is_none();
    data.warnings.extend(hard.map(|warning| Warning { is_note: has_only_limits, ..warning }));
    let task = FitTask::new(problem, "N", data, move |fitted| {
        let mut outcome = describe(fitted, direction, &probe, has_approach, zero);
        if has_only_limits {
            let contact = direction * fitted.value(CONTACT_POINT.name);
            artefacts::leave_lower_limits(fitted, &probe, contact, compliance, &mut outcome);
        }
        straight.iter().filter(|_| !is_joint).for_each(|straight| straight.widen(fitted, &mut outcome));
        // A joint fit also misses a ramp that is only stiffer than the others.
        outcome.warnings.extend(artefacts::other_shape(fitted).filter(|_| !is_joint));
        stated.into_iter().for_each(|modulus| _ = outcome.set(&INSTRUMENT_MODULUS, modulus));
        Ok(outcome)
    });
    let task =
        FitTask { artefacts: known, response, inspect: Some(Box::new(inspect)), holdable: &[FORCE_OFFSET], ..task };
    if has_only_limits {
        return Ok(task.advising(|_| "The sample is too hard for this cantilever. Take a stiffer one"));
    }
    Ok(task.advising(|name| {
        if name == CONTACT_POINT.name {
            "The record starts in contact. Start it with the probe clear of the sample"
        } else {
            "Record some of the approach, and press deeper"
        }
    }))
}

/// `zero` is the force that was measured out of contact, if any was.
fn describe(fitted: &Fitted, direction: f64, probe: &Probe, has_approach: bool, zero: Option<f64>) -> Outcome {
    let (travel, force, mut outcome) =
        (&fitted.data[role::DISPLACEMENT], &fitted.data[role::FORCE], Outcome::default());
    let ((first, last), contact) =
        (extent(fitted.rows().map(|row| travel[row])), direction * fitted.value(CONTACT_POINT.name));
    if probe.is_linear() {
        let factor = probe.linear_stiffness();
        fitted.derive(&mut outcome, &STIFFNESS, [YOUNGS_MODULUS.name], move |[modulus]| modulus * factor);
    }
    probe::set_thickness_factor(probe, last - contact, &mut outcome);
    let mut contact_point = fitted.parameter(CONTACT_POINT.name, CONTACT_POINT.unit);
    if let Some(interval) = contact_point.interval.as_mut().filter(|_| !has_approach) {
        (interval.low, interval.high) =
            if direction > 0.0 { (f64::NEG_INFINITY, first) } else { (-first, f64::INFINITY) };
        outcome.put(CONTACT_POINT.name, contact_point);
    }
    let depths = Channel::new("depth", "m", travel.iter().map(|travel| travel - contact));
    let measured = Channel::of(role::FORCE, force.iter().map(|force| force - zero.unwrap_or(0.0)));
    let series = fitted.series(&depths, &measured);
    outcome.series.push(series.column("displacement", "m", travel.iter().map(|travel| direction * travel)));
    if fitted.data.has(role::TIME) && fitted.data[role::TIME].is_sorted() {
        let (mut timed, at_first) = (fitted.sound().into_owned(), zero.unwrap_or(force[0]));
        let depths = timed[role::DISPLACEMENT].iter().map(|travel| travel - contact).collect();
        timed[role::FORCE].iter_mut().for_each(|force| *force -= at_first);
        pressing::offer_loading(timed, depths, probe.clone(), &mut outcome);
    }
    outcome.figures.push(Figure::fit("Force against depth", "depth", "force"));
    outcome
}
