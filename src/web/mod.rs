//! The page. `docs/page-internals.md` tells how the parts fit.
//!
//! What does not touch the browser is compiled, and tested, natively too.

pub mod camera;
pub mod config;
pub mod examples;
pub mod files;
pub mod link;
pub mod protocol;
pub mod share;
pub mod state;

#[cfg(target_arch = "wasm32")]
pub mod app;
#[cfg(target_arch = "wasm32")]
pub mod browser;
#[cfg(target_arch = "wasm32")]
pub mod components;
#[cfg(target_arch = "wasm32")]
pub mod deployment;
#[cfg(target_arch = "wasm32")]
pub mod folder;
#[cfg(target_arch = "wasm32")]
pub mod hooks;
#[cfg(target_arch = "wasm32")]
pub mod picture;
#[cfg(target_arch = "wasm32")]
pub mod review;
