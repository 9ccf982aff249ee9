//! `depends_on` entries that add nothing.

use super::edits;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{HashMap, Span};
use crate::template::{Field, Item, Reference, ReferenceKind, Template};

pub static CODE: Code = Code {
    name: "redundant-depends-on",
    explanation: "The resource already waits for this one, because it always refers to it, or lists it twice. \
        A reference on one branch of an `if` does not count, and neither does waiting through other resources.",
};

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let mut reasons: HashMap<Item, &Reference> = HashMap::default();
    for (index, resource) in template.resources.values().enumerate() {
        let Some(list) = resource.field(Field::DependsOn) else { continue };
        // SAM has written this list or a part of it, or hands it on to other resources.
        let is_handed_on = &*resource.type_name == "AWS::Serverless::GraphQLApi";
        if resource.origin.is_some() || is_handed_on || list.items().iter().any(|name| name.span.range().is_empty()) {
            continue;
        }
        let references = &template.references[template.references_from(Item::Resource(index))];
        let always = |used: &&Reference| {
            used.site.guards.is_empty() && matches!(used.site.field, Field::Properties | Field::Metadata)
        };
        reasons.clear();
        reasons.extend(references.iter().rev().filter(always).filter_map(|used| Some((used.target?, used))));
        for entry in references.iter().filter(|used| used.kind == ReferenceKind::DependsOn) {
            let Some(target) = entry.target else { continue };
            let reason = *reasons.entry(target).or_insert(entry);
            // An entry that an alias shares with other resources may be needed there.
            if std::ptr::eq(reason, entry) || !resource.declaration.span.contains(entry.name.span) {
                continue;
            }
            let holder = &resource.declaration.name;
            let name = &template.declaration(target).name;
            let message = match reason.kind {
                ReferenceKind::DependsOn => format!("`{holder}` lists `{name}` twice"),
                _ => format!("`{holder}` already waits for `{name}`, because it refers to it"),
            };
            let problem = Diagnostic::note(&CODE, entry.name.span, message).with_related(reason.name.span, "Here");
            let part = if list.items().len() == 1 { whole_key(template, index) } else { Some(entry.name.span) };
            let is_shared = template.file.slice(list.span).starts_with('&');
            problems.push(match part.and_then(|part| edits::removal(&template.file, part)) {
                Some(span) if !is_shared => problem.with_fix(format!("Remove `{name}` from the list"), span, ""),
                _ => problem,
            });
        }
    }
    problems
}

fn whole_key(template: &Template, resource: usize) -> Option<Span> {
    let word = |hot, cfn| template.version.word(hot, cfn);
    let name = &template.resources[resource].declaration.name;
    // A connector is written but is no resource, so later ones stand further down.
    let written = template.tree.get(word("resources", "Resources"))?.entries().get(resource..)?;
    let entry = written.iter().find(|entry| entry.key == *name)?;
    Some(entry.value.entry(word("depends_on", "DependsOn"))?.span())
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    const START: &str = "resources:\n  a: {type: T}\n  b: {type: T}\n  c:\n    type: T\n";

    #[test]
    fn removes_the_entry_or_the_whole_key() {
        let properties = "    properties: {x: {get_resource: a}}\n";
        for (before, after) in
            [("    depends_on: [«a», b]\n", "    depends_on: [b]\n"), ("    depends_on:\n    - «a»\n", "")]
        {
            assert_eq!(fixed(&CODE, &format!("{START}{before}{properties}")), format!("{START}{after}{properties}"));
        }
    }

    #[test]
    fn a_guarded_reference_is_no_reason() {
        check(
            &CODE,
            &format!(
                "{START}    depends_on: [a, b, «b»]\n    properties: {{x: {{if: [true, {{get_resource: a}}, 1]}}}}"
            ),
        );
    }
}
