//! What a renderer is given and what it gives back. In the page they cross between two WebAssembly modules.

use serde::{Deserialize, Serialize};

use crate::source::Text;

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// The template, then what it includes, by the names written there. No text means that there is no such file.
    pub sources: Vec<(Text, Option<Text>)>,
    /// The variables, as a JSON object.
    pub context: Text,
}

#[derive(Serialize, Deserialize)]
pub struct Output {
    pub outcome: Outcome,
    pub fuel_spent: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Rendered(Text, Vec<Segment>),
    /// Try again with this include among the sources.
    Needs(Text),
    Failed {
        message: String,
        place: Place,
        past_limit: bool,
    },
}

/// Bytes in one of a job's sources.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

/// Where the output from this byte up to the next segment came from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Segment {
    pub output_start: u32,
    pub place: Place,
    /// Copied byte for byte, rather than printed by an expression.
    pub verbatim: bool,
}
