//! Which version of the language a tree is written in.

use super::heat::RELEASES;
use super::{Dialect, Release, Version};
use crate::diagnostic::{Diagnostic, codes};
use crate::source::Span;
use crate::yaml::Node;

/// `None` if the tree is no template. A missing or wrong version still gives the nearest one, with a problem.
pub fn version(tree: &Node, dialect: Option<Dialect>, problems: &mut Vec<Diagnostic>) -> Option<Version> {
    let has = |key| tree.get(key).is_some();
    let top = tree.entries().first().map_or(Span { end: tree.span.start, ..tree.span }, |entry| entry.key_span);
    let version = if let Some(written) = tree.get(Version::NEWEST_HOT.key()) {
        return Some(hot_version(written, problems));
    } else if has(Version::HeatCfn.key()) {
        if dialect == Some(Dialect::Aws) { Version::Aws } else { Version::HeatCfn }
    } else if has(Version::Aws.key()) || has("Resources") {
        let heat = dialect.map_or_else(|| has_openstack_type(tree), |dialect| dialect == Dialect::Heat);
        if heat { Version::HeatAws } else { Version::Aws }
    } else if ["resources", "outputs", "conditions"].into_iter().any(has) || declares_parameters(tree) {
        Version::NEWEST_HOT
    } else {
        let found = if tree.is_null() {
            "is empty".into()
        } else if tree.as_map().is_some() {
            "has no version line and no resources".into()
        } else {
            format!("is {}, not a map of sections", tree.kind_name())
        };
        let problem = Diagnostic::error(&codes::NOT_A_TEMPLATE, top, format!("This is not a template: it {found}"));
        problems
            .push(problem.with_hint("A template starts with `heat_template_version` or `AWSTemplateFormatVersion`."));
        return None;
    };
    let line = format!("{}: {}", version.key(), version.date());
    match tree.get(version.key()) {
        Some(written) if written.as_str() == Some(version.date()) => {}
        Some(written) => {
            let problem = Diagnostic::error(
                &codes::VERSION,
                written.span,
                format!("`{}` can only be {}", version.key(), version.date()),
            );
            problems.push(problem.with_fix(
                format!("Change to {}", version.date()),
                written.span,
                format!("\"{}\"", version.date()),
            ));
        }
        None if !version.rules().needs_version_line => {}
        None => {
            let problem = Diagnostic::error(&codes::VERSION, top, "The template does not give its version");
            problems.push(problem.with_hint(format!("Start the file with `{line}`.")));
        }
    }
    if version == Version::HeatCfn
        && let Some(other) = tree.entry(Version::Aws.key())
    {
        problems.push(
            Diagnostic::error(&codes::VERSION, other.key_span, "The template has two version lines")
                .with_hint("Keep one."),
        );
    }
    Some(version)
}

fn hot_version(written: &Node, problems: &mut Vec<Diagnostic>) -> Version {
    let text = written.as_str().unwrap_or_default();
    if let Some(release) = Release::named(text) {
        return Version::Hot(release);
    }
    let known: Vec<&str> = RELEASES.iter().flat_map(|(_, date, name)| [Some(*date), *name]).flatten().collect();
    let message = format!("{} is not a template version that Heat knows", written.to_value().preview(40));
    let problem = Diagnostic::error(&codes::VERSION, written.span, message);
    problems.push(problem.with_hint(format!("Use one of: {}.", known.join(", "))).suggesting(text, &known));
    Version::NEWEST_HOT
}

fn has_openstack_type(tree: &Node) -> bool {
    let resources = tree.get("Resources").map_or(&[][..], Node::entries);
    resources
        .iter()
        .any(|entry| entry.value.get("Type").and_then(Node::as_str).is_some_and(|name| name.starts_with("OS::")))
}

/// An environment has a `parameters` section too, but of plain values.
fn declares_parameters(tree: &Node) -> bool {
    let parameters = tree.get("parameters").map_or(&[][..], Node::entries);
    !parameters.is_empty() && parameters.iter().all(|entry| entry.value.get("type").is_some())
}
