//! An order of evaluation.

use petgraph::graph::DiGraph;
use petgraph::visit::DfsPostOrder;

/// The numbers below `count`, each after those that it needs. `needs` gives `(user, used)`; loops are cut anywhere.
pub(crate) fn prerequisites_first(count: usize, needs: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::with_capacity(count, 0);
    let nodes: Vec<_> = (0..count).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(needs.map(|(user, used)| (nodes[user], nodes[used])));
    let mut order = Vec::with_capacity(count);
    let mut search = DfsPostOrder::empty(&graph);
    for node in nodes {
        search.move_to(node);
        order.extend(std::iter::from_fn(|| search.next(&graph)).map(|node| node.index()));
    }
    order
}
