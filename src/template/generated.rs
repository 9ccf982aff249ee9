//! What macros that are not expanded may add to a template.

use super::{ReferenceKind, Template};

impl Template {
    /// The text of the parts that only a transform reads, and in which it may use parameters and conditions.
    pub fn text_for_transforms(&self) -> &str {
        let hooks = self.tree.get("Hooks").filter(|_| !self.expansion.transforms.is_empty());
        hooks.map_or("", |hooks| self.file.slice(hooks.span))
    }

    /// Whether a macro could declare what a reference of this kind names.
    pub fn may_declare(&self, kind: ReferenceKind, name: &str) -> bool {
        if kind == ReferenceKind::Condition {
            return self.expansion.includes_into("Conditions") || self.expansion.may_write(name);
        }
        self.expansion.includes_into("Resources") || self.expansion.may_write(name) || self.may_make_resource(name)
    }

    pub fn may_declare_output(&self, name: &str) -> bool {
        self.expansion.includes_into("Outputs") || self.expansion.may_write(name)
    }

    /// Whether one of AWS's transforms, or a module, could make a resource of this name.
    fn may_make_resource(&self, name: &str) -> bool {
        const LONGEST_LOGICAL_ID: usize = 255;
        // They name what they generate after the resource that asks for it.
        let prefixes =
            || name.char_indices().take(LONGEST_LOGICAL_ID).filter_map(|(end, _)| self.resources.get(&name[..end]));
        let by_rotation = || prefixes().any(|resource| resource.type_name.ends_with("::RotationSchedule"));
        (self.version.rules().has_transforms && prefixes().any(|resource| resource.type_name.ends_with("::MODULE")))
            || (self.expansion.uses_secrets_manager() && by_rotation())
    }
}
