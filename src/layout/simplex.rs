//! The network simplex method, which finds both the layers and the positions within them.
//!
//! It gives each node a whole number so that the springs between them cost the least. Nodes joined by springs at
//! their rest length form trees. A step finds a subtree that is pulled harder than its spring can hold, slides it until
//! another spring comes to rest, and hangs it there. Every step keeps the values valid, so it can stop at any time.

use super::lists::{Lists, NONE, filled};

/// The cost of squeezing a spring that must not be squeezed.
pub const RIGID: i64 = 1 << 50;

/// Overloaded subtrees to compare before choosing one.
const CANDIDATES: usize = 12;

/// Wants `value[head] - value[tail]` to be `length`.
#[derive(Clone, Copy)]
pub struct Spring {
    pub tail: usize,
    pub head: usize,
    pub length: i64,
    /// Cost of each unit below `length`.
    pub squeeze: i64,
    /// Cost of each unit above `length`.
    pub stretch: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Squeezed,
    Stretched,
    InTree,
}

/// A node, and the subtree below it.
#[derive(Clone, Copy)]
struct Branch {
    parent: usize,
    spring: usize,
    size: usize,
    /// What raising the subtree by one would cost, leaving out `spring`.
    slope: i64,
    /// The slopes that `spring` can hold still.
    holds: (i64, i64),
}

impl Branch {
    fn overload(&self) -> i64 {
        self.slope - self.slope.max(self.holds.0).min(self.holds.1)
    }
}

struct Solver<'a> {
    values: &'a mut [i64],
    springs: &'a [Spring],
    touching: Lists,
    states: Box<[State]>,
    branches: Box<[Branch]>,
    /// The last step in which each node moved.
    moved_in: Box<[usize]>,
    /// Room for `collect_subtree`'s two lists.
    subtree: Box<[usize]>,
    blockers: Box<[(usize, usize)]>,
    cursor: usize,
    work: usize,
}

/// Improves `values`, which must squeeze no rigid spring. Stops at the optimum or after about `work_limit` visits.
pub fn minimise(values: &mut [i64], springs: &[Spring], work_limit: usize) {
    let mut solver = Solver::new(values, springs);
    let mut step = 0;
    while solver.work < work_limit
        && let Some(top) = solver.most_overloaded()
    {
        step += 1;
        solver.slide(top, step);
    }
}

impl<'a> Solver<'a> {
    fn new(values: &'a mut [i64], springs: &'a [Spring]) -> Self {
        let count = values.len();
        let mut branches = filled(Branch { parent: NONE, spring: NONE, size: 1, slope: 0, holds: (0, 0) }, count);
        let mut states = filled(State::Squeezed, springs.len());
        let mut ends = Vec::with_capacity(2 * springs.len());
        for (index, spring) in springs.iter().enumerate() {
            let stretched = values[spring.head] - values[spring.tail] >= spring.length;
            let slope = if stretched { spring.stretch } else { -spring.squeeze };
            states[index] = if stretched { State::Stretched } else { State::Squeezed };
            branches[spring.head].slope += slope;
            branches[spring.tail].slope -= slope;
            ends.extend([(spring.tail, index), (spring.head, index)]);
        }
        let touching = Lists::new(count, ends.into_iter());
        let moved_in = filled(0, count);
        let subtree = filled(0, count + 1);
        let blockers = filled((0, 0), springs.len() + 1);
        Self { values, springs, touching, states, branches, moved_in, subtree, blockers, cursor: 0, work: 0 }
    }

    /// Prefers small subtrees, which is both the steepest descent and the cheapest step.
    fn most_overloaded(&mut self) -> Option<usize> {
        let mut best = None;
        let mut best_score = 0.0;
        let mut found = 0;
        for seen in 0..self.branches.len() {
            self.cursor = if self.cursor == 0 { self.branches.len() - 1 } else { self.cursor - 1 };
            let branch = &self.branches[self.cursor];
            if branch.slope < branch.holds.0 || branch.slope > branch.holds.1 {
                let score = branch.overload().abs() as f64 / branch.size as f64;
                if score > best_score {
                    best = Some(self.cursor);
                    best_score = score;
                }
                found += 1;
            }
            if found == CANDIDATES || (found > 0 && seen > 16 * CANDIDATES) {
                self.work += seen / 4;
                return best;
            }
        }
        self.work += self.branches.len() / 4;
        best
    }

    fn slide(&mut self, top: usize, step: usize) {
        let Branch { spring: released, .. } = self.branches[top];
        let overload = self.branches[top].overload();
        let rising = overload < 0;
        let (nodes, blockers) = self.collect_subtree(top, rising, step);

        let mut distance = i64::MAX;
        let mut blocker = (NONE, NONE);
        for &(index, outer) in &self.blockers[..blockers] {
            if self.moved_in[outer] != step {
                let spring = &self.springs[index];
                let room = (self.values[spring.head] - self.values[spring.tail] - spring.length).abs();
                if room < distance {
                    distance = room;
                    blocker = (index, outer);
                }
            }
        }
        for &node in &self.subtree[..nodes] {
            self.values[node] += if rising { distance } else { -distance };
        }
        if released != NONE {
            let grows = (self.springs[released].head == top) == rising;
            self.states[released] = if grows { State::Stretched } else { State::Squeezed };
        }
        // Costs are bounded below, so a subtree that gains by moving always meets a spring.
        self.hang(top, overload, blocker.0, blocker.1);
    }

    /// Lists the subtree's nodes, and the springs on them that the move brings nearer to rest. Returns both counts.
    fn collect_subtree(&mut self, top: usize, rising: bool, step: usize) -> (usize, usize) {
        let mut next = 0;
        let mut nodes = 1;
        let mut blockers = 0;
        self.subtree[0] = top;
        while next < nodes {
            let node = self.subtree[next];
            next += 1;
            self.moved_in[node] = step;
            let touching = &self.touching[node];
            let upward = self.branches[node].spring;
            self.work += touching.len();
            for &index in touching {
                let spring = &self.springs[index];
                let state = self.states[index];
                let other = spring.head ^ spring.tail ^ node;
                let grows = (spring.head == node) == rising;
                // Writing always and counting sometimes avoids branches that cannot be predicted.
                self.subtree[nodes] = other;
                self.blockers[blockers] = (index, other);
                nodes += usize::from((state == State::InTree) & (index != upward));
                blockers += usize::from(state == if grows { State::Squeezed } else { State::Stretched });
            }
        }
        (nodes, blockers)
    }

    /// Takes the subtree of `top` off its parent and hangs it from `outer` by the spring `index`.
    fn hang(&mut self, top: usize, overload: i64, index: usize, outer: usize) {
        let Branch { parent: mut losing, size, .. } = self.branches[top];
        let mut gaining = outer;
        while losing != gaining {
            self.work += 1;
            if gaining == NONE || (losing != NONE && self.branches[losing].size < self.branches[gaining].size) {
                let branch = &mut self.branches[losing];
                branch.size -= size;
                branch.slope -= overload;
                losing = branch.parent;
            } else {
                let branch = &mut self.branches[gaining];
                branch.size += size;
                branch.slope += overload;
                gaining = branch.parent;
            }
        }

        let entering = &self.springs[index];
        let mut node = entering.head ^ entering.tail ^ outer;
        let pull = if self.states[index] == State::Stretched { entering.stretch } else { -entering.squeeze };
        let slope = overload - if entering.head == node { pull } else { -pull };
        self.states[index] = State::InTree;
        let mut branch = Branch { parent: outer, spring: index, size, slope, holds: (0, 0) };
        // The path from the new top to the old one turns upside down.
        loop {
            let Spring { head, squeeze, stretch, .. } = self.springs[branch.spring];
            branch.holds = if head == node { (-stretch, squeeze) } else { (-squeeze, stretch) };
            let old = std::mem::replace(&mut self.branches[node], branch);
            if node == top {
                break;
            }
            branch = Branch { parent: node, size: size - old.size, slope: overload - old.slope, ..old };
            node = old.parent;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::Random;
    use super::*;

    fn cost(values: &[i64], springs: &[Spring]) -> i64 {
        let each = |spring: &Spring| {
            let excess = values[spring.head] - values[spring.tail] - spring.length;
            if excess < 0 { -excess * spring.squeeze } else { excess * spring.stretch }
        };
        springs.iter().map(each).sum()
    }

    /// For costs of this kind, values are optimal exactly when no set of nodes gains by moving one step.
    #[test]
    fn no_set_of_nodes_can_improve_the_result() {
        let mut random = Random(7);
        for _ in 0..300 {
            let spring = |_| {
                let tail = random.below(6);
                let squeeze = if random.below(2) == 0 { RIGID } else { random.below(5) as i64 };
                let (length, stretch) = (random.below(4) as i64, random.below(5) as i64);
                Spring { tail, head: tail + 1 + random.below(6 - tail), length, squeeze, stretch }
            };
            let springs: Vec<Spring> = (0..12).map(spring).collect();
            let mut values: Vec<i64> = (0..7).map(|node| node * 5).collect();
            minimise(&mut values, &springs, usize::MAX);
            for set in 0..1 << 7 {
                let moved: Vec<i64> = (0..7).map(|node| values[node] + (set >> node & 1)).collect();
                assert!(cost(&moved, &springs) >= cost(&values, &springs));
            }
        }
    }
}
