//! The markup inside a row's box.

use std::fmt::Write;

use super::draw::{Escaped, Px, text_lines};
use crate::layout::Point;
use crate::scene::{Cell, Line, Node, ROW_HEIGHT};

pub(super) fn contents(out: &mut String, node: &Node) {
    let card = &node.card;
    let width = node.rect.width;
    let middle = ROW_HEIGHT / 2.0;
    if card.has_row_icon(width) {
        let icon = card.family.icon();
        let _ = write!(out, r#"<path class="p-icon" transform="translate(9 {})" d="{icon}"/>"#, Px(middle - 8.0));
    }
    for Cell { style, text, x, y, is_flush_right } in card.row_cells(width) {
        if is_flush_right {
            out.push_str(r#"<g text-anchor="end">"#);
        }
        text_lines(out, &[Line { style, text }], Point::new(x, y - style.height() / 2.0), f64::INFINITY);
        if is_flush_right {
            out.push_str("</g>");
        }
    }
    if let Some(contents) = card.way_in() {
        let _ = write!(
            out,
            r#"<g class="p-way"><text x="{}" y="{}">{}</text><path class="p-mark" d="M{} {}l4 4-4 4"/></g>"#,
            Px(width - 22.0),
            Px(middle + 4.0),
            Escaped(contents),
            Px(width - 15.0),
            Px(middle - 4.0)
        );
    }
}
