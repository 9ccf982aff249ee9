//! Names for the things in a tree of stacks that outlive an edit.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::source::Span;
use crate::template::{Item, Template};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Resource,
    Parameter,
    Condition,
    Output,
    /// A stack that another imports from, by what the importer calls it.
    Import,
    /// One of the workspace's stacks in the overview of them, by its title.
    Template,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Parameter => "parameter",
            Self::Condition => "condition",
            Self::Output => "output",
            Self::Import => "import",
            Self::Template => "template",
        }
    }

    pub fn find(self, template: &Template, name: &str) -> Option<Item> {
        match self {
            Self::Resource => template.resources.get_index_of(name).map(Item::Resource),
            Self::Parameter => template.parameters.get_index_of(name).map(Item::Parameter),
            Self::Condition => template.conditions.get_index_of(name).map(Item::Condition),
            Self::Output => template.outputs.get_index_of(name).map(Item::Output),
            Self::Import | Self::Template => None,
        }
    }
}

/// One declared thing in one stack instance.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Selection {
    pub kind: Kind,
    /// The resources that lead from the root to its stack.
    pub stack: Vec<String>,
    pub name: String,
}

impl Selection {
    /// Something in the root template.
    pub fn new(kind: Kind, name: impl Into<String>) -> Self {
        Self { kind, stack: Vec::new(), name: name.into() }
    }

    /// The resource at a path such as `workers/1/install`.
    pub fn of_resource(path: &str) -> Self {
        let mut stack = Vec::from_iter(path.split('/').map(String::from));
        let name = stack.pop().unwrap_or_default();
        Self { kind: Kind::Resource, stack, name }
    }

    /// `None` for a rule's assertion, which no view draws.
    pub fn of(stack: &[String], template: &Template, item: Item) -> Option<Self> {
        let kind = match item {
            Item::Parameter(_) => Kind::Parameter,
            Item::Condition(_) => Kind::Condition,
            Item::Resource(_) => Kind::Resource,
            Item::Output(_) => Kind::Output,
            Item::Assertion(_) => return None,
        };
        Some(Self { kind, stack: stack.to_vec(), name: template.declaration(item).name.to_string() })
    }

    /// As people write it: `Controller/0/UserData`.
    pub fn path(&self) -> String {
        self.stack.iter().flat_map(|name| [name, "/"]).chain([&*self.name]).collect()
    }

    /// For a resource, the way to the stack inside it.
    pub fn inner_stack(&self) -> Vec<String> {
        self.stack.iter().chain([&self.name]).cloned().collect()
    }

    pub fn resolve<'a>(&self, analysis: &'a Analysis) -> Option<(&'a Rc<Stack>, Item)> {
        let stack = analysis.stack_at(&self.stack)?;
        Some((stack, self.kind.find(&stack.template, &self.name)?))
    }

    /// For a pseudo parameter that its stack reads: the stack, and the first place that does.
    pub fn resolve_pseudo<'a>(&self, analysis: &'a Analysis) -> Option<(&'a Rc<Stack>, Span)> {
        if self.kind != Kind::Parameter {
            return None;
        }
        let stack = analysis.stack_at(&self.stack)?;
        Some((stack, stack.template.pseudo_uses().get(&*self.name)?.first))
    }

    /// Where its name is declared or, for a pseudo parameter, first used.
    pub fn span(&self, analysis: &Analysis) -> Option<Span> {
        let declared = self.resolve(analysis).map(|(stack, item)| stack.template.declaration(item).name_span);
        declared.or_else(|| Some(self.resolve_pseudo(analysis)?.1)).or_else(|| self.span_among_stacks(analysis))
    }

    /// For an import, its first use; for a template, its top.
    pub(crate) fn span_among_stacks(&self, analysis: &Analysis) -> Option<Span> {
        let joins = &analysis.joins;
        match self.kind {
            Kind::Import => {
                let sources = joins.sources(analysis.stack_at(&self.stack)?);
                Some(sources.iter().find(|source| source.name == self.name)?.span())
            }
            Kind::Template => Some(Span::new(joins.members[joins.find(&self.name)?].file().id, 0..0)),
            _ => None,
        }
    }
}
