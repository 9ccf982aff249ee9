//! All that one resource waits for and holds up, whatever a picture hides.

use serde::{Deserialize, Serialize};

use super::order::adjacency;
use crate::analysis::Analysis;
use crate::graph::Graph;
use crate::source::Text;
use crate::template::Item;
use crate::trace::{Kind, Selection};

/// What a resource waits for, and what waits for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    pub resource: Selection,
    /// Names in the resource's own stack, nearest first.
    pub prerequisites: Vec<Text>,
    pub dependents: Vec<Text>,
    /// What the stacks that hold it wait for, innermost first.
    pub outer_prerequisites: Vec<Selection>,
}

#[derive(Clone, Copy)]
enum Towards {
    Prerequisites,
    Dependents,
}

impl Waiting {
    /// `None` unless the selection is a resource of this analysis.
    pub fn of(analysis: &Analysis, resource: &Selection) -> Option<Self> {
        let prerequisites = reached_names(analysis, resource, Towards::Prerequisites)?;
        let dependents = reached_names(analysis, resource, Towards::Dependents)?;
        let mut outer_prerequisites = Vec::new();
        for (depth, name) in resource.stack.iter().enumerate().rev() {
            let holder =
                Selection { kind: Kind::Resource, stack: resource.stack[..depth].to_vec(), name: name.clone() };
            for name in reached_names(analysis, &holder, Towards::Prerequisites)? {
                outer_prerequisites.push(Selection { name: name.to_string(), ..holder.clone() });
            }
        }
        Some(Self { resource: resource.clone(), prerequisites, dependents, outer_prerequisites })
    }

    /// In its own stack, and then in those around it.
    pub fn all_prerequisites(&self) -> impl Iterator<Item = Selection> {
        let own = self.prerequisites.iter().map(|name| Selection { name: name.to_string(), ..self.resource.clone() });
        own.chain(self.outer_prerequisites.iter().cloned())
    }
}

fn reached_names(analysis: &Analysis, resource: &Selection, towards: Towards) -> Option<Vec<Text>> {
    let (stack, Item::Resource(start)) = resource.resolve(analysis)? else { return None };
    // Nothing waits for a disabled resource, so for one of those the answer is what would.
    let follows_inactive = !stack.resources[start].enabled.possible();
    let mut onward = steps(&analysis.graph(stack), stack.resources.len(), towards, follows_inactive);
    let mut is_reached = vec![false; onward.len()];
    is_reached[start] = true;
    let mut reached = vec![start];
    let mut done = 0;
    while let Some(&near) = reached.get(done) {
        for far in std::mem::take(&mut onward[near]) {
            if !is_reached[far] {
                is_reached[far] = true;
                reached.push(far);
            }
        }
        done += 1;
    }
    Some(reached[1..].iter().map(|index| stack.template.resources[*index].declaration.name.clone()).collect())
}

fn steps(graph: &Graph, resources: usize, towards: Towards, follows_inactive: bool) -> Vec<Vec<usize>> {
    let edges = graph.edges.iter().filter(|edge| follows_inactive || edge.active().possible());
    let pairs = edges.map(|edge| match towards {
        Towards::Prerequisites => (edge.dependent, edge.prerequisite),
        Towards::Dependents => (edge.prerequisite, edge.dependent),
    });
    adjacency(resources, pairs)
}
