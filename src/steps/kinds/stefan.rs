use crate::models::film::Film;
use crate::steps::fluid::{self, FLUID, RADIUS};
use crate::steps::prelude::*;

const GAP: Opt<f64> = quantity("gap", "m", "The film's thickness at the start").positive().required();
pub(super) const SPEED: Opt<f64> = quantity("speed", "m/s", "The speed of separation").positive().required();
const TRAVEL: Opt<f64> = quantity("travel", "m", "How far the plates part").positive().required();
pub(super) const SURFACE_TENSION: Opt<f64> =
    quantity("surface_tension", "N/m", "The fluid's surface tension, for the capillary force").not_negative();

pub(super) const PEAK_FORCE: Output = output("peak_force", "N", "The greatest force");
pub(super) const WORK_OF_ADHESION: Output = output("work_of_adhesion", "J/m^2", "The work per initial area");
pub(super) const CAPILLARY_FORCE: Output =
    output("capillary_force", "N", "The capillary force, which the other values leave out");

pub(super) static KIND: Kind = Kind {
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
    action: Action::Predict(predict),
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
    fluid::check_thin(&mut outcome, film);
    fluid::check_rates(args, &mut outcome, &[film.shear_rate(speed), film.parted(travel).shear_rate(speed)]);
    // The force falls as a high power of the gap, so the points crowd at the start.
    let travels: Vec<f64> =
        log_spaced(film.gap, film.gap + travel, CURVE_POINTS).into_iter().map(|gap| gap - film.gap).collect();
    let films = || travels.iter().map(|&travel| film.parted(travel));
    let series = Series::new(MAIN, travels.len()).column("displacement", "m", travels.clone()).column(
        "force",
        "N",
        films().map(|film| film.force(&fluid, speed)),
    );
    let series = series.column("contact_radius", "m", films().map(|film| film.radius)).column(
        "shear_rate",
        "1/s",
        films().map(|film| film.shear_rate(speed)),
    );
    outcome.series.push(series.column("time", "s", travels.iter().map(|travel| travel / speed)));
    outcome.figures.push(Figure::curve("force", "displacement"));
    Ok(outcome)
}
