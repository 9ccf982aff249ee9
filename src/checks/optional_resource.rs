//! References to resources that other values turn off.

use super::{Subject, witness};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::scenario::Solver;
use crate::template::{Item, ReferenceKind};
use crate::value::Truth;

pub static CODE: Code = Code {
    name: "optional-resource",
    explanation:
        "With other parameter values, this reference is evaluated while the resource that it names is turned off, \
        and the stack fails. Guard the reference with `if`, or give its holder the same condition.

```yaml
resources:
  disk: {type: OS::Cinder::Volume, condition: has_disk}
outputs:
  disk_id: {value: {get_resource: disk}}  # fails unless has_disk
```",
};

pub(super) fn check(subject: &Subject, solver: &mut Solver) -> Vec<Diagnostic> {
    let stack = subject.stack;
    let template = &subject.stack.template;
    let mut problems = Vec::new();
    for reference in &template.references {
        let Some(target @ Item::Resource(index)) = reference.target else { continue };
        let Some(condition) = template.resources[index].condition() else { continue };
        // Heat lets `depends_on` name a disabled resource.
        if reference.kind == ReferenceKind::DependsOn && template.version.dialect() == Dialect::Heat
            || reference.site.in_condition
        {
            continue;
        }
        let parts = [solver.reaching_site(&reference.site), solver.enabled(target, false)];
        let goal = solver.all(&parts);
        // With no change needed it is an error, which the evaluation reports.
        let Some(found) = solver.solve(goal).witness().filter(|found| !found.is_empty()) else { continue };
        solver.probe.assume(&found);
        if !solver.probe.reaches(&reference.site) || solver.probe.enabled(target) != Truth::False {
            continue;
        }
        let holder = &template.declaration(reference.site.owner).name;
        let name = &template.declaration(target).name;
        let guard = template.version.word("if", "Fn::If");
        let problem = Diagnostic::warning(
            &CODE,
            reference.name.span,
            format!("`{holder}` refers to `{name}`, which is turned off"),
        )
        .with_hint(format!("Guard the reference with `{guard}`, or give `{holder}` the same condition."))
        .with_related(condition.span, format!("The condition of `{name}`"))
        .caused_by(format!("{} in {}", template.file.slice(condition.span), template.file.path));
        problems.push(witness::attach(problem, stack, &found));
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::super::fixture::witnesses;
    use super::CODE;

    #[test]
    fn respects_related_conditions_guards_and_allowed_values() {
        let text = "parameters:
  tier: {type: string, default: gold, constraints: [allowed_values: [gold, silver, free]]}
conditions:
  gold: {equals: [{get_param: tier}, gold]}
  paid: {contains: [{get_param: tier}, [gold, silver]]}
  free: {equals: [{get_param: tier}, free]}
resources:
  disk: {type: T, condition: paid}
  backup: {type: T, condition: gold, properties: {of: {get_resource: disk}}}
  report: {type: T, condition: {not: free}, properties: {a: {get_resource: disk}, b: {get_resource: «backup»}}}
  always: {type: T, depends_on: disk, properties: {a: {if: [free, none, {get_attr: [disk, id]}]}}}";
        assert_eq!(witnesses(&CODE, text), ["tier is \"silver\""]);
    }

    #[test]
    fn knows_regions_partitions_and_rules() {
        let text = "AWSTemplateFormatVersion: '2010-09-09'
Parameters:
  Logs: {Type: String, Default: 'on', AllowedValues: ['on', 'off']}
  Audit: {Type: String, Default: 'on', AllowedValues: ['on', 'off']}
Rules:
  AuditNeedsLogs: {RuleCondition: !Equals [!Ref Audit, 'on'], Assertions: [Assert: !Equals [!Ref Logs, 'on']]}
Conditions:
  Logs: !Equals [!Ref Logs, 'on']
  Audit: !Equals [!Ref Audit, 'on']
  East: !Equals [!Ref 'AWS::Region', us-east-1]
  Public: !Equals [!Ref 'AWS::Partition', aws]
Resources:
  Bucket: {Type: A::B::C, Condition: Logs}
  Trail: {Type: A::B::C, Condition: Audit, DependsOn: Bucket}
  Cdn: {Type: A::B::C, Condition: Public}
  Key: {Type: A::B::C, Condition: East, DependsOn: Cdn}
  Site: {Type: A::B::C, DependsOn: «Cdn»}";
        assert_eq!(witnesses(&CODE, text), ["AWS::Region is \"cn-north-1\""]);
    }
}
