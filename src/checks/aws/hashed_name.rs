//! References to a name that SAM ends with a hash, written without it.

use crate::diagnostic::{Diagnostic, codes};
use crate::template::{Item, Reference, ReferenceKind, Template};

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let Some(deployment) = &template.expansion.sam else { return Vec::new() };
    let refuse = |reference: &Reference| {
        let Some(Item::Resource(index)) = reference.target else { return None };
        let (name, resource) = template.resources.get_index(index)?;
        resource.origin.as_ref().filter(|origin| origin.lacks_hash)?;
        let written = template.file.slice(reference.name.span);
        written.split(|letter: char| !letter.is_ascii_alphanumeric()).find(|word| *word == &**name)?;
        let hint = match deployment.shorthands.iter().find(|(_, meant)| *meant == name) {
            Some((shorthand, _)) if reference.kind == ReferenceKind::DependsOn => {
                format!(
                    "`DependsOn` cannot name it. To wait for it, put `Ref: {shorthand}` in a property or in `Metadata`."
                )
            }
            Some((shorthand, _)) => format!("Write `{shorthand}`."),
            None => "Declare the resource yourself if you need to refer to it.".into(),
        };
        let message = format!("No resource is named `{name}`: SAM ends that name with a hash");
        Some(Diagnostic::error(&codes::UNDECLARED_RESOURCE, reference.name.span, message).with_hint(hint))
    };
    template.references.iter().filter_map(refuse).collect()
}
