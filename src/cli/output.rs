//! The two output streams, and the exit status.

use crate::error::{Error, Result};
use crate::report::terminal;
use clap::ArgMatches;
use std::io::Write;

/// The exit status. Of several, the greatest stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done,
    Disagrees,
    Failed,
    Usage,
}

/// A reader that has gone, as `head` does, is no error.
pub(super) fn finish_writing(mut out: impl Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("the output could not be written: {error}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn print(text: &str) -> Result<()> {
    finish_writing(std::io::stdout().lock(), text)
}

/// Text for people, which may be coloured and which `--quiet` leaves out.
pub(super) fn say(matches: &ArgMatches, text: &str) -> Result<()> {
    if matches.get_flag("quiet") { Ok(()) } else { finish_writing(anstream::stdout().lock(), text) }
}

pub(super) fn complain(text: &str) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = finish_writing(anstream::stderr().lock(), text);
}

pub(super) fn failed(error: &Error, status: Status) -> Status {
    error.messages(true).for_each(|message| complain(&terminal::error(&message)));
    status
}

pub(super) fn reported(result: Result<()>) -> Status {
    result.map_or_else(|error| failed(&error, Status::Failed), |()| Status::Done)
}
