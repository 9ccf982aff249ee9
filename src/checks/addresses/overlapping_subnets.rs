//! Subnets of one network or VPC that share addresses.

use super::plan::{Plan, Written};
use crate::diagnostic::{Code, Diagnostic};
use crate::sorting::Sorting;

pub static CODE: Code = Code {
    name: "overlapping-subnets",
    explanation: "Two subnets of one network or VPC share addresses. \
Validation passes, and the second one fails to be created.",
};

pub(super) fn check(plan: &Plan) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (_, subnets) in plan.subnet_ranges.iter().filter(|(network, _)| network.is_some()) {
        let mut subnets = Vec::from_iter(subnets.iter().flatten().filter(|subnet| subnet.is_certain));
        subnets.order_by_key(|subnet| (subnet.range.is_v6, subnet.range.first, std::cmp::Reverse(subnet.range.last)));
        // Two ranges overlap only if one holds the other.
        let mut widest: Option<&Written> = None;
        for subnet in subnets {
            match widest {
                Some(outer) if outer.range.contains(subnet.range) => problems.push(overlap(plan, outer, subnet)),
                _ => widest = Some(subnet),
            }
        }
    }
    problems
}

fn overlap(plan: &Plan, one: &Written, other: &Written) -> Diagnostic {
    let (first, second) = if one.resource < other.resource { (one, other) } else { (other, one) };
    let message = format!("{} overlaps `{}` ({})", second.text, plan.name(first.resource), first.text);
    let problem = Diagnostic::warning(&CODE, second.span, message).with_related(first.span, "The other range");
    problem.with_hint("Give each subnet a range of its own.")
}

#[cfg(test)]
mod tests {
    use super::CODE;
    use crate::checks::fixture::check;

    #[test]
    fn compares_the_subnets_of_one_network() {
        check(
            &CODE,
            "resources:
  one: {type: OS::Neutron::Net}
  other: {type: OS::Neutron::Net}
  a: {type: OS::Neutron::Subnet, properties: {network: {get_resource: one}, cidr: 10.0.1.0/24}}
  b: {type: OS::Neutron::Subnet, properties: {network: {get_resource: other}, cidr: 10.0.1.0/24}}
  c: {type: OS::Neutron::Subnet, properties: {network: {get_resource: one}, cidr: «10.0.0.0/23»}}
  d: {type: OS::Neutron::Subnet, properties: {network: {get_resource: one}, cidr: 10.0.2.0/24}}
  e: {type: OS::Neutron::Subnet, properties: {network: {get_resource: one}, cidr: '::/64'}}",
        );
    }
}
