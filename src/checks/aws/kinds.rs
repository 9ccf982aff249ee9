//! Whether an expression gives text or a list, from declarations alone. Numbers and booleans are text to AWS.

use super::quota::MOST_ENTRIES;
use crate::catalog;
use crate::checks::Subject;
use crate::dialect::{Function, ParameterType};
use crate::template::{Call, Expr, ExprKind, Guard, Template};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    List,
    Map,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }

    pub fn of_value(value: &Value) -> Option<Self> {
        if value.as_list().is_some() {
            Some(Self::List)
        } else if let Some(entries) = value.as_map() {
            // A key with `::` in it is some function that is not evaluated here.
            if entries.keys().any(|key| key.contains("::")) { None } else { Some(Self::Map) }
        } else if value.is_null() || value.is_unknown() {
            None
        } else {
            Some(Self::Text)
        }
    }
}

/// One of the values that an expression may give, and the branches of `Fn::If` that lead to it.
pub(super) struct Branch<'t> {
    pub expr: &'t Expr,
    pub guards: Vec<Guard>,
}

/// `guards` lead to the expression itself.
pub(super) fn branches<'t>(expr: &'t Expr, guards: &[Guard]) -> Vec<Branch<'t>> {
    let Some((Function::If, [condition, if_true, if_false])) =
        expr.as_call().map(|call| (call.function, call.operands()))
    else {
        return vec![Branch { expr, guards: guards.to_vec() }];
    };
    let mut found = Vec::new();
    for (branch, value) in [(true, if_true), (false, if_false)] {
        let guard = Guard { condition: condition.clone(), branch };
        found.extend(branches(value, &[guards, &[guard]].concat()));
    }
    found
}

/// `None` if it takes a value to tell.
pub(super) fn kind_of(subject: &Subject, expr: &Expr) -> Option<Kind> {
    match &expr.kind {
        ExprKind::Literal => Kind::of_value(expr.constant.as_ref()?),
        ExprKind::List(_) => Some(Kind::List),
        ExprKind::Map(entries) if entries.iter().any(|entry| entry.key.contains("::")) => None,
        ExprKind::Map(_) => Some(Kind::Map),
        ExprKind::Call(call) => kind_of_call(subject, call),
    }
}

fn kind_of_call(subject: &Subject, call: &Call) -> Option<Kind> {
    use Function as F;
    let template = &subject.stack.template;
    match call.function {
        F::ParameterRef => kind_of_parameter(template, call.arguments.as_str()?),
        F::GetResource | F::Join | F::Sub | F::Base64 | F::Length | F::ToJsonString => Some(Kind::Text),
        F::Split | F::GetAzs | F::Cidr => Some(Kind::List),
        F::External if call.name == "Fn::ImportValue" => Some(Kind::Text),
        F::GetAttr if call.operands().get(1)?.as_str()?.starts_with("Outputs.") => {
            let resource = template.resources.get(call.operands()[0].as_str()?)?;
            super::nested_attribute::holds_stack(resource).then_some(Kind::Text)
        }
        F::GetAttr => kind_of_attribute(subject, call),
        F::Select => {
            let list = call.operands().get(1)?.as_call()?;
            let holds_text = list.function != F::FindInMap && kind_of_call(subject, list)? == Kind::List;
            holds_text.then_some(Kind::Text)
        }
        F::FindInMap => kind_in_mapping(template, call),
        _ => None,
    }
}

fn kind_of_attribute(subject: &Subject, call: &Call) -> Option<Kind> {
    let [resource, attribute] = call.operands() else { return None };
    let index = subject.stack.template.resources.get_index_of(resource.as_str()?)?;
    let facts = subject.aws_catalog.find(&subject.stack.resources[index].resolved_type)?;
    if facts.open_attributes {
        return None;
    }
    match facts.attributes.get(attribute.as_str()?)?.kind {
        catalog::Kind::Any | catalog::Kind::Map => None,
        catalog::Kind::List => Some(Kind::List),
        _ => Some(Kind::Text),
    }
}

fn kind_of_parameter(template: &Template, name: &str) -> Option<Kind> {
    let Some(parameter) = template.parameters.get(name) else {
        let is_list = template.pseudo_parameter(name)? == "AWS::NotificationARNs";
        return Some(if is_list { Kind::List } else { Kind::Text });
    };
    let type_name = &*parameter.type_name;
    if parameter.kind == ParameterType::List
        || type_name.contains("<List<")
        || type_name.contains("<CommaDelimitedList")
    {
        Some(Kind::List)
    } else if matches!(type_name, "String" | "Number") || type_name.starts_with("AWS::") {
        Some(Kind::Text)
    } else {
        None
    }
}

/// The kind that every row which the call may choose agrees on.
fn kind_in_mapping(template: &Template, call: &Call) -> Option<Kind> {
    let [name, row_key, key] = call.operands() else { return None };
    let mapping = template.mappings.get(name.as_str()?)?;
    let key = key.as_str()?;
    if let Some(row_key) = row_key.as_str() {
        return Kind::of_value(&mapping.get(row_key)?.get(key)?);
    }
    let rows = mapping.as_map().filter(|rows| rows.len() <= MOST_ENTRIES)?;
    let mut kinds = rows.values().filter_map(|row| row.get(key)).map(|value| Kind::of_value(&value));
    let first = kinds.next()?;
    if kinds.all(|kind| kind == first) { first } else { None }
}
