//! Which loads and retractions count, and where the probe goes to another site.

use crate::protocol::phase::Phase;
use crate::protocol::phase::PhaseKind::{Load, Unload};
use crate::protocol::rows::cut;

/// A load counts if it reaches this share of the greatest force at its site. Less is a preload or a contact search.
const LEAST_SHARE: f64 = 0.2;

/// Numbers the cycles and the sites of one probe's phases, each given with the greatest force on it. `site` is the number
/// of the first site, and is left at the next free one.
pub(super) fn number(phases: &mut [(Phase, f64)], site: &mut usize) {
    let ramps: Vec<usize> =
        (0..phases.len()).filter(|&index| matches!(phases[index], (Phase { kind: Load | Unload, .. }, _))).collect();
    let of = |index: usize| {
        let (phase, force) = &phases[index];
        (phase.kind, *force)
    };
    // A light touch between a retraction and a far greater load is the search for a new site.
    let loads: Vec<usize> = (0..ramps.len()).filter(|&ramp| matches!(of(ramps[ramp]), (Load, _))).collect();
    let (mut starts, mut greatest) = (Vec::new(), 0.0f64);
    for &[ramp, next] in loads.array_windows() {
        let ((_, force), (_, next_force)) = (of(ramps[ramp]), of(ramps[next]));
        let follows_retraction = ramp > 0 && matches!(of(ramps[ramp - 1]), (Unload, _));
        if follows_retraction && force < LEAST_SHARE * next_force && force < LEAST_SHARE * greatest {
            starts.push(ramps[ramp]);
            greatest = 0.0;
        }
        greatest = greatest.max(force);
    }
    for own in cut(0..phases.len(), starts) {
        number_at_site(&mut phases[own], *site);
        *site += 1;
    }
}

fn number_at_site(phases: &mut [(Phase, f64)], site: usize) {
    let forces = phases.iter().filter(|(phase, _)| phase.kind == Load).map(|(_, force)| *force);
    let least = LEAST_SHARE * forces.fold(0.0, f64::max);
    let (mut loads, mut retractions) = (0, 0);
    // Whether the next retraction counts, and whether one is under way.
    let (mut is_due, mut is_retracting) = (true, false);
    for (phase, force) in phases {
        let probe = phase.probe.get_or_insert_default();
        probe.site = site;
        if phase.kind == Load {
            let counts = *force >= least;
            loads += usize::from(counts);
            (phase.cycle, is_due, is_retracting) = (counts.then_some(loads), counts || is_due && loads > 0, false);
        } else if phase.kind == Unload {
            if !is_retracting && (is_due && *force > 0.0 || probe.has_tension && *force >= least) {
                (retractions, is_due, is_retracting) = (retractions + 1, false, true);
            }
            phase.cycle = is_retracting.then_some(retractions);
        }
    }
}
