//! What the CDK adds to every template for its own purposes.

use crate::template::{Item, Template};

/// Tells AWS which constructs are in use, and creates nothing.
pub const METADATA_TYPE: &str = "AWS::CDK::Metadata";
const BOOTSTRAP_RULE: &str = "CheckBootstrapVersion";

pub fn is_boilerplate(template: &Template, item: Item) -> bool {
    let name = &*template.declaration(item).name;
    match item {
        Item::Resource(index) => &*template.resources[index].type_name == METADATA_TYPE,
        Item::Condition(_) => name == "CDKMetadataAvailable",
        Item::Assertion(_) => name == BOOTSTRAP_RULE,
        Item::Parameter(_) if name == "BootstrapVersion" => {
            template.assertions.iter().any(|assertion| &*assertion.declaration.name == BOOTSTRAP_RULE)
        }
        Item::Parameter(_) => is_asset_parameter(name),
        Item::Output(_) => false,
    }
}

/// How many resources a template has, apart from `CDKMetadata`.
pub fn created_resources(template: &Template) -> usize {
    template.resources.values().filter(|resource| &*resource.type_name != METADATA_TYPE).count()
}

/// Version 1 of the CDK passes each asset's place in three parameters, named after its hash.
fn is_asset_parameter(name: &str) -> bool {
    let hash = name.strip_prefix("AssetParameters").and_then(|rest| rest.get(..64));
    hash.is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
