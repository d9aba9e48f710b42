//! How stiff the probe's contact is, per Young's modulus.

use crate::kinds::prelude::*;
use crate::kinds::shared::probe::{RADIUS, SHAPE};
use crate::kinds::shared::{pressing, probe};
use crate::models::contact::{Probe, Shape};
use crate::protocol::Phase;
use std::cell::RefCell;
use std::collections::HashMap;

pub(super) const DEPTH: Opt<f64> =
    quantity("depth", "m", "The mean depth of a sphere or a cone; by default from the record's own contact").positive();

pub(super) struct Contact<'a> {
    view: &'a View<'a>,
    probe: Probe,
    /// By the number of a load: where the probe touched, and the sign of the travel into the sample.
    found: RefCell<HashMap<usize, Option<(f64, f64)>>>,
}

impl<'a> Contact<'a> {
    /// `None` without a probe. A radius alone is a flat one's.
    pub(super) fn new(view: &'a View) -> Result<Option<Self>> {
        let shape = view.args.optional(&SHAPE).or(view.args.optional(&RADIUS).map(|_| "flat".into()));
        shape
            .map(|shape| Ok(Self { view, probe: probe::probe_of(&view.args, &shape)?, found: RefCell::default() }))
            .transpose()
    }

    fn touch(&self, load: &Phase) -> Option<(f64, f64)> {
        let mut data =
            self.view.rows_of(load, &[role::DISPLACEMENT, role::FORCE]).ok().filter(|data| data.rows() >= 5)?;
        let direction = pressing::turn_inward(self.view, load, &mut data).ok()?.inward;
        let (onset, has_approach) = pressing::locate(&data[role::DISPLACEMENT], &data[role::FORCE], &self.probe);
        has_approach.then_some((onset.contact, direction))
    }

    /// The mean depth of an oscillation, from the latest load before it that shows the probe touching.
    fn depth(&self, phase: &Phase, data: &Observed) -> Option<f64> {
        let loads = self.view.recording.phases[..phase.number].iter().rev().filter(|load| load.kind == PhaseKind::Load);
        let (contact, direction) = loads
            .take(8)
            .find_map(|load| *self.found.borrow_mut().entry(load.number).or_insert_with(|| self.touch(load)))?;
        Some(direction * mean(&data[role::DISPLACEMENT]) - contact).filter(|depth| *depth > 0.0)
    }

    /// The mean of the instrument's own depth, where it has found the contact.
    fn stated_depth(&self, phase: &Phase) -> Option<f64> {
        let depths = self.view.beside(phase.table()).part.stated_depths()?;
        Some(mean(&depths[phase.stretches[0].rows.clone()])).filter(|depth| *depth > 0.0)
    }

    /// The stiffness per Young's modulus, and E/G. If it is not known, `data` gets a warning.
    pub(super) fn geometry(&self, phase: &Phase, data: &mut Observed) -> Option<(f64, f64)> {
        let given = self.view.args.optional(&DEPTH);
        let depth = if self.probe.is_linear() {
            Some(1.0)
        } else {
            given.or_else(|| self.stated_depth(phase)).or_else(|| self.depth(phase, data))
        };
        match depth {
            None => data.warnings.push(
                Warning::new(
                    Code::Undetermined,
                    "the record does not show the probe touching, so its depth and the moduli are not known",
                    "Give `depth`.",
                )
                .remedy(Remedy::ask(DEPTH.spec.name, "QUANTITY")),
            ),
            Some(depth) if !self.probe.is_linear() && given.is_none() => {
                data.warnings.push(Warning::note(
                    Code::Method,
                    format!(
                        "the mean depth is {}, from the contact on the way in",
                        display::quantity_to_digits(depth, "m", 2)
                    ),
                ));
            }
            Some(_) => {}
        }
        let is_too_deep = matches!(self.probe.shape, Shape::Sphere { radius } if depth > Some(radius));
        data.warnings
            .extend(is_too_deep.then(|| Warning { advice: "Check `depth` and `radius`.".into(), ..probe::too_deep() }));
        // A depth that was typed stands.
        depth
            .filter(|_| !is_too_deep || given.is_some())
            .map(|depth| (self.probe.stiffness_per_modulus(depth), self.probe.youngs_per_shear()))
    }
}
