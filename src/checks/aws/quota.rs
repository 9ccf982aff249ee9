//! AWS's quotas on a template, which no account can raise.

use super::{own_entries, section};
use crate::checks::cloud_limit::CODE;
use crate::diagnostic::Diagnostic;
use crate::eval::Stack;
use crate::source::Span;
use crate::template::Template;
use crate::value::Truth;
use crate::yaml::{Entry, Node};

/// Parameters, outputs, mappings, and the keys at each level of a mapping.
pub(super) const MOST_ENTRIES: usize = 200;
pub(super) const LONGEST_NAME: usize = 255;
const MOST_RESOURCES: usize = 500;
const TEMPLATE_BYTES: usize = 1_000_000;
const DESCRIPTION_BYTES: usize = 1024;
const PARAMETER_DESCRIPTION_CHARACTERS: usize = 4000;
const VALUE_BYTES: usize = 4096;
const SPLIT: &str = "Move parts of the template into nested stacks.";

pub(super) fn check_template(template: &Template) -> Vec<Diagnostic> {
    let tree = &template.tree;
    let mut problems = Vec::new();
    if let Some(first) = tree.entries().first() {
        let problem = past(first.key_span, "The template", template.file.text.len(), "bytes", TEMPLATE_BYTES);
        problems.extend(problem.map(|problem| problem.with_hint(SPLIT)));
    }
    for (name, most) in [("Parameters", MOST_ENTRIES), ("Resources", MOST_RESOURCES), ("Outputs", MOST_ENTRIES)] {
        let Some(written) = tree.entry(name) else { continue };
        problems.extend(too_many(written, &name.to_lowercase(), most).map(|problem| problem.with_hint(SPLIT)));
        for entry in own_entries(&written.value) {
            problems.extend(past(entry.key_span, "This name", entry.key.len(), "characters", LONGEST_NAME));
        }
    }
    for holder in section(template, "Outputs").map(|output| &output.value).chain([tree]) {
        if let Some((span, text)) = description(holder) {
            problems.extend(past(span, "This description", text.len(), "bytes", DESCRIPTION_BYTES));
        }
    }
    for (span, text) in section(template, "Parameters").filter_map(|parameter| description(&parameter.value)) {
        let length = text.chars().count();
        problems.extend(past(span, "This description", length, "characters", PARAMETER_DESCRIPTION_CHARACTERS));
    }
    problems
}

/// What SAM generates counts too. A resource that may be turned off is given the benefit of the doubt.
pub(super) fn check_generated(stack: &Stack) -> Option<Diagnostic> {
    stack.template.expansion.sam.as_ref()?;
    let written = stack.template.tree.entry("Resources")?;
    if too_many(written, "resources", MOST_RESOURCES).is_some() {
        return None;
    }
    let count = stack.resources.iter().filter(|state| state.enabled == Truth::True).count();
    let problem = past(written.key_span, "With what SAM generates, the stack", count, "resources", MOST_RESOURCES)?;
    Some(problem.with_hint(SPLIT))
}

pub(super) fn check_values(stack: &Stack) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (parameter, state) in stack.template.parameters.values().zip(&stack.parameters) {
        let Some(setting) = state.settings.first() else { continue };
        if setting.value.as_str().is_some_and(|text| text.len() > VALUE_BYTES) {
            let declaration = &parameter.declaration;
            let message =
                format!("The value of `{}` has more than the {VALUE_BYTES} bytes that AWS allows", declaration.name);
            let problem = Diagnostic::error(&CODE, declaration.name_span, message);
            problems.push(problem.with_hint("Pass it in several parameters, and join them."));
        }
    }
    problems
}

pub(super) fn too_many(map: &Entry<Node>, plural: &str, most: usize) -> Option<Diagnostic> {
    past(map.key_span, &format!("`{}`", map.key), own_entries(&map.value).count(), plural, most)
}

fn description(holder: &Node) -> Option<(Span, &str)> {
    let entry = holder.entry("Description")?;
    Some((entry.key_span, entry.value.as_str()?))
}

fn past(span: Span, subject: &str, count: usize, unit: &str, most: usize) -> Option<Diagnostic> {
    if count <= most {
        return None;
    }
    Some(Diagnostic::error(&CODE, span, format!("{subject} has {count} {unit}, and AWS allows {most}")))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, with};
    use super::CODE;

    /// The text is accepted at the quota, and refused at its marks just past it.
    #[track_caller]
    fn check_edge(most: usize, text: impl Fn(usize) -> String) {
        check(&CODE, &text(most).replace(['«', '»'], ""));
        assert!(check(&CODE, &text(most + 1))[0].is_error());
    }

    fn entries(count: usize, value: &str) -> String {
        (0..count).map(|index| format!("N{index}: {value}, ")).collect()
    }

    #[test]
    fn counts_entries() {
        check_edge(200, |count| with(&format!("«Parameters»: {{{}}}", entries(count, "{Type: String}"))));
        check_edge(200, |count| with(&format!("«Outputs»: {{{}}}", entries(count, "{Value: 1}"))));
        check_edge(200, |count| with(&format!("«Mappings»: {{{}}}", entries(count, "{a: {b: c}}"))));
        check_edge(200, |count| with(&format!("Mappings: {{«M»: {{{}}}}}", entries(count, "{b: c}"))));
        check_edge(500, |count| {
            format!("AWSTemplateFormatVersion: 2010-09-09\n«Resources»: {{{}}}", entries(count, "{Type: T}"))
        });
    }

    #[test]
    fn counts_what_sam_generates() {
        check_edge(250, |count| {
            let functions = entries(count, "{Type: AWS::Serverless::Function}");
            format!(
                "AWSTemplateFormatVersion: 2010-09-09\nTransform: AWS::Serverless-2016-10-31\n«Resources»: {{{functions}}}"
            )
        });
    }

    #[test]
    fn measures_text() {
        check_edge(512, |count| with(&format!("«Description»: {}", "é".repeat(count))));
        check_edge(255, |count| with(&format!("Outputs: {{«{}»: {{Value: 1}}}}", "A".repeat(count))));
        check_edge(4096, |count| {
            with(&format!("Parameters: {{«A»: {{Type: String, Default: {}}}}}", "a".repeat(count)))
        });
    }
}
