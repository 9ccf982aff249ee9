//! The names that outputs are exported under.

use super::call_form::first_late_call;
use super::invalid_output::CODE;
use super::quota::LONGEST_NAME;
use crate::diagnostic::Diagnostic;
use crate::dialect::Function;
use crate::dialect::aws::{SubPiece, sub_pieces};
use crate::eval::Stack;
use crate::source::HashMap;
use crate::template::{Expr, Template};
use crate::value::Truth;

pub(super) fn check_template(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for export in template.outputs.values().filter_map(|output| output.export.as_ref()) {
        let Some(name) = export.get("Name") else {
            let is_replaced = export.as_call().is_some_and(|call| call.name == "Fn::Transform");
            let is_chosen = export.as_call().is_some() && template.expansion.has_language_extensions();
            if !is_replaced && !is_chosen {
                let problem = Diagnostic::error(&CODE, export.span, "`Export` must be a map with `Name`");
                problems.push(problem.with_hint("Write `Export: {Name: ...}`."));
            }
            continue;
        };
        if let Some((span, source)) = first_late_call(name) {
            let problem = Diagnostic::error(&CODE, span, format!("An export's name cannot depend on {source}"));
            problems
                .push(problem.with_hint("Build it from parameters and pseudo parameters, such as `AWS::StackName`."));
        }
    }
    problems
}

pub(super) fn check_stack(stack: &Stack) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let mut exported = HashMap::default();
    for (output, state) in stack.template.outputs.values().zip(&stack.outputs) {
        let Some(written) = output.export.as_ref().and_then(|export| export.get("Name")) else { continue };
        let mut name = Name::default();
        if state.enabled != Truth::True || name.add(stack, written).is_none() {
            continue;
        }
        if let Some(fault) = name.fault() {
            let problem = Diagnostic::error(&CODE, written.span, format!("An export's name {fault}"));
            problems.push(problem.with_hint("Use letters, digits, colons and hyphens."));
        }
        if let Some(first) = exported.insert(name.whole, written.span) {
            let message = format!("Two outputs are exported as {}", stack.evaluate(written).preview(60));
            let problem = Diagnostic::error(&CODE, written.span, message);
            problems.push(problem.with_hint("Give each export its own name.").with_related(first, "The other one"));
        }
    }
    problems
}

/// A name as far as it is known. Two with the same `whole` are the same in every stack.
#[derive(Default)]
struct Name {
    /// With `${Parameter}` for each value that is not known.
    whole: String,
    /// Without those.
    known: String,
}

impl Name {
    /// `None` if the expression has a part that is neither known nor a parameter.
    fn add(&mut self, stack: &Stack, expr: &Expr) -> Option<()> {
        if let Some(text) = stack.evaluate(expr).as_str() {
            self.add_text(text);
            return Some(());
        }
        let call = expr.as_call().filter(|call| call.fault.is_none())?;
        match (call.function, call.operands()) {
            (Function::ParameterRef, [name]) => self.whole += &format!("${{{}}}", name.as_str()?),
            (Function::If, [condition, if_true, if_false]) => {
                self.add(stack, if stack.truth(condition).decided()? { if_true } else { if_false })?;
            }
            (Function::Sub, [text, variables]) => {
                for piece in sub_pieces(text.as_str()?) {
                    match piece {
                        SubPiece::Text(text) => self.add_text(text),
                        SubPiece::Variable(name) => self.add(stack, variables.get(name)?)?,
                    }
                    if self.whole.len() > 4 * LONGEST_NAME {
                        return None;
                    }
                }
            }
            (Function::Join, [delimiter, items]) => {
                for (index, item) in items.as_list()?.iter().enumerate() {
                    if index > 0 {
                        self.add_text(delimiter.as_str()?);
                    }
                    self.add(stack, item)?;
                    if self.whole.len() > 4 * LONGEST_NAME {
                        return None;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn add_text(&mut self, text: &str) {
        self.whole += text;
        self.known += text;
    }

    fn fault(&self) -> Option<String> {
        if self.whole.is_empty() {
            return Some("cannot be empty".into());
        }
        if self.known.len() > LONGEST_NAME {
            return Some(format!("cannot be longer than {LONGEST_NAME} characters"));
        }
        let is_allowed = |character: char| character.is_ascii_alphanumeric() || matches!(character, ':' | '-');
        let stray = self.known.chars().find(|character| !is_allowed(*character))?;
        Some(format!("cannot have `{stray}` in it"))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, with};
    use super::CODE;

    fn check_names(names: &[&str]) {
        let outputs =
            names.iter().enumerate().map(|(index, name)| format!("\n  O{index}: {{Value: 1, Export: {name}}}"));
        check(&CODE, &with(&format!("Outputs:{}", outputs.collect::<String>())));
    }

    #[test]
    fn names_differ_in_every_stack() {
        check_names(&["{Name: ab}", "{Name: «!Join ['', [a, b]]»}"]);
        check_names(&[
            "{Name: !Sub '${AWS::StackName}-a'}",
            "{Name: !Sub '${AWS::Region}-a'}",
            "{Name: «!Join ['-', [!Ref 'AWS::StackName', a]]»}",
            "{Name: !Select [0, !Split ['/', !Ref 'AWS::StackId']]}",
            "{Name: !Select [1, !Split ['/', !Ref 'AWS::StackId']]}",
        ]);
    }

    #[test]
    fn an_output_that_is_off_exports_nothing() {
        let outputs = "Outputs: {A: {Value: 1, Export: {Name: a}}, B: {Value: 1, Export: {Name: a}, Condition: Never}}";
        check(&CODE, &with(&format!("Conditions: {{Never: !Equals [1, 2]}}\n{outputs}")));
    }

    #[test]
    fn a_name_is_plain_and_known_early() {
        check_names(&[
            "«plain»",
            "{Name: «!Sub '${AWS::StackName}_a'»}",
            "{Name: !Sub '${«Queue.QueueName»}-url'}",
            "{Name: «!ImportValue» other}",
        ]);
    }
}
