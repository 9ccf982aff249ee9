//! What pasted text turned out to be.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::changes::{Role, Row};
use super::workspace::import::safe_path;
use super::{Query, Service};
use crate::analysis::{Analyzer, Request};
use crate::diagnostic::codes;
use crate::paste::{self, Edit, Patch};
use crate::scene::Change;
use crate::source::{File, FileMap, Span, Text};

const MOST_ROWS: usize = 300;

/// What was left out when this file was read, if anything.
#[derive(Serialize, Deserialize)]
pub struct GetCleanText(pub Text);

impl Query for GetCleanText {
    /// The clutter in words, and the text without it.
    type Answer = Option<(String, String)>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.current();
        let file = analysis.files.find(&self.0)?;
        let mut problems = analysis.diagnostics.iter().filter(|problem| problem.span.file == file.id);
        problems.find_map(paste::clean_up).map(|(clutter, text)| (clutter.into(), text.into()))
    }
}

/// Asks whether some text is clearly of no use here.
#[derive(Serialize, Deserialize)]
pub struct IsStray(pub Text);

impl Query for IsStray {
    /// Why, in a sentence or two. `None` for what may be a template, an environment or a diff, however broken.
    type Answer = Option<String>;

    fn answer(self, _: &mut Service) -> Self::Answer {
        const PATH: &str = "text.yaml";
        if self.0.trim().is_empty() {
            return Some("That file is empty.".to_owned());
        }
        let mut analyzer = Analyzer::default();
        analyzer.files.set(PATH, &self.0);
        let analysis = analyzer.analyze(&Request { root: PATH.into(), ..Request::default() });
        let problem = analysis.diagnostics.iter().find(|problem| problem.is_error())?;
        if analysis.root.is_some() || problem.is(&codes::DIFF) {
            return None;
        }
        let mut why = "That is neither a template nor a log that heatscope can read.".to_owned();
        if problem.is(&codes::NOT_A_TEMPLATE) && problem.message.ends_with(", not a template") {
            why = format!("{}.", problem.message);
        }
        Some(why)
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetReading;

/// How the root was read.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// What was left out, in words; empty if nothing was.
    pub clutter: String,
    pub is_outline: bool,
    pub diff: Option<LoneDiff>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct LoneDiff {
    pub message: String,
    pub hint: String,
    pub can_apply: bool,
    pub rows: Vec<Row>,
    pub remark: Option<String>,
}

impl LoneDiff {
    fn of(file: &File) -> Option<Self> {
        let patch = Patch::read(&file.text)?;
        let (message, hint) = patch.explanation();
        let summary = patch.summary();
        let mut rows = Vec::new();
        for (heading, mentions) in summary.groups() {
            rows.push(Row::new(Role::Heading, &format!("It {heading}")));
            for mention in mentions.iter().take(MOST_ROWS) {
                let change = match mention.edit {
                    Edit::Adds => Change::Added,
                    Edit::Removes => Change::Removed,
                    Edit::Touches => Change::Changed,
                };
                let span = Some(Span::new(file.id, mention.range.clone()));
                rows.push(Row { span, ..Row::new(Role::Thing(change), mention.name) });
            }
        }
        Some(Self { message, hint, can_apply: patch.damage().is_none(), rows, remark: summary.remark() })
    }
}

impl Query for GetReading {
    type Answer = Reading;

    fn answer(self, service: &mut Service) -> Reading {
        let analysis = service.current();
        let Some(file) = analysis.files.find(&service.request().root) else { return Reading::default() };
        let mut problems = analysis.diagnostics.iter().filter(|problem| problem.span.file == file.id);
        let is_diff = problems.clone().any(|problem| problem.is(&codes::DIFF));
        let diff = if is_diff { LoneDiff::of(file) } else { None };
        let clutter = problems.find_map(paste::clean_up).map_or("", |(clutter, _)| clutter).into();
        Reading { clutter, is_outline: analysis.root.as_ref().is_some_and(|root| root.template.is_outline), diff }
    }
}

#[derive(Serialize, Deserialize)]
pub struct ApplyDiff {
    pub diff: Text,
    pub files: Rc<FileMap>,
    /// The file that a diff is for if it names no other.
    pub open: String,
    /// Whether a damaged diff is answered as if it were none.
    pub only_if_whole: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Patched {
    /// The other version, whole.
    pub files: Rc<FileMap>,
    /// Whether that is the older one.
    pub is_reversed: bool,
    /// A sentence on what was done.
    pub notice: String,
}

impl Query for ApplyDiff {
    /// `None` if the text is no diff.
    type Answer = Option<Result<Patched, String>>;

    fn answer(self, _: &mut Service) -> Self::Answer {
        let text_of = |path: &str| self.files.get(path).map(|text| text.to_string());
        let patch = Patch::read(&self.diff).filter(|patch| !self.only_if_whole || patch.damage().is_none())?;
        Some(patch.apply(&self.open, &text_of).map(|applied| {
            let paths = paste::named(&Vec::from_iter(applied.files.iter().map(|(path, _)| path.clone())));
            let mut notice = if applied.is_reversed {
                format!("The diff's changes are in {paths} already, so the version before it was worked out.")
            } else {
                format!("Applied the diff to {paths}.")
            };
            let mut files = FileMap::clone(&self.files);
            let mut skipped = applied.skipped;
            for (path, text) in applied.files {
                let Some(text) = text else {
                    files.remove(path.as_str());
                    continue;
                };
                if safe_path(&path).is_some() || files.contains_key(path.as_str()) {
                    files.insert(path.into(), text.into());
                } else {
                    skipped.push(path);
                }
            }
            if !skipped.is_empty() {
                notice += &format!(" Left out, as not in the workspace: {}.", paste::named(&skipped));
            }
            Patched { files: Rc::new(files), is_reversed: applied.is_reversed, notice }
        }))
    }
}
