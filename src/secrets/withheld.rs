//! What a link's recipient is told in place of the sender's secrets.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Severity;
use crate::source::Text;

/// Holds no secret. As a part of a link, a field may be added but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Withheld {
    /// The root's parameters that the sender had typed a value for.
    pub values: BTreeSet<String>,
    pub answers: Rc<Answers>,
    pub problems: Vec<SentProblem>,
}

/// What the secrets decide in one stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Answers {
    /// What each test of a secret gave. The key spells out the test, so an edited test is undecided again.
    pub tests: BTreeMap<String, bool>,
    /// The size of each group that a secret counts, by its name.
    pub counts: BTreeMap<Text, usize>,
    /// By the name of the resource that holds the stack.
    pub nested: BTreeMap<Text, Rc<Answers>>,
}

/// A problem that only the withheld values show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentProblem {
    pub code: String,
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    pub path: String,
    /// The text of its line. The problem goes when that line does.
    pub line: String,
    /// How many earlier lines have the same text.
    pub repeats: usize,
}
