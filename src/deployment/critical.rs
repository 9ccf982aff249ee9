//! The chain of resources that set the pace, and what each `depends_on` on it cost.
//!
//! Each resource is taken to need the time that it did need, and to start as long after the last thing that it waits
//! for as it did start. Without one link, the stack then takes as long as the longest chain that avoids the link.

use std::collections::BinaryHeap;

use super::diagnosis::Outcome;
use super::runs::Run;
use super::time::Time;
use super::tree::{ROOT, Tree, Work};
use super::waits::{Wait, Waits};
use crate::analysis::Analysis;
use crate::source::Span;

#[derive(Default)]
pub struct Pace {
    /// Nodes, in order of time.
    pub path: Vec<usize>,
    pub needless: Vec<NeedlessWait>,
}

pub struct NeedlessWait {
    pub dependent: usize,
    pub prerequisite: usize,
    pub milliseconds: u64,
    pub span: Span,
}

struct Search<'a> {
    tree: &'a Tree<'a>,
    run: &'a Run,
    analysis: &'a Analysis,
    /// The first cause and its holders.
    to_failure: Vec<usize>,
    pace: Pace,
}

/// The path ends at the first cause if there is one, and else at what finished last.
pub fn pace(tree: &Tree, run: &Run, analysis: &Analysis, first_cause: Option<usize>) -> Pace {
    // Such as the lines that `grep FAILED` leaves.
    if tree.nodes.iter().skip(1).all(|node| node.work.start.is_none()) {
        return Pace::default();
    }
    let to_failure = Vec::from_iter(first_cause.into_iter().flat_map(|cause| tree.upwards(cause)));
    let mut search = Search { tree, run, analysis, to_failure, pace: Pace::default() };
    let is_whole = run.outcome() == Outcome::Succeeded && run.has_start && run.action != "DELETE";
    search.follow(tree.top, if is_whole { u64::MAX } else { 0 });
    if !search.pace.path.is_empty() {
        for holder in tree.upwards(tree.top) {
            search.pace.path.insert(0, holder);
        }
    }
    search.pace.needless.sort_by_cached_key(|wait| u64::MAX - wait.milliseconds);
    search.pace
}

impl Search<'_> {
    /// `room` is the most that the root gains, however much sooner this holder finishes.
    fn follow(&mut self, holder: usize, room: u64) -> Option<()> {
        let tree = self.tree;
        let above = &tree.nodes[holder];
        if !above.has_events_inside {
            return None;
        }
        let backwards = if holder == ROOT { self.run.action == "DELETE" } else { above.work.deletes() };
        let waits = Waits::inside(tree, holder, self.analysis, backwards)?;
        let origin = above.work.start.or(self.run.start())?;
        let schedule = Schedule::of(tree, &waits, origin, self.run.end()?);
        let timed = waits.order.iter().copied().filter(|resource| schedule.steps[*resource].is_timed);
        let failing = timed.clone().find(|it| waits.nodes[*it].is_some_and(|node| self.to_failure.contains(&node)));
        let last = failing.or(timed.max_by_key(|resource| schedule.steps[*resource].finish()));
        // What the template does not have also takes its time, and in a group it may be the slowest.
        let others = above.children.iter().filter(|child| tree.nodes[**child].resource.is_none());
        let others = others.filter(|child| tree.nodes[**child].work.start.is_some());
        let end_of = |node: usize| tree.nodes[node].work.end.or(self.run.end()).map_or(0, |end| end.since(origin));
        let finish = last.map_or(0, |last| schedule.steps[last].end);
        if above.inner?.group.is_some() && failing.is_none() {
            let members = others.clone().copied().filter(|member| backwards || !tree.nodes[*member].work.deletes());
            let slowest = members.max_by_key(|member| (self.to_failure.contains(member), end_of(*member)));
            if let Some(member) = slowest.filter(|it| end_of(*it) > finish || self.to_failure.contains(it)) {
                self.pace.path.push(member);
                return self.follow(member, 0);
            }
        }
        let alongside =
            others.filter(|child| tree.nodes[**child].work.start.is_some_and(|it| it.since(origin) < finish));
        let room = room.min(finish.saturating_sub(alongside.map(|child| end_of(*child)).max().unwrap_or(0)));

        let mut chain = vec![last?];
        while let Some(wait) = schedule.steps[*chain.last()?].held_up_by {
            chain.push(wait.resource);
        }
        chain.reverse();
        let detours = schedule.detours(&waits, &chain);
        for (place, resource) in chain.iter().enumerate() {
            let Some(node) = waits.nodes[*resource] else { continue };
            if let Some(Wait { resource: earlier, only_written: Some(span) }) = schedule.steps[*resource].held_up_by
                && let Some(prerequisite) = waits.nodes[earlier]
            {
                let milliseconds = room.min(finish.saturating_sub(detours[place - 1].around_next_link));
                if milliseconds > 0 {
                    self.pace.needless.push(NeedlessWait { dependent: node, prerequisite, milliseconds, span });
                }
            }
            if schedule.steps[*resource].is_timed {
                self.pace.path.push(node);
                self.follow(node, room.min(finish.saturating_sub(detours[place].around_resource)));
            }
        }
        Some(())
    }
}

/// One stack's resources. Times count from the stack's start.
struct Schedule {
    steps: Vec<Step>,
}

#[derive(Clone, Default)]
struct Step {
    /// A resource that an update left alone takes no time, but passes a wait on.
    is_timed: bool,
    /// The waits that the log bears out.
    waits: Vec<Link>,
    held_up_by: Option<Wait>,
    /// From when it could start until its end.
    length: u64,
    end: u64,
    configured: Option<u64>,
    /// Orders the ends within one second.
    rank: usize,
}

/// A wait, from one of its two resources to the other.
#[derive(Clone, Copy)]
struct Link {
    resource: usize,
    /// How long before the earlier one's end the later one was free to start.
    head_start: u64,
}

/// How long the longest chains take that avoid a part of the critical one.
struct Detour {
    around_resource: u64,
    around_next_link: u64,
}

impl Step {
    fn finish(&self) -> (u64, usize) {
        (self.end, self.rank)
    }
}

impl Schedule {
    fn of(tree: &Tree, waits: &Waits, origin: Time, log_end: Time) -> Self {
        let mut steps = vec![Step::default(); waits.nodes.len()];
        for resource in &waits.order {
            let work = waits.nodes[*resource].map_or(Work::default(), |node| tree.nodes[node].work);
            let mut step = Step { is_timed: work.start.or(work.end).is_some(), ..Step::default() };
            let start = work.start.or(work.end).map_or(u64::MAX, |start| start.since(origin));
            let mut ready = (0, 0);
            for wait in &waits.before[*resource] {
                let earlier = &steps[wait.resource];
                let released =
                    if earlier.end > start { earlier.configured.unwrap_or(earlier.end) } else { earlier.end };
                if released > start {
                    continue;
                }
                step.waits.push(Link { resource: wait.resource, head_start: earlier.end - released });
                if (released, earlier.rank) > ready {
                    ready = (released, earlier.rank);
                    step.held_up_by = Some(*wait);
                }
            }
            (step.end, step.rank) = ready;
            if step.is_timed {
                step.end = work.end.unwrap_or(log_end).since(origin).max(ready.0);
                step.configured = work.configured.map(|time| time.since(origin));
                step.length = step.end - ready.0;
                step.rank = work.last.max(ready.1) + 1;
            }
            steps[*resource] = step;
        }
        Self { steps }
    }

    /// In the order of `waits`, a chain that avoids a resource has exactly one link that jumps over it. So one sweep
    /// over the links serves the whole critical chain.
    fn detours(&self, waits: &Waits, chain: &[usize]) -> Vec<Detour> {
        let count = self.steps.len();
        let mut place = vec![0; count];
        let mut followers = vec![Vec::new(); count];
        // From when a resource could start until all that follows it has ended.
        let mut tail = vec![0_u64; count];
        for (index, resource) in waits.order.iter().enumerate().rev() {
            place[*resource] = index;
            tail[*resource] += self.steps[*resource].length;
            for earlier in &self.steps[*resource].waits {
                let after_its_end = tail[*resource].saturating_sub(earlier.head_start);
                tail[earlier.resource] = tail[earlier.resource].max(after_its_end);
                followers[earlier.resource].push(Link { resource: *resource, ..*earlier });
            }
        }
        // Each link that began earlier: the longest chain through it, and where it ends.
        let mut links = BinaryHeap::from_iter(waits.order.iter().map(|resource| (tail[*resource], place[*resource])));
        let mut detours = Vec::new();
        for (index, resource) in waits.order.iter().enumerate() {
            while links.peek().is_some_and(|(_, end)| *end <= index) {
                links.pop();
            }
            let end = self.steps[*resource].end;
            let through = |follower: &Link| end + tail[follower.resource].saturating_sub(follower.head_start);
            if chain.get(detours.len()) == Some(resource) {
                let next = chain.get(detours.len() + 1);
                let around_resource = links.peek().map_or(0, |(length, _)| *length);
                let others = followers[*resource].iter().filter(|follower| Some(&follower.resource) != next);
                let by_others = others.map(through).max().unwrap_or(end);
                detours.push(Detour { around_resource, around_next_link: around_resource.max(by_others) });
            }
            links.push((end, count));
            links.extend(followers[*resource].iter().map(|follower| (through(follower), place[follower.resource])));
        }
        detours
    }
}
