//! Everything that reaches out of the app: the bridge in www/src, the worker, the store, and files.

mod host;
mod mount;
mod service;
mod store;
mod transfer;
mod worker;

pub use host::{Editor, Host, describe};
pub use mount::Mounted;
pub use service::{Service, WorkerScope};
pub use store::{Saved, Saver};
pub use transfer::Destination;
pub use worker::Worker;
