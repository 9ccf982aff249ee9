//! Problems: a code, a place, a cause, and what to do about it.

pub mod codes;
pub mod fold;

use serde::{Deserialize, Serialize};

use crate::source::{Span, Text};
use crate::value::Value;

/// A kind of problem. Names are stable: people put them in `--ignore` and link to them.
#[derive(Debug)]
pub struct Code {
    pub name: &'static str,
    /// Markdown for the reference page. The first sentence stands alone as a summary.
    pub explanation: &'static str,
}

impl Code {
    /// The explanation's first sentence.
    pub fn summary(&self) -> &'static str {
        let end = [". ", ".\n"].iter().filter_map(|stop| self.explanation.find(stop)).min();
        &self.explanation[..end.map_or(self.explanation.len(), |end| end + 1)]
    }
}

/// Most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The engine rejects the template, or cannot evaluate it, with the current values.
    Error,
    Warning,
    Note,
}

impl Severity {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// Messages put names in `backticks` and show values only through [`Value::preview`], which masks secrets.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: &'static Code,
    pub severity: Severity,
    pub span: Span,
    /// The place in the rendered file, if `span` has been moved from there to a Jinja source.
    pub rendered_span: Option<Span>,
    pub message: String,
    pub hint: Option<String>,
    /// Other places that take part, such as each edge of a cycle.
    pub related: Vec<(Span, String)>,
    pub fixes: Vec<Fix>,
    /// Parameter values under which the problem appears, when the current ones do not show it.
    pub witness: Vec<(Text, Value)>,
    /// The same for a nested stack's parameters that only `parameter_defaults` can reach.
    pub witness_defaults: Vec<(Text, Value)>,
    /// The resources that lead from the root stack to the one with the problem.
    pub stack_path: Vec<(Text, Span)>,
    /// Problems with one cause are [folded](fold) together, whatever their codes and words.
    pub cause: Option<Cause>,
}

/// What several problems have in common, so that they are told once.
#[derive(Clone, Debug)]
pub struct Cause {
    /// Only compared, never shown.
    name: Text,
    /// Whether this problem is the mistake itself, from which the others follow.
    is_origin: bool,
}

/// A change to the text that the user may ask for.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<(Span, String)>,
}

impl Diagnostic {
    /// A problem with no hint, fix or witness yet.
    pub fn new(severity: Severity, code: &'static Code, span: Span, message: String) -> Self {
        let (related, fixes, witness, witness_defaults, stack_path) = Default::default();
        Self {
            code,
            severity,
            span,
            rendered_span: None,
            message,
            hint: None,
            related,
            fixes,
            witness,
            witness_defaults,
            stack_path,
            cause: None,
        }
    }

    /// Something that the engine refuses, or fails on.
    pub fn error(code: &'static Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, span, message.into())
    }

    /// Something that is probably a mistake, or fails with other values.
    pub fn warning(code: &'static Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, span, message.into())
    }

    /// Something worth knowing.
    pub fn note(code: &'static Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, span, message.into())
    }

    #[must_use]
    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    #[must_use]
    pub(crate) fn with_related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    #[must_use]
    pub(crate) fn with_fix(mut self, title: impl Into<String>, span: Span, replacement: impl Into<String>) -> Self {
        self.fixes.push(Fix { title: title.into(), edits: vec![(span, replacement.into())] });
        self
    }

    #[must_use]
    pub(crate) fn caused_by(mut self, name: impl Into<Text>) -> Self {
        self.cause = Some(Cause { name: name.into(), is_origin: false });
        self
    }

    /// Puts this problem at the head of those that are [caused by](Self::caused_by) the same name.
    #[must_use]
    pub fn origin_of(mut self, name: impl Into<Text>) -> Self {
        self.cause = Some(Cause { name: name.into(), is_origin: true });
        self
    }

    pub(crate) fn is_origin(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.is_origin)
    }

    /// Adds "did you mean" if a candidate is close to `written`, which must be what the span covers.
    #[must_use]
    pub fn suggesting<S: AsRef<str>>(self, written: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        let Some(meant) = closest(written, candidates) else { return self };
        self.meaning(written, meant.as_ref())
    }

    /// The same, for a name that is known to be meant.
    #[must_use]
    pub(crate) fn meaning(self, written: &str, meant: &str) -> Self {
        let span = self.span;
        let hinted = self.with_hint(format!("Did you mean `{meant}`?"));
        // A span of another length covers quotes or a computed name, which the bare name cannot replace.
        let bare = span.range().len() == written.len();
        if bare { hinted.with_fix(format!("Change to `{meant}`"), span, meant) } else { hinted }
    }

    /// Whether it has this code.
    pub fn is(&self, code: &Code) -> bool {
        self.code.name == code.name
    }

    /// Whether its file's YAML or Jinja is broken.
    pub fn stops_reading(&self) -> bool {
        self.is(&codes::SYNTAX) || self.is(&codes::JINJA)
    }

    /// Whether its severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The candidate that `written` is most likely a misspelling of.
pub fn closest<S: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    // These bound the work for a file in which thousands of long names are all wrong.
    const MOST_CANDIDATES: usize = 1000;
    const MOST_MEASURED: usize = 8;
    const LONGEST_NAME: usize = 100;
    if written.len() > LONGEST_NAME {
        return None;
    }
    let allowed = (written.len() / 3).clamp(1, 4);
    let mut letters = [0i16; 32];
    written.bytes().for_each(|byte| letters[usize::from(byte) % 32] += 1);
    // Each edit changes at most two letter counts, which ranks names without measuring the distance.
    let differing_letters = |name: &str| {
        let mut surplus = letters;
        name.bytes().for_each(|byte| surplus[usize::from(byte) % 32] -= 1);
        usize::from(surplus.iter().map(|count| count.unsigned_abs()).sum::<u16>())
    };
    let mut near: Vec<(usize, S)> = (candidates.into_iter().take(MOST_CANDIDATES))
        .filter(|name| name.as_ref() != written && name.as_ref().len().abs_diff(written.len()) <= allowed)
        .map(|name| (differing_letters(name.as_ref()), name))
        .filter(|(differing, _)| *differing <= 2 * allowed)
        .collect();
    let lowered = written.to_lowercase();
    std::iter::from_fn(|| Some(near.swap_remove((0..near.len()).min_by_key(|index| near[*index].0)?).1))
        .take(MOST_MEASURED)
        .map(|name| (strsim::osa_distance(&lowered, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed && *distance < written.len())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}
