//! An option that names another step, and the options and values that the step brings with it.

use super::{Entries, Resolver, setting};
use crate::error::{Error, Result};
use crate::options::common::{DATA, FILES, INHERITED_SPECIMENS, RECORDS, SPECIMENS};
use crate::options::{Basis, Content, Domain, Form, Level, Number, OptionSet, Raw, Setting, Spec};
use crate::outcome::{FittedLaw, Lazy};
use crate::results::{Picked, Record, Reference};
use crate::text::list;
use std::sync::Arc;

impl Resolver<'_> {
    /// The law of one record of a step, to take the place of what is `standing`.
    pub(crate) fn law_of(&mut self, spec: &Spec, step: &str, record: &Record, standing: &Setting) -> Result<Entries> {
        let reference = Reference { step: step.into(), pick: Some(record.name.clone()), value: None };
        let raw = Raw::from_text(format!("{step}[{}]", record.name), &standing.place);
        let picked = Picked::of_record(Reference { pick: None, ..reference.clone() }.pick(self.steps)?.step, record)?;
        let entries = self.entries_of(spec, &reference, &picked, &raw, &[])?.into_iter();
        Ok(entries.map(|(key, setting)| (key, Setting { level: standing.level, ..setting })).collect())
    }

    /// A named step, and what it brings.
    pub(super) fn step(
        &mut self,
        spec: &Spec,
        reference: &Reference,
        raw: &Raw,
        kinds: &[&str],
        brings: &[OptionSet],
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
        self.entries_of(spec, reference, &picked, raw, brings)
    }

    fn entries_of(
        &mut self,
        spec: &Spec,
        reference: &Reference,
        picked: &Picked,
        raw: &Raw,
        brings: &[OptionSet],
    ) -> Result<Entries> {
        let from_step = |value: Content| Setting {
            step: Some(picked.step.name.clone()),
            ..setting(value, picked.step.basis(), raw)
        };
        let is_data = spec.name == DATA.spec.name;
        let mut entries = vec![(spec.name.to_string(), from_step(Content::Link(Arc::new(picked.link(is_data)))))];
        if let Form::Law { .. } = spec.form
            && let Some(fitted) = picked.whole.law.and_then(|law| FittedLaw::of(law, &picked.whole))
        {
            for (property, estimate) in fitted.estimates() {
                let setting = self.borrow(picked, property.name, estimate, raw, None, Domain::ANY)?;
                entries.push((format!("{}.{}", spec.name, property.name), setting));
            }
        }
        if is_data {
            self.rest_on(picked);
        }
        let of_terms = matches!(spec.form, Form::Law { .. }) && picked.whole.terms.is_some();
        if let Some(key) = spec.draw_key().or(of_terms.then(|| spec.key_of_draw())) {
            self.rest_on(picked);
            let count = Some(self.drawing.count).filter(|&count| count > 0);
            let number = Number {
                draws: count.map(|count| Lazy::new(move || (0..count).map(|draw| draw as f64).collect())),
                source: picked.name().into(),
                ..Number::exact(-1.0, "")
            };
            entries.push((key, Setting { shown: String::new(), ..from_step(Content::Number(number)) }));
        }
        // A step that lends its files lends its options, and each record works out its own values again.
        let lends_values = brings.iter().copied().flatten().all(|brought| brought.name != FILES.spec.name);
        for brought in brings.iter().copied().flatten() {
            entries.extend(inherited(picked, brought.name));
            let mut bring =
                |setting: Setting| entries.push((brought.name.into(), Setting { level: Level::Step, ..setting }));
            if let Some(estimate) = picked.whole.value(brought.name).filter(|_| lends_values) {
                bring(self.borrow(picked, brought.name, estimate, raw, brought.unit(), brought.domain)?);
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
