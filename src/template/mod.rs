//! A YAML tree to parameters, conditions, resources, outputs and the references between them.
//!
//! Nothing here depends on parameter values. A template with errors keeps all that can be understood.

mod calls;
mod expr;
mod forms;
mod generated;
mod members;
mod names;
mod parameter;
mod pseudo;
mod read;
mod read_parameters;
mod reference;
mod sam;
mod sub;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use expr::{Call, Expr, ExprKind};
pub use members::Member;
pub use parameter::{Constraint, Parameter, ParameterGroup, Rule};
pub use read::Reading;
pub use reference::{Field, Guard, Item, Reference, ReferenceKind, Site};

use crate::diagnostic::Diagnostic;
use crate::dialect::Version;
use crate::expand::{Expansion, Origin};
use crate::source::{File, Named, Span, Text};
use crate::value::Value;
use crate::yaml::Node;

#[derive(Clone, Debug)]
pub struct Template {
    pub file: Rc<File>,
    pub tree: Node,
    pub version: Version,
    pub description: Option<Text>,
    pub expansion: Expansion,
    pub parameters: Named<Parameter>,
    pub groups: Vec<ParameterGroup>,
    pub mappings: Value,
    pub conditions: Named<Condition>,
    pub resources: Named<Resource>,
    pub outputs: Named<Output>,
    pub assertions: Vec<Assertion>,
    /// Every use of a name, on every branch, grouped by owner.
    pub references: Vec<Reference>,
    /// Under SAM, each name in the text of `Resources` and `Globals`, whether or not what is deployed uses it.
    pub written_names: Vec<(Span, Item)>,
    /// Every call that has a [`Call::fault`], on every branch. Whether it is an error depends on the branch taken.
    pub faulty_calls: Vec<Site>,
    /// The paths that `get_file` names.
    pub included_paths: Vec<(Text, Span)>,
    /// Whether it reads its holder through `resource_facade`.
    pub reads_facade: bool,
    /// The name and the key of a function of AWS's language extensions: the first loop, or else the first call.
    pub first_extension: Option<(&'static str, Span)>,
    /// Recovered from text without indentation: it has names, types and references, but no values.
    pub is_outline: bool,
    /// Problems that hold under any values.
    pub diagnostics: Vec<Diagnostic>,
}

/// Where something is declared.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Text,
    pub name_span: Span,
    /// From the name to the end of the definition.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub declaration: Declaration,
    pub expr: Expr,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub declaration: Declaration,
    /// As written; empty if missing.
    pub type_name: Text,
    pub type_span: Span,
    /// In the order written. `depends_on` is always a list.
    pub fields: Vec<(Field, Expr)>,
    /// Set where SAM generates the resource. Its spans are then those of the text that asks for it.
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub declaration: Declaration,
    pub description: Option<Text>,
    pub value: Expr,
    pub condition: Option<Expr>,
    pub export: Option<Expr>,
}

/// One assertion of a CloudFormation rule, declared by the rule's name.
#[derive(Clone, Debug)]
pub struct Assertion {
    pub declaration: Declaration,
    pub condition: Option<Expr>,
    pub test: Expr,
    pub description: Option<Text>,
}

impl Resource {
    pub fn field(&self, field: Field) -> Option<&Expr> {
        self.fields.iter().find(|(kind, _)| *kind == field).map(|(_, expr)| expr)
    }

    pub fn properties(&self) -> Option<&Expr> {
        self.field(Field::Properties)
    }

    pub fn condition(&self) -> Option<&Expr> {
        self.field(Field::Condition)
    }
}

impl Template {
    pub fn declaration(&self, item: Item) -> &Declaration {
        match item {
            Item::Parameter(index) => &self.parameters[index].declaration,
            Item::Condition(index) => &self.conditions[index].declaration,
            Item::Resource(index) => &self.resources[index].declaration,
            Item::Output(index) => &self.outputs[index].declaration,
            Item::Assertion(index) => &self.assertions[index].declaration,
        }
    }

    /// Everything declared, section by section.
    pub fn items(&self) -> impl Iterator<Item = Item> + use<> {
        (0..self.parameters.len())
            .map(Item::Parameter)
            .chain((0..self.conditions.len()).map(Item::Condition))
            .chain((0..self.resources.len()).map(Item::Resource))
            .chain((0..self.outputs.len()).map(Item::Output))
            .chain((0..self.assertions.len()).map(Item::Assertion))
    }

    /// The expressions that make up an item's definition.
    pub fn fields(&self, item: Item) -> Vec<(Field, &Expr)> {
        let optional = match item {
            Item::Parameter(_) => return Vec::new(),
            Item::Condition(index) => return vec![(Field::Definition, &self.conditions[index].expr)],
            Item::Resource(index) => {
                return self.resources[index].fields.iter().map(|(field, expr)| (*field, expr)).collect();
            }
            Item::Output(index) => {
                let Output { condition, value, export, .. } = &self.outputs[index];
                [(Field::Condition, condition.as_ref()), (Field::Value, Some(value)), (Field::Export, export.as_ref())]
            }
            Item::Assertion(index) => {
                let Assertion { condition, test, .. } = &self.assertions[index];
                [(Field::Condition, condition.as_ref()), (Field::Definition, Some(test)), (Field::Export, None)]
            }
        };
        optional.into_iter().filter_map(|(field, expr)| Some((field, expr?))).collect()
    }

    /// The name of each parameter that a loop's list comes from, with each item that the loop generates or stands in.
    pub fn loop_dependents(&self) -> impl Iterator<Item = (&Text, Item, Span)> {
        self.expansion.loops.iter().flat_map(|(name, span)| {
            let is_shaped = |item: &Item| {
                let declared = self.declaration(*item).span;
                span.contains(declared) || declared.contains(*span)
            };
            self.items().filter(is_shaped).map(move |item| (name, item, *span))
        })
    }

    /// Where in [`Template::references`] the uses made by `owner` stand.
    pub fn references_from(&self, owner: Item) -> std::ops::Range<usize> {
        let start = self.references.partition_point(|reference| reference.site.owner < owner);
        start..start + self.references[start..].partition_point(|reference| reference.site.owner == owner)
    }

    /// The item that a reference of this kind to this name means.
    pub fn find(&self, kind: ReferenceKind, name: &str) -> Option<Item> {
        match kind {
            ReferenceKind::Parameter => self.parameters.get_index_of(name).map(Item::Parameter),
            ReferenceKind::Condition => self.conditions.get_index_of(name).map(Item::Condition),
            _ => self.resources.get_index_of(name).map(Item::Resource),
        }
    }
}
