//! The one entry point: files and values to an [`Analysis`]. Does no I/O and never fails.

mod dormant;
mod facades;
mod given_names;
mod named_files;
mod overridden_values;
mod problems;
mod sent_problems;
mod sources;
mod unevaluated;
mod unused_mappings;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::dormant::{Dormant, Reason, Step};
pub use self::named_files::ReadFailure;
use self::sources::{RealFiles, Sources};
use crate::catalog::{AwsCatalog, Catalog, ResourceType};
use crate::checks;
use crate::diagnostic::Diagnostic;
use crate::dialect::{Dialect, ParameterType, Version};
use crate::environment::Environment;
use crate::eval::{Cache, RootInputs, Stack, evaluate_tree};
use crate::graph::Graph;
use crate::jinja::{Jinja, Rendering};
use crate::parsing::{Fetch, Parsed, Parser};
use crate::secrets::{Finder, Secrets, Typed, Withheld};
use crate::sorting::Sorting;
use crate::source::{File, FileId, Files, HashMap, HashSet, Text, resolve_path};
use crate::stacks::{Joining, Joins, Neighbours};
use crate::template::{Reading, Template};
use crate::value::{Value, WITHHELD, list_text};

/// What to analyse, as `openstack stack create` would be told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// The path of the root template.
    pub root: String,
    /// Paths; later ones win.
    pub environments: Vec<String>,
    /// Parameters and pseudo parameters of the root, as typed after `--parameter NAME=`.
    pub values: BTreeMap<String, String>,
    /// The names in `values` that were typed as secrets. They stay masked whatever the text says now.
    pub secret_values: BTreeSet<String>,
    /// Whether a name in `values` that the root does not declare is an error. A form keeps such values quietly.
    pub reject_undeclared_values: bool,
    /// Whether a file that the loader does not find is an error. A template that is pasted comes without its files.
    pub reject_missing_files: bool,
    /// Whether an environment's `parameters` win over `values`, as in Heat's client. A form's values come last.
    pub environments_win: bool,
    /// Whether a list parameter's text is split at its commas even if it is a JSON list, as in Heat's client. A form
    /// has no other way to give an item with a comma.
    pub split_json_lists: bool,
    /// What-ifs for the root's conditions.
    pub forced_conditions: BTreeMap<String, bool>,
    /// `None` chooses by the template's contents.
    pub dialect: Option<Dialect>,
    /// What stands in for the secrets that a link's sender left out.
    pub withheld: Withheld,
    /// The page's record of the project file's deployment that this began as, or nothing. An analysis does not read it.
    pub deployment: String,
}

impl Request {
    fn typed(&self) -> Typed {
        let mut typed = Typed { values: self.values.clone(), secret_names: self.secret_values.clone() };
        for name in &self.withheld.values {
            typed.values.entry(name.clone()).or_insert_with(|| WITHHELD.into());
        }
        typed
    }
}

/// Gives the text of a file that is not in the workspace yet.
pub type Loader = Box<dyn FnMut(&str) -> Result<String, ReadFailure>>;

/// Keeps files between analyses, and parses and evaluates again only what a change reaches.
#[derive(Default)]
pub struct Analyzer {
    pub files: Files,
    /// Without it there are no implicit edges and no checks of built-in types.
    pub catalog: Option<Rc<Catalog>>,
    /// The default is empty, and then AWS's types are not checked.
    pub aws_catalog: Rc<AwsCatalog>,
    pub loader: Option<Loader>,
    pub jinja: Jinja,
    /// Whether to fill [`Analysis::dormant`], which a comparison needs.
    pub finds_dormant: bool,
    pub(crate) joining: Joining,
    /// Whether the root is meant to be nested, so that any of its parameters may be given any value.
    pub(crate) lacks_parent: bool,
    rendered_files: HashMap<Text, Rc<File>>,
    finder: Finder,
    caches: Caches,
}

/// All that is known of a root, its environments and its values. It does not change once made.
#[derive(Debug, Default)]
pub struct Analysis {
    /// The files as they were analysed.
    pub files: Files,
    pub catalog: Option<Rc<Catalog>>,
    pub(crate) aws_catalog: Rc<AwsCatalog>,
    /// `None` if the root is missing, its YAML is broken, or it is no template at all.
    pub root: Option<Rc<Stack>>,
    /// Each distinct stack in the tree, parents first.
    pub stacks: Vec<Rc<Stack>>,
    /// The templates that only other values bring into the tree, if the analyzer is asked for them.
    pub dormant: Vec<Dormant>,
    pub environment: Rc<Environment>,
    /// For the whole tree and its environments, each problem once: by severity, then by place.
    pub diagnostics: Vec<Diagnostic>,
    /// Paths and URLs that were needed and not found.
    pub missing_files: Vec<Text>,
    /// Files that were needed and exist, but could not or might not be read.
    pub unreadable_files: Vec<(Text, ReadFailure)>,
    /// What made each of the files that are rendered from Jinja. Their problems have been moved to their sources.
    pub renderings: HashMap<FileId, Rc<Rendering>>,
    /// The files that the root and the environments lead to, under any values.
    pub reached_files: HashSet<FileId>,
    /// Ask it for any source text that is to be shown or sent.
    pub secrets: Rc<Secrets>,
    /// The stacks that exports and imports join to the root.
    pub(crate) joins: Rc<Joins>,
    request: Request,
    graphs: HashMap<u64, Rc<Graph>>,
}

impl Analyzer {
    /// Analyses the files as they are now. A fault in them gives diagnostics.
    pub fn analyze(&mut self, request: &Request) -> Analysis {
        let (secrets, named_files) = self.find_secrets(request);
        let mut analysis = self.analyze_with(request, &secrets);
        // Only evaluation finds a file whose path is computed, and it may hide what has been read in the open.
        let complete = self.finder.find(secrets.files().chain(analysis.files.iter()), &request.typed());
        if complete.seals_all_alike(&secrets) {
            analysis.secrets = complete;
        } else {
            analysis = self.analyze_with(request, &complete);
        }
        analysis.reached_files.extend(named_files);
        analysis.reached_files.extend(analysis.joins.exporters_files());
        for problem in &mut analysis.diagnostics {
            analysis.secrets.mask_problem(problem);
        }
        analysis
    }

    /// Reads the templates that nothing enables too. Their problems are no concern of the analysis. Also gives what it read.
    fn find_secrets(&mut self, request: &Request) -> (Rc<Secrets>, HashSet<FileId>) {
        let real_files = RealFiles::new(&mut self.files, &mut self.loader);
        let mut sources = Sources::new(real_files, &mut self.jinja, &mut self.rendered_files);
        let rendered = sources.with_rendered_paths(request);
        let reached = self.finder.reach(&rendered.root, &rendered.environments, &mut |path| sources.fetch(path));
        let named_files = sources.into_reached();
        (self.finder.find(self.files.iter().chain(&reached), &request.typed()), named_files)
    }

    fn analyze_with(&mut self, request: &Request, secrets: &Rc<Secrets>) -> Analysis {
        self.caches.neighbours.use_files(&self.files, self.joining);
        // A comparison goes by the names imported: the other version may lack the exporter, and AWS keeps a value in use.
        self.caches.carries_imports = !self.finds_dormant;
        self.caches.lacks_parent = self.lacks_parent;
        let real_files = RealFiles::new(&mut self.files, &mut self.loader);
        let mut sources = Sources::new(real_files, &mut self.jinja, &mut self.rendered_files);
        let request = sources.with_rendered_paths(request);
        self.caches.use_aws_catalog(&self.aws_catalog);
        let mut analysis =
            self.caches.analyze(&request, secrets, self.catalog.clone(), &mut |path| sources.fetch(path));
        if self.finds_dormant {
            analysis.dormant = dormant::find(&analysis, &mut self.caches.parser, &mut |path| sources.fetch(path));
        }
        if sources.has_loader() {
            named_files::check(&mut analysis, &mut sources, &mut self.caches.parser, &request);
        }
        sources.finish(&mut analysis);
        checks::finish(analysis.root.as_deref(), &analysis.files, &mut analysis.diagnostics);
        crate::paste::withhold_guesses(&mut analysis.diagnostics);
        analysis.trace_problems_to_jinja();
        sent_problems::add(&mut analysis, &request);
        problems::tidy(&mut analysis.diagnostics);
        analysis
    }

    /// Which environment of a samconfig gives the values, as the SAM CLI's `--config-env` says.
    pub fn choose_config_env(&mut self, name: Option<String>) {
        if self.caches.config_env != name {
            self.caches = Caches { config_env: name, ..Caches::default() };
        }
    }

    /// The paths that a Jinja source renders to.
    pub fn rendered_paths(&mut self, source: &str) -> Vec<Text> {
        let mut real_files = RealFiles::new(&mut self.files, &mut self.loader);
        self.jinja.targets(source, &mut |path| real_files.read(path))
    }

    /// Whether a path exists only once it is rendered. Fails if a file that would tell cannot be read.
    pub fn is_rendered(&mut self, path: &str) -> Result<bool, String> {
        let mut real_files = RealFiles::new(&mut self.files, &mut self.loader);
        let has_source = self.jinja.has_source(&resolve_path("", path), &mut |path| real_files.read(path));
        match real_files.unreadable_files().first() {
            Some((path, failure)) if !has_source => Err(failure.describe(path)),
            _ => Ok(has_source),
        }
    }

    /// Why a path gives no text, if it does not.
    pub(crate) fn failure_to_read(&mut self, path: &str) -> Option<ReadFailure> {
        if self.files.find(path).is_some() {
            return None;
        }
        let failure = match &mut self.loader {
            Some(loader) => loader(path).err()?,
            None => ReadFailure::absent(),
        };
        if !failure.exists && self.is_rendered(path) == Ok(true) { None } else { Some(failure) }
    }

    /// What gives a path that exists only once it is rendered, whether or not an analysis needs it.
    pub fn rendering(&mut self, path: &str) -> Option<Rc<Rendering>> {
        let mut real_files = RealFiles::new(&mut self.files, &mut self.loader);
        if real_files.read(path).is_some() {
            return None;
        }
        self.jinja.render(&resolve_path("", path), &mut |path| real_files.read(path))
    }
}

/// What one analysis leaves for the next.
#[derive(Default)]
struct Caches {
    parser: Parser,
    cache: Cache,
    environment_files: Vec<Rc<File>>,
    environment_dialect: Option<Dialect>,
    config_env: Option<String>,
    environment: Rc<Environment>,
    secrets: Rc<Secrets>,
    catalog: Option<Rc<Catalog>>,
    aws_catalog: Rc<AwsCatalog>,
    aws_revision: usize,
    checked: problems::Checked,
    neighbours: Neighbours,
    carries_imports: bool,
    lacks_parent: bool,
}

impl Caches {
    fn use_aws_catalog(&mut self, catalog: &Rc<AwsCatalog>) {
        if !Rc::ptr_eq(catalog, &self.aws_catalog) || catalog.revision() != self.aws_revision {
            self.aws_catalog = catalog.clone();
            self.aws_revision = catalog.revision();
            self.checked = Default::default();
        }
    }

    fn analyze(
        &mut self,
        request: &Request,
        secrets: &Rc<Secrets>,
        catalog: Option<Rc<Catalog>>,
        fetch: &mut Fetch,
    ) -> Analysis {
        let root_file = fetch(&request.root);
        let environment_files: Vec<_> = request.environments.iter().filter_map(|path| fetch(path)).collect();
        let before = std::mem::replace(&mut self.secrets, secrets.clone());
        self.parser.use_secrets(secrets);
        let dialect =
            root_file.as_ref().map_or(Dialect::Heat, |file| self.dialect_of(file, request, &environment_files));
        if self.environment_dialect.replace(dialect) != Some(dialect)
            || !environment_files.iter().map(Rc::as_ptr).eq(self.environment_files.iter().map(Rc::as_ptr))
            || !environment_files.iter().all(|file| secrets.seals_alike(&before, file))
        {
            let seal = |file: &File, node: &_| secrets.seal_tree(file, node);
            self.environment =
                Rc::new(Environment::read(&environment_files, dialect, self.config_env.as_deref(), &seal));
            self.environment_files = environment_files;
        }
        if catalog.as_ref().map(Rc::as_ptr) != self.catalog.as_ref().map(Rc::as_ptr) {
            self.catalog = catalog.clone();
            self.checked = Default::default();
        }
        let environment = self.environment.clone();
        let mut analysis =
            Analysis { catalog, diagnostics: environment.diagnostics.clone(), environment, ..Analysis::default() };
        analysis.secrets = secrets.clone();
        analysis.request = request.clone();
        analysis.aws_catalog = self.aws_catalog.clone();
        let requested = request.environments.iter().chain([&request.root]);
        analysis.missing_files =
            requested.filter(|path| fetch(path).is_none()).map(|path| path.as_str().into()).collect();
        match root_file.map(|file| self.read_root(&file, request.dialect, fetch)) {
            Some(Ok(template)) => self.evaluate(template, request, fetch, &mut analysis),
            Some(Err(problems)) => analysis.diagnostics.extend(problems.iter().cloned()),
            None => {}
        }
        analysis
    }

    fn dialect_of(&mut self, root: &Rc<File>, request: &Request, environments: &[Rc<File>]) -> Dialect {
        // The likely reading, so that `read_root` finds it parsed.
        let trimmed = environments.iter().any(|file| file.text.contains("resource_registry"));
        let template = self.parser.template(root, Reading { dialect: request.dialect, trimmed });
        template.map_or(Dialect::Heat, |template| template.version.dialect())
    }

    /// A template that needs others is read as the client would send it; one that stands alone, as it is written.
    fn read_root(&mut self, file: &Rc<File>, dialect: Option<Dialect>, fetch: &mut Fetch) -> Parsed {
        let has_registry = self.environment.registry.template_paths().next().is_some();
        let template = self.parser.template(file, Reading { dialect, trimmed: has_registry })?;
        if !has_registry && given_names::nested_paths(&template).iter().any(|(path, _)| fetch(path).is_some()) {
            return self.parser.template(file, Reading { dialect, trimmed: true });
        }
        Ok(template)
    }

    fn evaluate(&mut self, template: Rc<Template>, request: &Request, fetch: &mut Fetch, analysis: &mut Analysis) {
        let mut values = self.secrets.typed_values();
        for (name, value) in &mut values {
            let is_list = template.parameters.get(name).is_some_and(|one| one.kind == ParameterType::List);
            if is_list && !request.split_json_lists {
                *value = list_text::given(value);
            }
        }
        if self.lacks_parent {
            for name in template.parameters.keys() {
                values.entry(name.clone()).or_insert_with(|| Value::unknown(name));
            }
        }
        if request.environments_win {
            let files = &self.environment_files;
            let warnings = overridden_values::yield_to_environment(&mut values, &template, &self.environment, files);
            analysis.diagnostics.extend(warnings);
        }
        let inputs = RootInputs {
            values: &values,
            forced_conditions: &request.forced_conditions,
            told: &request.withheld.answers,
        };
        self.parser.forget_changed_files(fetch);
        let (root, joins) = self.evaluate_joined(&template, &inputs, fetch);
        analysis.diagnostics.extend(checks::check_imports(&joins));
        analysis.joins = Rc::new(joins);
        let survey = problems::survey(&root, self.catalog.as_deref(), &self.aws_catalog, &mut self.checked);
        analysis.diagnostics.extend(survey.diagnostics);
        unevaluated::excuse(&survey.stacks, &self.environment, &mut analysis.diagnostics);
        analysis.diagnostics.extend(unused_mappings::check(&survey.stacks, &self.environment));
        analysis.diagnostics.extend(facades::check(
            &root,
            &self.environment,
            self.catalog.as_deref(),
            &mut self.parser,
            fetch,
        ));
        analysis.diagnostics.extend(given_names::check_root_values(&survey.stacks, request, &self.environment));
        analysis.diagnostics.extend(given_names::check_defaults(
            &survey.stacks,
            &self.environment,
            &mut self.parser,
            fetch,
        ));
        analysis.missing_files.extend(survey.stacks.iter().flat_map(|stack| stack.missing_files()));
        analysis.missing_files.order();
        analysis.missing_files.dedup();
        analysis.root = Some(root);
        analysis.graphs = survey.graphs;
        analysis.stacks = survey.stacks;
    }

    /// Imports are taken to give what they gave last time, so that an edit seldom needs a second round.
    fn evaluate_joined(
        &mut self,
        template: &Rc<Template>,
        inputs: &RootInputs,
        fetch: &mut Fetch,
    ) -> (Rc<Stack>, Joins) {
        // A nested stack may be given an imported value, and make the name of another import from it.
        const MOST_ROUNDS: usize = 4;
        let mut round = 1;
        loop {
            let root =
                evaluate_tree(template.clone(), inputs, &self.environment, &mut self.cache, &mut self.parser, fetch);
            let root = Rc::new(root);
            let joins = self.neighbours.join(&root, inputs.values, &self.environment, &mut self.parser);
            let imported = if self.carries_imports { joins.imported() } else { Default::default() };
            if !self.cache.use_imported(imported) || round == MOST_ROUNDS {
                return (root, joins);
            }
            round += 1;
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

    /// What the catalogue of this version's engine says of a type.
    pub(crate) fn type_facts(&self, version: Version, type_name: &str) -> Option<&ResourceType> {
        if version.rules().has_plugins {
            self.catalog.as_ref()?.find(type_name)
        } else {
            self.aws_catalog.find(type_name)
        }
    }

    /// The facts that describe a resource's properties. Those of SAM's types are not those of the type that is deployed.
    pub(crate) fn resource_facts(&self, stack: &Stack, index: usize) -> Option<&ResourceType> {
        let version = stack.template.version;
        if version.rules().has_plugins {
            return self.type_facts(version, &stack.resources[index].resolved_type);
        }
        self.type_facts(version, &stack.template.resources[index].type_name)
    }

    /// The stack reached from the root through resources of these names.
    pub fn stack_at<S: AsRef<str>>(&self, path: impl IntoIterator<Item = S>) -> Option<&Rc<Stack>> {
        path.into_iter().try_fold(self.root.as_ref()?, |stack, name| stack.child(name.as_ref()))
    }

    /// What people are shown for a resource in the stack at a path: the name of its CDK construct, or else its own.
    pub(crate) fn title_of<'a>(&'a self, stack: &[String], resource: &'a str) -> &'a str {
        let Some(stack) = self.stack_at(stack) else { return resource };
        let construct = stack.template.resources.get_index_of(resource).and_then(|index| stack.constructs.get(index));
        construct.map_or(resource, |construct| &construct.title)
    }

    /// This analysis again, if another version hides something that this one has in the open.
    pub fn hiding_secrets_of(&self, other: &Analysis) -> Option<Analysis> {
        let secrets = Rc::new(self.secrets.together_with(&other.secrets)?);
        let fetch = &mut |path: &str| self.files.find(path).cloned();
        let mut caches = Caches::default();
        caches.use_aws_catalog(&self.aws_catalog);
        let mut again = caches.analyze(&self.request, &secrets, self.catalog.clone(), fetch);
        if !self.dormant.is_empty() {
            again.dormant = dormant::find(&again, &mut caches.parser, fetch);
        }
        let mut diagnostics = self.diagnostics.clone();
        for problem in &mut diagnostics {
            secrets.mask_problem(problem);
        }
        Some(Analysis {
            files: self.files.clone(),
            diagnostics,
            missing_files: self.missing_files.clone(),
            unreadable_files: self.unreadable_files.clone(),
            renderings: self.renderings.clone(),
            joins: self.joins.clone(),
            ..again
        })
    }

    /// The paths of the environments, of the templates in use or dormant, of what they include, and of their Jinja sources.
    pub fn used_paths(&self) -> HashSet<Text> {
        let mut paths: HashSet<Text> = self.dormant.iter().map(|dormant| dormant.path.clone()).collect();
        paths.extend(self.request.environments.iter().map(|path| resolve_path("", path).into()));
        for stack in self.stacks.iter().chain(self.dormant.iter().flat_map(|dormant| &dormant.stack)) {
            let Template { file, included_paths, .. } = &*stack.template;
            paths.insert(file.path.clone());
            paths.extend(included_paths.iter().map(|(written, _)| resolve_path(&file.path, written).into()));
        }
        for (id, rendering) in &self.renderings {
            if self.files.get(*id).is_some_and(|file| paths.contains(&file.path)) {
                paths.insert(rendering.source.path.clone());
            }
        }
        paths
    }

    /// Whether the engine would refuse it, or fail on it, with these values.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
