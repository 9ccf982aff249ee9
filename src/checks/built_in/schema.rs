//! Walks a resource's values beside their schema and their text, which gives each problem its place.

use super::{invalid_property, missing_property, unknown_property, unless_certain};
use crate::catalog::{Catalog, Kind, Property, ResourceType};
use crate::diagnostic::Diagnostic;
use crate::dialect::Function;
use crate::eval::Stack;
use crate::source::{Named, Span};
use crate::template::Expr;
use crate::value::{Truth, Value};

pub(super) struct Walk<'a> {
    stack: &'a Stack,
    catalog: &'a Catalog,
    pub facts: &'a ResourceType,
    /// Such as `networks[0].port`.
    pub path: String,
    pub problems: Vec<Diagnostic>,
    /// False on a branch that may not be taken.
    taken: bool,
    /// Validation only converts the types of a property that reads other resources. The rest waits for creation.
    types_only: bool,
}

impl<'a> Walk<'a> {
    pub fn new(stack: &'a Stack, catalog: &'a Catalog, facts: &'a ResourceType) -> Self {
        Self { stack, catalog, facts, path: String::new(), problems: Vec::new(), taken: true, types_only: false }
    }

    /// `properties` or `update_policy`.
    pub fn section(&mut self, schema: &Named<Property>, written: Option<&Expr>, value: &Value, span: Span) {
        if value.as_map().is_some() {
            self.entries(schema, written, value, span, true);
        }
    }

    fn report(&mut self, problem: Option<Diagnostic>, is_about_type: bool) {
        self.problems
            .extend(problem.map(|problem| unless_certain(problem, self.taken && (is_about_type || !self.types_only))));
    }

    fn entries(&mut self, schema: &Named<Property>, written: Option<&Expr>, map: &Value, span: Span, top: bool) {
        let length = self.path.len();
        for key in map.as_map().into_iter().flat_map(Named::keys) {
            let value = map.get(key).unwrap_or_default();
            let entry = written.and_then(|written| written.entry(key));
            let key_span = entry.map_or(span, |entry| entry.key_span);
            let expr = entry.map(|entry| &entry.value);
            let problem = unknown_property::check(self, schema, key, key_span);
            self.report(problem.map(|problem| unless_certain(problem, !value.may_be_absent())), false);
            let renamed = schema.values().find(|property| property.old_name.as_ref() == Some(key));
            let Some(property) = renamed.or_else(|| schema.get(key).filter(|property| !property.moved)) else {
                continue;
            };
            self.path.extend([if length == 0 { "" } else { "." }, key]);
            let is_set = |name: &str| {
                let written = written.and_then(|written| written.get(name));
                let value = match written {
                    Some(expr) if top => Some(self.stack.evaluate_before_creation(expr, self.catalog)),
                    _ => map.get(name),
                };
                // An id may turn out to be unset, which the second look that `top_level` takes will show.
                let is_id =
                    !top && written.and_then(Expr::as_call).is_some_and(|call| call.function == Function::GetResource);
                value.is_some_and(|value| value.truthiness() == Truth::True || value.is_unknown() && is_id)
            };
            if renamed.is_none() {
                let both = invalid_property::check_both_names(property, key, &is_set, key_span);
                self.report(both, true);
            }
            if top {
                self.top_level(property, expr, &value, key_span)
            } else {
                self.value(property, expr, &value, key_span)
            }
            self.path.truncate(length);
        }
        for (name, property) in schema {
            self.report(missing_property::check(self, name, property, map, span), true);
        }
    }

    fn top_level(&mut self, property: &Property, written: Option<&Expr>, value: &Value, span: Span) {
        let first = self.problems.len();
        self.value(property, written, value, span);
        let may_differ = self.problems.len() > first || property.keys().values().any(|inner| inner.required);
        let Some(written) = written.filter(|written| may_differ && self.stack.reads_resources(written)) else { return };
        let found = self.problems.split_off(first);
        self.types_only = true;
        self.value(property, Some(written), &self.stack.evaluate_before_creation(written, self.catalog), span);
        self.types_only = false;
        let seen_early = self.problems.split_off(first);
        let same_place = |one: &Diagnostic, others: &[Diagnostic]| {
            others.iter().any(|other| other.is_error() && other.span == one.span)
        };
        for problem in &found {
            self.problems.push(match problem.is_error() && !same_place(problem, &seen_early) {
                true => unless_certain(
                    with_remark(problem, "Validation does not see this; creation fails."),
                    value.is_known(),
                ),
                false => problem.clone(),
            });
        }
        let only_early = seen_early.iter().filter(|problem| problem.is_error() && !same_place(problem, &found));
        let remark = "Heat validates this before other resources exist, when their attributes are null.";
        self.problems.extend(only_early.map(|problem| with_remark(problem, remark)));
    }

    fn value(&mut self, property: &Property, written: Option<&Expr>, value: &Value, span: Span) {
        let call = written.and_then(Expr::as_call).filter(|call| call.fault.is_none());
        if let Some((Function::If, [condition, branches @ ..])) =
            call.map(|call| (call.function, call.arguments.items()))
        {
            let truth = self.stack.truth(condition);
            let outer = self.taken;
            for (branch, truth) in branches.iter().zip([truth, !truth]) {
                self.taken = outer && truth == Truth::True;
                let own = if truth == Truth::True { value.clone() } else { self.stack.evaluate(branch) };
                self.value(property, Some(branch), &own, branch.span);
            }
            self.taken = outer;
            return;
        }
        let span = match written {
            Some(expr) if expr.as_map().is_none() && expr.as_list().is_none() => expr.span,
            _ => span,
        };
        let is_id = call.is_some_and(|call| call.function == Function::GetResource);
        let converted = match invalid_property::convert(property, value, is_id) {
            Ok(converted) => converted,
            Err(needed) => {
                return self.report(Some(invalid_property::wrong_type(&self.path, needed, value, span)), true);
            }
        };
        if property.kind == Kind::List
            && let Some(item) = &property.item
        {
            let length = self.path.len();
            let items = converted.as_list().unwrap_or_default().len();
            let written = written.map(Expr::items).filter(|written| written.len() == items);
            for (index, value) in converted.items().enumerate() {
                let expr = written.map(|written| &written[index]);
                self.path.push_str(&format!("[{index}]"));
                if item.unimplemented {
                    self.report(Some(unknown_property::unimplemented(self, &self.path, span)), false);
                }
                self.value(item, expr, &value, expr.map_or(span, |expr| expr.span));
                self.path.truncate(length);
            }
        } else if !property.entries.is_empty() && converted.as_map().is_some() {
            self.entries(&property.entries, written, &converted, span, false);
        }
        self.report(invalid_property::check_constraints(&self.path, property, &converted, span), false);
        let is_written_out = written.is_some_and(|expr| expr.constant.is_some());
        self.report(invalid_property::check_format(&self.path, property, &converted, is_written_out, span), false);
    }
}

fn with_remark(problem: &Diagnostic, remark: &str) -> Diagnostic {
    problem.clone().with_hint(format!("{} {remark}", problem.hint.as_deref().unwrap_or_default()))
}
