//! Facts about Heat's built-in resource types, in [`Catalog`], and about AWS's, in [`AwsCatalog`].
//!
//! `tools/generate_catalog.py` writes Heat's to `resource-types.json`. The command line has that file built in,
//! and the page fetches it when it first needs it.

mod aws;
mod formats;
mod property;

use serde::Deserialize;

pub use aws::{AwsCatalog, PartName};
pub(crate) use aws::{Lifecycle, Stored};
pub use formats::{format_names, is_address, is_placeholder, unmet_format};
pub use property::{Bounds, Kind, Property, Update};

use crate::source::{Named, Text};

const REFERENCE: &str = "https://docs.openstack.org/heat/latest/template_guide";

/// Facts about Heat's built-in resource types.
#[derive(Debug, Default, Deserialize)]
pub struct Catalog {
    /// The release of openstack-heat that the facts come from.
    pub heat_version: String,
    /// What a stock cloud's own registry maps. A trailing `*` stands for the rest of a name.
    pub aliases: Named<Text>,
    pub types: Named<ResourceType>,
}

/// What a type takes, and what it gives.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ResourceType {
    #[serde(skip)]
    pub name: Text,
    pub status: Status,
    /// The type that takes this one's place.
    pub substitute: Option<Text>,
    /// `OS::Heat::None` and retired types: any property is accepted and every attribute is null.
    pub creates_nothing: bool,
    /// Until the resource is created, `get_resource` gives null rather than some text.
    pub no_early_id: bool,
    /// It has attributes beyond those listed, such as a deployment's outputs.
    pub open_attributes: bool,
    /// It accepts `deletion_policy: Snapshot`.
    pub snapshots: bool,
    pub properties: Named<Property>,
    pub update_policy: Named<Property>,
    pub attributes: Named<Attribute>,
    /// It takes properties beyond those listed.
    pub(crate) open_properties: bool,
    /// `None` for Heat's types, some of which have the names of AWS's.
    pub(crate) aws: Option<Lifecycle>,
}

/// Something that can be read of a resource once it exists.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Attribute {
    pub kind: Kind,
    pub status: Status,
}

/// How far the engine still supports something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Supported,
    Unsupported,
    Deprecated,
    /// Still accepted, but left out of Heat's listings and its reference.
    Hidden,
}

impl Status {
    /// As messages spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Unsupported => "unsupported",
            Self::Deprecated => "deprecated",
            Self::Hidden => "retired",
        }
    }
}

impl Catalog {
    /// Reads the text of `resource-types.json`.
    pub fn parse(json: &str) -> Result<Self, String> {
        let mut catalog: Self = serde_json::from_str(json).map_err(|error| error.to_string())?;
        catalog.types.iter_mut().for_each(|(name, facts)| facts.name = name.clone());
        Ok(catalog)
    }

    /// The catalogue that is compiled into the library.
    #[cfg(any(test, not(target_arch = "wasm32")))]
    pub fn built_in() -> Self {
        Self::parse(include_str!("resource-types.json")).expect("the generated catalogue is valid")
    }

    /// The built-in type that a name means on a stock cloud. `None` for custom types.
    pub fn find(&self, name: &str) -> Option<&ResourceType> {
        self.types.get(name).or_else(|| {
            self.aliases.iter().find_map(|(alias, target)| match alias.strip_suffix('*') {
                Some(prefix) => self.types.get(target.replace('*', name.strip_prefix(prefix)?).as_str()),
                None if **alias == *name => self.types.get(target),
                None => None,
            })
        })
    }
}

impl ResourceType {
    /// The type's entry in the official reference, which leaves retired types out.
    pub fn reference_url(&self) -> Option<String> {
        if self.aws.is_some() {
            return Some(aws::reference_url(&self.name));
        }
        let page = match self.status {
            Status::Hidden => return None,
            Status::Unsupported | Status::Deprecated => "unsupported",
            Status::Supported if self.name.starts_with("AWS::") => "cfn",
            Status::Supported => "openstack",
        };
        Some(format!("{REFERENCE}/{page}.html#{}", self.name))
    }

    /// The property reached through these map keys. Lists on the way are passed through: `["networks", "port"]`.
    pub fn property_at<S: AsRef<str>>(&self, keys: impl IntoIterator<Item = S>) -> Option<&Property> {
        let mut keys = keys.into_iter();
        let first = self.properties.get(keys.next()?.as_ref())?;
        keys.try_fold(first, |property, key| property.under(key.as_ref()))
    }

    /// The attributes that are worth suggesting.
    pub(crate) fn offered_attributes(&self) -> impl Iterator<Item = (&str, &Attribute)> {
        self.attributes.iter().filter(|(_, facts)| facts.status != Status::Hidden).map(|(name, facts)| (&**name, facts))
    }

    /// What a stack update does when the value under these keys changes.
    pub(crate) fn update_at(&self, keys: &[&str]) -> Option<Update> {
        let whole = self.update_of(keys.first()?)?;
        Some(self.aws.as_ref().map_or(whole, |lifecycle| lifecycle.update_at(keys)))
    }

    /// What a stack update does when this top-level property changes. `None` if the type has no such property.
    pub fn update_of(&self, name: &str) -> Option<Update> {
        let renamed = self.properties.values().find(|property| property.old_name.as_deref() == Some(name));
        Some(renamed.or_else(|| self.properties.get(name))?.update)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_nested_properties_and_what_a_change_does() {
        let catalog = Catalog::built_in();
        let server = catalog.find("OS::Nova::Server").unwrap();
        assert!(server.properties["flavor"].required);
        assert_eq!(server.property_at(["networks", "port"]).unwrap().custom.as_deref(), Some("neutron.port"));
        let updates = ["name", "key_name", "user_data", "nope"].map(|name| server.update_of(name));
        assert_eq!(updates, [Some(Update::InPlace), Some(Update::Replace), Some(Update::MayReplace), None]);
        assert!(server.reference_url().unwrap().ends_with("/openstack.html#OS::Nova::Server"));
    }

    #[test]
    fn follows_default_aliases() {
        let catalog = Catalog::built_in();
        let found = |name| catalog.find(name).map(|facts| &*facts.name);
        assert_eq!(found("OS::Quantum::Port"), Some("OS::Neutron::Port"));
        assert_eq!(found("OS::Ceilometer::Alarm"), Some("OS::Aodh::Alarm"));
        assert_eq!(found("OS::Quantum::Nothing"), None);
        assert_eq!(found("My::Type"), None);
    }
}
