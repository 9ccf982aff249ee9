#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    heatscope::cli::main()
}

/// The command line has no place in a browser.
#[cfg(target_arch = "wasm32")]
fn main() {}
