//! Fixed addresses that their subnet does not have.

use super::plan::{Id, Plan, listed};
use crate::diagnostic::{Code, Diagnostic};

pub static CODE: Code = Code {
    name: "address-outside-subnet",
    explanation: "A fixed address lies outside the range of its subnet or, where only a network is named, \
of each of that network's subnets. Validation passes, and the deployment fails.

Only subnets in the same template are looked at.",
};

pub(super) fn check(plan: &Plan) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for address in &plan.addresses {
        let ranges = match (&address.subnet, &address.network) {
            (Some(Id::Resource(subnet)), _) => {
                plan.subnets.get(subnet).and_then(|subnet| Some(vec![subnet.range.as_ref()?]))
            }
            (_, Some(Id::Resource(network))) if !address.names_subnet => plan.all_ranges(&plan.subnet_ranges, *network),
            _ => None,
        };
        let written = &address.written;
        let Some(ranges) = ranges.filter(|ranges| !ranges.iter().any(|subnet| subnet.range.contains(written.range)))
        else {
            continue;
        };
        let place = match ranges[..] {
            [only] => format!("`{}`", plan.name(only.resource)),
            _ => "its network's subnets".into(),
        };
        let message = format!("{} is outside {place} ({})", written.text, listed(&ranges));
        let problem =
            Diagnostic::warning(&CODE, written.span, message).with_related(ranges[0].span, "The subnet's range");
        problems.push(problem.with_hint("Choose an address in that range, or another subnet."));
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::CODE;
    use crate::checks::fixture::check;

    fn heat(port: &str, more: &str) {
        let text = format!(
            "parameters: {{range: {{type: string}}}}
resources:
  net: {{type: OS::Neutron::Net}}
  a: {{type: OS::Neutron::Subnet, properties: {{network: {{get_resource: net}}, cidr: 10.0.0.0/24}}}}
  b: {{type: OS::Neutron::Subnet, properties: {{network: {{get_resource: net}}, cidr: 10.0.1.0/24}}}}
  port: {{type: OS::Neutron::Port, properties: {{network: {{get_resource: net}}, fixed_ips: [{port}]}}}}
  {more}"
        );
        check(&CODE, &text);
    }

    #[test]
    fn compares_with_the_named_subnet_or_else_all_of_the_network() {
        heat("{subnet: {get_resource: a}, ip_address: «10.0.1.5»}", "");
        heat("{ip_address: 10.0.1.5}, {ip_address: «10.0.2.5»}", "");
    }

    #[test]
    fn is_silent_where_the_network_may_have_other_ranges() {
        let port = "{ip_address: 10.0.2.5}";
        heat(
            port,
            "c: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: {get_param: range}}}",
        );
        heat(port, "more: {type: subnets.yaml, properties: {network: {get_resource: net}}}");
        heat("{subnet: elsewhere, ip_address: 10.0.2.5}", "");
    }

    #[test]
    fn knows_instances() {
        let text = "AWSTemplateFormatVersion: 2010-09-09
Resources:
  Subnet: {Type: AWS::EC2::Subnet, Properties: {VpcId: vpc-1, CidrBlock: 10.0.0.0/24}}
  Host: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref Subnet, PrivateIpAddress: «10.1.0.9»}}";
        assert_eq!(check(&CODE, text)[0].message, "10.1.0.9 is outside `Subnet` (10.0.0.0/24)");
    }
}
