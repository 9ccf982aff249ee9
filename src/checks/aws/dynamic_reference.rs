//! `{{resolve:...}}` that AWS cannot resolve.

use super::section;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::template::Template;
use crate::yaml::{Node, NodeKind};

pub static CODE: Code = Code {
    name: "dynamic-reference",
    explanation:
        "AWS cannot resolve this `{{resolve:...}}` reference. These are its forms, with optional parts in brackets:

    {{resolve:ssm:NAME[:VERSION]}}
    {{resolve:ssm-secure:NAME[:VERSION]}}
    {{resolve:secretsmanager:SECRET[:SecretString[:KEY[:STAGE[:VERSION]]]]}}",
};

const SERVICES: [&str; 3] = ["ssm", "ssm-secure", "secretsmanager"];
/// `arn:aws:secretsmanager:REGION:ACCOUNT:secret:NAME`.
const PARTS_OF_AN_ARN: usize = 7;

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if !template.file.text.contains("resolve") {
        return problems;
    }
    for (name, key) in [("Parameters", "Default"), ("Resources", "Properties"), ("Outputs", "Value")] {
        for value in section(template, name).filter_map(|entry| entry.value.get(key)) {
            visit(value, &mut problems);
        }
    }
    problems
}

fn visit(node: &Node, problems: &mut Vec<Diagnostic>) {
    match &node.kind {
        NodeKind::Scalar(value) => problems.extend(value.as_str().and_then(|text| check_text(text, node.span))),
        NodeKind::List(items) => {
            for item in items.iter() {
                visit(item, problems);
            }
        }
        NodeKind::Map(entries) => {
            for entry in entries.iter() {
                visit(&entry.value, problems);
            }
        }
    }
}

fn check_text(text: &str, span: Span) -> Option<Diagnostic> {
    for after_braces in text.split("{{").skip(1) {
        let Some(rest) = after_braces.trim_start_matches('{').strip_prefix("resolve:") else {
            let spaced = after_braces.trim_start().strip_prefix("resolve:");
            if spaced.is_some_and(|rest| SERVICES.iter().any(|service| rest.starts_with(service))) {
                let message = "With a space after `{{`, this reference is never resolved";
                return Some(Diagnostic::warning(&CODE, span, message).with_hint("Remove the space."));
            }
            continue;
        };
        if let Some(fault) = fault(rest) {
            let problem = Diagnostic::error(&CODE, span, format!("This dynamic reference {fault}"));
            return Some(problem.with_hint(
                "Write `{{resolve:ssm:NAME}}`, `{{resolve:ssm-secure:NAME}}` or `{{resolve:secretsmanager:SECRET:SecretString:KEY}}`.",
            ));
        }
    }
    None
}

/// `text` follows `{{resolve:`. `Fn::Sub` or `Fn::Join` may supply its later parts, which are then not judged.
fn fault(text: &str) -> Option<&'static str> {
    let written_out = text.split("${").next()?;
    let whole = written_out.split_once("}}").map(|(inside, _)| inside);
    let service = match whole {
        Some(inside) => inside.split(':').next()?,
        None => written_out.split_once(':')?.0,
    };
    if !SERVICES.contains(&service) {
        return Some("must name `ssm`, `ssm-secure` or `secretsmanager` after `resolve:`");
    }
    let parts: Vec<&str> = whole?.split(':').skip(1).collect();
    if parts.first().is_none_or(|name| name.is_empty()) {
        return Some("does not say what to look up");
    }
    if service == "secretsmanager" {
        let after_name = parts.get(if parts[0] == "arn" { PARTS_OF_AN_ARN } else { 1 }..)?;
        return match after_name {
            [field, ..] if !matches!(*field, "" | "SecretString") => {
                Some("needs `SecretString` after the secret's name")
            }
            [_, _, _, _, _, ..] => Some("has too many parts"),
            _ => None,
        };
    }
    match parts[..] {
        ["arn", ..] | [_] => None,
        [_, version] if version.bytes().all(|byte| byte.is_ascii_digit()) => None,
        _ => Some("can have only a version's number after the parameter's name"),
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, property};
    use super::CODE;

    #[test]
    fn refuses_other_forms() {
        for reference in ["sm:a", "ssm", "ssm:", "ssm:/a:latest", "secretsmanager:a:password", "SSM:${Text}"] {
            check(&CODE, &property(&format!("«'{{{{resolve:{reference}}}}}'»")));
        }
        check(&CODE, &property("«'{{ resolve:ssm:a }}'»"));
    }

    #[test]
    fn accepts_whole_references_and_their_pieces() {
        for value in [
            "'{{resolve:ssm:/a/b:3}} {{resolve:ssm-secure:a}}'",
            "'{{resolve:secretsmanager:a::key::}}'",
            "'{{resolve:secretsmanager:arn:aws:secretsmanager:eu-west-1:1:secret:a:SecretString:key}}'",
            "!Sub '{{resolve:ssm:/${AWS::Region}/a}}'",
            "!Join ['', ['{{resolve:secretsmanager:', !Ref Text, ':SecretString:key}}']]",
            "!Join [':', ['{{resolve:ssm', 'a}}']]",
        ] {
            check(&CODE, &property(value));
        }
    }
}
