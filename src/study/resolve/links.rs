//! An option that names another step, and the options and values that the step brings with it.

use super::{Entries, Resolver, setting};
use crate::error::{Error, Result};
use crate::steps::options::common::{INHERITED_SPECIMENS, RECORDS, SPECIMENS, THRUST_DRAW};
use crate::steps::options::{Basis, Content, Domain, Form, Group, Level, Number, Raw, Setting, Spec, UNIT_OF_DATA};
use crate::steps::outcome::Lazy;
use crate::study::reference::{Picked, Reference};
use crate::text::list;
use std::sync::Arc;

impl Resolver<'_> {
    /// A named step, and what it brings.
    pub(super) fn step(
        &mut self,
        spec: &Spec,
        reference: &Reference,
        raw: &Raw,
        kinds: &[&str],
        brings: &[Group],
    ) -> Result<Entries> {
        let picked = reference.pick(self.steps)?;
        if !kinds.is_empty() && !kinds.contains(&picked.step.kind.name) {
            return Err(Error::new(format!(
                "`{}` is a `{}` step, but a {} step is needed",
                reference.step,
                picked.step.kind.name,
                list(kinds)
            )));
        }
        let from_step = |value: Content| Setting {
            step: Some(picked.step.name.clone()),
            ..setting(value, picked.step.basis(), raw)
        };
        let mut entries = vec![(spec.name.to_string(), from_step(Content::Link(Arc::new(picked.link()))))];
        match spec.form {
            Form::Fluid => {
                for parameter in picked.step.kind.outputs.iter().filter(|output| output.unit != UNIT_OF_DATA) {
                    let Some(estimate) = picked.whole.value(parameter.name) else { continue };
                    entries.push((
                        format!("fluid.{}", parameter.name),
                        self.borrow(&picked, parameter.name, estimate, raw, None, Domain::ANY)?,
                    ));
                }
            }
            Form::Thrust => {
                self.rest_on(&picked);
                // The draw's own number, with which the thrust is worked out again.
                let count = Some(self.drawing.count).filter(|&count| count > 0);
                let number = Number {
                    draws: count.map(|count| Lazy::new(move || (0..count).map(|draw| draw as f64).collect())),
                    source: picked.name().into(),
                    ..Number::exact(-1.0, "")
                };
                entries
                    .push((THRUST_DRAW.into(), Setting { shown: String::new(), ..from_step(Content::Number(number)) }));
            }
            _ => {}
        }
        for brought in brings.iter().copied().flatten() {
            entries.extend(inherited(&picked, brought.name));
            let mut bring =
                |setting: Setting| entries.push((brought.name.into(), Setting { level: Level::Step, ..setting }));
            if let Some(estimate) = picked.whole.value(brought.name) {
                bring(self.borrow(&picked, brought.name, estimate, raw, brought.unit(), brought.domain)?);
            }
            if let Some(pick) = reference.pick.as_ref().filter(|_| brought.name == RECORDS.spec.name) {
                let names = picked.records.iter().map(|record| record.name.clone());
                let names = if picked.records.is_empty() { vec![pick.clone()] } else { names.collect() };
                bring(Setting { shown: pick.clone(), ..setting(Content::Texts(names), Basis::Choice, raw) });
            }
        }
        Ok(entries)
    }
}

/// What the named step was given for an option, at the priority of a referenced step.
fn inherited(picked: &Picked, option: &str) -> Entries {
    let own = picked.settings.get(option).map(|setting| (option.to_string(), setting));
    let parts = picked.settings.under(option).map(|(rest, setting)| (format!("{option}.{rest}"), setting));
    let mut entries = Entries::new();
    for (key, setting) in own.into_iter().chain(parts).filter(|(_, setting)| setting.level > Level::Default) {
        let step = setting.step.clone().or(Some(picked.step.name.clone()));
        let setting = Setting { level: Level::Step, step, ..setting.clone() };
        if key == SPECIMENS.spec.name {
            // At the highest priority, so that a `specimens` of the step's own does not displace it.
            let kept = Setting { level: Level::Varied, shown: String::new(), ..setting.clone() };
            entries.push((INHERITED_SPECIMENS.into(), kept));
        }
        entries.push((key, setting));
    }
    entries
}
