//! What can be said of secrets in text that cannot be read as YAML.

/// The keys that hide a parameter.
pub const HIDING_KEYS: &[&str] = &["hidden", "NoEcho"];

pub fn may_hide_parameters(text: &str) -> bool {
    HIDING_KEYS.iter().any(|key| text.contains(key))
}

/// `hidden` are the names that other files hide. In one, `wildcard` stands for any text.
pub fn may_hold_secret<'a>(text: &str, hidden: impl IntoIterator<Item = &'a str>, wildcard: Option<char>) -> bool {
    let occurs = |name: &str| name.split(|letter| Some(letter) == wildcard).all(|piece| text.contains(piece));
    may_hide_parameters(text) || hidden.into_iter().any(occurs)
}
