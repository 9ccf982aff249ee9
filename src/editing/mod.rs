//! What an editor asks about a place in a file: hover, definitions, references, rename, fixes and completion.
//!
//! Answers are byte spans and plain text, with secrets masked.

mod completion;
mod draft;
mod fixes;
mod hover;
mod imports;
mod likelihood;
mod mention;
mod navigation;
mod nested;
mod rename;
mod vocabulary;

use std::rc::Rc;

pub use completion::{Completion, CompletionKind};
pub use hover::Hover;

use crate::analysis::{Analysis, Analyzer, Request};
use crate::eval::Stack;
use crate::source::{File, FileId, Span};
use crate::stacks::Joining;

/// A place in a file.
pub struct Caret<'a> {
    analysis: &'a Analysis,
    file: Rc<File>,
    offset: u32,
    /// The instance whose values are shown. `None` in an environment, or while the YAML is broken.
    stack: Option<Rc<Stack>>,
    /// Every distinct stack that is known, parents first.
    stacks: Vec<Rc<Stack>>,
}

impl<'a> Caret<'a> {
    /// Values come from `shown` if it is an instance of the file, and otherwise from the file's first instance.
    pub fn new(analysis: &'a Analysis, file: FileId, offset: u32, shown: Option<&Rc<Stack>>) -> Option<Self> {
        let file = analysis.files.get(file)?.clone();
        let offset = file.text.floor_char_boundary(offset as usize) as u32;
        let mut stacks = analysis.stacks.clone();
        let is_instance = |stack: &&Rc<Stack>| stack.group.is_none() && stack.template.file.id == file.id;
        let mut stack = shown.into_iter().chain(&stacks).find(is_instance).cloned();
        if stack.is_none() {
            let alone = analyze_alone(analysis, &file);
            stack = alone.root;
            stacks.extend(alone.stacks);
        }
        Some(Self { analysis, file, offset, stack, stacks })
    }

    fn touches(&self, span: Span) -> bool {
        span.file == self.file.id && span.touches(self.offset)
    }

    fn text(&self, span: Span) -> &str {
        self.analysis.files.get(span.file).map_or("", |file| file.slice(span))
    }
}

/// A template that the root does not reach still has names and values of its own.
fn analyze_alone(analysis: &Analysis, file: &File) -> Analysis {
    let mut analyzer = Analyzer::default();
    analyzer.files = analysis.files.clone();
    analyzer.joining = Joining::Never;
    analyzer.analyze(&Request { root: file.path.to_string(), ..Request::default() })
}

#[cfg(test)]
mod fixture {
    use super::*;

    /// Files as `(path, text)`, the root first. `§` marks the caret, and a path that starts with `env` is an environment.
    pub fn at<T>(files: &[(&str, &str)], ask: impl FnOnce(&Caret) -> T) -> T {
        let mut analyzer = Analyzer::default();
        analyzer.aws_catalog = crate::catalog::AwsCatalog::built_in().into();
        let mut request = Request { root: files[0].0.into(), ..Request::default() };
        let mut place = None;
        for (path, text) in files {
            let id = analyzer.files.set(path, &text.replace('§', ""));
            place = place.or(text.find('§').map(|offset| (id, offset as u32)));
            request.environments.extend(path.starts_with("env").then(|| path.to_string()));
        }
        let analysis = analyzer.analyze(&request);
        let (file, offset) = place.expect("a caret");
        ask(&Caret::new(&analysis, file, offset, None).unwrap())
    }

    /// Every file's text after the edits.
    pub fn edited(caret: &Caret, edits: &[(Span, String)]) -> Vec<String> {
        caret.analysis.files.iter().map(|file| crate::checks::edits::apply(file, edits)).collect()
    }
}
