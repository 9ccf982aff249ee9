//! `${Name}` in text that `Fn::Sub` never sees.

use crate::checks::edits;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Function;
use crate::dialect::aws::{SubPiece, sub_pieces};
use crate::source::Span;
use crate::template::{Expr, ExprKind, Item, Resource, Template};

pub static CODE: Code = Code {
    name: "missing-sub",
    explanation: "This text has `${...}` around the name of a parameter or a resource, but is not in `Fn::Sub`, \
        so AWS passes it on as it is written. Variables that a service fills in itself are spared: \
        those in `DefinitionSubstitutions`, in a `TemplateBody`, and the region and account in an API's definition.",
};

/// API Gateway fills these in when it imports a definition.
const API_VARIABLES: [&str; 3] = ["AWS::AccountId", "AWS::Partition", "AWS::Region"];

struct Finder<'t> {
    template: &'t Template,
    /// The names that the service behind the current property fills in.
    spared: Vec<&'t str>,
    problems: Vec<Diagnostic>,
}

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut finder = Finder { template, spared: Vec::new(), problems: Vec::new() };
    for item in template.items() {
        let resource = if let Item::Resource(index) = item { Some(&template.resources[index]) } else { None };
        for (_, expr) in template.fields(item) {
            finder.visit(expr, resource);
        }
    }
    finder.problems
}

impl<'t> Finder<'t> {
    fn visit(&mut self, expr: &'t Expr, resource: Option<&'t Resource>) {
        match &expr.kind {
            ExprKind::Literal => self.check_text(expr),
            ExprKind::List(items) => {
                for item in items.iter() {
                    self.visit(item, resource);
                }
            }
            ExprKind::Map(entries) => {
                for entry in entries.iter() {
                    // A template inside a template, and what a macro or a tool is given, have their own variables.
                    let is_foreign = entry.key.starts_with("Fn::") || super::is_directive(&entry.key);
                    if &*entry.key == "TemplateBody" || is_foreign {
                        continue;
                    }
                    let outer_names = self.spared.len();
                    self.spared.extend(resource.into_iter().flat_map(|resource| filled_in(resource, &entry.key)));
                    self.visit(&entry.value, resource);
                    self.spared.truncate(outer_names);
                }
            }
            ExprKind::Call(call) => match (call.function, call.operands()) {
                _ if call.name == "Fn::Transform" || call.fault.is_some() => {}
                (Function::Sub, [_, variables]) => {
                    for value in variables.children() {
                        self.visit(value, resource);
                    }
                }
                _ => self.visit(&call.arguments, resource),
            },
        }
    }

    fn check_text(&mut self, literal: &Expr) {
        // The source, because a dynamic reference's text is not known as a value.
        let source = self.template.file.slice(literal.span);
        if !source.contains("${") || literal.as_str().is_some_and(|text| !text.contains("${")) {
            return;
        }
        let mut variables = Vec::new();
        for piece in sub_pieces(source) {
            if let SubPiece::Variable(name) = piece {
                variables.push(name);
            }
        }
        let is_meant = |name: &str| self.is_declared(name) && !self.spared.contains(&name);
        let Some(name) = variables.iter().find(|name| is_meant(name)) else { return };
        let start = literal.span.start as usize + (name.as_ptr().addr() - source.as_ptr().addr());
        let span = Span::new(literal.span.file, start..start + name.len());
        let mut problem = Diagnostic::warning(&CODE, span, format!("`${{{name}}}` is not filled in outside `Fn::Sub`"))
            .with_hint("Put `Fn::Sub` around the text.");
        if variables.iter().all(|name| is_meant(name)) && self.can_take_tag(literal.span) {
            problem = problem.with_fix("Add `!Sub`", Span { end: literal.span.start, ..literal.span }, "!Sub ");
        }
        self.problems.push(problem);
    }

    fn is_declared(&self, name: &str) -> bool {
        let template = self.template;
        let resource = name.split_once('.').map_or(name, |(resource, _)| resource);
        template.parameters.contains_key(name)
            || template.pseudo_parameter(name).is_some()
            || template.resources.contains_key(resource)
    }

    /// JSON has no tags, and a YAML value cannot have two.
    fn can_take_tag(&self, span: Span) -> bool {
        let file = &self.template.file;
        !edits::is_json(file) && file.text[..span.start as usize].trim_end().ends_with([':', '-', ',', '['])
    }
}

/// The variables that a resource's service fills in under a property of this name.
fn filled_in<'t>(resource: &'t Resource, property: &str) -> Vec<&'t str> {
    match property {
        "Definition" | "DefinitionString" => {
            let given = resource.properties().and_then(|properties| properties.get("DefinitionSubstitutions"));
            given.map_or(&[][..], Expr::entries).iter().map(|entry| &*entry.key).collect()
        }
        "Body" | "DefinitionBody" if resource.type_name.ends_with("Api") => API_VARIABLES.to_vec(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed, property};
    use super::CODE;

    #[test]
    fn finds_declared_names_only() {
        for value in [
            "arn:${«AWS::Partition»}:${Queue.Arn}",
            "['${HOME} ${«Queue»}', '${aws:username}', '${!Text}']",
            "!Sub ['${Text} ${A}', {A: '${«Text»}'}]",
            "'{{resolve:ssm:/${«Text»}/a}}'",
            "{TemplateBody: '${Text}'}",
        ] {
            check(&CODE, &property(value));
        }
    }

    #[test]
    fn adds_the_tag_where_it_can_stand() {
        assert!(fixed(&CODE, &property("/queues/${«Text»}")).ends_with("Value: !Sub /queues/${Text}"));
        assert!(check(&CODE, &property("!Base64 a ${«Text»}"))[0].fixes.is_empty());
        assert!(check(&CODE, &property("echo ${«Text»} ${HOME}"))[0].fixes.is_empty());
    }

    #[test]
    fn spares_what_a_service_fills_in() {
        let text = "AWSTemplateFormatVersion: 2010-09-09
Resources:
  Api: {Type: AWS::ApiGateway::RestApi, Properties: {Body: {uri: '${AWS::Region}'}, Name: '${«AWS::Region»}'}}
  Flow:
    Type: AWS::StepFunctions::StateMachine
    Properties: {Definition: {A: '${Api}', B: '${«Flow»}'}, DefinitionSubstitutions: {Api: !Ref Api}}";
        check(&CODE, text);
    }
}
