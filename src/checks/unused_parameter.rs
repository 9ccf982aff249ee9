//! Parameters that nothing reads.

use super::{Subject, edits};
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::environment::is_built_in;
use crate::eval::Origin;
use crate::source::{HashSet, Text};
use crate::template::{Declaration, Item, Parameter, Reference, ReferenceKind, Template};

pub static CODE: Code = Code {
    name: "unused-parameter",
    explanation: "Nothing in the template reads this parameter, so its value has no effect. \
        Remove it, or use it where it was meant to go.

A nested template must declare whatever its parent may pass, so only the root is checked. \
For the same reason, a parameter with an empty default is spared in a template that only computes outputs. \
So is one whose description, comment or group says that it is unused, ignored, deprecated or for compatibility. \
Several unused parameters are reported together.",
};

const EXCUSES: [&str; 5] = ["unused", "not used", "ignored", "deprecated", "compat"];
const NAMES_IN_MESSAGE: usize = 6;
/// More than this many are most likely an interface, and get one note between them.
const REPORTED_ALONE: usize = 2;
const MOST_MISSPELT: usize = 100;

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let template = &subject.stack.template;
    let is_computed = |used: &Reference| used.kind == ReferenceKind::Parameter && used.name.constant.is_none();
    if !subject.is_root || template.expansion.has_unseen_parts() || template.references.iter().any(is_computed) {
        return Vec::new();
    }
    let read = read_names(template);
    let for_transforms = template.text_for_transforms();
    let computes = |name: &str| !is_built_in(name) || name.starts_with("OS::Heat::");
    let only_computes = template.version.is_hot()
        && !template.outputs.is_empty()
        && template.resources.values().all(|resource| computes(&resource.type_name));
    let is_slot = |parameter: &Parameter| {
        only_computes
            && parameter
                .default
                .as_ref()
                .is_some_and(|(value, _)| value.as_number().is_none() && !value.truthiness().possible())
    };
    let mut unused: Vec<_> = template
        .parameters
        .iter()
        .filter(|(name, _)| !read.contains(*name) && !for_transforms.contains(&***name))
        .map(|(_, parameter)| parameter)
        .filter(|parameter| !is_slot(parameter) && !is_excused(template, parameter))
        .map(|parameter| &parameter.declaration)
        .collect();
    // A misspelt name has its own problem, and removing the parameter would be the wrong fix.
    for name in undeclared_names(template).take(MOST_MISSPELT) {
        if let Some(meant) = closest(name, template.parameters.keys()) {
            unused.retain(|declaration| declaration.name != *meant);
        }
    }
    if unused.len() > REPORTED_ALONE
        && let [first, rest @ ..] = &unused[..]
    {
        let names: Vec<_> = unused.iter().take(NAMES_IN_MESSAGE).map(|one| format!("`{}`", one.name)).collect();
        let more = if unused.len() > NAMES_IN_MESSAGE { ", …" } else { "" };
        let message = format!("{} parameters are never read: {}{more}", unused.len(), names.join(", "));
        let problem = Diagnostic::note(&CODE, first.name_span, message);
        return vec![rest.iter().fold(problem, |problem, one| {
            problem.with_related(one.name_span, format!("`{}` is never read", one.name))
        })];
    }
    let describe = |declaration: &Declaration| {
        let name = &declaration.name;
        let problem = Diagnostic::note(&CODE, declaration.name_span, format!("Parameter `{name}` is never read"));
        // Heat refuses a value, or a group member, for a parameter that is not declared.
        let settings = &subject.stack.parameters[template.parameters.get_index_of(name).unwrap_or_default()].settings;
        let is_needed = settings.iter().any(|setting| setting.origin == Origin::EnvironmentParameters)
            || template.groups.iter().flat_map(|group| &group.members).any(|(member, _)| member == name);
        match edits::declaration_removal(template, declaration) {
            Some(span) if !is_needed => problem.with_fix(format!("Remove `{name}`"), span, ""),
            _ => problem,
        }
    };
    unused.into_iter().map(describe).collect()
}

fn undeclared_names(template: &Template) -> impl Iterator<Item = &str> {
    let unresolved =
        template.references.iter().filter(|used| used.kind == ReferenceKind::Parameter && used.target.is_none());
    unresolved.filter_map(|used| used.name.as_str()).filter(|name| !template.version.pseudo_parameters().contains(name))
}

/// Loops and the functions of rules take a parameter's bare name.
fn read_names(template: &Template) -> HashSet<Text> {
    let mut names: HashSet<Text> = template.expansion.loop_parameters.keys().cloned().collect();
    for item in template.named_items() {
        if let parameter @ Item::Parameter(_) = item {
            names.insert(template.declaration(parameter).name.clone());
        }
    }
    for assertion in &template.assertions {
        for test in assertion.condition.iter().chain([&assertion.test]) {
            test.walk(&mut |expr| names.extend(expr.as_str().map(Text::from)));
        }
    }
    names
}

/// Whether the author says that it is unused.
fn is_excused(template: &Template, parameter: &Parameter) -> bool {
    let Declaration { name, span, .. } = &parameter.declaration;
    let comments = template.file.slice(*span).lines().filter_map(|line| Some(line.split_once(" #")?.1));
    let groups = template.groups.iter().filter(|group| group.members.iter().any(|(member, _)| member == name));
    let mut remarks =
        comments.chain(parameter.description.as_deref()).chain(groups.filter_map(|group| group.label.as_deref()));
    remarks.any(|remark| EXCUSES.iter().any(|excuse| remark.to_lowercase().contains(excuse)))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    #[test]
    fn counts_reads_on_every_branch() {
        let text = "parameters:\n  a: {type: string}\n  «b»:\n    type: string\noutputs: {o: {value: {if: [false, {get_param: a}, x]}}}";
        assert!(fixed(&CODE, text).starts_with("parameters:\n  a: {type: string}\noutputs:"));
    }

    #[test]
    fn spares_the_one_that_a_misspelt_name_means() {
        check(
            &CODE,
            "parameters: {flavor: {type: string}, «image»: {type: string}}\noutputs: {o: {value: {get_param: flavour}}}",
        );
    }

    #[test]
    fn a_computed_name_may_read_any() {
        check(
            &CODE,
            "parameters: {a: {type: string}, b: {type: string}}\noutputs: {o: {value: {get_param: {get_param: a}}}}",
        );
    }

    #[test]
    fn spares_what_a_parent_would_pass_and_what_is_marked() {
        let parameters = "slot: {type: json, default: {}}, old: {type: string, description: Deprecated.}, «size»: {type: number, default: 0}";
        check(&CODE, &format!("parameters: {{{parameters}}}\noutputs: {{o: {{value: 1}}}}"));
    }

    #[test]
    fn reports_many_together() {
        let found = check(&CODE, "parameters: {«a»: {type: json}, b: {type: json}, c: {type: json}}");
        assert_eq!((&*found[0].message, found[0].related.len()), ("3 parameters are never read: `a`, `b`, `c`", 2));
    }
}
