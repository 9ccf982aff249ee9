//! `str_replace` keys that also match where they were not meant to.

use std::ops::Range;

use super::placeholders::Replacement;
use crate::diagnostic::{Code, Diagnostic};

pub static CODE: Code = Code {
    name: "placeholder-in-word",
    explanation: "A key of `str_replace` matches inside a longer word or number, and Heat replaces it there too. \
        With the key `port`, `export` becomes `ex8080`. Give the key a form that nothing else has, such as `%port%`.

A change of case counts as the end of a word, so `ROLE` in `ROLEIpList` is not reported.",
};

pub(super) fn check(replacement: &Replacement) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for key in &replacement.keys {
        let Some(word) = key.places.iter().find_map(|place| longer_word(replacement, place)) else { continue };
        let problem = Diagnostic::warning(&CODE, key.span, format!("`{}` is also replaced inside `{word}`", key.text));
        problems.push(problem.with_hint("Give the key a form that nothing else has, such as `%name%`."));
    }
    problems
}

fn longer_word<'t>(replacement: &'t Replacement, place: &Range<usize>) -> Option<&'t str> {
    let text = &*replacement.text;
    let before = &text[..place.start];
    let key = &text[place.clone()];
    let after = &text[place.end..];
    let same_word = |left: Option<char>, right: Option<char>| {
        left.zip(right).is_some_and(|(left, right)| {
            left.is_lowercase() && right.is_lowercase()
                || left.is_uppercase() && right.is_uppercase()
                || left.is_numeric() && right.is_numeric()
        })
    };
    let mut following = after.chars();
    let next = following.next();
    let after_next = following.next();
    // In `ROLEIpList` the capital `I` starts a word, and in `\nname` the `n` is an escape.
    let runs_on = same_word(key.chars().next_back(), next)
        && !(next.is_some_and(char::is_uppercase) && after_next.is_some_and(char::is_lowercase));
    let is_shell_variable = key.starts_with('$') && key.ends_with(char::is_uppercase);
    let runs_on = runs_on || is_shell_variable && next == Some('_') && after_next.is_some_and(char::is_uppercase);
    let runs_back = same_word(before.chars().next_back(), key.chars().next()) && !before.ends_with("\\n");
    let start = before.trim_end_matches(char::is_alphanumeric).len();
    let end = text.len() - after.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len();
    let rest = if next == Some('_') { place.end + 1 } else { place.end };
    let is_inside = runs_on && !replacement.is_replaced(rest) || runs_back && !replacement.is_replaced(place.start - 1);
    if !is_inside {
        return None;
    }
    Some(
        &text[start.max(text.ceil_char_boundary(place.start.saturating_sub(20)))
            ..end.min(text.floor_char_boundary(place.end + 20))],
    )
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;

    #[test]
    fn tells_accidents_from_intent() {
        let text = "outputs: {o: {value: {str_replace: {template: 'export port ROLEIpList AB', params: {«port»: 1, ROLE: r, A: a, B: b}}}}}";
        assert_eq!(check(&super::CODE, text)[0].message, "`port` is also replaced inside `export`");
    }

    #[test]
    fn looks_at_keys_and_text_that_come_from_parameters() {
        let text = "parameters: {host: {type: string, default: db-12}, names: {type: json, default: {db-1: main}}}
outputs: {o: {value: {str_replace: {template: {get_param: host}, params: «{get_param: names}»}}}}";
        assert_eq!(check(&super::CODE, text)[0].message, "`db-1` is also replaced inside `db-12`");
    }

    #[test]
    fn a_shell_variable_runs_on_over_an_underscore() {
        let text = "outputs: {o: {value: {str_replace: {template: '$DB $DB_USER $HOST_$DB $name_a', params: {«$DB»: a, $HOST: b, $name: c}}}}}";
        assert_eq!(check(&super::CODE, text)[0].message, "`$DB` is also replaced inside `$DB_USER`");
    }
}
