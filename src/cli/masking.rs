//! The text that an excerpt must not show. A line with a problem is often one whose value was never applied.

use std::rc::Rc;

use crate::analysis::Analysis;
use crate::source::{File, HashSet, Span};
use crate::template::Template;
use crate::template::secrecy::may_hold_secret;

/// In an environment, or a template that cannot be read, any value may be a hidden parameter's, so all are masked.
pub fn secret_spans(analysis: &Analysis) -> Vec<Span> {
    let mut spans = analysis.secret_spans();
    let mut seen = HashSet::default();
    let templates = analysis.stacks.iter().filter(|stack| stack.group.is_none() && seen.insert(stack.template.file.id));
    spans.extend(
        templates.flat_map(|stack| hidden_declarations(&stack.template)).flat_map(|span| [span, analysis.origin(span)]),
    );
    let broken: HashSet<_> = analysis
        .diagnostics
        .iter()
        .filter(|problem| problem.stops_reading())
        .flat_map(|problem| problem.rendered_span.into_iter().chain([problem.span]).map(|span| span.file))
        .collect();
    let hidden: HashSet<_> = analysis.stacks.iter().flat_map(|stack| stack.hidden_names().cloned()).collect();
    // Defaults may be meant for a template that the analysis did not reach.
    let names = || hidden.iter().map(|name| &**name).chain(["parameter_defaults"]);
    let may_hide = |file: &&Rc<File>| may_hold_secret(&file.text, names(), None);
    let environments =
        analysis.environment.files.iter().flat_map(|id| [*id, analysis.origin(Span::new(*id, 0..0)).file]);
    let environments = environments.filter_map(|id| analysis.files.get(id));
    for file in broken.into_iter().filter_map(|id| analysis.files.get(id)).filter(may_hide).chain(environments) {
        let mut start = 0;
        for line in file.text.split_inclusive('\n') {
            let key_end = line.find(": ").or(line.trim_end().strip_suffix(':').map(str::len)).unwrap_or(0);
            spans.push(Span::new(file.id, start + key_end..start + line.len()));
            start += line.len();
        }
    }
    spans
}

fn hidden_declarations(template: &Template) -> Vec<Span> {
    let mut spans = Vec::new();
    for entry in
        template.tree.get(template.version.word("parameters", "Parameters")).map_or(&[][..], |node| node.entries())
    {
        if template.parameters.get(&entry.key).is_some_and(|parameter| parameter.has_secret_part()) {
            // All but the keys and the harmless values, so that a misspelt or repeated `default` is covered.
            let mut start = entry.key_span.end;
            for field in entry.value.entries().iter().filter(|field| entry.span().contains(field.key_span)) {
                let is_harmless = ["type", "hidden", "noecho", "description"].contains(&&*field.key.to_lowercase());
                let shown = if is_harmless { field.span() } else { field.key_span };
                if shown.start >= start {
                    spans.push(Span { start, end: shown.start, ..shown });
                    start = shown.end;
                }
            }
            spans.push(Span { start, ..entry.span() });
        }
    }
    spans
}
