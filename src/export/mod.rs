//! Analyses and scenes as files.

pub mod report;
pub mod sarif;
