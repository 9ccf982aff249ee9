//! A hover as Markdown, in which a template's text stays text.

use crate::export::code_span;
use crate::service::assist::Hover;

pub fn markdown(hover: &Hover) -> String {
    let mut paragraphs = vec![format!("**{}** {}", code_span(&hover.title), words(&hover.subtitle))];
    paragraphs.extend(hover.description.as_deref().map(words));
    let facts = hover
        .facts
        .iter()
        .map(|fact| format!("- {}: {}", words(&fact.label), code_span(&fact.value.replace('\n', " "))));
    paragraphs.push(Vec::from_iter(facts).join("\n"));
    // Part of the address may be a type's name.
    let is_plain =
        |address: &&String| address.chars().all(|one| one.is_ascii_alphanumeric() || "/:.-_#?=".contains(one));
    paragraphs.extend(hover.reference.as_ref().filter(is_plain).map(|address| format!("[Reference]({address})")));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

/// A word that might be markup or a link becomes code. Backslashes would do, but terminal editors show them.
fn words(text: &str) -> String {
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        let is_plain = |one: char| one.is_alphanumeric() || ",.;:'\"()?!-/%·’".contains(one);
        let is_link = word.contains("://") || word.to_lowercase().contains("www.");
        let starts_list =
            words.is_empty() && (word.starts_with('-') || word.trim_end_matches(['.', ')']).parse::<u64>().is_ok());
        words.push(if word.chars().all(is_plain) && !is_link && !starts_list {
            word.to_owned()
        } else {
            code_span(word)
        });
    }
    words.join(" ")
}
