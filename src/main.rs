//! The `anura` command.

fn main() -> std::process::ExitCode {
    anura::command_line()
}
