//! Which rows of the table of parameters are shown, and in what order.

use serde::{Deserialize, Serialize};

use crate::scene::text::count;
use crate::scene::{Card, LineStyle, Mark, Scene, Shape};
use crate::sorting::Sorting;

/// How the table of parameters is filtered and sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// Words that a row's name or value must all hold, in any case.
    pub filter: String,
    pub subset: Subset,
    pub sorted_by: Column,
    pub is_reversed: bool,
}

/// Which parameters the table lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subset {
    #[default]
    All,
    Unused,
    /// In a comparison.
    Changed,
}

/// What the table is sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Column {
    Name,
    Value,
    /// The furthest first.
    #[default]
    Reach,
}

impl Column {
    /// From left to right.
    pub const ALL: [Self; 3] = [Self::Name, Self::Value, Self::Reach];

    /// What a row shows in this column.
    pub fn text(self, card: &Card) -> &str {
        let style = match self {
            Self::Name => LineStyle::Title,
            Self::Value => LineStyle::Value,
            Self::Reach => LineStyle::Caption,
        };
        card.lines.iter().find(|line| line.style == style).map_or("", |line| &line.text)
    }
}

impl Listing {
    /// Changes nothing but a table. Each section is sorted by itself.
    pub fn apply(&self, scene: &mut Scene) {
        if !scene.is_table {
            return;
        }
        let filter = self.filter.to_lowercase();
        let nodes = std::mem::take(&mut scene.nodes);
        let mut left_out = 0;
        for section in nodes.chunk_by(|_, next| next.card.shape != Shape::Heading) {
            let mut rows: Vec<_> = section[1..].iter().filter(|row| self.keeps(&row.card, &filter)).collect();
            left_out += section.len() - 1 - rows.len();
            if self.sorted_by != Column::Reach {
                rows.order_by_cached_key(|row| self.sorted_by.text(&row.card).to_lowercase());
            }
            if self.is_reversed {
                rows.reverse();
            }
            if !rows.is_empty() {
                scene.nodes.push(section[0].clone());
                scene.nodes.extend(rows.into_iter().cloned());
            }
        }
        if left_out > 0 {
            scene.hidden.push(count(left_out, "parameter"));
        }
    }

    fn keeps(&self, card: &Card, filter: &str) -> bool {
        let is_in_subset = match self.subset {
            Subset::All => true,
            Subset::Unused => card.meter == Some(0),
            Subset::Changed => card.marks.iter().any(|mark| matches!(mark, Mark::Change(_))),
        };
        let text = format!("{} {}", Column::Name.text(card), Column::Value.text(card)).to_lowercase();
        is_in_subset && filter.split_whitespace().all(|word| text.contains(word))
    }
}
