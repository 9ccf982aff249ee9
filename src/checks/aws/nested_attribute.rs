//! A nested stack's output that is read without `Outputs.` before its name.

use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::CFN_STACK_TYPE;
use crate::template::{Item, ReferenceKind, Resource, Template};

/// What a nested stack tells of itself.
const OWN_ATTRIBUTES: &[&str] =
    &["StackId", "RootId", "ParentId", "ChangeSetId", "CreationTime", "LastUpdateTime", "StackStatus", "Outputs"];

pub(super) fn holds_stack(resource: &Resource) -> bool {
    matches!(&*resource.type_name, CFN_STACK_TYPE | "AWS::Serverless::Application")
}

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for reference in template.references.iter().filter(|reference| reference.kind == ReferenceKind::Attribute) {
        let Some(Item::Resource(index)) = reference.target else { continue };
        let resource = &template.resources[index];
        let Some(written) = reference.selectors().first() else { continue };
        let Some(attribute) = written.as_str() else { continue };
        if !holds_stack(resource) || attribute.starts_with("Outputs.") || OWN_ATTRIBUTES.contains(&attribute) {
            continue;
        }
        let meant = format!("Outputs.{}", attribute.rsplit('.').next().unwrap_or_default());
        let message = format!("The nested stack `{}` has no attribute `{attribute}`", resource.declaration.name);
        let mut problem = Diagnostic::error(&codes::NESTED_OUTPUT, written.span, message)
            .with_hint(format!("Its outputs are read as `{meant}`."));
        if template.file.slice(written.span) == attribute {
            problem = problem.with_fix(format!("Change to `{meant}`"), written.span, meant);
        }
        problems.push(problem);
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use crate::diagnostic::codes::NESTED_OUTPUT;

    #[test]
    fn adds_the_prefix() {
        let text = "AWSTemplateFormatVersion: 2010-09-09
Resources: {Child: {Type: AWS::CloudFormation::Stack}}
Outputs: {A: {Value: !GetAtt Child.StackId}, B: {Value: !GetAtt Child.«Arn»}}";
        let mended = fixed(&NESTED_OUTPUT, text);
        assert!(mended.ends_with("Child.Outputs.Arn}}"));
        check(&NESTED_OUTPUT, &mended);
    }
}
