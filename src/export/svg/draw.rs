//! The markup of one node or one edge, for the page and for files. All text passes through [`Escaped`], and nothing
//! here has an id or a style attribute.

use std::fmt::{self, Display, Write};

use super::dress;
use crate::architecture::LinkKind;
use crate::export::harmless;
use crate::layout::{Point, Segment};
use crate::scene::text::Font;
use crate::scene::{
    Badge, Card, Density, Edge, Figure, Light, Line, LineStyle, Mark, Node, Opening, READABLE_ZOOM, Scene, Shape,
    Stroke, Tint,
};
use crate::trace::{Kind, Selection};
use crate::value::Truth;

const ARROW_LENGTH: f64 = 8.0;
const ARROW_HALF_WIDTH: f64 = 3.6;
/// In a large scene, a longer edge is drawn with fewer dashes, which are slow to paint.
const LONG_EDGE: f64 = 1500.0;
const BADGE_FONT: Font = Font { size: 11.0, monospace: false };

/// Text that stays text in an element or a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'<' | b'>' | b'&' | b'"');
        if self.0.bytes().all(is_plain) {
            return out.write_str(self.0);
        }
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
    /// Its icon alone.
    Icon,
    /// Its name alone, in a font of this size.
    Name(u8),
    Full,
}

impl Detail {
    /// As much as can be read at a zoom: no text is under 9 pixels high, and all names have one size.
    pub fn at(zoom: f64) -> Self {
        if zoom >= READABLE_ZOOM - 1e-6 {
            return Self::Full;
        }
        [13, 15, 18, 22].into_iter().find(|size| f64::from(*size) * zoom >= 9.0).map_or(Self::Icon, Self::Name)
    }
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
        Shape::Junction => Some("junction"),
    };
    let names = [
        shape,
        Some(card.hue()),
        card.figure().map(Figure::name),
        card.dress.is_some_and(|dress| dress.is_existing).then_some("existing"),
        card.is_pile().then_some("pile"),
        (card.density != Density::Full).then_some("small"),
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
        edge.tint.map(Tint::hue),
        (edge.active == Truth::False).then_some("inactive"),
        (edge.active == Truth::Undecided).then_some("possible"),
        edge.on_longest_chain.then_some("chain"),
        edge.in_cycle.then_some("cycle"),
        ((end.x - start.x).abs() + (end.y - start.y).abs() > LONG_EDGE).then_some("long"),
    ];
    // A line that has its network's colour keeps it.
    if edge.tint.is_some() && light != Light::None {
        return classes("p-edge p-lit", &names, &edge.marks, Light::None);
    }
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
    if card.shape == Shape::Junction {
        let _ = write!(out, r#"<circle class="p-dot" cx="{0}" cy="{0}" r="{0}"/>"#, Px(node.rect.width / 2.0));
        return;
    }
    let class = match (detail, card.shape) {
        (Detail::Block, Shape::Card | Shape::Chip) => "p-block",
        (Detail::Name(_) | Detail::Icon, Shape::Card) => "p-box p-tinted",
        _ => "p-box",
    };
    if card.shape != Shape::Heading {
        let radius = match card.shape {
            _ if card.density != Density::Full || card.figure().is_some_and(Figure::is_bar) => 6,
            Shape::Card => 8,
            _ if card.is_row => 8,
            _ => 12,
        };
        let size = format!(r#"width="{}" height="{}" rx="{radius}""#, Px(node.rect.width), Px(node.rect.height));
        if card.dress.map_or(card.is_pile(), |dress| dress.is_many) && detail == Detail::Full {
            // In an architecture, arrows arrive from above.
            let y = if card.dress.is_some() { 4 } else { -4 };
            let _ = write!(out, r#"<rect class="p-under" x="4" y="{y}" {size}/>"#);
        }
        let _ = write!(out, r#"<rect class="{class}" {size}/>"#);
    }
    if card.figure() == Some(Figure::Bar) {
        dress::bar(out, node);
    }
    match detail {
        Detail::Block => return,
        _ if card.is_row => super::row::contents(out, node),
        Detail::Icon => large_icon(out, node),
        Detail::Name(_) if card.figure() == Some(Figure::Range) => {}
        Detail::Name(size) => large_name(out, node, size.into()),
        Detail::Full if card.figure() == Some(Figure::Tile) => dress::tile(out, node),
        Detail::Full => contents(out, node),
    }
    pins(out, card, detail);
    if let Some(badge) = &card.badge
        && card.way_in().is_none()
    {
        draw_badge(out, badge, node, detail);
    }
}

/// The height of the part of a box that holds its own text.
fn head_height(node: &Node) -> f64 {
    if node.card.shape == Shape::Frame { node.card.size().1 } else { node.rect.height }
}

fn contents(out: &mut String, node: &Node) {
    let card = &node.card;
    let width = node.rect.width;
    let head = head_height(node);
    let icon = card.family.icon();
    if card.density != Density::Full {
        let _ = write!(out, r#"<path class="p-icon" transform="translate(5 {})" d="{icon}"/>"#, Px(head / 2.0 - 8.0));
    } else if matches!(card.shape, Shape::Card | Shape::Frame) && card.figure().is_none_or(Figure::has_side_icon) {
        let top = head / 2.0 - 14.0;
        let _ = write!(out, r#"<rect class="p-tile" x="8" y="{}" width="28" height="28" rx="6"/>"#, Px(top));
        let _ = write!(out, r#"<path class="p-icon" transform="translate(14 {})" d="{icon}"/>"#, Px(top + 6.0));
    }
    let (left, right) = card.insets();
    let room = width - left - right;
    let mut y = (head - card.text_height()) / 2.0;
    for lines in card.drawn_lines().chunk_by(|a, b| a.style == b.style && a.style == LineStyle::Title) {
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
    if let LineStyle::Tag(family) = style {
        dress::tag_icon(out, family, corner);
        x += LineStyle::MARK;
        room -= LineStyle::MARK;
    }
    let class = match style {
        LineStyle::Title => "title",
        LineStyle::Caption | LineStyle::Tag(_) => "caption",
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

/// Small signs along the top edge, from its left corner. From afar only their colours show.
fn pins(out: &mut String, card: &Card, detail: Detail) {
    let changes = card.marks.iter().filter(|mark| matches!(mark, Mark::Change(_)));
    let marks = changes.map(|mark| (mark.name(), mark.sign().to_owned()));
    let problem =
        card.problem.map(|severity| (severity.name(), if severity.name() == "error" { "×" } else { "!" }.to_owned()));
    let mut x = -5.0;
    for mark in card.marks.iter().filter(|mark| matches!(mark, Mark::Status(_))) {
        let scale = if detail == Detail::Full { 1.0 } else { 1.3 };
        status_pin(out, *mark, Point::new(x + 7.5, 0.5), scale);
        x += 10.0 + 7.5 * scale;
    }
    for (class, sign) in marks.chain(card.wave.map(|wave| ("wave", wave.to_string()))).chain(problem) {
        if detail != Detail::Full {
            if class != "wave" {
                let _ = write!(out, r#"<g class="p-pin p-{class}"><circle cx="{}" r="9"/></g>"#, Px(x + 7.0));
                x += 20.0;
            }
            continue;
        }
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

/// A disc with a sign, 16 pixels wide at scale 1.
pub fn status_pin(out: &mut String, mark: Mark, centre: Point, scale: f64) {
    let _ = write!(
        out,
        r#"<g class="p-pin p-fate p-{}" transform="translate({} {}) scale({})"><circle r="7.5"/><path d="{}"/></g>"#,
        mark.name(),
        Px(centre.x),
        Px(centre.y),
        Px(scale),
        mark.sign()
    );
}

/// On a card's bottom edge, where no arrowhead arrives, and on a frame's or a row's top edge.
fn draw_badge(out: &mut String, badge: &Badge, node: &Node, detail: Detail) {
    let (class, sign) = match badge.opening {
        Opening::Folded if node.card.dress.is_some() => ("p-opener p-shy", "h6m-3-3v6"),
        Opening::Closed | Opening::Folded => ("p-opener", "h6m-3-3v6"),
        Opening::Open => ("p-opener", "h6"),
        Opening::Notice => ("p-notice", ""),
        Opening::Alert => ("p-effect", ""),
    };
    let mut padding = if sign.is_empty() { 12.0 } else { 22.0 };
    let inset = if node.card.density == Density::Full { 8.0 } else { 3.0 };
    let room = node.rect.width - 2.0 * inset - padding;
    let mut text = match badge.text.split_once(' ') {
        // A count says more than the start of its noun.
        Some((number, _)) if BADGE_FONT.width(&badge.text) > room && number.parse::<u32>().is_ok() => number.to_owned(),
        _ => BADGE_FONT.keep_start(&badge.text, room),
    };
    if detail != Detail::Full {
        if badge.opening == Opening::Notice {
            return;
        }
        text.clear();
        padding = 18.0;
    }
    let width = BADGE_FONT.width(&text) + padding;
    let top = if node.card.shape == Shape::Frame || node.card.is_row { -7.0 } else { node.rect.height - 4.0 };
    let (x, y) = (Px(node.rect.width - inset - width), Px(top));
    let _ = write!(out, r#"<g class="p-badge {class}" transform="translate({x} {y})">"#);
    let _ = write!(
        out,
        r#"<rect width="{}" height="15" rx="7.5"/><text x="6" y="11.4">{}</text>"#,
        Px(width),
        Escaped(&text)
    );
    if !sign.is_empty() {
        let _ = write!(out, r#"<path class="p-mark" d="M{} 7.5{sign}"/>"#, Px(width - 12.0));
    }
    out.push_str("</g>");
}

fn large_icon(out: &mut String, node: &Node) {
    if node.card.shape != Shape::Card {
        return;
    }
    let corner = Point::new(node.rect.width / 2.0 - 12.0, node.rect.height / 2.0 - 12.0);
    let icon = node.card.family.icon();
    let _ = write!(
        out,
        r#"<path class="p-icon" transform="translate({} {}) scale(1.5)" d="{icon}"/>"#,
        Px(corner.x),
        Px(corner.y)
    );
}

/// As much of the name as the box holds at this size.
fn large_name(out: &mut String, node: &Node, size: f64) {
    let card = &node.card;
    let width = if card.shape == Shape::Frame { card.size().0 } else { node.rect.width };
    let height = head_height(node);
    let font = Font { size, monospace: false };
    let lines = font.wrap(&card.name(), width - 6.0, ((height - 2.0) / size) as usize);
    let top = (height - size * lines.len() as f64) / 2.0;
    let _ = write!(out, r#"<text class="p-large" font-size="{}" y="{}">"#, Px(size), Px(top - 0.16 * size));
    for line in &lines {
        let _ = write!(out, r#"<tspan x="{}" dy="{}">{}</tspan>"#, Px(width / 2.0), Px(size), Escaped(line));
    }
    out.push_str("</text>");
}

/// The `d` of an edge's line, which stops inside its arrowhead, and that of the arrowhead.
pub fn edge_paths(edge: &Edge) -> [String; 2] {
    let route = &edge.route;
    if edge.ends_at_junction {
        return [route.svg_path(), String::new()];
    }
    if edge.stroke == Stroke::Link(LinkKind::Attachment) {
        return [route.svg_path(), dress::dot(route.end())];
    }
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

/// Edges may share a trunk, so those with a higher rank are drawn over the others: inactive ones, the rest, lit ones.
pub fn edge_rank(edge: &Edge, light: Light) -> usize {
    if light != Light::None || edge.in_cycle || !edge.marks.is_empty() {
        return 2;
    }
    usize::from(edge.active == Truth::True)
}

/// Like [`open_node`].
pub fn open_edge(out: &mut String, scene: &Scene, edge: &Edge, light: Light) {
    let (from, to) = (Escaped(&scene.nodes[edge.from].id), Escaped(&scene.nodes[edge.to].id));
    let _ = write!(out, r#"<g class="{}" data-from="{from}" data-to="{to}""#, edge_class(edge, light));
}

pub fn edge_body(out: &mut String, edge: &Edge) {
    let [line, head] = edge_paths(edge);
    let _ = write!(out, r#"<path class="p-line" d="{line}"/>"#);
    // The page finds the two paths as the first and the last child.
    if let Some(label) = &edge.label {
        dress::label(out, label);
    }
    let _ = write!(out, r#"<path class="p-head" d="{head}"/>"#);
}
