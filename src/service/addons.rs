//! What the service loads only once a workspace needs it.

use std::rc::Rc;

use super::Service;
use crate::catalog::{AwsCatalog, Catalog, PartName};
use crate::jinja::Renderer;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Addon {
    Catalog,
    /// They come together, so that the workspace is analysed again only once.
    AwsTypes(Vec<PartName>),
    Jinja,
}

pub enum Loaded {
    /// The text of the catalogue's data file.
    Catalog(String),
    /// The bytes of each part that came, by its name.
    AwsTypes(Vec<(&'static str, Vec<u8>)>),
    Jinja(Renderer),
}

#[derive(Default)]
pub(super) struct Addons {
    pub catalog: Option<Rc<Catalog>>,
    pub aws_catalog: Rc<AwsCatalog>,
    loading: Vec<Addon>,
    /// Tried again with the next workspace, not with each keystroke.
    failed: Vec<Addon>,
}

impl Addons {
    pub fn forget_failures(&mut self) {
        self.failed.clear();
        self.aws_catalog.forget_requests();
    }
}

impl Addon {
    /// For "Could not load …".
    pub fn description(&self) -> &'static str {
        match self {
            Self::Catalog => "the catalogue of resource types, so implicit edges and checks of properties are left out",
            Self::AwsTypes(_) => "some of AWS's resource types, so their properties are not checked",
            Self::Jinja => "the Jinja renderer, so the files that `.j2.yaml` templates give are missing",
        }
    }
}

impl Service {
    /// What to start loading. Each is returned once, and must be answered with [`Service::supply`].
    pub fn take_wanted_addons(&mut self) -> Vec<Addon> {
        let is_heat = self.current.root.as_ref().is_some_and(|root| root.template.version.rules().has_plugins);
        let needs_renderer = self.analyzer.jinja.needs_renderer() || self.baseline_needs_renderer();
        // A TripleO tree has no root until it is rendered, and is better analysed once than again for each addon.
        let is_heat = is_heat || needs_renderer;
        if !is_heat {
            // Only the comparison knows which of the old version's types matter.
            self.comparison();
        }
        let addons = &mut self.addons;
        let mut wanted = Vec::new();
        let parts = addons.aws_catalog.take_wanted();
        if !parts.is_empty() {
            wanted.push(Addon::AwsTypes(parts));
        }
        if is_heat && addons.catalog.is_none() {
            wanted.push(Addon::Catalog);
        }
        if needs_renderer {
            wanted.push(Addon::Jinja);
        }
        wanted.retain(|addon| !addons.loading.contains(addon) && !addons.failed.contains(addon));
        addons.loading.extend_from_slice(&wanted);
        wanted
    }

    pub fn is_loading(&self) -> bool {
        !self.addons.loading.is_empty()
    }

    /// Returns whether the addon is now in use.
    pub fn supply(&mut self, addon: Addon, loaded: Option<Loaded>) -> bool {
        let addons = &mut self.addons;
        addons.loading.retain(|loading| *loading != addon);
        let usable = match loaded {
            Some(Loaded::Catalog(text)) => {
                addons.catalog = Catalog::parse(&text).ok().map(Rc::new);
                addons.catalog.is_some()
            }
            Some(Loaded::AwsTypes(parts)) => {
                let usable = parts.iter().filter(|(name, bytes)| addons.aws_catalog.supply(name, bytes)).count();
                matches!(&addon, Addon::AwsTypes(wanted) if wanted.len() == usable)
            }
            Some(Loaded::Jinja(renderer)) => {
                self.analyzer.jinja.renderer = Some(renderer);
                true
            }
            None => false,
        };
        if !usable {
            addons.failed.push(addon);
        }
        self.reanalyze_baseline();
        self.analyze(true);
        usable
    }
}
