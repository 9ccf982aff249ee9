//! TripleO's template processing: `overcloud.yaml` exists only once `overcloud.j2.yaml` is rendered.
//!
//! A file is rendered when it is first asked for, and again only when its source, an include or its data changes.
//! Only [`engine`] uses minijinja, and only through a [`Renderer`], so the page can keep it in a module of its own.

pub mod engine;
mod job;
mod pasted;
mod plan;
mod rendering;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use job::{Job, Output};
pub use pasted::explain_unrendered;
pub use plan::{DATA_FILES, is_source};
pub use rendering::Rendering;

use self::plan::{Plan, ROLES_FILE, Target};
use crate::diagnostic::{Diagnostic, codes};
use crate::limits;
use crate::source::{File, HashMap, Span, Text, is_url};

pub type Renderer = Box<dyn FnMut(&Job) -> Output>;
/// Gives a file that really exists.
pub type Read<'a> = dyn FnMut(&str) -> Option<Rc<File>> + 'a;

#[derive(Default)]
pub struct Jinja {
    /// Without it nothing is rendered, and [`Jinja::needs_renderer`] says whether anything would have been.
    pub renderer: Option<Renderer>,
    /// Used instead of the tree's own `roles_data.yaml`.
    pub roles_path: Option<String>,
    /// Used instead of the tree's own `network_data.yaml`.
    pub networks_path: Option<String>,
    needs_renderer: bool,
    fuel_spent: u64,
    /// By the tree's top folder.
    plans: HashMap<Text, Rc<Plan>>,
    /// By the rendered path.
    renderings: HashMap<Text, Rc<Rendering>>,
}

impl Jinja {
    /// Begins an analysis, which has its own allowance of work.
    pub fn start(&mut self) {
        self.fuel_spent = 0;
    }

    pub fn needs_renderer(&self) -> bool {
        self.needs_renderer && self.renderer.is_none()
    }

    /// The paths that a source renders to.
    pub fn targets(&mut self, source: &str, read: &mut Read) -> Vec<Text> {
        let plan = is_source(source).then(|| self.plan(source, read)).flatten();
        let targets = plan.as_deref().unwrap_or(&Plan::default()).targets(source);
        targets.into_iter().map(|target| target.path.into()).collect()
    }

    /// What gives the file at `path`, if any source does. It may have failed.
    pub fn render(&mut self, path: &str, read: &mut Read) -> Option<Rc<Rendering>> {
        if !path.ends_with(".yaml") || is_url(path) {
            return None;
        }
        let Some(plan) = self.plan(path, read) else {
            return read(&plan::plain_source(path)).map(|source| refusal(source, None));
        };
        let (source, target) = find_source(&plan, path, read)?;
        if plan.problems.iter().any(Diagnostic::is_error) {
            return Some(refusal(source, Some(&plan)));
        }
        self.render_target(&plan, source, &target, read)
    }

    /// Whether some source is meant to give the file at `path`. Nothing is rendered to find out.
    pub fn has_source(&mut self, path: &str, read: &mut Read) -> bool {
        if !path.ends_with(".yaml") {
            return false;
        }
        match self.plan(path, read) {
            Some(plan) => find_source(&plan, path, read).is_some(),
            None => read(&plan::plain_source(path)).is_some(),
        }
    }

    /// Why a source renders to no file at all.
    pub fn explain_no_targets(&mut self, source: Rc<File>, read: &mut Read) -> Rc<Rendering> {
        let plan = self.plan(&source.path, read);
        refusal(source, plan.as_deref())
    }

    fn render_target(
        &mut self,
        plan: &Rc<Plan>,
        source: Rc<File>,
        target: &Target,
        read: &mut Read,
    ) -> Option<Rc<Rendering>> {
        let folders = [plan::folder(&target.path), &plan.top];
        let known = self.renderings.get(target.path.as_str()).filter(|known| known.is_current(&source, &folders, read));
        if let Some(known) = known.filter(|known| known.plan.as_ref().is_some_and(|own| Rc::ptr_eq(own, plan))) {
            return Some(known.clone());
        }
        let context = plan.context(target, &source.text);
        let mut rendering = match (known.filter(|known| known.context == context), &mut self.renderer) {
            (Some(known), _) => Rendering::clone(known),
            (None, None) => {
                self.needs_renderer = true;
                return None;
            }
            (None, Some(_)) if self.fuel_spent > limits::JINJA_TOTAL_FUEL => {
                let message =
                    "This Jinja template is not rendered: the others have used up the work that one analysis may do";
                let problem = Diagnostic::error(&codes::LIMIT, Span::new(source.id, 0..0), message);
                return Some(Rc::new(Rendering::failed(source, vec![problem])));
            }
            (None, Some(renderer)) => Rendering::new(source, context, &folders, renderer, read, &mut self.fuel_spent),
        };
        rendering.plan = Some(plan.clone());
        let rendering = Rc::new(rendering);
        self.renderings.insert(target.path.as_str().into(), rendering.clone());
        Some(rendering)
    }

    /// The plan of the tree that a path lies in.
    fn plan(&mut self, path: &str, read: &mut Read) -> Option<Rc<Plan>> {
        let top = plan::find_top(path, read).or_else(|| self.roles_path.as_ref().map(|_| plan::folder(path).into()))?;
        let inputs = Plan::inputs(&top, self.roles_path.as_deref(), self.networks_path.as_deref(), read);
        let plan = self.plans.entry(top.as_str().into()).or_default();
        if !plan.was_read_from(&inputs) {
            *plan = Rc::new(Plan::read(top, inputs));
        }
        Some(plan.clone())
    }
}

fn find_source(plan: &Plan, path: &str, read: &mut Read) -> Option<(Rc<File>, Target)> {
    plan.possible_sources(path).into_iter().find_map(|source| {
        let file = read(&source)?;
        Some((file, plan.targets(&source).into_iter().rfind(|target| target.path == path)?))
    })
}

fn same_file(first: Option<&Rc<File>>, second: Option<&Rc<File>>) -> bool {
    first.map(Rc::as_ptr) == second.map(Rc::as_ptr)
}

fn refusal(source: Rc<File>, plan: Option<&Plan>) -> Rc<Rendering> {
    let error = |message: String, hint: &str| {
        vec![Diagnostic::error(&codes::JINJA, Span::new(source.id, 0..0), message).with_hint(hint)]
    };
    let problems = match plan {
        Some(plan) if plan.problems.iter().any(Diagnostic::is_error) => plan.problems.clone(),
        Some(_) => {
            error("This Jinja template renders to no file".into(), "Add a role or a network that is not excluded.")
        }
        None => error(
            format!("This Jinja template needs `{ROLES_FILE}`, in its folder or one above it"),
            "Open the whole tripleo-heat-templates folder, or add that file.",
        ),
    };
    Rc::new(Rendering::failed(source, problems))
}
