//! The edges that Heat's resource plug-ins add.

use super::Reason;
use crate::catalog::Catalog;
use crate::eval::Stack;

/// Each as `(prerequisite, dependent, reason)`.
pub(super) fn reasons(_stack: &Stack, _catalog: &Catalog) -> Vec<(usize, usize, Reason)> {
    Vec::new()
}
