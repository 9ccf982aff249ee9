//! What can be said of a template whose macros, such as SAM, are not expanded.

use super::{Field, Item, Reference, Template, Version};
use crate::source::Text;

/// The properties of a serverless resource that SAM turns into other resources.
const GENERATING: [&str; 3] = ["Events", "DeploymentPreference", "Domain"];
pub const LANGUAGE_EXTENSIONS: &str = "AWS::LanguageExtensions";
const SERVERLESS: &str = "AWS::Serverless";

impl Template {
    /// The macros that heatscope does not expand.
    pub fn unexpanded_transforms(&self) -> impl Iterator<Item = &Text> {
        self.transforms.iter().filter(|name| &***name != LANGUAGE_EXTENSIONS)
    }

    /// Whether some macro may change the template in any way.
    pub fn has_unknown_macro(&self) -> bool {
        self.unexpanded_transforms().any(|name| !name.starts_with(SERVERLESS))
    }

    pub(super) fn uses_sam(&self) -> bool {
        self.transforms.iter().any(|name| name.starts_with(SERVERLESS))
    }

    /// Whether a macro could declare this name, so that using it is no error.
    pub fn may_generate(&self, name: &str) -> bool {
        const LONGEST_LOGICAL_ID: usize = 255;
        // Modules and SAM name what they generate after the resource that asks for it. SAM has a few fixed names too.
        let prefixes =
            || name.char_indices().take(LONGEST_LOGICAL_ID).filter_map(|(end, _)| self.resources.get(&name[..end]));
        let by_sam = || {
            name.starts_with("Serverless")
                || name == "CodeDeployServiceRole"
                || prefixes().any(|resource| resource.type_name.starts_with(SERVERLESS))
        };
        self.unexpanded_prefixes.iter().any(|prefix| name.starts_with(&**prefix))
            || (self.version == Version::Aws && prefixes().any(|resource| resource.type_name.ends_with("::MODULE")))
            || self.has_unknown_macro()
            || (self.uses_sam() && by_sam())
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
