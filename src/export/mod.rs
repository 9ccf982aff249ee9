//! Analyses and scenes as files.

mod diagram;
mod drawio;
mod layout_json;
pub mod report;
pub mod sarif;
pub mod svg;
#[cfg(test)]
mod tests;

pub use diagram::{dot, mermaid};
pub use drawio::drawio;
pub use layout_json::scene_json;

/// Controls, which terminals obey and XML forbids, and the marks that reorder text, are shown as `�`.
pub(crate) fn harmless(character: char) -> char {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks = matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    if character.is_control() || reorders || breaks { char::REPLACEMENT_CHARACTER } else { character }
}
