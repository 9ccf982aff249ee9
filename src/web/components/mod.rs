//! The page's parts. Each reads what it needs through the hooks, so few take properties.

mod advice;
mod assist;
mod deployments;
mod details;
pub mod dialog;
mod drop_zone;
mod editor;
mod editor_bar;
mod field;
mod file_dialogs;
mod file_tree;
mod form;
mod history;
pub mod icons;
pub mod menu;
mod notices;
mod panel;
mod problems;
mod project;
mod root;
mod saved;
mod scenarios;
mod splitter;
mod stage;
mod top_bar;
mod what_if;
pub mod widgets;

pub use root::{Root, RootProps};
