//! `str_replace` keys that replace nothing.

use super::edits;
use super::placeholders::Replacement;
use crate::diagnostic::{Code, Diagnostic, Severity, closest};
use crate::dialect::Function;
use crate::template::Template;

pub static CODE: Code = Code {
    name: "unused-placeholder",
    explanation: "A key of `str_replace` does not occur in its text, so its value goes nowhere. \
        It is a warning if the text has a word that is spelt almost the same, and otherwise a note. \
        `str_replace_strict` makes Heat refuse such a key.",
};

const REPORTED_ALONE: usize = 2;

pub(super) fn check(template: &Template, Replacement { call, text, keys, is_fixed }: &Replacement) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if !is_fixed || call.function != Function::StrReplace {
        return problems;
    }
    for entry in keys.iter().filter(|key| key.places.is_empty()).filter_map(|key| key.entry) {
        let key = &*entry.key;
        let is_part = |character: char| character.is_alphanumeric() || character == '_' || key.contains(character);
        let words = text.split(|character| !is_part(character));
        let is_alike = |word: &&str| {
            word.len().abs_diff(key.len()) <= size_of::<char>()
                && word.contains(char::is_lowercase) == key.contains(char::is_lowercase)
                && strsim::osa_distance(word, key) == 1
        };
        let untouched = words.filter(is_alike).filter(|word| keys.iter().all(|other| !word.contains(&*other.text)));
        let message = format!("`{key}` does not occur in the text, so nothing is replaced");
        problems.push(match closest(key, untouched) {
            Some(word) => Diagnostic::warning(&CODE, entry.key_span, message).suggesting(key, [word]),
            None => {
                let problem = Diagnostic::note(&CODE, entry.key_span, message);
                // A reference in the value also makes the resource wait, which may be why it is there.
                let is_spare =
                    keys.len() > 1 && entry.value.as_call().is_none_or(|value| value.function == Function::GetParam);
                let is_own = entry.key_span.end <= entry.value.span.start && is_spare;
                match edits::removal(&template.file, entry.key_span.through(entry.value.span)) {
                    Some(span) if is_own => problem.with_fix(format!("Remove `{key}`"), span, ""),
                    _ => problem,
                }
            }
        });
    }
    // Many spare keys are a common set, of which this text needs only some.
    if problems.len() > REPORTED_ALONE && problems.iter().all(|problem| problem.severity == Severity::Note) {
        let first =
            Diagnostic::note(&CODE, problems[0].span, format!("{} keys do not occur in the text", problems.len()));
        return vec![problems.into_iter().fold(first, |all, one| all.with_related(one.span, one.message))];
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    #[test]
    fn corrects_a_near_miss() {
        let text = "outputs: {o: {value: {str_replace: {template: 'ssh $host_name', params: {«$hostname»: a}}}}}";
        assert!(fixed(&CODE, text).ends_with("{$host_name: a}}}}}"));
    }

    #[test]
    fn longer_keys_go_first() {
        check(&CODE, "outputs: {o: {value: {str_replace: {template: DB_NAME, params: {«DB»: a, DB_NAME: b}}}}}");
    }
}
