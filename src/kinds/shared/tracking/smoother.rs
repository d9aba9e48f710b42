//! The smoother that the options ask for.

use super::options::{CUTOFF, SMOOTHER, WINDOW};
use crate::kinds::prelude::*;
use crate::options::{Level, missing};
use crate::recording::{Footage, Sighting};
use crate::signal::path::Path;
use crate::signal::smoothing::{Sampling, Smoother};

pub(crate) struct Smoothing {
    pub(super) smoother: Smoother,
    /// The fewest samples that it takes.
    pub(super) size: usize,
    may_sharpen: bool,
    pub(super) notes: Vec<Warning>,
}

impl Smoothing {
    pub(crate) fn new(args: &Args) -> Result<Self> {
        let mut notes = Vec::new();
        let (smoother, size) = smoothing(args, &mut notes)?;
        Ok(Self { smoother, size, may_sharpen: args.is_default(&SMOOTHER) && args.is_default(&WINDOW), notes })
    }

    pub(crate) fn path(&self, footage: &Footage, sighting: Sighting) -> Result<Path> {
        if let Smoother::Butterworth(cutoff) = self.smoother {
            check_filter(cutoff, &footage.sampling(&sighting)).map_err(|error| error.at(&footage.place))?;
        }
        let mut path = footage.path(sighting, self.smoother);
        path.may_sharpen = self.may_sharpen;
        Ok(path)
    }
}

/// The smoother, and the fewest samples that it takes.
fn smoothing(args: &Args, warnings: &mut Vec<Warning>) -> Result<(Smoother, usize)> {
    /// Fewer leave next to nothing to tell noise from motion by.
    const LEAST_SAMPLES: usize = 7;
    let (size, cutoff) = (args.get(&WINDOW)?, args.optional(&CUTOFF));
    let smoother = match args.get(&SMOOTHER)?.as_str() {
        "butterworth" => Smoother::Butterworth(cutoff.ok_or_else(|| missing(&CUTOFF.spec))?),
        _ if cutoff.is_some() && args.level(&CUTOFF) >= args.level(&SMOOTHER) => {
            let error = args.fault(&CUTOFF, "only the Butterworth filter has one");
            return Err(error.advice("Choose that, or leave it out.").remedy(Remedy::set("smoother", "butterworth")));
        }
        "adaptive" => Smoother::Adaptive,
        _ if size % 2 == 0 => return Err(args.fault(&WINDOW, "it must be odd, so that it has a middle")),
        _ => return Ok((Smoother::Quadratic, size)),
    };
    let finding = format!("`window` has no effect on {}", smoother.title());
    warnings.extend((args.level(&WINDOW) > Some(Level::Step)).then(|| Warning::note(Code::Method, finding)));
    Ok((smoother, LEAST_SAMPLES))
}

fn check_filter(cutoff: f64, sampling: &Sampling) -> Result<()> {
    /// The frame rate is known to about this share.
    const ROUNDING: f64 = 1e-6;
    if !sampling.is_even() {
        let error = Error::new("the Butterworth filter needs evenly spaced frames, and these times are uneven");
        let advice = "The other smoothers work on the true times. If the camera ran evenly, export frame numbers.";
        Err(error.advice(advice).remedy(Remedy::set("smoother", "adaptive")))
    } else if cutoff * sampling.frame >= 0.5 - ROUNDING {
        let half = display::quantity_to_digits(0.5 / sampling.frame, "Hz", 4);
        let error = Error::new(format!("`cutoff` must be below half the frame rate, which is {half}"));
        Err(error.advice("Lower it, or check `frame_rate`.").remedy(Remedy::ask("cutoff", "QUANTITY")))
    } else {
        Ok(())
    }
}
