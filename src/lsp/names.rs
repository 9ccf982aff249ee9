//! References and renaming. A template may have parents in several deployments, so each of them is asked.

use lsp_types as lsp;

use super::convert;
use super::project::Project;
use super::session::Session;
use super::workspace::Workspace;
use crate::checks::edits::scalar;
use crate::jinja;
use crate::service::assist::GetPlaces;
use crate::service::editor::{Edit, GetNamed, GetRenameEdits, Named};
use crate::service::navigation::Cursor;
use crate::service::renaming::{RenameItem, remark};
use crate::service::{Place, Query};
use crate::source::{HashSet, Text, TextPosition, file_name};

fn named(project: &mut Project, path: &Text, position: lsp::Position) -> Option<Named> {
    let session = project.session(path)?;
    GetNamed(cursor(session, path, convert::text_position(position))).answer(&mut session.service)
}

fn cursor(session: &Session, path: &Text, position: TextPosition) -> Cursor {
    session.service.rendered_cursor(&session.cursor(path, position))
}

pub fn references(workspace: &mut Workspace, params: lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
    let at = params.text_document_position;
    let (project, path) = workspace.find(&at.text_document.uri)?;
    let Named { declaration, .. } = named(project, &path, at.position)?;
    let mut places = Vec::new();
    let mut ask = |session: &mut Session, path: &Text, position: TextPosition| {
        let found = GetPlaces::References(cursor(session, path, position)).answer(&mut session.service);
        places.extend(found.into_iter().map(|(place, _)| session.service.written_place(place)));
    };
    // A setting in an environment may mean a parameter of several templates.
    ask(project.session(&path)?, &path, convert::text_position(at.position));
    if project.deployment_names(&declaration.path).len() > 1 {
        for mut session in project.all_sessions(&declaration.path, &[]) {
            ask(&mut session, &declaration.path, declaration.range.start);
        }
    }
    places.retain(|place| params.context.include_declaration || *place != declaration);
    Some(locations(project, places))
}

pub fn prepare_rename(
    workspace: &mut Workspace,
    at: lsp::TextDocumentPositionParams,
) -> Option<lsp::PrepareRenameResponse> {
    let (project, path) = workspace.find(&at.text_document.uri)?;
    let Named { name, here, .. } = named(project, &path, at.position)?;
    Some(lsp::PrepareRenameResponse::RangeWithPlaceholder { range: convert::range(here.range), placeholder: name })
}

pub struct Renaming {
    pub edit: lsp::WorkspaceEdit,
    /// A sentence on the files that may mean the same name, and are left alone.
    pub remark: Option<String>,
}

/// If one deployment refuses, nothing is renamed.
pub fn rename(workspace: &mut Workspace, params: lsp::RenameParams) -> Result<Renaming, String> {
    const NO_NAME: &str = "There is no name to rename here.";
    let at = params.text_document_position;
    let (project, path) = workspace.find(&at.text_document.uri).ok_or(NO_NAME)?;
    if project.catch_up() {
        project.analyze();
    }
    let Named { name, declaration, .. } = named(project, &path, at.position).ok_or(NO_NAME)?;
    let mut edits: Vec<Edit> = Vec::new();
    let mut unchanged = Vec::new();
    for mut session in project.all_sessions(&declaration.path, &[&name, file_name(&declaration.path)]) {
        let analysis = session.service.current();
        // Its mentions would be missed.
        if let Some(problem) = analysis.diagnostics.iter().find(|problem| problem.is_error() && problem.stops_reading())
            && analysis.files.get(problem.span.file).is_some_and(|file| file.text.contains(&name))
        {
            let place = Place::of(&analysis, problem.span);
            return Err(format!("Mend line {} of `{}` first: the file cannot be read.", place.line, place.path));
        }
        let query = RenameItem(cursor(&session, &declaration.path, declaration.range.start), params.new_name.clone());
        let found = GetRenameEdits(query).answer(&mut session.service)?;
        edits.extend(found.edits);
        if found.is_root_parameter
            && let Some(place) = project.setting(&session.deployment, &name)
        {
            edits.push(Edit { place, text: scalar(&params.new_name) });
        }
        unchanged.extend(found.unchanged);
    }
    if edits.is_empty() && name != params.new_name {
        return Err(format!("`{name}` is declared in `{}`, which is not checked.", declaration.path));
    }
    let mut seen = HashSet::default();
    edits.retain(|Edit { place, .. }| seen.insert((place.path.clone(), place.line, place.column)));
    unchanged.retain(|path| edits.iter().all(|edit| edit.place.path != *path));
    // A branch that Jinja does not render has no mentions.
    for path in edits.iter().map(|edit| &edit.place.path).filter(|path| jinja::is_source(path)) {
        let text = project.text(path).unwrap_or_default();
        let words = text.split(|character: char| !character.is_alphanumeric() && !"_-".contains(character));
        if words.filter(|word| *word == name).count() > edits.iter().filter(|edit| edit.place.path == *path).count() {
            unchanged.push(path.clone());
        }
    }
    unchanged.sort_unstable();
    unchanged.dedup();
    Ok(Renaming { remark: remark(&name, &unchanged), edit: workspace_edit(project, edits) })
}

/// Each once: deployments share files, and a Jinja loop renders one place many times.
pub fn locations(project: &Project, mut places: Vec<Place>) -> Vec<lsp::Location> {
    let mut seen = HashSet::default();
    places.retain(|place| seen.insert((place.path.clone(), place.line, place.column)));
    places.iter().filter_map(|place| project.location(place)).collect()
}

pub fn workspace_edit(project: &Project, edits: Vec<Edit>) -> lsp::WorkspaceEdit {
    let mut whole = lsp::WorkspaceEdit::default();
    for edit in edits {
        if let Some(lsp::Location { uri, range }) = project.location(&edit.place) {
            whole.changes.get_or_insert_default().entry(uri).or_default().push(lsp::TextEdit::new(range, edit.text));
        }
    }
    whole
}
