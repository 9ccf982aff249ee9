//! A scene's graph in the languages of Graphviz and Mermaid, which lay it out themselves.

use std::fmt::Write;

use super::harmless;
use super::svg::Theme;
use crate::architecture::LinkKind;
use crate::graph::EdgeKind;
use crate::layout::Direction;
use crate::scene::{Card, Edge, Match, Scene, Shape, Stroke, Tint};
use crate::value::Truth;

/// Which nodes hold others. An empty frame, such as a subnet, is written as a plain node.
fn clusters(scene: &Scene) -> Vec<bool> {
    let mut is_cluster = vec![false; scene.nodes.len()];
    for node in scene.nodes.iter().filter(|node| !matches!(node.card.shape, Shape::Heading | Shape::Junction)) {
        if let Some(frame) = node.parent {
            is_cluster[frame] = true;
        }
    }
    is_cluster
}

/// Calls `visit` with each node and its depth, and again with `true` after the contents of a frame.
fn walk_frames(scene: &Scene, mut visit: impl FnMut(usize, usize, bool)) {
    let mut inside = vec![Vec::new(); scene.nodes.len()];
    let mut pending = Vec::new();
    for (index, node) in scene
        .nodes
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, node)| !matches!(node.card.shape, Shape::Heading | Shape::Junction))
    {
        match node.parent {
            Some(frame) => inside[frame].push(index),
            None => pending.push((index, 1, false)),
        }
    }
    while let Some((index, depth, closing)) = pending.pop() {
        visit(index, depth, closing);
        if !closing && !inside[index].is_empty() {
            pending.push((index, depth, true));
            pending.extend(inside[index].iter().map(|inner| (*inner, depth + 1, false)));
        }
    }
}

fn label_lines(card: &Card) -> Vec<String> {
    let mut lines = card.phrases();
    let disabled = (card.state == Truth::False).then_some("disabled");
    let remarks = [card.printed_badge(), disabled];
    lines.extend(
        remarks
            .into_iter()
            .flatten()
            .chain(card.mark_words())
            .filter(|remark| !lines.iter().any(|line| line == remark))
            .map(|remark| format!("({remark})"))
            .collect::<Vec<_>>(),
    );
    lines.extend(card.wave.map(|wave| format!("wave {wave}")));
    lines
}

pub(super) fn node_colour(card: &Card) -> &'static str {
    Theme::Light.colour(match card.marks.last() {
        Some(mark) => mark.colour(),
        None if card.in_cycle => "error",
        None if card.state == Truth::False => "muted",
        None => card.hue(),
    })
}

/// A colour's name, for an edge that is not drawn in the usual one.
pub(super) fn edge_colour(edge: &Edge) -> Option<&'static str> {
    match edge.marks.last() {
        Some(mark) => Some(mark.colour()),
        None if edge.in_cycle => Some("error"),
        None if edge.active == Truth::False => Some("ghost"),
        None => edge.tint.map(Tint::hue),
    }
}

fn dot_string(text: &str, is_label: bool) -> String {
    let mut quoted = String::new();
    for character in text.chars().map(harmless) {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            // Graphviz reads entities in labels.
            '&' if is_label => quoted.push_str("&amp;"),
            _ => quoted.push(character),
        }
    }
    quoted
}

/// The scene in Graphviz's language.
pub fn dot(scene: &Scene) -> String {
    // Graphviz refuses very long strings, and names that differ only in their controls must stay apart.
    let name = |index: usize| {
        let id = &scene.nodes[index].id;
        let plain = id.len() <= 1000 && id.chars().all(|character| harmless(character) == character);
        if plain { dot_string(id, false) } else { format!("{}{index}", char::REPLACEMENT_CHARACTER) }
    };
    let direction = if scene.direction == Direction::LeftRight { "LR" } else { "TB" };
    let mut out = format!("digraph {} {{\n  rankdir={direction};\n  compound=true;\n", scene.options.view.name());
    out += "  graph [fontname=\"Helvetica\", fontsize=11, style=rounded, labeljust=l];\n";
    out += "  node [shape=box, style=rounded, fontname=\"Helvetica\", fontsize=11];\n";
    let _ = writeln!(out, "  edge [color=\"{}\", arrowsize=0.7];", Theme::Light.colour("edge"));
    if !scene.warnings.is_empty() {
        let lines: Vec<String> = scene.warnings.iter().map(|warning| dot_string(warning, true)).collect();
        let _ = writeln!(out, "  label=\"{}\";\n  labelloc=t;", lines.join("\\n"));
    }
    let is_cluster = clusters(scene);
    walk_frames(scene, |index, depth, closing| {
        let card = &scene.nodes[index].card;
        let indent = "  ".repeat(depth);
        let label = label_lines(card).iter().map(|line| dot_string(line, true)).collect::<Vec<_>>().join("\\n");
        let name = name(index);
        let colour = node_colour(card);
        let dashed = if card.state == Truth::True { "" } else { ", style=\"rounded,dashed\"" };
        let _ = match (is_cluster[index], closing) {
            (_, true) => writeln!(out, "{indent}}}"),
            // Edges end at nodes, so a cluster holds one that cannot be seen.
            (true, _) => writeln!(
                out,
                "{indent}subgraph cluster_{index} {{\n{indent}  label=\"{label}\";\n{indent}  \"{name}\" [shape=point, style=invis];"
            ),
            _ => writeln!(out, "{indent}\"{name}\" [label=\"{label}\", color=\"{colour}\"{dashed}];"),
        };
    });
    for edge in &scene.edges_without_junctions() {
        let mut attributes = Vec::new();
        attributes.extend(match edge.stroke {
            Stroke::Waits(EdgeKind::DependsOn) | Stroke::Decides | Stroke::Through => Some("style=dashed".to_owned()),
            Stroke::Waits(EdgeKind::Implicit) | Stroke::Indirect => Some("style=dotted".to_owned()),
            Stroke::Waits(EdgeKind::Attribute) | Stroke::Deciding(_) => Some("style=bold".to_owned()),
            Stroke::Link(LinkKind::Attachment) => Some("arrowhead=dot".to_owned()),
            Stroke::Link(LinkKind::Route) => Some("style=dotted".to_owned()),
            Stroke::Link(LinkKind::Grant) => Some("style=dashed".to_owned()),
            Stroke::Link(LinkKind::Flow | LinkKind::Reference) => None,
            Stroke::Imports(Match::Inferred) => Some("style=dashed, tooltip=inferred".to_owned()),
            Stroke::Imports(Match::Ambiguous) => Some("style=dotted, tooltip=candidate".to_owned()),
            Stroke::Waits(EdgeKind::Reference) | Stroke::Value | Stroke::Imports(_) => None,
        });
        attributes.extend(edge_colour(edge).map(|colour| format!("color=\"{}\"", Theme::Light.colour(colour))));
        if !edge.labels.is_empty() {
            let lines = Vec::from_iter(edge.labels.iter().map(|line| dot_string(line, true)));
            attributes.push(format!("label=\"{}\", fontname=\"Helvetica\", fontsize=10", lines.join("\\n")));
        }
        for (key, end) in [("ltail", edge.from), ("lhead", edge.to)] {
            let clipped = is_cluster[end] && edge.from != edge.to;
            attributes.extend(clipped.then(|| format!("{key}=cluster_{end}")));
        }
        let attributes = if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) };
        let _ = writeln!(out, "  \"{}\" -> \"{}\"{attributes};", name(edge.from), name(edge.to));
    }
    out + "}\n"
}

/// Mermaid reads HTML, Markdown, icons and formulas in labels, so all but the plainest characters become entities.
fn mermaid_text(text: &str) -> String {
    let characters: Vec<char> = text.chars().map(harmless).collect();
    let mut out = String::new();
    for (at, &character) in characters.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| characters[before]);
        let inside_word = before.is_some_and(char::is_alphanumeric)
            && characters.get(at + 1).is_some_and(|after| after.is_alphanumeric());
        let plain = match character {
            '_' | '-' | '.' => inside_word,
            ' ' => inside_word && !characters[..at].ends_with(&['d', 'i', 'r', 'e', 'c', 't', 'i', 'o', 'n']),
            _ => character.is_ascii_alphanumeric() || !character.is_ascii() && !"ﬂ°¶ß".contains(character),
        };
        // Formulas and icons are found after entities are decoded, so a word joiner keeps their signs apart.
        if (before, character) == (Some('$'), '$')
            || (character == ':' && characters[at..].starts_with(&[':', 'f', 'a', '-']))
        {
            out.push_str("#8288;");
        }
        let _ = if plain { write!(out, "{character}") } else { write!(out, "#{};", u32::from(character)) };
    }
    out
}

/// The scene as a Mermaid flowchart.
pub fn mermaid(scene: &Scene) -> String {
    let mut out = format!("flowchart {}\n", if scene.direction == Direction::LeftRight { "LR" } else { "TB" });
    let mut styles = String::new();
    for (index, warning) in scene.warnings.iter().enumerate() {
        let _ = writeln!(out, "  warning{index}[\"{}\"]", mermaid_text(warning));
        let _ = writeln!(styles, "  style warning{index} stroke:{}", Theme::Light.colour("error"));
    }
    let is_cluster = clusters(scene);
    walk_frames(scene, |index, depth, closing| {
        let card = &scene.nodes[index].card;
        let indent = "  ".repeat(depth);
        let label = label_lines(card).iter().map(|line| mermaid_text(line)).collect::<Vec<_>>().join("<br>");
        let label = if label.is_empty() { "#32;" } else { &label };
        let _ = match (is_cluster[index], closing) {
            (_, true) => writeln!(out, "{indent}end"),
            (true, _) => writeln!(out, "{indent}subgraph n{index} [\"{label}\"]"),
            _ => writeln!(out, "{indent}n{index}(\"{label}\")"),
        };
        if !closing && (card.state != Truth::True || card.in_cycle || !card.marks.is_empty()) {
            let dashed = if card.state == Truth::True { "" } else { ",stroke-dasharray:4 3" };
            let _ = writeln!(styles, "  style n{index} stroke:{}{dashed}", node_colour(card));
        }
    });
    for (index, edge) in scene.edges_without_junctions().iter().enumerate() {
        let arrow = match edge.stroke {
            Stroke::Waits(EdgeKind::DependsOn) | Stroke::Decides | Stroke::Indirect => "-.->",
            Stroke::Waits(EdgeKind::Implicit) => "-.->|implicit|",
            Stroke::Through => "-.->|indirectly|",
            Stroke::Waits(EdgeKind::Attribute) | Stroke::Deciding(_) => "==>",
            Stroke::Link(LinkKind::Attachment) => "---",
            Stroke::Link(LinkKind::Route | LinkKind::Grant) => "-.->",
            Stroke::Link(LinkKind::Flow | LinkKind::Reference) => "-->",
            Stroke::Imports(Match::Inferred) => "-.->|inferred|",
            Stroke::Imports(Match::Ambiguous) => "-.->|candidate|",
            Stroke::Waits(EdgeKind::Reference) | Stroke::Value | Stroke::Imports(_) => "-->",
        };
        let lines = Vec::from_iter(edge.labels.iter().map(|line| mermaid_text(line)));
        let label = if lines.is_empty() { String::new() } else { format!("|\"{}\"|", lines.join("<br>")) };
        let _ = writeln!(out, "  n{} {arrow}{label} n{}", edge.from, edge.to);
        if let Some(colour) = edge_colour(edge) {
            let _ = writeln!(styles, "  linkStyle {index} stroke:{}", Theme::Light.colour(colour));
        }
    }
    out + &styles
}
