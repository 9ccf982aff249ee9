//! Properties that Heat cannot evaluate while it validates a stack, when no resource exists yet.

use super::Subject;
use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic, Severity, codes};
use crate::dialect::{Dialect, Function, stack_properties};
use crate::eval::{Budget, NONE_TYPE, Nested, Placeholder, Stack, VALUE_TYPE, as_parameter, typed_value, yaql};
use crate::source::{HashSet, Span};
use crate::template::{Expr, Item, ReferenceKind};
use crate::value::{Truth, Value};
use crate::yaml::Entry;

pub static CODE: Code = Code {
    name: "null-attribute",
    explanation: "A function or a condition fails while Heat validates the stack, when every attribute is still null. \
        Heat then refuses the stack, although the value that comes later would do.

`make_url` refuses a null host, for example, and `yaql` refuses to look inside null. \
Build the text with `str_replace` or `list_join`, which take null for empty text, or use `coalesce` in `yaql`.

A nested template's conditions are tried too. A parameter that is passed an attribute is then empty: `''`, 0, false, `[]` or `{}`.",
};

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let stack = subject.stack;
    if stack.template.version.dialect() == Dialect::Aws {
        return Vec::new();
    }
    let no_catalog = Catalog::default();
    let early = Early { stack, catalog: subject.catalog.unwrap_or(&no_catalog), budget: Budget::default() };
    let reported: HashSet<Span> =
        stack.diagnostics.iter().filter(|problem| problem.is_error()).map(|problem| problem.span).collect();
    let mut problems = Vec::new();
    for (index, resource) in stack.template.resources.values().enumerate() {
        let state = &stack.resources[index];
        let retired = early.catalog.find(&state.resolved_type).is_some_and(|facts| facts.creates_nothing);
        if !state.enabled.possible() || state.external || retired || &*state.resolved_type == NONE_TYPE {
            continue;
        }
        let references = &stack.template.references[stack.template.references_from(Item::Resource(index))];
        if !references
            .iter()
            .any(|reference| matches!(reference.kind, ReferenceKind::Attribute | ReferenceKind::Resource))
        {
            continue;
        }
        // A type that is not mapped yet may turn out to be `OS::Heat::None`.
        let is_unmapped = matches!(state.nested, Nested::Placeholder(Placeholder::UnmappedType));
        let severity = if state.enabled == Truth::True && !is_unmapped { Severity::Error } else { Severity::Warning };
        for property in resource.properties().map_or(&[][..], Expr::entries) {
            let found = early.check_property(index, property).into_iter();
            let new = found.filter(|problem| !reported.contains(&problem.span));
            problems.extend(new.map(|problem| Diagnostic { severity: problem.severity.max(severity), ..problem }));
        }
    }
    problems
}

struct Early<'a> {
    stack: &'a Stack,
    catalog: &'a Catalog,
    budget: Budget,
}

impl Early<'_> {
    fn check_property(&self, resource: usize, property: &Entry<Expr>) -> Vec<Diagnostic> {
        if !computes(&property.value) || !self.stack.reads_resources(&property.value) {
            return Vec::new();
        }
        let expr = self.stack.without_resources(&property.value, self.catalog);
        let (value, failures) = self.stack.try_evaluate_within(&expr, &self.budget);
        let hint = "Heat validates properties before any resource exists. Use a function that takes null, such as `str_replace`, or `coalesce` in `yaql`.";
        let failed = failures.into_iter().filter(|failure| failure.is_error() && failure.is(&codes::FUNCTION_FAILED));
        let mut problems = Vec::new();
        for failure in failed {
            if self.stack.diagnostics.iter().any(|known| known.span == failure.span && known.message == failure.message)
            {
                // Null is not the cause, but now it is certain that Heat meets the failure.
                problems.push(failure);
            } else if failure.message.ends_with(yaql::NO_FORMAT) {
                // The clouds that such templates were written for still have it.
                problems.push(Diagnostic { severity: Severity::Warning, hint: None, ..failure });
            } else {
                problems.push(while_null(failure.span, &failure.message).with_hint(hint));
            }
        }
        if let Some(needed) = self.unmet_type(resource, &property.key, &value) {
            let message = format!("`{}` must be {needed}, but is {}", property.key, value.preview(60));
            problems.push(while_null(property.key_span, &message).with_hint(hint));
        }
        problems
    }

    /// The types of other built-in resources' properties are checked against the catalogue.
    fn unmet_type(&self, resource: usize, name: &str, value: &Value) -> Option<&'static str> {
        let state = &self.stack.resources[resource];
        if &*state.resolved_type == VALUE_TYPE && name == "value" {
            let properties =
                Value::map([("value".into(), value.clone()), ("type".into(), state.properties.get("type")?)]);
            return typed_value(&properties).err().filter(|needed| !needed.is_empty());
        }
        if stack_properties(&state.resolved_type).is_some() {
            return None;
        }
        as_parameter(state.nested.stack()?.template.parameters.get(name)?.kind, value).err()
    }
}

pub(super) fn while_null(span: Span, failure: &str) -> Diagnostic {
    Diagnostic::error(&CODE, span, format!("While attributes are still null, {failure}"))
}

/// Whether it does more than pass values on.
fn computes(expr: &Expr) -> bool {
    let mut found = false;
    super::walk::calls(expr, &mut |call| {
        found |= !matches!(call.function, Function::GetAttr | Function::GetResource | Function::GetParam);
    });
    found
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;
    use super::CODE;

    fn with_value(kind: &str, value: &str) -> String {
        format!(
            "resources:\n  a: {{type: OS::Heat::RandomString}}\n  b: {{type: {kind}, properties: {{value: {value}}}}}"
        )
    }

    #[test]
    fn finds_functions_that_refuse_null() {
        for value in [
            "{«make_url»: {host: {get_attr: [a, value]}}}",
            "[{«digest»: [md5, {get_attr: [a, value]}]}]",
            "{«yaql»: {expression: $.data.len(), data: {get_attr: [a, value]}}}",
            "{«str_split»: [',', {list_join: ['', [{get_attr: [a, value]}]]}, 1]}",
        ] {
            assert!(check(&CODE, &with_value("OS::Heat::Value", value))[0].is_error());
        }
    }

    #[test]
    fn spares_what_takes_null_or_is_never_evaluated() {
        check(&CODE, &with_value("OS::Heat::Value", "{str_split: [',', {get_attr: [a, value]}, 1]}"));
        check(&CODE, &with_value("OS::Heat::Value", "{make_url: {host: {get_resource: a}}}"));
        check(&CODE, &with_value("OS::Heat::None", "{make_url: {host: {get_attr: [a, value]}}}"));
    }
}
