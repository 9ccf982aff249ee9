//! Custom constraints that Heat does not have.

use crate::catalog::format_names;
use crate::diagnostic::{Code, Diagnostic, Severity, closest};
use crate::template::{Rule, Template};

pub static CODE: Code = Code {
    name: "unknown-constraint",
    explanation: "Heat has no custom constraint of this name, so it refuses every value. \
        It is an error if the name is nearly one of Heat's, and otherwise a warning, since a cloud may add its own.",
};

/// The constraints that ask a service, by service.
const SERVICES: &[(&str, &str)] = &[
    ("barbican", "container secret"),
    ("blazar", "reservation"),
    ("cinder", "backup qos_specs snapshot volume vtype"),
    ("designate", "zone"),
    ("glance", "image"),
    ("ironic", "node portgroup"),
    ("keystone", "domain group project region role service user"),
    ("magnum", "cluster_template"),
    ("manila", "share_network share_snapshot share_type"),
    ("mistral", "workflow"),
    (
        "neutron",
        "address_scope flow_classifier lbaas.listener lbaas.loadbalancer lbaas.pool lbaas.provider network port \
        port_pair port_pair_group qos_policy router security_group segment subnet subnetpool taas.tap_flow taas.tap_service",
    ),
    ("nova", "flavor host keypair network server"),
    ("octavia", "availabilityzone availabilityzoneprofile flavor flavorprofile l7policy listener loadbalancer pool"),
    ("trove", "flavor"),
    ("zaqar", "queue"),
];

fn names() -> impl Iterator<Item = String> {
    let asking =
        SERVICES.iter().flat_map(|(service, kinds)| kinds.split(' ').map(move |kind| format!("{service}.{kind}")));
    asking.chain(format_names().chain(["test_constr"]).map(String::from))
}

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for constraint in template.parameters.values().flat_map(|parameter| &parameter.constraints) {
        let Rule::Custom(name) = &constraint.rule else { continue };
        if names().any(|known| known == **name) {
            continue;
        }
        let meant = closest(name, names());
        let severity = if meant.is_some() { Severity::Error } else { Severity::Warning };
        let hint =
            meant.map_or("Remove it, unless the cloud adds it.".into(), |meant| format!("Did you mean `{meant}`?"));
        let message = format!("Heat has no custom constraint `{name}`");
        problems.push(Diagnostic::new(severity, &CODE, constraint.span, message).with_hint(hint));
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::super::fixture::analyze;

    #[test]
    fn tells_a_slip_from_a_plug_in() {
        let severities = |name: &str| -> Vec<_> {
            let text = format!("parameters: {{p: {{type: string, constraints: [{{custom_constraint: {name}}}]}}}}");
            let problems = analyze(&[("t.yaml", &text)]).diagnostics;
            problems.iter().filter(|problem| problem.is(&super::CODE)).map(|problem| problem.severity.name()).collect()
        };
        assert_eq!(severities("nova.flavour"), ["error"]);
        assert_eq!(severities("acme.rack"), ["warning"]);
        assert!(severities("neutron.port_pair").is_empty() && severities("ip_addr").is_empty());
    }
}
