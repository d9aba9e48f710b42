//! The `anura` command.

fn main() -> std::process::ExitCode {
    anura::command_line()
}

/// Batches make many small values on every core, which took the system allocator a sixth of their time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
