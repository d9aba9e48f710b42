//! A start from Windows's File Explorer, by a double click or by a drop onto the program, which opens the workbench.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The folder or the study to open, if that is how the program was started. A shortcut with a command in it runs that.
pub(super) fn target(arguments: &[OsString]) -> Option<PathBuf> {
    let is_dropped = |path: &Path| path.is_absolute() && path.exists();
    if !(cfg!(windows)
        && arguments.iter().map(Path::new).all(is_dropped)
        && parent()?.eq_ignore_ascii_case("explorer.exe"))
    {
        return None;
    }
    let dropped = arguments.first().map_or(Path::new("."), Path::new);
    let is_study = dropped.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    Some(if dropped.is_dir() || is_study { dropped } else { dropped.parent()? }.into())
}

/// The name of the program that started this one.
fn parent() -> Option<OsString> {
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, ProcessRefreshKind::nothing());
    let own = system.process(sysinfo::get_current_pid().ok()?)?;
    Some(system.process(own.parent()?)?.name().into())
}
