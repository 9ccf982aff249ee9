//! The shape of `Mappings`.

use super::quota::{LONGEST_NAME, too_many};
use super::{is_directive, is_replaced, kind_name, own_entries};
use crate::diagnostic::{Code, Diagnostic};
use crate::template::Template;
use crate::yaml::{Entry, Node};

pub static CODE: Code = Code {
    name: "invalid-mapping",
    explanation:
        "An AWS mapping has exactly two levels of keys, with text or lists of text under them, and no functions. \
        Its name and its second-level keys have only letters and digits. Top-level keys may also have `-` and `.`.

```yaml
Mappings:
  Images:
    eu-west-1:
      Arm64: ami-0abc
```",
};

/// What the keys at one depth are called, and what they may hold besides letters and digits.
struct Level {
    noun: &'static str,
    marks: &'static [char],
    hint: &'static str,
}

const LEVELS: [Level; 3] = [
    Level { noun: "mapping name", marks: &[], hint: "Use only letters and digits." },
    Level { noun: "top-level key", marks: &['-', '.'], hint: "Use only letters, digits, `-` and `.`." },
    Level { noun: "second-level key", marks: &[], hint: "Use only letters and digits, or make it the top-level key." },
];

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if let Some(section) = template.tree.entry("Mappings")
        && !section.value.is_empty()
    {
        check_map(template, section, &LEVELS, &mut problems);
    }
    problems
}

fn check_map(template: &Template, holder: &Entry<Node>, levels: &[Level], problems: &mut Vec<Diagnostic>) {
    let node = &holder.value;
    if is_replaced(node) {
        return;
    }
    let Some((level, inner_levels)) = levels.split_first() else {
        problems.extend(check_value(node));
        return;
    };
    if node.entries().is_empty() || kind_name(node) == "a function" {
        let found = if node.as_map().is_some() && node.is_empty() { "empty" } else { kind_name(node) };
        let message = format!("`{}` must be a map of {}s, but is {found}", holder.key, level.noun);
        let problem = Diagnostic::error(&CODE, holder.key_span, message);
        problems.push(problem.with_hint("A mapping has two levels of keys above each value."));
        return;
    }
    problems.extend(too_many(holder, &format!("{}s", level.noun), super::quota::MOST_ENTRIES));
    for entry in own_entries(node).filter(|entry| !is_directive(&entry.key)) {
        problems.extend(check_key(template, entry, level));
        check_map(template, entry, inner_levels, problems);
    }
}

fn check_key(template: &Template, entry: &Entry<Node>, level: &Level) -> Option<Diagnostic> {
    let key = &entry.key;
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || level.marks.contains(&character);
    if let Some(stray) = key.chars().find(|character| !is_allowed(*character)) {
        let message = format!("AWS does not allow `{stray}` in the {} `{key}`", level.noun);
        return Some(Diagnostic::error(&CODE, entry.key_span, message).with_hint(level.hint));
    }
    if key.is_empty() || key.len() > LONGEST_NAME {
        let message = format!("A {} has 1 to {LONGEST_NAME} characters", level.noun);
        return Some(Diagnostic::error(&CODE, entry.key_span, message));
    }
    let written = template.file.slice(entry.key_span);
    if written != &**key && written.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        let message = format!("The key `{written}` is read as the number {key}");
        return Some(Diagnostic::warning(&CODE, entry.key_span, message).with_hint("Put it in quotes."));
    }
    None
}

fn check_value(value: &Node) -> Option<Diagnostic> {
    let is_plain = |node: &&Node| is_replaced(node) || (node.scalar().is_some() && !node.is_null());
    let stray = value.one_or_many().iter().find(|node| !is_plain(node))?;
    let message = format!("A mapping holds only text and lists of text, but this is {}", kind_name(stray));
    let hint = "Write the value out. Functions, parameters and further levels of keys are not allowed in `Mappings`.";
    Some(Diagnostic::error(&CODE, stray.span, message).with_hint(hint))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, with};
    use super::CODE;

    #[test]
    fn has_two_levels_of_plain_keys() {
        let text = "Mappings:
  Good: {eu-west-1: {A1: x, B: [1, true]}, v1.2: {A1: y}}
  «Bad-Name»: {«a/b»: {«v2.1»: x}}
  Shallow: {«a»: x}
  Deep: {a: {b: «{c: x}»}}
  «Empty»: {}
  Computed: {a: {b: «!Ref AWS::Region», c: [«!Sub x»]}}
  Accounts: {«012345670123»: {A: x}, 112345670123: {A: x}}";
        check(&CODE, &with(text));
    }

    #[test]
    fn any_level_may_be_included() {
        let include = "{Fn::Transform: {Name: AWS::Include, Parameters: {Location: part.yaml}}}";
        for mappings in [include.to_owned(), format!("{{A: {include}, B: {{a: {include}}}, «C»: 1}}")] {
            check(&CODE, &with(&format!("Mappings: {mappings}")));
        }
    }
}
