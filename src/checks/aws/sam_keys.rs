//! Keys that SAM refuses or misses, in the text as it is written: the expansion moves many of them elsewhere.

use super::{is_directive, misspelling, own_entries, section};
use crate::catalog::{AwsCatalog, Property, ResourceType};
use crate::checks::built_in::{missing_property, unknown_property};
use crate::diagnostic::{Diagnostic, Severity};
use crate::expand::{EventKeys, SERVERLESS, global_keys, global_sections};
use crate::source::{Named, Span};
use crate::template::Template;
use crate::yaml::{Entry, Node};

pub(super) fn check(template: &Template, catalog: &AwsCatalog) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if template.expansion.sam.is_none() || template.is_outline {
        return problems;
    }
    for shared in section(template, "Globals") {
        check_globals(shared, catalog, &mut problems);
    }
    for resource in section(template, "Resources").filter(|resource| !is_computed(&resource.value)) {
        let Some(written_type) = resource.value.get("Type") else { continue };
        let Some(type_name) = written_type.as_str().filter(|name| name.starts_with(SERVERLESS)) else { continue };
        let properties = resource.value.get("Properties");
        if properties.is_some_and(is_computed) {
            continue;
        }
        if let Some(events) = properties.and_then(|properties| properties.get("Events")) {
            own_entries(events).for_each(|event| check_event(event, &mut problems));
        }
        let Some(facts) = catalog.find(type_name) else { continue };
        let entries = properties.map_or(&[][..], Node::entries);
        check_settings(facts, entries, &mut problems);
        for (name, property) in facts.properties.iter().filter(|(_, property)| property.required) {
            if is_missing(name, entries) {
                problems.push(missing_property::problem(facts, "", name, property, written_type.span));
            }
        }
    }
    problems
}

/// Whether a function, a macro or a packaging tool decides what a map holds.
fn is_computed(map: &Node) -> bool {
    map.entries().iter().any(|entry| &*entry.key == "Ref" || entry.key.starts_with("Fn::") || is_directive(&entry.key))
}

/// A key that is only misspelt has its own problem.
fn is_missing(name: &str, entries: &[Entry<Node>]) -> bool {
    entries.iter().all(|entry| !misspelling::is_slip(&entry.key, name))
}

fn unknown(span: Span, message: String, hint: String) -> Diagnostic {
    Diagnostic::error(&unknown_property::CODE, span, message).with_hint(hint)
}

fn check_globals(shared: &Entry<Node>, catalog: &AwsCatalog, problems: &mut Vec<Diagnostic>) {
    let kind = &shared.key;
    let Some(keys) = global_keys(kind) else {
        let hint = format!("It has: {}.", Vec::from_iter(global_sections()).join(", "));
        let error = unknown(shared.key_span, format!("`Globals` has no section `{kind}`"), hint);
        return problems.push(misspelling::judge(error, kind, global_sections(), ""));
    };
    if is_computed(&shared.value) {
        return;
    }
    let facts = catalog.find(&[SERVERLESS, kind].join("::"));
    for entry in shared.value.entries().iter().filter(|entry| !keys.contains(&&*entry.key)) {
        let message = format!("`Globals` cannot give `{}` to every `{kind}`", entry.key);
        if facts.is_some_and(|facts| facts.properties.contains_key(&entry.key)) {
            problems.push(unknown(entry.key_span, message, "Write it in each resource that needs it.".into()));
        } else {
            let error = unknown(entry.key_span, message, format!("It takes: {}.", keys.join(", ")));
            problems.push(misspelling::judge(error, &entry.key, keys.iter().copied(), ""));
        }
    }
    // An implicit API inherits these too, and is written nowhere.
    if let Some(facts) = facts {
        check_settings(facts, shared.value.entries(), problems);
    }
}

fn check_event(event: &Entry<Node>, problems: &mut Vec<Diagnostic>) {
    let Some(keys) = event.value.get("Type").and_then(Node::as_str).and_then(EventKeys::of) else { return };
    let properties = event.value.get("Properties");
    if is_computed(&event.value) || properties.is_some_and(is_computed) {
        return;
    }
    let kind = keys.kind;
    let entries = properties.map_or(&[][..], Node::entries);
    for entry in entries.iter().filter(|entry| keys.all().all(|key| *key != *entry.key)) {
        let hint = format!("It takes: {}.", Vec::from_iter(keys.all()).join(", "));
        let error = unknown(entry.key_span, format!("This {kind} event has no property `{}`", entry.key), hint);
        problems.push(misspelling::judge(error, &entry.key, keys.all(), ""));
    }
    for name in keys.required().filter(|name| is_missing(name, entries)) {
        let message = format!("This {kind} event needs the property `{name}`");
        let error = Diagnostic::error(&missing_property::CODE, event.key_span, message);
        problems.push(error.with_hint(format!("Add `{name}` under the event's `Properties`.")));
    }
}

/// What stands inside a resource's properties, other than its events.
fn check_settings(facts: &ResourceType, entries: &[Entry<Node>], problems: &mut Vec<Diagnostic>) {
    for entry in entries.iter().filter(|entry| &*entry.key != "Events") {
        if let Some(property) = facts.properties.get(&entry.key) {
            check_inside(facts, &entry.key, property, &entry.value, problems);
        }
    }
}

/// SAM takes spellings that its schemas lack, and passes over some keys in silence. So only a slip is a warning.
fn check_inside(facts: &ResourceType, path: &str, property: &Property, value: &Node, problems: &mut Vec<Diagnostic>) {
    let schema = property.keys();
    for map in value.one_or_many().iter().filter(|map| !is_computed(map)) {
        for entry in map.entries() {
            if let Some(inner) = schema.get(&entry.key).or(property.values.as_deref()) {
                check_inside(facts, &format!("{path}.{}", entry.key), inner, &entry.value, problems);
            } else if let Some(meant) = meant_by(&entry.key, schema) {
                let error = unknown_property::problem(facts, path, schema, &entry.key, entry.key_span);
                problems.push(Diagnostic { severity: Severity::Warning, ..error.meaning(&entry.key, meant) });
            }
        }
    }
}

/// Some settings, such as a JWT's `issuer`, may be written in either case.
fn meant_by<'s>(key: &str, schema: &'s Named<Property>) -> Option<&'s str> {
    let meant = schema.keys().find(|name| misspelling::is_slip(key, name))?;
    if meant.eq_ignore_ascii_case(key) { None } else { Some(meant) }
}

#[cfg(test)]
mod tests {
    use crate::checks::fixture::analyze;

    fn problems(globals: &str, kind: &str, properties: &str) -> Vec<String> {
        let text = format!(
            "AWSTemplateFormatVersion: 2010-09-09\nTransform: AWS::Serverless-2016-10-31\nGlobals: {{{globals}}}
Resources: {{R: {{Type: AWS::Serverless::{kind}, Properties: {{{properties}}}}}}}"
        );
        let found = analyze(&[("t.yaml", &text)]).diagnostics;
        found.iter().map(|problem| format!("{}: {}", problem.severity.name(), problem.message)).collect()
    }

    #[test]
    fn an_event_takes_the_keys_of_its_type() {
        let event = |event: &str| problems("", "Function", &format!("Events: {{E: {{{event}}}}}"));
        assert_eq!(event("Type: SQS, Properties: {Queu: q}"), ["error: This SQS event has no property `Queu`"]);
        assert_eq!(
            event("Type: SNS, Properties: {Topic: t, BatchSize: 1}"),
            ["warning: This SNS event has no property `BatchSize`"]
        );
        assert_eq!(
            event("Type: DynamoDB, Properties: {Stream: s}"),
            ["error: This DynamoDB event needs the property `StartingPosition`"]
        );
        assert_eq!(event("Type: SQS, Properties: {Queue: q, BatchSize: 1}"), [""; 0]);
        assert_eq!(event("Type: SQS, Properties: {'Fn::Transform': {Name: 'AWS::Include'}}"), [""; 0]);
    }

    #[test]
    fn globals_hold_only_what_can_be_shared() {
        let globals = |globals: &str| problems(globals, "Function", "");
        assert_eq!(globals("Functions: {Timeout: 1}"), ["error: `Globals` has no section `Functions`"]);
        assert_eq!(globals("Function: {Timout: 1}"), ["error: `Globals` cannot give `Timout` to every `Function`"]);
        assert_eq!(globals("Function: {Role: r}"), ["error: `Globals` cannot give `Role` to every `Function`"]);
        assert_eq!(globals("Function: {Timeout: 1}, Api: {Cors: a}"), [""; 0]);
    }

    #[test]
    fn settings_are_checked_for_slips() {
        let slip = "warning: `AWS::Serverless::Function` has no property `Variable` under `Environment`";
        assert_eq!(problems("Function: {Environment: {Variable: {}}}", "Function", ""), [slip]);
        assert_eq!(problems("", "Api", ""), ["error: `AWS::Serverless::Api` needs the property `StageName`"]);
        let jwt = "Auth: {Authorizers: {A: {JwtConfiguration: {issuer: i, audience: [a]}}}}";
        assert_eq!(problems("", "HttpApi", jwt), [""; 0]);
    }
}
