//! Where a parameter goes and where a value comes from, across nested stacks, `parameter_defaults` and imports.

mod boundary;
mod keys;
mod local;
mod selection;
mod walk;

use std::rc::Rc;

pub use boundary::distinct_stacks;
pub use selection::{Kind, Selection};

use crate::analysis::Analysis;
use crate::dialect::{Function, Version};
use crate::eval::{Origin, Stack};
use crate::source::{HashMap, Span};
use crate::template::{Expr, Field, Item};
use crate::value::{Truth, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    /// To what uses it.
    Forward,
    /// To what it is made of.
    Backward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The entry of an environment that sets a parameter.
    Environment(Origin),
    Parameter,
    /// A pseudo parameter, such as `AWS::Region`. Its item is the first that reads it.
    Pseudo,
    /// A part of a parameter, such as `.storage.cidr`.
    Selector,
    Condition,
    Function,
    /// A property, or a part of an output.
    Slot,
    /// Whether a resource or an output exists.
    Switch,
    /// A resource's attribute or id.
    Attribute,
}

impl Role {
    /// Whether it is a part of a resource or an output, not something on the way to one.
    pub fn is_end(self) -> bool {
        matches!(self, Self::Slot | Self::Switch | Self::Attribute)
    }
}

#[derive(Debug)]
pub struct Step {
    pub role: Role,
    /// What it is a part of. `stack` and `item` are the same thing, resolved.
    pub owner: Selection,
    pub stack: Rc<Stack>,
    pub item: Item,
    /// A slot's path, a function's name, or what a selector or an attribute reads.
    pub label: String,
    /// Tells it from its owner's other steps, and outlives edits elsewhere.
    pub key: String,
    pub span: Span,
    pub value: Value,
    pub is_start: bool,
    /// It is in another template, which an import leads to. Its owner's path then begins with that template's title.
    pub is_in_exporter: bool,
}

/// How one step bears on the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Influence {
    /// A value flows along it.
    Value,
    /// A condition chooses a branch, or whether something exists.
    Decides,
    /// An output reads an attribute of a resource that has the property.
    Indirect,
}

/// From source to user, whichever way the trace ran. Both are indexes of steps.
#[derive(Debug)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub influence: Influence,
    /// False on a branch that is not taken. Such links are followed too.
    pub taken: Truth,
    /// The keys under which the value is put, if it goes into a map.
    pub place: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Trace {
    /// The nearest first.
    pub steps: Vec<Step>,
    pub links: Vec<Link>,
    pub is_cut_short: bool,
    /// If it starts at a nested stack's parameter: in how many other stacks `parameter_defaults` sets that too.
    pub namesakes: usize,
}

/// Keeps the flow inside each stack that the last trace passed through.
#[derive(Default)]
pub struct Tracer {
    flows: HashMap<u64, Rc<local::Flow>>,
}

impl Tracer {
    /// Follows an item, or one property of it, for at most `limit` steps.
    pub fn trace(
        &mut self,
        analysis: &Analysis,
        start: &Selection,
        property: Option<&str>,
        ways: &[Way],
        limit: usize,
    ) -> Trace {
        let Some(root) = &analysis.root else { return Trace::default() };
        let mut walk = walk::Walk::new(root, &analysis.joins, start, std::mem::take(&mut self.flows), limit);
        let starts = walk.starts(property);
        for way in ways {
            walk.follow(&starts, *way);
        }
        self.flows = walk.flows;
        walk.trace
    }
}

/// How a place in a definition is written after its owner's name. `properties` and `value` go without saying.
pub fn part_name(field: Field, path: &str, version: Version) -> String {
    match (field, path) {
        (Field::Value, _) => path.to_owned(),
        (Field::Properties, "") => field.name().to_owned(),
        (_, "") => field.written(version).to_owned(),
        (Field::Properties, _) => path.to_owned(),
        _ => format!("{}.{path}", field.written(version)),
    }
}

/// `.key[0]`, or `[name]` for a key that a parameter gives.
pub fn selector_text(selectors: &[Expr]) -> String {
    let part = |selector: &Expr| match (selector.as_str(), &selector.constant) {
        (Some(key), _) => format!(".{key}"),
        (None, Some(index)) => format!("[{}]", index.preview(20)),
        (None, None) => {
            let call =
                selector.as_call().filter(|call| matches!(call.function, Function::GetParam | Function::ParameterRef));
            format!("[{}]", call.and_then(|call| call.arguments.as_str()).unwrap_or("…"))
        }
    };
    selectors.iter().map(part).collect()
}
