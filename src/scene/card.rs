//! What a box shows, and how much room that takes.

use serde::{Deserialize, Serialize};

use super::text::Font;
use super::{Dress, Family, Figure, Mark, Tint};
use crate::diagnostic::Severity;
use crate::source::Text;
use crate::trace::Selection;
use crate::value::{Truth, Value};

/// The widest that a line of text may be.
const TEXT_ROOM: f64 = 184.0;
/// On a small card, a type or a condition is cut to this unless the name is wider.
const TIGHT_ROOM: f64 = 124.0;
/// Enough for a fold's badge.
const LEAST_TIGHT_WIDTH: f64 = 80.0;
const JUNCTION_SIZE: f64 = 10.0;
/// Kept for a value whatever it is, so that a new value resizes nothing.
const VALUE_ROOM: f64 = 136.0;
/// The most of a value that any card has room for.
const VALUE_CHARACTERS: usize = 48;

/// What a box shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub shape: Shape,
    pub density: Density,
    pub family: Family,
    /// What a click selects. For a chip, the thing in whose definition it stands.
    pub subject: Option<Selection>,
    /// The part of the subject that is shown, such as `networks[0].port`.
    pub property: Option<String>,
    /// A resource's type as written.
    pub type_name: Option<String>,
    pub lines: Vec<Line>,
    /// Whether the lines stand side by side, as in a list.
    pub is_row: bool,
    /// Whether it exists with these values.
    pub state: Truth,
    pub badge: Option<Badge>,
    pub problem: Option<Severity>,
    pub is_focus: bool,
    pub in_cycle: bool,
    pub on_longest_chain: bool,
    /// From 1, if waves are shown.
    pub wave: Option<u32>,
    /// For a row of a table: how far it reaches, in hundredths of the furthest.
    pub meter: Option<u8>,
    /// From overlays.
    pub marks: Vec<Mark>,
    pub fold: Option<Fold>,
    pub dress: Option<Dress>,
    /// An edit has added it since the summary was made, so it is not folded.
    #[serde(skip)]
    pub is_new: bool,
    /// In a draft: what it folds into, if SAM or the CDK has generated it.
    #[serde(skip)]
    pub owner: Option<Box<Owner>>,
    /// In a draft: the name of its CDK construct, uncut.
    #[serde(skip)]
    pub construct: Option<Text>,
}

/// The card that a generated resource belongs to.
#[derive(Clone, Debug, PartialEq)]
pub struct Owner {
    /// That of its node.
    pub id: String,
    /// The CDK construct that holds both, which then names the fold.
    pub construct: Option<String>,
    /// Deeper folds lie inside shallower ones.
    pub depth: usize,
}

/// How much room a resource's card takes. Its text has the same size in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Density {
    Full,
    /// A small icon, a narrow name, and the last part of the type.
    Compact,
    /// Only the icon and the name.
    Names,
}

/// The resources that one card stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fold {
    /// What to add to [`super::Filters::unfolded`] to open it.
    pub id: String,
    pub members: Vec<Member>,
}

/// One resource in a fold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub subject: Selection,
    pub type_name: String,
    pub wave: Option<u32>,
}

/// The kind of box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// An icon and text.
    Card,
    /// A function, an operator or a literal.
    Chip,
    /// An open stack or group.
    Frame,
    /// Bare text over a part of a list.
    Heading,
    /// A dot at which lines meet: all that leave it wait for all that arrive.
    Junction,
}

/// One line of a card's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub style: LineStyle,
    pub text: String,
}

/// What a line of text is, which gives its font.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineStyle {
    Title,
    Caption,
    /// Template text: a function's name, a path or a literal.
    Code,
    /// Changes with the parameters, so it is cut to the box instead of sizing it.
    Value,
    /// A condition's name, after a mark for its value.
    Guard(Truth),
    /// A truth value in words, after its mark. Like a value, it never sizes the box.
    Verdict(Truth),
    /// A value of an `if`, after a mark for whether it is taken.
    Branch(Truth),
    /// Something that sits on a thing, such as a volume, after a small icon.
    Tag(Family),
}

/// A label on a card's edge. It takes no room in the layout, because values can change it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Badge {
    pub text: String,
    pub opening: Opening,
}

/// What stands behind a badge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Opening {
    Closed,
    Open,
    Folded,
    /// Something that the user should know or supply; there is nothing to open.
    Notice,
    /// It failed or, in a comparison, an update would replace or delete it, or be refused.
    Alert,
}

impl LineStyle {
    /// Room for the mark before a guard or a verdict.
    pub const MARK: f64 = 16.0;

    pub(crate) fn font(self) -> Font {
        match self {
            Self::Title => Font { size: 13.0, monospace: false },
            Self::Code | Self::Value | Self::Branch(_) => Font { size: 11.0, monospace: true },
            // These are drawn at 11 pixels, in a lighter weight than the one measured.
            Self::Caption | Self::Guard(_) | Self::Verdict(_) | Self::Tag(_) => Font { size: 10.6, monospace: false },
        }
    }

    /// In pixels.
    pub fn height(self) -> f64 {
        if matches!(self, Self::Caption | Self::Tag(_)) { 14.0 } else { 16.0 }
    }

    pub(crate) fn mark(self) -> Option<Truth> {
        if let Self::Guard(truth) | Self::Verdict(truth) | Self::Branch(truth) = self { Some(truth) } else { None }
    }
}

impl Shape {
    /// From the box's left and right sides to the text.
    pub fn insets(self) -> (f64, f64) {
        match self {
            Self::Card | Self::Frame => (44.0, 10.0),
            Self::Chip => (11.0, 11.0),
            Self::Heading | Self::Junction => (2.0, 0.0),
        }
    }
}

impl Card {
    /// A card with no text yet.
    pub fn new(shape: Shape, family: Family, subject: Option<Selection>) -> Self {
        Self {
            shape,
            density: Density::Full,
            family,
            subject,
            property: None,
            type_name: None,
            lines: Vec::new(),
            is_row: false,
            state: Truth::True,
            badge: None,
            problem: None,
            is_focus: false,
            in_cycle: false,
            on_longest_chain: false,
            wave: None,
            meter: None,
            marks: Vec::new(),
            fold: None,
            dress: None,
            is_new: false,
            owner: None,
            construct: None,
        }
    }

    /// The declared thing that the box stands for.
    pub fn shows(&self) -> Option<&Selection> {
        if self.shape == Shape::Chip { None } else { self.subject.as_ref() }
    }

    /// Whether it stands for a stack that is imported from.
    pub fn is_import(&self) -> bool {
        self.family == Family::Import
    }

    pub(crate) fn figure(&self) -> Option<Figure> {
        self.dress.map(|dress| dress.figure)
    }

    /// The name of its colour in the palette.
    pub fn hue(&self) -> &'static str {
        self.dress.and_then(|dress| dress.tint).map_or(self.family.hue(), Tint::hue)
    }

    /// The badge's text for a file. In an architecture, one that only opens a thing is left out.
    pub fn printed_badge(&self) -> Option<&str> {
        let badge = self.badge.as_ref()?;
        if self.dress.is_some() && badge.opening == Opening::Folded { None } else { Some(&badge.text) }
    }

    /// What is folded into it; nothing unless it is a fold.
    pub fn members(&self) -> &[Member] {
        self.fold.as_ref().map_or(&[], |fold| &fold.members)
    }

    /// A fold of look-alikes, which stands for no one resource.
    pub fn is_pile(&self) -> bool {
        self.fold.is_some() && self.subject.is_none()
    }

    /// What it shows, or all that is folded into it.
    pub fn subjects(&self) -> impl Iterator<Item = &Selection> {
        let own = if self.fold.is_none() { self.shows() } else { None };
        own.into_iter().chain(self.members().iter().map(|member| &member.subject))
    }

    /// Its first phrase.
    pub fn name(&self) -> String {
        self.phrases().into_iter().next().unwrap_or_default()
    }

    /// From the box's left and right sides to the text.
    pub fn insets(&self) -> (f64, f64) {
        if self.figure().is_some_and(|figure| !figure.has_side_icon()) {
            return (10.0, 2.0);
        }
        if self.density == Density::Full { self.shape.insets() } else { (25.0, 6.0) }
    }

    /// The lines that are drawn. The others are still spoken and exported.
    pub fn drawn_lines(&self) -> &[Line] {
        if self.figure() == Some(Figure::Range) {
            return &self.lines[self.lines.iter().take_while(|line| line.style == LineStyle::Title).count()..];
        }
        if self.density != Density::Names {
            return &self.lines;
        }
        &self.lines[..self.lines.iter().take_while(|line| line.style == LineStyle::Title).count()]
    }

    /// Makes a resource's full card into a smaller one.
    pub(super) fn tighten(&mut self, density: Density, name_width: f64) {
        self.density = density;
        let title = LineStyle::Title.font().wrap_narrowly(&self.name(), name_width, TEXT_ROOM.max(name_width));
        self.lines.retain(|line| line.style != LineStyle::Title);
        for line in self.lines.iter_mut().filter(|line| line.style == LineStyle::Caption) {
            line.text = line.text.rsplit("::").next().unwrap_or_default().to_owned();
        }
        self.lines.splice(0..0, title.into_iter().map(|text| Line { style: LineStyle::Title, text }));
    }

    pub(super) fn line(mut self, style: LineStyle, text: impl Into<String>) -> Self {
        self.lines.push(Line { style, text: text.into() });
        self
    }

    pub(super) fn rename(&mut self, name: &str) {
        let title = Self::new(self.shape, self.family, None).title(name).lines;
        self.lines.retain(|line| line.style != LineStyle::Title);
        self.lines.splice(0..0, title);
    }

    fn wrapped(self, style: LineStyle, text: &str, most_lines: usize) -> Self {
        style.font().wrap(text, TEXT_ROOM, most_lines).into_iter().fold(self, |card, text| card.line(style, text))
    }

    pub(super) fn title(self, text: &str) -> Self {
        self.wrapped(LineStyle::Title, text, 3)
    }

    pub(super) fn code(self, text: &str) -> Self {
        self.wrapped(LineStyle::Code, text, 2)
    }

    pub(super) fn caption(self, text: &str) -> Self {
        self.line(LineStyle::Caption, LineStyle::Caption.font().keep_end(text, TEXT_ROOM))
    }

    pub(super) fn value(self, value: &Value) -> Self {
        self.line(LineStyle::Value, value.preview(VALUE_CHARACTERS))
    }

    pub(super) fn guard(self, text: &str, truth: Truth) -> Self {
        let style = LineStyle::Guard(truth);
        self.line(style, style.font().keep_start(text, TEXT_ROOM - LineStyle::MARK))
    }

    /// The word for a truth value, from those for true, false and undecided.
    pub(super) fn verdict(self, truth: Truth, [yes, no, maybe]: [&str; 3]) -> Self {
        self.line(LineStyle::Verdict(truth), truth.decided().map_or(maybe, |holds| if holds { yes } else { no }))
    }

    pub(super) fn truth(self, truth: Truth) -> Self {
        self.verdict(truth, ["true", "false", "undecided"])
    }

    pub(crate) fn text_height(&self) -> f64 {
        self.drawn_lines().iter().map(|line| line.style.height()).sum::<f64>()
    }

    /// Width and height. Widths come in steps, so that most renames resize nothing.
    pub fn size(&self) -> (f64, f64) {
        let width = |line: &Line| match line.style {
            LineStyle::Branch(_) => TEXT_ROOM,
            LineStyle::Value => VALUE_ROOM,
            LineStyle::Verdict(_) => 58.0 + LineStyle::MARK,
            LineStyle::Guard(_) | LineStyle::Tag(_) => line.style.font().width(&line.text) + LineStyle::MARK,
            style => style.font().width(&line.text),
        };
        let (left, right) = self.insets();
        if self.shape == Shape::Junction {
            return (JUNCTION_SIZE, JUNCTION_SIZE);
        }
        if let Some(figure) = self.figure().filter(|figure| !figure.has_side_icon()) {
            let text = self.drawn_lines().iter().map(width).fold(0.0, f64::max);
            let width = if figure == Figure::Tile { (text + 2.0 * left).max(104.0) } else { left + text + right };
            return ((width / 4.0).ceil() * 4.0, self.text_height() + figure.padding());
        }
        if self.density != Density::Full {
            let cut =
                |line: &Line| if line.style == LineStyle::Title { width(line) } else { width(line).min(TIGHT_ROOM) };
            let text = self.drawn_lines().iter().map(cut).fold(0.0, f64::max);
            return ((((left + text + right) / 4.0).ceil() * 4.0).max(LEAST_TIGHT_WIDTH), self.text_height() + 12.0);
        }
        let (least, padding) = if self.shape == Shape::Chip { ((40.0, 26.0), 10.0) } else { ((128.0, 44.0), 14.0) };
        let text = self.lines.iter().map(width).fold(0.0, f64::max);
        ((((left + text + right) / 8.0).ceil() * 8.0).max(least.0), (self.text_height() + padding).max(least.1))
    }

    /// The lines as a person would read them out, with wrapped ones joined again.
    pub fn phrases(&self) -> Vec<String> {
        let wrapped = |a: &Line, b: &Line| a.style == b.style && matches!(a.style, LineStyle::Title | LineStyle::Code);
        let phrase = |lines: &[Line]| {
            let remark = match lines[0].style {
                LineStyle::Branch(Truth::True) => " (taken)",
                LineStyle::Branch(Truth::Undecided) => " (possible)",
                _ => "",
            };
            lines.iter().map(|line| &*line.text).chain([remark]).collect()
        };
        self.lines.chunk_by(wrapped).map(phrase).collect()
    }

    /// For `data-state`.
    pub fn state_name(&self) -> &'static str {
        match self.state {
            Truth::True => "enabled",
            Truth::False => "disabled",
            Truth::Undecided => "unknown",
        }
    }

    /// The accessible name: everything that the box shows in text, shape or colour.
    pub fn spoken(&self) -> String {
        let mut parts = self.phrases();
        if let (Some(subject), Some(first)) = (self.shows(), parts.first_mut()) {
            *first = format!("{} {}", subject.kind.name(), subject.path());
        }
        let remarks = [
            (self.state == Truth::False).then_some("disabled"),
            (self.state == Truth::Undecided).then_some("may be disabled"),
            self.badge.as_ref().map(|badge| &*badge.text),
            self.in_cycle.then_some("in a cycle"),
            self.on_longest_chain.then_some("on the longest chain"),
            self.problem.map(|severity| if severity == Severity::Error { "has an error" } else { "has a warning" }),
        ];
        parts.extend(remarks.into_iter().flatten().map(str::to_owned));
        parts.extend(self.mark_words().map(str::to_owned));
        parts.extend(self.wave.map(|wave| format!("wave {wave}")));
        parts.join(", ")
    }
}
