//! What a comparison does about the CDK: it names constructs, and does not list `CDKMetadata`.

use crate::analysis::Analysis;
use crate::cdk::METADATA_TYPE;
use crate::eval::Stack;
use crate::source::{HashMap, Text};
use crate::template::Item;

/// Constructs' names by logical id. The CDK makes an id from a path, so one id has one name in every stack.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Titles(HashMap<Text, Text>);

impl Titles {
    pub(super) fn of(analyses: [&Analysis; 2]) -> Self {
        let mut titles = HashMap::default();
        for stack in analyses.iter().flat_map(|analysis| &analysis.stacks).filter(|stack| !stack.constructs.is_empty())
        {
            for item in stack.template.items() {
                let id = &stack.template.declaration(item).name;
                if stack.title(item) != id {
                    titles.insert(id.clone(), stack.title(item).clone());
                }
            }
        }
        Self(titles)
    }

    /// A path of resources, as people are shown it.
    pub fn of_path(&self, path: &str) -> String {
        Vec::from_iter(path.split('/').map(|id| self.0.get(id).map_or(id, |title| title))).join("/")
    }
}

/// Its one property is a compressed list of the constructs in use, which changes with most edits.
pub(super) fn is_metadata(stack: &Stack, item: Item) -> bool {
    matches!(item, Item::Resource(index) if &*stack.template.resources[index].type_name == METADATA_TYPE)
}

pub(super) fn metadata_notice(old: &Stack, new: &Stack) -> Option<String> {
    let [before, after] = [old, new].map(|stack| {
        let index = (0..stack.resources.len()).find(|index| is_metadata(stack, Item::Resource(*index)))?;
        Some(&stack.resources[index].properties)
    });
    (before? != after?).then(|| "CDKMetadata differs, and is not listed: it creates nothing.".to_owned())
}
