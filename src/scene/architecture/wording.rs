//! Fits the facts of things and links to cards and labels.

use crate::architecture::LinkKind;
use crate::scene::{Card, Edge, Figure, Label, Line, LineStyle, Stroke};

/// A bar's name is wrapped to about the width of an address range.
const BAR_ROOM: f64 = 84.0;
/// The widest that one word or fact may make a card.
const MOST_ROOM: f64 = 200.0;
const LEAST_SHOWN: f64 = 52.0;
const LABEL_ROOM: f64 = 132.0;
const SHORT_LABEL: f64 = 64.0;
const MOST_LABEL_LINES: usize = 3;

/// How much a card says. Its tooltip says everything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wording {
    /// Whether cards are tiles.
    pub is_upright: bool,
    /// The width that text is wrapped to.
    pub room: f64,
    /// The widest that a fact may be before it is cut.
    pub widest: f64,
    pub most_captions: usize,
    pub most_tags: usize,
}

impl Wording {
    pub const FULL: Self = Self { is_upright: false, room: 168.0, widest: MOST_ROOM, most_captions: 3, most_tags: 4 };
    pub const WIDE: Self = Self { room: 248.0, widest: 300.0, ..Self::FULL };
    pub const NARROW: Self = Self { room: 128.0, widest: 148.0, ..Self::FULL };
    pub const LOW: Self = Self { room: 160.0, widest: 160.0, most_captions: 1, most_tags: 2, ..Self::FULL };
    pub const BRIEF: Self = Self { widest: 128.0, most_captions: 1, most_tags: 1, ..Self::NARROW };
    pub const NAMES: Self = Self { room: 104.0, most_captions: 0, most_tags: 0, ..Self::FULL };
    pub const TILES: Self = Self { is_upright: true, room: 124.0, widest: 164.0, ..Self::FULL };
    pub const NARROW_TILES: Self = Self { room: 92.0, widest: 112.0, most_captions: 2, most_tags: 2, ..Self::TILES };
    pub const NAMED_TILES: Self = Self { is_upright: true, room: 84.0, ..Self::NAMES };

    pub fn is_complete(self) -> bool {
        self.most_captions == Self::FULL.most_captions
    }

    pub fn fit(self, card: &mut Card) {
        let Some(dress) = &mut card.dress else { return };
        if self.is_upright && dress.figure == Figure::Thing {
            dress.figure = Figure::Tile;
        }
        // A range of addresses is what a subnet is drawn for.
        let wording = match dress.figure {
            Figure::Thing | Figure::Tile => self,
            Figure::Bar if self == Self::WIDE => Self { room: 1.5 * BAR_ROOM, ..Self::FULL },
            Figure::Bar | Figure::Range => Self { room: BAR_ROOM, ..Self::FULL },
            Figure::Area if self.room <= Self::NARROW.room => Self { room: self.room, ..Self::NARROW },
            Figure::Area | Figure::Zone => Self::FULL,
        };
        let facts = std::mem::take(&mut card.lines);
        let font = LineStyle::Title.font();
        for title in facts.iter().filter(|line| line.style == LineStyle::Title) {
            let lines = font.wrap_narrowly(&title.text, wording.room, wording.widest.max(MOST_ROOM));
            card.lines.extend(lines.into_iter().map(|text| Line { style: LineStyle::Title, text }));
        }
        let room = card.lines.iter().map(|line| font.width(&line.text)).fold(wording.room, f64::max);
        let widest = wording.widest.max(room);
        let captions = facts.iter().filter(|line| line.style == LineStyle::Caption);
        for text in packed(captions.map(|line| &*line.text), room, wording.most_captions) {
            card.lines.push(cut(LineStyle::Caption, &text, widest));
        }
        let tags = Vec::from_iter(facts.iter().filter(|line| matches!(line.style, LineStyle::Tag(_))));
        for (index, tag) in tags.iter().enumerate().take(wording.most_tags) {
            let rest = if index + 1 == wording.most_tags { tags.len() - wording.most_tags } else { 0 };
            let more = if rest > 0 { format!(" +{rest}") } else { String::new() };
            let mut line = cut(tag.style, &tag.text, widest - LineStyle::MARK - tag.style.font().width(&more));
            line.text += &more;
            card.lines.push(line);
        }
        card.lines.extend(facts.into_iter().filter(|line| matches!(line.style, LineStyle::Guard(_))));
    }
}

fn cut(style: LineStyle, text: &str, room: f64) -> Line {
    Line { style, text: style.font().keep_start(text, room) }
}

/// As many facts on each line as fit. The last line also takes the start of one more, if enough of that shows.
fn packed<'a>(facts: impl Iterator<Item = &'a str>, room: f64, most_lines: usize) -> Vec<String> {
    let font = LineStyle::Caption.font();
    let mut lines: Vec<String> = Vec::new();
    for fact in facts {
        let is_last = lines.len() == most_lines;
        let needed = if is_last { font.width(fact).min(LEAST_SHOWN) } else { font.width(fact) };
        match lines.last_mut() {
            Some(line) if font.width(line) + font.width(" · ") + needed <= room => line.extend([" · ", fact]),
            _ if is_last => break,
            _ => lines.push(fact.to_owned()),
        }
    }
    lines
}

pub fn label(edge: &Edge) -> Option<Label> {
    // That a route is for all other addresses goes without saying.
    if edge.labels.iter().all(|text| text == "0.0.0.0/0" || text == "::/0") {
        return None;
    }
    let font = LineStyle::Caption.font();
    let together = edge.labels.join(", ");
    if edge.stroke != Stroke::Link(LinkKind::Attachment) && font.width(&together) <= SHORT_LABEL {
        return Some(Label::new(vec![together]));
    }
    let written = if edge.labels.len() > MOST_LABEL_LINES { MOST_LABEL_LINES - 1 } else { edge.labels.len() };
    let mut lines = Vec::from_iter(edge.labels[..written].iter().map(|text| font.keep_start(text, LABEL_ROOM)));
    if written < edge.labels.len() {
        lines.push(format!("and {} more", edge.labels.len() - written));
    }
    Some(Label::new(lines))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Dress, Family, Shape};

    #[test]
    fn the_last_tag_counts_those_without_room() {
        let mut card = Card::new(Shape::Card, Family::Compute, None);
        card.dress = Some(Dress { figure: Figure::Thing, tint: None, is_existing: false, is_many: false });
        for port in [22, 80, 443, 8080] {
            card.lines.push(Line { style: LineStyle::Tag(Family::Security), text: format!("tcp {port}") });
        }
        Wording::LOW.fit(&mut card);
        assert_eq!(card.phrases(), ["tcp 22", "tcp 80 +2"]);
    }
}
