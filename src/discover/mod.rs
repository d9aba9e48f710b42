//! `inspect` and `init`: what a file holds, and which kinds suit it.

mod draft;
pub(crate) mod starter;
pub(crate) mod survey;

pub(crate) use draft::Told;
