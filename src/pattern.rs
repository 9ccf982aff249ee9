//! Python's regular expressions, with bounded work.

use fancy_regex::{Regex, RegexBuilder};

use crate::limits;

pub fn compile(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern).backtrack_limit(limits::REGEX_STEPS).build().map_err(|error| error.to_string())
}
