//! What one template, with those nested in it, exports and imports.

use std::rc::Rc;

use super::name::{self, Pattern};
use crate::cdk::{EXPORTS, is_boilerplate};
use crate::dialect::aws::as_text;
use crate::dialect::{Function, Version};
use crate::eval::{Nested, Stack};
use crate::source::{File, HashSet, IndexMap, Span, Text};
use crate::template::{Expr, Item, Output, Site};
use crate::value::{Shape, Truth, Value};

pub(crate) const IMPORT: &str = "Fn::ImportValue";
const STACK_NAME: &str = "AWS::StackName";

/// A template that is deployed as a stack of its own.
#[derive(Debug)]
pub(crate) struct Member {
    /// Its own stack, and then each distinct one nested in it.
    pub parts: Vec<Part>,
    pub exports: Vec<Rc<Export>>,
    /// False if a macro, a missing file or a computed name may give it exports that are not listed.
    pub is_complete: bool,
}

#[derive(Debug)]
pub(crate) struct Part {
    pub stack: Rc<Stack>,
    /// The resources that lead to it.
    pub path: Vec<(Text, Span)>,
    pub imports: Vec<Rc<Import>>,
}

#[derive(Debug)]
pub(crate) struct Export {
    pub stack: Rc<Stack>,
    pub output: usize,
    /// Its name and its value, with the values that the stack was evaluated with.
    pub name: Value,
    pub value: Value,
    /// Whether other parameter values could give it another value.
    pub follows_parameters: bool,
    /// Its name under any values.
    pub(super) pattern: Pattern,
}

/// One name that a stack imports, in any number of places.
#[derive(Debug)]
pub(crate) struct Import {
    pub name: Value,
    /// The parameter that names the exporting stack.
    pub parameter: Option<usize>,
    /// Whether that parameter is empty, which is how an optional stack is left out.
    pub is_unset: bool,
    /// Never empty.
    pub uses: Vec<Use>,
    pub(super) pattern: Pattern,
}

#[derive(Debug)]
pub(crate) struct Use {
    pub site: Site,
    /// Whether its owner exists and its branch is taken.
    pub active: Truth,
    pub is_unconditional: bool,
}

impl Member {
    /// Whether the CDK wrote it.
    pub fn is_synthesized(&self) -> bool {
        let Stack { constructs, template, .. } = &**self.stack();
        !constructs.is_empty() || template.items().any(|item| is_boilerplate(template, item))
    }

    pub fn of(root: &Rc<Stack>) -> Self {
        let mut member = Self { parts: Vec::new(), exports: Vec::new(), is_complete: true };
        let mut seen = HashSet::default();
        let mut pending = vec![(root, Vec::new())];
        while let Some((stack, path)) = pending.pop() {
            if stack.template.version == Version::Aws {
                for (index, child) in stack.children().filter(|(_, child)| seen.insert(child.id)) {
                    let holder = &stack.template.resources[index].declaration;
                    pending.push((child, [&path[..], &[(holder.name.clone(), holder.name_span)]].concat()));
                }
                member.add_exports(stack);
            }
            member.parts.push(Part { stack: stack.clone(), path, imports: imports_of(stack) });
        }
        member
    }

    pub fn stack(&self) -> &Rc<Stack> {
        &self.parts[0].stack
    }

    pub fn file(&self) -> &Rc<File> {
        &self.stack().template.file
    }

    pub fn imports(&self) -> impl Iterator<Item = &Rc<Import>> {
        self.parts.iter().flat_map(|part| &part.imports)
    }

    /// The resources that lead to the stack that has one of its exports.
    pub fn path_to(&self, export: &Export) -> Vec<String> {
        let part = self.parts.iter().find(|part| part.stack.id == export.stack.id);
        part.into_iter().flat_map(|part| &part.path).map(|(name, _)| name.to_string()).collect()
    }

    fn add_exports(&mut self, stack: &Rc<Stack>) {
        let expansion = &stack.template.expansion;
        let may_be_rewritten =
            expansion.has_unseen_parts() || expansion.includes_into("Outputs") || !expansion.loop_parameters.is_empty();
        let lacks_a_template = stack.resources.iter().any(|state| matches!(state.nested, Nested::Placeholder(_)));
        self.is_complete &= !lacks_a_template && !may_be_rewritten;
        let blank = std::cell::LazyCell::new(|| without_values(stack));
        for (index, output) in stack.template.outputs.values().enumerate() {
            let Some(export) = &output.export else { continue };
            let Some(written) = export.get("Name") else {
                self.is_complete = false;
                continue;
            };
            let name = stack.evaluate(written);
            let mut pattern = Pattern::of(&blank.evaluate(written), STACK_NAME);
            if pattern.letters() == 0 {
                self.is_complete = false;
                pattern = Pattern::of(&name, STACK_NAME);
            }
            let value = stack.evaluate(&output.value);
            let follows_parameters = blank.evaluate(&output.value) != value;
            let value = as_text(&value);
            self.exports.push(Rc::new(Export {
                stack: stack.clone(),
                output: index,
                name,
                value,
                follows_parameters,
                pattern,
            }));
        }
    }
}

impl Export {
    /// Its short name. The CDK makes those from ids and hashes, so there it is the construct that it reads.
    pub fn label(&self) -> String {
        match self.stack.constructs.export_title(self.output) {
            Some(title) => title.trim_start_matches(EXPORTS).into(),
            None => self.short_name(),
        }
    }

    pub fn output(&self) -> &Output {
        &self.stack.template.outputs[self.output]
    }

    pub fn short_name(&self) -> String {
        name::short(&self.name)
    }

    pub fn enabled(&self) -> Truth {
        self.stack.outputs[self.output].enabled
    }
}

impl Import {
    pub fn shown(&self) -> String {
        name::shown(&self.name)
    }

    pub fn short_name(&self) -> String {
        name::short(&self.name)
    }

    pub fn active(&self) -> Truth {
        Truth::any(self.uses.iter().map(|place| place.active))
    }

    /// The first call that counts with these values, or else the first.
    pub fn span(&self) -> Span {
        self.uses.iter().find(|place| place.active.possible()).unwrap_or(&self.uses[0]).site.expr.span
    }
}

pub(super) fn imports_of(stack: &Stack) -> Vec<Rc<Import>> {
    let template = &stack.template;
    if template.version != Version::Aws || !template.file.text.contains("ImportValue") {
        return Vec::new();
    }
    let mut trial = stack.undecided();
    trial.conditions.clone_from(&stack.conditions);
    let mut imports: IndexMap<(Value, Option<usize>), Import> = IndexMap::default();
    for owner in template.items() {
        template.visit_calls(owner, &mut |cursor, expr, call| {
            if call.name != IMPORT || call.fault.is_some() {
                return;
            }
            let taken = cursor.guards.iter().map(|guard| {
                let truth = stack.truth(&guard.condition);
                if guard.branch { truth } else { !truth }
            });
            let has_condition = match owner {
                Item::Resource(index) => template.resources[index].condition().is_some(),
                Item::Output(index) => template.outputs[index].condition.is_some(),
                _ => false,
            };
            let place = Use {
                site: cursor.site(expr),
                active: stack.enabled(owner).and(Truth::all(taken)),
                is_unconditional: cursor.guards.is_empty() && !has_condition,
            };
            let import = read_import(stack, &mut trial, &call.arguments);
            imports.entry((import.name.clone(), import.parameter)).or_insert(import).uses.push(place);
        });
    }
    imports.into_values().map(Rc::new).collect()
}

/// `trial` is a copy of the stack to try other values in.
fn read_import(stack: &Stack, trial: &mut Stack, written: &Expr) -> Import {
    let name = stack.evaluate(written);
    if let Some(index) = stack_parameter(stack, written, &name) {
        let label = &stack.template.parameters[index].declaration.name;
        let value = std::mem::replace(&mut trial.parameters[index].value, unknown_text(label));
        let open_name = trial.evaluate(written);
        let is_unset = value.as_str() == Some("");
        trial.parameters[index].value = value;
        let pattern = Pattern::of(&open_name, label);
        if pattern.letters() > 0 && pattern.known().is_none() {
            let name = if is_unset { open_name } else { name };
            return Import { name, parameter: Some(index), is_unset, uses: Vec::new(), pattern };
        }
    }
    Import { pattern: Pattern::of(&name, STACK_NAME), name, parameter: None, is_unset: false, uses: Vec::new() }
}

/// The parameter in an import's name that is called like a stack, or that is empty where a stack's name would stand.
fn stack_parameter(stack: &Stack, written: &Expr, name: &Value) -> Option<usize> {
    let parameters = &stack.template.parameters;
    let mut read = Vec::new();
    written.walk(&mut |expr| {
        if let Some(call) = expr.as_call().filter(|call| call.function == Function::ParameterRef) {
            read.extend(call.arguments.as_str().and_then(|name| parameters.get_index_of(name)));
        }
    });
    let is_called_stack = |index: &usize| {
        let name = parameters[*index].declaration.name.to_lowercase();
        name.contains("stack") && !["prefix", "suffix", "env", "stage"].iter().any(|word| name.ends_with(word))
    };
    let lacks_its_start = name.as_str().is_some_and(|name| name.starts_with(['-', ':']));
    let is_left_empty = |index: &usize| lacks_its_start && stack.parameters[*index].value.as_str() == Some("");
    read.iter().copied().find(is_called_stack).or_else(|| read.first().copied().filter(is_left_empty))
}

/// The stack as anyone might deploy it: what is known here holds whatever they give it.
fn without_values(stack: &Stack) -> Stack {
    let mut blank = stack.undecided();
    blank.pseudo_parameters.clear();
    for (name, state) in stack.template.parameters.keys().zip(&mut blank.parameters) {
        if state.value.is_known() || state.value.holds_secret() {
            state.value = unknown_text(name);
        }
    }
    blank
}

fn unknown_text(label: &str) -> Value {
    Value::unknown_shaped(&format!("‹{label}›"), Shape::Text)
}
