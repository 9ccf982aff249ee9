//! Expressions over the ids and values of a deployed stack. The functions themselves are the evaluator's.

use super::{Deployed, marks};
use crate::compare::written::form;
use crate::dialect::Function;
use crate::eval::Budget;
use crate::source::HashSet;
use crate::template::{Call, Expr, ExprKind, Item};
use crate::value::{Data, Shape, Value};
use crate::yaml::Entry;

impl Deployed {
    /// What the analysis knows in full depends on no id, and is not evaluated again.
    pub(super) fn refine(&self, analysed: &Value, expr: &Expr, budget: &Budget) -> Value {
        let analysed = analysed.revealed();
        if analysed.is_known() {
            return analysed;
        }
        if expr.as_map().is_none() || analysed.as_map().is_none() {
            return self.value(expr, budget).unwrap_or_default();
        }
        let mut entries = Vec::new();
        for Entry { key, value, .. } in expr.entries() {
            if let Some(part) = analysed.get(key) {
                entries.push((key.clone(), self.refine(&part, value, budget)));
            }
        }
        Value::map(entries)
    }

    /// `None` if the expression leaves its list or map.
    fn value(&self, expr: &Expr, budget: &Budget) -> Option<Value> {
        let value = match (&expr.constant, &expr.kind) {
            (Some(constant), _) => return Some(constant.revealed()),
            (_, ExprKind::Call(call)) => self.call(expr, call, budget)?,
            (_, ExprKind::Map(entries)) => Value::map(
                entries.iter().filter_map(|entry| Some((entry.key.clone(), self.value(&entry.value, budget)?))),
            ),
            _ => Value::list(expr.items().iter().filter_map(|item| self.value(item, budget))),
        };
        let is_too_large = value.size() > crate::limits::VALUE_BYTES || value.depth() > crate::limits::VALUE_DEPTH;
        Some(if is_too_large { Value::unknown("too large") } else { value })
    }

    fn call(&self, expr: &Expr, call: &Call, budget: &Budget) -> Option<Value> {
        let found = match call.function {
            _ if call.fault.is_some() => None,
            Function::If => return self.choose(call.operands(), budget),
            Function::GetParam | Function::ParameterRef | Function::GetResource | Function::GetAttr => {
                let analysed = self.stack.try_evaluate_within(expr, budget).0.revealed();
                if analysed.is_known() { Some(analysed) } else { self.read(call, budget) }
            }
            Function::Condition | Function::Not | Function::And | Function::Or => None,
            _ => Some(self.apply(expr, call, budget)),
        };
        Some(found.unwrap_or_else(|| {
            let analysed = self.stack.try_evaluate_within(expr, budget).0.revealed();
            if analysed.is_known() { analysed } else { marks::shaped(&[form(expr)], shape_of(&analysed)) }
        }))
    }

    /// `None` for a pseudo parameter, or a name that means nothing.
    fn read(&self, call: &Call, budget: &Budget) -> Option<Value> {
        let arguments = self.value(&call.arguments, budget)?;
        let selectors = arguments.as_list().unwrap_or(std::slice::from_ref(&arguments));
        let (name, path) = selectors.split_first()?;
        let template = &self.stack.template;
        match call.function {
            Function::GetResource => Some(self.reference(template.resources.get_index_of(name.as_str()?)?)),
            Function::GetAttr => Some(self.attribute(template.resources.get_index_of(name.as_str()?)?, path)),
            _ => {
                let value = &self.parameters[template.parameters.get_index_of(name.as_str()?)?];
                Some(marks::select(value, path.iter().cloned()))
            }
        }
    }

    fn choose(&self, operands: &[Expr], budget: &Budget) -> Option<Value> {
        let branch = |taken: bool| self.value(operands.get(if taken { 1 } else { 2 })?, budget);
        let condition = operands.first()?;
        if let Some(taken) = self.stack.truth_within(condition, budget).decided() {
            return branch(taken);
        }
        let (first, second) = (branch(true), branch(false));
        if first == second {
            return first;
        }
        let shape = if first.is_some() && second.is_some() { Shape::Any } else { Shape::MaybeAbsent };
        let ingredients = [self.ingredients(condition), first.unwrap_or_default(), second.unwrap_or_default()];
        Some(marks::shaped(&ingredients, shape))
    }

    /// An undecided condition's text, that of the conditions that it names, and the parameters that they read.
    fn ingredients(&self, condition: &Expr) -> Value {
        let template = &self.stack.template;
        let mut ingredients = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![condition];
        while let Some(condition) = pending.pop() {
            ingredients.push(form(condition).revealed());
            condition.walk(&mut |part| {
                let Some(call) = part.as_call() else { return };
                let Some(name) = call.operands().first().and_then(Expr::as_str) else { return };
                let item = match call.function {
                    Function::Condition => template.conditions.get_index_of(name).map(Item::Condition),
                    Function::GetParam | Function::ParameterRef => {
                        template.parameters.get_index_of(name).map(Item::Parameter)
                    }
                    _ => None,
                };
                match item {
                    Some(item @ Item::Condition(index)) if seen.insert(item) => {
                        pending.push(&template.conditions[index].expr)
                    }
                    Some(Item::Parameter(index)) => ingredients.push(self.parameters[index].clone()),
                    _ => {}
                }
            });
        }
        ingredients.into()
    }

    fn apply(&self, expr: &Expr, call: &Call, budget: &Budget) -> Value {
        let mut ingredients = vec![Value::from(call.name)];
        // An argument that gives nothing stays as it is written, as only the evaluator knows whether it keeps its place.
        let mut evaluated = |argument: &Expr| match self.value(argument, budget) {
            Some(value) => {
                ingredients.push(value.clone());
                Expr::literal(argument.span, value)
            }
            None => argument.clone(),
        };
        let span = call.arguments.span;
        let arguments = match &call.arguments.kind {
            ExprKind::List(items) => Expr::list(span, items.iter().map(evaluated).collect()),
            ExprKind::Map(entries) => {
                let mut entries = entries.to_vec();
                entries.sort_by(|left, right| left.key.cmp(&right.key));
                for entry in &mut entries {
                    entry.value = evaluated(&entry.value);
                }
                Expr::map(span, entries.into())
            }
            _ => evaluated(&call.arguments),
        };
        let call = Call { arguments, fault: None, ..*call };
        let not_worked_out = format!("‹{} of ", call.name);
        let keeps_holes = matches!(
            call.function,
            Function::Join
                | Function::Sub
                | Function::Replace
                | Function::StrReplace
                | Function::StrReplaceStrict
                | Function::StrReplaceVeryStrict
        );
        let result = self.stack.try_evaluate_within(&Expr::call(expr.span, call), budget).0.revealed();
        let is_whole_text = |result: &Value| {
            result.as_unknown().is_some_and(|text| text.shape == Shape::Text && !text.text.starts_with(&not_worked_out))
        };
        if result.is_known() || keeps_holes && is_whole_text(&result) {
            return result;
        }
        let mut given = HashSet::default();
        for ingredient in &ingredients {
            collect_unknowns(ingredient, &mut given);
        }
        if budget.spend(ingredients.iter().map(Value::size).sum()).is_err() {
            return result;
        }
        rename(&result, &given, &marks::unknown(&ingredients))
    }
}

fn shape_of(value: &Value) -> Shape {
    value.as_unknown().map_or(Shape::Any, |unknown| unknown.shape)
}

fn collect_unknowns(value: &Value, found: &mut HashSet<Value>) {
    match value.data() {
        _ if value.is_known() => {}
        Data::List(items) => {
            for item in items.iter() {
                collect_unknowns(item, found);
            }
        }
        Data::Map(entries) => {
            for item in entries.values() {
                collect_unknowns(item, found);
            }
        }
        _ => {
            found.insert(value.clone());
        }
    }
}

/// Names each unknown part that a function has made, and not merely moved, after the whole call.
fn rename(result: &Value, given: &HashSet<Value>, call: &Value) -> Value {
    match result.data() {
        _ if result.is_known() => result.clone(),
        Data::List(items) => Value::list(items.iter().map(|item| rename(item, given, call))),
        Data::Map(entries) => Value::map(entries.iter().map(|(key, item)| (key.clone(), rename(item, given, call)))),
        _ if given.contains(result) => result.clone(),
        _ if result.as_unknown().is_some_and(|unknown| unknown.text.contains(" of ")) => {
            // Such a label names one argument, and which one depends on the order of keys.
            marks::shaped(std::slice::from_ref(call), shape_of(result))
        }
        _ => marks::shaped(&[call.clone(), result.clone()], shape_of(result)),
    }
}
