//! Resources that wait for each other only with other values.

use std::collections::VecDeque;

use petgraph::graph::DiGraph;

use super::{Subject, cycle, witness};
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Edge, Graph, Reason};
use crate::scenario::{Choice, Formula, Solver};
use crate::sorting::Sorting;
use crate::source::{HashMap, HashSet};
use crate::template::Item;
use crate::value::Truth;

pub static CODE: Code = Code {
    name: "conditional-cycle",
    explanation: "With other parameter values, these resources wait for each other and none can be created. \
        The edges that Heat adds by itself count too. References that can never be active together are not reported.",
};

/// Paths followed in one stack.
const PATHS: usize = 50_000;
/// Evaluations of the whole stack, which a loop through an implicit edge needs to be verified.
const EVALUATIONS: usize = 16;

struct Search<'a, 's> {
    subject: &'a Subject<'a>,
    solver: &'a mut Solver<'s>,
    /// For each resource, the edges to what it may wait for within its knot, each with when it is active.
    waits: HashMap<usize, Vec<(usize, Formula)>>,
    paths: usize,
    evaluations: usize,
}

pub(super) fn check(subject: &Subject, solver: &mut Solver) -> Vec<Diagnostic> {
    let edges = &subject.graph.edges;
    if edges.iter().all(|edge| edge.active() == Truth::True) {
        return Vec::new();
    }
    let possible: DiGraph<(), ()> =
        DiGraph::from_edges(edges.iter().map(|edge| (edge.dependent as u32, edge.prerequisite as u32)));
    let mut knot_of = vec![0; possible.node_count()];
    for (knot, members) in petgraph::algo::kosaraju_scc(&possible).iter().enumerate() {
        for member in members.iter() {
            knot_of[member.index()] = knot;
        }
    }
    let is_knotted = |edge: &Edge| knot_of[edge.dependent] == knot_of[edge.prerequisite];
    let knotted = || edges.iter().enumerate().filter(|(_, edge)| is_knotted(edge));
    let mut search = Search { subject, solver, waits: HashMap::default(), paths: 0, evaluations: 0 };
    for (index, edge) in knotted() {
        let active = search.when_active(edge);
        search.waits.entry(edge.dependent).or_default().push((index, active));
    }
    let mut problems = Vec::new();
    let mut reported = HashSet::default();
    // A loop is best told from an edge that is written in the text.
    let mut dormant: Vec<_> = knotted().filter(|(_, edge)| edge.active() != Truth::True).collect();
    dormant.order_by_key(|(_, edge)| edge.main_reason().reference.is_none());
    for (index, _) in dormant {
        if !reported.contains(&index)
            && let Some((ring, problem)) = search.close(index)
        {
            reported.extend(ring);
            problems.push(problem);
        }
    }
    if search.paths >= PATHS || search.evaluations >= EVALUATIONS {
        solver.give_up();
    }
    problems
}

impl Search<'_, '_> {
    /// An implicit edge may need more than this, which verifying finds out.
    fn when_active(&mut self, edge: &Edge) -> Formula {
        let references = &self.subject.stack.template.references;
        let taken = |reason: &Reason| {
            reason.reference.map_or(Formula::TRUE, |index| self.solver.reaching_site(&references[index].site))
        };
        let reasons: Vec<Formula> = edge.reasons.iter().map(taken).collect();
        let [dependent, prerequisite] =
            [edge.dependent, edge.prerequisite].map(|end| self.solver.enabled(Item::Resource(end), true));
        let reason = self.solver.any(&reasons);
        self.solver.all(&[dependent, prerequisite, reason])
    }

    /// The shortest loop through this edge whose edges can all be active together.
    fn close(&mut self, first: usize) -> Option<(Vec<usize>, Diagnostic)> {
        let edges = &self.subject.graph.edges;
        // Each an edge, and the step before it.
        let mut steps: Vec<(usize, Option<usize>)> = vec![(first, None)];
        let mut queue = VecDeque::from([(0, self.when_active(&edges[first]))]);
        let mut seen = HashSet::default();
        while self.paths < PATHS
            && self.solver.can_go_on()
            && let Some((step, together)) = queue.pop_front()
        {
            self.paths += 1;
            let Some(found) = self.solver.solve(together).witness() else { continue };
            let reached = edges[steps[step].0].prerequisite;
            if reached == edges[first].dependent {
                let mut ring: Vec<usize> =
                    std::iter::successors(Some(step), |step| steps[*step].1).map(|step| steps[step].0).collect();
                ring.reverse();
                match self.verify(&ring, &found).or_else(|| self.verify_on_other_branches(&ring, together)) {
                    Some(problem) => return Some((ring, problem)),
                    None => continue,
                }
            }
            for (edge, active) in self.waits.get(&reached).into_iter().flatten() {
                let longer = self.solver.all(&[together, *active]);
                let next = edges[*edge].prerequisite;
                if next != edges[first].prerequisite && seen.insert((next, longer)) {
                    queue.push_back((steps.len(), longer));
                    steps.push((*edge, Some(step)));
                }
            }
        }
        None
    }

    /// Evaluates every edge of the loop with these values.
    fn verify(&mut self, ring: &[usize], found: &[Choice]) -> Option<Diagnostic> {
        if found.is_empty() {
            return None;
        }
        let Subject { stack, graph, catalog, .. } = self.subject;
        let probe = &mut self.solver.probe;
        probe.assume(found);
        let mut real: Option<Graph> = None;
        let mut links = Vec::new();
        for edge in ring.iter().map(|edge| &graph.edges[*edge]) {
            let is_on = probe.enabled(Item::Resource(edge.prerequisite)) == Truth::True;
            let is_taken = |reason: &&Reason| {
                reason.reference.is_some_and(|index| probe.reaches(&stack.template.references[index].site))
            };
            let reason = match edge.reasons.iter().find(is_taken) {
                Some(reason) if is_on => reason,
                _ => {
                    if real.is_none() && self.evaluations < EVALUATIONS {
                        self.evaluations += 1;
                        real = Some(Graph::of(&probe.whole_stack(), *catalog));
                    }
                    let is_same =
                        |other: &&Edge| (other.dependent, other.prerequisite) == (edge.dependent, edge.prerequisite);
                    real.as_ref()?.edges.iter().find(is_same).filter(|edge| edge.active() == Truth::True)?.main_reason()
                }
            };
            links.push((edge, reason.clone()));
        }
        Some(witness::attach(cycle::describe(&CODE, stack, &links), stack, found))
    }

    /// An implicit edge can hang on an `if` in the properties of either end.
    fn verify_on_other_branches(&mut self, ring: &[usize], together: Formula) -> Option<Diagnostic> {
        let template = &self.subject.stack.template;
        let graph = self.subject.graph;
        let edges = ring.iter().map(|edge| &graph.edges[*edge]);
        let implicit = edges.filter(|edge| edge.reasons.iter().any(|reason| reason.reference.is_none()));
        let ends = implicit.flat_map(|edge| [edge.dependent, edge.prerequisite]);
        let sites = ends.flat_map(|end| &template.references[template.references_from(Item::Resource(end))]);
        sites.filter(|reference| !reference.site.guards.is_empty()).find_map(|reference| {
            let branch = self.solver.reaching_site(&reference.site);
            let goal = self.solver.all(&[together, branch]);
            let found = self.solver.solve(goal).witness()?;
            self.verify(ring, &found)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::witnesses;
    use super::CODE;

    const START: &str = "parameters: {x: {type: boolean, default: false}, y: {type: boolean, default: false}}
conditions: {x: {get_param: x}, y: {get_param: y}}
resources:\n";

    #[test]
    fn needs_every_edge_at_once() {
        let pair = |first: &str, second: &str| {
            format!(
                "{START}  a: {{type: T, properties: {{p: {{if: [x, {first}, 1]}}}}}}\n  b: {{type: T, properties: {{p: {{if: [{second}, {{get_resource: a}}, 1]}}}}}}"
            )
        };
        assert_eq!(witnesses(&CODE, &pair("«{get_resource: b}»", "y")), ["x is true and y is true"]);
        assert_eq!(witnesses(&CODE, &pair("{get_resource: b}", "{not: x}")), [""; 0]);
    }

    #[test]
    fn counts_implicit_edges() {
        let resources = "  net: {type: OS::Neutron::Net}
  port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}
  subnet: {type: OS::Neutron::Subnet, condition: x, depends_on: «port», properties: {network: {get_resource: net}, cidr: 10.0.0.0/8}}";
        assert_eq!(witnesses(&CODE, &format!("{START}{resources}")), ["x is true"]);
    }
}
