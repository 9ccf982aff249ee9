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
pub mod diagnostic;
pub mod export;
pub mod layout;
pub mod limits;
pub mod scene;
pub mod source;
pub mod value;

pub use dialect::Dialect;
pub use trace::{Kind, Selection};

mod cdk;
mod checks;
mod environment;
mod graph;
mod parsing;
mod pattern;
mod project;
mod stacks;

// Not part of the library: only for this crate's own programs, tests, fuzzers and benchmarks.
#[doc(hidden)]
pub mod architecture;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod dialect;
#[doc(hidden)]
pub mod editing;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod expand;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod jinja;
#[doc(hidden)]
pub mod paste;
#[doc(hidden)]
pub mod scenario;
#[doc(hidden)]
pub mod secrets;
#[doc(hidden)]
pub mod service;
#[doc(hidden)]
pub mod share;
#[doc(hidden)]
pub mod template;
#[doc(hidden)]
pub mod trace;
#[doc(hidden)]
pub mod web;
#[doc(hidden)]
pub mod yaml;
