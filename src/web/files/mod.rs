//! How the page lists, finds, places and edits a workspace's files.

pub mod line_breaks;
pub mod placing;
pub mod search;
pub mod tree;
