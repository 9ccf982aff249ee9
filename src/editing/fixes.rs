//! Quick fixes: those that problems carry, and declaring what is missing.

use super::Caret;
use crate::checks::{edits, ignore};
use crate::diagnostic::{Diagnostic, Fix};
use crate::template::{Reference, ReferenceKind, Template};

impl Caret<'_> {
    /// For the problems under the caret or, if there are none, on its line.
    pub fn fixes(&self) -> Vec<Fix> {
        let line = self.file.position(self.offset).line;
        let on_line = |problem: &&Diagnostic| {
            problem.span.file == self.file.id && self.file.position(problem.span.start).line == line
        };
        let all = &self.analysis.diagnostics;
        let mut problems: Vec<&Diagnostic> = all.iter().filter(|problem| self.touches(problem.span)).collect();
        if problems.is_empty() {
            problems.extend(all.iter().filter(on_line));
        }
        let mut fixes = Vec::new();
        for problem in &problems {
            fixes.extend(problem.fixes.iter().cloned());
            if let Some(stack) = &self.stack {
                let blamed = |reference: &&Reference| reference.name.span == problem.span;
                let references = stack.template.references.iter().filter(blamed);
                fixes.extend(references.filter_map(|reference| declare(&stack.template, reference)).take(1));
            }
        }
        fixes.extend(problems.iter().filter_map(|problem| ignore::comment_fix(&self.file, problem)));
        fixes.dedup();
        fixes
    }
}

fn declare(template: &Template, reference: &Reference) -> Option<Fix> {
    let (Some(name), None) = (reference.name.as_str(), reference.target) else { return None };
    let version = template.version;
    let (kind, section, definition) = match reference.kind {
        ReferenceKind::Parameter if !name.contains("::") => {
            let plain = version.word("type: string", "Type: String");
            let definition = if reference.selectors().is_empty() { plain } else { "type: json" };
            ("parameter", version.word("parameters", "Parameters"), definition)
        }
        ReferenceKind::Condition => (
            "condition",
            version.word("conditions", "Conditions"),
            version.word("equals: [a, b]", "Fn::Equals: [a, b]"),
        ),
        _ => return None,
    };
    let edit = edits::add_declaration(template, section, name, definition)?;
    Some(Fix { title: format!("Declare the {kind} `{name}`"), edits: vec![edit] })
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{at, edited};

    fn fixed(text: &str, title: &str) -> String {
        at(&[("t.yaml", text)], |caret| {
            let fixes = caret.fixes();
            let fix = fixes.iter().find(|fix| fix.title.starts_with(title)).unwrap_or_else(|| panic!("{fixes:?}"));
            edited(caret, &fix.edits).remove(0)
        })
    }

    #[test]
    fn corrects_or_declares_a_missing_parameter() {
        let text = "heat_template_version: rocky\nparameters:\n    image:\n        type: string\noutputs:\n  o: {value: {get_param: §imag}}\n";
        assert!(fixed(text, "Change to").ends_with("{get_param: image}}\n"));
        assert!(fixed(text, "Declare").contains("parameters:\n    imag:\n        type: string\n    image:\n"));
    }

    #[test]
    fn adds_the_section_if_there_is_none() {
        let text = "heat_template_version: rocky\r\noutputs:\r\n  o: {value: {get_param: §a}}\r\n";
        assert!(fixed(text, "Declare").contains("rocky\r\nparameters:\r\n  a:\r\n    type: string\r\noutputs:"));
    }
}
