//! More than a cloud allows unless its operator has raised the limit.

use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::eval::Stack;
use crate::source::{HashMap, Span};
use crate::template::Template;

pub static CODE: Code = Code {
    name: "cloud-limit",
    explanation:
        "The template is larger than the cloud accepts. Heat's operator can raise each limit, so there it is a \
        warning. AWS's quotas are fixed, so there it is an error.

| Limit | Heat (its setting) | AWS |
|---|---|---|
| Bytes in a template | 524,288 (`max_template_size`) | 1,000,000 |
| Resources | 1,000 with those of nested stacks (`max_resources_per_stack`) | 500 in a template |
| Parameters, outputs, mappings, and keys at each level of a mapping | | 200 |
| Characters in a name | | 255 |
| Bytes in the description of a template or an output | | 1,024 |
| Characters in a parameter's description | | 4,000 |
| Bytes in a parameter's value | | 4,096 |",
};

pub(super) fn first_key(template: &Template, key: &str) -> Span {
    let entry = template.tree.entry(key).or(template.tree.entries().first());
    entry.map_or(template.tree.span, |entry| entry.key_span)
}

pub(super) fn check_size(template: &Template) -> Option<Diagnostic> {
    const MOST: usize = 1 << 19;
    let bytes = template.file.text.len();
    if bytes <= MOST || template.version.dialect() != Dialect::Heat {
        return None;
    }
    let message = format!("The template has {bytes} bytes, and a stock cloud accepts {MOST}");
    let problem = Diagnostic::warning(&CODE, first_key(template, template.version.key()), message);
    Some(problem.with_hint("Move parts of it into nested templates."))
}

pub(super) fn check_resources(root: &Stack) -> Option<Diagnostic> {
    const MOST: usize = 1000;
    let template = &root.template;
    let count = template.resources.len().max(created(root, &mut HashMap::default()));
    if count <= MOST || template.version.dialect() != Dialect::Heat {
        return None;
    }
    let message = format!("The stack has {count} resources, and a stock cloud allows {MOST}");
    Some(Diagnostic::warning(&CODE, first_key(template, template.version.word("resources", "Resources")), message))
}

/// With nested stacks. A group's members that were not evaluated are taken to be like those that were.
fn created(stack: &Stack, known: &mut HashMap<u64, usize>) -> usize {
    if let Some(count) = known.get(&stack.id) {
        return *count;
    }
    let enabled = stack.resources.iter().filter(|resource| resource.enabled.decided() == Some(true));
    let inside = enabled.map(|resource| resource.nested.stack().map_or(0, |child| created(child, known)));
    let count = inside.fold(0usize, |sum, inside| sum.saturating_add(inside).saturating_add(1));
    let count = stack.group.map_or(count, |group| (count / stack.resources.len().max(1)).saturating_mul(group.size));
    *known.entry(stack.id).or_insert(count)
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;
    use super::CODE;

    #[test]
    fn counts_the_members_of_groups() {
        let group = |count: usize| {
            format!(
                "{{g: {{type: OS::Heat::ResourceGroup, properties: {{count: {count}, resource_def: {{type: OS::Heat::None}}}}}}}}"
            )
        };
        check(&CODE, &format!("resources: {}", group(999)));
        assert_eq!(
            check(&CODE, &format!("«resources»: {}", group(1000)))[0].message,
            "The stack has 1001 resources, and a stock cloud allows 1000"
        );
    }

    #[test]
    fn counts_bytes() {
        let padded = |bytes: usize| format!("heat_template_version: rocky #{}", "x".repeat(bytes - 30));
        check(&CODE, &padded(524_288));
        check(&CODE, &padded(524_289).replace("heat_template_version", "«heat_template_version»"));
    }
}
