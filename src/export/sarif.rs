//! Problems as SARIF 2.1.0, for code scanning and review tools.

use serde_json::{Value as Json, json};

use crate::analysis::Analysis;
use crate::checks;
use crate::diagnostic::{Diagnostic, Fix};
use crate::source::{Files, Span};
use crate::value::Secrets;

/// `failures` says why some templates could not be checked.
pub fn sarif(analyses: &[Analysis], failures: &[String]) -> Json {
    let rules = checks::all_codes().map(|code| {
        let help = without_links(code.explanation);
        json!({
            "id": code.name,
            "shortDescription": {"text": without_links(code.summary())},
            "help": {"text": help, "markdown": help},
        })
    });
    let results =
        analyses.iter().flat_map(|analysis| analysis.diagnostics.iter().map(|problem| result(problem, analysis)));
    let notifications = failures.iter().map(|reason| json!({"level": "error", "message": message(reason)}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "heatscope", "version": env!("CARGO_PKG_VERSION"), "rules": Json::from_iter(rules)}},
            "invocations": [{"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": Json::from_iter(notifications)}],
            "columnKind": "unicodeCodePoints",
            "results": Json::from_iter(results),
        }],
    })
}

/// A link to a page of the manual leads nowhere from a review tool, so the page is named instead.
fn without_links(mut explanation: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = explanation.split_once("](")
        && let Some((start, label)) = before.rsplit_once('[')
        && let Some((page, rest)) = after.split_once(')')
    {
        plain += &format!("{start}{label} (heatscope's `docs/{page}`)");
        explanation = rest;
    }
    plain + explanation
}

fn result(problem: &Diagnostic, analysis: &Analysis) -> Json {
    let files = &analysis.files;
    let fixes = problem.fixes.iter().filter(|fix| analysis.secrets.is_harmless(fix));
    let text = problem.hint.iter().fold(problem.message.clone(), |text, hint| format!("{text}. {hint}"));
    let related = problem.related.iter().enumerate().map(
        |(id, (span, text))| json!({"id": id, "physicalLocation": location(*span, files), "message": message(text)}),
    );
    let mut result = json!({
        "ruleId": problem.code.name,
        "level": problem.severity.name(),
        "message": message(&text),
        "locations": [{"physicalLocation": location(problem.span, files)}],
        "relatedLocations": Json::from_iter(related),
        "fixes": Json::from_iter(fixes.map(|one| fix(one, problem.span, files))),
    });
    if !problem.witness.is_empty() {
        let values = problem.witness.iter().map(|(name, value)| (name.to_string(), value.to_json(Secrets::Masked)));
        result["properties"] = json!({"witness": Json::from_iter(values)});
    }
    result
}

/// In a SARIF message `[text](target)` is a link, which a name in a template must not be able to make.
fn message(text: &str) -> Json {
    json!({"text": text.replace("](", "\\](")})
}

fn fix(fix: &Fix, place: Span, files: &Files) -> Json {
    let replacements = fix.edits.iter().map(
        |(span, text)| json!({"deletedRegion": location(*span, files)["region"], "insertedContent": {"text": text}}),
    );
    let change = json!({"artifactLocation": location(place, files)["artifactLocation"], "replacements": Json::from_iter(replacements)});
    json!({"description": message(&fix.title), "artifactChanges": [change]})
}

fn location(span: Span, files: &Files) -> Json {
    let Some(file) = files.get(span.file) else { return json!({"artifactLocation": {}}) };
    let (start, end) = (file.position(span.start), file.position(span.end));
    json!({
        "artifactLocation": {"uri": uri(&file.path)},
        "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
    })
}

fn uri(path: &str) -> String {
    let escaped = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("{}{}", if path.starts_with('/') { "file://" } else { "" }, path.bytes().map(escaped).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_names_the_manuals_pages_and_has_no_relative_link() {
        let log = sarif(&[], &[]).to_string();
        assert!(log.contains("See Limits (heatscope's `docs/limits.md`)."));
        assert!(!log.contains("]("));
    }

    #[test]
    fn gives_the_place_the_fix_and_a_masked_witness() {
        let text = "heat_template_version: rocky
parameters: {key: {type: string, default: a, hidden: true}}
outputs: {é: {value: {if: [{equals: [{get_param: key}, swordfish]}, {get_param: kez}, 1]}}}";
        let log = sarif(&[Analysis::of_text(text, &[])], &[]);
        let result = &log["runs"][0]["results"][0];
        assert_eq!((&result["ruleId"], &result["level"]), (&json!("undeclared-parameter"), &json!("warning")));
        let region = json!({"startLine": 3, "startColumn": 81, "endLine": 3, "endColumn": 84});
        assert_eq!(result["locations"][0]["physicalLocation"]["region"], region);
        assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"], "key");
        assert_eq!(result["properties"]["witness"], json!({"key": "******"}));
        assert!(!log.to_string().contains("swordfish"));
        assert_eq!(uri("/my files/é.yaml"), "file:///my%20files/%C3%A9.yaml");
    }
}
