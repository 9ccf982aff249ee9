//! A list where text belongs, and the other way round.

use super::kinds::{Kind, branches, kind_of};
use super::nested_attribute::holds_stack;
use super::reach::Reach;
use crate::checks::Subject;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Function;
use crate::source::{HashSet, Span};
use crate::template::{Call, Expr, Guard, Item};

pub static CODE: Code = Code {
    name: "wrong-type",
    explanation: "An AWS function, or a nested stack's `Parameters`, gets a list where it needs text, or text where it \
        needs a list. This follows from the declared types, so it holds whatever the values are. \
        `Fn::Join` makes text of a list, and `Fn::Split` makes a list of text.",
};

struct Finder<'a, 's> {
    subject: &'a Subject<'s>,
    reach: &'a mut Reach<'s>,
    owner: Item,
    problems: Vec<Diagnostic>,
}

pub(super) fn check<'s>(subject: &Subject<'s>, reach: &mut Reach<'s>, reported: &HashSet<Span>) -> Vec<Diagnostic> {
    let template = &subject.stack.template;
    let mut problems = Vec::new();
    // The functions of `Rules` take lists in places of their own.
    for owner in template.items().filter(|item| !matches!(item, Item::Assertion(_))) {
        let mut finder = Finder { subject, reach, owner, problems: Vec::new() };
        template.visit_calls(owner, &mut |cursor, _, call| {
            if call.fault.is_none() && !reported.contains(&call.name_span) {
                finder.check_call(call, &cursor.guards);
            }
        });
        finder.check_passed_parameters();
        finder.check_export_name();
        problems.append(&mut finder.problems);
    }
    problems
}

impl Finder<'_, '_> {
    fn check_call(&mut self, call: &Call, guards: &[Guard]) {
        use Function as F;
        let user = call.name;
        match (call.function, call.arguments.items()) {
            (F::Join, [_, list]) => {
                self.expect(Kind::List, list, user, guards);
                for branch in branches(list, guards) {
                    for item in branch.expr.items() {
                        self.expect(Kind::Text, item, user, &branch.guards);
                    }
                }
            }
            (F::Select, [index, list]) => {
                self.expect(Kind::Text, index, user, guards);
                self.expect(Kind::List, list, user, guards);
            }
            (F::Sub, [_, variables]) => {
                for value in variables.children() {
                    self.expect(Kind::Text, value, user, guards);
                }
            }
            (F::Split | F::Equals | F::Cidr | F::FindInMap, operands) => {
                // The fourth operand of `Fn::FindInMap` is a map of options.
                for operand in operands.iter().take(3) {
                    self.expect(Kind::Text, operand, user, guards);
                }
            }
            (F::Base64 | F::GetAzs, _) => self.expect(Kind::Text, &call.arguments, user, guards),
            (F::External, _) if user == "Fn::ImportValue" => self.expect(Kind::Text, &call.arguments, user, guards),
            (F::Length, _) => self.expect(Kind::List, &call.arguments, user, guards),
            _ => {}
        }
    }

    fn check_passed_parameters(&mut self) {
        let Item::Resource(index) = self.owner else { return };
        let resource = &self.subject.stack.template.resources[index];
        if !holds_stack(resource) {
            return;
        }
        let Some(passed) = resource.properties().and_then(|properties| properties.get("Parameters")) else { return };
        for branch in branches(passed, &[]) {
            for entry in branch.expr.entries().iter().filter(|entry| !entry.key.contains("::")) {
                self.expect(Kind::Text, &entry.value, "Parameters", &branch.guards);
            }
        }
    }

    fn check_export_name(&mut self) {
        if let Item::Output(index) = self.owner
            && let Some(export) = &self.subject.stack.template.outputs[index].export
            && let Some(name) = export.get("Name")
        {
            self.expect(Kind::Text, name, "Export", &[]);
        }
    }

    fn expect(&mut self, wanted: Kind, expr: &Expr, user: &str, guards: &[Guard]) {
        for branch in branches(expr, guards) {
            let Some(found) = kind_of(self.subject, branch.expr) else { continue };
            if found == wanted {
                continue;
            }
            let subject = match branch.expr.as_call() {
                Some(call) if call.name == "Ref" => format!("`{}`", call.arguments.as_str().unwrap_or_default()),
                _ => "this".into(),
            };
            let message = format!("`{user}` needs {} here, but {subject} is {}", wanted.name(), found.name());
            let error = Diagnostic::error(&CODE, branch.expr.span, message).with_hint(remedy(wanted, found));
            self.problems.extend(self.reach.judge(error, self.owner, &branch.guards));
        }
    }
}

pub(super) fn remedy(wanted: Kind, found: Kind) -> &'static str {
    match (wanted, found) {
        (Kind::Text, Kind::List) => "Make text of it with `Fn::Join`, or take one item with `Fn::Select`.",
        (Kind::Text, _) => "Write it as text, or use `Fn::ToJsonString`.",
        _ => "Put it in a list, or cut text into one with `Fn::Split`.",
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, property, with};
    use super::CODE;
    use crate::diagnostic::Severity;

    #[test]
    fn needs_no_values() {
        for value in [
            "!Join ['-', «!Ref Text»]",
            "!Join ['-', [a, «!Ref Stored»]]",
            "!Join ['-', [«!GetAZs ''»]]",
            "!Select [0, «!ImportValue names»]",
            "!Select [0, «!FindInMap [Regions, !Ref 'AWS::Region', Short]»]",
            "!Split [',', «!Ref Items»]",
            "!Sub 'a ${«Items»} ${«AWS::NotificationARNs»}'",
            "{Fn::Base64: «!Ref Items»}",
        ] {
            assert_eq!(check(&CODE, &property(value))[0].severity, Severity::Error, "{value}");
        }
    }

    #[test]
    fn accepts_what_fits_or_cannot_be_told() {
        for value in [
            "!Join ['-', !Ref Stored]",
            "!Join ['-', [1, !Select [0, !Ref Items], !Ref 'AWS::NoValue', !GetAtt Queue.Arn]]",
            "!Select [0, !GetAtt Queue.Names]",
            "!Select [0, !FindInMap [Regions, !Ref 'AWS::Region', Zones]]",
            "!Select [0, [!Ref Items]]",
        ] {
            check(&CODE, &property(value));
        }
    }

    #[test]
    fn a_branch_that_is_not_taken_gives_a_warning_with_values() {
        let found = check(&CODE, &property("!Join [',', !If [Live, «!Ref Text», !Ref Items]]"));
        assert_eq!((found[0].severity, &*found[0].witness[0].0), (Severity::Warning, "Tier"));
    }

    #[test]
    fn conditions_exports_and_nested_stacks_take_text() {
        let list = "Parameters: {Items: {Type: CommaDelimitedList, Default: a}}\n";
        check(&CODE, &with(&format!("{list}Conditions: {{Empty: !Equals [«!Ref Items», '']}}")));
        check(&CODE, &with(&format!("{list}Outputs: {{O: {{Value: a, Export: {{Name: «!Ref Items»}}}}}}")));
        let nested = "Resources: {A: {Type: AWS::CloudFormation::Stack, Properties: {Parameters: {In: «!Ref Items»}}}}";
        check(&CODE, &format!("AWSTemplateFormatVersion: 2010-09-09\n{list}{nested}"));
    }
}
