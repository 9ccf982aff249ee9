//! The service's answers for the editor in www/src. The worker writes them as JSON, which the page only passes on.

use serde::{Deserialize, Serialize};

use crate::service::problems::GetMarks;
use crate::service::{Query, Service};
use crate::source::Text;

/// Asks the same as the query inside.
#[derive(Serialize, Deserialize)]
pub struct AsJson<Q>(pub Q);

impl<Q: Query<Answer: Serialize>> Query for AsJson<Q> {
    type Answer = String;

    fn answer(self, service: &mut Service) -> String {
        serde_json::to_string(&self.0.answer(service)).expect("answers have no maps with odd keys")
    }
}

/// For the file at this path.
#[derive(Serialize, Deserialize)]
pub struct GetEditorMarks(pub Text);

#[derive(PartialEq, Serialize, Deserialize)]
pub struct EditorMarks {
    pub path: Text,
    /// A list of `Mark`, in www/src/answers.ts.
    pub json: String,
    /// Typing over a mark removes it, so the same marks count as new after each edit.
    revision: u32,
}

impl Query for GetEditorMarks {
    type Answer = EditorMarks;

    fn answer(self, service: &mut Service) -> EditorMarks {
        let json = AsJson(GetMarks(self.0.clone())).answer(service);
        let revision = if json == "[]" { 0 } else { service.revision() };
        EditorMarks { path: self.0, json, revision }
    }
}
