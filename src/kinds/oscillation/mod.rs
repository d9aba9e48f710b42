mod contact;
mod cycles;
mod noise;

use super::base::fitting::explain;
use super::shared::moduli;
use super::shared::probe::{self, PROBE, YOUNGS_MODULUS};
use super::shared::viscoelastic::{MODEL, MODES};
use crate::fit::Fit;
use crate::kinds::prelude::*;
use crate::protocol::Phase;
use contact::Contact;
use cycles::{DAMPING, DYNAMIC_STIFFNESS, FREQUENCY, LOSS_MODULUS, LOSS_TANGENT, MOVING_MASS, PHASE_ANGLE, STIFFNESS};
use std::f64::consts::TAU;
use std::ops::Range;

const ROLES: &[role::Role] = &[role::TIME, role::DISPLACEMENT, role::FORCE];
const MIN_FREQUENCY: Opt<f64> =
    quantity("min_frequency", "Hz", "The lowest frequency behind the step's values").not_negative().exact().telling();
const MAX_FREQUENCY: Opt<f64> =
    quantity("max_frequency", "Hz", "The highest frequency behind the step's values").positive().exact().telling();

/// An actuator runs within this share of its nominal frequency.
const NOMINAL: f64 = 0.012;

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader {
        summarise: Some(check_chosen),
        draft: probe::draft_radius,
        ..Reader::new(|view| view.needs(ROLES), read)
            .of_phases(Phasing { joins, ..Phasing::of(&[PhaseKind::Oscillation], "not in an oscillation") })
    },
);

const DECLARATION: Declaration = Declaration {
    name: "oscillation",
    about: "Fit stiffness and damping at each frequency, or with `model` one law over all",
    example: "dma.csv --radius \"1 mm\" --moving-mass \"0.8 g\"",
    equation: "m ẍ + c ẋ + k x = F:   k = (F₀/x₀) cos φ + m ω²,   c = (F₀/x₀) sin φ / ω",
    source: "linear viscoelasticity, as in Noel et al. 2017",
    method: "Sinusoids of one fitted frequency, with offsets and drifts, were fitted to displacement and force over \
             each cycling part.",
    limits: "A delay between the instrument's two channels reads as damping.",
    options: &[
        &[
            MOVING_MASS.spec,
            contact::DEPTH.spec,
            MIN_FREQUENCY.spec,
            MAX_FREQUENCY.spec,
            MODEL.for_step().spec,
            MODES.spec,
            ARTEFACTS.spec,
            PHASE.spec,
        ],
        PROBE,
        READING,
        SELECTING,
        FITTING,
    ],
    outputs: &[
        STIFFNESS,
        DAMPING,
        YOUNGS_MODULUS,
        LOSS_MODULUS,
        LOSS_TANGENT,
        FREQUENCY,
        PHASE_ANGLE,
        DYNAMIC_STIFFNESS,
        RMS_RESIDUAL,
    ],
    reads: Some(Reads { trends: Some(("frequency", &["stiffness", "damping", "youngs_modulus"])), ..Reads::of(ROLES) }),
};

/// A law is fitted over all of a test's frequencies.
fn joins(_: &Recording, earlier: &Phase, later: &Phase, args: &Args) -> bool {
    args.optional(&MODEL).is_some() && earlier.temperature() == later.temperature()
}

fn read(view: &View) -> Result<Vec<FoundRecord>> {
    let (args, contact) = (&view.args, Contact::new(view)?);
    let wanted = args.optional(&MIN_FREQUENCY).unwrap_or(0.0) * (1.0 - NOMINAL)
        ..=args.optional(&MAX_FREQUENCY).unwrap_or(f64::INFINITY) * (1.0 + NOMINAL);
    let at_one_frequency = |phase: &Phase, data: Observed| {
        let mut data = data.complete(ROLES);
        data.keep_sound(&[role::TIME], &[role::DISPLACEMENT, role::FORCE]);
        let (mut steady, angular_frequency) = cycles::steady_cycles(view, phase, data)?;
        let geometry = contact.as_ref().and_then(|contact| contact.geometry(phase, &mut steady));
        Ok::<_, Error>((
            angular_frequency / TAU,
            geometry,
            cycles::task(view, steady, angular_frequency, geometry, wanted.clone()),
        ))
    };
    view.records(view.ranged(view.gathered(ROLES)?), |excerpt, data| {
        if args.optional(&MODEL).is_none() {
            let (frequency, _, task) = at_one_frequency(excerpt.first(), data)?;
            let task = task.map(|task| FitTask { is_apart: !wanted.contains(&frequency), ..task });
            return Ok(FoundRecord {
                name: Some(name(frequency)),
                ..task.map_or_else(|error| FoundRecord::new(None, Err(error)), FoundRecord::fit)
            });
        }
        let channels = moduli::ROLES.iter().map(|role| Channel::of(*role, [])).collect();
        let mut points = Observed::derived(data.place.clone(), channels, Vec::new(), data.warnings.clone());
        for phase in &excerpt.phases {
            let Range { start, end } = view.recording.places(phase);
            let rows: Vec<usize> = (data.row_at(start)..data.row_at(end)).collect();
            if rows.is_empty() {
                continue;
            }
            let (frequency, geometry, task) = at_one_frequency(phase, data.pick(&rows))?;
            if wanted.contains(&frequency) {
                points = points.followed_by(in_shear(args, task?, geometry)?);
            }
        }
        Ok(FoundRecord::fit(moduli::task(args, points, |_, _| {})?).resting_on(&data))
    })
}

/// One frequency's G′ and G″, as a point of a frequency sweep.
fn in_shear(args: &Args, task: FitTask, geometry: Option<(f64, f64)>) -> Result<Observed> {
    let unknown = || {
        args.fault(&MODEL, "a law needs the moduli")
            .advice("Give `probe` with its size and, for a sphere or a cone, `depth`.")
            .remedy(Remedy::ask("probe", "CHOICE"))
    };
    let (stiffness_per_modulus, youngs_per_shear) = geometry.ok_or_else(unknown)?;
    let fit = Fit::new(task.candidates[0].problem.clone()).map_err(|failure| explain(failure, &task))?;
    let value = |output: Output| {
        fit.problem
            .parameters
            .iter()
            .zip(&fit.values)
            .find(|(parameter, _)| parameter.name == output.name)
            .map_or(f64::NAN, |(_, value)| *value)
    };
    let (omega, geometry) = (TAU * value(FREQUENCY), stiffness_per_modulus * youngs_per_shear);
    let numbers = [omega, value(STIFFNESS) / geometry, omega * value(DAMPING) / geometry];
    let mut point = task.data.pick(&[0]);
    point.channels = moduli::ROLES.iter().zip(numbers).map(|(role, number)| Channel::of(*role, [number])).collect();
    Ok(point)
}

/// The roundest frequency that the true one could stand for.
fn name(frequency: f64) -> String {
    let rounded = (1..=3).map(|digits| display::significant(frequency, digits));
    format!(
        "{} Hz",
        rounded
            .into_iter()
            .find(|text| text.parse().is_ok_and(|round: f64| (round / frequency - 1.0).abs() < NOMINAL))
            .unwrap_or_default()
    )
}

fn check_chosen(chosen: &[Vec<&Outcome>], _: &Args) -> Outcome {
    let finding = "no record lies within the chosen frequencies, so there is no mean";
    let warning = Warning::new(Code::Method, finding, "Check `min_frequency` and `max_frequency`.");
    Outcome::with_warnings(chosen.is_empty().then_some(warning).into_iter().collect())
}
