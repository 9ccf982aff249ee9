//! Whether a text is a log. The page asks before it downloads the readers, so this uses none of them.

use super::status::leading_status;

/// How the lines begin that only a template or an environment has.
const SECTIONS: &[&str] = &[
    "heat_template_version:",
    "HeatTemplateFormatVersion:",
    "AWSTemplateFormatVersion:",
    "resources:",
    "Resources:",
    "parameters:",
    "parameter_defaults:",
    "resource_registry:",
];
const JSON_SECTIONS: &[&str] = &["\"heat_template_version\"", "\"AWSTemplateFormatVersion\"", "\"Resources\""];
/// What stands before a status in an event line, JSON and YAML. A stack's own status is in a file of values too.
const LEADS: &[&str] = &["]:", "resource_status\":", "ResourceStatus\":", "resource_status:", "ResourceStatus:"];
const AWS_TEXT_LABELS: &[&str] = &["STACKEVENTS\t", "STACKRESOURCES\t", "STACKRESOURCESUMMARIES\t"];
const AWS_TABLE_TITLES: &[&str] = &["DescribeStackEvents", "DescribeStackResources", "ListStackResources"];

/// A log is only read, so a byte that is no text need not stop it. PowerShell's `>` writes UTF-16.
pub fn decode_leniently(bytes: &[u8]) -> String {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
}

/// Whether a client printed this about a stack's events or resources. A template that quotes such lines is no log.
pub fn is_log(text: &str) -> bool {
    let mut has_status = false;
    let mut previous = "";
    for line in text.trim_start_matches('\u{feff}').lines() {
        // After the first event, an indented section is a reason that quotes a template.
        let content = if has_status { line } else { line.trim_start() };
        if SECTIONS.iter().any(|section| content.starts_with(section)) {
            return false;
        }
        if !has_status && !content.starts_with('#') {
            if JSON_SECTIONS.iter().any(|section| content.contains(section)) {
                return false;
            }
            let is_failure = content.starts_with("status: ") && previous.starts_with("physical_resource_id:");
            has_status = is_failure || reports_status(content) || is_aws_text_or_table(content);
        }
        previous = content;
    }
    has_status
}

/// Such a log is not read, but it gets a message of its own.
pub fn is_aws_text_or_table(line: &str) -> bool {
    let title = line.trim().strip_prefix('|').unwrap_or_default().trim_matches(['|', ' ']);
    AWS_TABLE_TITLES.contains(&title) || AWS_TEXT_LABELS.iter().any(|label| line.starts_with(label))
}

fn reports_status(line: &str) -> bool {
    for (at, _) in line.match_indices('_') {
        let before = line[..at].trim_end_matches(|letter: char| letter.is_ascii_uppercase());
        if before.ends_with('_') {
            continue;
        }
        let Some(status) = leading_status(&line[before.len()..]) else { continue };
        let lead = without_colours(before).trim_end_matches([' ', '\u{a0}', '"']);
        let lead = without_colours(lead);
        let rest = &line[before.len() + status.len()..];
        // A script's `CREATE_FAILED|UPDATE_FAILED` is no row of a table.
        let is_cell = lead.ends_with('|') && !before.ends_with('|') && rest.contains('|');
        let after = rest.strip_prefix([' ', '\u{a0}']).unwrap_or_default();
        let next_word = after.split_whitespace().next().unwrap_or_default();
        if is_cell || LEADS.iter().any(|known| lead.ends_with(known)) || next_word.contains("::") {
            return true;
        }
    }
    false
}

/// Without the colour codes at its end.
fn without_colours(mut text: &str) -> &str {
    while let Some(code) = text.strip_suffix('m')
        && let Some(rest) = code.trim_end_matches(|c: char| c.is_ascii_digit() || c == ';').strip_suffix("\x1b[")
    {
        text = rest;
    }
    text
}
