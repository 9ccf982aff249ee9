//! A card whose lines stand side by side. It is as wide as its page allows, and its height follows from that.

use crate::scene::{Card, Family, Line, LineStyle, Node, Opening, Shape};

/// The height of a row of one line.
pub const ROW_HEIGHT: f64 = 28.0;
const LINE_HEIGHT: f64 = 17.0;
const PADDING: f64 = 9.0;
const ICON_ROOM: f64 = 23.0;
/// A narrower row has no icon.
const ICON_WIDTH: f64 = 170.0;
const GAP: f64 = 10.0;
/// Kept for a value or a verdict whatever it is, so that a new one resizes nothing.
const VALUE_ROOM: f64 = 68.0;
const VERDICT_ROOM: f64 = 76.0;
/// A caption with less room is left out.
const CAPTION_ROOM: f64 = 56.0;
/// Where a table's columns begin and end, as shares of the room.
const COLUMNS: [f64; 4] = [0.0, 0.42, 0.7, 1.0];
/// A narrower row of a table has no columns.
const COLUMNS_WIDTH: f64 = 560.0;

/// Text that has been cut to fit. `y` is the middle of its line.
pub struct Cell {
    pub style: LineStyle,
    pub text: String,
    pub x: f64,
    pub y: f64,
    /// Whether `x` is where it ends, rather than where it starts.
    pub is_flush_right: bool,
}

/// Sets cells one after another, like words.
struct Setter {
    cells: Vec<Cell>,
    left: f64,
    /// Where the first line ends, and where the others do.
    first_right: f64,
    right: f64,
    x: f64,
    y: f64,
}

impl Setter {
    fn room(&self) -> f64 {
        let right = if self.y < ROW_HEIGHT { self.first_right } else { self.right };
        right - self.x
    }

    /// Goes to a new line unless this one has the room, or is empty.
    fn make_room(&mut self, width: f64) {
        if width > self.room() && self.x > self.left {
            self.x = self.left;
            self.y += LINE_HEIGHT;
        }
    }

    fn put(&mut self, style: LineStyle, text: &str, room: f64) {
        let mark = if style.mark().is_some() { LineStyle::MARK } else { 0.0 };
        let text = style.font().keep_start(text, room - mark);
        self.cells.push(Cell { style, text, x: self.x, y: self.y, is_flush_right: false });
        self.x += room + GAP;
    }

    fn put_at_end(&mut self, style: LineStyle, text: &str) {
        let room = self.room();
        let text = style.font().keep_start(text, room);
        self.cells.push(Cell { style, text, x: self.x + room, y: self.y, is_flush_right: true });
        self.x += room + GAP;
    }

    /// Both on a line of their own. The longer one takes what the shorter leaves of its half.
    fn set_branches(&mut self, first: &Line, second: &Line) {
        self.make_room(f64::INFINITY);
        let room = self.room() - GAP;
        let need = |line: &Line| LineStyle::MARK + line.style.font().width(&line.text) + 1.0;
        let mut share = room / 2.0;
        if need(first) > share {
            share = share.max(room - need(second));
        } else if need(second) > share {
            share = need(first).max(room - need(second));
        }
        self.put(first.style, &first.text, share);
        self.put(second.style, &second.text, room - share);
    }

    fn set(&mut self, Line { style, text }: &Line) {
        let font = style.font();
        match style {
            LineStyle::Verdict(_) | LineStyle::Branch(_) => {}
            LineStyle::Caption => {
                if self.room() >= CAPTION_ROOM.min(font.width(text)) {
                    self.put_at_end(*style, text);
                }
            }
            LineStyle::Value => {
                self.make_room(VALUE_ROOM);
                self.put_at_end(*style, text);
            }
            _ => {
                self.make_room(font.width(text));
                for (index, part) in font.wrap(text, self.room(), 3).iter().enumerate() {
                    if index > 0 {
                        self.make_room(f64::INFINITY);
                    }
                    self.put(*style, part, font.width(part) + 0.01);
                }
            }
        }
    }
}

impl Card {
    pub fn has_row_icon(&self, width: f64) -> bool {
        let is_plain = self.shape == Shape::Heading || (self.shape == Shape::Chip && self.family == Family::Other);
        !is_plain && width >= ICON_WIDTH
    }

    /// What a row of this width shows. A verdict stands at the end of its first line.
    pub fn row_cells(&self, width: f64) -> Vec<Cell> {
        let padding = if self.shape == Shape::Heading { 1.0 } else { PADDING };
        let left = if self.has_row_icon(width) { padding + ICON_ROOM } else { padding };
        let right = width - padding;
        let first_right = right - self.room_at_end(right - left);
        let mut setter = Setter { cells: Vec::new(), left, first_right, right, x: left, y: ROW_HEIGHT / 2.0 };
        if self.meter.is_some() && width >= COLUMNS_WIDTH {
            for (line, column) in self.lines.iter().zip(COLUMNS.windows(2)) {
                setter.x = left + column[0] * (right - left);
                setter.put(line.style, &line.text, (column[1] - column[0]) * (right - left) - GAP);
            }
            return setter.cells;
        }
        for line in &self.lines {
            setter.set(line);
        }
        if let [.., first, second] = &self.lines[..]
            && matches!(first.style, LineStyle::Branch(_))
        {
            setter.set_branches(first, second);
        }
        if let Some(line) = self.verdict_line() {
            let text = if self.spells_verdict(right - left) { line.text.clone() } else { String::new() };
            let x = right - LineStyle::MARK - line.style.font().width(&text) + if text.is_empty() { 4.0 } else { 0.0 };
            setter.cells.push(Cell { style: line.style, text, x, y: ROW_HEIGHT / 2.0, is_flush_right: false });
        }
        setter.cells
    }

    pub(super) fn row_height(&self, width: f64) -> f64 {
        self.row_cells(width).iter().map(|cell| cell.y + ROW_HEIGHT / 2.0).fold(ROW_HEIGHT, f64::max)
    }

    /// The width that a chip needs. One with a value takes all that it can get.
    pub(super) fn chip_width(&self) -> f64 {
        let width = |line: &Line| match line.style {
            LineStyle::Value => f64::INFINITY,
            LineStyle::Verdict(_) => 0.0,
            style => style.font().width(&line.text) + GAP,
        };
        (self.lines.iter().map(width).sum::<f64>() + self.room_at_end(f64::INFINITY) + 2.0 * PADDING).ceil()
    }

    fn verdict_line(&self) -> Option<&Line> {
        self.lines.iter().find(|line| matches!(line.style, LineStyle::Verdict(_)))
    }

    /// Beside a value or a long name, a verdict is only its mark.
    fn spells_verdict(&self, room: f64) -> bool {
        self.lines.iter().all(|line| match line.style {
            LineStyle::Title => line.style.font().width(&line.text) + VERDICT_ROOM <= room,
            style => style != LineStyle::Value,
        })
    }

    fn room_at_end(&self, room: f64) -> f64 {
        if let Some(contents) = self.way_in() {
            return LineStyle::Caption.font().width(contents) + 3.0 * GAP;
        }
        match self.verdict_line() {
            Some(_) if self.spells_verdict(room) => VERDICT_ROOM,
            Some(_) => LineStyle::MARK + 2.0,
            None => 0.0,
        }
    }

    /// For a row that leads into a stack: what is there.
    pub fn way_in(&self) -> Option<&str> {
        let badge = self.badge.as_ref()?;
        if self.is_row && badge.opening == Opening::Closed { Some(&badge.text) } else { None }
    }
}

impl Node {
    /// Joins the lines that were wrapped for a card.
    pub(in crate::scene) fn into_row(mut self) -> Self {
        self.card.is_row = true;
        self.card.lines.dedup_by(|next, line| {
            let is_wrapped = next.style == line.style && matches!(line.style, LineStyle::Title | LineStyle::Code);
            if is_wrapped {
                line.text += &next.text;
            }
            is_wrapped
        });
        self
    }

    pub(in crate::scene) fn heading(title: &str, caption: &str) -> Self {
        let card = Card::new(Shape::Heading, Family::Other, None).line(LineStyle::Title, title);
        let card = if caption.is_empty() { card } else { card.line(LineStyle::Caption, caption) };
        Self { span: None, ..Self::new(format!("({title})"), card, Default::default()) }.into_row()
    }
}
