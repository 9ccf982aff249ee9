//! Subnets whose range their VPC does not have.

use super::plan::{Id, Plan, listed};
use crate::diagnostic::{Code, Diagnostic};

pub static CODE: Code = Code {
    name: "subnet-outside-vpc",
    explanation: "A subnet's range does not lie within any block of its VPC, so AWS refuses to create it.

Only a VPC in the same template is looked at.",
};

pub(super) fn check(plan: &Plan) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for subnet in plan.subnets.values() {
        let (Some(Id::Resource(vpc)), Some(written)) = (&subnet.network, &subnet.range) else { continue };
        let Some(blocks) = plan.all_ranges(&plan.vpc_ranges, *vpc) else { continue };
        if written.is_certain && !blocks.iter().any(|block| block.range.contains(written.range)) {
            let message = format!("{} is outside `{}` ({})", written.text, plan.name(*vpc), listed(&blocks));
            let problem =
                Diagnostic::warning(&CODE, written.span, message).with_related(blocks[0].span, "The VPC's range");
            problems.push(
                problem.with_hint("Choose a range within the VPC's, or add a block with `AWS::EC2::VPCCidrBlock`."),
            );
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::CODE;
    use crate::checks::fixture::check;

    #[test]
    fn counts_every_block() {
        check(
            &CODE,
            "AWSTemplateFormatVersion: 2010-09-09
Resources:
  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
  More: {Type: AWS::EC2::VPCCidrBlock, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.1.0.0/16}}
  Six: {Type: AWS::EC2::VPCCidrBlock, Properties: {VpcId: !Ref Vpc, AmazonProvidedIpv6CidrBlock: true}}
  A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.1.4.0/24}}
  B: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: «10.2.0.0/24»}}
  C: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: «10.0.0.0/15»}}",
        );
    }
}
