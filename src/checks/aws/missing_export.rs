//! An import of a name that its stack does not export.

use crate::diagnostic::{Code, Diagnostic, closest};
use crate::eval::Stack;
use crate::paste::named;
use crate::stacks::{Joins, Link, Match, Source};

pub static CODE: Code = Code {
    name: "missing-export",
    explanation: "A stack imports a name that the [template it imports from](several-stacks.md) does not export. \
        CloudFormation refuses to deploy it. Nothing is said of an import whose stack is not in the workspace.",
};

pub(super) fn check(joins: &Joins, stack: &Stack, source: &Source) -> Vec<Diagnostic> {
    let is_all_seen = source.candidates.iter().all(|member| joins.members[*member].is_complete);
    if !source.is_one_stack || source.candidates.is_empty() || !is_all_seen {
        return Vec::new();
    }
    let is_missing = |link: &&Link| link.offers.is_empty() && link.import.active().possible();
    source.links.iter().filter(is_missing).map(|link| describe(joins, stack, source, link)).collect()
}

fn describe(joins: &Joins, stack: &Stack, source: &Source, link: &Link) -> Diagnostic {
    let name = link.import.shown();
    let first = &joins.members[source.candidates[0]];
    let message = match (source.certainty, &joins.titles_of(&source.candidates)[..]) {
        (Match::Named, [title]) => format!("`{title}` does not export `{name}`"),
        (_, [title]) => format!("`{title}`, which `{}` is inferred to mean, does not export `{name}`", source.name),
        (_, titles) if titles.len() <= 4 => format!("None of {} exports `{name}`", named(titles)),
        (_, titles) => format!("None of the {} candidates for `{}` exports `{name}`", titles.len(), source.name),
    };
    let problem = Diagnostic::warning(&CODE, link.import.span(), message);
    let exported = Vec::from_iter(first.exports.iter().map(|export| export.short_name()));
    let wanted = link.import.short_name();
    // A name that another template exports is no misspelling.
    let is_real = joins.members.iter().flat_map(|member| &member.exports).any(|export| export.short_name() == wanted);
    if !is_real
        && let Some(meant) = closest(&wanted, &exported)
        && let Some(index) = exported.iter().position(|name| name == meant)
    {
        let output = first.exports[index].output().declaration.name_span;
        return problem.with_hint(format!("Did you mean `{meant}`?")).with_related(output, "Exported here");
    }
    problem.with_hint(match source.parameter {
        Some(index) => {
            let parameter = &stack.template.parameters[index].declaration.name;
            format!("Export it there. If another template is meant, give `{parameter}` that template's name.")
        }
        None => "Export it there, or correct the name.".into(),
    })
}
