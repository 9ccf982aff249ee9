//! What the OpenStack client uploads: the files that a template's text names after `type` and `get_file`.

use super::{Origin, Stack};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::VERSION_KEYS;
use crate::dialect::{Function, GroupKind};
use crate::environment::is_template_path;
use crate::source::{FileId, Span, Text, is_url};
use crate::template::Expr;
use crate::value::{Shape, Value, python};
use crate::yaml::{self, Node};

/// What `get_file` gives. The client uploads a template as JSON, however it is written.
pub(super) fn contents(path: &str, file: &Value) -> Value {
    let uploaded = |file: &Value| file.as_text().map(|text| uploaded(path, text)).ok_or(());
    match file.revealed().as_text() {
        Some(text) if VERSION_KEYS.iter().any(|key| text.contains(key)) => file.compute(uploaded).unwrap_or_default(),
        _ => file.clone(),
    }
}

fn uploaded(path: &str, text: &Text) -> Value {
    match yaml::parse(FileId::default(), text.trim()).root {
        Some(tree) if VERSION_KEYS.iter().any(|key| tree.get(key).is_some()) => {
            if names_files(&tree) {
                // Each path becomes an address on the machine that runs the client.
                return Value::unknown_shaped(&format!("‹{path} as JSON›"), Shape::Text);
            }
            python::json(&tree.to_value()).into()
        }
        _ => text.clone().into(),
    }
}

fn names_files(node: &Node) -> bool {
    let is_path = |key: &str, text: &str| key == "get_file" || key == "type" && is_template_path(text);
    let mut entries = node.entries().iter();
    entries.any(|entry| entry.value.as_str().is_some_and(|text| is_path(&entry.key, text)) || names_files(&entry.value))
        || node.as_list().unwrap_or_default().iter().any(names_files)
}

/// The members of a group whose type is a path that the client does not see as one.
pub(super) fn check_members(holder: &Stack, index: usize, members: &Stack) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for member in members.template.resources.values() {
        let path = &member.type_name;
        if is_template_path(path) && !is_url(path) && hides_member_type(holder, index) {
            let hint = "It finds a path only where it is written out after `type:`. Map a type's name to the file under `resource_registry`, and use that name here.";
            problems.push(unsent(path, member.type_span).with_hint(hint));
        }
    }
    problems
}

pub(super) fn unsent(path: &Text, span: Span) -> Diagnostic {
    Diagnostic::error(&codes::UNSENT_FILE, span, format!("The client never uploads `{path}`, so Heat cannot find it"))
}

fn hides_member_type(holder: &Stack, index: usize) -> bool {
    let Some(kind) = GroupKind::of(&holder.resources[index].resolved_type) else { return false };
    let (Some(key), Some(properties)) =
        (kind.member_properties_path().first(), holder.template.resources[index].properties())
    else {
        return false;
    };
    if kind == GroupKind::Chain {
        return true;
    }
    let Some(definition) = properties.get(key) else { return false };
    match definition.get("type") {
        Some(written) => {
            written.as_call().is_some_and(|call| call.operands().last().and_then(Expr::as_str) != Some("type"))
        }
        None => comes_from_outside_templates(holder, definition),
    }
}

fn comes_from_outside_templates(holder: &Stack, definition: &Expr) -> bool {
    let origin = || {
        let call = definition.as_call().filter(|call| call.function == Function::GetParam)?;
        let parameter = holder.template.parameters.get_index_of(call.operands().first()?.as_str()?)?;
        Some(holder.parameters[parameter].settings.first()?.origin)
    };
    matches!(origin(), Some(Origin::User | Origin::EnvironmentParameters | Origin::EnvironmentDefaults))
}
