//! Defaults and descriptions, where AWS evaluates nothing; properties left empty; and the one section that it demands.

use super::{is_replaced, kind_name, section};
use crate::diagnostic::{Code, Diagnostic, codes};
use crate::template::Template;
use crate::yaml::Node;

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::from_iter(check_resources(template));
    problems.extend(demand_text(&codes::STRUCTURE, &template.tree, "Description"));
    for parameter in section(template, "Parameters") {
        for key in ["Default", "Description", "ConstraintDescription"] {
            problems.extend(demand_text(&codes::PARAMETER_DEFINITION, &parameter.value, key));
        }
        let allowed = parameter.value.get("AllowedValues").and_then(Node::as_list).unwrap_or_default();
        problems.extend(allowed.iter().find_map(|value| refuse(&codes::PARAMETER_DEFINITION, value, "AllowedValues")));
    }
    // A transform may leave a null out.
    if template.expansion.transforms.is_empty() {
        for properties in section(template, "Resources").filter_map(|resource| resource.value.get("Properties")) {
            refuse_nulls(properties, &mut problems);
        }
    }
    // The language extensions evaluate what they can before AWS looks.
    if !template.expansion.has_language_extensions() {
        for output in section(template, "Outputs") {
            problems.extend(demand_text(&codes::STRUCTURE, &output.value, "Description"));
        }
    }
    problems
}

fn refuse_nulls(map: &Node, problems: &mut Vec<Diagnostic>) {
    // What a function, a macro or a packaging tool is given is its own affair.
    for entry in map.entries().iter().filter(|entry| &*entry.key != "Ref" && !entry.key.contains("::")) {
        if entry.value.is_null() {
            let message = format!("`{}` is empty, and AWS allows no null in a template", entry.key);
            let problem = Diagnostic::error(&codes::STRUCTURE, entry.key_span, message);
            problems.push(problem.with_hint("Give it a value, or remove it."));
        }
        for inner in entry.value.one_or_many() {
            refuse_nulls(inner, problems);
        }
    }
}

fn demand_text(code: &'static Code, holder: &Node, key: &str) -> Option<Diagnostic> {
    refuse(code, holder.get(key)?, key)
}

fn refuse(code: &'static Code, node: &Node, key: &str) -> Option<Diagnostic> {
    if node.scalar().is_some() || is_replaced(node) {
        return None;
    }
    let hint = if node.as_list().is_some() {
        "Write a list as one text, with commas between its items."
    } else {
        "Write the text out. AWS evaluates no function here."
    };
    let message = format!("`{key}` takes plain text, but this is {}", kind_name(node));
    Some(Diagnostic::error(code, node.span, message).with_hint(hint))
}

fn check_resources(template: &Template) -> Option<Diagnostic> {
    let written = template.tree.entry("Resources");
    let has_loops = matches!(template.first_extension, Some(("Fn::ForEach", _)));
    if written.is_some_and(|section| !section.value.is_empty())
        || has_loops
        || template.expansion.includes_into("Resources")
    {
        return None;
    }
    let span = written.or(template.tree.entries().first())?.key_span;
    let problem = Diagnostic::error(&codes::STRUCTURE, span, "The template has no resources");
    Some(problem.with_hint("AWS needs at least one under `Resources`."))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, with};
    use crate::diagnostic::codes::{PARAMETER_DEFINITION, STRUCTURE};

    #[test]
    fn nothing_is_evaluated_in_defaults_and_descriptions() {
        let parameters = "Parameters:
  A: {Type: String, Default: «!Sub a», AllowedValues: [«!Ref B»]}
  B: {Type: CommaDelimitedList, Default: «[a, b]»}
  C: {Type: Number, Default: 1}";
        check(&PARAMETER_DEFINITION, &with(parameters));
        check(&STRUCTURE, &with("Description: «!Sub a»\nOutputs: {O: {Value: 1, Description: «[a]»}}"));
    }

    #[test]
    fn a_template_has_a_resource() {
        check(&STRUCTURE, "AWSTemplateFormatVersion: 2010-09-09\n«Resources»: {}");
        check(&STRUCTURE, "«AWSTemplateFormatVersion»: 2010-09-09");
        check(&STRUCTURE, "AWSTemplateFormatVersion: 2010-09-09\nTransform: {Name: AWS::Include}");
    }

    #[test]
    fn no_property_is_null() {
        let text = "AWSTemplateFormatVersion: 2010-09-09
Resources: {A: {Type: T, Properties: {«Name»: , Tags: [{Key: a, «Value»: null}], Zones: {Fn::GetAZs: ''}}}}";
        check(&STRUCTURE, text);
    }
}
