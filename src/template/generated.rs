//! What macros that are not expanded, such as SAM, may add to a template.

use super::{Field, Item, Reference, ReferenceKind, Template};
use crate::expand::SERVERLESS;
use crate::yaml::Node;

/// The properties of a serverless resource that SAM turns into other resources.
const GENERATING: &[&str] = &[
    "Events",
    "DeploymentPreference",
    "Domain",
    "DataSources",
    "Functions",
    "Resolvers",
    "ApiKeys",
    "Cache",
    "DomainName",
];

impl Template {
    /// The text of the parts that only a transform reads, and in which it may use parameters and conditions.
    pub fn text_for_transforms(&self) -> String {
        if self.expansion.transforms.is_empty() {
            return String::new();
        }
        let resources = self.tree.get("Resources").map_or(&[][..], Node::entries);
        let connectors = resources.iter().filter_map(|resource| resource.value.get("Connectors"));
        let sections = ["Globals", "Hooks"].into_iter().filter_map(|key| self.tree.get(key));
        sections.chain(connectors).map(|node| self.file.slice(node.span)).collect()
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
        // Modules and SAM name what they generate after the resource that asks for it. SAM has a few fixed names too.
        let prefixes =
            || name.char_indices().take(LONGEST_LOGICAL_ID).filter_map(|(end, _)| self.resources.get(&name[..end]));
        let by_sam = || {
            name.starts_with("Serverless")
                || name == "CodeDeployServiceRole"
                || prefixes().any(|resource| resource.type_name.starts_with(SERVERLESS))
        };
        let by_rotation = || prefixes().any(|resource| resource.type_name.ends_with("::RotationSchedule"));
        (self.version.rules().has_transforms && prefixes().any(|resource| resource.type_name.ends_with("::MODULE")))
            || (self.expansion.uses_sam() && by_sam())
            || (self.expansion.uses_secrets_manager() && by_rotation())
    }

    /// The resource behind a name such as `Handler.Alias`, which SAM creates after it.
    pub fn serverless_owner_of(&self, name: &str) -> Option<Item> {
        let (index, _, resource) = self.resources.get_full(name.split_once('.')?.0)?;
        (self.expansion.uses_sam() && resource.type_name.starts_with(SERVERLESS)).then_some(Item::Resource(index))
    }

    /// Whether a reference really comes from, or leads to, a resource that SAM generates.
    pub fn involves_generated(&self, Reference { site, name, .. }: &Reference) -> bool {
        let from_generated = || {
            matches!(site.owner, Item::Resource(index) if self.resources[index].type_name.starts_with(SERVERLESS))
                && site.field == Field::Properties
                && site.path.split(['.', '[']).next().is_some_and(|property| GENERATING.contains(&property))
        };
        self.expansion.uses_sam()
            && (from_generated() || name.as_str().and_then(|name| self.serverless_owner_of(name)).is_some())
    }
}
