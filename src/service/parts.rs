//! What the service loads only once a workspace needs it.

use std::rc::Rc;

use super::Service;
use crate::catalog::Catalog;
use crate::jinja::Renderer;
use crate::template::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Catalog,
    Jinja,
}

pub enum Loaded {
    /// The text of the catalogue's data file.
    Catalog(String),
    Jinja(Renderer),
}

#[derive(Default)]
pub(super) struct Parts {
    pub catalog: Option<Rc<Catalog>>,
    loading: Vec<Part>,
    /// Tried again with the next workspace, not with each keystroke.
    pub failed: Vec<Part>,
}

impl Part {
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
    pub fn take_wanted_parts(&mut self) -> Vec<Part> {
        let is_heat = self.current.root.as_ref().is_some_and(|root| root.template.version.dialect() == Dialect::Heat);
        let needs_renderer = self.analyzer.jinja.needs_renderer() || self.baseline_needs_renderer();
        // A TripleO tree has no root until it is rendered, and is better analysed once than again for each part.
        let is_heat = is_heat || needs_renderer;
        let parts = &mut self.parts;
        let needs = [(Part::Catalog, is_heat && parts.catalog.is_none()), (Part::Jinja, needs_renderer)];
        let is_new = |part: &Part| !parts.loading.contains(part) && !parts.failed.contains(part);
        let wanted: Vec<Part> =
            needs.into_iter().filter_map(|(part, needed)| needed.then_some(part)).filter(is_new).collect();
        parts.loading.extend(&wanted);
        wanted
    }

    pub fn is_loading(&self) -> bool {
        !self.parts.loading.is_empty()
    }

    /// Returns whether the part is now in use.
    pub fn supply(&mut self, part: Part, loaded: Option<Loaded>) -> bool {
        let parts = &mut self.parts;
        parts.loading.retain(|loading| *loading != part);
        let usable = match loaded {
            Some(Loaded::Catalog(text)) => {
                Catalog::parse(&text).map(|catalog| parts.catalog = Some(Rc::new(catalog))).is_ok()
            }
            Some(Loaded::Jinja(renderer)) => {
                self.analyzer.jinja.renderer = Some(renderer);
                true
            }
            None => false,
        };
        parts.failed.extend((!usable).then_some(part));
        self.reanalyze_baseline();
        self.analyze(true);
        usable
    }
}
