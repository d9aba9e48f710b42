//! An uncertain input, moved by one standard deviation.

use crate::options::{Args, Content, Declaration, Number, Settings};
use crate::outcome::percentiles;
use std::sync::Arc;

/// An uncertain input's draws in standard deviations, and its value one standard deviation on.
pub(crate) fn standardised(kind: &'static Declaration, settings: &Settings, key: &str) -> Option<(Vec<f64>, f64)> {
    let Number { value, draws, .. } = settings.number(key)?;
    let domain = Args::new(kind, settings).domain(key);
    let draws: Vec<f64> = draws.as_ref()?.get().iter().map(|&draw| domain.confine(draw, *value)).collect();
    let is_positive = *value > 0.0 && draws.iter().all(|draw| *draw > 0.0);
    let deviations: Vec<f64> =
        draws.iter().map(|draw| if is_positive { (draw / value).ln() } else { draw - value }).collect();
    let [low, high] = percentiles(deviations.iter().copied());
    let moved = |step: f64| if is_positive { value * step.exp() } else { value + step };
    // A large step could change which fit is found.
    let size = if is_positive { ((high - low) / 4.0).min(0.2) } else { (high - low) / 4.0 };
    let step = [size, -size].into_iter().find(|&step| step != 0.0 && domain.contains(moved(step)))?;
    Some((deviations.iter().map(|deviation| deviation / step).collect(), moved(step)))
}

pub(crate) fn shifted(kind: &'static Declaration, settings: &Arc<Settings>, key: &str) -> Arc<Settings> {
    let mut shifted = settings.clone();
    if let Some((_, moved)) = standardised(kind, settings, key)
        && let Some(Content::Number(number)) =
            Arc::make_mut(&mut shifted).by_key.get_mut(key).map(|setting| &mut Arc::make_mut(setting).value)
    {
        number.value = moved;
    }
    shifted
}
