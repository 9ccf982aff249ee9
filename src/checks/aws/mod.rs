//! What AWS refuses in a CloudFormation template.

mod call_form;
mod dynamic_reference;
mod export_name;
mod hashed_name;
mod import_cycle;
mod invalid_mapping;
mod invalid_name;
mod invalid_output;
mod kinds;
mod mapping_key;
mod missing_export;
mod missing_sub;
mod missing_transform;
mod misspelling;
mod nested_attribute;
mod plain_text;
mod properties;
mod property_value;
mod quota;
mod reach;
mod rules;
mod sam_keys;
mod type_names;
mod unknown_function;
mod wrong_type;

use self::reach::Reach;
use super::{Subject, search_cut_short};
use crate::diagnostic::{Code, Diagnostic, Severity, codes};
use crate::dialect::Version;
use crate::source::{HashSet, Span};
use crate::stacks::{Joins, ROOT};
use crate::template::Template;
use crate::yaml::{Entry, Node};

pub(super) static CODES: &[&Code] = &[
    &dynamic_reference::CODE,
    &import_cycle::CODE,
    &invalid_mapping::CODE,
    &invalid_name::CODE,
    &invalid_output::CODE,
    &missing_export::CODE,
    &missing_sub::CODE,
    &missing_transform::CODE,
    &unknown_function::CODE,
    &wrong_type::CODE,
];

/// Someone's own macro may rewrite anything before AWS looks at it. AWS's transforms do only what is documented.
fn applies_to(template: &Template) -> bool {
    template.version == Version::Aws && !template.expansion.has_unknown_macro()
}

/// Whether a map with this one key is reported here, as a function that AWS does not have.
pub(super) fn refuses_function(template: &Template, key: &str) -> bool {
    unknown_function::is_unknown(key) && applies_to(template)
}

#[inline(never)]
pub(super) fn check_template(template: &Template) -> Vec<Diagnostic> {
    let mut problems = missing_transform::check_spelling(template);
    // A loop that met a limit leaves its placeholders in names, and any number of entries.
    let is_cut_short = template.diagnostics.iter().any(|problem| problem.is(&codes::LIMIT));
    if !applies_to(template) || is_cut_short {
        return problems;
    }
    problems.extend(call_form::check(template));
    problems.extend(dynamic_reference::check(template));
    problems.extend(export_name::check_template(template));
    problems.extend(hashed_name::check(template));
    problems.extend(invalid_mapping::check(template));
    problems.extend(invalid_name::check(template));
    problems.extend(missing_sub::check(template));
    problems.extend(missing_transform::check(template));
    problems.extend(nested_attribute::check(template));
    problems.extend(plain_text::check(template));
    problems.extend(quota::check_template(template));
    problems.extend(type_names::check_parameters(template));
    problems.extend(unknown_function::check(template));
    problems
}

/// `found` is what the other checks say of this stack. A call that is known to fail is not reported twice.
#[inline(never)]
pub(super) fn check_stack(subject: &Subject, found: &[Diagnostic]) -> Vec<Diagnostic> {
    let stack = subject.stack;
    let mut problems = rules::check(subject);
    problems.extend(quota::check_values(stack));
    if !applies_to(&stack.template) {
        return problems;
    }
    let reported: HashSet<Span> = stack.diagnostics.iter().chain(found).map(|problem| problem.span).collect();
    let mut reach = Reach::new(stack);
    problems.extend(export_name::check_stack(stack));
    problems.extend(quota::check_generated(stack));
    problems.extend(invalid_output::check(subject, &mut reach));
    problems.extend(mapping_key::check(stack, &mut reach, &reported));
    problems.extend(wrong_type::check(subject, &mut reach, &reported));
    problems.extend(type_names::check(subject, &mut reach));
    problems.extend(properties::check(subject, &mut reach));
    if subject.is_first_instance {
        problems.extend(sam_keys::check(&stack.template, subject.aws_catalog));
    }
    if reach.is_cut_short() && !found.iter().any(|problem| problem.is(&search_cut_short::CODE)) {
        problems.push(search_cut_short::note(&stack.template));
    }
    problems
}

/// The imports of the root and of the stacks nested in it, against the workspace's other templates.
pub(crate) fn check_imports(joins: &Joins) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if joins.members.len() < 2 {
        return problems;
    }
    for part in joins.members[ROOT].parts.iter().filter(|part| applies_to(&part.stack.template)) {
        for source in joins.sources(&part.stack).iter() {
            let found =
                missing_export::check(joins, &part.stack, source).into_iter().chain(import_cycle::check(joins, source));
            problems.extend(found.map(|problem| Diagnostic { stack_path: part.path.clone(), ..problem }));
        }
    }
    problems
}

/// What a macro has yet to rewrite may look like a wrong value.
pub fn excuse_under_macro(template: &Template, problems: &mut [Diagnostic]) {
    if !template.expansion.has_unknown_macro() {
        return;
    }
    for problem in problems {
        if problem.is_error() && (problem.is(&codes::FUNCTION_FAILED) || problem.is(&codes::NESTED_PROPERTY)) {
            problem.severity = Severity::Warning;
            problem.message += ", unless the macro changes that";
        }
    }
}

/// The entries of a map, without the one that calls a macro.
fn own_entries(node: &Node) -> impl Iterator<Item = &Entry<Node>> {
    node.entries().iter().filter(|entry| &*entry.key != "Fn::Transform")
}

fn section<'t>(template: &'t Template, name: &str) -> impl Iterator<Item = &'t Entry<Node>> + use<'t> {
    template.tree.get(name).into_iter().flat_map(own_entries)
}

/// Whether a key, such as `Rain::Env`, asks a packaging tool to put something in its place.
fn is_directive(key: &str) -> bool {
    let name = key.strip_prefix("Fn::").unwrap_or(key);
    name.contains("::") && !name.starts_with("Fn::") && !name.starts_with("AWS::")
}

/// Whether a macro or a packaging tool replaces this node before AWS reads it.
fn is_replaced(node: &Node) -> bool {
    matches!(node.entries(), [only] if &*only.key == "Fn::Transform" || is_directive(&only.key))
}

/// For messages: "a function", "a list", "a map".
fn kind_name(node: &Node) -> &'static str {
    match node.entries() {
        [only] if &*only.key == "Ref" || only.key.starts_with("Fn::") => "a function",
        _ if node.is_null() => "empty",
        _ => node.kind_name(),
    }
}

#[cfg(test)]
mod fixture {
    pub use crate::checks::fixture::{check, fixed};

    /// A template with one queue, and these sections.
    pub fn with(sections: &str) -> String {
        format!("AWSTemplateFormatVersion: 2010-09-09\nResources: {{Queue: {{Type: AWS::SQS::Queue}}}}\n{sections}")
    }

    /// A template with a few declarations, in which one property has this value.
    pub fn property(value: &str) -> String {
        format!(
            "AWSTemplateFormatVersion: 2010-09-09
Parameters:
  Text: {{Type: String}}
  Items: {{Type: CommaDelimitedList}}
  Stored: {{Type: 'AWS::SSM::Parameter::Value<List<String>>'}}
  Tier: {{Type: String, Default: test}}
Mappings:
  Regions: {{eu-west-1: {{Short: euw1, Zones: [a, b]}}, us-east-1: {{Short: use1, Zones: [c]}}}}
Conditions:
  Live: !Equals [!Ref Tier, live]
Resources:
  Queue: {{Type: AWS::SQS::Queue}}
  Holder:
    Type: Custom::Thing
    Properties:
      Value: {value}"
        )
    }
}
