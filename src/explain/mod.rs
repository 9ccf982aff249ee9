//! Why a value is what it is, and what would change it. Everything here is text for people, with secrets masked.

mod words;

pub use words::{origin_text, truth_text};
