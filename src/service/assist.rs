//! The editor's questions about the cursor's place, answered by `editing`.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::navigation::Cursor;
use super::problems::edited_files;
use super::{Place, Query, Service};
use crate::analysis::Analysis;
use crate::editing::{Caret, Hover};
use crate::source::{FileMap, Span};

fn caret<'a>(analysis: &'a Analysis, cursor: &Cursor) -> Option<Caret<'a>> {
    let (file, offset) = cursor.resolve(analysis)?;
    let instance = cursor.find_stack(analysis, &|stack| stack.group.is_none() && stack.template.file.id == file.id);
    Caret::new(analysis, file.id, offset, instance.map(|(_, stack)| stack).as_ref())
}

/// What CodeMirror shows by itself. The answers are `Hover` and `Completions` of www/src, as JSON.
#[derive(Serialize, Deserialize)]
pub enum GetPopup {
    Hover(Cursor),
    Completions(Cursor),
}

impl Query for GetPopup {
    type Answer = Option<String>;

    fn answer(self, service: &mut Service) -> Option<String> {
        let analysis = service.current();
        let (span, rows): (Span, serde_json::Value) = match self {
            Self::Hover(cursor) => {
                let Hover { span, title, subtitle, facts, description } = caret(&analysis, &cursor)?.hover()?;
                let facts = facts.into_iter().flat_map(|(label, value)| [("label", label), ("value", value)]);
                let description = ("description", description.unwrap_or_default());
                let parts = [("title", title), ("subtitle", subtitle), description].into_iter().chain(facts);
                (span, parts.filter(|(_, text)| !text.is_empty()).map(|(kind, text)| json!([kind, text])).collect())
            }
            Self::Completions(cursor) => {
                let found = caret(&analysis, &cursor)?.completions()?;
                (found.replace, json!(found.items))
            }
        };
        let Place { from, to, .. } = Place::of(&analysis, span);
        Some(json!([from, to, rows]).to_string())
    }
}

/// Each place with its line of text.
#[derive(Serialize, Deserialize)]
pub enum GetPlaces {
    Definitions(Cursor),
    References(Cursor),
}

impl Query for GetPlaces {
    type Answer = Vec<(Place, String)>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.current();
        let spans = match self {
            Self::Definitions(cursor) => caret(&analysis, &cursor).map(|caret| caret.definitions()),
            Self::References(cursor) => caret(&analysis, &cursor).map(|caret| caret.references()),
        };
        let with_line = |span: Span| (Place::of(&analysis, span), excerpt(&analysis, span).unwrap_or_default());
        spans.into_iter().flatten().map(with_line).collect()
    }
}

/// The line around a span.
fn excerpt(analysis: &Analysis, span: Span) -> Option<String> {
    const REACH: usize = 80;
    let blanked = analysis.secrets.blank(analysis.files.get(span.file)?);
    let start = span.start as usize;
    Some(blanked.excerpt(start..start, REACH).0.trim().into())
}

/// The name that renaming here would change.
#[derive(Serialize, Deserialize)]
pub struct GetName(pub Cursor);

impl Query for GetName {
    type Answer = Option<String>;

    fn answer(self, service: &mut Service) -> Option<String> {
        Some(caret(&service.current(), &self.0)?.name()?.1)
    }
}

/// Each fix on offer at the cursor: its title, and the files as it leaves them.
#[derive(Serialize, Deserialize)]
pub struct GetFixes(pub Cursor);

impl Query for GetFixes {
    type Answer = Vec<(String, FileMap)>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let fixes = caret(&service.current(), &self.0).map(|caret| caret.fixes()).unwrap_or_default();
        fixes
            .into_iter()
            .filter_map(|fix| Some((fix.title, edited_files(&service.current(), &fix.edits).ok()?)))
            .collect()
    }
}
