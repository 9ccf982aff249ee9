//! Outputs whose value AWS refuses.

use super::kinds::{Kind, branches, kind_of};
use super::reach::Reach;
use super::wrong_type::remedy;
use crate::checks::Subject;
use crate::diagnostic::{Code, Diagnostic};
use crate::template::Item;

pub static CODE: Code = Code {
    name: "invalid-output",
    explanation: "AWS refuses this output's value or the name that it is exported under. \
        The value must be text. An export's name has only letters, digits, colons and hyphens, is not used twice, \
        and cannot depend on a resource, on `Fn::ImportValue` or on `Fn::GetAZs`.",
};

pub(super) fn check<'s>(subject: &Subject<'s>, reach: &mut Reach<'s>) -> Vec<Diagnostic> {
    let stack = subject.stack;
    let template = &stack.template;
    let mut problems = Vec::new();
    for (index, output) in template.outputs.values().enumerate() {
        for branch in branches(&output.value, &[]) {
            let kind = kind_of(subject, branch.expr).or_else(|| Kind::of_value(&stack.evaluate(branch.expr)));
            let Some(found @ (Kind::List | Kind::Map)) = kind else { continue };
            let message = format!("The output `{}` must be text, but is {}", output.declaration.name, found.name());
            let error = Diagnostic::error(&CODE, branch.expr.span, message).with_hint(remedy(Kind::Text, found));
            problems.extend(reach.judge(error, Item::Output(index), &branch.guards));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, with};
    use super::CODE;

    #[test]
    fn a_list_is_no_value() {
        let text = "Parameters: {Subnets: {Type: 'List<AWS::EC2::Subnet::Id>'}}
Conditions: {Never: !Equals [1, 2]}
Outputs:
  A: {Value: «!Split [',', a]»}
  B: {Value: {Rain::Env: X}}
  C: {Value: [], Condition: Never}
  D: {Value: «!Ref Subnets»}
  E: {Value: «!Select [0, [[a]]]»}";
        check(&CODE, &with(text));
    }
}
