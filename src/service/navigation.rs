//! Between places in the text and the things in a template.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Query, Service};
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::source::{File, Span, Text, TextPosition, TextRange};
use crate::template::Item;
use crate::trace::{Selection, distinct_stacks};

/// A span as editors count it, with the line and column that people read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub path: Text,
    pub range: TextRange,
    pub line: u32,
    pub column: u32,
}

impl Place {
    /// The path is empty if the file is gone.
    pub fn of(analysis: &Analysis, span: Span) -> Self {
        let Some(file) = analysis.files.get(span.file) else { return Self::default() };
        let position = file.position(span.start);
        Self { path: file.path.clone(), range: file.text_range(span), line: position.line, column: position.column }
    }

    /// `None` if the file is gone.
    pub fn existing(analysis: &Analysis, span: Span) -> Option<Self> {
        analysis.files.get(span.file)?;
        Some(Self::of(analysis, span))
    }
}

/// A cursor in an editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    pub path: Text,
    pub position: TextPosition,
    /// The stack that the user is in, which decides whose values a template used many times shows.
    pub near: Vec<String>,
}

impl Cursor {
    /// The file, and the offset in bytes.
    pub fn resolve(&self, analysis: &Analysis) -> Option<(Rc<File>, u32)> {
        let file = analysis.files.find(&self.path)?;
        Some((file.clone(), file.byte_offset(self.position)))
    }

    /// The nearest stack that passes `test`, with its path.
    pub fn find_stack(&self, analysis: &Analysis, test: &dyn Fn(&Stack) -> bool) -> Option<(Vec<String>, Rc<Stack>)> {
        for start in [&self.near[..], &[]] {
            let mut below = analysis.stack_at(start).into_iter().flat_map(distinct_stacks);
            if let Some((path, stack)) = below.find(|(_, stack)| test(stack)) {
                return Some(([start, &path].concat(), stack.clone()));
            }
        }
        None
    }
}

/// Where a span from another answer is.
#[derive(Serialize, Deserialize)]
pub struct Locate(pub Span);

impl Query for Locate {
    type Answer = Option<Place>;

    fn answer(self, service: &mut Service) -> Option<Place> {
        Place::existing(&service.shown(), self.0)
    }
}

/// Where something is declared.
#[derive(Serialize, Deserialize)]
pub struct LocateSelection(pub Selection);

impl Query for LocateSelection {
    type Answer = Option<Place>;

    fn answer(self, service: &mut Service) -> Option<Place> {
        let analysis = service.shown();
        Place::existing(&analysis, self.0.span(&analysis)?)
    }
}

/// What the cursor is in: a declaration or, in an environment, a parameter's value.
#[derive(Serialize, Deserialize)]
pub struct SelectionAt(pub Cursor);

impl Query for SelectionAt {
    /// `None` while the text cannot be read, when the selection should stay as it is.
    type Answer = Option<Option<Selection>>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.current();
        if analysis.root.is_none() || service.is_stale() {
            return None;
        }
        let (file, offset) = self.0.resolve(&analysis)?;
        let (file, offset) = analysis.destination(file.id, offset).unwrap_or((file, offset));
        let declares = |stack: &Stack| stack.group.is_none() && stack.template.file.id == file.id;
        if let Some((path, stack)) = self.0.find_stack(&analysis, &declares) {
            let item = stack.template.items().find(|item| stack.template.declaration(*item).span.touches(offset));
            return Some(item.and_then(|item| Selection::of(&path, &stack.template, item)));
        }
        Some(parameter_set_at(&file, offset).and_then(|name| {
            let (path, stack) = self.0.find_stack(&analysis, &|stack| stack.template.parameters.contains_key(&name))?;
            Selection::of(&path, &stack.template, Item::Parameter(stack.template.parameters.get_index_of(&name)?))
        }))
    }
}

fn parameter_set_at(environment: &File, offset: u32) -> Option<Text> {
    let root = crate::yaml::parse(environment.id, &environment.text).root?;
    let sections = ["parameters", "parameter_defaults"].into_iter().filter_map(|section| root.get(section));
    let entry = sections.flat_map(|section| section.entries()).find(|entry| entry.span().touches(offset))?;
    Some(entry.key.clone())
}
