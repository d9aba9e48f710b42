//! One edit under way, and how options are put into the study's tables.

use super::editor::{Editor, append, drop_bare, list, set, tables_in};
use super::gesture::{At, Fields};
use super::values::{check_unit, of_fields};
use crate::error::{Error, Result};
use crate::ingest::{Folder, Provider};
use crate::options::Spec;
use crate::options::common::{FILES, OF_LAYOUTS, SPECIMENS, TABLE};
use crate::workbench::catalogue::Listed;
use crate::workbench::session::{Moment, Session};
use crate::workbench::snapshot::{FIGURES, LAYOUTS, STEPS, TABLES, TypedStep};
use std::collections::HashSet;
use toml_edit::{Array, Item, Table, TableLike, Value};

pub(super) type Values = Vec<(String, Option<Value>)>;

pub(super) struct Change<'a> {
    pub(super) session: &'a Session,
    pub(super) moment: &'a Moment,
    pub(super) editor: Editor,
    pub(super) fields: &'a Fields,
    /// What the user is to be told, beside what the page will show.
    pub(super) remark: Option<String>,
}

/// The table of `specimens` is changed, and the rows beside it stay.
fn set_table_of_specimens(step: &mut dyn TableLike, path: Option<Value>) {
    let rows = match step.get(SPECIMENS.spec.name).cloned().map(Item::into_value) {
        Some(Ok(Value::Array(all))) => Vec::from_iter(all.into_iter().filter(Value::is_inline_table)),
        other => Vec::from_iter(other.and_then(Result::ok).filter(Value::is_inline_table)),
    };
    let mut all = Array::new();
    path.iter().chain(&rows).for_each(|own| all.push_formatted(own.clone().decorated("\n  ", "")));
    set(step, SPECIMENS.spec.name, if rows.is_empty() { path } else { Some(all.into()) });
}

impl<'a> Change<'a> {
    pub(super) fn typed(&self, step: &str) -> Result<TypedStep<'a>> {
        let snapshot = &self.moment.snapshot;
        snapshot.step(step).ok_or_else(|| Error::unknown("step", step, snapshot.steps().map(|own| own.name)))
    }

    /// A glob if one matches just these files, so that it takes in those that are added later.
    pub(super) fn files_value(&self, paths: &[String]) -> Value {
        let (folders, name) = paths[0].rsplit_once('/').map_or(("", &*paths[0]), |(folders, name)| (folders, name));
        let (ending, parts) =
            (name.rfind('.').map_or("", |dot| &name[dot..]), Vec::from_iter(folders.split_terminator('/')));
        let glob = |kept: usize| {
            let within = parts
                .iter()
                .enumerate()
                .map(|(index, part)| if index < kept { format!("{part}/") } else { "*/".into() });
            format!("{}*{ending}", String::from_iter(within))
        };
        let (folder, wanted) = (Folder::new(self.session.folder()), HashSet::<&String>::from_iter(paths));
        let is_exact = |glob: &String| {
            let is_own = !glob.starts_with(['.', '/']) && paths.len() > 1 && !ending.is_empty();
            is_own && folder.expand(glob).is_ok_and(|found| HashSet::from_iter(&found) == wanted)
        };
        (0..=parts.len()).rev().map(glob).find(is_exact).map_or_else(|| list(paths), Value::from)
    }

    /// The file, and those that are read as it is.
    pub(super) fn alike(&self, path: &str) -> Result<Vec<Listed>> {
        let (files, catalogue) = (self.moment.files(), &self.session.catalogue);
        let absent = || Error::new(format!("the folder has no file `{path}`"));
        let own = self.moment.file(path).ok_or_else(absent)?;
        if own.layout.is_some() {
            return Ok(files.iter().filter(|file| file.layout == own.layout).cloned().collect());
        }
        catalogue.of(self.session.folder(), own);
        let alike =
            catalogue.by_layout(files).into_iter().find(|alike| alike.iter().any(|(file, _)| file.path == own.path));
        Ok(alike.ok_or_else(absent)?.into_iter().map(|(file, _)| file).collect())
    }

    fn put_in_layout(&mut self, path: &str, values: Values) -> Result<()> {
        let (alike, snapshot) = (self.alike(path)?, &self.moment.snapshot);
        let paths = Vec::from_iter(alike.iter().map(|file| file.path.clone()));
        // The gesture may have made the layout a moment ago.
        let count = snapshot.layouts().len();
        if alike[0].layout.is_none() && tables_in(self.editor.top(), LAYOUTS).len() == count {
            let table = Table::from_iter([(FILES.spec.name, self.files_value(&paths))]);
            append(self.editor.top(), LAYOUTS, table);
        }
        let mut layouts = tables_in(self.editor.top(), LAYOUTS);
        let layout = layouts
            .get_mut(alike[0].layout.unwrap_or(count))
            .ok_or_else(|| Error::new("`layouts` holds what is no table"))?;
        values.iter().for_each(|(key, value)| set(*layout, key, value.clone()));
        drop_bare(self.editor.top(), LAYOUTS, &[FILES.spec.name]);
        // What a step says itself would outrank it. Steps may well differ in their `table`, and in names of their own.
        let paths = HashSet::<String>::from_iter(paths);
        for step in snapshot.steps().filter(|step| !step.kind.reading().any_roles) {
            let own = snapshot.files_of(step.raw);
            if !own.is_empty() && own.iter().all(|path| paths.contains(path)) {
                let table = self.editor.step(step.name)?;
                values.iter().filter(|(key, _)| key != TABLE.spec.name).for_each(|(key, _)| set(table, key, None));
            }
        }
        Ok(())
    }

    pub(super) fn put(&mut self, at: &At, values: Values) -> Result<()> {
        let table = match at {
            At::Study => self.editor.top(),
            At::Step(step) => self.editor.step(step)?,
            At::Figure(name) => self.editor.named(FIGURES, name)?,
            At::Table(name) => self.editor.named(TABLES, name)?,
            At::Layout(path) => return self.put_in_layout(path, values),
            At::Row(step, key) => {
                let change =
                    |_, row: &mut dyn TableLike| values.iter().for_each(|(key, value)| set(row, key, value.clone()));
                return self.editor.in_rows(step, std::slice::from_ref(key), change);
            }
        };
        for (key, value) in values {
            match at {
                At::Step(_) if key == SPECIMENS.spec.name => set_table_of_specimens(table, value),
                _ => set(table, &key, value),
            }
        }
        Ok(())
    }

    /// What these fields say of the options that can stand there.
    pub(super) fn values(&self, at: &At, fields: &Fields) -> Result<Values> {
        let kind = match at {
            At::Step(step) | At::Row(step, _) => Some(self.typed(step)?.kind),
            _ => None,
        };
        let spec = |name: &str| -> Option<&'static Spec> {
            match at {
                At::Layout(_) => OF_LAYOUTS.iter().find(|spec| spec.name == name),
                _ => kind?.option(name),
            }
        };
        let values = of_fields(fields, spec);
        values.iter().try_for_each(|(key, value)| {
            check_unit(spec(key), value.as_ref().and_then(Value::as_str).unwrap_or_default())
        })?;
        Ok(values)
    }

    pub(super) fn put_fields(&mut self, at: &At, fields: &Fields) -> Result<()> {
        self.values(at, fields).and_then(|values| self.put(at, values))
    }

    /// One that no step, figure or table has.
    pub(super) fn free_name(&self, candidates: impl Iterator<Item = String>) -> String {
        let snapshot = &self.moment.snapshot;
        let taken = Vec::from_iter([STEPS, FIGURES, TABLES].iter().flat_map(|key| snapshot.entries(key)));
        candidates
            .into_iter()
            .find(|name| taken.iter().all(|entry| !entry.key.eq_ignore_ascii_case(name)))
            .unwrap_or_default()
    }
}
