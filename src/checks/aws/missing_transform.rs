//! What exists only under one of AWS's transforms, in a template that does not ask for it.

use crate::checks::edits;
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::expand::{AWS_TRANSFORMS, LANGUAGE_EXTENSIONS, SAM, SECRETS_MANAGER};
use crate::source::Span;
use crate::template::Template;

pub static CODE: Code = Code {
    name: "missing-transform",
    explanation: "The template uses something that exists only under a transform, and does not name that transform.

| Used | `Transform` |
|---|---|
| `Fn::ForEach`, `Fn::Length`, `Fn::ToJsonString` | `AWS::LanguageExtensions` |
| An `AWS::Serverless::` type | `AWS::Serverless-2016-10-31` |
| A rotation schedule's `HostedRotationLambda` | `AWS::SecretsManager-2024-09-16` |",
};

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if !template.expansion.has_language_extensions()
        && let Some((name, span)) = template.first_extension
    {
        problems.push(needs(template, name, span, LANGUAGE_EXTENSIONS));
    }
    if !template.expansion.uses_sam()
        && let Some(resource) = template.resources.values().find(|one| one.type_name.starts_with("AWS::Serverless::"))
    {
        problems.push(needs(template, &resource.type_name, resource.type_span, SAM));
    }
    let schedules =
        template.resources.values().filter(|one| &*one.type_name == "AWS::SecretsManager::RotationSchedule");
    if !template.expansion.uses_secrets_manager()
        && let Some(hosted) =
            schedules.filter_map(|schedule| schedule.properties()?.entry("HostedRotationLambda")).next()
    {
        problems.push(needs(template, &hosted.key, hosted.key_span, SECRETS_MANAGER));
    }
    problems
}

fn needs(template: &Template, name: &str, span: Span, transform: &str) -> Diagnostic {
    let hint = if transform == LANGUAGE_EXTENSIONS {
        "Name it first under `Transform`."
    } else {
        "Name it under `Transform`."
    };
    let problem = Diagnostic::error(&CODE, span, format!("`{name}` needs the `{transform}` transform")).with_hint(hint);
    let file = &template.file;
    let Some(top) = template.tree.entries().first().map(|entry| entry.key_span) else { return problem };
    let in_block_style = !edits::is_json(file) && edits::indentation(file, top.start) == Some("");
    if !in_block_style || template.tree.get("Transform").is_some() {
        return problem;
    }
    let line = format!("Transform: {transform}{}", edits::line_break(file));
    problem.with_fix("Add the transform", Span { end: top.start, ..top }, line)
}

/// A misspelt transform would pass for someone's own macro, under which little is checked.
pub(super) fn check_spelling(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for written in template.tree.get("Transform").into_iter().flat_map(|section| section.one_or_many()) {
        let Some(name) = written.as_str() else { continue };
        if name.starts_with("AWS::") && !AWS_TRANSFORMS.contains(&name) && closest(name, AWS_TRANSFORMS).is_some() {
            let problem = Diagnostic::warning(&CODE, written.span, format!("`{name}` is not one of AWS's transforms"));
            problems.push(problem.suggesting(name, AWS_TRANSFORMS));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed, with};
    use super::CODE;

    const HEAD: &str = "AWSTemplateFormatVersion: 2010-09-09\n";

    #[test]
    fn adds_the_transform() {
        for (resource, transform) in [
            ("Type: T, Properties: {N: {«Fn::Length»: [1]}}", "AWS::LanguageExtensions"),
            ("Type: «AWS::Serverless::Function»", "AWS::Serverless-2016-10-31"),
            (
                "Type: AWS::SecretsManager::RotationSchedule, Properties: {«HostedRotationLambda»: {}}",
                "AWS::SecretsManager-2024-09-16",
            ),
        ] {
            let text = fixed(&CODE, &format!("{HEAD}Resources: {{A: {{{resource}}}}}"));
            assert!(text.starts_with(&format!("Transform: {transform}\nAWSTemplate")));
            check(&CODE, &text);
        }
    }

    #[test]
    fn sam_does_not_bring_loops_but_another_macro_may() {
        let text =
            |transform: &str| format!("{HEAD}Transform: {transform}\nResources: {{«Fn::ForEach::A»: [i, [], {{}}]}}");
        check(&CODE, &text("AWS::Serverless-2016-10-31"));
        check(&CODE, &text("Mine").replace(['«', '»'], ""));
    }

    #[test]
    fn corrects_a_misspelling() {
        assert!(fixed(&CODE, &with("Transform: «AWS::LanguageExtension»")).ends_with("AWS::LanguageExtensions"));
    }
}
