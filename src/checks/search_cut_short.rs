//! Says that the search over other values did not reach its end.

use super::cloud_limit::first_key;
use crate::diagnostic::{Code, Diagnostic};
use crate::template::Template;

pub static CODE: Code = Code {
    name: "search-cut-short",
    explanation: "heatscope also looks for problems that only other parameter values would cause. \
        That search has a budget, so that it never holds up the picture, and this template has used it up. \
        The current values are checked in full. See [Limits](limits.md#the-search-over-other-values).",
};

pub(super) fn note(template: &Template) -> Diagnostic {
    let span = first_key(template, template.version.word("parameters", "Parameters"));
    Diagnostic::note(
        &CODE,
        span,
        "The search over other parameter values was cut short, so it may have missed problems",
    )
    .with_hint("The current values are checked in full. Set the others that you deploy with, to check those too.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::fixture::analyze;
    use crate::diagnostic::codes;

    fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
        (0..count).map(|index| format!("  {}\n", line(index))).collect()
    }

    fn count(text: &str, code: &Code) -> usize {
        analyze(&[("t.yaml", text)]).diagnostics.iter().filter(|problem| problem.is(code)).count()
    }

    fn chain(length: usize) -> String {
        let parameters = lines(length + 1, |at| format!("p{at}: {{type: boolean, default: true}}"));
        let conditions = lines(length, |at| format!("c{}: {{and: [c{at}, {{get_param: p{}}}]}}", at + 1, at + 1));
        format!("parameters:\n{parameters}conditions:\n  c0: {{get_param: p0}}\n{conditions}")
    }

    #[test]
    fn only_a_search_that_is_cut_short_says_so() {
        assert_eq!(count(&chain(30), &CODE), 0);
        assert_eq!(count(&chain(1000), &CODE), 1);
    }

    #[test]
    fn a_thousand_values_are_all_tried_in_a_thousand_calls() {
        let values = (0..1000).map(|at| format!("v{at}")).collect::<Vec<_>>().join(", ");
        let sizes =
            lines(1000, |at| format!("  v{at}: {{Name: n, {}: true}}", if at < 999 { "Fifo" } else { "Other" }));
        let topic = |at: usize| {
            let key = if at < 999 { "Name" } else { "Fifo" };
            format!(
                "T{at}: {{Type: AWS::SNS::Topic, Properties: {{DisplayName: !FindInMap [Sizes, !Ref Size, {key}]}}}}"
            )
        };
        let text = format!(
            "AWSTemplateFormatVersion: '2010-09-09'
Parameters: {{Size: {{Type: String, Default: v0, AllowedValues: [{values}]}}}}
Mappings:\n  Sizes:\n{sizes}Resources:\n{}",
            lines(1000, topic)
        );
        let problems = analyze(&[("t.yaml", &text)]).diagnostics;
        assert!(!problems.iter().any(|problem| problem.is(&CODE)));
        let failure = problems.iter().find(|problem| problem.is(&codes::FUNCTION_FAILED)).expect("a failure");
        assert_eq!(failure.witness, [("Size".into(), "v999".into())]);
    }
}
