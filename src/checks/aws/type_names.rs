//! Types and attributes that AWS does not have.

use super::misspelling;
use super::reach::Reach;
use crate::catalog::{AwsCatalog, Kind, ResourceType};
use crate::checks::Subject;
use crate::checks::built_in::{unknown_attribute, unknown_type};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::aws::ACCOUNT_TYPES;
use crate::template::{Item, ReferenceKind, Resource, Template};

pub(super) fn check(subject: &Subject, reach: &mut Reach) -> Vec<Diagnostic> {
    let mut problems = check_attributes(subject, reach);
    for (index, resource) in subject.stack.template.resources.values().enumerate() {
        if let Some(problem) = check_type(resource, subject.aws_catalog) {
            problems.extend(reach.judge(problem, Item::Resource(index), &[]));
        }
    }
    problems
}

fn check_type(resource: &Resource, catalog: &AwsCatalog) -> Option<Diagnostic> {
    let name = &*resource.type_name;
    let is_own = name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("AWS:"));
    // A path is a nested template to Heat, which reads such templates too.
    let is_foreign = !is_own && (name.contains("::") || name.contains(['.', '/']));
    if is_foreign || name.ends_with("::MODULE") || resource.origin.is_some() {
        return None;
    }
    if catalog.find(name).is_some() || catalog.is_missing(name) {
        return None;
    }
    // Asking for the names also loads them for the completion of a type that has just been begun.
    let names = catalog.names()?;
    if name.is_empty() {
        return None;
    }
    let error = Diagnostic::error(&unknown_type::CODE, resource.type_span, format!("AWS has no type `{name}`"));
    let is_well_formed = name.starts_with("AWS::") && name.split("::").filter(|part| !part.is_empty()).count() == 3;
    let problem = misspelling::judge(error.clone(), name, names.filter(|own| own.len().abs_diff(name.len()) <= 2), "");
    if is_well_formed || problem.is_error() {
        return Some(problem);
    }
    Some(error.with_hint("A type's name has three parts, such as `AWS::S3::Bucket`."))
}

fn check_attributes(subject: &Subject, reach: &mut Reach) -> Vec<Diagnostic> {
    let stack = subject.stack;
    let mut problems = Vec::new();
    for (reference, state) in stack.template.references.iter().zip(&stack.references) {
        let (ReferenceKind::Attribute, Some(Item::Resource(target))) = (reference.kind, state.target) else { continue };
        let Some(facts) = subject.aws_catalog.find(&stack.resources[target].resolved_type) else { continue };
        let [written] = reference.selectors() else { continue };
        let value = stack.evaluate(written);
        let Some(name) = value.as_str() else { continue };
        if facts.open_attributes || facts.attributes.contains_key(name) || is_in_undescribed_map(facts, name) {
            continue;
        }
        let error = unknown_attribute::problem(facts, name, written.span);
        let mut problem =
            misspelling::judge(error, name, facts.offered_attributes().map(|(name, _)| name), &facts.name);
        if facts.properties.contains_key(name) {
            // Some older types give their properties too.
            problem.severity = Severity::Warning;
        }
        problems.extend(reach.judge(problem, reference.site.owner, &reference.site.guards));
    }
    problems
}

fn is_in_undescribed_map(facts: &ResourceType, name: &str) -> bool {
    let Some((outer, _)) = name.split_once('.') else { return false };
    let is_inside = |key: &str| key.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'));
    facts.attributes.get(outer).is_some_and(|outer| outer.kind == Kind::Any)
        && !facts.attributes.keys().any(|key| is_inside(key))
}

/// AWS lets anything pass between the brackets of `List<…>` and `AWS::SSM::Parameter::Value<…>`.
pub(super) fn check_parameters(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for entry in super::section(template, "Parameters") {
        let Some(written) = entry.value.get("Type") else { continue };
        let Some(name) = written.as_str() else { continue };
        if name.starts_with("AWS::")
            && !name.starts_with("AWS::SSM::Parameter::Value<")
            && !ACCOUNT_TYPES.contains(&name)
        {
            let error = Diagnostic::error(
                &codes::PARAMETER_DEFINITION,
                written.span,
                format!("`{name}` is not a parameter type"),
            );
            let hint = format!("Use `String`, or one of: {}.", ACCOUNT_TYPES.join(", "));
            problems.push(error.with_hint(hint).suggesting(name, ACCOUNT_TYPES));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed, with};
    use super::*;

    fn severity_of_type(name: &str) -> Severity {
        let text = format!("AWSTemplateFormatVersion: 2010-09-09\nResources:\n  R:\n    Type: «{name}»");
        check(&unknown_type::CODE, &text)[0].severity
    }

    #[test]
    fn a_slip_is_an_error_and_a_new_name_a_warning() {
        for name in
            ["AWS::SQS::Qeue", "AWS::DynamoDb::Table", "aws::s3::bucket", "AWS::S3:Bucket", "AWS::Bucket", "Bucket"]
        {
            assert_eq!(severity_of_type(name), Severity::Error, "{name}");
        }
        for name in ["AWS::SQS::Conveyor", "AWS::Teleport::Pad", "AWS::SQS::QueueV2"] {
            assert_eq!(severity_of_type(name), Severity::Warning, "{name}");
        }
    }

    #[test]
    fn leaves_the_types_of_others_alone() {
        let resources =
            "{A: {Type: 'Custom::Qeue'}, B: {Type: 'Acme::SQS::Qeue'}, C: {Type: 'AWS::SQS::Qeue::MODULE'}}";
        check(&unknown_type::CODE, &format!("AWSTemplateFormatVersion: 2010-09-09\nResources: {resources}"));
        let under_macro =
            "AWSTemplateFormatVersion: 2010-09-09\nTransform: Mine\nResources: {A: {Type: AWS::SQS::Qeue}}";
        check(&unknown_type::CODE, under_macro);
    }

    #[test]
    fn finds_the_attribute_that_was_meant() {
        let code = &unknown_attribute::CODE;
        for (written, meant) in [("Url", "QueueUrl"), ("QueueArn", "Arn"), ("ARN", "Arn")] {
            let text = with(&format!("Outputs: {{O: {{Value: !GetAtt Queue.«{written}»}}}}"));
            assert!(check(code, &text)[0].is_error());
            assert!(fixed(code, &text).contains(&format!("Queue.{meant}}}")));
        }
        assert!(!check(code, &with("Outputs: {O: {Value: !GetAtt Queue.«Colour»}}"))[0].is_error());
        check(code, &with("Outputs: {O: {Value: !Sub '${Queue.Arn} ${Queue.QueueName}'}}"));
    }

    #[test]
    fn knows_the_types_of_parameters() {
        let parameters = "Parameters:
  A: {Type: «AWS::EC2::Vpc::ID»}
  B: {Type: AWS::EC2::VPC::Id}
  C: {Type: 'AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>'}";
        assert!(!fixed(&codes::PARAMETER_DEFINITION, &with(parameters)).contains("Vpc::ID"));
    }
}
