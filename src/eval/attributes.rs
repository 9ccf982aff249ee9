//! What `get_attr` and `get_resource` give before deployment: the values that flow out of resources.

use super::functions::{Budget, PathRules, select_path};
use super::properties::{VALUE_TYPE, typed_value};
use super::{Group, Nested, Stack};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::{CFN_STACK_TYPE, GroupKind, Release, Version};
use crate::source::{Span, Text};
use crate::template::Item;
use crate::value::{Shape, Value};

pub const NONE_TYPE: &str = "OS::Heat::None";
/// The output that a nested template may give as its own id.
const ID_OUTPUT: &str = "OS::stack_id";

/// An output or a member that a nested stack does not have.
pub(super) struct Missing {
    message: String,
    name: String,
    candidates: Vec<Text>,
}

impl Missing {
    pub fn diagnostic(&self, span: Span) -> Diagnostic {
        let problem = Diagnostic::error(&codes::NESTED_OUTPUT, span, &self.message);
        problem.with_hint("Declare it there, or read another.").suggesting(&self.name, &self.candidates)
    }
}

type Found = Result<Value, Missing>;

impl Stack {
    fn unknown_attribute(&self, resource: usize, selectors: &[Value]) -> Value {
        let mut label = self.title(Item::Resource(resource)).to_string();
        for selector in selectors {
            label.push('.');
            match selector.as_str().filter(|name| name.len() <= 80) {
                Some(name) => label.push_str(name),
                None => label.push_str(selector.preview(80).trim_matches('"')),
            }
        }
        Value::unknown(label)
    }

    pub(super) fn reference_id(&self, resource: usize) -> Value {
        let state = &self.resources[resource];
        let own_id = state
            .nested
            .stack()
            .and_then(|child| Some(&child.outputs[child.template.outputs.get_index_of(ID_OUTPUT)?].value));
        let shape =
            if own_id.is_some() || matches!(state.nested, Nested::Placeholder(_)) { Shape::Any } else { Shape::Text };
        let unknown = || Value::unknown_shaped(&format!("‹{}›", self.title(Item::Resource(resource))), shape);
        own_id.filter(|id| !id.is_unknown() || id.is_secret()).cloned().unwrap_or_else(unknown)
    }

    /// `selectors` is the attribute and the path into it; empty for all attributes.
    pub(super) fn attribute(&self, resource: usize, selectors: &[Value], budget: &Budget) -> Found {
        let state = &self.resources[resource];
        let key = selectors.first().map(Value::as_str);
        let path = selectors.get(1..).unwrap_or_default();
        let found = match (state.nested.stack(), key) {
            (_, Some(None | Some("show"))) => None,
            _ if !state.enabled.possible() || state.external => None,
            (Some(child), key) => match child.group {
                // The first version of the language applies the path to the whole list, not to each member.
                Some(group) if self.template.version == Version::Hot(Release::Icehouse) => {
                    let whole = key.flatten().map_or(Ok(None), |key| child.group_attribute(group, key, &[], budget))?;
                    whole.map(|whole| select_path(whole, path, PathRules::Attribute))
                }
                Some(group) => key.flatten().map_or(Ok(None), |key| child.group_attribute(group, key, path, budget))?,
                None => child.output(key.flatten(), path, &*state.resolved_type == CFN_STACK_TYPE, budget)?,
            },
            (None, Some(_)) if &*state.resolved_type == NONE_TYPE => Some(Value::NULL),
            (None, key) if &*state.resolved_type == VALUE_TYPE => {
                match (key.flatten(), typed_value(&state.properties).ok()) {
                    (Some("value"), Some(value)) => Some(select_path(value, path, PathRules::Attribute)),
                    (None, Some(value)) => Some(Value::map([("value".into(), value)])),
                    _ => None,
                }
            }
            _ => None,
        };
        // A label from inside the resource would mean little out here; text around the holes is worth keeping.
        let is_bare_hole = |value: &Value| {
            !value.is_secret() && value.as_unknown().is_some_and(|unknown| unknown.shape != Shape::Text)
        };
        Ok(found.filter(|value| !is_bare_hole(value)).unwrap_or_else(|| self.unknown_attribute(resource, selectors)))
    }

    /// This stack's output, as its holder reads it.
    fn output(
        &self,
        key: Option<&str>,
        path: &[Value],
        prefixed: bool,
        budget: &Budget,
    ) -> Result<Option<Value>, Missing> {
        let outputs = &self.template.outputs;
        let name = match key {
            None if prefixed => return Ok(None),
            None => {
                return Ok(Some(Value::map(
                    outputs.keys().cloned().zip(self.outputs.iter().map(|output| output.value.clone())),
                )));
            }
            Some(key) if !prefixed && key.starts_with("resource.") => return self.member_attribute(key, path, budget),
            Some(key) if prefixed => match key.strip_prefix("Outputs.") {
                Some(name) => name,
                None => return Ok(None),
            },
            Some(key) => key,
        };
        match outputs.get_index_of(name) {
            Some(index) => Ok(Some(select_path(self.outputs[index].value.clone(), path, PathRules::Attribute))),
            None if name == ID_OUTPUT || self.template.may_declare_output(name) => Ok(None),
            None => Err(Missing {
                message: format!("`{}` has no output `{name}`", self.template.file.path),
                name: name.into(),
                candidates: outputs.keys().cloned().collect(),
            }),
        }
    }

    /// `resource.NAME` and `resource.NAME.ATTRIBUTE`.
    fn member_attribute(&self, key: &str, path: &[Value], budget: &Budget) -> Result<Option<Value>, Missing> {
        let mut parts = key.splitn(3, '.').skip(1);
        let name = parts.next().unwrap_or_default();
        let selectors: Vec<Value> = parts.map(Value::from).chain(path.iter().cloned()).collect();
        // Heat takes a stack without resources for one that is not created yet, and gives null.
        let forgives_emptiness = match self.group {
            Some(group) => group.kind == GroupKind::Counted && !selectors.is_empty(),
            None => true,
        };
        if forgives_emptiness && self.resources.iter().all(|resource| !resource.enabled.possible()) {
            return Ok(Some(Value::NULL));
        }
        match self.template.resources.get_index_of(name).filter(|member| self.resources[*member].enabled.possible()) {
            Some(member) if selectors.is_empty() => Ok(Some(self.reference_id(member))),
            Some(member) => self.attribute(member, &selectors, budget).map(Some),
            None if self.group.is_some_and(|group| group.size > self.resources.len()) => Ok(None),
            None => Err(Missing {
                message: format!("The nested stack has no resource `{name}`"),
                name: name.into(),
                candidates: Vec::new(),
            }),
        }
    }

    fn group_attribute(
        &self,
        Group { kind, size }: Group,
        key: &str,
        path: &[Value],
        budget: &Budget,
    ) -> Result<Option<Value>, Missing> {
        let members = 0..self.resources.len();
        let named = |values: Vec<Value>| Value::map(self.template.resources.keys().cloned().zip(values));
        let ids = || members.clone().map(|member| self.reference_id(member)).collect::<Vec<_>>();
        let each = |selectors: &[Value]| {
            members.clone().map(|member| self.attribute(member, selectors, budget)).collect::<Result<Vec<_>, _>>()
        };
        let key_and_path = || [&[key.into()], path].concat();
        let found = match (kind, key) {
            (GroupKind::Counted | GroupKind::Chain | GroupKind::Scaling, _) if key.starts_with("resource.") => {
                return self.member_attribute(key, path, budget);
            }
            (GroupKind::Counted, "removed_rsrc_list") => return Ok(None),
            (GroupKind::Scaling, "current_size") => (size as i64).into(),
            _ if size > members.len() || budget.spend(64 * size).is_err() => return Ok(None),
            (GroupKind::Deployments(_), _) => {
                let is_plural = matches!(key, "deploy_stdouts" | "deploy_stderrs" | "deploy_status_codes");
                let singular = if is_plural { key.trim_end_matches('s') } else { key };
                select_path(named(each(&[singular.into()])?), path, PathRules::Attribute)
            }
            (GroupKind::Scaling, "refs") => ids().into(),
            (GroupKind::Scaling, "outputs_list") if !path.is_empty() => each(path)?.into(),
            // The members of a scaling group get random names.
            (GroupKind::Scaling, _) => return Ok(None),
            (_, "refs") => select_path(ids().into(), path, PathRules::Attribute),
            (GroupKind::Counted, "refs_map") => named(ids()),
            (_, "attributes") if path.is_empty() => {
                let message = "`attributes` of a group needs the name of the members' attribute after it".into();
                return Err(Missing { message, name: String::new(), candidates: Vec::new() });
            }
            (_, "attributes") => named(each(path)?),
            _ => each(&key_and_path())?.into(),
        };
        Ok(Some(found))
    }
}
