//! Problems beyond those that reading and evaluating find. One a file: its explanation, its check, its tests.

mod cycle;

use crate::catalog::Catalog;
use crate::diagnostic::Diagnostic;
use crate::eval::Stack;
use crate::graph::Graph;
use crate::template::Template;

/// What a check of one stack may look at.
pub struct Subject<'a> {
    pub stack: &'a Stack,
    pub graph: &'a Graph,
    /// `None` until it has been loaded.
    pub catalog: Option<&'a Catalog>,
    pub is_root: bool,
    /// True for one instance of each template, so that checks over all values run once, not once an instance.
    pub is_first_instance: bool,
}

/// Runs once for each version of a file's text. Not for the templates that stand for groups.
pub fn check_template(_template: &Template, _is_root: bool) -> Vec<Diagnostic> {
    Vec::new()
}

/// Runs once for each distinct stack.
pub fn check_stack(subject: &Subject) -> Vec<Diagnostic> {
    cycle::check(subject)
}
