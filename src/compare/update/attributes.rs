//! What flows out of a deployed resource: its id, and what each attribute is made from.

use super::marks::{select, unknown};
use super::{Deployed, Resource};
use crate::dialect::{CFN_STACK_TYPE, GroupKind};
use crate::environment::is_built_in;
use crate::eval::{NONE_TYPE, VALUE_TYPE};
use crate::value::Value;

impl Deployed {
    /// What `get_resource` gives.
    pub(super) fn reference(&self, index: usize) -> Value {
        let Some(resource) = &self.resources[index] else { return Value::NULL };
        let own_id = resource.inner.as_ref().and_then(|inner| inner.output("OS::stack_id"));
        own_id.unwrap_or(&resource.id).clone()
    }

    fn output(&self, name: &str) -> Option<&Value> {
        self.outputs.get(self.stack.template.outputs.get_index_of(name)?)
    }

    /// `selectors` is the attribute and the path into it; empty for all attributes.
    pub(super) fn attribute(&self, index: usize, selectors: &[Value]) -> Value {
        let Some(resource) = &self.resources[index] else { return Value::NULL };
        let type_name = &*self.stack.resources[index].resolved_type;
        if type_name == NONE_TYPE {
            return Value::NULL;
        }
        let key = selectors.first().and_then(Value::as_str);
        let path = selectors.get(1..).unwrap_or_default();
        let found = match (&resource.inner, key) {
            (Some(inner), Some(key)) => inner.nested_attribute(key, path, type_name),
            (Some(inner), None) if inner.stack.group.is_none() && selectors.is_empty() => {
                Some(Value::map(inner.stack.template.outputs.keys().cloned().zip(inner.outputs.iter().cloned())))
            }
            (None, Some(key)) if !self.stack.template.version.rules().has_plugins => {
                let special = super::aws::attribute(type_name, &resource.id, &resource.properties, key);
                Some(special.unwrap_or_else(|| resource.own_attribute(type_name, key)))
            }
            (None, Some(key)) => Some(select(&resource.own_attribute(type_name, key), path.iter().cloned())),
            _ => None,
        };
        found.unwrap_or_else(|| {
            let outputs = resource.inner.as_ref().map(|inner| inner.outputs.clone()).unwrap_or_default();
            unknown(&[resource.id.clone(), resource.properties.clone(), outputs.into(), selectors.to_vec().into()])
        })
    }

    /// An attribute of the resource that holds this stack.
    fn nested_attribute(&self, key: &str, path: &[Value], holder_type: &str) -> Option<Value> {
        if let Some(member) = key.strip_prefix("resource.") {
            let mut parts = member.splitn(2, '.');
            let member = self.index_of(parts.next()?)?;
            let selectors: Vec<Value> = parts.map(Value::from).chain(path.iter().cloned()).collect();
            return Some(if selectors.is_empty() {
                self.reference(member)
            } else {
                self.attribute(member, &selectors)
            });
        }
        let Some(group) = self.stack.group else {
            let name = if holder_type == CFN_STACK_TYPE { key.strip_prefix("Outputs.")? } else { key };
            return Some(select(self.output(name)?, path.iter().cloned()));
        };
        let members = 0..self.resources.len();
        let ids = || members.clone().map(|member| self.reference(member)).collect::<Vec<_>>();
        let each =
            |selectors: &[Value]| members.clone().map(|member| self.attribute(member, selectors)).collect::<Vec<_>>();
        let named = |values: Vec<Value>| Value::map(self.names.iter().cloned().zip(values));
        let key_and_path = [&[key.into()], path].concat();
        let value = match (group.kind, key) {
            (GroupKind::Counted, "removed_rsrc_list") => return None,
            (GroupKind::Deployments(_), _) => select(&named(each(&[key.into()])), path.iter().cloned()),
            (_, "refs") => select(&ids().into(), path.iter().cloned()),
            (_, "refs_map") => named(ids()),
            (_, "attributes" | "outputs") => named(each(path)),
            (_, "outputs_list") => each(path).into(),
            _ => each(&key_and_path).into(),
        };
        // The members that are not evaluated are taken to change as the first ones do.
        Some(if group.size > members.len() { unknown(&[value, (group.size as i64).into()]) } else { value })
    }
}

impl Resource {
    fn own_attribute(&self, type_name: &str, key: &str) -> Value {
        let property = |name: &str| select(&self.properties, [name.into()]);
        // `None` stands for all the properties.
        let reported = match (type_name, key) {
            (VALUE_TYPE, "value") => return property("value"),
            ("OS::Heat::SoftwareConfig" | "OS::Heat::StructuredConfig", "config") => return property("config"),
            ("OS::Heat::TestResource", "output") => {
                return self.properties.get("value").unwrap_or("test_string".into());
            }
            ("OS::Heat::RandomString", "value") => return self.id.clone(),
            ("OS::Nova::Server", "addresses" | "networks" | "first_address") => Some("networks"),
            ("OS::Neutron::Port", "subnets") => Some("fixed_ips"),
            _ if key == "show" || type_name.ends_with("Deployment") || !is_built_in(type_name) => None,
            // An update in place leaves an attribute alone, unless it reports the property of the same name.
            _ => Some(key),
        };
        let [relayed, made_from] = [&self.relayed, &self.properties].map(|all| select(all, reported.map(Value::from)));
        unknown(&[self.id.clone(), key.into(), relayed, made_from])
    }
}
