//! `%index%` in places where a group does not put the member's number.

use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::GroupKind;
use crate::eval::{NONE_TYPE, Nested, Origin, Stack};
use crate::template::{Item, ReferenceKind};
use crate::value::{Data, Value};

pub static CODE: Code = Code {
    name: "unreplaced-index",
    explanation: "`%index%` reaches a group's members as it is, so they all get the same text.

Only `OS::Heat::ResourceGroup` replaces it, and only in the values under `properties` of its `resource_def`. \
It is not replaced in keys, in `metadata`, in a nested template's own text or defaults, in `parameter_defaults`, \
or when `index_var` names another word.",
};

const INDEX: &str = "%index%";
const HINT: &str = "Only a ResourceGroup replaces it, and only in the values under `properties` of its `resource_def`. Pass it from there.";

/// Looks at the first member of a group.
pub(super) fn check(members: &Stack) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if !members.group.is_some_and(|group| matches!(group.kind, GroupKind::Counted | GroupKind::Scaling))
        || members.resources.is_empty()
    {
        return problems;
    }
    let Some(member) = members.resources[0].nested.stack() else {
        if keeps_index(members, 0) {
            let message = format!("`{INDEX}` is not replaced in these members");
            problems.push(Diagnostic::warning(&CODE, members.template.resources[0].type_span, message).with_hint(HINT));
        }
        return problems;
    };
    for (index, resource) in member.template.resources.values().enumerate() {
        if member.group.is_some() || !keeps_index(member, index) {
            continue;
        }
        let name = &resource.declaration;
        let message = format!("`{INDEX}` reaches `{}` unreplaced, the same in every member of the group", name.name);
        let problem = match written_value(member, index) {
            Some(span) => Diagnostic::warning(&CODE, span, message).with_related(name.name_span, "It is used here"),
            None => Diagnostic::warning(&CODE, name.name_span, message),
        };
        problems.push(problem.with_hint(HINT));
    }
    problems
}

/// A resource that holds a stack may hand the word on to a group of its own, and a value may be read by one.
fn keeps_index(stack: &Stack, resource: usize) -> bool {
    let state = &stack.resources[resource];
    let feeds_a_stack = || {
        stack.template.references.iter().any(|reference| {
            reference.kind == ReferenceKind::Attribute
                && reference.target == Some(Item::Resource(resource))
                && matches!(reference.site.owner, Item::Resource(user) if !matches!(stack.resources[user].nested, Nested::None))
        })
    };
    state.enabled.possible()
        && matches!(state.nested, Nested::None)
        && &*state.resolved_type != NONE_TYPE
        && (has_index(&state.properties) || has_index(&state.metadata))
        && !feeds_a_stack()
}

/// The default or the environment's value that brings the word to the resource.
fn written_value(stack: &Stack, resource: usize) -> Option<crate::source::Span> {
    let winners =
        stack.reads(resource).into_iter().filter_map(|parameter| stack.parameters[parameter].settings.first());
    winners
        .filter(|setting| setting.origin != Origin::Property && has_index(&setting.value))
        .find_map(|setting| setting.span)
}

fn has_index(value: &Value) -> bool {
    match value.data() {
        Data::Str(text) => text.contains(INDEX),
        Data::Unknown(unknown) => unknown.text.contains(INDEX),
        Data::List(items) => items.iter().any(has_index),
        Data::Map(entries) => entries.iter().any(|(key, item)| key.contains(INDEX) || has_index(item)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;
    use super::CODE;

    #[test]
    fn knows_where_a_group_replaces_it() {
        let group = |kind: &str, properties: &str| {
            format!("resources: {{g: {{type: 'OS::Heat::{kind}', properties: {properties}}}}}")
        };
        let member = "{type: «OS::Heat::Value», properties: {value: a-%index%}}";
        check(&CODE, &group("ResourceGroup", &format!("{{resource_def: {}}}", member.replace(['«', '»'], ""))));
        check(&CODE, &group("ResourceGroup", &format!("{{index_var: NUMBER, resource_def: {member}}}")));
        check(&CODE, &group("AutoScalingGroup", &format!("{{min_size: 1, max_size: 1, resource: {member}}}")));
        check(
            &CODE,
            &group("ResourceGroup", "{resource_def: {type: «OS::Heat::Value», properties: {value: {a-%index%: 1}}}}"),
        );
    }
}
