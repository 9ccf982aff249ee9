/// An analysis makes many small allocations, which the system's allocator is slow at.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    heatscope::cli::main()
}

/// The command line has no place in a browser.
#[cfg(target_arch = "wasm32")]
fn main() {}
