//! The problems with a name that does not lead anywhere.

use super::{ReferenceKind, Template};
use crate::diagnostic::{Diagnostic, codes};
use crate::source::Span;
use crate::value::Value;

impl Template {
    /// The error for a name that is not declared, with the likeliest cause as its hint.
    pub fn undeclared(&self, kind: ReferenceKind, name: &Value, span: Span) -> Diagnostic {
        let version = self.version;
        let parameters = self.parameters.keys().map(|name| &**name).chain(version.pseudo_parameters().iter().copied());
        let mut candidates: Box<dyn Iterator<Item = &str>> = Box::new(self.resources.keys().map(|name| &**name));
        let (code, noun, section) = match kind {
            ReferenceKind::Parameter if !version.is_hot() => {
                candidates = Box::new(parameters.chain(candidates));
                (&codes::UNDECLARED_PARAMETER, "parameter or resource", "Parameters` or `Resources")
            }
            ReferenceKind::Parameter => {
                candidates = Box::new(parameters);
                (&codes::UNDECLARED_PARAMETER, "parameter", "parameters")
            }
            ReferenceKind::Condition => {
                candidates = Box::new(self.conditions.keys().map(|name| &**name));
                (&codes::UNDECLARED_CONDITION, "condition", version.word("conditions", "Conditions"))
            }
            _ => (&codes::UNDECLARED_RESOURCE, "resource", version.word("resources", "Resources")),
        };
        let Some(text) = name.as_str() else {
            return Diagnostic::error(code, span, format!("{} is not the name of a {noun}", name.preview(60)))
                .with_hint("Write a declared name here.");
        };
        let problem = Diagnostic::error(code, span, format!("The {noun} `{text}` is not declared"));
        let before = self.file.text.get(..span.start as usize).unwrap_or_default();
        if kind != ReferenceKind::Condition
            && !self.resources.contains_key(text)
            && let Some(hint) = self.what_sam_generates(text)
        {
            return problem.with_hint(hint).suggesting(text, candidates);
        }
        match kind {
            ReferenceKind::Parameter if self.resources.contains_key(text) => problem.with_hint(format!(
                "It is a resource: {}.",
                version.word("use `get_resource` or `get_attr`", "a condition cannot read it")
            )),
            ReferenceKind::Resource if self.parameters.contains_key(text) => {
                problem.with_hint(format!("It is a parameter: use `{}`.", version.word("get_param", "Ref")))
            }
            _ if version.rules().reads_short_tags && before.ends_with("${") => {
                let mut problem = problem.suggesting(text, candidates);
                let advice = problem.hint.take().unwrap_or_else(|| format!("Declare it under `{section}`."));
                problem
                    .with_hint(format!("{advice} If it is meant for a shell or another program, write `${{!{text}}}`."))
                    .with_fix("Keep it as text", Span { end: span.start, ..span }, "!")
            }
            _ => problem.with_hint(format!("Declare it under `{section}`.")).suggesting(text, candidates),
        }
    }

    /// The error for a reference to a resource that its condition turns off.
    pub fn disabled(&self, resource: usize, span: Span) -> Diagnostic {
        let resource = &self.resources[resource];
        let message =
            format!("`{}` is turned off by its condition, so nothing can refer to it", resource.declaration.name);
        let hint = format!(
            "Guard the reference with `{}`, or give its holder the same condition.",
            self.version.word("if", "Fn::If")
        );
        let condition = resource.condition().map_or(resource.declaration.name_span, |condition| condition.span);
        Diagnostic::error(&codes::DISABLED_RESOURCE, span, message)
            .with_hint(hint)
            .with_related(condition, "This is false")
    }
}
