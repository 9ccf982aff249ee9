//! A Jinja template that is read as plain YAML, because it was pasted or has the wrong name.

use super::plan::{NETWORKS_FILE, ROLES_FILE};
use crate::diagnostic::{Diagnostic, codes};
use crate::source::{File, Span};

/// Takes the place of a syntax error that Jinja has caused.
pub fn explain_unrendered(file: &File, syntax_error: Span) -> Option<Diagnostic> {
    let text = &*file.text;
    let line_end =
        text.get(syntax_error.start as usize..)?.find('\n').map_or(text.len(), |end| syntax_error.start as usize + end);
    let mut offset = 0;
    let (start, line) = text[..line_end].split_inclusive('\n').find_map(|line| {
        let start = offset + line.len() - line.trim_start().len();
        offset += line.len();
        // An indented statement may be part of a script, and other expressions may be Ansible's.
        let is_last = offset + 1 >= line_end;
        let is_statement =
            ["{%", "{#"].iter().any(|tag| if is_last { line.trim_start() } else { line }.starts_with(tag));
        let prints_data = ["{{role", "{{ role", "{{network", "{{ network"].iter().any(|tag| line.contains(tag));
        (is_statement || prints_data && is_last).then_some((start, line.trim()))
    })?;
    let networks = if text.contains("in networks") || text.contains("{{network") {
        format!(" and `{NETWORKS_FILE}`")
    } else {
        String::new()
    };
    let message =
        format!("This is a Jinja template. To be rendered, it needs `{ROLES_FILE}`{networks} from its TripleO tree");
    let hint = "Open the whole tripleo-heat-templates folder. Or add the data beside this file, \
        and give this file a name that ends in `.j2.yaml`, `.role.j2.yaml` or `.network.j2.yaml`.";
    Some(Diagnostic::error(&codes::JINJA, Span::new(file.id, start..start + line.len()), message).with_hint(hint))
}
