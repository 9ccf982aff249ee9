//! What is plugged into what: an analysis to things, links and badges. Knows nothing of drawing.

mod model;

pub use self::model::*;
use crate::analysis::Analysis;

impl Architecture {
    pub fn of(_analysis: &Analysis) -> Self {
        Self::default()
    }
}
