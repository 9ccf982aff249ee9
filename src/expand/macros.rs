//! The macros that a template calls, and what each may change.

use super::Expansion;
use crate::source::Text;
use crate::yaml::Node;

pub const SERVERLESS: &str = "AWS::Serverless";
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
pub const MACRO_CALL: &str = "Fn::Transform";

/// The macros that `Transform` or `Fn::Transform` names in this map.
fn macros_under<'n>(map: &'n Node, key: &str) -> impl Iterator<Item = &'n Text> + use<'n> {
    let calls = map.get(key).map_or(&[][..], Node::one_or_many);
    calls.iter().filter_map(|call| call.get("Name").unwrap_or(call).as_text())
}

/// Whether someone's own macro is called on this map, and so may give meaning to any of its keys.
pub fn calls_unknown_macro(map: &Node) -> bool {
    macros_under(map, MACRO_CALL).any(|name| &**name != INCLUDE)
}

impl Expansion {
    pub(super) fn note_macros(&mut self, tree: &Node, text: &str) {
        let at_top = || macros_under(tree, "Transform").chain(macros_under(tree, MACRO_CALL));
        self.transforms.extend(at_top().cloned());
        self.includes_anywhere = at_top().any(|name| &**name == INCLUDE);
        for section in tree.entries() {
            for name in macros_under(&section.value, MACRO_CALL) {
                self.transforms.push(name.clone());
                if &**name == INCLUDE {
                    self.including_sections.push(section.key.clone());
                }
            }
        }
        // `Fn::Transform` may stand at any depth, and the text is quicker to search than the tree.
        self.has_inner_macro = text.contains(MACRO_CALL) || text.contains("!Transform");
    }

    /// The macros that heatscope does not expand.
    pub fn unexpanded_transforms(&self) -> impl Iterator<Item = &Text> {
        self.transforms.iter().filter(|name| &***name != LANGUAGE_EXTENSIONS && !name.starts_with(SERVERLESS))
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
        self.includes_anywhere || self.including_sections.iter().any(|name| &**name == section)
    }

    /// Whether names may be used in text that is not at hand: what a macro or an undrawn loop would give.
    pub fn has_unseen_parts(&self) -> bool {
        self.has_inner_macro
            || self.has_unknown_macro()
            || self.includes_into("Resources")
            || !self.unexpanded_prefixes.is_empty()
    }

    /// Someone's own macro, and a loop that is not drawn, can add a name to any section.
    pub fn may_write(&self, name: &str) -> bool {
        self.has_unknown_macro() || self.unexpanded_prefixes.iter().any(|prefix| name.starts_with(&**prefix))
    }
}
