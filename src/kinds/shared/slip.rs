//! What the models of slipping share.

use crate::kinds::prelude::*;
use crate::models::Slip;

pub(crate) const VISCOSITY: Opt<f64> = quantity("viscosity", "Pa s", "The liquid's viscosity").positive().required();
pub(crate) const FRICTION: Opt<f64> =
    quantity("friction", "", "The coefficient of static friction").positive().required();
pub(crate) const SLIP_TIME: Output = output("slip_time", "s", "The time to slip: 0 if at once, none if never");
pub(crate) const TIME_SCALE: Output = output("time_scale", "s", "t*");

pub(crate) fn set_slip(outcome: &mut Outcome, slip: Slip) {
    match slip {
        Slip::AtOnce => outcome.set(&SLIP_TIME, 0.0).noted("it slips at once"),
        Slip::After(time) => outcome.set(&SLIP_TIME, time),
        Slip::Never => outcome.set(&SLIP_TIME, f64::INFINITY).noted("it never slips"),
    };
}
