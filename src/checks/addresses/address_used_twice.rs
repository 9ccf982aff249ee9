//! Two ports with one fixed address.

use super::plan::{Id, Plan};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::HashMap;

pub static CODE: Code = Code {
    name: "address-used-twice",
    explanation: "Two ports or machines ask for the same fixed address in one network or subnet. \
Validation passes, and the second one fails to be created.

Only those in one template, or the members of one group, are compared.",
};

pub(super) fn check(plan: &Plan) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let mut users = HashMap::default();
    for address in &plan.addresses {
        let subnets_network = match &address.subnet {
            Some(Id::Resource(subnet)) => plan.subnets.get(subnet).and_then(|subnet| subnet.network.as_ref()),
            _ => None,
        };
        let Some(place) = address.network.as_ref().or(subnets_network).or(address.subnet.as_ref()) else { continue };
        let written = &address.written;
        let first = *users.entry((place, written.range)).or_insert(written);
        if first.resource == written.resource {
            continue;
        }
        let problem = if plan.stack.group.is_some() {
            Diagnostic::warning(
                &CODE,
                written.span,
                format!("Several members of the group have the address {}", written.text),
            )
        } else {
            let message = format!("{} is the address of `{}` already", written.text, plan.name(first.resource));
            Diagnostic::warning(&CODE, written.span, message).with_related(first.span, "It is used here first")
        };
        problems.push(problem.with_hint("Give each its own address, or leave it out to get a free one."));
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::CODE;
    use crate::checks::fixture::check;

    #[test]
    fn compares_only_within_one_network_and_among_what_exists() {
        check(
            &CODE,
            "parameters: {one: {type: string}, other: {type: string}}
resources:
  a: {type: OS::Neutron::Port, properties: {network: {get_param: one}, fixed_ips: [{ip_address: 10.0.0.5}]}}
  b: {type: OS::Neutron::Port, properties: {network: {get_param: other}, fixed_ips: [{ip_address: 10.0.0.5}]}}
  c: {type: OS::Nova::Server, properties: {networks: [{network: {get_param: one}, fixed_ip: «10.0.0.5»}]}}
  d:
    type: OS::Neutron::Port
    condition: {equals: [{get_param: other}, x]}
    properties: {network: {get_param: one}, fixed_ips: [{ip_address: 10.0.0.5}]}",
        );
    }

    #[test]
    fn compares_the_members_of_a_group() {
        let group = |definition: &str| {
            format!(
                "resources: {{g: {{type: OS::Heat::ResourceGroup, properties: {{count: 2, resource_def: {definition}}}}}}}"
            )
        };
        let port = "{type: OS::Neutron::Port, properties: {network: net, fixed_ips: [{ip_address: 10.0.0.1%index%}]}}";
        check(&CODE, &group(port));
        check(&CODE, &group(&port.replace("%index%", "").replace("OS::Neutron::Port", "«OS::Neutron::Port»")));
    }
}
