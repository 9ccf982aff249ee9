//! Heat evaluates a condition only when something uses it, and a nested stack's output only when something reads it.
//! A failure in any other does no harm yet, so it is a warning.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::environment::Environment;
use crate::eval::Stack;
use crate::source::{FileId, HashMap, HashSet, Span, Text};
use crate::template::{Expr, Item, ReferenceKind};
use crate::value::Value;

pub(super) fn excuse(stacks: &[Rc<Stack>], environment: &Environment, problems: &mut [Diagnostic]) {
    let Some(root) = stacks.first().filter(|root| root.template.version.rules().has_plugins) else { return };
    let stands_alone = stacks.len() == 1 && environment.registry.written_names().is_empty();
    let mut read_outputs = None;
    let mut owners_by_file = HashMap::default();
    for problem in problems.iter_mut().filter(|problem| problem.is_error()) {
        if !comes_from_evaluating(problem) && !problem.is(&codes::FUNCTION_ARGUMENTS) {
            continue;
        }
        let owners = owners_by_file.entry(problem.span.file).or_insert_with(|| Owners::of(stacks, problem.span.file));
        let Some((stack, owner)) = owners.as_ref().and_then(|owners| owners.around(problem.span)) else { continue };
        let template = &stack.template;
        let is_refused = |expr: &Expr| {
            if problem.is(&codes::FUNCTION_ARGUMENTS) {
                !has_negated_list(expr, problem.span)
            } else {
                fails_validation(stack, expr, problem.span)
            }
        };
        let fields = template.fields(owner);
        if fields.iter().any(|(_, expr)| is_refused(expr)) {
            continue;
        }
        let excuse = match owner {
            // A template that is checked on its own must declare all that it names. A project must only deploy.
            Item::Condition(_) if stands_alone && problem.is(&codes::UNDECLARED_PARAMETER) => continue,
            Item::Condition(_) if is_unused(stack, owner) => "Heat never evaluates this unused condition",
            _ if problem.is(&codes::FUNCTION_ARGUMENTS) => continue,
            Item::Output(index)
                if template.outputs[index].value.span.contains(problem.span) && !is_about_condition(problem) =>
            {
                let read = read_outputs.get_or_insert_with(|| ReadOutputs::of(root));
                if read.declarations.contains(&template.declaration(owner).name_span) {
                    continue;
                }
                "nothing reads this output"
            }
            _ => continue,
        };
        problem.severity = Severity::Warning;
        problem.message = format!("{}, though {excuse}", problem.message);
    }
}

/// The items of one file's template, by where they start.
struct Owners<'a> {
    stack: &'a Stack,
    items: BTreeMap<u32, Item>,
}

impl<'a> Owners<'a> {
    fn of(stacks: &'a [Rc<Stack>], file: FileId) -> Option<Self> {
        let stack = stacks.iter().find(|stack| stack.group.is_none() && stack.template.file.id == file)?;
        let mut items = BTreeMap::new();
        for item in stack.template.items() {
            items.entry(stack.template.declaration(item).span.start).or_insert(item);
        }
        Some(Self { stack, items })
    }

    fn around(&self, place: Span) -> Option<(&'a Stack, Item)> {
        let (_, item) = self.items.range(..=place.start).next_back()?;
        let is_around = self.stack.template.declaration(*item).span.contains(place);
        is_around.then_some((self.stack, *item))
    }
}

fn comes_from_evaluating(problem: &Diagnostic) -> bool {
    [&codes::FUNCTION_FAILED, &codes::UNDECLARED_PARAMETER, &codes::NESTED_OUTPUT].iter().any(|code| problem.is(code))
        || is_about_condition(problem)
}

fn is_about_condition(problem: &Diagnostic) -> bool {
    problem.is(&codes::INVALID_CONDITION) || problem.is(&codes::UNDECLARED_CONDITION)
}

fn is_unused(stack: &Stack, condition: Item) -> bool {
    let template = &stack.template;
    let is_function = template.fields(condition).iter().all(|(_, expr)| expr.as_call().is_some());
    let may_name_it = |target: Option<Item>| target.is_none_or(|target| target == condition);
    is_function
        && !template.references.iter().any(|reference| {
            reference.kind == ReferenceKind::Condition
                && reference.site.owner != condition
                && may_name_it(reference.target)
        })
}

/// Heat reads `not: [condition]` without complaint, unlike other malformed calls. It fails only when it is evaluated.
fn has_negated_list(expr: &Expr, place: Span) -> bool {
    match expr.as_call() {
        Some(call) if call.name_span == place => call.name == "not" && call.arguments.as_list().is_some(),
        _ => expr.children().any(|child| has_negated_list(child, place)),
    }
}

/// Even without evaluating an expression, Heat decides each `if` in it and checks the literal parts of some functions.
fn fails_validation(stack: &Stack, expr: &Expr, place: Span) -> bool {
    if !expr.span.contains(place) {
        return false;
    }
    if let Some(call) = expr.as_call() {
        let is_in_test = call.function == crate::dialect::Function::If
            && call.operands().first().is_some_and(|test| test.span.contains(place));
        if is_in_test || call.name_span == place && stack.fails_as_written(call) {
            return true;
        }
    }
    expr.children().any(|child| fails_validation(stack, child, place))
}

/// The outputs that may be evaluated: the root's, and those that a resource or another such output reads.
#[derive(Default)]
struct ReadOutputs {
    declarations: HashSet<Span>,
    /// A stack, and a word that is asked of it. `None` asks for everything.
    asked: HashSet<(u64, Option<Text>)>,
    visited: HashSet<u64>,
}

impl ReadOutputs {
    fn of(root: &Stack) -> Self {
        let mut read = Self::default();
        read.ask(root, None);
        read.visit(root);
        read
    }

    fn visit(&mut self, stack: &Stack) {
        if !self.visited.insert(stack.id) {
            return;
        }
        for index in 0..stack.resources.len() {
            self.follow(stack, Item::Resource(index));
        }
        for (_, child) in stack.children() {
            self.visit(child);
        }
    }

    fn follow(&mut self, stack: &Stack, owner: Item) {
        if !stack.enabled(owner).possible() {
            return;
        }
        for index in stack.template.references_from(owner) {
            let reference = &stack.template.references[index];
            let state = stack.references[index];
            let (ReferenceKind::Attribute, Some(Item::Resource(holder))) = (reference.kind, state.target) else {
                continue;
            };
            let Some(child) = stack.resources[holder].nested.stack() else { continue };
            if !state.taken.possible() {
                continue;
            }
            if reference.selectors().is_empty() {
                self.ask(child, None);
            }
            // A group's member is read as `name`, `attributes, name` or `resource.0.name`.
            for (position, selector) in reference.selectors().iter().take(2).enumerate() {
                let key: Value = stack.evaluate(selector);
                match key.as_str() {
                    Some(key) => {
                        self.ask(child, Some(key.into()));
                        if let Some(path) = key.strip_prefix("resource.") {
                            self.ask_inside(child, path);
                        }
                    }
                    None if position == 0 || key.is_unknown() => self.ask(child, None),
                    None => {}
                }
            }
        }
    }

    /// `path` is `RESOURCE` or `RESOURCE.ATTRIBUTE`.
    fn ask_inside(&mut self, stack: &Stack, path: &str) {
        let (name, attribute) =
            path.split_once('.').map_or((path, None), |(name, attribute)| (name, Some(attribute.into())));
        if let Some(child) = stack.child(name) {
            self.ask(child, attribute);
        }
    }

    fn ask(&mut self, stack: &Stack, name: Option<Text>) {
        if !self.asked.insert((stack.id, name.clone())) {
            return;
        }
        if stack.group.is_some() {
            for (_, member) in stack.children() {
                self.ask(member, name.clone());
            }
            return;
        }
        for (index, (own_name, output)) in stack.template.outputs.iter().enumerate() {
            if name.as_ref().is_none_or(|name| name == own_name) {
                self.declarations.insert(output.declaration.name_span);
                self.follow(stack, Item::Output(index));
            }
        }
    }
}
