//! A type that Heat has retired or is retiring.

use crate::catalog::{ResourceType, Status};
use crate::diagnostic::{Code, Diagnostic};
use crate::template::Resource;

pub static CODE: Code = Code {
    name: "retired-type",
    explanation: "The resource type is retired or deprecated. Many retired types, such as `OS::Neutron::LBaaS::*`, are \
        still accepted but create nothing, and all their attributes are null; those get a warning, the rest a note.",
};

/// Successors that Heat does not declare as substitutes, by the start of the old name.
const SUCCESSORS: [(&str, &str); 9] = [
    ("OS::Neutron::LBaaS::", "OS::Octavia::"),
    ("OS::Neutron::LoadBalancer", "OS::Octavia::LoadBalancer"),
    ("OS::Neutron::Pool", "OS::Octavia::Pool"),
    ("OS::Neutron::HealthMonitor", "OS::Octavia::HealthMonitor"),
    ("OS::Nova::FloatingIP", "OS::Neutron::FloatingIP"),
    ("OS::Designate::Domain", "OS::Designate::Zone"),
    ("OS::Designate::Record", "OS::Designate::RecordSet"),
    ("OS::Glance::Image", "OS::Glance::WebImage"),
    ("OS::Magnum::BayModel", "OS::Magnum::ClusterTemplate"),
];

pub(super) fn check(resource: &Resource, facts: &ResourceType) -> Option<Diagnostic> {
    let name = &facts.name;
    let span = resource.type_span;
    let problem = match facts.status {
        Status::Supported | Status::Unsupported => return None,
        _ if facts.creates_nothing => {
            Diagnostic::warning(&CODE, span, format!("`{name}` is retired, and today creates nothing"))
        }
        status => Diagnostic::note(&CODE, span, format!("`{name}` is {}, though it still works", status.name())),
    };
    let renamed = || SUCCESSORS.iter().find_map(|(old, new)| Some([*new, name.strip_prefix(old)?].concat()));
    Some(match facts.substitute.as_deref() {
        Some(substitute) if resource.type_name == *name => problem
            .with_hint(format!("Use `{substitute}`, which takes the same properties."))
            .with_fix(format!("Change to `{substitute}`"), span, substitute),
        substitute => match substitute.map(String::from).or_else(renamed) {
            Some(successor) => problem.with_hint(format!("Its successor is `{successor}`.")),
            None => problem.with_hint("Replace it, unless the template is for a cloud old enough to support it."),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::super::problems_of;
    use super::CODE;

    #[test]
    fn tells_types_that_do_nothing_from_those_that_still_work() {
        let resources =
            "a: {type: OS::Neutron::LBaaS::Pool}, b: {type: OS::Heat::SoftwareDeployments}, c: {type: OS::Heat::None}";
        assert_eq!(
            problems_of(&CODE, resources),
            [
                "warning: `OS::Neutron::LBaaS::Pool` is retired, and today creates nothing",
                "note: `OS::Heat::SoftwareDeployments` is retired, though it still works"
            ]
        );
    }
}
