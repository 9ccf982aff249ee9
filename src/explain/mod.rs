//! Why a value is what it is, and what would change it. Everything here is text for people, with secrets masked.

mod change;
mod decision;
mod derivation;
mod details;
mod impact;
mod imports;
mod relations;
mod row;
#[cfg(test)]
mod tests;
mod words;

pub use change::{Apply, Change};
pub use decision::{Cell, Decisions, Heading, decisions};
pub use details::{Details, Subject, details};
pub use row::Row;
#[cfg(not(target_arch = "wasm32"))]
pub use words::FROM_USER;
pub use words::{origin_text, truth_text};
#[cfg(target_arch = "wasm32")]
pub use {
    decision::{DecisionRow, DecisionTable},
    details::Switch,
    row::Tone,
};

use std::rc::Rc;

use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::stacks::Joins;
use crate::template::Item;
use crate::trace::Selection;

/// A stack, with the way to it from the root.
#[derive(Clone)]
struct Instance {
    stack: Rc<Stack>,
    /// The parent, and its resource that holds this stack.
    holder: Option<(Rc<Instance>, usize)>,
    joins: Rc<Joins>,
    /// It belongs to another of the workspace's templates, so nothing in it can be selected.
    is_beside: bool,
}

impl Instance {
    fn at(analysis: &Analysis, path: &[String]) -> Option<Self> {
        let root =
            Self { stack: analysis.root.clone()?, holder: None, joins: analysis.joins.clone(), is_beside: false };
        path.iter().try_fold(root, |parent, name| parent.inside(parent.stack.template.resources.get_index_of(&**name)?))
    }

    fn inside(&self, resource: usize) -> Option<Self> {
        let stack = self.stack.resources[resource].nested.stack()?.clone();
        Some(Self { stack, holder: Some((Rc::new(self.clone()), resource)), ..self.clone() })
    }

    /// A stack that exports and imports lead to.
    fn beside(&self, stack: &Rc<Stack>) -> Self {
        Self { stack: stack.clone(), holder: None, joins: self.joins.clone(), is_beside: true }
    }

    fn path(&self) -> Vec<String> {
        let Some((parent, resource)) = &self.holder else { return Vec::new() };
        [parent.path(), vec![parent.stack.template.resources[*resource].declaration.name.to_string()]].concat()
    }

    fn select(&self, item: Item) -> Option<Selection> {
        if self.is_beside {
            return None;
        }
        Selection::of(&self.path(), &self.stack.template, item)
    }
}
