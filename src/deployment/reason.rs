//! What the engines' stock sentences mean.

use super::status::begins_like_status;

/// Heat's reason for any ordinary step of a resource.
pub const STATE_CHANGED: &str = "state changed";
/// AWS's reason for the start of an operation.
pub const USER_INITIATED: &str = "User Initiated";
/// From this event on, AWS lets the resources that take a value from this one begin.
pub const CONFIGURED: &str = "Eventual consistency check initiated";
const NAMES_FAILURES: &str = "The following resource(s) failed to ";

pub fn says_nothing(reason: &str) -> bool {
    [STATE_CHANGED, USER_INITIATED, "Resource creation Initiated", CONFIGURED].contains(&reason)
        || (is_of_stack(reason) && (reason.ends_with(" started") || reason.ends_with(" successfully")))
}

/// Whether Heat says this of a stack, and never of a resource: `Stack CREATE started`, `Resource UPDATE failed: …`.
pub fn is_of_stack(reason: &str) -> bool {
    let Some(rest) = reason.strip_prefix("Stack ").or(reason.strip_prefix("Resource ")) else { return false };
    rest.split_once(' ').is_some_and(|(action, _)| begins_like_status(action))
}

/// Whether the engine stopped the resource. A service's own "Build of instance aborted" is a real failure.
pub fn is_cancellation(reason: &str) -> bool {
    // The later lines are a script's output, which may say anything.
    let reason = reason.lines().next().unwrap_or_default();
    if reason.ends_with(" failed: Operation cancelled") {
        return true;
    }
    for verb in [" cancelled", " canceled", " aborted"] {
        for (at, _) in reason.match_indices(verb) {
            let before = &reason[..at];
            let is_aws = ["Resource creation", "Resource update", "Resource deletion"].contains(&before);
            if is_aws || before.rsplit(' ').next().is_some_and(begins_like_status) {
                return true;
            }
        }
    }
    false
}

/// The resources that AWS lists as a stack's failures.
pub fn named_failures(reason: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for sentence in reason.split(NAMES_FAILURES).skip(1) {
        if let Some((_, list)) = sentence.split_once('[')
            && let Some((list, _)) = list.split_once(']')
        {
            names.extend(list.split(',').map(str::trim).filter(|name| !name.is_empty()));
        }
    }
    names
}

/// The stack's name in a text that holds its ARN.
pub fn stack_in_arn(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once(":stack/")?;
    rest.split('/').next()
}
