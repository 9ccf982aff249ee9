//! What can be said of a template whose macros, such as SAM, are not expanded.

use super::{Field, Item, Reference, ReferenceKind, Template, Version};
use crate::source::Text;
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
const SERVERLESS: &str = "AWS::Serverless";
const INCLUDE: &str = "AWS::Include";
pub const LANGUAGE_EXTENSIONS: &str = "AWS::LanguageExtensions";
pub const SAM: &str = "AWS::Serverless-2016-10-31";
pub const SECRETS_MANAGER: &str = "AWS::SecretsManager-2024-09-16";
/// The transforms that AWS provides. What each may change is documented, so the rest of a template is checked.
pub const AWS_TRANSFORMS: &[&str] = &[
    INCLUDE,
    LANGUAGE_EXTENSIONS,
    SAM,
    SECRETS_MANAGER,
    "AWS::SecretsManager-2020-07-23",
    "AWS::CodeDeployBlueGreen",
    "AWS::ServiceCatalog",
];
/// The key that calls a macro on the map that it stands in.
pub(super) const MACRO_CALL: &str = "Fn::Transform";

/// The macros that `Transform` or `Fn::Transform` names in this map.
pub(super) fn macros_under<'n>(map: &'n Node, key: &str) -> impl Iterator<Item = &'n Text> + use<'n> {
    let calls = map.get(key).map_or(&[][..], Node::one_or_many);
    calls.iter().filter_map(|call| call.get("Name").unwrap_or(call).as_text())
}

/// Whether someone's own macro is called on this map, and so may give meaning to any of its keys.
pub(super) fn calls_unknown_macro(map: &Node) -> bool {
    macros_under(map, MACRO_CALL).any(|name| &**name != INCLUDE)
}

impl Template {
    /// The macros that heatscope does not expand.
    pub fn unexpanded_transforms(&self) -> impl Iterator<Item = &Text> {
        self.transforms.iter().filter(|name| &***name != LANGUAGE_EXTENSIONS)
    }

    /// Whether some macro may change the template in any way.
    pub fn has_unknown_macro(&self) -> bool {
        self.transforms.iter().any(|name| !AWS_TRANSFORMS.contains(&&**name))
    }

    pub fn has_language_extensions(&self) -> bool {
        self.transforms.iter().any(|name| &**name == LANGUAGE_EXTENSIONS)
    }

    pub fn uses_sam(&self) -> bool {
        self.transforms.iter().any(|name| name.starts_with(SERVERLESS))
    }

    pub fn uses_secrets_manager(&self) -> bool {
        self.transforms.iter().any(|name| name.starts_with("AWS::SecretsManager-"))
    }

    /// Whether `AWS::Include` may add entries to this section.
    pub fn includes_into(&self, section: &str) -> bool {
        let includes = |map: &Node, key| macros_under(map, key).any(|name| &**name == INCLUDE);
        self.transforms.iter().any(|name| &**name == INCLUDE)
            && (includes(&self.tree, "Transform")
                || includes(&self.tree, MACRO_CALL)
                || self.tree.get(section).is_some_and(|entries| includes(entries, MACRO_CALL)))
    }

    /// Whether names may be used in text that is not at hand: what a macro or an undrawn loop would give.
    pub fn has_unseen_parts(&self) -> bool {
        // `Fn::Transform` may stand at any depth, and the text is quicker to search than the tree.
        let has_inner_macro =
            self.version == Version::Aws && [MACRO_CALL, "!Transform"].iter().any(|call| self.file.text.contains(call));
        has_inner_macro
            || self.has_unknown_macro()
            || self.includes_into("Resources")
            || !self.unexpanded_prefixes.is_empty()
    }

    /// The text of the parts that only a transform reads, and in which it may use parameters and conditions.
    pub fn text_for_transforms(&self) -> String {
        if self.transforms.is_empty() {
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
            return self.includes_into("Conditions") || self.may_write(name);
        }
        self.includes_into("Resources") || self.may_write(name) || self.may_make_resource(name)
    }

    pub fn may_declare_output(&self, name: &str) -> bool {
        self.includes_into("Outputs") || self.may_write(name)
    }

    /// Someone's own macro, and a loop that is not drawn, can add to any section.
    fn may_write(&self, name: &str) -> bool {
        self.has_unknown_macro() || self.unexpanded_prefixes.iter().any(|prefix| name.starts_with(&**prefix))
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
        (self.version == Version::Aws && prefixes().any(|resource| resource.type_name.ends_with("::MODULE")))
            || (self.uses_sam() && by_sam())
            || (self.uses_secrets_manager() && by_rotation())
    }

    /// The resource behind a name such as `Handler.Alias`, which SAM creates after it.
    pub fn serverless_owner_of(&self, name: &str) -> Option<Item> {
        let (index, _, resource) = self.resources.get_full(name.split_once('.')?.0)?;
        (self.uses_sam() && resource.type_name.starts_with(SERVERLESS)).then_some(Item::Resource(index))
    }

    /// Whether a reference really comes from, or leads to, a resource that SAM generates.
    pub fn involves_generated(&self, Reference { site, name, .. }: &Reference) -> bool {
        let from_generated = || {
            matches!(site.owner, Item::Resource(index) if self.resources[index].type_name.starts_with(SERVERLESS))
                && site.field == Field::Properties
                && site.path.split(['.', '[']).next().is_some_and(|property| GENERATING.contains(&property))
        };
        self.uses_sam() && (from_generated() || name.as_str().and_then(|name| self.serverless_owner_of(name)).is_some())
    }
}
