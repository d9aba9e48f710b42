//! The page: its frame, and which view a place means.

mod context;
mod controls;
mod design;
mod files;
mod hints;
mod paper;
mod plots;
mod preview;
mod record;
mod records;
mod results;
mod settings;
mod troubles;

use super::edits::Gesture;
use super::place::{Place, View};
use super::runner::locked;
use super::session::{Moment, Session};
use super::snapshot::STEPS;
use crate::error::{Error, Result};
use crate::options::common::{EXCLUDE, GROUP_BY};
use crate::report::STYLE;
use crate::report::pieces::with_code;
use context::{Context, OfStep, edit};
use maud::{DOCTYPE, Markup, html};
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use troubles::faults;

/// A view waits so long for its results. After that it shows the last that there are, and is drawn again later.
const PATIENCE: Duration = Duration::from_millis(250);

pub(super) fn style() -> String {
    [STYLE, include_str!("style.css")].concat()
}

/// All that the script does not fetch.
pub(super) fn shell() -> String {
    let page = html! { (DOCTYPE) html lang="en" {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "anura" }
            link rel="icon" href="data:,";
            link rel="stylesheet" href="style.css";
            script type="module" src="script/main.js" {}
        }
        body {
            div #view {}
            div #messages {
                div #closed .trouble.refused role="alert" hidden {
                    "anura is no longer running. Your edits are saved. To go on, start " code { "anura open" } " again, and use the page that it opens."
                }
                div #notice role="status" {}
                div #work hidden { span #task {} " " progress aria-labelledby="task" {} " " button type="button" data-post="cancel" { "Cancel" } }
            }
            noscript { "The workbench needs JavaScript." }
        }
    } };
    page.into_string()
}

fn notice(class: &str, content: Markup) -> String {
    html! { div class={ "trouble " (class) } { (content) button type="button" data-dismiss { "Close" } } }.into_string()
}

pub(super) fn refusal(error: &Error) -> String {
    notice("refused", faults(error))
}

pub(super) fn remark(text: &str) -> String {
    notice("done", html! { p { (with_code(text)) } })
}

pub(super) fn saved(session: &Session, lacking: Option<Error>) -> String {
    let folder = session.folder().join(session.reports());
    let content = html! {
        p { "Saved in " (folder.display()) ". " a href="report/report.html" target="_blank" { "Open the report" } }
        @if let Some(error) = &lacking { b { "It lacks a figure or a table that cannot be made" } (faults(error)) }
    };
    notice(if lacking.is_some() { "refused" } else { "done" }, content)
}

fn of_step(context: OfStep, view: View) -> Markup {
    let (kind, has_panels) = (
        context.typed.kind,
        context.step.is_none_or(|step| step.records.len() > 1 || !step.excluded.is_empty())
            || context.typed.rows().any(|row| row.get(EXCLUDE.spec.name).is_some()),
    );
    let view = if view == View::Records && !has_panels { View::Record } else { view };
    let tabs = [
        (View::Records, "All records", has_panels),
        (View::Record, "One record", true),
        (View::Design, "Design", kind.option(GROUP_BY.spec.name).is_some()),
        (View::Results, "Results", true),
        (View::Settings, "Settings", true),
    ];
    let place = context.place.with("view", view.name());
    let context = OfStep { place: &place, ..context };
    html! {
        div.heading {
            h2 { (context.typed.name) " " small { (kind.about) } }
            p.tabs { @for (own, name, _) in tabs.into_iter().filter(|(.., is_there)| *is_there) { a href=(context.link(own)) aria-current=[(own == view).then_some("page")] { (name) } } }
        }
        @match (view, context.step) {
            (View::Settings, _) => (settings::settings(context)),
            (_, None) => p.soft { @if context.moment.is_fresh() { "The study cannot be run until its fault is mended." } @else { "Not worked out yet." } },
            (View::Records, Some(step)) => (records::records(context, step)),
            (View::Record, Some(step)) => (record::record(context, step)),
            (View::Design, Some(step)) => (design::design(context, step)),
            (_, Some(step)) => (results::results(context, step)),
        }
    }
}

/// A study without steps has only just been begun.
fn study_faults(moment: &Moment) -> Vec<Error> {
    match (&moment.snapshot.study, moment.run.as_ref().filter(|_| moment.is_fresh())) {
        (Err(error), _) => vec![error.clone()],
        (Ok(_), Some(run)) if !moment.snapshot.entries(STEPS).is_empty() => run.faults.clone(),
        _ => Vec::new(),
    }
}

fn frame(context: Context, view: View, content: Markup) -> Markup {
    let (Context { session, moment, place }, [can_undo, can_redo]) = (context, locked(&context.session.file).history());
    let (snapshot, name) = (&moment.snapshot, session.path.file_name().unwrap_or_default().to_string_lossy());
    let (is_of_step, broken) = (![View::Files, View::Preview, View::Figures].contains(&view), study_faults(moment));
    let current = |is_here: bool| is_here.then_some("page");
    html! {
        header {
            nav aria-label="The study" {
                b { "anura" }
                a href=(Place::new(View::Files).link()) aria-current=[current(matches!(view, View::Files | View::Preview))] { "Files" }
                @for step in snapshot.steps() {
                    @let is_troubled = moment.step(step.name).is_some_and(|own| moment.is_fresh() && own.errors().next().is_some());
                    a href=(Place::of_step(if is_of_step && view != View::Record { view } else { View::Results }, step.name).link())
                        aria-current=[current(is_of_step && step.name == place.get("step"))] { (step.name) @if is_troubled { span.caution title="Some of it gives no result" { " !" } } }
                }
                @if snapshot.steps().next().is_some() { a href=(Place::new(View::Figures).link()) aria-current=[current(view == View::Figures)] { "Figures and tables" } }
            }
            div.tools {
                button type="button" data-edit=(edit(&Gesture::Undo)) disabled[!can_undo] aria-keyshortcuts="Control+Z" { "Undo" }
                button type="button" data-edit=(edit(&Gesture::Redo)) disabled[!can_redo] aria-keyshortcuts="Control+Shift+Z" { "Redo" }
                button type="button" data-text aria-controls="text" { "Study file" }
                button.primary type="button" data-post="save" disabled[snapshot.steps().next().is_none()] { "Save the report" }
            }
        }
        main {
            div #faults {
                @if session.runner.is_cancelled(moment.key) || session.catalogue.state().1 { p.trouble {
                    "The work was cancelled, so what is greyed out is from before the last change. " button type="button" data-post="resume" { "Go on with it" }
                } }
                @if !broken.is_empty() { div.trouble.refused role="group" aria-label="Fault in the study" {
                    b { "The study has a fault" } @for error in &broken { (faults(error)) }
                    button type="button" data-text { "Show its text" }
                } }
            }
            div #content { (content) }
        }
        aside #text { form data-edit=(edit(&Gesture::Rewrite)) {
            label for="study-text" { b { (name) } " " small { "Everything that you do is written here." } }
            // A textarea drops one line end at its start.
            textarea #study-text name="text" spellcheck="false" data-whole { "\n" (snapshot.text) }
            p { button { "Save the text" } " " button type="reset" { "Discard my typing" } }
        } }
    }
}

/// Waits a little for the folder's files to be read, which spares a small folder a second drawing.
fn read_folder(session: &Session, moment: &Moment) {
    const BETWEEN_LOOKS: Duration = Duration::from_millis(5);
    let began = Instant::now();
    session.catalogue.begin(session.folder(), moment.files());
    while session.catalogue.progress().is_some() && began.elapsed() < PATIENCE {
        std::thread::sleep(BETWEEN_LOOKS);
    }
}

pub(super) fn view(session: &Session, place: &Place) -> Result<Value> {
    let moment = session.now()?;
    let first =
        moment.snapshot.step(place.get("step")).or(moment.snapshot.steps().next()).map(|step| step.name.to_string());
    let view = match (place.view(), &first) {
        (Some(view @ (View::Files | View::Preview)), _) | (Some(view), Some(_)) => view,
        (None, Some(_)) => View::Results,
        (_, None) => View::Files,
    };
    let step = first.as_ref().and_then(|name| moment.step(name));
    let shows_one = view == View::Record && step.is_some_and(|step| step.records.len() > 1);
    let moment = match view {
        View::Files | View::Preview => moment,
        // The record is worked out by itself. The page asks for the status next, which begins the run.
        _ if shows_one && session.runner.give_way() => moment,
        _ => {
            session.runner.end_pause();
            session.run(moment, PATIENCE)
        }
    };
    if matches!(view, View::Files | View::Preview) {
        read_folder(session, &moment);
    }
    let (stamp, place) = (moment.stamp(session), &place.with("step", first.unwrap_or_default()));
    let context = Context { session, moment: &moment, place };
    let content = match (view, moment.snapshot.step(place.get("step"))) {
        (View::Preview, _) => preview::preview(context),
        (View::Figures, _) => paper::paper(context),
        (View::Files, _) | (_, None) => files::files(context),
        (_, Some(typed)) => of_step(context.of_step(typed), view),
    };
    let title = moment
        .snapshot
        .get("title")
        .map_or(session.folder().file_name().unwrap_or_default().to_string_lossy().into(), |own| own.shown());
    Ok(json!({
        "html": frame(context, view, content).into_string(), "title": format!("{title} · anura"),
        "revision": moment.snapshot.revision, "stamp": stamp, "is_settled": moment.is_fresh() && session.progress().is_none(),
    }))
}
