//! Templates and values to stacks.

mod answers;
mod attributes;
mod before_creation;
mod build;
mod cache;
mod conditions;
mod constraints;
mod evaluator;
mod functions;
mod groups;
pub(crate) mod order;
mod parameters;
mod passing;
mod properties;
mod stack;
mod tree;
mod uploads;
pub mod yaql;

pub use attributes::NONE_TYPE;
pub use cache::Cache;
pub use functions::{Budget, placeholder_places};
pub use properties::{VALUE_TYPE, as_parameter, typed_value};
pub use stack::*;
pub use tree::{RootInputs, evaluate_tree};

use self::evaluator::{Evaluator, Reach};
use crate::diagnostic::Diagnostic;
use crate::template::{Expr, Parameter};
use crate::value::{Truth, Value};

impl Stack {
    /// The value of any expression of this stack's template, on a taken branch or not. What fails is unknown.
    pub fn evaluate(&self, expr: &Expr) -> Value {
        Evaluator::new(self, &Budget::default(), Reach::Nothing).value(expr)
    }

    /// The value, with the failures met on the way.
    pub fn try_evaluate(&self, expr: &Expr) -> (Value, Vec<Diagnostic>) {
        self.try_evaluate_within(expr, &Budget::default())
    }

    pub fn try_evaluate_within(&self, expr: &Expr, budget: &Budget) -> (Value, Vec<Diagnostic>) {
        let mut evaluator = Evaluator::new(self, budget, Reach::Evaluation);
        (evaluator.value(expr), evaluator.problems)
    }

    /// The value of a condition: named, inline, or an operand of another.
    pub fn truth(&self, condition: &Expr) -> Truth {
        self.truth_within(condition, &Budget::default())
    }

    pub fn truth_within(&self, condition: &Expr, budget: &Budget) -> Truth {
        Evaluator::new(self, budget, Reach::Nothing).truth(condition)
    }

    /// This template alone, evaluated again with some parameters (by index) changed. Nested outputs are unknown.
    pub fn with_values(&self, values: &[(usize, Value)]) -> Stack {
        self.with_pseudo_values(values, &[], true)
    }

    /// The same, but only as far as parameters and conditions: much cheaper. Resources and outputs are left out.
    pub fn conditions_with_values(&self, values: &[(usize, Value)]) -> Stack {
        self.with_pseudo_values(values, &[], false)
    }

    /// Either of the above, with pseudo parameters changed too. Forced conditions are decided afresh.
    pub fn with_pseudo_values(
        &self,
        values: &[(usize, Value)],
        pseudo: &[(crate::source::Text, Value)],
        whole: bool,
    ) -> Stack {
        let template = &self.template;
        let mut stack = Stack::start(template.clone(), self.parameters.clone(), self.pseudo_parameters.clone());
        stack.facade = self.facade.clone();
        stack.included = self.included.clone();
        stack.group = self.group;
        stack.told = self.told.clone();
        stack.imported = self.imported.clone();
        stack.pseudo_parameters.extend(pseudo.iter().cloned());
        let budget = Budget::default();
        for (index, value) in values {
            let parameter = &template.parameters[*index];
            let given = [(parameter.declaration.name.clone(), value.clone())].into_iter().collect();
            let sources =
                parameters::Sources { environment: &Default::default(), given: &given, is_root: true, budget: &budget };
            stack.parameters[*index] =
                parameters::resolve(parameter, template.version, &sources, &mut stack.diagnostics);
        }
        conditions::decide(&mut stack, &budget);
        if whole {
            let unknown = Value::unknown("circular");
            stack.resources = self
                .resources
                .iter()
                .map(|state| ResourceState::pending(state.resolved_type.clone(), Vec::new(), &unknown))
                .collect();
            stack.finish(&budget, &mut |_, index, _| match self.resources[index].nested {
                Nested::None => Nested::None,
                _ => Nested::Placeholder(Placeholder::Undecided),
            });
        }
        stack
    }

    /// A copy with the same parameter values and nothing decided, for trying single expressions with other values.
    pub fn undecided(&self) -> Stack {
        let parameters =
            self.parameters.iter().map(|state| ParameterState { value: state.value.clone(), settings: Vec::new() });
        let mut stack = Stack::start(self.template.clone(), parameters.collect(), self.pseudo_parameters.clone());
        stack.facade = self.facade.clone();
        stack.included = self.included.clone();
        stack.told = self.told.clone();
        stack.imported = self.imported.clone();
        stack.constructs = self.constructs.clone();
        let pending = ResourceState::pending("".into(), Vec::new(), &Value::NULL);
        stack.resources = vec![ResourceState { enabled: Truth::Undecided, ..pending }; self.resources.len()];
        stack
    }

    /// A given value as this parameter would hold it, or why its type or constraints refuse it.
    pub fn admit(&self, parameter: &Parameter, given: &Value) -> Result<Value, String> {
        parameters::admit(parameter, self.template.version, given)
    }
}
