//! `anura open`: a page on this machine, on which every gesture is an edit of the study file.
//!
//! The server draws each view as HTML from the study and its results. A control carries its [`edits::Gesture`] as data,
//! and the script only sends that back, so it knows nothing of kinds or options.

mod catalogue;
mod edits;
mod folder;
mod labelling;
mod page;
mod place;
mod reach;
mod runner;
mod server;
mod session;
mod snapshot;
mod study_file;

pub(crate) use server::Server;
