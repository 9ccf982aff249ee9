//! The options that say what to analyse, and reading it from disk.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::rc::Rc;

use clap::builder::{PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command};

use super::boundary::{Allowed, Boundary};
use super::neighbours;
use super::project::{self, Choice};
use crate::analysis::{Analysis, Analyzer, ReadFailure, Request};
use crate::catalog::{AwsCatalog, Catalog};
use crate::deployment::is_log;
use crate::dialect::Dialect;
use crate::source::{HashMap, decode, is_url};
use crate::{jinja, limits};

const STANDARD_INPUT: &str = "<stdin>";

#[derive(clap::Args, Clone, Default)]
pub struct Inputs {
    /// A deployment of heatscope.yaml; the other options add to it
    #[arg(long, value_name = "NAME")]
    pub deployment: Option<String>,
    /// An environment file, an AWS parameter file or a samconfig; later ones win
    #[arg(short, long = "environment", value_name = "FILE")]
    pub environments: Vec<PathBuf>,
    /// Which environment of a samconfig file gives the values [default: default]
    #[arg(long, value_name = "NAME")]
    pub config_env: Option<String>,
    /// A value for a parameter, or for a pseudo parameter such as AWS::Region; in Heat, an environment's `parameters` win
    #[arg(long = "parameter", value_name = "NAME=VALUE", value_parser = Assignment)]
    pub parameters: Vec<(String, String)>,
    /// A parameter's value, read from a file
    #[arg(long = "parameter-file", value_name = "NAME=PATH", value_parser = Assignment)]
    pub parameter_files: Vec<(String, String)>,
    /// The template of another stack, or a folder of them, to join by exports and imports (repeatable)
    #[arg(long = "with", value_name = "PATH")]
    pub neighbours: Vec<PathBuf>,
    /// Whose rules apply to a CloudFormation-style template [default: by its contents]
    #[arg(long, value_parser = PossibleValuesParser::new(["heat", "aws"]).map(|name| Dialect::named(&name).unwrap_or_default()))]
    pub dialect: Option<Dialect>,
    #[command(flatten)]
    pub jinja: JinjaData,
    #[command(flatten)]
    pub allowed: Allowed,
}

#[derive(clap::Args, Clone, Default)]
pub struct JinjaData {
    /// TripleO's roles, for rendering Jinja [default: the tree's roles_data.yaml]
    #[arg(short, long, value_name = "FILE")]
    pub roles_file: Option<PathBuf>,
    /// TripleO's networks, for rendering Jinja [default: the tree's network_data.yaml]
    #[arg(short, long, value_name = "FILE")]
    pub networks_file: Option<PathBuf>,
}

impl JinjaData {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.roles_file.iter().chain(&self.networks_file).map(PathBuf::as_path)
    }

    pub fn give_to(&self, analyzer: &mut Analyzer) -> Result<(), String> {
        if let Some(path) = &self.roles_file {
            analyzer.jinja.roles_path = Some(add(analyzer, path)?);
        }
        if let Some(path) = &self.networks_file {
            analyzer.jinja.networks_path = Some(add(analyzer, path)?);
        }
        Ok(())
    }
}

/// Reads `NAME=VALUE`. Its error does not repeat the text, as clap's own would: that may be a secret without its name.
#[derive(Clone)]
pub struct Assignment;

impl TypedValueParser for Assignment {
    type Value = (String, String);

    fn parse_ref(&self, command: &Command, option: Option<&Arg>, text: &OsStr) -> Result<Self::Value, clap::Error> {
        let text = StringValueParser::new().parse_ref(command, option, text)?;
        text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or_else(|| {
            let option = option.map(Arg::to_string).unwrap_or_default();
            command.clone().error(ErrorKind::ValueValidation, format!("'{option}' expected a name, then `=`"))
        })
    }
}

impl Inputs {
    pub fn analyze(&self, template: &Path) -> Result<Analysis, String> {
        let mut analyzer = analyzer(self.boundary(&[template])?);
        let others = [self.neighbours()?, neighbours::of_assembly(template, &self.allowed)].concat();
        neighbours::add(&mut analyzer, &others, &[template]);
        self.for_template(template)?.analyze_with(&mut analyzer, template).inspect(super::terminal::warn_of_reading)
    }

    /// The templates that `--with` names.
    pub fn neighbours(&self) -> Result<Vec<PathBuf>, String> {
        neighbours::readable_templates(&self.neighbours, &self.allowed)
    }

    /// What these templates may read. Fails if a file that the user named cannot be used.
    pub fn boundary(&self, templates: &[impl AsRef<Path>]) -> Result<Boundary, String> {
        let boundary = Boundary::around(templates, &self.allowed)?;
        let named = || templates.iter().map(AsRef::as_ref).chain(self.paths());
        check_standard_input(named())?;
        for path in named() {
            boundary.check_named(path)?;
        }
        Ok(boundary)
    }

    /// The files that the options name.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let value_files = self.parameter_files.iter().map(|(_, path)| Path::new(path));
        self.environments.iter().map(PathBuf::as_path).chain(value_files).chain(self.jinja.paths())
    }

    /// One analyzer for several templates reads and parses the files that they share once.
    pub fn analyze_with(&self, analyzer: &mut Analyzer, template: &Path) -> Result<Analysis, String> {
        let Choice { repository, found } = self.choice(template)?;
        let mut request = found.prepare(analyzer);
        request.reject_missing_files = !is_stream(template);
        // Problems are listed in the order of the files, so the root goes in before the environments.
        self.jinja.give_to(analyzer)?;
        request.root = add(analyzer, template)?;
        self.add_to(&mut request, analyzer)?;
        if analyzer.files.find(&request.root).is_some_and(|file| is_log(&file.text)) {
            return Err(log_for_template(template));
        }
        let mut analysis = analyzer.analyze(&request);
        repository.review(&found, analyzer, &mut analysis);
        for project in &repository.projects {
            project::apply_ignores(project, &mut analysis);
        }
        Ok(analysis)
    }

    /// Adds the options to what a deployment asks for.
    pub fn add_to(&self, request: &mut Request, analyzer: &mut Analyzer) -> Result<(), String> {
        self.jinja.give_to(analyzer)?;
        if self.config_env.is_some() {
            analyzer.choose_config_env(self.config_env.clone());
        }
        for path in &self.environments {
            request.environments.push(add(analyzer, path)?);
        }
        // A deployment's values mean what they do in the page, and the options' what they do in Heat's client.
        request.environments_win = request.values.is_empty();
        request.split_json_lists = !request.values.values().any(|text| text.starts_with('['));
        request.values.extend(self.parameters.iter().cloned());
        for (name, path) in &self.parameter_files {
            request.values.insert(name.clone(), read(Path::new(path))?);
        }
        request.dialect = self.dialect.or(request.dialect);
        Ok(())
    }

    /// Whether the options say how a root is deployed, so that a template that is named with them is one.
    pub fn describes_root(&self) -> bool {
        let has_values = self.paths().next().is_some() || !self.parameters.is_empty() || self.config_env.is_some();
        has_values || self.dialect.is_some() || !self.neighbours.is_empty()
    }
}

pub fn log_for_template(path: &Path) -> String {
    format!("{0} is a deployment's log, not a template; try `heatscope deployment [TEMPLATE] {0}`", path.display())
}

/// Of a root that cannot be read, nothing says that it does not.
pub fn declares(name: &str, analysis: &Analysis) -> bool {
    analysis.root.as_ref().is_none_or(|root| {
        root.template.parameters.contains_key(name) || root.template.version.pseudo_parameters().contains(&name)
    })
}

pub fn check_standard_input<'a>(named: impl Iterator<Item = &'a Path>) -> Result<(), String> {
    if named.filter(|path| is_standard_input(path)).count() > 1 {
        return Err("standard input can be read only once; put all but one of the inputs in files".into());
    }
    Ok(())
}

/// Reads the files that templates name from disk as they are needed. Nothing is fetched over a network.
pub fn analyzer(boundary: Boundary) -> Analyzer {
    analyzer_with(boundary, Some(Catalog::built_in().into()), AwsCatalog::built_in().into())
}

/// The same, with catalogues that have been read already.
pub fn analyzer_with(boundary: Boundary, catalog: Option<Rc<Catalog>>, aws_catalog: Rc<AwsCatalog>) -> Analyzer {
    let mut analyzer = Analyzer::default();
    analyzer.catalog = catalog;
    analyzer.aws_catalog = aws_catalog;
    analyzer.jinja.renderer = Some(Box::new(jinja::engine::render));
    analyzer.loader = Some(Box::new(move |path| {
        if is_url(path) {
            return Err(ReadFailure::absent());
        }
        boundary.read(Path::new(path))
    }));
    analyzer
}

/// Returns the file's path in the workspace. One that exists only once it is rendered is left for the analysis to render.
pub fn add(analyzer: &mut Analyzer, path: &Path) -> Result<String, String> {
    let name = workspace_name(path);
    if analyzer.files.find(&name).is_some() {
        return Ok(name);
    }
    if path.exists() || is_stream(path) || !analyzer.is_rendered(&name)? {
        analyzer.files.set(&name, &read(path)?);
    }
    Ok(name)
}

pub fn workspace_name(path: &Path) -> String {
    if path == Path::new("-") { STANDARD_INPUT.into() } else { with_slashes(path) }
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Reads a file that the user named.
pub fn read(path: &Path) -> Result<String, String> {
    let text = if is_stream(path) { read_stream(path) } else { read_file(path) };
    text.map_err(|reason| format!("cannot read {}: {reason}", path.display()))
}

fn is_standard_input(path: &Path) -> bool {
    ["-", "/dev/stdin", "/dev/fd/0"].iter().any(|name| path == Path::new(name))
}

/// Standard input or a pipe, such as the shell's `<(...)`: it has no folder, and gives its text only once.
pub fn is_stream(path: &Path) -> bool {
    is_standard_input(path) || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Keeps the text, which each template of `check` and each side of `diff` asks for again.
fn read_stream(path: &Path) -> Result<String, String> {
    thread_local! {
        static KEPT: RefCell<HashMap<PathBuf, Result<String, String>>> = RefCell::default();
    }
    let read_once = || if is_standard_input(path) { read_text(io::stdin()) } else { read_file(path) };
    KEPT.with_borrow_mut(|kept| kept.entry(path.to_owned()).or_insert_with(read_once).clone())
}

pub fn read_file(path: &Path) -> Result<String, String> {
    read_text(File::open(path).map_err(|error| error.to_string())?)
}

fn read_text(source: impl Read) -> Result<String, String> {
    let mut bytes = Vec::new();
    source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(format!("it is larger than {} MB", limits::FILE_BYTES >> 20));
    }
    decode(&bytes).map(str::to_owned).map_err(|reason| format!("it {reason}; save it as UTF-8"))
}
