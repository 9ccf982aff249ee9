//! SAM's `Globals`: properties that every serverless resource of a type inherits.

use crate::diagnostic::{Diagnostic, codes};
use crate::limits;
use crate::source::Named;
use crate::yaml::{Entry, Node, NodeKind};

/// The tree with the globals written into each resource that takes them. They keep their own spans, as aliases do.
pub fn inherit(tree: &Node, problems: &mut Vec<Diagnostic>) -> Option<Node> {
    let globals = tree.entry("Globals")?;
    let resources = tree.entry("Resources")?;
    let by_kind: Named<_> =
        globals.value.entries().iter().map(|kind| (kind.key.clone(), (kind, kind.value.to_value().size()))).collect();
    let mut bytes = 0;
    let mut inheriting = |resource: &Entry<Node>| {
        let (shared, size) = by_kind.get(resource.value.get("Type")?.as_str()?.strip_prefix("AWS::Serverless::")?)?;
        bytes += size;
        let ignored = resource.value.get("IgnoreGlobals").map_or(&[][..], Node::one_or_many);
        let is_taken =
            |entry: &&Entry<Node>| ignored.iter().all(|name| ![Some("*"), Some(&*entry.key)].contains(&name.as_str()));
        if bytes > limits::ALIAS_BYTES {
            return None;
        }
        let taken = shared.value.as_map()?.iter().filter(is_taken).cloned();
        let taken = Node { span: shared.value.span, kind: NodeKind::Map(taken.collect()) };
        let properties = match resource.value.entry("Properties").filter(|own| !own.value.is_null()) {
            Some(own) => Entry { value: merge(&taken, &own.value), ..own.clone() },
            None => Entry { key: "Properties".into(), key_span: shared.key_span, value: taken },
        };
        Some(Entry { value: with_entries(&resource.value, [properties]), ..resource.clone() })
    };
    let changed: Vec<_> = resources.value.as_map()?.iter().filter_map(&mut inheriting).collect();
    if bytes > limits::ALIAS_BYTES {
        let message = format!("`Globals` adds more than {} MB to the resources", limits::ALIAS_BYTES >> 20);
        problems.push(Diagnostic::error(&codes::LIMIT, globals.key_span, message));
    }
    Some(with_entries(tree, [Entry { value: with_entries(&resources.value, changed), ..resources.clone() }]))
}

/// Maps are merged and lists joined. For anything else, calls included, the resource's own value wins.
fn merge(shared: &Node, own: &Node) -> Node {
    match (&shared.kind, &own.kind) {
        (NodeKind::List(first), NodeKind::List(second)) => {
            Node { span: own.span, kind: NodeKind::List(first.iter().chain(&**second).cloned().collect()) }
        }
        (NodeKind::Map(inherited), NodeKind::Map(written)) if !is_call(shared) && !is_call(own) => {
            let written: Named<_> = written.iter().map(|entry| (entry.key.clone(), entry)).collect();
            let merged = |entry: &Entry<Node>| match written.get(&entry.key) {
                // A function runs on one architecture, so these lists are not joined.
                Some(&own) if &*entry.key == "Architectures" => own.clone(),
                Some(&own) => Entry { value: merge(&entry.value, &own.value), ..own.clone() },
                None => entry.clone(),
            };
            with_entries(own, inherited.iter().map(merged).collect::<Vec<_>>())
        }
        _ => own.clone(),
    }
}

pub(super) fn is_call(node: &Node) -> bool {
    matches!(node.entries(), [only] if only.key.starts_with("Fn::") || &*only.key == "Ref")
}

/// A map with these entries in place of, or else after, its own.
pub(super) fn with_entries(map: &Node, entries: impl IntoIterator<Item = Entry<Node>>) -> Node {
    let all: Named<_> = map.entries().iter().cloned().chain(entries).map(|entry| (entry.key.clone(), entry)).collect();
    Node { span: map.span, kind: NodeKind::Map(all.into_values().collect()) }
}
