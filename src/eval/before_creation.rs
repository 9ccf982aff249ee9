//! Values as the engine sees them while it validates a stack and orders its resources, before any exists.

use super::{Budget, Stack, functions, yaql};
use crate::catalog::Catalog;
use crate::dialect::Function;
use crate::template::{Call, Expr, ExprKind};
use crate::value::Value;
use crate::yaml::Entry;

impl Stack {
    /// Whether it has a `get_attr` or a `get_resource` on a branch that may be taken.
    pub fn reads_resources(&self, expr: &Expr) -> bool {
        match expr.as_call().map(|call| (call.function, call.arguments.items())) {
            _ if expr.constant.is_some() => false,
            Some((Function::GetAttr | Function::GetResource, _)) => true,
            Some((Function::If, [condition, branches @ ..])) => {
                let truth = self.truth(condition);
                let mut taken = branches.iter().zip([truth, !truth]);
                taken.any(|(branch, truth)| truth.possible() && self.reads_resources(branch))
            }
            _ => expr.children().any(|child| self.reads_resources(child)),
        }
    }

    /// Heat checks the literal parts of a URL or a query without evaluating the others.
    pub fn fails_as_written(&self, call: &Call) -> bool {
        match call.function {
            Function::Yaql => match call.arguments.get("expression") {
                Some(expression) if expression.as_call().is_none() => expression
                    .as_str()
                    .is_none_or(|text| matches!(yaql::check_syntax(text), Err(yaql::Failure::Syntax(_)))),
                _ => false,
            },
            Function::MakeUrl => {
                let entries = call.arguments.entries().iter();
                let literal =
                    Value::map(entries.filter_map(|entry| Some((entry.key.clone(), entry.value.constant.clone()?))));
                functions::apply(call.function, self.template.version, &literal, &Value::NULL, &Budget::default())
                    .is_err()
            }
            _ => false,
        }
    }

    /// Every attribute is null. An id is the resource's name, or null for types such as Neutron's.
    pub fn evaluate_before_creation(&self, expr: &Expr, catalog: &Catalog) -> Value {
        self.evaluate(&self.without_resources(expr, catalog))
    }

    /// The expression with those values in the place of each `get_attr` and `get_resource`.
    pub fn without_resources(&self, expr: &Expr, catalog: &Catalog) -> Expr {
        let rewrite = |inner: &Expr| self.without_resources(inner, catalog);
        match &expr.kind {
            _ if expr.constant.is_some() => expr.clone(),
            ExprKind::Call(call) if call.fault.is_some() => expr.clone(),
            ExprKind::Call(call) if call.function == Function::GetAttr => Expr::literal(expr.span, Value::NULL),
            ExprKind::Call(call) if call.function == Function::GetResource => {
                let name = self.evaluate(&call.arguments);
                let index = name.as_str().and_then(|name| self.template.resources.get_index_of(name));
                let facts = index.and_then(|index| catalog.find(&self.resources[index].resolved_type));
                Expr::literal(expr.span, if facts.is_some_and(|facts| facts.no_early_id) { Value::NULL } else { name })
            }
            ExprKind::Call(call) => {
                Expr::call(expr.span, Call { arguments: rewrite(&call.arguments), fault: None, ..**call })
            }
            ExprKind::Map(entries) => {
                let entry = |old: &Entry<Expr>| Entry {
                    key: old.key.clone(),
                    key_span: old.key_span,
                    value: rewrite(&old.value),
                };
                Expr::map(expr.span, entries.iter().map(entry).collect())
            }
            _ => Expr::list(expr.span, expr.items().iter().map(rewrite).collect()),
        }
    }
}
