//! One rendered file: its text, what it was made from, and where in its sources each part is written.

use std::rc::Rc;

use super::job::{Job, Outcome, Place, Segment};
use super::plan::{NETWORKS_FILE, Plan};
use super::{Read, Renderer, same_file};
use crate::diagnostic::{Diagnostic, codes};
use crate::limits;
use crate::source::{File, FileId, Span, Text, resolve_path};

#[derive(Clone, Debug)]
pub struct Rendering {
    pub source: Rc<File>,
    /// `None` if it failed.
    pub text: Option<Text>,
    failures: Vec<Diagnostic>,
    /// By the names written in the source.
    includes: Vec<(Text, Option<Rc<File>>)>,
    segments: Rc<[Segment]>,
    pub(super) context: Text,
    pub(super) plan: Option<Rc<Plan>>,
}

/// As in Jinja2, a name cannot lead out of the folders.
fn find_include(name: &str, folders: &[&str], read: &mut Read) -> Option<Rc<File>> {
    if name.contains('\\') || name.split('/').any(|part| part == "..") {
        return None;
    }
    folders.iter().find_map(|folder| read(&resolve_path("", &format!("{folder}./{name}"))))
}

impl Rendering {
    pub(super) fn failed(source: Rc<File>, failures: Vec<Diagnostic>) -> Self {
        let (text, includes, segments, context, plan) = Default::default();
        Self { source, text, failures, includes, segments, context, plan }
    }

    pub(super) fn new(
        source: Rc<File>,
        context: Text,
        folders: &[&str],
        renderer: &mut Renderer,
        read: &mut Read,
        fuel_spent: &mut u64,
    ) -> Self {
        let mut job = Job { sources: vec![(source.path.clone(), Some(source.text.clone()))], context: context.clone() };
        let mut rendering = Self { context, ..Self::failed(source, Vec::new()) };
        loop {
            let output = renderer(&job);
            *fuel_spent += output.fuel_spent;
            let (code, place, message) = match output.outcome {
                Outcome::Rendered(text, segments) => {
                    return Self { text: Some(text), segments: segments.into(), ..rendering };
                }
                Outcome::Needs(name) if rendering.includes.len() < limits::JINJA_INCLUDES => {
                    let file = find_include(&name, folders, read);
                    job.sources.push((name.clone(), file.as_ref().map(|file| file.text.clone())));
                    rendering.includes.push((name, file));
                    continue;
                }
                Outcome::Needs(_) => {
                    (&codes::LIMIT, Place::default(), format!("it includes more than {} files", limits::JINJA_INCLUDES))
                }
                Outcome::Failed { message, place, past_limit } => {
                    (if past_limit { &codes::LIMIT } else { &codes::JINJA }, place, message)
                }
            };
            let problem =
                Diagnostic::error(code, rendering.span(place), format!("The Jinja cannot be rendered: {message}"));
            rendering
                .failures
                .push(problem.with_hint("The files that it renders to are missing until this is mended."));
            return rendering;
        }
    }

    pub(super) fn is_current(&self, source: &Rc<File>, folders: &[&str], read: &mut Read) -> bool {
        let is_same = |(name, file): &(Text, Option<Rc<File>>)| {
            same_file(file.as_ref(), find_include(name, folders, read).as_ref())
        };
        Rc::ptr_eq(&self.source, source) && self.includes.iter().all(is_same)
    }

    /// Those of the sources and of the data.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = self.failures.clone();
        problems.extend(self.plan.iter().flat_map(|plan| plan.problems.iter().cloned()));
        if self.plan.as_ref().is_some_and(|plan| !plan.has_networks_file()) {
            let mut sources = std::iter::once(&self.source).chain(self.includes.iter().flat_map(|(_, file)| file));
            let first_use =
                sources.find_map(|file| file.text.find(" in networks").map(|at| Span::new(file.id, at + 4..at + 12)));
            problems.extend(first_use.map(|span| {
                Diagnostic::warning(
                    &codes::JINJA,
                    span,
                    format!("There is no `{NETWORKS_FILE}`, so this renders no networks"),
                )
                .with_hint("Add that file beside the roles.")
            }));
        }
        problems
    }

    fn file_id(&self, place: Place) -> FileId {
        let include = (place.source as usize).checked_sub(1).and_then(|index| self.includes.get(index)?.1.as_ref());
        include.unwrap_or(&self.source).id
    }

    fn span(&self, place: Place) -> Span {
        Span { file: self.file_id(place), start: place.start, end: place.end }
    }

    /// Where a part of the rendered text is written, and whether it is written there byte for byte.
    pub fn origin(&self, rendered: Span) -> (Span, bool) {
        let locate = |offset: u32, last_byte: u32| {
            let index = self.segments.partition_point(|segment| segment.output_start <= last_byte).saturating_sub(1);
            let Some(segment) = self.segments.get(index) else { return (0, self.span(Place::default()), false) };
            let whole = self.span(segment.place);
            let at = (whole.start + offset.saturating_sub(segment.output_start)).min(whole.end);
            (index, if segment.verbatim { Span { start: at, end: at, ..whole } } else { whole }, segment.verbatim)
        };
        let (first, start, verbatim) = locate(rendered.start, rendered.start);
        let (last, end, _) = locate(rendered.end, rendered.end.saturating_sub(1).max(rendered.start));
        // A part that runs through a loop or into an include ends nowhere useful.
        (if end.file == start.file { start.through(end) } else { start }, verbatim && first == last)
    }

    /// The first place in the rendered text that a byte of a source is copied to.
    pub fn destination(&self, file: FileId, offset: u32) -> Option<u32> {
        let holds =
            |segment: &&Segment| self.file_id(segment.place) == file && self.span(segment.place).touches(offset);
        let segment = self.segments.iter().find(holds)?;
        Some(segment.output_start + if segment.verbatim { offset - segment.place.start } else { 0 })
    }
}
