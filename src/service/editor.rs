//! What an editor of files on disk asks beyond the page's. It cannot open a rendered file, so places are in the sources.

use super::navigation::Cursor;
use super::renaming::RenameItem;
use super::{Place, Query, Review, Service};
use crate::analysis::{Analysis, Analyzer};
use crate::dialect::Function;
use crate::eval::Stack;
use crate::explain::truth_text;
use crate::source::{HashSet, IndexMap, Span, Text, TextPosition};
use crate::template::{Expr, Field, Item};
use crate::trace::{Kind, Selection};
use crate::value::Truth;

impl Service {
    /// For an analyzer that has its own loader, catalogues and renderer.
    pub(crate) fn of(analyzer: Analyzer) -> Self {
        let mut service = Self::default();
        service.addons.catalog = analyzer.catalog.clone();
        service.addons.aws_catalog = analyzer.aws_catalog.clone();
        service.analyzer = analyzer;
        service
    }

    pub(crate) fn set_review(&mut self, review: Review) {
        self.review = Some(review);
    }

    /// For a cursor in a Jinja source, the first place that it is rendered to. Any other stays.
    pub(crate) fn rendered_cursor(&self, cursor: &Cursor) -> Cursor {
        let analysis = &self.current;
        match cursor.resolve(analysis).and_then(|(file, offset)| analysis.destination(file.id, offset)) {
            Some((file, offset)) => {
                Cursor { path: file.path.clone(), position: file.text_position(offset), near: cursor.near.clone() }
            }
            None => cursor.clone(),
        }
    }

    /// For a place in a rendered file, where it is written. Any other stays.
    pub(crate) fn written_place(&self, place: Place) -> Place {
        let Some(file) = self.current.files.find(&place.path) else { return place };
        let span =
            Span { file: file.id, start: file.byte_offset(place.range.start), end: file.byte_offset(place.range.end) };
        Place::of(&self.current, self.current.origin(span))
    }

    /// Whether the file is, or renders to, a template of the stack.
    pub(crate) fn evaluates(&self, path: &str) -> bool {
        instances(&self.current, path).next().is_some()
    }
}

fn instances<'a>(analysis: &'a Analysis, path: &'a str) -> impl Iterator<Item = &'a Stack> {
    let is_instance = move |stack: &&Stack| {
        let file = &stack.template.file;
        let source = analysis.renderings.get(&file.id).map_or(file, |rendering| &rendering.source);
        stack.group.is_none() && *source.path == *path
    };
    analysis.stacks.iter().map(|stack| &**stack).filter(is_instance)
}

/// The new text for a place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edit {
    pub place: Place,
    pub text: String,
}

impl Edit {
    fn all(analysis: &Analysis, edits: &[(Span, String)]) -> Result<Vec<Self>, String> {
        let edits = analysis.edits_at_origin(edits).ok_or(super::problems::COMPUTED_BY_JINJA)?;
        Ok(edits.into_iter().map(|(span, text)| Self { place: Place::of(analysis, span), text }).collect())
    }
}

/// Each fix on offer at the cursor, with its title.
pub(crate) struct GetFixEdits(pub Cursor);

impl Query for GetFixEdits {
    type Answer = Vec<(String, Vec<Edit>)>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.current();
        let fixes = super::assist::caret(&analysis, &self.0).map(|caret| caret.fixes()).unwrap_or_default();
        fixes.into_iter().filter_map(|fix| Some((fix.title, Edit::all(&analysis, &fix.edits).ok()?))).collect()
    }
}

/// The same as [`RenameItem`], as edits.
pub(crate) struct GetRenameEdits(pub RenameItem);

pub(crate) struct RenameEdits {
    pub edits: Vec<Edit>,
    /// The files that may mean the same name, and are left alone.
    pub unchanged: Vec<Text>,
    /// Whether the deployment itself can give it a value.
    pub is_root_parameter: bool,
}

impl Query for GetRenameEdits {
    type Answer = Result<RenameEdits, String>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let plan = self.0.plan(service)?;
        Ok(RenameEdits {
            edits: Edit::all(&plan.analysis, &plan.changes)?,
            unchanged: plan.unchanged,
            is_root_parameter: plan.old.kind == Kind::Parameter && plan.old.stack.is_empty(),
        })
    }
}

/// The name at the cursor.
pub(crate) struct GetNamed(pub Cursor);

pub(crate) struct Named {
    pub name: String,
    pub here: Place,
    pub declaration: Place,
}

impl Query for GetNamed {
    type Answer = Option<Named>;

    fn answer(self, service: &mut Service) -> Option<Named> {
        let analysis = service.current();
        let caret = super::assist::caret(&analysis, &self.0)?;
        let (span, name) = caret.name()?;
        let (stack, item) = caret.item()?;
        let place = |span| Place::of(&analysis, analysis.origin(span));
        Some(Named { name, here: place(span), declaration: place(stack.template.declaration(item).name_span) })
    }
}

/// What the file at this path declares or, without one, what all the stack's templates do.
pub(crate) struct GetSymbols(pub Option<Text>);

pub(crate) struct Symbol {
    pub name: Text,
    pub kind: Kind,
    /// Its type, if it has one.
    pub detail: String,
    pub name_place: Place,
    pub place: Place,
}

impl Query for GetSymbols {
    type Answer = Vec<Symbol>;

    fn answer(self, service: &mut Service) -> Vec<Symbol> {
        let analysis = service.current();
        let stacks: Vec<&Stack> = match &self.0 {
            Some(path) => instances(&analysis, path).collect(),
            None => analysis.stacks.iter().map(|stack| &**stack).filter(|stack| stack.group.is_none()).collect(),
        };
        let mut symbols = Vec::new();
        // A template has many instances, and a Jinja loop renders one place many times.
        let mut seen = HashSet::default();
        for template in stacks.iter().map(|stack| &stack.template) {
            for item in template.items().filter(|item| !template.is_generated(*item)) {
                let declaration = template.declaration(item);
                let name_span = analysis.origin(declaration.name_span);
                let Some(selection) = Selection::of(&[], template, item) else { continue };
                if declaration.name.trim().is_empty() || !seen.insert(name_span) {
                    continue;
                }
                let detail = match item {
                    Item::Parameter(index) => template.parameters[index].type_name.to_string(),
                    Item::Resource(index) => template.resources[index].type_name.to_string(),
                    _ => String::new(),
                };
                let whole = analysis.origin(declaration.span);
                symbols.push(Symbol {
                    name: declaration.name.clone(),
                    kind: selection.kind,
                    detail,
                    name_place: Place::of(&analysis, name_span),
                    place: Place::of(&analysis, if whole.contains(name_span) { whole } else { name_span }),
                });
            }
        }
        symbols.retain(|symbol| self.0.as_ref().is_none_or(|path| *path == symbol.place.path));
        symbols
    }
}

/// The value of each condition in the file at this path, and where to show it.
pub(crate) struct GetVerdicts(pub Text);

impl Query for GetVerdicts {
    type Answer = Vec<(TextPosition, &'static str)>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.current();
        let Some(file) = analysis.files.find(&self.0) else { return Vec::new() };
        let mut verdicts: IndexMap<u32, &'static str> = IndexMap::default();
        for stack in instances(&analysis, &self.0) {
            for (span, truth) in conditions(stack) {
                // What SAM writes itself stands nowhere.
                let written = analysis.origin(span);
                if span.range().is_empty() || written.file != file.id {
                    continue;
                }
                // After the first line of a condition that has several.
                let first_line = file.slice(written).lines().next().unwrap_or_default().trim_end();
                let verdict = verdicts.entry(written.start + first_line.len() as u32).or_insert(truth_text(truth));
                if *verdict != truth_text(truth) {
                    *verdict = "varies";
                }
            }
        }
        verdicts.into_iter().map(|(offset, verdict)| (file.text_position(offset), verdict)).collect()
    }
}

/// Those that are declared, that turn something on, and that choose a branch.
fn conditions(stack: &Stack) -> Vec<(Span, Truth)> {
    let template = &stack.template;
    let mut found = Vec::new();
    for (condition, state) in template.conditions.values().zip(&stack.conditions) {
        found.push((condition.declaration.span, state.value));
    }
    let mut add = |condition: &Expr| found.push((condition.span, stack.truth(condition)));
    for (field, expr) in template.items().flat_map(|item| template.fields(item)) {
        if field == Field::Condition {
            add(expr);
        }
        expr.walk(&mut |expr| {
            if let Some(call) = expr.as_call().filter(|call| call.function == Function::If && call.fault.is_none())
                && let Some(condition) = call.operands().first()
            {
                add(condition);
            }
        });
    }
    found
}
