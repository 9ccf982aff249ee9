//! What leaves the browser when work is shared: a [`Snapshot`] without its secrets, as a link.

pub mod link;
mod redact;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::redact::{LeftOut, Reason};
use crate::analysis::Request;
use crate::scene::{Selection, ViewOptions};
use crate::source::Text;

/// A workspace and the user's place in it. As JSON it is the content of a link, so a field here or in one of these
/// types may be added, with a default, but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub name: Text,
    pub files: BTreeMap<Text, Text>,
    pub request: Request,
    pub view: ViewOptions,
    pub selection: Option<Selection>,
}

/// A snapshot that holds no hidden parameter's value. Only this can become a link.
#[derive(Debug)]
pub struct Redacted {
    snapshot: Snapshot,
    pub left_out: LeftOut,
}

impl Redacted {
    /// Of the form's values, only those named in `public` can stay: a form also keeps values whose parameter has gone,
    /// and the files no longer say whether those were hidden.
    pub fn new(mut snapshot: Snapshot, public: &BTreeSet<String>) -> Self {
        let left_out = redact::redact(&mut snapshot.files, &mut snapshot.request, public);
        Self { snapshot, left_out }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }
}
