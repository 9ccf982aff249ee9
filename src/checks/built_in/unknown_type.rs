//! A type that is named like a built-in one, but is none.

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::environment::is_built_in;
use crate::eval::ResourceState;
use crate::template::Resource;

pub static CODE: Code = Code {
    name: "unknown-type",
    explanation: "A resource's type is named like one of Heat's or AWS's own, but there is no such type. \
        It may be misspelt or removed, or it may come from a plug-in or an environment that is not in the workspace. \
        For AWS, a near miss is an error. Any other name is a warning, since AWS may have added it.",
};

pub(super) fn check(resource: &Resource, state: &ResourceState, catalog: &Catalog) -> Option<Diagnostic> {
    // A stock cloud maps some `AWS::` names to templates of its own.
    let name = Some(&*state.resolved_type).filter(|name| name.starts_with("OS::") && is_built_in(name))?;
    let problem = Diagnostic::warning(&CODE, resource.type_span, format!("Heat has no type `{name}`"))
        .with_hint("If the cloud has a plug-in for it, or an environment maps it, all is well.");
    Some(match closest(name, catalog.types.keys()) {
        Some(meant) if *resource.type_name == *name => problem.suggesting(name, [meant]),
        _ => problem,
    })
}

#[cfg(test)]
mod tests {
    use super::super::problems_of;
    use super::CODE;

    #[test]
    fn warns_only_within_heats_own_services() {
        let resources = "a: {type: OS::Nova::Sever}, b: {type: OS::TripleO::Server}, c: {type: OS::Quantum::Net}";
        assert_eq!(problems_of(&CODE, resources), ["warning: Heat has no type `OS::Nova::Sever`"]);
    }
}
