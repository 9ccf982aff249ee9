//! Analyses and scenes as files.

mod declaration;
mod diagram;
mod drawio;
mod layout_json;
pub mod report;
pub mod sarif;
pub mod svg;
#[cfg(test)]
mod tests;
pub mod timeline;

pub use diagram::{dot, mermaid};
pub use drawio::drawio;
pub use layout_json::scene_json;

/// Controls, which terminals obey and XML forbids, and the marks that reorder text, are shown as `�`.
pub(crate) fn harmless(character: char) -> char {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks = matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    if character.is_control() || reorders || breaks { char::REPLACEMENT_CHARACTER } else { character }
}

/// For Markdown: nothing in a code span is markup.
pub(crate) fn code_span(text: &str) -> String {
    let text: String = text.chars().map(harmless).collect();
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest + 1);
    let gap = if longest > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}
