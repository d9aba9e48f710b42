//! `inspect`, `init` and `example`: what a file holds, which kinds suit it, and studies to start from.

pub(crate) mod contents;
mod draft;
pub(crate) mod examples;
pub(crate) mod starter;
pub(crate) mod survey;

pub(crate) use draft::Told;
