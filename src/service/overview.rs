//! The few facts that the page's frame shows.

use serde::{Deserialize, Serialize};

use super::{Place, Query, Service};
use crate::diagnostic::fold::{count_by_severity, fold};

/// For the stack at this path.
#[derive(Serialize, Deserialize)]
pub struct GetOverview(pub Vec<String>);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub status: Status,
    /// Why the root cannot be read.
    pub obstacle: Option<(String, Place)>,
    /// How many steps of the asked path lead to a stack.
    pub depth: usize,
    /// What each of those steps is called.
    pub titles: Vec<String>,
    pub resources: usize,
    pub edges: usize,
    pub errors: usize,
    pub warnings: usize,
    /// Whether one template of the workspace imports from another.
    pub has_joined_stacks: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Loading,
    Empty,
    Unreadable,
    /// Unreadable, with the last good picture on show.
    Stale,
    Drawn,
}

impl Query for GetOverview {
    type Answer = Overview;

    fn answer(self, service: &mut Service) -> Overview {
        let current = service.current();
        let shown = service.shown();
        let empty = current.files.find(&service.request().root).is_some_and(|file| file.text.trim().is_empty());
        let status = match shown.root {
            Some(_) if service.is_stale() => Status::Stale,
            Some(_) => Status::Drawn,
            _ if empty => return Overview { status: Status::Empty, ..Overview::default() },
            _ if service.is_loading() => return Overview::default(),
            _ => Status::Unreadable,
        };
        let [errors, warnings, _] = count_by_severity(&fold(current.diagnostics.iter().enumerate()));
        let has_joined_stacks = shown.joins.has_overview();
        let mut overview = Overview { status, errors, warnings, has_joined_stacks, ..Overview::default() };
        if status != Status::Drawn
            && let Some(problem) = service.fresh_syntax_error().or(current.diagnostics.first())
        {
            let hint = problem.hint.as_deref().unwrap_or_default();
            let message = format!("{}. {hint}", problem.message.trim_end_matches('.'));
            overview.obstacle = Some((message, Place::of(&current, problem.span)));
        }
        for depth in (0..=self.0.len()).rev() {
            let Some(stack) = shown.stack_at(&self.0[..depth]) else { continue };
            let edges = shown.graph(stack).edges.iter().filter(|edge| edge.active().possible()).count();
            let title = |step: usize| shown.title_of(&self.0[..step], &self.0[step]).to_owned();
            let titles = (0..depth).map(title).collect();
            return Overview { depth, titles, resources: stack.resources.len(), edges, ..overview };
        }
        overview
    }
}
