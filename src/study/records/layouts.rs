//! `[[layouts]]`: how some files are to be read, whichever step reads them.

use super::reading::for_inspection;
use crate::error::{Error, Result};
use crate::ingest::Provider;
use crate::options::common::{COLUMNS, FILES, OF_LAYOUTS};
use crate::options::{Declaration, Entry, Level, Raw, Settings};
use crate::outcome::Drawing;
use crate::study::resolve::Resolver;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Layouts {
    /// The options of each.
    options: Vec<Vec<Entry>>,
    /// By a file's identity, the one that lists it.
    of_file: HashMap<String, usize>,
}

impl Layouts {
    pub(crate) fn new(layouts: &[Raw], provider: &dyn Provider) -> Result<Self> {
        let mut all = Self::default();
        Error::gather(layouts.iter().filter_map(|layout| all.add(layout, provider).err())).map(|()| all)
    }

    fn add(&mut self, layout: &Raw, provider: &dyn Provider) -> Result<()> {
        let known = Vec::from_iter([FILES.spec].iter().chain(OF_LAYOUTS).map(|spec| spec.name));
        let mut options = layout.known_entries(&known)?.to_vec();
        options.retain(|entry| entry.key != FILES.spec.name);
        for_inspection(&options).map_err(|error| error.at(&layout.place))?;
        let absent = || layout.error("the layout has no `files`").advice("List the files that are to be read so.");
        for pattern in layout.get(FILES.spec.name).ok_or_else(absent)?.items() {
            for path in provider.expand(pattern.text()?).map_err(|error| error.at(&pattern.place))? {
                if *self.of_file.entry(provider.identity(&path)).or_insert(self.options.len()) != self.options.len() {
                    return Err(pattern.error(format!("`{path}` is in two layouts")).advice("Take it out of one."));
                }
            }
        }
        self.options.push(options);
        Ok(())
    }

    /// A step's settings for one file. What the step says itself stands, and its `columns` add to the layout's.
    pub(super) fn beneath(
        &self,
        own: &Arc<Settings>,
        kind: &'static Declaration,
        identity: &str,
    ) -> Result<Arc<Settings>> {
        let Some(&index) = self.of_file.get(identity) else { return Ok(own.clone()) };
        let (mut all, mut resolver) = (Settings::clone(own), Resolver::new(kind, "", &[], &Drawing::default()));
        for Entry { key, raw, .. } in &self.options[index] {
            let Some(spec) = kind.option(key) else { continue };
            if key == COLUMNS.spec.name {
                let given = own.entries(key);
                // A kind that takes any names reads just those that it is given.
                let is_wanted = |entry: &&Entry| {
                    let is_read = kind.roles().iter().any(|role| role.name == entry.key);
                    let is_open = kind.reading().any_roles && given.is_empty();
                    (is_read || is_open) && given.iter().all(|other| other.key != entry.key)
                };
                let entries = Vec::from_iter(raw.entries()?.iter().filter(is_wanted).chain(given).cloned());
                if entries.len() > given.len() {
                    resolver.apply(&mut all, spec, &Raw::from_entries(entries, &raw.place), Level::Study)?;
                }
            } else if own.get(key).is_none() {
                resolver.apply(&mut all, spec, raw, Level::Study)?;
            }
        }
        Ok(Arc::new(all))
    }
}
