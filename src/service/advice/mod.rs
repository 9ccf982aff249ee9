//! What the user could do next to see more of a stack.

mod environments;
#[cfg(test)]
mod tests;
mod values;

use serde::{Deserialize, Serialize};

pub(super) use self::environments::Registries;
pub use self::environments::{Alternative, Choice, GetChoices};
pub use self::values::Offer;
use super::{Query, Service};

/// For the stack at this path.
#[derive(Serialize, Deserialize)]
pub struct GetAdvice(pub Vec<String>);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Advice {
    /// The current values create nothing, and these would. The best come first.
    Values(Vec<Offer>),
    /// Types are not mapped that environments of the workspace map. `later` counts the other such choices.
    Environments { choice: Choice, later: usize },
}

impl Query for GetAdvice {
    type Answer = Option<Advice>;

    fn answer(self, service: &mut Service) -> Option<Advice> {
        let offers = values::offers(&service.shown(), &self.0);
        if !offers.is_empty() {
            return Some(Advice::Values(offers));
        }
        let mut choices = environments::open_choices(service, &self.0).into_iter();
        Some(Advice::Environments { choice: choices.next()?, later: choices.len() })
    }
}
