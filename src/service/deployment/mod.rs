//! What the workspace's logs say of a deployment that was run. `deployments` is about those of a project file.
//!
//! A log may have tens of thousands of resources, so every answer here has a bounded size.

mod report;
mod timeline;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::report::{Entry, Failure, GetLogReport, Group, LogReport};
pub use self::timeline::{Bar, ExportTimeline, GetTimeline, Timeline, TimelineRow};
use super::{Query, Service};
use crate::analysis::Analysis;
use crate::deployment::{Diagnosis, Log, State};
use crate::scene::{MARKED_STATES, Mark, Scene, causes_to_show};
use crate::sorting::Sorting;
use crate::source::FileMap;
use crate::trace::Selection;

/// The logs as read. It is kept until they change.
pub(super) struct Reading {
    /// All that can be read, merged.
    log: Option<Log>,
    /// A sentence for each of the others.
    refusals: Vec<String>,
    last: Option<Diagnosed>,
}

struct Diagnosed {
    analysis: Rc<Analysis>,
    operation: Option<usize>,
    diagnosis: Rc<Diagnosis>,
}

impl Reading {
    fn of(logs: &FileMap) -> Self {
        let mut texts = Vec::from_iter(logs.iter().map(|(name, text)| (&**name, &**text)));
        // Logs without times keep this order: `pasted.log`, `pasted-2.log`, and later `pasted-10.log`.
        texts.order_by_key(|(name, _)| name.len());
        let mut refusals = Vec::new();
        let mut read = Log::read(&texts);
        // One bad log must not hide what the others say.
        if read.is_err() && texts.len() > 1 {
            texts.retain(|text| Log::read(&[*text]).map_err(|refusal| refusals.push(refusal)).is_ok());
            read = Log::read(&texts);
        }
        match read {
            Ok(log) => return Self { log: Some(log), refusals, last: None },
            Err(refusal) if !texts.is_empty() => refusals.push(refusal),
            Err(_) => {}
        }
        Self { log: None, refusals, last: None }
    }
}

impl Service {
    fn reading(&mut self) -> &mut Reading {
        self.reading.get_or_insert_with(|| Box::new(Reading::of(&self.logs)))
    }

    /// `None` unless some log can be read.
    fn diagnosis(&mut self, operation: Option<usize>) -> Option<Rc<Diagnosis>> {
        let analysis = self.shown();
        let reading = self.reading();
        let log = reading.log.as_ref()?;
        if let Some(last) = &reading.last
            && Rc::ptr_eq(&last.analysis, &analysis)
            && last.operation == operation
        {
            return Some(last.diagnosis.clone());
        }
        let diagnosis = Rc::new(log.diagnose(operation, Some(&analysis)));
        reading.last = Some(Diagnosed { analysis, operation, diagnosis: diagnosis.clone() });
        Some(diagnosis)
    }
}

#[inline(never)]
pub(super) fn show_statuses(service: &mut Service, draft: &mut Scene) {
    if let Some(diagnosis) = service.diagnosis(draft.options.operation) {
        draft.show_statuses(&diagnosis);
    }
}

/// An export lacks the page's banner, so it says itself whose statuses it shows.
#[inline(never)]
pub(super) fn name_operation(service: &mut Service, scene: &mut Scene) {
    let has_statuses = scene.nodes.iter().flat_map(|node| &node.card.marks).any(|mark| matches!(mark, Mark::Status(_)));
    if has_statuses && let Some(diagnosis) = service.diagnosis(scene.options.operation) {
        scene.notices.insert(0, diagnosis.operation().title());
    }
}

/// For this operation, or the last.
#[derive(Serialize, Deserialize)]
pub struct GetLogSummary(pub Option<usize>);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct LogSummary {
    pub title: String,
    /// How many resources are in each state that marks a card, the worst first.
    pub counts: Vec<(State, usize)>,
    /// Those that the picture should open on.
    pub causes: Vec<Selection>,
}

impl Query for GetLogSummary {
    type Answer = Option<LogSummary>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let diagnosis = service.diagnosis(self.0)?;
        let mut counts = Vec::from_iter(MARKED_STATES.map(|state| (state, diagnosis.in_state(state).count())));
        counts.retain(|(_, count)| *count > 0);
        let causes = causes_to_show(&diagnosis);
        Some(LogSummary { title: diagnosis.operation().title(), counts, causes })
    }
}
