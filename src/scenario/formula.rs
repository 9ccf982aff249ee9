//! Boolean formulas, each stored once, so that equal ones have equal ids and a search can remember them.

use indexmap::IndexMap;

use crate::source::HashSet;

/// Beyond this a formula is [`Formula::UNSURE`], which bounds every recursion over one.
const DEPTH: u16 = 200;
/// A wider part is shared and not copied, or each link of a chain of conditions would repeat all before it.
const WIDEST_FLATTENED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(u32);

impl Formula {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    /// Cannot be shown to hold, nor not to.
    pub const UNSURE: Self = Self(2);

    pub(super) fn constant(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }
}

/// The result asked of a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    pub value: bool,
    /// Whether an undecided result will do too.
    pub or_undecided: bool,
}

/// Each of a test's variables, with the candidate chosen for it so far.
pub(super) type Picked = Vec<(usize, Option<usize>)>;

/// Negation is pushed down into [`Wanted`]. Variables and tests are indexes into the solver's lists.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Constant(u32),
    Test { test: usize, wanted: Wanted, picked: Picked },
    Is { variable: usize, candidate: usize },
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

#[derive(Clone, Copy, Default)]
struct Summary {
    depth: u16,
    first_variable: Option<usize>,
    /// One bit for each variable, modulo 64.
    variables: u64,
}

pub(super) struct Formulas {
    nodes: IndexMap<Node, Summary, foldhash::fast::FixedState>,
    /// A search fixes these variables first, and so changes them only when nothing else will do.
    pub last_resorts: HashSet<usize>,
    /// Some formula was too deep to keep.
    pub has_lost_one: bool,
}

impl Default for Formulas {
    fn default() -> Self {
        Self {
            nodes: (0..3).map(|id| (Node::Constant(id), Summary::default())).collect(),
            last_resorts: HashSet::default(),
            has_lost_one: false,
        }
    }
}

impl Formulas {
    pub fn node(&self, formula: Formula) -> &Node {
        self.nodes.get_index(formula.0 as usize).map_or(&Node::Constant(2), |(node, _)| node)
    }

    pub fn first_variable(&self, formula: Formula) -> Option<usize> {
        self.nodes[formula.0 as usize].first_variable
    }

    /// Never wrong when it says no.
    pub fn may_read(&self, formula: Formula, variable: usize) -> bool {
        self.nodes[formula.0 as usize].variables & 1 << (variable % 64) != 0
    }

    pub fn add(&mut self, node: Node) -> Formula {
        let leaf =
            |variable: usize| Summary { depth: 0, first_variable: Some(variable), variables: 1 << (variable % 64) };
        let merge = |left: Summary, right: Summary| Summary {
            depth: left.depth.max(right.depth + 1),
            first_variable: [left, right]
                .into_iter()
                .filter_map(|side| side.first_variable)
                .min_by_key(|variable| !self.last_resorts.contains(variable)),
            variables: left.variables | right.variables,
        };
        let summary = match &node {
            Node::Constant(_) => Summary::default(),
            Node::Test { picked, .. } => open(picked).map(leaf).fold(Summary::default(), merge),
            Node::Is { variable, .. } => leaf(*variable),
            Node::All(parts) | Node::Any(parts) => {
                parts.iter().map(|part| self.nodes[part.0 as usize]).fold(Summary::default(), merge)
            }
        };
        if summary.depth > DEPTH {
            self.has_lost_one = true;
            return Formula::UNSURE;
        }
        Formula(self.nodes.insert_full(node, summary).0 as u32)
    }

    /// The conjunction if `all`, otherwise the disjunction, flattened and simplified.
    pub fn join(&mut self, all: bool, parts: &[Formula]) -> Formula {
        let neutral = Formula::constant(all);
        let decisive = Formula::constant(!all);
        let mut flat = Vec::new();
        for &part in parts.iter().filter(|part| **part != neutral) {
            match (self.node(part), all) {
                _ if part == decisive => return decisive,
                (Node::All(inner), true) | (Node::Any(inner), false) if inner.len() < WIDEST_FLATTENED => {
                    flat.extend(inner)
                }
                _ => flat.push(part),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        match flat[..] {
            [] => neutral,
            [only] => only,
            [Formula::UNSURE, ..] if all => Formula::UNSURE,
            _ => self.add(if all { Node::All(flat) } else { Node::Any(flat) }),
        }
    }

    /// What it joins; nothing for a leaf.
    pub fn parts(&self, formula: Formula) -> &[Formula] {
        match self.node(formula) {
            Node::All(parts) | Node::Any(parts) => parts,
            _ => &[],
        }
    }

    /// The only candidate under which the formula can hold, if it plainly names one.
    pub fn required_candidate(&self, formula: Formula, variable: usize) -> Option<usize> {
        match self.node(formula) {
            Node::Is { variable: tested, candidate } if *tested == variable => Some(*candidate),
            Node::All(parts) if parts.len() <= WIDEST_FLATTENED => {
                parts.iter().find_map(|part| match self.node(*part) {
                    Node::Is { .. } => self.required_candidate(*part, variable),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    /// Its tests and constants, each once.
    pub fn leaves(&self, formula: Formula) -> Vec<&Node> {
        let mut leaves = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![formula];
        while let Some(formula) = pending.pop() {
            match self.node(formula) {
                Node::All(parts) | Node::Any(parts) => pending.extend(parts.iter().filter(|part| seen.insert(**part))),
                leaf => leaves.push(leaf),
            }
        }
        leaves
    }

    /// The variables that the formula still depends on, in order.
    pub fn variables(&self, formula: Formula) -> Vec<usize> {
        let mut variables = Vec::new();
        for leaf in self.leaves(formula) {
            match leaf {
                Node::Test { picked, .. } => variables.extend(open(picked)),
                Node::Is { variable, .. } => variables.push(*variable),
                _ => {}
            }
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }
}

fn open(picked: &[(usize, Option<usize>)]) -> impl Iterator<Item = usize> {
    picked.iter().filter(|(_, candidate)| candidate.is_none()).map(|(variable, _)| *variable)
}
