//! The engines' words for a state, such as `UPDATE_ROLLBACK_IN_PROGRESS`.

const ACTIONS: &[&str] = &[
    "CREATE", "UPDATE", "DELETE", "ROLLBACK", "INIT", "CHECK", "SUSPEND", "RESUME", "SNAPSHOT", "RESTORE", "ADOPT",
    "SIGNAL", "REVIEW", "IMPORT", "EXPORT",
];
const ENDINGS: &[&str] = &["_IN_PROGRESS", "_COMPLETE", "_FAILED", "_SKIPPED"];

/// The status with which a text begins.
pub fn leading_status(text: &str) -> Option<&str> {
    let length = text.bytes().take_while(|letter| letter.is_ascii_uppercase() || *letter == b'_').count();
    let word = &text[..length];
    let is_whole = begins_like_status(word) && ENDINGS.iter().any(|ending| word.ends_with(ending));
    is_whole.then_some(word)
}

pub fn is_status(word: &str) -> bool {
    leading_status(word) == Some(word)
}

/// A narrow table breaks a status over two lines.
pub fn begins_like_status(word: &str) -> bool {
    ACTIONS.contains(&action(word))
}

pub fn action(status: &str) -> &str {
    status.split('_').next().unwrap_or_default()
}

pub fn is_running(status: &str) -> bool {
    status.ends_with("_IN_PROGRESS")
}

pub fn is_failed(status: &str) -> bool {
    status.ends_with("_FAILED")
}

pub fn is_rollback(status: &str) -> bool {
    status.contains("ROLLBACK")
}

pub fn is_clean_up(status: &str) -> bool {
    status.contains("CLEANUP")
}
