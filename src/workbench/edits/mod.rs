//! From a gesture on the page to a new text of the study.

mod adding;
mod change;
mod comments;
mod design;
mod editor;
mod gesture;
mod grid;
mod marks;
mod mending;
mod values;

use super::place::{Place, View};
use super::reach;
use super::runner::locked;
use super::session::{Moment, Session};
use super::snapshot::Snapshot;
use crate::discover::examples;
use crate::error::{Error, Result};
use change::Change;
pub(super) use design::DESIGN;
use editor::Editor;
use gesture::Fields;
pub(super) use gesture::{At, Gesture, RowKey, Side};
pub(super) use grid::{GridRow, grid, has_tables};
pub(super) use marks::{KEEP, SKIP};
use serde_json::{Value, json};

#[derive(serde::Deserialize)]
pub(super) struct Request {
    /// Of the study that the user saw.
    revision: String,
    gesture: Gesture,
    #[serde(default)]
    fields: Fields,
}

/// Returns where the page is to go, if elsewhere.
fn apply(change: &mut Change, gesture: &Gesture) -> Result<Option<Place>> {
    let fields = change.fields;
    match gesture {
        Gesture::Start => return change.start().map(Some),
        Gesture::Predict => return change.predict().map(Some),
        Gesture::AddFigure(step) => return change.add_figure(step).map(Some),
        Gesture::AddTable => return change.add_table().map(Some),
        Gesture::Remove(at) => return change.remove(at),
        Gesture::AddFiles(step) => change.add_files(step),
        Gesture::Set(at) => change.put_fields(at, fields),
        Gesture::Put(at, own) => change.put_fields(at, &Fields(own.clone())),
        Gesture::AddEntry(_, _) if ["entry", "value"].iter().any(|name| fields.get(name).is_empty()) => {
            Err(Error::new("an entry needs a name and a value"))
        }
        Gesture::AddEntry(at, option) => change
            .put_fields(at, &Fields(vec![(format!("{option}.{}", fields.get("entry")), fields.get("value").into())])),
        Gesture::Mend { step, file, row } => change.mend(step, file, row.as_ref()),
        Gesture::Column { file, column, roles } => change.column(file, column, roles),
        Gesture::Range { at, role, unit } => change.range(at, role, unit),
        Gesture::Mark(at) => change.mark(at),
        Gesture::Edge(at, sides) => change.edge(at, sides),
        Gesture::LeaveOut(at) => change.leave_out(at),
        Gesture::ForAll { step, row, keys } => change.for_all(step, row, keys),
        Gesture::Cells { step, is_by_table, row, column, columns } => {
            change.cells((step, *is_by_table), *row, column, columns)
        }
        Gesture::FillLabels(step) => change.fill_labels(step),
        Gesture::RenameLabel(step, label) => change.rename_label(step, label),
        Gesture::CopyDesign(from, to) => change.typed(to).and_then(|own| change.copy_design(from, (to, own.kind))),
        Gesture::Undo | Gesture::Redo | Gesture::Rewrite | Gesture::Example(_) => Ok(()),
    }
    .map(|()| None)
}

fn new_text(session: &Session, moment: &Moment, request: &Request) -> Result<(String, Option<Place>)> {
    match &request.gesture {
        Gesture::Rewrite => Ok((request.fields.all("text").collect::<String>().replace("\r\n", "\n"), None)),
        Gesture::Example(_) if moment.snapshot.steps().next().is_some() || moment.snapshot.study.is_err() => {
            Err(Error::new("a bundled study would take the place of yours").advice("Open an empty folder for it."))
        }
        Gesture::Example(name) => {
            let text = examples::text(name)?;
            examples::write(name, session.folder(), &[])?;
            let comments =
                moment.snapshot.text.lines().filter(|line| line.starts_with('#')).map(|line| format!("{line}\n"));
            Ok((String::from_iter(comments) + &text, Some(Place::new(View::Results))))
        }
        gesture => {
            let mut change =
                Change { session, moment, editor: Editor::new(&moment.snapshot.text)?, fields: &request.fields };
            apply(&mut change, gesture).map(|place| (change.editor.text(), place))
        }
    }
}

/// Makes the edit and saves it, unless the study has changed since the user saw it.
pub(super) fn make(session: &Session, request: Request) -> Result<Value> {
    let moment = session.now()?;
    let outdated = || {
        Error::new("the study was changed outside this page, so your last edit was not made")
            .advice("The page now shows the study as it is. Make the edit again if it still applies.")
    };
    if moment.snapshot.revision != request.revision {
        return Err(outdated());
    }
    let (text, place) = match request.gesture {
        Gesture::Undo | Gesture::Redo => (None, None),
        _ => new_text(session, &moment, &request).map(|(text, place)| (Some(text), place))?,
    };
    text.iter().try_for_each(|text| reach::check(&moment.snapshot, &Snapshot::new(text.clone(), &session.path)))?;
    let mut file = locked(&session.file);
    match (text, request.gesture) {
        _ if session.snapshot(&mut file)?.revision != request.revision => Err(outdated()),
        (Some(text), _) => file.save(&text),
        (None, Gesture::Undo) => file.undo(),
        (None, _) => file.redo(),
    }?;
    Ok(json!({ "revision": session.snapshot(&mut file)?.revision, "go": place.as_ref().map(Place::link) }))
}
