//! What the AWS CDK writes into a template and beside it: construct paths, assets, and boilerplate.

mod assembly;
mod boilerplate;
mod names;

use std::rc::Rc;

pub use self::assembly::{asset_path, nested_template};
pub use self::boilerplate::{METADATA_TYPE, created_resources, is_boilerplate};
pub use self::names::title;
use crate::source::{File, HashMap, Text};
use crate::template::{Expr, Field, Item, Resource, Template};

/// How the titles of the outputs begin that the CDK adds for other stacks.
pub const EXPORTS: &str = "Exports/";

/// Gives the file at a path, if there is one.
type Fetch<'a> = dyn FnMut(&str) -> Option<Rc<File>> + 'a;

/// A resource's place in the CDK's tree of constructs.
#[derive(Clone, Debug)]
pub struct Construct {
    /// As the CDK gives it: `Shop/Worker/ServiceRole/Resource`.
    pub path: Text,
    /// The constructs that lead from its stack to it: `Worker`, `ServiceRole`. Never empty.
    pub steps: Vec<String>,
    /// What people are shown: `Worker/ServiceRole`. No two in a stack are the same.
    pub title: Text,
}

/// The constructs of a template's resources, by their indexes. Empty unless the CDK wrote it.
#[derive(Clone, Debug, Default)]
pub struct Constructs {
    resources: Rc<[Option<Construct>]>,
    /// By output. Empty unless other stacks refer to this one.
    export_titles: Rc<[Option<Text>]>,
}

impl Constructs {
    /// `root` is the path of the outermost template, whose metadata also covers its nested stacks.
    pub fn of(template: &Template, root: &str, fetch: &mut Fetch) -> Self {
        if !template.version.rules().has_transforms {
            return Self::default();
        }
        // What SAM generates is no construct, whatever metadata it inherits.
        let path =
            |resource: &Resource| if resource.origin.is_none() { metadata(resource, "aws:cdk:path") } else { None };
        let mut paths = Vec::from_iter(template.resources.values().map(path));
        // Without path metadata, `CDKMetadata` still has its path in some versions.
        let lacks_paths = template
            .resources
            .values()
            .zip(&paths)
            .all(|(resource, path)| path.is_none() || &*resource.type_name == METADATA_TYPE);
        if lacks_paths && let Some(listed) = assembly::construct_paths(template, root, fetch) {
            paths = listed;
        }
        if paths.iter().all(Option::is_none) {
            return Self::default();
        }
        let mut constructs = names::constructs(paths);
        let mut uses: HashMap<Text, usize> = HashMap::default();
        for construct in constructs.iter().flatten() {
            *uses.entry(construct.title.clone()).or_default() += 1;
        }
        for (id, construct) in template.resources.keys().zip(&mut constructs) {
            if let Some(construct) = construct
                && (uses[&construct.title] > 1 || template.resources.contains_key(&construct.title))
            {
                construct.title = id.clone();
            }
        }
        let export_titles = (0..template.outputs.len()).map(|output| export_title(template, &constructs, output));
        Self { export_titles: export_titles.collect(), resources: constructs.into() }
    }

    pub fn is_empty(&self) -> bool {
        self.resources.is_empty()
    }

    pub fn get(&self, resource: usize) -> Option<&Construct> {
        self.resources.get(resource)?.as_ref()
    }

    /// For an output that the CDK adds when another stack refers to a construct: `Exports/Jobs.Arn`.
    pub fn export_title(&self, output: usize) -> Option<&Text> {
        self.export_titles.get(output)?.as_ref()
    }

    /// With each one's resource.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Construct)> {
        self.resources.iter().enumerate().filter_map(|(resource, construct)| Some((resource, construct.as_ref()?)))
    }

    /// The resource that has this title, or this whole path.
    pub fn find(&self, name: &str) -> Option<usize> {
        let found = self.iter().find(|(_, construct)| *construct.title == *name || *construct.path == *name);
        found.map(|(resource, _)| resource)
    }
}

fn export_title(template: &Template, constructs: &[Option<Construct>], output: usize) -> Option<Text> {
    if !template.outputs[output].declaration.name.starts_with("ExportsOutput") {
        return None;
    }
    let reference = &template.references[template.references_from(Item::Output(output)).next()?];
    let Item::Resource(resource) = reference.target? else { return None };
    let mut title = [EXPORTS, &constructs[resource].as_ref()?.title].concat();
    for attribute in reference.selectors().iter().filter_map(Expr::as_str) {
        title.extend([".", attribute]);
    }
    Some(title.into())
}

fn metadata(resource: &Resource, key: &str) -> Option<Text> {
    let written = resource.field(Field::Metadata)?;
    let value = match &written.constant {
        Some(whole) => whole.get(key)?,
        None => written.get(key)?.constant.clone()?,
    };
    value.readable_text().cloned()
}
