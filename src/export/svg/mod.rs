//! A scene as an SVG file that stands alone. The page draws with the same [`draw`] and the same style sheets.

pub mod draw;
mod dress;
pub mod legend;
mod row;

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use self::draw::{Detail, Escaped, Px};
use crate::scene::{Emphasis, LineStyle, Note, Scene, Shape, View};
use crate::sorting::Sorting;

const PALETTE: &str = include_str!("palette.css");
const DRAWING: &str = include_str!("drawing.css");
/// A scene with more nodes is first seen from far away, so its cards are filled with their colour.
const VAST: usize = 250;
const MARGIN: f64 = 24.0;
const LEAST_WIDTH: f64 = 320.0;
const FOOTER_LINE: f64 = 20.0;

/// The colours of a drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Theme {
    #[default]
    Light,
    Dark,
    /// Light or dark, as the viewer prefers
    Auto,
}

impl Theme {
    /// A colour of the palette by its name.
    pub fn colour(self, name: &str) -> &'static str {
        let definition = |line: &'static str| line.trim().strip_prefix("--p-")?.strip_prefix(name)?.strip_prefix(": ");
        let mut colours = PALETTE.lines().filter_map(definition);
        colours.nth(usize::from(self == Self::Dark)).unwrap_or_default().trim_end_matches(';')
    }

    /// With the colours written out, because few SVG viewers other than browsers know CSS variables.
    fn style_sheet(self) -> String {
        if self == Self::Auto {
            let light = Self::Light.style_sheet();
            let dark = Self::Dark.style_sheet();
            return format!("{light}@media (prefers-color-scheme: dark) {{\n{dark}}}\n");
        }
        let rules = DRAWING.split_once("*/").map_or(DRAWING, |(_, rules)| rules);
        let mut pieces = rules.split("var(--p-");
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces
            .filter_map(|piece| piece.split_once(')'))
            .fold(start, |sheet, (name, rest)| sheet + self.colour(name) + rest)
    }
}

/// The whole scene, with a legend and a line on what it hides. `emphasis` is for a selection.
pub fn svg(scene: &Scene, theme: Theme, emphasis: Option<&Emphasis>) -> String {
    let plain = Emphasis::of_longest_chain(scene);
    let emphasis = emphasis.unwrap_or(&plain);
    let inner_width = scene.width.max(LEAST_WIDTH).ceil();
    let (footer, footer_height) = footer(scene, inner_width);
    let (header, header_height) = header(scene, inner_width);
    let footer_top = header_height + if scene.nodes.is_empty() { 0.0 } else { scene.height.ceil() + MARGIN };
    let top = Px(MARGIN + header_height);
    let (width, height) = (Px(inner_width + 2.0 * MARGIN), Px(footer_top + footer_height + 2.0 * MARGIN - 6.0));
    let title = format!("{}: {}", scene.options.view.title(), scene.summary);
    let margin = Px(MARGIN);

    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"p-scene\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\">\n<title>{}</title>\n<style>{}</style>\n\
         <rect class=\"p-backdrop\" width=\"{width}\" height=\"{height}\"/>\n{header}<g class=\"{}\" transform=\"translate({margin} {top})\">\n",
        Escaped(&title),
        theme.style_sheet(),
        [
            (emphasis.dims, "p-dims "),
            (scene.nodes.len() > VAST && scene.options.view == View::Dependencies, "p-vast p-many")
        ]
        .map(|(on, class)| if on { class } else { "" })
        .concat(),
    );
    let nodes = |out: &mut String, frames: bool| {
        for (node, light) in
            scene.nodes.iter().zip(&emphasis.nodes).filter(|(node, _)| (node.card.shape == Shape::Frame) == frames)
        {
            draw::open_node(out, node, *light);
            out.push('>');
            draw::node_body(out, node, Detail::Full);
            let _ = writeln!(out, "<title>{}</title></g>", Escaped(&hover_text(&node.id, &node.notes)));
        }
    };
    nodes(&mut out, true);
    let mut edges = Vec::from_iter(scene.edges.iter().zip(&emphasis.edges));
    edges.order_by_key(|(edge, light)| draw::edge_rank(edge, **light));
    for (edge, light) in edges {
        let (from, to) = (&*scene.nodes[edge.from].id, &*scene.nodes[edge.to].id);
        draw::open_edge(&mut out, scene, edge, *light);
        out.push('>');
        draw::edge_body(&mut out, edge);
        let _ = writeln!(out, "<title>{}</title></g>", Escaped(&hover_text(&format!("{from} → {to}"), &edge.notes)));
    }
    nodes(&mut out, false);
    let _ =
        write!(out, "</g>\n<g transform=\"translate({margin} {})\">{footer}</g>\n</svg>\n", Px(MARGIN + footer_top));
    out
}

fn hover_text(name: &str, notes: &[Note]) -> String {
    notes.iter().take(8).fold(name.to_owned(), |text, note| format!("{text} · {}: {}", note.label, note.text))
}

/// The markup and height of the warnings, which stand first and large so that they outlast a slide or a chat.
fn header(scene: &Scene, width: f64) -> (String, f64) {
    let mut out = String::new();
    let mut height = 0.0;
    for line in scene.warnings.iter().flat_map(|warning| LineStyle::Title.font().wrap(warning, width, 4)) {
        let baseline = Px(MARGIN + height + 6.0);
        let _ = writeln!(
            out,
            r#"<text class="p-title p-caveat" x="{}" y="{baseline}">{}</text>"#,
            Px(MARGIN),
            Escaped(&line)
        );
        height += FOOTER_LINE;
    }
    (out, height)
}

/// The markup and height of the legend and the summary.
fn footer(scene: &Scene, width: f64) -> (String, f64) {
    let font = LineStyle::Caption.font();
    let mut out = String::new();
    let mut x = 0.0;
    let mut y = 0.0;
    for (sample, meaning) in legend::status_samples(scene).into_iter().chain(legend::edge_samples(scene)) {
        let length = legend::SAMPLE_WIDTH + 6.0 + font.width(meaning);
        if x + length > width {
            (x, y) = (0.0, y + FOOTER_LINE);
        }
        let _ = write!(out, r#"<g transform="translate({} {})">{sample}"#, Px(x), Px(y));
        let _ = write!(
            out,
            r#"<text class="p-caption" x="{}" y="12">{}</text></g>"#,
            Px(legend::SAMPLE_WIDTH + 6.0),
            Escaped(meaning)
        );
        x += length + 18.0;
    }
    y += if x > 0.0 { FOOTER_LINE } else { 0.0 };
    for line in scene.status_lines().iter().flat_map(|text| font.wrap(text, width, 4)) {
        let _ = write!(out, r#"<text class="p-caption" y="{}">{}</text>"#, Px(y + 12.0), Escaped(&line));
        y += FOOTER_LINE - 4.0;
    }
    (out, y)
}
