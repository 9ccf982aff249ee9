//! A laid-out scene as JSON.

use serde_json::{Value, json};

use crate::scene::{Edge, Node, Scene, Shape};

pub fn scene_json(scene: &Scene) -> Value {
    let round = |number: f64| (number * 100.0).round() / 100.0;
    let node = |node: &Node| {
        let card = &node.card;
        let rect = node.rect;
        let mut json = json!({
            "id": node.id,
            "x": round(rect.x),
            "y": round(rect.y),
            "width": round(rect.width),
            "height": round(rect.height),
            "text": card.phrases(),
            "state": card.state_name(),
        });
        let optional = [
            ("kind", card.shows().map(|subject| subject.kind.name())),
            ("type", card.type_name.as_deref()),
            ("property", card.property.as_deref()),
            ("parent", node.parent.map(|frame| &*scene.nodes[frame].id)),
        ];
        for (key, text) in optional.into_iter().filter(|(_, text)| text.is_some()) {
            json[key] = text.into();
        }
        for mark in &card.marks {
            json[mark.key()] = mark.name().into();
        }
        if card.fold.is_some() {
            json["members"] = card.subjects().map(|subject| subject.path()).collect();
        }
        if card.dress.is_some_and(|dress| dress.is_existing) {
            json["existing"] = true.into();
        }
        if card.dress.is_some() {
            json["details"] = node.notes.iter().map(|note| json!({"label": note.label, "text": note.text})).collect();
        }
        if let Some(wave) = card.wave {
            json["wave"] = wave.into();
        }
        json
    };
    let edge = |edge: &Edge| {
        let mut json = json!({
            "from": scene.nodes[edge.from].id,
            "to": scene.nodes[edge.to].id,
            "kind": edge.stroke.name(),
            "active": edge.active.decided(),
            "points": edge.route.points().iter().map(|point| json!([round(point.x), round(point.y)])).collect::<Value>(),
        });
        if !edge.labels.is_empty() {
            json["labels"] = edge.labels.clone().into();
        }
        for mark in &edge.marks {
            json[mark.key()] = mark.name().into();
        }
        json
    };
    json!({
        "width": round(scene.width),
        "height": round(scene.height),
        "nodes": scene.nodes.iter().filter(|node| node.card.shape != Shape::Junction).map(node).collect::<Value>(),
        "edges": scene.edges_without_junctions().iter().map(edge).collect::<Value>(),
        "hidden": Vec::from_iter(scene.hidden.iter().chain(&scene.folded)),
    })
}
