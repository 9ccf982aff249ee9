//! Whether a name that the catalogue lacks is a slip of the pen, or may be newer than the catalogue.

use crate::diagnostic::{Diagnostic, Severity, closest};

const MAY_BE_NEW: &str = "If AWS has added it lately, all is well.";

/// The error with what was meant. Without a near match it is a warning.
pub(super) fn judge<'n>(
    error: Diagnostic,
    written: &str,
    names: impl Iterator<Item = &'n str>,
    type_name: &str,
) -> Diagnostic {
    let names: Vec<&str> = names.collect();
    let with_type = names.iter().copied().find(|name| differs_by_type(written, name, type_name));
    let similar = closest(written, &names).copied();
    let slip = with_type.or(similar.filter(|meant| is_slip(written, meant)));
    if let Some(meant) = slip {
        return error.meaning(written, meant);
    }
    let mut warning = Diagnostic { severity: Severity::Warning, ..error };
    if let Some(meant) = similar {
        warning = warning.meaning(written, meant);
    }
    let hint = warning.hint.take().map_or(MAY_BE_NEW.into(), |hint| format!("{hint} {MAY_BE_NEW}"));
    warning.with_hint(hint)
}

/// A letter or two. Another number, as in `python3.99` or `TableV2`, is how new things are named.
pub(super) fn is_slip(written: &str, meant: &str) -> bool {
    let digits = |name: &str| name.replace(|letter: char| !letter.is_ascii_digit(), "");
    let own_name = meant.rsplit(':').next().unwrap_or(meant);
    let allowed = if own_name.len() < 8 { 1 } else { 2 };
    written.len().abs_diff(meant.len()) <= allowed
        && digits(written) == digits(meant)
        && strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase()) <= allowed
}

/// `Url` for a queue's `QueueUrl`, or `BucketArn` for a bucket's `Arn`.
fn differs_by_type(written: &str, meant: &str, type_name: &str) -> bool {
    let prefix = meant.strip_suffix(written).or_else(|| written.strip_suffix(meant));
    prefix.is_some_and(|prefix| prefix.len() > 2 && type_name.ends_with(prefix))
}
