//! Gives a forward model one record per measured record.

use crate::error::Result;
use crate::options::common::MEASURED;
use crate::options::{Basis, Content, Level, Number, Setting};
use crate::results::{Record, Reference, Step};
use crate::study::records::{PendingRecord, Scope};
use crate::study::resolve::Resolver;
use crate::units::display;
use std::collections::HashMap;
use std::sync::Arc;

/// A record per record of `measured`, under that record's own conditions.
pub(crate) fn against_measured(
    scope: &Scope,
    queue: Vec<PendingRecord>,
    earlier: &[Step],
    resolver: &Resolver,
) -> Result<Vec<PendingRecord>> {
    let Some(reference) = scope.args().link(&MEASURED).and_then(|link| Reference::parse(&link.reference)) else {
        return Ok(queue);
    };
    let picked = reference.pick(earlier)?;
    // What `specimens` said of a record counts, in the measured step or in another that this one names.
    let is_named = |step: &&Step| {
        step.name != picked.step.name
            && scope.settings.by_key.values().any(|setting| setting.step.as_ref() == Some(&step.name))
    };
    let named: Vec<HashMap<&str, &Record>> = earlier
        .iter()
        .filter(is_named)
        .map(|step| step.records.iter().rev().map(|record| (&*record.identity, record)).collect())
        .collect();
    let against = |pending: &PendingRecord, measured: &Record| {
        let mut pending = pending.fork(&measured.name);
        pending.measured = measured.linked();
        pending.record.name_parts.extend(measured.name_parts.iter().cloned());
        (pending.record.labels, pending.record.group) = (measured.labels.clone(), measured.group.clone());
        pending.record.is_replicate = measured.is_replicate;
        pending.is_copy = measured.outcome.is_ok() && measured.counted().is_none();
        (pending.record.path, pending.record.columns) = (measured.path.clone(), measured.columns.clone());
        pending.record.specimen_name = measured.specimen_name.clone();
        pending.record.in_sample = resolver.fed_by.contains(&measured.identity);
        let settings = Arc::make_mut(&mut pending.record.settings);
        for (name, value) in pending.measured.iter().flat_map(|measured| &measured.outcome.conditions) {
            let Some(unit) = scope.kind.option(name).and_then(|spec| spec.unit()) else { continue };
            let setting = Setting::new(
                Content::Number(Number::exact(*value, unit)),
                Level::Record,
                Basis::Measured,
                display::quantity(*value, unit),
            );
            settings.offer(name, Setting { step: Some(picked.step.name.clone()), ..setting });
        }

        let twins = named.iter().filter_map(|records| records.get(&*measured.identity).copied());
        let known = twins.chain([measured]).flat_map(|record| &record.settings.by_key);
        let own = known.filter(|(key, setting)| setting.level == Level::Specimens && scope.kind.option(key).is_some());
        own.for_each(|(key, setting)| settings.offer(key, Setting { level: Level::Record, ..Setting::clone(setting) }));
        pending
    };
    Ok(queue.iter().flat_map(|pending| picked.records.iter().map(|measured| against(pending, measured))).collect())
}
