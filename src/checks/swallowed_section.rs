//! Sections that have become part of the description.

use super::edits;
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::source::Span;
use crate::template::Template;

pub static CODE: Code = Code {
    name: "swallowed-section",
    explanation: "A whole section is indented under `description`, so it is part of that text and declares nothing. \
        The template may still be valid, and create less than it seems to. Move the section to the left margin.

```yaml
description: >
  A web server.

  resources:  # still the description
    server: ...
```",
};

pub(super) fn check(template: &Template) -> Option<Diagnostic> {
    let file = &*template.file;
    let version = template.version;
    let description = template.tree.get(version.word("description", "Description"))?.span;
    let mut lines = Vec::new();
    let mut start = edits::line_start(file, description.start);
    for line in file.text.get(start..description.end as usize)?.split_inclusive('\n') {
        lines.push((start, line.len() - line.trim_start_matches(' ').len(), line.trim()));
        start += line.len();
    }
    lines.retain(|(.., text)| !text.is_empty());
    let is_heading = |text: &str| {
        text.strip_suffix(':')
            .is_some_and(|name| version.sections().contains(&name) && template.tree.get(name).is_none())
    };
    // Prose may have such a line too, but not with a declaration under it.
    let first = lines
        .windows(2)
        .position(|pair| is_heading(pair[0].2) && pair[1].1 > pair[0].1 && pair[1].2.contains([':', '#']))?;
    let (at, indent, heading) = lines[first];
    let name = heading.trim_end_matches(':');
    let message = format!("The `{name}` section is part of the description, so it declares nothing");
    let mut problem = Diagnostic::warning(&CODE, Span::new(file.id, at + indent..at + indent + name.len()), message);
    let outdent = |(at, own, _): &(usize, usize, &str)| (Span::new(file.id, *at..at + indent.min(*own)), String::new());
    problem
        .fixes
        .push(Fix { title: "Move it to the left margin".into(), edits: lines[first..].iter().map(outdent).collect() });
    Some(problem.with_hint("It is indented under `description`. Move it to the left margin."))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    #[test]
    fn moves_the_section_out() {
        let text = "description: >\n  Text.\n\n  «resources»:\n    a:\n      type: T\noutputs: {}";
        assert_eq!(fixed(&CODE, text), "description: >\n  Text.\n\nresources:\n  a:\n    type: T\noutputs: {}");
    }

    #[test]
    fn leaves_prose_and_usage_examples_alone() {
        check(
            &CODE,
            "description: |\n  It has two\n  outputs:\n  a and b.\n  resources:\n    a: {type: this.yaml}\nresources: {}",
        );
    }
}
