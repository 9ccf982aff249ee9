//! The files in a CDK's cloud assembly, the folder `cdk.out`.

use super::has_yaml_ending;
use crate::source::{FileMap, file_name};

/// Every assembly has a file of this name, which holds only a version.
pub const MARKER: &str = "cdk.out";
pub const MANIFEST: &str = "manifest.json";
pub const TEMPLATE_ENDING: &str = ".template.json";

/// Whether a JSON file with this first key describes an assembly. Such files quote parts of templates.
pub(super) fn describes_assembly(path: &str, first_key: &str) -> bool {
    let is_versioned = [MANIFEST, "tree.json", ".assets.json", "-report.json"].iter().any(|end| path.ends_with(end));
    (is_versioned && first_key == "version") || (path.ends_with(".metadata.json") && first_key.starts_with('/'))
}

/// Whether a file or a folder of this name holds what is deployed with a stack, such as a function's code.
pub fn is_asset(name: &str) -> bool {
    let hash = name.strip_prefix("asset.").and_then(|rest| rest.get(..32));
    let has_hash = hash.is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
    // A nested stack's template can be an asset.
    (has_hash && !has_yaml_ending(name)) || name.starts_with("bundling-temp-")
}

/// Whether a template is no stack of its assembly: a nested one, or one that an earlier `cdk synth` left behind.
pub fn is_spare(path: &str, files: &FileMap) -> bool {
    path.ends_with(".nested.template.json") || is_left_behind(path, files)
}

/// Whether an assembly's manifest no longer lists a stack's template.
pub fn is_left_behind(path: &str, files: &FileMap) -> bool {
    let name = file_name(path);
    let manifest = files.get(&*[&path[..path.len() - name.len()], MANIFEST].concat());
    let lacks_it = |manifest: &str| manifest.contains("\"artifacts\"") && !manifest.contains(&["\"", name].concat());
    name.ends_with(TEMPLATE_ENDING)
        && !name.ends_with(".nested.template.json")
        && manifest.is_some_and(|text| lacks_it(text))
}
