//! Gathers the problems of every template and stack in a tree, running each check once.

use std::rc::Rc;

use crate::catalog::{AwsCatalog, Catalog};
use crate::checks::{self, Subject};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::eval::Stack;
use crate::graph::Graph;
use crate::limits;
use crate::sorting::Sorting;
use crate::source::{FileId, HashMap, HashSet, Span, Text};
use crate::template::Template;
use crate::value::Truth;

/// Heat's default `max_nested_stack_depth`.
const STOCK_DEPTH: usize = 5;

/// The results of the checks, kept for as long as their template or stack stays in the tree.
#[derive(Default)]
pub(super) struct Checked {
    /// By address, and whether it is the root.
    templates: HashMap<usize, (Rc<Template>, Vec<Diagnostic>)>,
    /// By id, and whether it is its template's first instance.
    stacks: HashMap<(u64, bool), (Rc<Graph>, Vec<Diagnostic>)>,
}

#[derive(Default)]
pub(super) struct Survey {
    pub diagnostics: Vec<Diagnostic>,
    pub graphs: HashMap<u64, Rc<Graph>>,
    /// Each distinct stack, parents first.
    pub stacks: Vec<Rc<Stack>>,
}

struct Walk<'a> {
    earlier: Checked,
    checked: &'a mut Checked,
    catalog: Option<&'a Catalog>,
    aws_catalog: &'a AwsCatalog,
    path: Vec<(Text, Span)>,
    /// Each stack visited, and whether it is certain to be created.
    visited: HashMap<u64, bool>,
    files: HashSet<FileId>,
    survey: Survey,
}

pub(super) fn survey(
    root: &Rc<Stack>,
    catalog: Option<&Catalog>,
    aws_catalog: &AwsCatalog,
    checked: &mut Checked,
) -> Survey {
    let (path, visited, files, survey) = Default::default();
    let mut walk =
        Walk { earlier: std::mem::take(checked), checked, catalog, aws_catalog, path, visited, files, survey };
    walk.visit(root, true);
    walk.survey.diagnostics.extend(too_deep(root));
    walk.survey.diagnostics.extend(checks::check_nested_validation(root, catalog));
    walk.survey
}

impl Walk<'_> {
    fn visit(&mut self, stack: &Rc<Stack>, certain: bool) {
        match self.visited.get(&stack.id) {
            Some(was_certain) if *was_certain || !certain => return,
            Some(_) => {}
            None => self.survey.stacks.push(stack.clone()),
        }
        self.visited.insert(stack.id, certain);
        let template = &stack.template;
        let is_root = self.path.is_empty();
        let is_first_instance = stack.group.is_none() && self.files.insert(template.file.id);
        let mut found = Vec::new();
        if is_first_instance {
            let key = Rc::as_ptr(template).addr();
            let entry = self
                .earlier
                .templates
                .remove(&key)
                .unwrap_or_else(|| (template.clone(), checks::check_template(template)));
            found.extend(template.diagnostics.iter().chain(&entry.1).cloned());
            self.checked.templates.insert(key, entry);
        }
        let key = (stack.id, is_first_instance);
        let (graph, problems) = self.checked.stacks.entry(key).or_insert_with(|| {
            self.earlier.stacks.remove(&key).unwrap_or_else(|| {
                let graph = Graph::of(stack, self.catalog);
                let problems = checks::check_stack(&Subject {
                    stack,
                    graph: &graph,
                    catalog: self.catalog,
                    aws_catalog: self.aws_catalog,
                    is_root,
                    is_first_instance,
                });
                (Rc::new(graph), problems)
            })
        });
        self.survey.graphs.insert(stack.id, graph.clone());
        found.extend(stack.diagnostics.iter().chain(&*problems).cloned());
        checks::link_failures(template, &mut found);
        checks::excuse_under_macro(template, &mut found);
        checks::drop_style_notes(stack, &mut found);
        checks::name_constructs(stack, &mut found);
        self.survey.diagnostics.extend(found.into_iter().map(|problem| {
            // In a stack that may never be created, an error may never happen.
            let severity = if certain { problem.severity } else { problem.severity.max(Severity::Warning) };
            Diagnostic { severity, stack_path: self.path.clone(), ..problem }
        }));
        // A macro may change what a nested stack is given, or whether there is one.
        let certain = certain && !template.expansion.has_unknown_macro();
        for (index, child) in stack.children() {
            self.path.push(step(stack, index));
            self.visit(child, certain && stack.resources[index].enabled == Truth::True);
            self.path.pop();
        }
    }
}

fn step(stack: &Stack, resource: usize) -> (Text, Span) {
    let declaration = &stack.template.resources[resource].declaration;
    (declaration.name.clone(), declaration.name_span)
}

fn height(stack: &Stack, known: &mut HashMap<u64, usize>) -> usize {
    if let Some(height) = known.get(&stack.id) {
        return *height;
    }
    let tallest = stack.children().map(|(_, child)| 1 + height(child, known)).max().unwrap_or(0);
    known.insert(stack.id, tallest);
    tallest
}

/// One warning, on the deepest path.
fn too_deep(root: &Stack) -> Option<Diagnostic> {
    let mut known = HashMap::default();
    let depth = height(root, &mut known);
    if depth <= STOCK_DEPTH || !root.template.version.rules().has_plugins {
        return None;
    }
    let mut stack = root;
    let mut stack_path = Vec::new();
    for _ in 0..=STOCK_DEPTH {
        let (index, child) =
            stack.children().max_by_key(|(index, child)| (known[&child.id], std::cmp::Reverse(*index)))?;
        stack_path.push(step(stack, index));
        stack = child;
    }
    let (_, span) = stack_path.pop()?;
    let problem = Diagnostic::warning(
        &codes::NESTING,
        span,
        format!("Stacks are nested {depth} deep, and Heat allows {STOCK_DEPTH} by default"),
    );
    Some(Diagnostic {
        stack_path,
        ..problem.with_hint("The cloud's `max_nested_stack_depth` must be raised. A group counts as a level.")
    })
}

/// By severity and then by place, each problem once.
pub(super) fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.order_by_key(|problem| (problem.severity, problem.span));
    let mut seen = HashSet::default();
    diagnostics.retain(|problem| seen.insert((problem.span, problem.code.name, problem.message.clone())));
    let mut counts = HashMap::<&str, usize>::default();
    let mut cut_short = Vec::new();
    diagnostics.retain(|problem| {
        let count = counts.entry(problem.code.name).or_default();
        *count += 1;
        if *count == limits::PROBLEMS_PER_CODE + 1 {
            let message =
                format!("Only the first {} `{}` problems are listed", limits::PROBLEMS_PER_CODE, problem.code.name);
            cut_short.push(Diagnostic::note(&codes::LIMIT, problem.span, message));
        }
        *count <= limits::PROBLEMS_PER_CODE
    });
    diagnostics.append(&mut cut_short);
}
