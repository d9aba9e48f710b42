//! The options that a file's own header gives.

use super::scope::Scope;
use crate::error::Result;
use crate::options::{Basis, Level, Raw, Settings};
use crate::outcome::{Code, Warning};
use crate::recording::Part;
use crate::study::resolve::Resolver;
use crate::text::label_key;
use std::sync::Arc;

/// They describe one set-up, so a kind takes all of them or none.
pub(super) fn header_settings(scope: &Scope, part: &Part) -> Result<Settings> {
    let mut settings = Settings::default();
    let option = |(name, text): &(&str, String)| Some((scope.kind.option(name)?, Raw::from_text(text, &part.place())));
    for (spec, raw) in part.table().options.iter().map(option).collect::<Option<Vec<_>>>().unwrap_or_default() {
        Resolver::new(scope.kind, scope.name, &[], &scope.context.drawing).apply(
            &mut settings,
            spec,
            &raw,
            Level::Record,
        )?;
    }
    settings.by_key.values_mut().for_each(|setting| Arc::make_mut(setting).basis = Basis::Measured);
    Ok(settings)
}

/// Warns where an option overrules the file's header.
pub(super) fn overruled(header: &Settings, settings: &Settings) -> impl Iterator<Item = Warning> {
    /// A header's number typed again may be rounded by this much.
    const ROUNDING: f64 = 0.02;
    header.by_key.iter().filter_map(|(key, own)| {
        let used = settings.get(key)?;
        let differs = match own.number().zip(used.number()) {
            Some((own, used)) => (used.value / own.value - 1.0).abs() > ROUNDING,
            None => label_key(&own.shown) != label_key(&used.shown),
        };
        let finding = format!("the file gives `{key}` as {}, but {} is used", own.shown, used.shown);
        differs.then(|| Warning::new(Code::Conflict, finding, "Leave the option out to follow the file."))
    })
}
