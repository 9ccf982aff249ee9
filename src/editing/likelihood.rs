//! Which completions the word at the caret suggests, and whether that word could be meant as it stands.

use super::{Completion, CompletionKind};

/// Where any text may stand, fewer letters say nothing about a function.
const LETTERS_OF_A_CALL: usize = 3;

/// `before` and `after` are the file's text around the word.
pub(super) fn judge(items: &mut [Completion], before: &str, word: &str, after: &str) {
    let is_complete = items.iter().any(|item| item.insert == word);
    if word.is_empty() || is_complete {
        return;
    }
    let is_enclosed = after.trim_start_matches(' ').starts_with([']', '}', '"', '\'']);
    let follows_call_mark = before.trim_end_matches([' ', '"', '\'']).ends_with(['{', '!']);
    for item in items {
        let may_be_text = item.kind == CompletionKind::Function && !follows_call_mark;
        if may_be_text {
            item.is_likely = word.len() >= LETTERS_OF_A_CALL && starts_call(&item.label, word);
            continue;
        }
        item.is_likely = starts_a_part(&item.label, word);
        // A name at the end of a line may be one that is declared later, however much it looks like another.
        let lacks_colon = item.insert.ends_with(": ") && !word.ends_with(':');
        item.is_needed = is_enclosed || lacks_colon;
    }
}

fn starts_call(function: &str, word: &str) -> bool {
    function.starts_with(word) || function.trim_start_matches("Fn::").starts_with(word)
}

/// `serv` starts a part of `web_server`, of `WebServer` and of `OS::Nova::Server`, but not of `observer`.
fn starts_a_part(label: &str, word: &str) -> bool {
    let word = word.to_lowercase();
    let mut previous = ' ';
    for (at, character) in label.char_indices() {
        let is_start = !previous.is_alphanumeric() || character.is_uppercase();
        if is_start && label[at..].to_lowercase().starts_with(&word) {
            return true;
        }
        previous = character;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::super::fixture::at;
    use super::*;

    const HOT: &str =
        "heat_template_version: rocky\nresources:\n  web_server: {type: x}\n  observer: {type: x}\n  b:\n";
    const AWS: &str = "AWSTemplateFormatVersion: '2010-09-09'\nResources:\n  WebServer: {Type: x}\n  B:\n";

    fn likely(start: &str, rest: &str) -> Vec<Completion> {
        let found = at(&[("t.yaml", &format!("{start}{rest}"))], |caret| caret.completions());
        found.into_iter().flat_map(|found| found.items).filter(|item| item.is_likely).collect()
    }

    #[test]
    fn suggests_only_what_the_word_begins() {
        for (start, rest, expected) in [
            (HOT, "    properties:\n      shared: true§", ""),
            (HOT, "    properties:\n      name: test§", ""),
            (HOT, "    properties:\n      name: file§", ""),
            (HOT, "    properties:\n      tags:\n        - r§", ""),
            (HOT, "    properties:\n      a: get_r§", "get_resource"),
            (HOT, "    properties:\n      a: {y§}", "yaql"),
            (HOT, "    depends_on: serv§", "web_server"),
            (HOT, "    depends_on: observer§", ""),
            (AWS, "    Properties:\n      Protocol: tcp§", ""),
            (AWS, "    Properties:\n      A: Joi§", "Fn::Join"),
            (AWS, "    Properties:\n      A: !Ref serv§", "WebServer"),
        ] {
            let labels: Vec<String> = likely(start, rest).into_iter().map(|item| item.label).collect();
            assert_eq!(labels.join(" "), expected, "{rest}");
        }
    }

    #[test]
    fn is_needed_only_where_the_line_cannot_end() {
        for (rest, is_needed) in [
            ("    prop§", true),
            ("    properties:\n      a: {get_r§}", true),
            ("    properties:\n      a: {get_resource: web§}", true),
            ("    depends_on: web§", false),
            ("    depends_on:\n      - web§", false),
            ("    properties:\n      name: list§", false),
            ("    properties:\n      tags:\n        - repeat§", false),
            ("    properties:\n      name:\n        digest§", false),
        ] {
            assert_eq!(likely(HOT, rest)[0].is_needed, is_needed, "{rest}");
        }
    }

    #[test]
    fn a_call_brings_its_closing_brace() {
        let call = &likely(HOT, "    properties:\n      a: get_r§")[0];
        assert_eq!(format!("{}{}", call.insert, call.closer), "{get_resource: }");
    }

    #[test]
    fn a_script_gets_no_suggestions() {
        assert_eq!(at(&[("t.yaml", HOT), ("install.sh", "res§")], |caret| caret.completions()), None);
    }
}
