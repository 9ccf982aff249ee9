//! A scene as a draw.io file: the same boxes in the same places, with lines that stay attached when one is moved.

use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::diagram::{edge_colour, node_colour};
use super::svg::Theme;
use super::svg::draw::{Escaped, Px};
use crate::architecture::LinkKind;
use crate::graph::EdgeKind;
use crate::layout::{Point, Rect, Segment};
use crate::scene::{Card, Density, Edge, Figure, LineStyle, Node, Scene, Shape, Stroke};
use crate::value::Truth;

const NOTE_HEIGHT: f64 = 24.0;
const LEAST_NOTE_WIDTH: f64 = 480.0;

/// The text of a `.drawio` file.
pub fn drawio(scene: &Scene) -> String {
    let mut out = format!(
        "<mxfile><diagram id=\"heatscope\" name=\"{}\"><mxGraphModel page=\"0\" math=\"0\"><root>\n\
         <mxCell id=\"0\"/><mxCell id=\"1\" parent=\"0\"/>\n",
        scene.options.view.title()
    );
    for (index, node) in scene.nodes.iter().enumerate() {
        let mut rect = node.rect;
        let mut parent = "1".to_owned();
        if let Some(frame) = node.parent {
            rect.x -= scene.nodes[frame].rect.x;
            rect.y -= scene.nodes[frame].rect.y;
            parent = format!("n{frame}");
        }
        vertex(&mut out, &format!("n{index}"), &parent, &label(&node.card), &node_style(&node.card), rect);
        remarks(&mut out, index, node);
    }
    for (index, edge) in scene.edges.iter().enumerate() {
        line(&mut out, scene, index, edge);
    }
    notes(&mut out, scene);
    out + "</root></mxGraphModel></diagram></mxfile>\n"
}

fn colour(name: &str) -> &'static str {
    Theme::Light.colour(name)
}

fn vertex(out: &mut String, id: &str, parent: &str, label: &str, style: &str, rect: Rect) {
    let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(Px);
    let _ = writeln!(
        out,
        "<mxCell id=\"{id}\" parent=\"{parent}\" vertex=\"1\" value=\"{}\" style=\"html=1;{style}\">\
         <mxGeometry x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" as=\"geometry\"/></mxCell>",
        Escaped(label)
    );
}

/// HTML, so its text is escaped here and again in the attribute.
fn label(card: &Card) -> String {
    let mut lines = Vec::new();
    for line in card.drawn_lines() {
        let text = Escaped(&line.text);
        let sign = match line.style.mark() {
            Some(Truth::True) => "✓ ",
            Some(Truth::False) => "✗ ",
            Some(Truth::Undecided) => "? ",
            None => "",
        };
        lines.push(match line.style {
            LineStyle::Title => format!("<b style=\"font-size:13px;color:{}\">{text}</b>", colour("text")),
            _ => format!("{sign}{text}"),
        });
    }
    lines.join(if card.is_row { " &nbsp; " } else { "<br>" })
}

/// The badge and the marks, in a small box on the node's edge that moves with it.
fn remarks(out: &mut String, index: usize, node: &Node) {
    let card = &node.card;
    let badge = card.printed_badge();
    let text = Vec::from_iter(badge.into_iter().chain(card.mark_words())).join(", ");
    if text.is_empty() {
        return;
    }
    let width = LineStyle::Caption.font().width(&text) + 14.0;
    let y = if card.shape == Shape::Frame || card.is_row { -7.0 } else { node.rect.height - 4.0 };
    let rect = Rect { x: node.rect.width - width - 8.0, y, width, height: 15.0 };
    let style =
        format!("rounded=1;arcSize=50;fontSize=11;fillColor={};strokeColor={};", colour("card"), colour("border"));
    vertex(out, &format!("r{index}"), &format!("n{index}"), &Escaped(&text).to_string(), &style, rect);
}

fn node_style(card: &Card) -> String {
    let stroke = node_colour(card);
    let text = format!("align=left;fontSize=11;fontColor={};", colour("muted"));
    let dashed = u8::from(card.state != Truth::True || card.dress.is_some_and(|dress| dress.is_existing));
    let border = format!("rounded=1;absoluteArcSize=1;arcSize=16;strokeColor={stroke};dashed={dashed};{text}");
    let (left, _) = card.insets();
    let icon_left = if card.density == Density::Full { 9 } else { 0 };
    let icon = format!(
        "shape=label;image=data:image/svg+xml,{};imageWidth=16;imageHeight=16;spacing={icon_left};spacingLeft={};",
        BASE64_STANDARD.encode(icon(card)),
        Px(left - f64::from(icon_left))
    );
    let holder = "container=1;collapsible=0;verticalAlign=top;spacingLeft=8;";
    match card.figure() {
        Some(Figure::Tile) => {
            let place = "align=center;verticalAlign=top;spacing=0;spacingLeft=0;spacingTop=44;";
            let image = "imageAlign=center;imageVerticalAlign=top;imageWidth=28;imageHeight=28;";
            return format!("{border}{icon}{place}{image}fillColor={};", colour("card"));
        }
        Some(Figure::Zone) => {
            return format!("{border}{holder}dashed=1;fillColor=none;strokeColor={};", colour("edge"));
        }
        Some(Figure::Bar) => {
            let sides = "shape=partialRectangle;top=0;right=0;bottom=0;strokeWidth=4;";
            return format!("{border}{holder}{sides}fillColor={stroke};fillOpacity=7;");
        }
        Some(Figure::Range) => return format!("{text}{holder}spacingTop=-4;fillColor=none;strokeColor=none;"),
        _ => {}
    }
    match card.shape {
        Shape::Junction => format!("ellipse;strokeColor=none;fillColor={};", colour("strong")),
        Shape::Heading => format!("text;{text}"),
        Shape::Chip => format!("{border}spacingLeft=8;fillColor={};", colour("chip")),
        Shape::Card => format!("{border}{icon}fillColor={};", colour("card")),
        Shape::Frame => format!(
            "{border}{icon}container=1;collapsible=0;verticalAlign=top;imageVerticalAlign=top;fillColor={};",
            colour("canvas")
        ),
    }
}

fn icon(card: &Card) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 16 16\"><path d=\"{}\" fill=\"none\" stroke=\"{}\" \
         stroke-width=\"1.4\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/></svg>",
        card.family.icon(),
        colour(card.hue())
    )
}

fn line(out: &mut String, scene: &Scene, index: usize, edge: &Edge) {
    let target = edge.inlet.unwrap_or(edge.to);
    let pattern = match edge.stroke {
        Stroke::Waits(EdgeKind::DependsOn) | Stroke::Decides | Stroke::Through => "dashed=1;",
        Stroke::Waits(EdgeKind::Implicit) | Stroke::Indirect => "dashed=1;dashPattern=1 3;",
        Stroke::Waits(EdgeKind::Attribute) | Stroke::Deciding(_) => "strokeWidth=2;",
        Stroke::Link(LinkKind::Grant) => "dashed=1;",
        Stroke::Link(LinkKind::Route) => "dashed=1;dashPattern=1 3;",
        Stroke::Link(LinkKind::Attachment) => "endArrow=oval;",
        _ => "",
    };
    let _ = write!(
        out,
        "<mxCell id=\"e{index}\" parent=\"1\" edge=\"1\" source=\"n{}\" target=\"n{target}\" \
         style=\"rounded=1;endArrow={};strokeColor={};{pattern}{}{}\"><mxGeometry relative=\"1\" as=\"geometry\">\
         <Array as=\"points\">",
        edge.from,
        if edge.ends_at_junction { "none" } else { "block" },
        colour(edge_colour(edge).unwrap_or("edge")),
        attachment("exit", edge.route.start, scene.nodes[edge.from].rect),
        attachment("entry", edge.route.end(), scene.nodes[target].rect),
    );
    // A curve becomes a straight piece, which leaves few handles to drag.
    let bends = edge.route.segments.split_last().map_or(&[][..], |(_, before)| before);
    for bend in bends.iter().map(Segment::end) {
        let _ = write!(out, "<mxPoint x=\"{}\" y=\"{}\"/>", Px(bend.x), Px(bend.y));
    }
    out.push_str("</Array></mxGeometry></mxCell>\n");
    // A label hangs on the end of its line, and moves with it.
    if let Some(label) = &edge.label {
        let text = Vec::from_iter(label.lines.iter().map(|line| Escaped(line).to_string())).join("<br>");
        let patch = if label.is_plain { "none" } else { colour("card") };
        let ink = colour("text");
        let centre = label.rect.center();
        let end = edge.route.end();
        let _ = writeln!(
            out,
            "<mxCell id=\"l{index}\" parent=\"e{index}\" vertex=\"1\" connectable=\"0\" value=\"{}\" \
             style=\"edgeLabel;html=1;fontSize=11;fontColor={ink};align=center;labelBackgroundColor={patch};\">\
             <mxGeometry x=\"1\" relative=\"1\" as=\"geometry\"><mxPoint x=\"{}\" y=\"{}\" as=\"offset\"/>\
             </mxGeometry></mxCell>",
            Escaped(&text),
            Px(centre.x - end.x),
            Px(centre.y - end.y)
        );
    }
}

/// Where a line meets a box, in shares of the box's size.
fn attachment(end: &str, point: Point, rect: Rect) -> String {
    let share = |offset: f64, size: f64| (offset / size.max(1.0)).clamp(0.0, 1.0);
    let x = share(point.x - rect.x, rect.width);
    let y = share(point.y - rect.y, rect.height);
    format!("{end}X={x:.4};{end}Y={y:.4};{end}Perimeter=0;")
}

/// Warnings stand above the picture, and what it leaves out stands below.
fn notes(out: &mut String, scene: &Scene) {
    let width = scene.width.max(LEAST_NOTE_WIDTH);
    let mut note = |id: &str, lines: &[String], style: String, y: f64| {
        let label = Vec::from_iter(lines.iter().map(|line| Escaped(line).to_string())).join("<br>");
        let rect = Rect { x: 0.0, y, width, height: NOTE_HEIGHT };
        vertex(out, id, "1", &label, &format!("text;whiteSpace=wrap;{style}"), rect);
    };
    if !scene.warnings.is_empty() {
        let style = format!("verticalAlign=bottom;fontStyle=1;fontColor={};", colour("error"));
        note("warnings", &scene.warnings, style, -2.0 * NOTE_HEIGHT);
    }
    let style = format!("verticalAlign=top;fontSize=11;fontColor={};", colour("muted"));
    note("status", &scene.status_lines(), style, scene.height + NOTE_HEIGHT);
}
