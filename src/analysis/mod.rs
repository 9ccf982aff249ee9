//! The one entry point: files and values to an [`Analysis`]. Does no I/O and never fails.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use crate::diagnostic::Diagnostic;
use crate::eval::Stack;
use crate::graph::Graph;
use crate::source::{Files, HashMap, Text};
use crate::template::Dialect;

/// What to analyse, as `openstack stack create` would be told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The path of the root template.
    pub root: String,
    /// Paths; later ones win.
    pub environments: Vec<String>,
    /// Parameters and pseudo parameters of the root, as typed after `--parameter NAME=`.
    pub values: BTreeMap<String, String>,
    /// Whether a name in `values` that the root does not declare is an error. A form keeps such values quietly.
    pub reject_undeclared_values: bool,
    /// What-ifs for the root's conditions.
    pub forced_conditions: BTreeMap<String, bool>,
    /// `None` chooses by the template's contents.
    pub dialect: Option<Dialect>,
}

/// Gives the text of a file that is not in the workspace yet.
pub type Loader = Box<dyn FnMut(&str) -> Option<String>>;

/// Keeps files between analyses, and parses and evaluates again only what a change reaches.
#[derive(Default)]
pub struct Analyzer {
    pub files: Files,
    /// Without it there are no implicit edges and no checks of built-in types.
    pub catalog: Option<Rc<Catalog>>,
    pub loader: Option<Loader>,
}

#[derive(Debug)]
pub struct Analysis {
    /// The files as they were analysed.
    pub files: Files,
    pub catalog: Option<Rc<Catalog>>,
    /// `None` if the root is missing, its YAML is broken, or it is no template at all.
    pub root: Option<Rc<Stack>>,
    /// For the whole tree and its environments, each problem once: by severity, then by place.
    pub diagnostics: Vec<Diagnostic>,
    /// Paths and URLs that were needed and not found.
    pub missing_files: Vec<Text>,
    graphs: HashMap<u64, Rc<Graph>>,
}

impl Analyzer {
    pub fn analyze(&mut self, _request: &Request) -> Analysis {
        let (diagnostics, missing_files, graphs) = Default::default();
        Analysis {
            files: self.files.clone(),
            catalog: self.catalog.clone(),
            root: None,
            diagnostics,
            missing_files,
            graphs,
        }
    }
}

impl Analysis {
    /// Analyses one template on its own, with parameter values as `(name, text)`.
    pub fn of_text(template: &str, values: &[(&str, &str)]) -> Self {
        let mut analyzer = Analyzer::default();
        let root = String::from("template.yaml");
        analyzer.files.set(&root, template);
        let values = values.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
        analyzer.analyze(&Request { root, values, ..Request::default() })
    }

    /// The dependency graph of one of this analysis's stacks.
    pub fn graph(&self, stack: &Stack) -> Rc<Graph> {
        self.graphs.get(&stack.id).cloned().unwrap_or_else(|| Rc::new(Graph::of(stack, self.catalog.as_deref())))
    }

    /// The stack reached from the root through resources of these names.
    pub fn stack_at<S: AsRef<str>>(&self, path: impl IntoIterator<Item = S>) -> Option<&Rc<Stack>> {
        path.into_iter().try_fold(self.root.as_ref()?, |stack, name| stack.child(name.as_ref()))
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
