//! The markup of one node or one edge, for the page and for files. All text passes through [`Escaped`], and nothing
//! here has an id or a style attribute.

use std::fmt::{self, Display, Write};

use crate::export::harmless;
use crate::layout::{Point, Rect, Route, Segment};
use crate::scene::text::{Font, breaks_between_words};
use crate::scene::{Badge, Card, Edge, Light, Line, LineStyle, Mark, Node, Opening, Scene, Shape};
use crate::trace::{Kind, Selection};
use crate::value::Truth;

const ARROW_LENGTH: f64 = 8.0;
const ARROW_HALF_WIDTH: f64 = 3.6;
/// In a large scene, a longer edge is drawn with fewer dashes, which are slow to paint.
const LONG_EDGE: f64 = 1500.0;
const BADGE_FONT: Font = Font { size: 10.0, monospace: false };

/// Text that stays text in an element or a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '&' => out.write_str("&amp;"),
            '"' => out.write_str("&quot;"),
            _ => out.write_char(harmless(character)),
        })
    }
}

/// A length to a tenth of a pixel, written without the cost of formatting a float.
#[derive(Clone, Copy)]
pub struct Px(pub f64);

impl Display for Px {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        let sign = if tenths < 0 { "-" } else { "" };
        let size = tenths.unsigned_abs();
        if size.is_multiple_of(10) {
            write!(out, "{sign}{}", size / 10)
        } else {
            write!(out, "{sign}{}.{}", size / 10, size % 10)
        }
    }
}

/// How much of a node is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// A patch of its colour.
    Block,
    /// Its name alone, large enough to read from further away.
    Name,
    Full,
}

fn classes(base: &str, names: &[Option<&str>], marks: &[Mark], light: Light) -> String {
    let light: &[&str] = match light {
        Light::None => &[],
        Light::Selected => &["lit", "selected"],
        Light::Upstream => &["lit", "upstream"],
        Light::Downstream => &["lit", "downstream"],
        Light::Match => &["lit", "match"],
    };
    let marks = marks.iter().map(|mark| mark.name());
    let names = names.iter().flatten().copied().chain(marks).chain(light.iter().copied());
    names.fold(base.to_owned(), |classes, name| classes + " p-" + name)
}

pub fn node_class(card: &Card, light: Light) -> String {
    let shape = match card.shape {
        Shape::Card => None,
        Shape::Chip => Some("chip"),
        Shape::Frame => Some("frame"),
        Shape::Heading => Some("heading"),
    };
    let names = [
        shape,
        Some(card.family.hue()),
        (card.state != Truth::True).then(|| card.state_name()),
        card.is_focus.then_some("focus"),
        card.on_longest_chain.then_some("chain"),
        card.in_cycle.then_some("cycle"),
    ];
    classes("p-node", &names, &card.marks, light)
}

pub fn edge_class(edge: &Edge, light: Light) -> String {
    let (start, end) = (edge.route.start, edge.route.end());
    let names = [
        Some(edge.stroke.name()).map(|name| if name == "value" { "flow" } else { name }),
        (edge.active == Truth::False).then_some("inactive"),
        (edge.active == Truth::Undecided).then_some("possible"),
        edge.on_longest_chain.then_some("chain"),
        edge.in_cycle.then_some("cycle"),
        ((end.x - start.x).abs() + (end.y - start.y).abs() > LONG_EDGE).then_some("long"),
    ];
    classes("p-edge", &names, &edge.marks, light)
}

pub fn node_transform(node: &Node) -> String {
    format!("translate({} {})", Px(node.rect.x), Px(node.rect.y))
}

/// Every attribute that a node's element can have, with `None` for those that this one lacks.
pub fn node_attributes(node: &Node, light: Light) -> Vec<(&'static str, Option<String>)> {
    let card = &node.card;
    let subject = node.card.shows();
    let is_resource = subject.is_some_and(|subject| subject.kind == Kind::Resource);
    let verdict = card.lines.iter().find(|line| matches!(line.style, LineStyle::Verdict(_)));
    let mut attributes = vec![
        ("class", Some(node_class(card, light))),
        ("transform", Some(node_transform(node))),
        ("data-node", subject.map(Selection::path)),
        ("data-kind", subject.map(|subject| subject.kind.name().to_owned())),
        ("data-state", is_resource.then(|| card.state_name().to_owned())),
        ("data-property", card.property.clone()),
        ("data-value", verdict.and_then(|line| line.style.mark()).map(|truth| truth_name(truth).to_owned())),
        ("aria-label", Some(card.spoken())),
    ];
    for attribute in Mark::ATTRIBUTES {
        let mark = card.marks.iter().find(|mark| mark.attribute() == attribute);
        attributes.push((attribute, mark.map(|mark| mark.name().to_owned())));
    }
    attributes
}

/// Writes a node's opening tag without its closing bracket, so that the caller can add attributes.
pub fn open_node(out: &mut String, node: &Node, light: Light) {
    out.push_str("<g");
    for (name, text) in node_attributes(node, light) {
        let _ = text.map(|text| write!(out, r#" {name}="{}""#, Escaped(&text)));
    }
}

/// Writes what stands between a node's tags.
pub fn node_body(out: &mut String, node: &Node, detail: Detail) {
    let card = &node.card;
    let class = match (detail, card.shape) {
        (Detail::Block, Shape::Card | Shape::Chip) => "p-block",
        (Detail::Name, Shape::Card) => "p-box p-tinted",
        _ => "p-box",
    };
    if card.shape != Shape::Heading {
        let width = Px(node.rect.width);
        let height = Px(node.rect.height);
        let radius = if card.shape == Shape::Card || card.is_row { 8 } else { 12 };
        let _ = write!(out, r#"<rect class="{class}" width="{width}" height="{height}" rx="{radius}"/>"#);
    }
    match (detail, card.shape) {
        (Detail::Block, _) => return,
        _ if card.is_row => super::row::contents(out, node),
        (Detail::Name, Shape::Card) => large_name(out, node),
        _ => contents(out, node),
    }
    pins(out, card);
    if card.way_in().is_some() {
        return;
    }
    if let Some(badge) = card.badge.as_ref().filter(|badge| detail == Detail::Full || badge.opening != Opening::Notice)
    {
        draw_badge(out, badge, node);
    }
}

fn contents(out: &mut String, node: &Node) {
    let card = &node.card;
    let width = node.rect.width;
    let height = node.rect.height;
    let head = if card.shape == Shape::Frame { card.size().1 } else { height };
    if matches!(card.shape, Shape::Card | Shape::Frame) {
        let top = head / 2.0 - 14.0;
        let icon = card.family.icon();
        let _ = write!(out, r#"<rect class="p-tile" x="8" y="{}" width="28" height="28" rx="6"/>"#, Px(top));
        let _ = write!(out, r#"<path class="p-icon" transform="translate(14 {})" d="{icon}"/>"#, Px(top + 6.0));
    }
    let (left, right) = card.shape.insets();
    let room = width - left - right;
    let mut y = (head - card.text_height()) / 2.0;
    for lines in card.lines.chunk_by(|a, b| a.style == b.style && a.style == LineStyle::Title) {
        text_lines(out, lines, Point::new(left, y), room);
        y += lines.iter().map(|line| line.style.height()).sum::<f64>();
    }
}

fn truth_name(truth: Truth) -> &'static str {
    match truth {
        Truth::True => "true",
        Truth::False => "false",
        Truth::Undecided => "undecided",
    }
}

/// One text element, so that a wrapped name is still one piece of text.
pub(super) fn text_lines(out: &mut String, lines: &[Line], corner: Point, room: f64) {
    let style = lines[0].style;
    let mut x = corner.x;
    let mut room = room;
    if let Some(truth) = style.mark() {
        let mark = match truth {
            Truth::True => "m1 8.5 3 3 6-7",
            Truth::False => "m2 4.5 7 7m0-7-7 7",
            Truth::Undecided => "m3 5.5c0-3 5-3 5 0 0 1.8-2.5 1.5-2.5 3.7m0 2.8v.1",
        };
        let _ = write!(out, r#"<path class="p-mark p-{}" d="M{} {}{mark}"/>"#, truth_name(truth), Px(x), Px(corner.y));
        x += LineStyle::MARK;
        room -= LineStyle::MARK;
    }
    let class = match style {
        LineStyle::Title => "title",
        LineStyle::Caption => "caption",
        LineStyle::Code => "code",
        LineStyle::Branch(Truth::False) => "code",
        LineStyle::Value | LineStyle::Branch(_) => "value",
        LineStyle::Guard(truth) | LineStyle::Verdict(truth) => &format!("truth p-{}", truth_name(truth)),
    };
    let baseline = corner.y + style.height() / 2.0 + style.font().size * 0.36;
    let _ = write!(out, r#"<text class="p-{class}" x="{}" y="{}">"#, Px(x), Px(baseline));
    for (index, line) in lines.iter().enumerate() {
        let text = style.font().keep_start(&line.text, room);
        let _ = match index {
            0 => write!(out, "{}", Escaped(&text)),
            _ => write!(out, r#"<tspan x="{}" dy="{}">{}</tspan>"#, Px(x), Px(style.height()), Escaped(&text)),
        };
    }
    out.push_str("</text>");
}

/// Small signs along the top edge, from its left corner.
fn pins(out: &mut String, card: &Card) {
    let marks = card.marks.iter().map(|mark| (mark.name(), mark.sign().to_owned()));
    let problem =
        card.problem.map(|severity| (severity.name(), if severity.name() == "error" { "×" } else { "!" }.to_owned()));
    let mut x = -5.0;
    for (class, sign) in marks.chain(card.wave.map(|wave| ("wave", wave.to_string()))).chain(problem) {
        let width = (BADGE_FONT.width(&sign) + 7.0).max(15.0);
        let _ = write!(
            out,
            r#"<g class="p-pin p-{class}"><rect x="{}" y="-7" width="{}" height="15" rx="7.5"/><text x="{}" y="4">{sign}</text></g>"#,
            Px(x),
            Px(width),
            Px(x + width / 2.0)
        );
        x += width + 2.0;
    }
}

/// On a card's bottom edge, where no arrowhead arrives, and on a frame's top edge.
fn draw_badge(out: &mut String, badge: &Badge, node: &Node) {
    let (class, sign) = match badge.opening {
        Opening::Closed | Opening::Folded => ("p-opener", "h6m-3-3v6"),
        Opening::Open => ("p-opener", "h6"),
        Opening::Notice => ("p-notice", ""),
        Opening::Alert => ("p-effect", ""),
    };
    let padding = if sign.is_empty() { 12.0 } else { 23.0 };
    let text = BADGE_FONT.keep_start(&badge.text, node.rect.width - 16.0 - padding);
    let width = BADGE_FONT.width(&text) + padding;
    let top = if node.card.shape == Shape::Frame { -7.0 } else { node.rect.height - 5.0 };
    let (x, y) = (Px(node.rect.width - 8.0 - width), Px(top));
    let _ = write!(out, r#"<g class="p-badge {class}" transform="translate({x} {y})">"#);
    let _ = write!(
        out,
        r#"<rect width="{}" height="15" rx="7.5"/><text x="6" y="11">{}</text>"#,
        Px(width),
        Escaped(&text)
    );
    if !sign.is_empty() {
        let _ = write!(out, r#"<path class="p-mark" d="M{} 7.5{sign}"/>"#, Px(width - 12.0));
    }
    out.push_str("</g>");
}

/// The name as large as the card allows, over its condition or its truth if it has one.
fn large_name(out: &mut String, node: &Node) {
    let card = &node.card;
    let Rect { width, height, .. } = node.rect;
    let name = card.phrases().into_iter().next().unwrap_or_default();
    let guard = card.lines.iter().position(|line| matches!(line.style, LineStyle::Guard(_) | LineStyle::Verdict(_)));
    let room = height - if guard.is_some() { 20.0 } else { 4.0 };
    let wrapped = |size: f64| Font { size, monospace: false }.wrap(&name, width - 12.0, (room / size) as usize);
    let is_clean = |lines: &[String]| lines.concat() == name && breaks_between_words(lines);
    // Sizes that leave room for two lines, so that short and long names differ little.
    let mut sizes = [28.0, 24.0, 22.0, 20.0, 18.0, 16.0].into_iter().filter(|size| *size <= (room / 2.0).max(20.0));
    let size = sizes.find(|size| is_clean(&wrapped(*size))).unwrap_or(14.0);
    let lines = wrapped(size);
    let top = 2.0 + (room - size * lines.len() as f64) / 2.0;
    let _ = write!(out, r#"<text class="p-large" font-size="{}" y="{}">"#, Px(size), Px(top - 0.16 * size));
    for line in &lines {
        let _ = write!(out, r#"<tspan x="{}" dy="{}">{}</tspan>"#, Px(width / 2.0), Px(size), Escaped(line));
    }
    out.push_str("</text>");
    if let Some(guard) = guard {
        let left = (width - LineStyle::MARK - LineStyle::Caption.font().width(&card.lines[guard].text)) / 2.0;
        text_lines(out, &card.lines[guard..=guard], Point::new(left, height - 19.0), width);
    }
}

/// The `d` of an edge's line, which stops inside its arrowhead, and that of the arrowhead.
pub fn edge_paths(route: &Route) -> [String; 2] {
    let mut line = route.clone();
    let tip = route.end();
    let before = match route.segments[..] {
        [.., Segment::Curve(first, second, _)] => {
            if second == tip {
                first
            } else {
                second
            }
        }
        [.., Segment::Line(end) | Segment::Curve(_, _, end), _] => end,
        _ => route.start,
    };
    let length = ((tip.x - before.x).powi(2) + (tip.y - before.y).powi(2)).sqrt().max(1e-6);
    let (dx, dy) = ((tip.x - before.x) / length, (tip.y - before.y) / length);
    let back = |point: Point, distance: f64| Point::new(point.x - dx * distance, point.y - dy * distance);
    match line.segments.last_mut() {
        Some(Segment::Line(end)) => *end = back(tip, (ARROW_LENGTH - 1.0).min(length)),
        Some(Segment::Curve(_, second, end)) => {
            (*second, *end) = (back(*second, ARROW_LENGTH - 1.0), back(tip, ARROW_LENGTH - 1.0))
        }
        None => {}
    }
    let base = back(tip, ARROW_LENGTH);
    let across = Point::new(-dy * ARROW_HALF_WIDTH, dx * ARROW_HALF_WIDTH);
    let corners = [tip.x, tip.y, base.x + across.x, base.y + across.y, base.x - across.x, base.y - across.y].map(Px);
    let [a, b, c, d, e, f] = corners;
    [line.svg_path(), format!("M{a} {b}L{c} {d} {e} {f}z")]
}

/// Like [`open_node`].
pub fn open_edge(out: &mut String, scene: &Scene, edge: &Edge, light: Light) {
    let (from, to) = (Escaped(&scene.nodes[edge.from].id), Escaped(&scene.nodes[edge.to].id));
    let _ = write!(out, r#"<g class="{}" data-from="{from}" data-to="{to}""#, edge_class(edge, light));
}

pub fn edge_body(out: &mut String, route: &Route) {
    let [line, head] = edge_paths(route);
    let _ = write!(out, r#"<path class="p-line" d="{line}"/><path class="p-head" d="{head}"/>"#);
}
