//! Finds what a focus means in an analysis.

use std::rc::Rc;

use super::{Focus, View, ViewOptions};
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::trace::{self, Kind, Selection};

/// A focus that has been found.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub selection: Selection,
    pub property: Option<String>,
}

impl Target {
    /// What the options' focus means in this analysis, if it still exists.
    pub fn of(analysis: &Analysis, options: &ViewOptions) -> Option<Self> {
        let (selection, property) = match options.focus.as_ref()? {
            Focus::Named(name) => return named(analysis, options, name),
            Focus::Item(selection) => (selection, None),
            Focus::Property(selection, property) => (selection, Some(property.clone())),
        };
        exists(analysis, options.view, selection).then(|| Self { selection: selection.clone(), property })
    }

    /// `stack` is the one that holds it.
    pub(super) fn title(&self, stack: &Stack) -> String {
        let Selection { kind, name, .. } = &self.selection;
        let name = kind.find(&stack.template, name).map_or(&**name, |item| stack.title(item));
        let property = self.property.iter().flat_map(|property| [".", property]);
        [name].into_iter().chain(property).collect()
    }
}

/// A name that only nested templates declare can still be traced, since `parameter_defaults` reaches it.
fn exists(analysis: &Analysis, view: View, selection: &Selection) -> bool {
    let declares = |stack: &Rc<Stack>| stack.template.parameters.contains_key(&*selection.name);
    let shared = view == View::Parameters && selection.kind == Kind::Parameter && selection.stack.is_empty();
    match (view, selection.kind) {
        (View::Stacks, Kind::Template) | (View::Dependencies, Kind::Import) => {
            return selection.span_among_stacks(analysis).is_some();
        }
        (View::Stacks, _) => return false,
        _ => {}
    }
    selection.resolve(analysis).is_some()
        || (view == View::Parameters && selection.resolve_pseudo(analysis).is_some())
        || (shared && analysis.root.iter().flat_map(trace::distinct_stacks).any(|(_, stack)| declares(stack)))
}

fn named(analysis: &Analysis, options: &ViewOptions, text: &str) -> Option<Target> {
    use Kind::*;
    let kinds = match options.view {
        View::Dependencies | View::Architecture => &[Resource, Parameter, Condition, Output, Import][..],
        View::Parameters => &[Parameter, Output, Resource, Condition],
        View::Conditions => &[Condition, Parameter, Resource, Output],
        View::Stacks => &[Template],
    };
    let mut stack = options.stack.clone();
    let mut rest = text;
    loop {
        // A name may hold dots and slashes itself, so the whole is tried before any part.
        let splits = rest.match_indices('.').map(|(at, _)| (&rest[..at], Some(&rest[at + 1..])));
        for (name, property) in [(rest, None)].into_iter().chain(splits) {
            let holder = analysis.stack_at(&stack);
            let is_declared =
                holder.is_some_and(|holder| kinds.iter().any(|kind| kind.find(&holder.template, name).is_some()));
            let name =
                if is_declared { name } else { holder.and_then(|holder| holder.logical_id(name)).unwrap_or(name) };
            let kinds = kinds.iter().copied().filter(|kind| property.is_none() || matches!(kind, Resource | Output));
            let mut candidates = kinds.map(|kind| Selection { kind, stack: stack.clone(), name: name.to_owned() });
            if let Some(selection) = candidates.find(|selection| exists(analysis, options.view, selection)) {
                return Some(Target { selection, property: property.map(str::to_owned) });
            }
        }
        let (holder, inner) = rest.split_once('/')?;
        stack.push(analysis.stack_at(&stack)?.logical_id(holder).unwrap_or(holder).to_owned());
        analysis.stack_at(&stack)?;
        rest = inner;
    }
}
