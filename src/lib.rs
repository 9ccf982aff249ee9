//! Analysis and drawing of OpenStack Heat and CloudFormation templates.

pub mod analysis;
pub mod catalog;
pub mod checks;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod compare;
pub mod diagnostic;
pub mod editing;
pub mod environment;
pub mod eval;
pub mod explain;
pub mod export;
pub mod graph;
pub mod jinja;
pub mod layout;
pub mod limits;
pub mod paste;
pub mod pattern;
pub mod scenario;
pub mod scene;
pub mod share;
pub mod source;
pub mod template;
pub mod value;
pub mod web;
pub mod yaml;
