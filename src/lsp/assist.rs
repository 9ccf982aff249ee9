//! The requests that one deployment answers.

use lsp_types as lsp;

use super::workspace::Workspace;
use super::{convert, hover, names};
use crate::editing::{Completion, CompletionKind};
use crate::explain::FROM_USER;
use crate::project::PROJECT_FILE;
use crate::repository::Standing;
use crate::service::assist::{Fact, GetCompletions, GetHover, GetPlaces};
use crate::service::editor::{GetFixEdits, GetSymbols, GetVerdicts};
use crate::service::{Place, Query};
use crate::source::HashSet;
use crate::trace::Kind;

const MOST_SYMBOLS: usize = 500;

pub fn hover(workspace: &mut Workspace, params: lsp::HoverParams) -> Option<lsp::Hover> {
    let at = params.text_document_position_params;
    let (project, path) = workspace.find(&at.text_document.uri)?;
    let has_several = project.deployment_names(&path).len() > 1;
    let session = project.session(&path)?;
    let cursor = session.service.rendered_cursor(&session.cursor(&path, convert::text_position(at.position)));
    let mut found = GetHover(cursor.clone()).answer(&mut session.service)?;
    for fact in found.facts.iter_mut().filter(|fact| fact.value == FROM_USER) {
        fact.value = if session.standing == Standing::Part { "its parent" } else { PROJECT_FILE }.into();
    }
    if has_several && !found.facts.is_empty() {
        found.facts.push(Fact { label: "Deployment".into(), value: session.deployment.name.clone() });
    }
    let place = session.service.written_place(Place { path: cursor.path, range: found.range, ..Place::default() });
    let contents = lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: hover::markdown(&found) };
    Some(lsp::Hover {
        contents: lsp::HoverContents::Markup(contents),
        range: (place.path == path).then(|| convert::range(place.range)),
    })
}

pub fn completion(
    workspace: &mut Workspace,
    params: lsp::CompletionParams,
    has_snippets: bool,
) -> Option<lsp::CompletionResponse> {
    let at = params.text_document_position;
    let (project, path) = workspace.find(&at.text_document.uri)?;
    let session = project.session(&path)?;
    let cursor = session.cursor(&path, convert::text_position(at.position));
    let rendered = session.service.rendered_cursor(&cursor);
    let found = GetCompletions(rendered.clone()).answer(&mut session.service)?;
    let written = session.service.written_place(Place { path: rendered.path, range: found.range, ..Place::default() });
    let width =
        |range: lsp::Range| (range.start.line == range.end.line).then(|| range.end.character - range.start.character);
    let range = convert::range(written.range);
    // Jinja computes a part of the word.
    if written.path != path || width(range) != width(convert::range(found.range)) {
        return None;
    }
    let items =
        found.items.into_iter().enumerate().map(|(rank, item)| completion_item(item, rank, range, has_snippets));
    Some(lsp::CompletionResponse::Array(items.collect()))
}

fn completion_item(item: Completion, rank: usize, range: lsp::Range, has_snippets: bool) -> lsp::CompletionItem {
    use lsp::CompletionItemKind as Icon;
    let is_snippet = has_snippets && !item.closer.is_empty();
    let literal = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let new_text = if is_snippet {
        format!("{}$0{}", literal(&item.insert), literal(item.closer))
    } else {
        item.insert + item.closer
    };
    lsp::CompletionItem {
        label: item.label,
        kind: Some(match item.kind {
            CompletionKind::Parameter => Icon::VARIABLE,
            CompletionKind::Resource => Icon::STRUCT,
            CompletionKind::Condition => Icon::OPERATOR,
            CompletionKind::Function => Icon::FUNCTION,
            CompletionKind::Type => Icon::CLASS,
            CompletionKind::Property => Icon::PROPERTY,
            CompletionKind::Attribute => Icon::FIELD,
            CompletionKind::Keyword => Icon::KEYWORD,
            CompletionKind::Value => Icon::VALUE,
        }),
        detail: (!item.detail.is_empty()).then_some(item.detail),
        sort_text: Some(format!("{rank:05}")),
        insert_text_format: is_snippet.then_some(lsp::InsertTextFormat::SNIPPET),
        text_edit: Some(lsp::CompletionTextEdit::Edit(lsp::TextEdit { range, new_text })),
        ..Default::default()
    }
}

pub fn definition(workspace: &mut Workspace, params: lsp::GotoDefinitionParams) -> Option<lsp::GotoDefinitionResponse> {
    let at = params.text_document_position_params;
    let (project, path) = workspace.find(&at.text_document.uri)?;
    let session = project.session(&path)?;
    let cursor = session.service.rendered_cursor(&session.cursor(&path, convert::text_position(at.position)));
    let found = GetPlaces::Definitions(cursor).answer(&mut session.service);
    let places = Vec::from_iter(found.into_iter().map(|(place, _)| session.service.written_place(place)));
    Some(lsp::GotoDefinitionResponse::Array(names::locations(project, places)))
}

pub fn fixes(workspace: &mut Workspace, params: lsp::CodeActionParams) -> Option<lsp::CodeActionResponse> {
    let (project, path) = workspace.find(&params.text_document.uri)?;
    // The problem may be one that only another deployment has.
    let mut fixes = Vec::new();
    for session in &mut project.sessions {
        let cursor = session.cursor(&path, convert::text_position(params.range.start));
        let analysis = session.service.current();
        let file = analysis.files.find(&path).map(|file| file.id);
        if analysis.diagnostics.iter().any(|problem| Some(problem.span.file) == file) {
            fixes.extend(GetFixEdits(cursor).answer(&mut session.service));
        }
    }
    let mut titles = HashSet::default();
    fixes.retain(|(title, _)| titles.insert(title.clone()));
    let action = |(title, edits)| {
        lsp::CodeActionOrCommand::CodeAction(lsp::CodeAction {
            title,
            kind: Some(lsp::CodeActionKind::QUICKFIX),
            edit: Some(names::workspace_edit(project, edits)),
            ..Default::default()
        })
    };
    Some(fixes.into_iter().map(action).collect())
}

pub fn inlay_hints(workspace: &mut Workspace, params: lsp::InlayHintParams) -> Option<Vec<lsp::InlayHint>> {
    let (project, path) = workspace.find(&params.text_document.uri)?;
    let mut hints = Vec::new();
    for (position, verdict) in GetVerdicts(path.clone()).answer(&mut project.session(&path)?.service) {
        if (params.range.start.line..=params.range.end.line).contains(&position.line) {
            hints.push(lsp::InlayHint {
                position: convert::position(position),
                label: lsp::InlayHintLabel::String(verdict.into()),
                kind: None,
                text_edits: None,
                tooltip: None,
                padding_left: Some(true),
                padding_right: None,
                data: None,
            });
        }
    }
    hints.sort_by_key(|hint| hint.position);
    Some(hints)
}

fn symbol_kind(kind: Kind) -> lsp::SymbolKind {
    match kind {
        Kind::Parameter => lsp::SymbolKind::VARIABLE,
        Kind::Condition => lsp::SymbolKind::BOOLEAN,
        Kind::Output => lsp::SymbolKind::FIELD,
        _ => lsp::SymbolKind::STRUCT,
    }
}

#[expect(deprecated, reason = "the struct cannot be made without its old field")]
pub fn symbols(workspace: &mut Workspace, params: lsp::DocumentSymbolParams) -> Option<lsp::DocumentSymbolResponse> {
    let (project, path) = workspace.find(&params.text_document.uri)?;
    let found = GetSymbols(Some(path.clone())).answer(&mut project.session(&path)?.service);
    let symbols = found.into_iter().map(|symbol| lsp::DocumentSymbol {
        name: symbol.name.to_string(),
        detail: (!symbol.detail.is_empty()).then_some(symbol.detail),
        kind: symbol_kind(symbol.kind),
        tags: None,
        deprecated: None,
        range: convert::range(symbol.place.range),
        selection_range: convert::range(symbol.name_place.range),
        children: None,
    });
    Some(lsp::DocumentSymbolResponse::Nested(symbols.collect()))
}

/// Those of the deployments that the open files belong to.
pub fn workspace_symbols(
    workspace: &mut Workspace,
    params: lsp::WorkspaceSymbolParams,
) -> Option<lsp::WorkspaceSymbolResponse> {
    let query = params.query.to_lowercase();
    let mut symbols = Vec::new();
    for project in &mut workspace.projects {
        let sessions = project.sessions.iter_mut();
        let all = Vec::from_iter(sessions.flat_map(|session| GetSymbols(None).answer(&mut session.service)));
        let mut seen = HashSet::default();
        for symbol in all.into_iter().filter(|symbol| symbol.name.to_lowercase().contains(&query)) {
            let place = &symbol.name_place;
            if seen.insert((place.path.clone(), place.line, place.column))
                && let Some(location) = project.location(place)
            {
                symbols.push(lsp::WorkspaceSymbol {
                    name: symbol.name.to_string(),
                    kind: symbol_kind(symbol.kind),
                    tags: None,
                    container_name: None,
                    location: lsp::OneOf::Left(location),
                    data: None,
                });
            }
        }
    }
    symbols.sort_by_key(|symbol| symbol.name.len());
    symbols.truncate(MOST_SYMBOLS);
    Some(lsp::WorkspaceSymbolResponse::Nested(symbols))
}
