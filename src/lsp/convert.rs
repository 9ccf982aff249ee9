//! Between the service's positions and the protocol's. Both count from 0, in UTF-16 units.

use lsp_types::{Position, Range};

use crate::source::{TextPosition, TextRange};

pub fn text_position(Position { line, character }: Position) -> TextPosition {
    TextPosition { line, character }
}

pub fn position(TextPosition { line, character }: TextPosition) -> Position {
    Position { line, character }
}

pub fn range(range: TextRange) -> Range {
    Range { start: position(range.start), end: position(range.end) }
}
