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
/// What stands before a status in an event line, a table, JSON and YAML.
const LEADS: &[&str] = &["]:", "|", "_status\":", "Status\":", "_status:", "ResourceStatus:"];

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
            has_status = is_failure || reports_status(content);
        }
        previous = content;
    }
    has_status
}

fn reports_status(line: &str) -> bool {
    for (at, _) in line.match_indices('_') {
        let before = line[..at].trim_end_matches(|letter: char| letter.is_ascii_uppercase());
        if before.ends_with('_') {
            continue;
        }
        let Some(status) = leading_status(&line[before.len()..]) else { continue };
        let lead = without_colours(before).trim_end_matches([' ', '\u{a0}', '"']);
        let after = line[before.len() + status.len()..].strip_prefix([' ', '\u{a0}']).unwrap_or_default();
        let next_word = after.split_whitespace().next().unwrap_or_default();
        if LEADS.iter().any(|known| without_colours(lead).ends_with(known)) || next_word.contains("::") {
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
