//! The words in resources' names, and what several names have in common.

use crate::scene::Card;
use crate::scene::text::word_starts;

/// A resource's CDK construct, or its name without the eight hexadecimal digits that generators end it with.
pub(super) fn plain_name(card: &Card) -> &str {
    if let Some(construct) = &card.construct {
        return construct;
    }
    let name = card.subject.as_ref().map_or("", |subject| &*subject.name);
    match name.split_at_checked(name.len().saturating_sub(8)) {
        Some((start, end))
            if !start.is_empty() && end.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F')) =>
        {
            start
        }
        _ => name,
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    word_starts(name).chain([name.len()]).map(move |end| {
        let word = &name[std::mem::replace(&mut start, end)..end];
        word.trim_matches(|character: char| !character.is_alphanumeric())
    })
}

/// Each way to cut a name between two words.
pub(super) fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    word_starts(name).map(|at| name.split_at(at))
}

pub(super) fn last_word(name: &str) -> &str {
    words(name).last().unwrap_or(name)
}

/// Whether a name starts with all the words of another.
pub(super) fn is_named_after(name: &str, other: &str) -> bool {
    name.starts_with(other) && shared_words(name, other) == words(other).count()
}

/// How many words two names start with in common.
pub(super) fn shared_words(one: &str, other: &str) -> usize {
    words(one).zip(words(other)).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
}

/// With `*` for each number, and for a capital that stands alone as in `SubnetA` or `SubnetBPublic`.
pub(super) fn without_numbers(name: &str) -> String {
    let characters: Vec<char> = name.chars().collect();
    let mut pattern = String::new();
    for (at, &character) in characters.iter().enumerate() {
        let is_letter_label = || {
            let ends_word = match characters[at + 1..] {
                [] => true,
                [next, after, ..] => next.is_uppercase() && after.is_lowercase(),
                _ => false,
            };
            ('A'..='F').contains(&character) && at > 0 && characters[at - 1].is_lowercase() && ends_word
        };
        if !character.is_ascii_digit() && !is_letter_label() {
            pattern.push(character);
        } else if !pattern.ends_with('*') {
            pattern.push('*');
        }
    }
    pattern
}

/// The whole words that the names share at either end, with `*` for the rest: `web_*_port`.
pub(super) fn pattern(names: &[&str]) -> Option<String> {
    let first = names[0];
    if names.iter().all(|name| *name == first) {
        return Some(first.to_owned());
    }
    let numbered = without_numbers(first);
    if names.iter().all(|name| without_numbers(name) == numbered) {
        return Some(numbered);
    }
    let starts = splits(first).map(|(start, _)| start);
    let start = starts.take_while(|start| names.iter().all(|name| name.starts_with(start))).last().unwrap_or("");
    let rest = &first[start.len()..];
    let with_separator = |(before, end): (&str, &str)| {
        let separator = before.len() - before.trim_end_matches(['_', '-', '.']).len();
        &rest[rest.len() - end.len() - separator..]
    };
    let mut ends = splits(rest).map(with_separator);
    let end = ends.find(|end| names.iter().all(|name| name[start.len()..].ends_with(end))).unwrap_or("");
    (start.len() + end.len() >= 3).then(|| format!("{start}*{end}"))
}

/// The pattern of the names, or else the first few of them.
pub(super) fn title(names: &[&str]) -> String {
    const ROOM: usize = 36;
    if let Some(pattern) = pattern(names) {
        return pattern;
    }
    let mut patterns: Vec<String> = Vec::new();
    for name in names {
        let numbered = without_numbers(name);
        let has_twin = names.iter().any(|other| other != name && without_numbers(other) == numbered);
        let pattern = if has_twin { numbered } else { (*name).to_owned() };
        if patterns.contains(&pattern) {
            continue;
        }
        if !patterns.is_empty() && patterns.iter().map(|known| known.len() + 2).sum::<usize>() + pattern.len() > ROOM {
            return patterns.join(", ") + ", …";
        }
        patterns.push(pattern);
    }
    patterns.join(", ")
}

#[cfg(test)]
mod tests {
    use super::title;

    #[test]
    fn names_a_fold_by_what_its_members_share() {
        assert_eq!(title(&["web_1_port", "web_22_port"]), "web_*_port");
        assert_eq!(title(&["SubnetAPublic", "SubnetBPublic"]), "Subnet*Public");
        assert_eq!(title(&["StoragePort", "TenantPort"]), "*Port");
        assert_eq!(title(&["app-blue-net", "app-red-net"]), "app-*-net");
        assert_eq!(title(&["left", "up1", "up2"]), "left, up*");
        assert_eq!(title(&["Frontend", "Backend", "Reporting", "Accounting"]), "Frontend, Backend, Reporting, …");
    }
}
