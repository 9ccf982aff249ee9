//! Every use of a name, with where it stands and the branches that lead to it.

use std::rc::Rc;

use super::{Call, Expr, ExprKind, Template};
use crate::diagnostic::codes;
use crate::dialect::{Function, Version};
use crate::source::{Span, Text};

/// Something declared, by its index in its section of the [`Template`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    Parameter(usize),
    Condition(usize),
    Resource(usize),
    Output(usize),
    Assertion(usize),
}

/// A part of an item's definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Properties,
    Metadata,
    DependsOn,
    /// What turns a resource, an output or a rule on.
    Condition,
    DeletionPolicy,
    UpdatePolicy,
    UpdateReplacePolicy,
    CreationPolicy,
    ExternalId,
    /// An output's value.
    Value,
    Export,
    /// The body of a named condition or of an assertion.
    Definition,
}

impl Field {
    /// As a template of this version spells it.
    pub fn written(self, version: Version) -> &'static str {
        if version.is_hot() {
            return self.name();
        }
        match self {
            Self::Properties => "Properties",
            Self::Metadata => "Metadata",
            Self::DependsOn => "DependsOn",
            Self::Condition => "Condition",
            Self::DeletionPolicy => "DeletionPolicy",
            Self::UpdatePolicy => "UpdatePolicy",
            Self::UpdateReplacePolicy => "UpdateReplacePolicy",
            Self::CreationPolicy => "CreationPolicy",
            Self::Value => "Value",
            Self::Export => "Export",
            Self::ExternalId | Self::Definition => self.name(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Properties => "properties",
            Self::Metadata => "metadata",
            Self::DependsOn => "depends_on",
            Self::Condition => "condition",
            Self::DeletionPolicy => "deletion_policy",
            Self::UpdatePolicy => "update_policy",
            Self::UpdateReplacePolicy => "update_replace_policy",
            Self::CreationPolicy => "creation_policy",
            Self::ExternalId => "external_id",
            Self::Value => "value",
            Self::Export => "export",
            Self::Definition => "definition",
        }
    }
}

/// An `if` on the way to an expression.
#[derive(Clone, Debug)]
pub struct Guard {
    pub condition: Expr,
    /// The value that the condition needs for this branch.
    pub branch: bool,
}

/// An expression in its context.
#[derive(Clone, Debug)]
pub struct Site {
    pub owner: Item,
    pub field: Field,
    /// Keys from the field down to the outermost call, such as `networks[0].port`. An `if` does not end the path.
    pub path: Text,
    /// Outermost first. The owner's own condition is not among them.
    pub guards: Rc<[Guard]>,
    /// Inside a condition, named or inline, rather than inside a value.
    pub in_condition: bool,
    pub expr: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    Parameter,
    Condition,
    DependsOn,
    /// `get_resource` or `Ref`.
    Resource,
    Attribute,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub kind: ReferenceKind,
    /// The whole call, or the entry of `depends_on`.
    pub site: Site,
    /// Nearly always a literal, but it may be computed.
    pub name: Expr,
    /// What a literal name means. `None` for pseudo parameters, undeclared names and computed ones.
    pub target: Option<Item>,
}

impl Reference {
    /// The attribute and keys that follow the name in `get_attr` and `get_param`.
    pub fn selectors(&self) -> &[Expr] {
        self.site.expr.as_call().and_then(|call| call.arguments.items().get(1..)).unwrap_or_default()
    }
}

impl Template {
    /// Visits every call in an item's definition, outer calls first, on every branch.
    pub fn visit_calls(&self, owner: Item, visit: &mut dyn FnMut(&Cursor, &Expr, &Call)) {
        for (field, expr) in self.fields(owner) {
            Cursor::new(owner, field).descend(expr, visit);
        }
    }

    /// What an expression outside any item refers to, and where each name stands.
    pub(super) fn names_in(&self, expr: &Expr) -> Vec<(Span, Item)> {
        let named = expr.as_call().and_then(named_by);
        let own = named.and_then(|(kind, name)| Some((name.span, self.find(kind, name.as_str()?)?)));
        own.into_iter().chain(expr.children().flat_map(|child| self.names_in(child))).collect()
    }

    pub(crate) fn collect_references(&mut self) {
        let mut references = Vec::new();
        let mut faulty_calls = Vec::new();
        let mut included_paths = Vec::new();
        let mut reads_facade = false;
        let mut first_extension = self.expansion.first_loop.map(|span| ("Fn::ForEach", span));
        for owner in self.items() {
            let mut add = |kind, site, name: &Expr| {
                let target = name.as_str().and_then(|name| self.find(kind, name));
                references.push(Reference { kind, site, name: name.clone(), target });
            };
            if let Item::Resource(index) = owner {
                for name in self.resources[index].field(Field::DependsOn).map_or(&[][..], Expr::items) {
                    add(ReferenceKind::DependsOn, Cursor::new(owner, Field::DependsOn).site(name), name);
                }
            }
            self.visit_calls(owner, &mut |cursor, expr, call| {
                if call.fault.is_some() {
                    faulty_calls.push(cursor.site(expr));
                }
                if matches!(call.function, Function::Length | Function::ToJsonString) {
                    first_extension.get_or_insert((call.name, call.name_span));
                }
                reads_facade |= call.function == Function::ResourceFacade;
                if let (Function::GetFile, Some(path)) = (call.function, call.arguments.as_str()) {
                    included_paths.push((path.into(), call.arguments.span));
                }
                if let Some((kind, name)) = named_by(call) {
                    add(kind, cursor.site(expr), name);
                }
            });
        }
        self.references = references;
        self.faulty_calls = faulty_calls;
        self.included_paths = included_paths;
        self.reads_facade = reads_facade;
        self.first_extension = first_extension;
    }
}

fn named_by(call: &Call) -> Option<(ReferenceKind, &Expr)> {
    let (kind, name) = match call.function {
        _ if call.fault.as_ref().is_some_and(|fault| fault.is(&codes::FUNCTION_UNAVAILABLE)) => {
            return None;
        }
        Function::GetParam => (ReferenceKind::Parameter, call.operands().first()?),
        Function::ParameterRef => (ReferenceKind::Parameter, &call.arguments),
        Function::GetResource => (ReferenceKind::Resource, &call.arguments),
        Function::GetAttr => (ReferenceKind::Attribute, call.arguments.items().first()?),
        Function::Condition => (ReferenceKind::Condition, &call.arguments),
        _ => return None,
    };
    Some((kind, name))
}

/// The context of a walk through one field. [`Cursor::site`] makes a lasting copy.
pub struct Cursor {
    pub owner: Item,
    pub field: Field,
    pub path: String,
    pub guards: Rc<[Guard]>,
    pub in_condition: bool,
    in_arguments: bool,
}

impl Cursor {
    fn new(owner: Item, field: Field) -> Self {
        let in_condition = matches!(field, Field::Condition | Field::Definition);
        Self { owner, field, path: String::new(), guards: Rc::default(), in_condition, in_arguments: false }
    }

    pub fn site(&self, expr: &Expr) -> Site {
        let Self { owner, field, in_condition, .. } = *self;
        Site {
            owner,
            field,
            path: self.path.as_str().into(),
            guards: self.guards.clone(),
            in_condition,
            expr: expr.clone(),
        }
    }

    fn descend(&mut self, expr: &Expr, visit: &mut dyn FnMut(&Cursor, &Expr, &Call)) {
        let length = self.path.len();
        match &expr.kind {
            _ if expr.constant.is_some() => {}
            ExprKind::Call(call) => {
                visit(self, expr, call);
                self.descend_call(call, visit);
            }
            ExprKind::List(items) if !self.in_arguments => {
                for (index, item) in items.iter().enumerate() {
                    self.path.push_str(&format!("[{index}]"));
                    self.descend(item, visit);
                    self.path.truncate(length);
                }
            }
            ExprKind::Map(entries) if !self.in_arguments => {
                for entry in entries.iter() {
                    self.path.extend([if length == 0 { "" } else { "." }, &entry.key]);
                    self.descend(&entry.value, visit);
                    self.path.truncate(length);
                }
            }
            _ => expr.children().for_each(|child| self.descend(child, visit)),
        }
    }

    fn descend_call(&mut self, call: &Call, visit: &mut dyn FnMut(&Cursor, &Expr, &Call)) {
        if let (Function::If, [condition, branches @ ..]) = (call.function, call.arguments.items()) {
            let in_condition = std::mem::replace(&mut self.in_condition, true);
            self.descend(condition, visit);
            self.in_condition = in_condition;
            let outer = self.guards.clone();
            for (index, branch) in branches.iter().enumerate().filter(|(_, branch)| branch.constant.is_none()) {
                let guard = Guard { condition: condition.clone(), branch: index == 0 };
                self.guards = outer.iter().cloned().chain([guard]).collect();
                self.descend(branch, visit);
            }
            self.guards = outer;
        } else {
            let in_arguments = std::mem::replace(&mut self.in_arguments, true);
            self.descend(&call.arguments, visit);
            self.in_arguments = in_arguments;
        }
    }
}
