//! A peak as a value, and what there is to say against it.

use super::path::Path;
use crate::kinds::prelude::*;
use crate::signal::smoothing::{Flag, POSITION, Peak, PeakOf, Smoother};
use crate::statistics::{Interval, maximum, range};

/// The remedy for what the quadratic does to a peak.
pub(crate) fn other_smoother(smoother: Smoother) -> Remedy {
    if smoother == Smoother::Quadratic { Remedy::set("smoother", "adaptive") } else { Remedy::default() }
}

/// For a peak of this value that the quadratic has lowered by `loss`.
pub(crate) fn flattening(output: &Output, value: f64, loss: f64) -> Warning {
    let [lost, whole] = [(loss.abs(), 2), (value + loss, 3)]
        .map(|(size, digits)| display::quantity_to_digits(size, output.unit, digits));
    let finding = format!("the moving quadratic flattens {} by about {lost}, from {whole}", output.name);
    let advice = "Its interval allows for that. Set `smoother` to \"adaptive\", lower `window`, or film faster.";
    Warning::new(Code::SmoothingBias, finding, advice).remedy(other_smoother(Smoother::Quadratic))
}

pub(crate) fn set_peak(outcome: &mut Outcome, path: &Path, output: &Output, peak_of: PeakOf) -> Peak {
    /// As a share of the track's range.
    const ROUNDING: f64 = 1e-12;
    let (peak, name) = (Peak::new(path, &path.raw, peak_of), output.name);
    let (sign, floor) = if let PeakOf::Extreme(sign) = peak_of { (sign, f64::NEG_INFINITY) } else { (1.0, 0.0) };
    outcome.set(output, sign * peak.value).interval = peak.interval.map(|Interval { low, high, std_error }| {
        let (low, high) = extent([sign * low.max(floor), sign * high]);
        Interval { low, high, std_error }
    });
    // On a track without noise, a derivative that is zero peaks at its rounding.
    let order = if let PeakOf::Size(derivative) = peak_of { derivative as i32 } else { 0 };
    let rounding = ROUNDING * maximum(path.raw.iter().map(|raw| range(raw)));
    let loss = peak.loss.filter(|loss| loss * path.sampling.frame.powi(order) > rounding);
    outcome.warnings.extend(loss.map(|loss| flattening(output, sign * peak.value, sign * loss)));
    let shown = |value: f64| display::quantity_to_digits(value, output.unit, 2);
    if rounding >= path.greatest_error(POSITION, peak.row) {
        return peak;
    }
    // The adaptive smoother's error is mostly room for its bias, and makes no peaks.
    let most_from_noise = if path.smoother == Smoother::Quadratic { 0.5 } else { 0.8 };
    let is_size = matches!(peak_of, PeakOf::Size(_));
    if is_size && peak.from_noise > most_from_noise * peak.value {
        let finding =
            format!("{name} is mostly noise: tracking noise alone would peak near {}", shown(peak.from_noise));
        let advice = match path.smoother {
            Smoother::Quadratic => "Set `smoother` to \"adaptive\", or widen `window`, which blunts sharp peaks.",
            Smoother::Adaptive => "Film closer, or track with less noise.",
        };
        outcome.warn(Code::NoisyPeak, finding, advice).remedy = other_smoother(path.smoother);
    } else if let Some(other) = peak.without_end {
        let finding = format!(
            "{name} is made by the off-centre window at an end of the track; without that it is about {}",
            shown(sign * other)
        );
        outcome.warn(Code::NoisyPeak, finding, "Set `smoother` to \"adaptive\", or track a few more frames.").remedy =
            other_smoother(path.smoother);
    } else if let Some(other) = peak.without_frame {
        let finding = format!("{name} rests on one frame, without which it is about {}", shown(other));
        let advice =
            "Check the tracking there, and skip that frame with `mark` if it is off. If it is right, film faster.";
        outcome.warn(Code::NoisyPeak, finding, advice);
    } else if is_size && path.flags[peak.row] == Flag::End {
        let finding = format!("{name} lies at an end of the track, so the motion may peak beyond it");
        outcome.warnings.push(Warning::note(Code::Method, finding));
    }
    peak
}
