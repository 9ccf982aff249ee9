//! Everything that reaches out of the app: the bridge in www/src, the worker, the store, and files.

mod arrival;
mod fetching;
mod host;
mod mount;
mod saved;
mod service;
mod store;
mod transfer;
mod worker;

pub use host::{Editor, EditorEvent, Fetcher, Host, Signal, describe};
pub use mount::Mounted;
pub use saved::Saved;
pub use service::{WorkerScope, WorkerSide};
pub use store::Saver;
pub use transfer::Destination;
pub use worker::Worker;

/// A WebAssembly trap alone does not say where or why.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}
