//! `anura open`.

use super::output::{complain, print};
use crate::error::Result;
use crate::report::terminal::harmless;
use crate::workbench::Server;
use clap::ArgMatches;
use std::path::{Path, PathBuf};

pub(super) fn open(matches: &ArgMatches) -> Result<()> {
    let target = matches.get_one::<PathBuf>("target").map_or(Path::new("."), PathBuf::as_path);
    let server = Server::new(target, matches.get_one("port").copied().unwrap_or(0))?;
    print(&format!("{}\n", server.address()))?;
    if !matches.get_flag("quiet") {
        let study = harmless(&server.study().display().to_string());
        complain(&format!("The workbench is at that address, and saves each edit in {study}. Ctrl-C closes it.\n"));
    }
    if !matches.get_flag("no-browser") {
        let address = server.address_for_launch();
        // Some launchers return only when the browser is closed.
        std::thread::spawn(move || {
            if open::that(address).is_err() {
                complain("No browser could be started. Paste the address into one.\n");
            }
        });
    }
    server.serve()
}
