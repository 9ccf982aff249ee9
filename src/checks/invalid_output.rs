//! Outputs that AWS refuses.

use crate::diagnostic::{Code, Diagnostic};
use crate::eval::Stack;
use crate::source::HashMap;
use crate::template::Version;
use crate::value::{Data, Truth};

pub static CODE: Code = Code {
    name: "invalid-output",
    explanation: "In an AWS template, an output's value cannot be a list or a map, and no two outputs that exist together \
        are exported under one name.",
};

pub(super) fn check(stack: &Stack) -> Vec<Diagnostic> {
    let (template, mut problems, mut exports) = (&stack.template, Vec::new(), HashMap::default());
    if template.version != Version::Aws || template.has_unknown_macro() {
        return problems;
    }
    for (output, state) in
        template.outputs.values().zip(&stack.outputs).filter(|(_, state)| state.enabled == Truth::True)
    {
        // Such as `Rain::Env`, which a packaging tool replaces.
        let is_directive = matches!(output.value.entries(), [only] if only.key.contains("::"));
        if matches!(state.value.data(), Data::List(_) | Data::Map(_)) && !is_directive {
            let message =
                format!("The output `{}` must be text, but is {}", output.declaration.name, state.value.kind_name());
            problems.push(
                Diagnostic::error(&CODE, output.value.span, message)
                    .with_hint("`Fn::Join` and `Fn::ToJsonString` give text."),
            );
        }
        let Some(name) = output.export.as_ref().and_then(|export| export.get("Name")) else { continue };
        let value = stack.evaluate(name);
        if let Some(first) = value.as_text().and_then(|text| exports.insert(text.clone(), name.span)) {
            let problem =
                Diagnostic::error(&CODE, name.span, format!("Two outputs are exported as {}", value.preview(60)));
            problems.push(problem.with_hint("Give each export its own name.").with_related(first, "The other one"));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;
    use super::CODE;

    const HEAD: &str =
        "AWSTemplateFormatVersion: 2010-09-09\nConditions: {Never: false}\nResources: {A: {Type: T}}\nOutputs:";

    #[test]
    fn a_list_is_no_value() {
        check(
            &CODE,
            &format!(
                "{HEAD} {{A: {{Value: «!Split [',', a]»}}, B: {{Value: {{Rain::Env: X}}}}, C: {{Value: [], Condition: Never}}}}"
            ),
        );
    }

    #[test]
    fn exports_differ() {
        let outputs = "
  A: {Value: 1, Export: {Name: ab}}
  B: {Value: 1, Export: {Name: ab}, Condition: Never}
  C: {Value: 1, Export: {Name: «!Join ['', [a, b]]»}}";
        check(&CODE, &format!("{HEAD}{outputs}"));
    }
}
