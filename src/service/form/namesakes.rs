//! The parameters of nested stacks that share a name and a value, and so a row among the form's search results.

use std::rc::Rc;

use super::Field;
use crate::analysis::Analysis;
use crate::eval::{Origin, Stack};
use crate::scene::text::count;
use crate::source::{FileId, HashSet};
use crate::trace::{Kind, Selection};

pub(super) struct Namesakes {
    /// The nearest stack that declares one, and its index there.
    path: Vec<String>,
    stack: Rc<Stack>,
    index: usize,
    templates: HashSet<FileId>,
}

impl Namesakes {
    pub fn new(path: Vec<String>, stack: Rc<Stack>, index: usize) -> Self {
        Self { templates: HashSet::from_iter([stack.template.file.id]), path, stack, index }
    }

    pub fn add(&mut self, stack: &Stack) {
        self.templates.insert(stack.template.file.id);
    }

    pub fn field(&self, analysis: &Analysis) -> Field {
        let mut field = Field::of(analysis, &self.path, &self.stack, self.index);
        let file = &self.stack.template.file.path;
        field.place = match self.templates.len() - 1 {
            0 => format!("In `{file}`."),
            others => format!("In `{file}` and {}.", count(others, "other template")),
        };
        let settings = &self.stack.parameters[self.index].settings;
        let is_passed = settings.first().is_some_and(|setting| setting.origin == Origin::Property);
        let is_in_root = analysis.root.as_ref().is_some_and(|root| root.template.parameters.contains_key(&*field.name));
        if !is_passed && !is_in_root {
            field.shared = Some(Selection::new(Kind::Parameter, &*field.name));
        }
        field
    }
}
