//! Giving a value to a nested stack's parameter, which the form itself does not reach.

use serde::{Deserialize, Serialize};

use crate::dialect::ParameterType;
use crate::eval::Origin;
use crate::explain::{Apply, Change};
use crate::service::{Query, Service};
use crate::template::Item;
use crate::trace::Selection;
use crate::value::list_text;

/// The change that gives the parameter this typed value, or why there is none.
#[derive(Serialize, Deserialize)]
pub struct SetNested(pub Selection, pub String);

impl Query for SetNested {
    type Answer = Result<Change, String>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.shown();
        let Some((stack, Item::Parameter(index))) = self.0.resolve(&analysis) else {
            return Err("The parameter is no longer there.".into());
        };
        let parameter = &stack.template.parameters[index];
        let typed = if parameter.kind == ParameterType::List {
            list_text::given(&self.1.as_str().into())
        } else {
            self.1.into()
        };
        let values = [(parameter.declaration.name.clone(), stack.admit(parameter, &typed)?)];
        let passed_down = stack.parameters[index].settings.iter().any(|setting| setting.origin == Origin::Property);
        let change = if passed_down {
            Change::of(&analysis, &self.0.stack, &values)
        } else {
            Change::of_defaults(&analysis, &values)
        };
        match change.apply {
            Apply::Impossible => Err("The parent template fixes or computes this value, so change it there.".into()),
            _ => Ok(change),
        }
    }
}
