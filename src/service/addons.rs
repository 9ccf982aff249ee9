//! What the service loads only once a workspace needs it.

use std::rc::Rc;

use super::Service;
use crate::catalog::Catalog;
use crate::jinja::Renderer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addon {
    Catalog,
    Jinja,
}

pub enum Loaded {
    /// The text of the catalogue's data file.
    Catalog(String),
    Jinja(Renderer),
}

#[derive(Default)]
pub(super) struct Addons {
    pub catalog: Option<Rc<Catalog>>,
    loading: Vec<Addon>,
    /// Tried again with the next workspace, not with each keystroke.
    pub failed: Vec<Addon>,
}

impl Addon {
    /// For "Could not load …".
    pub fn description(self) -> &'static str {
        match self {
            Self::Catalog => "the catalogue of resource types, so implicit edges and checks of properties are left out",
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
        let addons = &mut self.addons;
        let mut wanted = Vec::new();
        if is_heat && addons.catalog.is_none() {
            wanted.push(Addon::Catalog);
        }
        if needs_renderer {
            wanted.push(Addon::Jinja);
        }
        wanted.retain(|addon| !addons.loading.contains(addon) && !addons.failed.contains(addon));
        addons.loading.extend(&wanted);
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
