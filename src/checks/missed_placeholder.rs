//! Keys of `str_replace` that look like shell variables, in a script that takes them for such.

use super::placeholders::Replacement;
use crate::diagnostic::{Code, Diagnostic};

pub static CODE: Code = Code {
    name: "placeholder-or-variable",
    explanation: "A key of `str_replace` looks like a shell variable, and the script also treats it as one. \
        Heat replaces the exact text of the key before the script runs, and sets no variable.

So with the key `$NAME`, `${NAME}` stays in the script and is empty. \
And an assignment to `NAME` changes nothing, because every later `$NAME` has been replaced already.

Give the key a form of its own, and set the variable from it once: `NAME=%name%`.",
};

pub(super) fn check(replacement: &Replacement) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let text = &*replacement.text;
    for key in &replacement.keys {
        let Some(name) = variable_name(&key.text) else { continue };
        let other = if key.text.ends_with('}') { format!("${name}") } else { format!("${{{name}") };
        let stays = text
            .match_indices(&other)
            .any(|(at, _)| !replacement.is_replaced(at) && !text[at + other.len()..].starts_with(is_name_character));
        let assignment = first_assignment(text, name, &key.text);
        let hint = format!(
            "Heat sets no variable. Give the key a form of its own, and start the script with `{name}=%{}%`.",
            name.to_lowercase()
        );
        if stays && !may_be_set(text, name) {
            let shown = if key.text.ends_with('}') { other } else { other + "}" };
            let message = format!("`{shown}` stays in the text, because only `{}` is replaced", key.text);
            problems.push(Diagnostic::warning(&CODE, key.span, message).with_hint(hint));
        } else if !stays && assignment.is_some_and(|end| key.places.iter().any(|place| place.start > end)) {
            let message = format!(
                "The script assigns `{name}` in vain, because each `{}` after that is already replaced",
                key.text
            );
            problems.push(Diagnostic::warning(&CODE, key.span, message).with_hint(hint));
        }
    }
    problems
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Of `$NAME` or `${NAME}`.
fn variable_name(key: &str) -> Option<&str> {
    let rest = key.strip_prefix('$')?;
    let name = rest.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(rest);
    if !name.is_empty() && name.chars().all(is_name_character) { Some(name) } else { None }
}

/// By an assignment, a loop, or a file that the script reads in.
fn may_be_set(text: &str, name: &str) -> bool {
    text.contains(&format!("{name}="))
        || text.contains(&format!("for {name} "))
        || text.lines().map(str::trim_start).any(|line| line.starts_with(". ") || line.starts_with("source "))
}

/// Where the first line ends that gives the variable something other than the key's own value.
fn first_assignment(text: &str, name: &str, key: &str) -> Option<usize> {
    let start = format!("{name}=");
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        let mut commands = line.split([';', '|', '&']).map(|command| command.trim().trim_start_matches("then "));
        let is_own = |value: &str| value.trim_matches(['"', '\'']) == key;
        if commands.any(|command| command.strip_prefix(&start).is_some_and(|value| !is_own(value))) {
            return Some(end - 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;

    fn script(key: &str, text: &str) -> Vec<String> {
        let text =
            format!("outputs: {{o: {{value: {{str_replace: {{params: {{{key}: 1}}, template: \"{text}\"}}}}}}}}");
        check(&super::CODE, &text).into_iter().map(|problem| problem.message).collect()
    }

    #[test]
    fn finds_the_other_spelling() {
        assert_eq!(
            script("«$TAG»", "pull $TAG ${TAG}-debug"),
            ["`${TAG}` stays in the text, because only `$TAG` is replaced"]
        );
        script("«'${TAG}'»", "pull ${TAG} $TAG");
        script("$TAG", "pull $TAG ${TAGS}");
        script("$TAG", r"TAG=$TAG\npull ${TAG}");
        script("$TAG", r". /etc/settings\npull $TAG ${TAG}");
    }

    #[test]
    fn finds_an_assignment_that_nothing_reads() {
        script("«$TAG»", r"[ -n '$TAG' ] || TAG=latest\npull $TAG");
        script("$TAG", r"TAG='$TAG'\npull $TAG");
        script("$TAG", r"TAG=v$TAG\npull ${TAG}");
    }
}
