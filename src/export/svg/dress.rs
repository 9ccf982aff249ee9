//! The markup that only the architecture view needs: bars, tiles, tags and the labels of lines.

use std::fmt::Write;

use super::draw::{Escaped, Px, text_lines};
use crate::layout::Point;
use crate::scene::{Family, Figure, Label, LineStyle, Node};

pub fn bar(out: &mut String, node: &Node) {
    let _ = write!(out, r#"<path class="p-rail" d="M0 2V{}"/>"#, Px(node.rect.height - 2.0));
}

/// The `d` of the dot at which a line is plugged in.
pub fn dot(centre: Point) -> String {
    format!("M{} {}a4 4 0 1 0 8 0a4 4 0 1 0-8 0z", Px(centre.x - 4.0), Px(centre.y))
}

/// A large icon, and the text centred under it.
pub fn tile(out: &mut String, node: &Node) {
    let middle = node.rect.width / 2.0;
    let _ = write!(
        out,
        r#"<g transform="translate({} 10)"><rect class="p-tile" width="36" height="36" rx="9"/><path class="p-icon" transform="translate(7 7) scale(1.375)" d="{}"/></g>"#,
        Px(middle - 18.0),
        node.card.family.icon()
    );
    let mut y = Figure::TILE_HEAD;
    for lines in node.card.lines.chunk_by(|a, b| a.style == b.style && a.style == LineStyle::Title) {
        let style = lines[0].style;
        if matches!(style, LineStyle::Title | LineStyle::Caption) {
            out.push_str(r#"<g text-anchor="middle">"#);
            text_lines(out, lines, Point::new(middle, y), node.rect.width);
            out.push_str("</g>");
        } else {
            let width = LineStyle::MARK + style.font().width(&lines[0].text);
            text_lines(out, lines, Point::new(middle - width / 2.0, y), node.rect.width);
        }
        y += style.height() * lines.len() as f64;
    }
}

pub fn tag_icon(out: &mut String, family: Family, corner: Point) {
    let _ = write!(
        out,
        r#"<path class="p-tag p-{}" transform="translate({} {}) scale(.75)" d="{}"/>"#,
        family.hue(),
        Px(corner.x),
        Px(corner.y + 1.0),
        family.icon()
    );
}

pub fn label(out: &mut String, label: &Label) {
    let rect = label.rect;
    let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(Px);
    let _ = write!(out, r#"<g class="p-label" transform="translate({x} {y})">"#);
    let anchor = if label.is_plain { Label::INSET } else { rect.width / 2.0 };
    if !label.is_plain {
        let _ = write!(out, r#"<rect width="{width}" height="{height}" rx="5"/>"#);
    }
    for (number, line) in label.lines.iter().enumerate() {
        let baseline = Px(Label::LINE_HEIGHT * (number + 1) as f64 - 1.0);
        let _ = write!(out, r#"<text x="{}" y="{baseline}">{}</text>"#, Px(anchor), Escaped(line));
    }
    out.push_str("</g>");
}
