//! The Details and Scenarios panels.

use serde::{Deserialize, Serialize};

use super::{Query, Service};
use crate::explain::{self, Decisions, Details, Subject};

#[derive(Serialize, Deserialize)]
pub struct GetDetails {
    pub subject: Subject,
    /// The stack to describe if the subject is gone.
    pub fallback: Vec<String>,
    pub toggled: Vec<u32>,
}

impl Query for GetDetails {
    type Answer = Option<Details>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.shown();
        let details = |subject: Subject| explain::details(&analysis, &subject, &self.toggled);
        details(self.subject).or_else(|| details(Subject::Stack(self.fallback)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetScenarios {
    pub stack: Vec<String>,
    pub limit: usize,
}

impl Query for GetScenarios {
    type Answer = Decisions;

    fn answer(self, service: &mut Service) -> Decisions {
        explain::decisions(&service.shown(), &self.stack, self.limit)
    }
}
