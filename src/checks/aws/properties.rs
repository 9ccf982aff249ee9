//! Walks a resource's properties beside their schema, on every branch.

use std::cell::LazyCell;

use super::kinds::{self, kind_of};
use super::reach::Reach;
use super::{misspelling, property_value};
use crate::catalog::{Kind, Property, ResourceType};
use crate::checks::built_in::{missing_property, unknown_property};
use crate::checks::{Subject, walk, witness};
use crate::diagnostic::{Diagnostic, Severity};
use crate::dialect::Function;
use crate::dialect::aws::NO_VALUE;
use crate::expand::{MACRO_CALL, SERVERLESS};
use crate::scenario::{Choice, Formula, Variable};
use crate::source::{HashSet, Named, Span, Text};
use crate::template::{Expr, ExprKind, Guard, Item};
use crate::value::{Data, Value};
use crate::yaml::{Entry, Node};

/// Those that no type is likely to gain as a property.
const RESOURCE_KEYS: [&str; 5] =
    ["DependsOn", "DeletionPolicy", "UpdateReplacePolicy", "UpdatePolicy", "CreationPolicy"];

struct Walk<'a, 's> {
    subject: &'a Subject<'s>,
    /// `None` inside a value that was evaluated with other values: the caller knows when its problems arise.
    reach: Option<&'a mut Reach<'s>>,
    facts: &'a ResourceType,
    owner: Item,
    guards: Vec<Guard>,
    /// Such as `Tags[0].Key`.
    path: String,
    problems: Vec<Diagnostic>,
}

pub(super) fn check<'s>(subject: &Subject<'s>, reach: &mut Reach<'s>) -> Vec<Diagnostic> {
    let template = &subject.stack.template;
    let mut problems = Vec::new();
    if template.is_outline {
        return problems;
    }
    let calls_macro = |entry: &&Entry<Node>| entry.value.get(MACRO_CALL).is_some();
    let rewritten: HashSet<Span> =
        super::section(template, "Resources").filter(calls_macro).map(|entry| entry.key_span).collect();
    for (index, resource) in template.resources.values().enumerate() {
        let Some(facts) = subject.aws_catalog.find(&resource.type_name) else { continue };
        // What SAM generates has only some of its properties here.
        if resource.origin.is_some() || rewritten.contains(&resource.declaration.name_span) {
            continue;
        }
        let mut walk = Walk::new(subject, Some(reach), facts, Item::Resource(index));
        match resource.properties() {
            Some(written) if !written.constant.as_ref().is_some_and(Value::is_null) => {
                walk.each_branch(written, &mut |walk, branch| {
                    if let Some(entries) = branch.as_map() {
                        walk.entries(&facts.properties, None, entries, resource.type_span);
                    }
                });
            }
            _ => walk.entries(&facts.properties, None, &[], resource.type_span),
        }
        problems.append(&mut walk.problems);
    }
    problems
}

impl<'a, 's> Walk<'a, 's> {
    fn new(subject: &'a Subject<'s>, reach: Option<&'a mut Reach<'s>>, facts: &'a ResourceType, owner: Item) -> Self {
        Self { subject, reach, facts, owner, guards: Vec::new(), path: String::new(), problems: Vec::new() }
    }

    fn report(&mut self, problem: Diagnostic) {
        match &mut self.reach {
            Some(reach) => self.problems.extend(reach.judge(problem, self.owner, &self.guards)),
            None => self.problems.push(problem),
        }
    }

    fn each_branch(&mut self, expr: &Expr, visit: &mut dyn FnMut(&mut Self, &Expr)) {
        let Some((Function::If, [condition, if_true, if_false])) =
            expr.as_call().map(|call| (call.function, call.operands()))
        else {
            return visit(self, expr);
        };
        for (branch, value) in [(true, if_true), (false, if_false)] {
            self.guards.push(Guard { condition: condition.clone(), branch });
            self.each_branch(value, visit);
            self.guards.pop();
        }
    }

    /// `holder` is `None` for the resource's own properties.
    fn entries(&mut self, schema: &Named<Property>, holder: Option<&Property>, entries: &[Entry<Expr>], span: Span) {
        // A macro, a loop or a packaging tool may make anything of the map.
        if entries.iter().any(|entry| entry.key.contains("::")) {
            return;
        }
        let is_open = holder.map_or(self.facts.open_properties, |holder| holder.is_open || schema.is_empty());
        // Expanding one of SAM's types adds properties, and moves others to what it generates.
        let is_sam = self.facts.name.starts_with(SERVERLESS);
        let file = &self.subject.stack.template.file;
        let is_absent = |name: &&str| entries.iter().all(|given| *given.key != **name);
        let absent = LazyCell::new(|| Vec::from_iter(schema.keys().map(|name| &**name).filter(is_absent)));
        let mut meant = Vec::new();
        let length = self.path.len();
        for entry in entries {
            if is_sam && file.slice(entry.key_span).trim_matches(['"', '\'']) != &*entry.key {
                continue;
            }
            let property = schema.get(&entry.key).or(holder.and_then(|holder| holder.values.as_deref()));
            if let Some(property) = property {
                // SAM takes shorthands that its schemas lack.
                if is_sam && matches!(property.kind, Kind::Any | Kind::List | Kind::Map) {
                    continue;
                }
                self.path.extend([if length == 0 { "" } else { "." }, &entry.key]);
                self.each_branch(&entry.value, &mut |walk, branch| {
                    if is_no_value(branch) && property.required && !is_sam {
                        let outer = &walk.path[..length];
                        walk.report(missing_property::problem(walk.facts, outer, &entry.key, property, branch.span));
                    }
                    walk.value(property, branch, entry.key_span);
                });
                self.path.truncate(length);
            } else if !is_open && !is_no_value(&entry.value) && !self.is_in_globals(entry.key_span) {
                let problem = self.unknown_key(schema, &absent, entry);
                if problem.is_error() {
                    meant.extend(problem.fixes.iter().flat_map(|fix| &fix.edits).map(|(_, name)| name.clone()));
                }
                self.report(problem);
            }
        }
        for (name, property) in schema.iter().filter(|(_, property)| property.required && !is_sam) {
            // One slip is one error.
            let is_misspelt = meant.iter().any(|meant| **meant == **name);
            if !is_misspelt && is_absent(&&**name) {
                self.report(missing_property::problem(self.facts, &self.path, name, property, span));
            }
        }
    }

    /// SAM's `Globals` take fewer keys than its types, and are checked by themselves.
    fn is_in_globals(&self, key: Span) -> bool {
        self.subject.stack.template.tree.get("Globals").is_some_and(|globals| globals.span.contains(key))
    }

    fn unknown_key(&self, schema: &Named<Property>, absent: &[&str], entry: &Entry<Expr>) -> Diagnostic {
        let error = unknown_property::problem(self.facts, &self.path, schema, &entry.key, entry.key_span);
        if self.path.is_empty() && self.facts.attributes.contains_key(&entry.key) {
            let warning = Diagnostic { severity: Severity::Warning, ..error };
            return warning.with_hint("It is an attribute: AWS sets it, and `Fn::GetAtt` reads it.");
        }
        if self.path.is_empty() && RESOURCE_KEYS.contains(&&*entry.key) {
            return error.with_hint("It belongs beside `Properties`, not under it.");
        }
        misspelling::judge(error, &entry.key, absent.iter().copied(), &self.facts.name)
    }

    /// `expr` is no `Fn::If`. `place` is where a problem with a whole list or map is shown.
    fn value(&mut self, property: &Property, expr: &Expr, place: Span) {
        match &expr.kind {
            ExprKind::Map(entries) if entries.iter().any(|entry| entry.key.contains("::")) => {}
            ExprKind::Map(entries) if matches!(property.kind, Kind::Map | Kind::Any) => {
                if !property.own_keys().is_empty() || property.values.is_some() {
                    self.entries(property.own_keys(), Some(property), entries, place);
                }
            }
            ExprKind::List(items) if matches!(property.kind, Kind::List | Kind::Any) => {
                let Some(item) = &property.item else { return };
                let length = self.path.len();
                for (index, written) in items.iter().enumerate() {
                    self.path.push_str(&format!("[{index}]"));
                    self.each_branch(written, &mut |walk, branch| walk.value(item, branch, branch.span));
                    self.path.truncate(length);
                }
            }
            ExprKind::Map(_) => self.report(property_value::wrong_kind(&self.path, property, kinds::Kind::Map, place)),
            ExprKind::List(_) => {
                self.report(property_value::wrong_kind(&self.path, property, kinds::Kind::List, place))
            }
            ExprKind::Literal => {
                let value = expr.constant.clone().unwrap_or_default();
                if let Some(problem) = property_value::check_scalar(&self.path, property, &value, expr.span) {
                    self.report(problem);
                }
            }
            ExprKind::Call(call) if call.fault.is_none() && !is_no_value(expr) => self.call(property, expr),
            ExprKind::Call(_) => {}
        }
    }

    fn call(&mut self, property: &Property, expr: &Expr) {
        let kind = kind_of(self.subject, expr);
        if let Some(kind) = kind
            && !property_value::takes(property, kind)
        {
            return self.report(property_value::wrong_kind(&self.path, property, kind, expr.span));
        }
        let scalar = property.item.as_deref().unwrap_or(property);
        let takes_any_text = matches!(scalar.kind, Kind::String | Kind::Any) && scalar.allowed.is_null();
        if takes_any_text && kind.is_some() {
            return;
        }
        let problems = self.problems_with(property, &self.subject.stack.evaluate(expr), expr.span);
        let is_reached = self.reach.as_ref().is_some_and(|reach| reach.is_met(self.owner, &self.guards));
        if is_reached && !problems.is_empty() {
            self.problems.extend(problems);
        } else if self.subject.is_first_instance && (!takes_any_text || !problems.is_empty()) {
            // The values that lead to a branch may also change what the call gives there.
            let Some(reach) = self.reach.take() else { return };
            let found = self.problem_with_other_values(reach, property, expr, !problems.is_empty());
            self.problems.extend(found);
            self.reach = Some(reach);
        }
    }

    fn problems_with(&self, property: &Property, value: &Value, span: Span) -> Vec<Diagnostic> {
        let mut walk = Walk::new(self.subject, None, self.facts, self.owner);
        walk.path.clone_from(&self.path);
        walk.value(property, &written_out(value, span), span);
        for problem in &mut walk.problems {
            // They would replace the call.
            problem.fixes.clear();
        }
        walk.problems
    }

    /// Tries each allowed value of each parameter that the call reads. `is_suspect` if the present ones would not do.
    fn problem_with_other_values(
        &self,
        reach: &mut Reach,
        property: &Property,
        expr: &Expr,
        is_suspect: bool,
    ) -> Option<Diagnostic> {
        let stack = self.subject.stack;
        let parameters = &stack.template.parameters;
        let mut read = Vec::new();
        walk::calls(expr, &mut |call| {
            if call.function == Function::ParameterRef {
                read.extend(call.arguments.as_str().and_then(|name| parameters.get_index_of(name)));
            }
        });
        read.sort_unstable();
        read.dedup();
        if !is_suspect && read.iter().all(|index| parameters[*index].allowed_values().is_none()) {
            return None;
        }
        let reached = reach.solver().reaching(self.owner, &self.guards);
        let key = (std::ptr::from_ref(property), expr.wording(), reached);
        if reach.sound_calls.contains(&key) {
            return None;
        }
        let solver = reach.solver();
        let mut choices = vec![Formula::TRUE];
        for parameter in &read {
            choices.extend(solver.each_value(*parameter));
        }
        let is_made_up = |choice: &Choice| {
            choice.invented && matches!(choice.variable, Variable::Parameter(index) if read.contains(&index))
        };
        for choice in choices {
            if !solver.can_go_on() {
                break;
            }
            let goal = solver.all(&[reached, choice]);
            let Some(found) = solver.solve(goal).witness() else { continue };
            if found.is_empty() || found.iter().any(is_made_up) {
                continue;
            }
            solver.probe.assume(&found);
            let (value, _) = solver.probe.evaluate(expr);
            if let Some(problem) =
                self.problems_with(property, &value, expr.span).into_iter().find(Diagnostic::is_error)
            {
                return Some(witness::attach(problem, stack, &found));
            }
        }
        reach.sound_calls.insert(key);
        None
    }
}

fn is_no_value(expr: &Expr) -> bool {
    expr.as_call()
        .is_some_and(|call| call.function == Function::ParameterRef && call.arguments.as_str() == Some(NO_VALUE))
}

/// A value as if it had been written at `span`.
fn written_out(value: &Value, span: Span) -> Expr {
    match value.data() {
        Data::List(items) => Expr::list(span, items.iter().map(|item| written_out(item, span)).collect()),
        Data::Map(entries) => {
            let entry =
                |(key, item): (&Text, _)| Entry { key: key.clone(), key_span: span, value: written_out(item, span) };
            Expr::map(span, entries.iter().map(entry).collect())
        }
        _ => Expr::literal(span, value.clone()),
    }
}

#[cfg(test)]
mod tests {
    use crate::checks::fixture::analyze;

    /// Each error and warning, as `severity: message`.
    fn problems(type_name: &str, properties: &str) -> Vec<String> {
        let text = format!(
            "AWSTemplateFormatVersion: 2010-09-09
Parameters:
  Text: {{Type: String}}
  Items: {{Type: CommaDelimitedList}}
  Tier: {{Type: String, Default: test, AllowedValues: [test, live]}}
  Secret: {{Type: String, NoEcho: true, Default: swordfish}}
Mappings:
  Tiers: {{test: {{Tracing: Active, Delay: 1, Wait: never}}, live: {{Tracing: Activ, Delay: long, Wait: 1}}}}
Conditions:
  Live: !Equals [!Ref Tier, live]
Resources:
  Zone: {{Type: AWS::Route53::HostedZone}}
  R:
    Type: AWS::{type_name}
    Properties: {properties}"
        );
        let found = analyze(&[("t.yaml", &text)]).diagnostics;
        let own = found.iter().filter(|problem| problem.code.name.ends_with("-property"));
        own.map(|problem| format!("{}: {}", problem.severity.name(), problem.message)).collect()
    }

    #[test]
    fn finds_faults_at_any_depth() {
        for (properties, expected) in [
            ("{QueuName: a}", "error: `AWS::SQS::Queue` has no property `QueuName`"),
            ("{Name: a}", "error: `AWS::SQS::Queue` has no property `Name`"),
            ("{DependsOn: Zone}", "error: `AWS::SQS::Queue` has no property `DependsOn`"),
            ("{Telepathy: true}", "warning: `AWS::SQS::Queue` has no property `Telepathy`"),
            ("{Tags: [{Key: a, value: b}]}", "error: `AWS::SQS::Queue` has no property `value` under `Tags[0]`"),
            ("{Tags: [{Key: a}]}", "error: `AWS::SQS::Queue` needs the property `Value` under `Tags[0]`"),
            ("{Tags: {a: b}}", "error: `Tags` must be a list, but is a map"),
            ("{DelaySeconds: soon}", "error: `DelaySeconds` must be an integer, but is \"soon\""),
            ("{FifoQueue: 1}", "error: `FifoQueue` must be true or false, but is 1"),
            ("{QueueName: !Ref Items}", "error: `QueueName` must be text, but is a list"),
            ("{QueueName: !GetAtt Zone.NameServers}", "error: `QueueName` must be text, but is a list"),
            ("{Tags: !Ref Text}", "error: `Tags` must be a list, but is text"),
        ] {
            assert_eq!(problems("SQS::Queue", properties), [expected]);
        }
        assert_eq!(
            problems("IAM::Role", "{}"),
            ["error: `AWS::IAM::Role` needs the property `AssumeRolePolicyDocument`"]
        );
    }

    #[test]
    fn accepts_what_aws_converts_and_what_cannot_be_told() {
        for properties in [
            "{QueueName: 5, DelaySeconds: '5', FifoQueue: 'True'}",
            "{DelaySeconds: !Ref Text, FifoQueue: '{{resolve:ssm:fifo}}', VisibilityTimeout: !Ref Secret}",
            "{Tags: [!If [Live, {Key: a, Value: b}, !Ref 'AWS::NoValue']], QueueName: !Ref 'AWS::NoValue'}",
            "{Tags: [{Key: a, 'Fn::Transform': {Name: 'AWS::Include'}}], RedrivePolicy: '{}'}",
            "{'Fn::Transform': {Name: Mine}, Copies: 3}",
            "{DelaySeconds: !If [Live, !FindInMap [Tiers, !Ref Tier, Wait], 0]}",
            "{Tags: {'Fn::Transform': {Name: 'AWS::Include'}}}",
        ] {
            assert_eq!(problems("SQS::Queue", properties), [""; 0], "{properties}");
        }
        assert_eq!(problems("Lambda::Function", "{Code: src/, Role: r}"), [""; 0]);
        assert_eq!(problems("CloudFormation::CustomResource", "{ServiceToken: t, Anything: [1]}"), [""; 0]);
    }

    #[test]
    fn a_long_list_of_choices_may_have_grown() {
        let severity = |property: &str| {
            let found = problems("Lambda::Function", &format!("{{Code: src/, Role: r, {property}}}"));
            found[0].split(':').next().unwrap().to_owned()
        };
        assert_eq!(severity("PackageType: Tarball"), "error");
        assert_eq!(severity("Runtime: pyhton3.12"), "error");
        assert_eq!(severity("Runtime: python3.99"), "warning");
    }

    #[test]
    fn names_the_values_that_bring_a_fault() {
        for (type_name, properties) in [
            ("SQS::Queue", "{DelaySeconds: !FindInMap [Tiers, !Ref Tier, Delay]}"),
            ("SQS::Queue", "{DelaySeconds: !If [Live, soon, 1]}"),
            ("IAM::Role", "{AssumeRolePolicyDocument: !If [Live, !Ref 'AWS::NoValue', {}]}"),
            ("Lambda::Function", "{Code: c, Role: r, TracingConfig: {Mode: !FindInMap [Tiers, !Ref Tier, Tracing]}}"),
        ] {
            let [found] = &problems(type_name, properties)[..] else { panic!("{properties}") };
            assert!(found.starts_with("warning") && found.ends_with("when `Tier` is \"live\""), "{found}");
        }
    }
}
