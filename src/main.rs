//! The `tidemill` binary.

mod cli;
mod web;

/// Lua allocates through this too, and spends a third of a typical game in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
