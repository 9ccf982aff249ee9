//! Reasoning over all parameter values.
//!
//! Conditions become formulas over *tests*: the comparisons at their leaves. Each parameter that a test reads gets a
//! few candidate values, and a search tries them, asking the evaluator for every test's result. So values that are
//! found are always real, and "impossible" is said only where the candidates stand for every value.

mod candidates;
mod formula;
mod lift;
mod probe;
mod sample;
mod solver;
mod table;
mod translate;

pub use formula::Formula;
pub use lift::{Lifted, lift};
pub use probe::Probe;
pub use solver::{Outcome, Solver};
pub use table::{Column, Scenario, Table, tables};

use crate::source::Text;
use crate::template::Template;
use crate::value::Value;

/// Something that whoever creates the stack chooses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Parameter(usize),
    Pseudo(Text),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub variable: Variable,
    /// Secret if the parameter is hidden.
    pub value: Value,
    /// Made up to differ from the values that the template mentions, so nothing should rest on its exact form.
    pub invented: bool,
}

/// The values to change; everything else stays as it is.
pub type Witness = Vec<Choice>;

impl Variable {
    pub fn name(&self, template: &Template) -> Text {
        match self {
            Self::Parameter(index) => template.parameters[*index].declaration.name.clone(),
            Self::Pseudo(name) => name.clone(),
        }
    }
}

/// A witness by name, as problems carry it.
pub fn named(template: &Template, witness: &[Choice]) -> Vec<(Text, Value)> {
    witness.iter().map(|choice| (choice.variable.name(template), choice.value.clone())).collect()
}

/// For messages, with secrets masked: "`size` is 2 and `tier` is "gold"".
pub fn describe(values: &[(Text, Value)]) -> String {
    let parts: Vec<String> = values.iter().map(|(name, value)| format!("`{name}` is {}", value.preview(60))).collect();
    parts.join(" and ")
}
