//! Files that templates and environments name, and that the loader could not give.

use super::sources::Sources;
use super::{Analysis, Request};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::{CFN_STACK_TYPE, Dialect};
use crate::eval::{Nested, Placeholder, Stack};
use crate::parsing::Parser;
use crate::source::{HashSet, Span, Text, is_url, resolve_path};
use crate::template::{Reading, Template};

/// More missing files than this have one cause: the project was not copied whole.
const MOST_MISSING_APART: usize = 5;

/// Why a loader gives no text for a path.
#[derive(Clone, Debug)]
pub struct ReadFailure {
    /// Whether there is such a file. If so, it is never called missing.
    pub exists: bool,
    /// Follows the path in a sentence.
    pub reason: String,
    pub hint: String,
}

impl ReadFailure {
    /// There is no such file.
    pub fn absent() -> Self {
        Self {
            exists: false,
            reason: "does not exist".into(),
            hint: "A path starts from the folder of the file that it is written in.".into(),
        }
    }

    /// A message that names the file and the cause.
    pub fn describe(&self, path: &str) -> String {
        format!("`{path}` {}. {}", self.reason, self.hint)
    }

    fn problem(&self, path: &str, span: Span) -> Diagnostic {
        let code = if self.exists { &codes::UNREADABLE_FILE } else { &codes::MISSING_FILE };
        Diagnostic::error(code, span, format!("`{path}` {}", self.reason)).with_hint(&self.hint)
    }
}

/// A place that names a file.
struct Mention {
    path: Text,
    span: Span,
    /// Where evaluation has left a note that the file is missing.
    note_span: Span,
    /// False if the path is computed, or a macro may rewrite it.
    is_certain: bool,
}

impl Mention {
    fn at(path: Text, span: Span) -> Self {
        Self { path, span, note_span: span, is_certain: true }
    }
}

/// Evaluation only notes what it lacks. This turns those notes into errors where the loader knows better.
pub(super) fn check(analysis: &mut Analysis, sources: &mut Sources, parser: &mut Parser, request: &Request) {
    let mut errors = Vec::new();
    let mut replaced_notes = HashSet::default();
    let mut reported = HashSet::default();
    for mention in mentions(analysis, sources, parser) {
        if is_url(&mention.path) {
            continue;
        }
        let Some(failure) = sources.failure(&mention.path) else { continue };
        if failure.exists || (request.reject_missing_files && mention.is_certain) {
            errors.push(failure.problem(&mention.path, mention.span));
            replaced_notes.insert(mention.note_span);
            reported.insert(mention.path);
        }
    }
    if reported.len() > MOST_MISSING_APART {
        let fold =
            |error: Diagnostic| if error.is(&codes::MISSING_FILE) { error.caused_by("missing files") } else { error };
        errors = errors.into_iter().map(fold).collect();
    }
    analysis.unreadable_files = sources.unreadable_files();
    for (path, failure) in &analysis.unreadable_files {
        analysis.missing_files.retain(|missing| missing != path);
        // No line names it: it is Jinja's source or data, or what a `TemplateURL` was taken to mean.
        if !reported.contains(path) {
            errors.extend(sources.start_of(&request.root).map(|span| failure.problem(path, span)));
        }
    }
    analysis
        .diagnostics
        .retain(|problem| !(problem.is(&codes::MISSING_FILE) && replaced_notes.contains(&problem.span)));
    analysis.diagnostics.extend(errors);
}

/// The OpenStack client reads every path before it sends anything, so unused and disabled ones count too.
fn mentions(analysis: &Analysis, sources: &mut Sources, parser: &mut Parser) -> Vec<Mention> {
    let registry = &analysis.environment.registry;
    let mut mentions = Vec::new();
    let mut pending = Vec::new();
    for (path, span) in registry.written_paths() {
        mentions.push(Mention::at(path.clone(), *span));
        pending.push(path.clone());
    }
    let mut seen = HashSet::default();
    for stack in &analysis.stacks {
        let template = &stack.template;
        let is_uploaded = stack.group.is_none() && template.version.rules().has_plugins;
        if is_uploaded && seen.insert(template.file.path.clone()) {
            add_written(template, &mut mentions, &mut pending);
        }
        add_nested(stack, &mut mentions);
    }
    while let Some(path) = pending.pop() {
        if seen.insert(path.clone())
            && let Some(file) = sources.fetch(&path)
            && let Ok(template) = parser.template(&file, Reading::in_project(Dialect::Heat))
        {
            add_written(&template, &mut mentions, &mut pending);
        }
    }
    mentions
}

fn add_written(template: &Template, mentions: &mut Vec<Mention>, nested: &mut Vec<Text>) {
    for (written, span) in &template.included_paths {
        mentions.push(Mention::at(resolve_path(&template.file.path, written).into(), *span));
    }
    for (path, span) in super::given_names::nested_paths(template) {
        nested.push(path.clone());
        mentions.push(Mention::at(path, span));
    }
}

fn add_nested(stack: &Stack, mentions: &mut Vec<Mention>) {
    for (index, (resource, state)) in stack.template.resources.values().zip(&stack.resources).enumerate() {
        let Nested::Placeholder(Placeholder::MissingFile(path)) = &state.nested else { continue };
        let mut mention = Mention::at(path.clone(), resource.type_span);
        if &*state.resolved_type == CFN_STACK_TYPE {
            let url = resource.properties().and_then(|properties| properties.get("TemplateURL"));
            mention.span = url.map_or(resource.type_span, |url| url.span);
            mention.is_certain = url.is_some_and(|url| url.constant.is_some())
                && !stack.template.expansion.has_unknown_macro()
                && crate::cdk::asset_path(&stack.template, index).is_none();
        } else if let Some(entry) = state.mapped_by.last() {
            mention.span = *entry;
        }
        mentions.push(mention);
    }
}
