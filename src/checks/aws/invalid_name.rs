//! Names that AWS does not take as logical ids.

use crate::diagnostic::{Code, Diagnostic};
use crate::template::{Item, Template};

pub static CODE: Code = Code {
    name: "invalid-name",
    explanation: "In an AWS template, the name of a parameter, a resource or an output has only the letters A to Z, \
        in either case, and digits.",
};

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let named = |item: &Item| matches!(item, Item::Parameter(_) | Item::Resource(_) | Item::Output(_));
    let declarations = template.items().filter(named).filter(|item| !template.is_generated(*item));
    let declarations = declarations.map(|item| template.declaration(item));
    let problems = declarations.filter_map(|declaration| {
        let stray = declaration.name.chars().find(|character| !character.is_ascii_alphanumeric())?;
        let message = format!("AWS does not allow `{stray}` in the name `{}`", declaration.name);
        let hint = "Use only letters and digits. For a Heat template, choose the Heat dialect.";
        Some(Diagnostic::error(&CODE, declaration.name_span, message).with_hint(hint))
    });
    problems.collect()
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;
    use super::CODE;

    #[test]
    fn only_aws_minds() {
        check(
            &CODE,
            "AWSTemplateFormatVersion: 2010-09-09\nConditions: {is_on: true}\nResources: {«a-b»: {Type: T}, Ab1: {Type: T}}",
        );
        check(&CODE, "HeatTemplateFormatVersion: 2012-12-12\nResources: {a-b: {Type: T}}");
    }
}
