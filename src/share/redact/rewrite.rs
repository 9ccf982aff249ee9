//! Takes values out of a file's text, and leaves the rest of it as written.

use std::ops::Range;

use super::document::{Form, Setting};
use super::jinja::{self, Tag};
use super::names::Names;
use super::outline::{Outline, Shape};

/// For a place where null would break the text. It needs no quotes in YAML or a shell.
pub const PLACEHOLDER: &str = "REDACTED";

pub type Edit = (Range<usize>, String);

/// Data becomes null, which Heat takes for no value at all. So does whatever shares it through an anchor.
pub fn edits(outline: &Outline, text: &str, settings: &[Setting], hidden: &Names) -> Vec<Edit> {
    let (mut edits, mut pending) = (Vec::new(), Vec::new());
    let mut gone = vec![false; outline.0.len()];
    let mut replace = |part: usize, yaml: String| {
        gone[part] = true;
        edits.push((outline.0[part].range.clone(), yaml));
    };
    for setting @ Setting { name, part, form, .. } in settings {
        match form {
            Form::Data => pending.push(*part),
            Form::Pair => replace(outline.target(*part), serde_json::Value::from(format!("{name}=")).to_string()),
            Form::Expression => {
                outline.ingredients(setting, hidden).literals.into_iter().for_each(|(part, yaml)| replace(part, yaml))
            }
        }
    }
    while let Some(part) = pending.pop() {
        edits.push(nulled(outline, text, part));
        for inner in outline.within(part) {
            let target = outline.target(inner);
            pending.extend((!std::mem::replace(&mut gone[inner], true) && !gone[target]).then_some(target));
        }
    }
    for (index, part) in outline.0.iter().enumerate() {
        if matches!(part.shape, Shape::Alias(target) if gone[target] && !gone[index]) {
            let in_list = part.parent.filter(|parent| outline.0[*parent].shape == Shape::List);
            let is_merged = outline.key(in_list.unwrap_or(index)) == "<<";
            edits.push((part.range.clone(), if is_merged { "{}" } else { "null" }.into()));
        }
    }
    edits
}

/// From the key's colon on, since a list may stand at its key's own indentation, where a scalar may not.
fn nulled(outline: &Outline, text: &str, part: usize) -> Edit {
    let range = outline.0[part].range.clone();
    let null = if outline.key(part) == "<<" { "{}" } else { "null" };
    let key_end = outline.0[part].key.map(|key| outline.0[key].range.end);
    match key_end.filter(|end| text[*end..].trim_start_matches(' ').starts_with(':')) {
        Some(start) => (start..range.end, format!(": {null}")),
        None => (range, null.into()),
    }
}

/// An edit inside an earlier one is dropped. Jinja's statements stay, so that their blocks still close.
pub fn apply(text: &str, mut edits: Vec<Edit>, tags: &[Tag]) -> String {
    edits.sort_unstable_by_key(|(range, _)| (range.start, usize::MAX - range.end));
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            result.extend([&text[copied..range.start], &replacement]);
            let inside = tags.iter().filter(|tag| tag.kind == b'%' && range.contains(&tag.range.start));
            result.extend(inside.map(|tag| &text[tag.range.clone()]));
            copied = range.end;
        }
    }
    result + &text[copied..]
}

/// Values that were commented out: `# NAME: value` anywhere, and `# default: value` after a hidden declaration's name.
pub fn without_commented_values(text: &str, hidden: &Names) -> String {
    let tags = jinja::tags(text);
    let sets_value = |line: &str| {
        line.split_once(':').is_some_and(|(key, _)| key.trim() == "default" || hidden.is_certainly_hidden(key.trim()))
    };
    let jinja_comments = tags.iter().filter(|tag| tag.kind == b'#' && tag.body.lines().any(sets_value));
    let mut edits: Vec<Edit> =
        jinja_comments.map(|tag| (tag.range.clone(), format!("{{# {PLACEHOLDER} #}}"))).collect();
    // The column of the hidden name whose block this is, and of the comment's key whose value runs on.
    let (mut declaration, mut continued) = (None, None);
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let end = start + line.trim_end().len();
        start += line.len();
        let content = line.trim_start_matches([' ', '\t', '#']).trim_end();
        let column = line.trim_end().len().saturating_sub(content.len());
        let is_comment = line.trim_start().starts_with('#');
        if content.is_empty() {
            continue;
        }
        if is_comment && continued.is_some_and(|key| column > key) {
            edits.push((end - content.len()..end, PLACEHOLDER.into()));
            continue;
        }
        continued = None;
        declaration = declaration.filter(|name| is_comment || column > *name);
        let Some((key, value)) = content.split_once(':') else { continue };
        let is_hidden = hidden.is_certainly_hidden(key.trim_matches(['"', '\'', ' ']));
        if is_comment && (is_hidden || declaration.is_some() && key.eq_ignore_ascii_case("default")) {
            continued = value.trim().trim_matches(['|', '>', '-', '+', '{', '[']).is_empty().then_some(column);
            edits.extend(
                (!matches!(value.trim(), "" | "''")).then(|| (end - value.len()..end, format!(" {PLACEHOLDER}"))),
            );
        } else if is_hidden {
            declaration = Some(column);
        }
    }
    apply(text, edits, &tags)
}

/// Replaces copies of a secret, such as one in a script or a connection string.
pub fn without_copies(text: &str, secret: &str) -> String {
    /// Shorter text may be part of another word by chance.
    const UNMISTAKABLE_LENGTH: usize = 12;
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let copies = text.match_indices(secret).map(|(start, _)| start..start + secret.len()).filter(|copy| {
        let is_word = !text[..copy.start].ends_with(is_letter) && !text[copy.end..].starts_with(is_letter);
        is_word || secret.len() >= UNMISTAKABLE_LENGTH
    });
    apply(text, copies.map(|copy| (copy, PLACEHOLDER.into())).collect(), &[])
}

/// Whether the same text elsewhere is the secret again, and not a word such as `password` or a number such as a port.
pub fn is_distinctive(secret: &str) -> bool {
    let is_plain = secret.bytes().all(|byte| byte.is_ascii_lowercase());
    secret.trim().len() >= if is_plain { 10 } else { 6 }
}
