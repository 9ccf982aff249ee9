//! CloudFormation's language extensions in a template that does not ask for them.

use super::edits;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::template::{LANGUAGE_EXTENSIONS, Template, Version};

pub static CODE: Code = Code {
    name: "missing-transform",
    explanation: "`Fn::ForEach`, `Fn::Length` and `Fn::ToJsonString` exist only in a template with \
        `Transform: AWS::LanguageExtensions`.",
};

pub(super) fn check(template: &Template) -> Option<Diagnostic> {
    let is_declared = template.transforms.iter().any(|name| &**name == LANGUAGE_EXTENSIONS);
    if template.version != Version::Aws || is_declared || template.has_unknown_macro() {
        return None;
    }
    let (name, span) = template.first_extension?;
    let problem = Diagnostic::error(&CODE, span, format!("`{name}` needs the `{LANGUAGE_EXTENSIONS}` transform"))
        .with_hint("Name it first under `Transform`.");
    let (file, top) = (&template.file, template.tree.entries().first()?.key_span);
    let in_block_style = !edits::is_json(file) && edits::indentation(file, top.start) == Some("");
    Some(if in_block_style && template.tree.get("Transform").is_none() {
        let line = format!("Transform: {LANGUAGE_EXTENSIONS}{}", edits::line_break(file));
        problem.with_fix("Add the transform", Span { end: top.start, ..top }, line)
    } else {
        problem
    })
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    const HEAD: &str = "AWSTemplateFormatVersion: 2010-09-09\n";

    #[test]
    fn adds_the_transform() {
        let text =
            fixed(&CODE, &format!("{HEAD}Resources: {{A: {{Type: T, Properties: {{N: {{«Fn::Length»: [1]}}}}}}}}"));
        assert!(text.starts_with("Transform: AWS::LanguageExtensions\nAWSTemplate"));
        check(&CODE, &text);
    }

    #[test]
    fn sam_does_not_bring_it_but_another_macro_may() {
        let text =
            |transform: &str| format!("{HEAD}Transform: {transform}\nResources: {{«Fn::ForEach::A»: [i, [], {{}}]}}");
        check(&CODE, &text("AWS::Serverless-2016-10-31"));
        check(&CODE, &text("Mine").replace(['«', '»'], ""));
    }
}
