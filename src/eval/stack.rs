//! One template evaluated with one set of values.

use std::rc::Rc;

use crate::cdk::Constructs;
use crate::diagnostic::Diagnostic;
use crate::dialect::GroupKind;
use crate::secrets::Answers;
use crate::source::{HashMap, Named, Span, Text};
use crate::template::{Item, Template};
use crate::value::{Truth, Value};

/// Each list runs parallel to the template's list of the same name. Identical instances share one `Stack`.
#[derive(Debug)]
pub struct Stack {
    /// Differs for each evaluation, so it can key a cache.
    pub id: u64,
    pub template: Rc<Template>,
    pub parameters: Vec<ParameterState>,
    /// The pseudo parameters that have been given a value.
    pub pseudo_parameters: Named<Value>,
    pub conditions: Vec<ConditionState>,
    pub resources: Vec<ResourceState>,
    pub outputs: Vec<OutputState>,
    pub references: Vec<ReferenceState>,
    /// Set if this is the template that the engine would write for a group's members.
    pub group: Option<Group>,
    /// The resources' places in a CDK application, which the files beside the template may give.
    pub(crate) constructs: Constructs,
    /// Problems with these values, not counting the template's own and those of nested stacks.
    pub diagnostics: Vec<Diagnostic>,
    /// What `resource_facade` gives.
    pub(super) facade: Option<Value>,
    /// What `get_file` gives, by the path as written.
    pub(super) included: Rc<HashMap<Text, Value>>,
    /// What a link's sender found out with the secrets that the link leaves out.
    pub(super) told: Rc<Answers>,
    pub(super) imported: Rc<Imported>,
}

/// What `Fn::ImportValue` gives, by the name that it is asked for.
pub type Imported = HashMap<Value, Value>;

#[derive(Clone, Debug)]
pub struct ParameterState {
    /// Coerced to the parameter's type; unknown if there is none or it cannot be coerced.
    pub value: Value,
    /// Every value on offer: the winner first, then those it overrode or was merged with. Empty if it has none yet.
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub origin: Origin,
    /// As given, and secret if the parameter is hidden.
    pub value: Value,
    /// Where the value is written. Values from the user and from a parent stack have no place of their own.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Origin {
    /// The form or `--parameter`.
    User,
    /// The property of the same name on the resource that holds this stack.
    Property,
    EnvironmentParameters,
    EnvironmentDefaults,
    TemplateDefault,
}

#[derive(Clone, Copy, Debug)]
pub struct ConditionState {
    pub value: Truth,
    /// Set by a what-if, whatever its definition gives.
    pub forced: bool,
}

#[derive(Clone, Debug)]
pub struct ResourceState {
    pub enabled: Truth,
    /// Adopted by `external_id`: it exists already, so it waits for nothing.
    pub external: bool,
    /// The type or template path that the registry maps the written type to.
    pub resolved_type: Text,
    /// The registry entries that led there, in order.
    pub mapped_by: Vec<Span>,
    /// Evaluated for disabled resources too, to show what they would be.
    pub properties: Value,
    pub metadata: Value,
    pub nested: Nested,
}

#[derive(Clone, Debug, Default)]
pub enum Nested {
    /// An ordinary resource, or a disabled one.
    #[default]
    None,
    /// A template resource or a group.
    Stack(Rc<Stack>),
    /// It holds a stack, or may, that cannot be shown.
    Placeholder(Placeholder),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Placeholder {
    /// Add the file at this path, or fetch this URL.
    MissingFile(Text),
    /// Add an environment that maps the type.
    UnmappedType,
    /// The file at this path is not a template that can be read.
    Unreadable(Text),
    /// A group whose size or member type is not known yet.
    Undecided,
    /// Recursive, or past a limit.
    Refused,
}

#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub kind: GroupKind,
    /// All members. Of a counted group, the stack holds the first [`crate::limits::GROUP_MEMBERS`].
    pub size: usize,
}

#[derive(Clone, Debug)]
pub struct OutputState {
    pub enabled: Truth,
    /// Null if disabled.
    pub value: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct ReferenceState {
    /// With computed names resolved.
    pub target: Option<Item>,
    /// Whether every `if` on the way takes this branch. Says nothing of whether the owner is enabled.
    pub taken: Truth,
}

impl Nested {
    pub fn stack(&self) -> Option<&Rc<Stack>> {
        if let Self::Stack(stack) = self { Some(stack) } else { None }
    }
}

impl Stack {
    /// Only resources and outputs can be off.
    pub fn enabled(&self, item: Item) -> Truth {
        match item {
            Item::Resource(index) => self.resources[index].enabled,
            Item::Output(index) => self.outputs[index].enabled,
            _ => Truth::True,
        }
    }

    /// What people are shown for an item: the name of its CDK construct, or else its own.
    pub fn title(&self, item: Item) -> &Text {
        let title = match item {
            Item::Resource(index) => self.constructs.get(index).map(|construct| &construct.title),
            Item::Output(index) => self.constructs.export_title(index),
            _ => None,
        };
        title.unwrap_or(&self.template.declaration(item).name)
    }

    /// The name of the resource that a CDK construct's title or path stands for.
    pub fn logical_id(&self, construct: &str) -> Option<&str> {
        Some(&self.template.resources[self.constructs.find(construct)?].declaration.name)
    }

    /// The what-ifs in force, with the value that each condition is given.
    pub fn forced_conditions(&self) -> impl Iterator<Item = (&Text, bool)> {
        let conditions = self.template.conditions.keys().zip(&self.conditions);
        conditions.filter(|(_, state)| state.forced).map(|(name, state)| (name, state.value == Truth::True))
    }

    /// Each nested stack, with the index of the resource that holds it.
    pub fn children(&self) -> impl Iterator<Item = (usize, &Rc<Stack>)> {
        self.resources.iter().enumerate().filter_map(|(index, resource)| Some((index, resource.nested.stack()?)))
    }

    /// The paths and URLs that this stack needs and did not find.
    pub fn missing_files(&self) -> impl Iterator<Item = Text> {
        let included = self.template.included_paths.iter().filter(|(path, _)| !self.included.contains_key(path));
        let nested = self.resources.iter().filter_map(|resource| match &resource.nested {
            Nested::Placeholder(Placeholder::MissingFile(path)) => Some(path.clone()),
            _ => None,
        });
        nested.chain(included.map(|(path, _)| crate::source::resolve_path(&self.template.file.path, path).into()))
    }

    /// The stack inside the resource of this name.
    pub fn child(&self, name: &str) -> Option<&Rc<Stack>> {
        self.resources[self.template.resources.get_index_of(name)?].nested.stack()
    }

    /// The declared parameters that a resource's properties and metadata read on the branches taken.
    pub fn reads(&self, resource: usize) -> Vec<usize> {
        use crate::template::Field::{Metadata, Properties};
        let mut reads: Vec<usize> = (self.template.references_from(Item::Resource(resource)))
            .filter_map(|index| {
                let site = &self.template.references[index].site;
                let state = self.references[index];
                let counts =
                    matches!(site.field, Properties | Metadata) && !site.in_condition && state.taken.possible();
                if let (true, Some(Item::Parameter(parameter))) = (counts, state.target) {
                    Some(parameter)
                } else {
                    None
                }
            })
            .collect();
        reads.sort_unstable();
        reads.dedup();
        reads
    }
}
