use super::shared::film::{CAPILLARY_FORCE, PEAK_FORCE, RADIUS, SPEED, SURFACE_TENSION, WORK_OF_ADHESION, check_thin};
use super::shared::fluid;
use super::shared::fluid::FLUID;
use crate::kinds::prelude::*;
use crate::models::film::Film;

const GAP: Opt<f64> = quantity("gap", "m", "The film's thickness at the start").positive().required();
const TRAVEL: Opt<f64> = quantity("travel", "m", "How far the plates part").positive().required();

pub(super) static KIND: Kind = Kind::predicts_by(DECLARATION, predict);

const DECLARATION: Declaration = Declaration {
    name: "stefan",
    about: "Predict the force that parts two rigid plates joined by a film",
    example: "--fluid \"70 Pa s\" --radius \"5.5 mm\" --gap \"0.5 mm\" --speed \"0.02 mm/s\" --travel \"1.5 mm\"",
    equation: "F = 3π μ(γ̇) R⁴ V / (2 h³),   γ̇ = V R / (2 h²),   π R² h constant",
    source: "Stefan adhesion, as in Noel et al. 2017",
    method: "The force between rigid plates was computed by Stefan's law, with the viscosity at the current shear \
             rate.",
    limits: "",
    options: &[
        &[FLUID.required().spec, RADIUS.required().spec, GAP.spec, SPEED.spec, TRAVEL.spec, SURFACE_TENSION.spec],
        PREDICTING,
        SELECTING,
    ],
    outputs: &[PEAK_FORCE, WORK_OF_ADHESION, CAPILLARY_FORCE],
    reads: None,
};

fn predict(args: &Args, _: &Request) -> Result<Outcome> {
    let (fluid, film) = (fluid::fluid(args)?, Film { radius: args.get(&RADIUS)?, gap: args.get(&GAP)? });
    let (speed, travel, mut outcome) = (args.get(&SPEED)?, args.get(&TRAVEL)?, Outcome::default());
    outcome.set(&PEAK_FORCE, film.force(&fluid, speed));
    outcome.set(&WORK_OF_ADHESION, film.work_of_adhesion(&fluid, speed, travel));
    outcome.set_or(
        &CAPILLARY_FORCE,
        args.optional(&SURFACE_TENSION).map(|tension| film.capillary_force(tension)),
        "it needs `surface_tension`",
    );
    check_thin(&mut outcome, film);
    fluid::check_rates(args, &mut outcome, &[film.shear_rate(speed), film.parted(travel).shear_rate(speed)]);
    // The force falls as a high power of the gap, so the points crowd at the start.
    let travels: Vec<f64> =
        log_spaced(film.gap, film.gap + travel, CURVE_POINTS).into_iter().map(|gap| gap - film.gap).collect();
    let films = || travels.iter().map(|&travel| film.parted(travel));
    let series = Series::new(MAIN, travels.len())
        .column("displacement", "m", travels.clone())
        .column("force", "N", films().map(|film| film.force(&fluid, speed)))
        .column("contact_radius", "m", films().map(|film| film.radius))
        .column("shear_rate", "1/s", films().map(|film| film.shear_rate(speed)))
        .column("time", "s", travels.iter().map(|travel| travel / speed))
        .unbanded();
    outcome.series.push(series);
    outcome.figures.push(Figure::curve("force", "displacement"));
    Ok(outcome)
}
