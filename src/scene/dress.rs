//! What the architecture view adds to cards and lines.

use serde::{Deserialize, Serialize};

use super::LineStyle;
use crate::layout::Rect;

/// How a card looks in the Architecture view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dress {
    pub figure: Figure,
    /// In place of its family's colour.
    pub tint: Option<Tint>,
    /// The template uses it, and does not create it.
    pub is_existing: bool,
    /// A group makes several of it.
    pub is_many: bool,
}

/// The outline of a thing in the Architecture view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Figure {
    /// A card with its icon beside its text.
    Thing,
    /// A narrower card, with its icon above its text.
    Tile,
    /// A VPC, or a subnet that holds things.
    Area,
    Zone,
    /// A network or a subnet that things are plugged into. The bar is its frame's left side.
    Bar,
    /// A network's only subnet. It shares the network's bar and name, and adds its addresses.
    Range,
}

/// A colour of the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tint(u8);

/// The text on a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub lines: Vec<String>,
    pub rect: Rect,
    /// It stands beside a bar, and not on a patch that hides its line.
    pub is_plain: bool,
}

impl Figure {
    /// From a tile's top to its text.
    pub const TILE_HEAD: f64 = 52.0;

    /// For classes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Thing | Self::Tile => "thing",
            Self::Area => "holder",
            Self::Zone => "zone",
            Self::Bar => "bar",
            Self::Range => "bar p-range",
        }
    }

    /// Whether other things stand inside it or are plugged into it.
    pub fn is_holder(self) -> bool {
        !matches!(self, Self::Thing | Self::Tile)
    }

    pub(crate) fn is_bar(self) -> bool {
        matches!(self, Self::Bar | Self::Range)
    }

    /// Whether it is laid out as a card's is, with an icon on the left.
    pub fn has_side_icon(self) -> bool {
        matches!(self, Self::Thing | Self::Area)
    }

    /// The room above and below the text together, for a figure without an icon on the left.
    pub(super) fn padding(self) -> f64 {
        match self {
            Self::Tile => Self::TILE_HEAD + 8.0,
            Self::Range => 4.0,
            _ => 10.0,
        }
    }
}

impl Tint {
    /// Neighbours differ well.
    const HUES: [&str; 8] = ["blue", "green", "violet", "orange", "teal", "pink", "amber", "indigo"];
    pub(crate) const BLUE: Self = Self(0);
    pub(crate) const GREEN: Self = Self(1);
    pub(crate) const VIOLET: Self = Self(2);
    pub(crate) const INDIGO: Self = Self(7);

    /// The colours in turn.
    pub fn nth(number: usize) -> Self {
        Self((number % Self::HUES.len()) as u8)
    }

    pub(crate) fn hue(self) -> &'static str {
        Self::HUES[usize::from(self.0) % Self::HUES.len()]
    }
}

impl Label {
    pub(crate) const LINE_HEIGHT: f64 = 13.0;
    /// On each side of the text.
    pub const INSET: f64 = 4.0;

    /// Sized, and not yet placed.
    pub(super) fn new(lines: Vec<String>) -> Self {
        let text = lines.iter().map(|line| LineStyle::Caption.font().width(line)).fold(0.0, f64::max);
        let width = text.ceil() + 2.0 * Self::INSET;
        let height = Self::LINE_HEIGHT * lines.len() as f64 + 3.0;
        Self { lines, rect: Rect { x: 0.0, y: 0.0, width, height }, is_plain: false }
    }
}
