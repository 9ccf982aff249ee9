//! Analysis and drawing of OpenStack Heat and CloudFormation templates.
//!
//! [`analysis::Analyzer`] is the entry point. It takes files as text and gives an [`analysis::Analysis`], from which
//! [`export`] writes a report and [`scene`] lays out a picture. Nothing here does I/O, and a faulty template gives
//! diagnostics, never a failure.
//!
//! ```
//! use heatscope::analysis::{Analyzer, Request};
//! use heatscope::export::{mermaid, report::report};
//! use heatscope::scene::{Composer, Pane, ViewOptions};
//! use heatscope::value::Secrets;
//!
//! let template = "
//! heat_template_version: 2021-04-16
//! parameters:
//!   size: {type: number}
//! resources:
//!   volume:
//!     type: OS::Cinder::Volume
//!     properties: {size: {get_param: size}}
//!   backup:
//!     type: OS::Cinder::Volume
//!     properties: {source_volid: {get_resource: volume}}
//! ";
//! let mut analyzer = Analyzer::default();
//! analyzer.files.set("stack.yaml", template);
//! let values = [("size".into(), "20".into())].into();
//! let analysis = analyzer.analyze(&Request { root: "stack.yaml".into(), values, ..Request::default() });
//! assert!(!analysis.has_errors());
//!
//! let resources = &report(&analysis, Secrets::Masked)["resources"];
//! assert_eq!(resources["volume"]["properties"]["size"], 20);
//! assert_eq!(resources["backup"]["depends_on"][0], "volume");
//!
//! let scene = Composer::default().scene(&analysis, &ViewOptions::default(), Pane::default());
//! assert!(mermaid(&scene).contains("backup"));
//! ```
//!
//! Set the analyzer's `catalog` to [`catalog::Catalog::built_in`] for Heat's implicit edges and the checks of its
//! resource types, and its `aws_catalog` to [`catalog::AwsCatalog::built_in`] for the checks of AWS's.
//! Keep the analyzer between edits: it reads again only what has changed.

pub mod analysis;
pub mod catalog;
pub mod deployment;
pub mod diagnostic;
pub mod export;
pub mod layout;
pub mod limits;
pub mod scene;
pub mod source;
pub mod value;

pub use dialect::Dialect;
pub use trace::{Kind, Selection};

mod architecture;
mod cdk;
mod checks;
mod dialect;
mod editing;
mod environment;
mod eval;
mod expand;
mod explain;
mod graph;
#[cfg(not(target_arch = "wasm32"))]
mod lsp;
mod parsing;
mod paste;
mod pattern;
mod project;
mod scenario;
mod share;
mod sorting;
mod stacks;
mod template;
mod trace;
mod yaml;

// Only the command line uses some parts of these. The native build finds what nothing uses.
#[cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]
mod compare;
#[cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]
mod jinja;
#[cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]
mod repository;
#[cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]
mod secrets;

// Not part of the library: only for this crate's own programs, tests and fuzzers.
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod service;
#[doc(hidden)]
pub mod web;
#[doc(hidden)]
pub mod internals {
    pub use crate::architecture::Architecture;
    pub use crate::compare::{Comparer, json as comparison_json};
    pub use crate::dialect::Version;
    pub use crate::editing::Caret;
    pub use crate::eval::yaql;
    pub use crate::expand::AWS_TRANSFORMS;
    pub use crate::explain::{Cell, Heading, Row, Subject, details};
    pub use crate::jinja::engine::render as render_jinja;
    #[cfg(not(target_arch = "wasm32"))]
    pub use crate::lsp::{Disk, serve};
    pub use crate::paste::Patch;
    pub use crate::project::{Deployment, ProjectFile};
    pub use crate::repository::Repository;
    pub use crate::scenario::{Lifted, Outcome, Solver, lift, named as named_scenario, tables};
    pub use crate::secrets::Reason;
    pub use crate::share::{Extras, Redacted, Snapshot, link};
    pub use crate::template::Item;
    pub use crate::yaml::parse as parse_yaml;
}
