use super::shared::film::{FILM, PEAK_FORCE, RADIUS, SPEED, WORK_OF_ADHESION, YOUNGS_MODULUS, check_thin};
use super::shared::fluid;
use super::shared::fluid::FLUID;
use crate::kinds::prelude::*;
use crate::models::film::Film;
use crate::models::peel::Peel;

const THICKNESS: Opt<f64> = quantity("thickness", "m", "The tissue's thickness").positive().required();
const EDGE_SPEED_RATIO: Opt<f64> =
    quantity("edge_speed_ratio", "", "β, the speed of the contact's edge over γ̇ h").not_negative().default("0.5");
const FRACTURE_FORCE: Opt<f64> = quantity("fracture_force", "N", "The force at which the contact breaks").positive();

const DETACHMENT_STRETCH: Output =
    output("detachment_stretch", "m", "The stretch at which the contact vanishes or breaks");
const CAPPED_SHARE: Output = output("capped_share", "", "The share of the pull over which γ̇ stands at its cap, V/h");

pub(super) static KIND: Kind = Kind::predicts_by(DECLARATION, predict);

const DECLARATION: Declaration = Declaration {
    name: "peel",
    about: "Predict how soft tissue peels from a surface through a film",
    example: "--fluid \"70 Pa s\" --youngs-modulus \"1.5 kPa\" --thickness \"3.5 mm\" --radius \"5.5 mm\" --film \
              \"0.5 mm\" --speed \"2 mm/s\"",
    equation: "F = E π r² δ / h_t = 3π μ(γ̇) γ̇ r³ / h,   γ̇ ≤ V/h,   dr/dt = −β γ̇ h",
    source: "Noel et al. 2017; β = ½ is inferred",
    method: "Peeling was modelled as elastic stretching of the tissue over a contact that shrinks as the film is \
             sheared.",
    limits: "Where the shear rate is capped, the fluid hardly matters. And the work then grows with the modulus, \
             whereas the paper argues that softer tongues take more work: that argument is the case of no edge speed \
             and a fixed fracture force.",
    options: &[
        &[
            FLUID.required().spec,
            YOUNGS_MODULUS.required().spec,
            THICKNESS.spec,
            RADIUS.required().spec,
            FILM.required().spec,
            SPEED.spec,
            EDGE_SPEED_RATIO.spec,
            FRACTURE_FORCE.spec,
        ],
        PREDICTING,
        SELECTING,
    ],
    outputs: &[PEAK_FORCE, WORK_OF_ADHESION, DETACHMENT_STRETCH, CAPPED_SHARE],
    reads: None,
};

fn predict(args: &Args, _: &Request) -> Result<Outcome> {
    let (film, speed) = (Film { radius: args.get(&RADIUS)?, gap: args.get(&FILM)? }, args.get(&SPEED)?);
    let peel = Peel {
        fluid: fluid::fluid(args)?,
        film,
        modulus: args.get(&YOUNGS_MODULUS)?,
        thickness: args.get(&THICKNESS)?,
        speed,
        edge_speed_ratio: args.get(&EDGE_SPEED_RATIO)?,
        fracture_force: args.optional(&FRACTURE_FORCE),
    };
    let (pull, mut outcome) = (peel.solve()?, Outcome::default());
    outcome.set(&PEAK_FORCE, pull.peak_force);
    outcome.set(&WORK_OF_ADHESION, pull.work_of_adhesion);
    outcome.set(&DETACHMENT_STRETCH, pull.detachment_stretch);
    outcome.set(&CAPPED_SHARE, pull.capped_share);
    if peel.edge_speed_ratio > 0.0 {
        fluid::check_rates(args, &mut outcome, &[speed / film.gap]);
        if pull.capped_share > 0.5 {
            let finding = format!(
                "the shear rate is capped at V/h over {:.0} % of the pull, so the fluid hardly matters and the work \
                 grows with the modulus",
                100.0 * pull.capped_share
            );
            outcome.warnings.push(Warning::note(Code::ModelLimit, finding));
        }
    }
    check_thin(&mut outcome, film);
    // The last row is after detachment. At a fracture the force drops at once, so the row before it has the same stretch.
    let mut stretches = spaced(0.0, pull.detachment_stretch, CURVE_POINTS / 2);
    stretches.extend(peel.fracture_force.map(|_| pull.detachment_stretch));
    let attached = stretches[..stretches.len() - 1].iter().map(|&stretch| pull.at(stretch));
    let (radii, forces): (Vec<f64>, Vec<f64>) = attached.chain([(0.0, 0.0)]).unzip();
    let series = Series { rests: true, ..Series::new(MAIN, stretches.len()) }
        .column("displacement", "m", stretches.clone())
        .column("force", "N", forces)
        .column("contact_radius", "m", radii)
        .column("time", "s", stretches.iter().map(|stretch| stretch / speed))
        .unbanded();
    outcome.series.push(series);
    outcome.figures = vec![Figure::curve("force", "displacement"), Figure::curve("contact_radius", "displacement")];
    Ok(outcome)
}
