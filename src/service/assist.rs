//! An editor's questions about the cursor's place, answered by `editing`.

use serde::{Deserialize, Serialize};

use super::navigation::Cursor;
use super::problems::edited_files;
use super::{Place, Query, Service};
use crate::analysis::Analysis;
use crate::editing::{Caret, Completion};
use crate::source::{FileMap, Span, TextRange};

pub(super) fn caret<'a>(analysis: &'a Analysis, cursor: &Cursor) -> Option<Caret<'a>> {
    let (file, offset) = cursor.resolve(analysis)?;
    let instance = cursor.find_stack(analysis, &|stack| stack.group.is_none() && stack.template.file.id == file.id);
    Caret::new(analysis, file.id, offset, instance.map(|(_, stack)| stack).as_ref())
}

#[derive(Serialize, Deserialize)]
pub struct GetHover(pub Cursor);

#[derive(Debug, Serialize)]
pub struct Hover {
    pub range: TextRange,
    pub title: String,
    /// What kind of thing it is.
    pub subtitle: String,
    pub description: Option<String>,
    pub facts: Vec<Fact>,
    /// The address of the official reference.
    pub reference: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Fact {
    pub label: String,
    pub value: String,
}

impl Query for GetHover {
    type Answer = Option<Hover>;

    fn answer(self, service: &mut Service) -> Option<Hover> {
        let analysis = service.current();
        let hover = caret(&analysis, &self.0)?.hover()?;
        Some(Hover {
            range: Place::of(&analysis, hover.span).range,
            title: hover.title,
            subtitle: hover.subtitle,
            description: hover.description,
            reference: hover.reference,
            facts: hover.facts.into_iter().map(|(label, value)| Fact { label, value }).collect(),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetCompletions(pub Cursor);

#[derive(Debug, Serialize)]
pub struct Completions {
    /// The word around the cursor, which an item replaces.
    pub range: TextRange,
    pub items: Vec<Completion>,
}

impl Query for GetCompletions {
    type Answer = Option<Completions>;

    fn answer(self, service: &mut Service) -> Option<Completions> {
        let analysis = service.current();
        let found = caret(&analysis, &self.0)?.completions()?;
        Some(Completions { range: Place::of(&analysis, found.replace).range, items: found.items })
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
        let analysis = service.current();
        let fixes = caret(&analysis, &self.0).map(|caret| caret.fixes()).unwrap_or_default();
        fixes.into_iter().filter_map(|fix| Some((fix.title, edited_files(&analysis, &fix.edits).ok()?))).collect()
    }
}
