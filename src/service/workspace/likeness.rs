//! What sets one template's text apart from another's, judged without parsing it.

use crate::source::HashSet;

/// Keys that unrelated templates have in common, in lower case.
const COMMON_KEYS: [&str; 9] = [
    "heat_template_version",
    "awstemplateformatversion",
    "transform",
    "parameters",
    "conditions",
    "resources",
    "outputs",
    "properties",
    "type",
];

/// Whether pasted text may be a template or a diff, rather than a word or a line.
pub fn is_document(text: &str) -> bool {
    text.contains(':') && (text.trim().contains('\n') || text.trim_start().starts_with('{'))
}

/// Whether the new text keeps most of the lines that are the old one's own.
pub fn is_version_of(old: &str, new: &str) -> bool {
    let old_lines = own_lines(old);
    old_lines.intersection(&own_lines(new)).count() * 2 > old_lines.len()
}

fn own_lines(text: &str) -> HashSet<&str> {
    let is_own = |line: &&str| match entry(line) {
        Some((key, value)) if COMMON_KEYS.iter().any(|common| key.eq_ignore_ascii_case(common)) => value.contains('{'),
        _ => line.contains(char::is_alphanumeric),
    };
    text.lines().map(str::trim).filter(is_own).collect()
}

/// A line's key and value, without quotes or an opening bracket that stands alone.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    Some((key.trim_matches([' ', '\t', '"', '\'']), value.trim_end_matches('{').trim_matches([' ', '"', '\'', ','])))
}

/// The first resources' names, to know a saved template by.
pub fn summary(text: &str) -> String {
    const MOST_NAMES: usize = 4;
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text.lines().filter(|line| entry(line).is_some() && !line.trim_start().starts_with('#'));
    let Some(top) = lines.clone().next().map(indentation) else { return String::new() };
    lines.find(|line| {
        indentation(line) == top && entry(line).is_some_and(|(key, _)| key.eq_ignore_ascii_case("resources"))
    });
    let mut inside = lines.take_while(|line| indentation(line) > top).peekable();
    let depth = inside.peek().map(|line| indentation(line));
    let resources = inside.filter(|line| Some(indentation(line)) == depth).filter_map(entry);
    let mut names = Vec::from_iter(resources.map(|(name, _)| name).take(MOST_NAMES + 1));
    if names.len() > MOST_NAMES {
        names[MOST_NAMES] = "…";
    }
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn template(parameter: &str, resource: &str) -> String {
        format!(
            "heat_template_version: rocky\nparameters:\n  {parameter}:\n    type: string\nresources:\n  {resource}:\n    type: OS::Heat::None\n"
        )
    }

    #[test]
    fn what_all_templates_have_does_not_make_two_alike() {
        assert!(!is_version_of(&template("size", "disk"), &template("size", "queue")));
        assert!(is_version_of(&template("size", "disk"), &(template("size", "disk") + "  queue: {type: A}")));
    }

    #[test]
    fn a_summary_names_resources_in_yaml_and_json() {
        assert_eq!(
            summary(&(template("size", "disk") + "  # a: b\n  queue: {type: A}\noutputs:\n  o: 1")),
            "disk, queue"
        );
        assert_eq!(summary("{\n \"Resources\": {\n  \"Logs\": {\n   \"Type\": \"A\"\n  }\n }\n}"), "Logs");
        assert_eq!(summary("parameters:\n  a: 1"), "");
    }
}
