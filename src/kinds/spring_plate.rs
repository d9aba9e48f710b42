use super::shared::film::{CAPILLARY_FORCE, SURFACE_TENSION, check_thin};
use super::shared::slip::{FRICTION, SLIP_TIME, TIME_SCALE, VISCOSITY, set_slip};
use crate::kinds::prelude::*;
use crate::models::film::Film;
use crate::models::spring_plate::SpringPlate;

const VOLUME: Opt<f64> = quantity("volume", "m^3", "The film's volume").positive().required();
const STIFFNESS: Opt<f64> =
    quantity("stiffness", "N/m", "The stiffness of all springs together").not_negative().required();
const RELAXED_GAP: Opt<f64> =
    quantity("relaxed_gap", "m", "The gap at which the springs are relaxed").positive().required();
const GAP: Opt<f64> = quantity("gap", "m", "The gap at the start").positive().required();
const LOAD: Opt<f64> = quantity("load", "N", "The tangential load").not_negative().required();
const NORMAL_FORCE: Opt<f64> =
    quantity("normal_force", "N", "The external normal force; positive pulls apart").default("0 N");

pub(super) static KIND: Kind = Kind::predicts_by(DECLARATION, predict);

const DECLARATION: Declaration = Declaration {
    name: "spring-plate",
    about: "Predict when a plate on compressed springs slips on a viscous film",
    example: "--viscosity \"60 Pa s\" --volume \"5 mL\" --stiffness \"45 N/mm\" --relaxed-gap \"1.3 mm\" --gap \"0.8 \
              mm\" --friction 0.5 --load \"0.3 N\"",
    equation: "f_e − (3 μ v² / (2π h⁵)) dh/dt + k (h_r − h) = 0;   it slips when friction × k (h_r − h) falls to the \
               load",
    source: "Tulchinsky & Gat 2015, eq. 1",
    method: "The gap under the plate was integrated until the springs' friction fell to the tangential load.",
    limits: "",
    options: &[
        &[
            VISCOSITY.spec,
            VOLUME.spec,
            STIFFNESS.spec,
            RELAXED_GAP.spec,
            GAP.spec,
            FRICTION.spec,
            LOAD.spec,
            NORMAL_FORCE.spec,
            SURFACE_TENSION.spec,
        ],
        PREDICTING,
        SELECTING,
    ],
    outputs: &[SLIP_TIME, TIME_SCALE, CAPILLARY_FORCE],
    reads: None,
};

fn predict(args: &Args, _: &Request) -> Result<Outcome> {
    /// A capillary force above this share of the springs' is not small.
    const SMALL: f64 = 0.1;
    let plate = SpringPlate {
        viscosity: args.get(&VISCOSITY)?,
        volume: args.get(&VOLUME)?,
        stiffness: args.get(&STIFFNESS)?,
        relaxed_gap: args.get(&RELAXED_GAP)?,
        gap: args.get(&GAP)?,
        friction: args.get(&FRICTION)?,
        load: args.get(&LOAD)?,
        normal_force: args.get(&NORMAL_FORCE)?,
    };
    let ((slip, history), mut outcome) = (plate.solve(CURVE_POINTS / 2), Outcome::default());
    set_slip(&mut outcome, slip);
    outcome.set_or(&TIME_SCALE, Some(plate.time_scale()).filter(|time| time.is_finite()), "there are no springs");
    let capillary = args.optional(&SURFACE_TENSION).map(|tension| plate.capillary_force(tension));
    outcome.set_or(&CAPILLARY_FORCE, capillary, "it needs `surface_tension`");
    if let Some(force) = capillary.filter(|&force| force > SMALL * plate.spring_force(plate.mean_gap())) {
        let [force, springs] =
            [force, plate.spring_force(plate.mean_gap())].map(|force| display::quantity_to_digits(force, "N", 2));
        outcome.warn(
            Code::Assumption,
            format!("the capillary force, {force}, is not small beside the springs' {springs}"),
            "The model leaves it out. Add it as a negative `normal_force`.",
        );
    }
    let widest = plate.gap.max(plate.relaxed_gap);
    check_thin(&mut outcome, Film { radius: (plate.volume / (std::f64::consts::PI * widest)).sqrt(), gap: widest });
    let springs = || history.iter().map(|&(_, gap)| plate.spring_force(gap));
    let series = Series::new(MAIN, history.len())
        .column("time", "s", history.iter().map(|(time, _)| *time))
        .column("gap", "m", history.iter().map(|(_, gap)| *gap))
        .column("spring_force", "N", springs())
        .column("friction", "N", springs().map(|force| plate.friction * force))
        .computed("load", "N", move |_| plate.load);
    outcome.series.push(series);
    let forces = Figure::new("forces", "Spring force, friction and load", "time", "Force")
        .draw("spring_force", Style::Line, "spring force")
        .draw("friction", Style::Dashed, "friction")
        .draw("load", Style::Faint, "load");
    outcome.figures = vec![Figure::curve("gap", "time"), forces];
    Ok(outcome)
}
