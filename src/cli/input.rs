//! The options that say what to analyse, and reading it from disk.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use clap::builder::{PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command};

use crate::analysis::{Analysis, Analyzer, Request};
use crate::catalog::Catalog;
use crate::source::is_url;
use crate::template::Dialect;
use crate::{jinja, limits};

const STANDARD_INPUT: &str = "<stdin>";

#[derive(clap::Args, Clone, Default)]
pub struct Inputs {
    /// An environment file, or an AWS parameter file; later ones win
    #[arg(short, long = "environment", value_name = "FILE")]
    pub environments: Vec<PathBuf>,
    /// A value for a parameter, or for a pseudo parameter such as AWS::Region
    #[arg(long = "parameter", value_name = "NAME=VALUE", value_parser = Assignment)]
    pub parameters: Vec<(String, String)>,
    /// A parameter's value, read from a file
    #[arg(long = "parameter-file", value_name = "NAME=PATH", value_parser = Assignment)]
    pub parameter_files: Vec<(String, String)>,
    /// Whose rules apply to a CloudFormation-style template [default: by its contents]
    #[arg(long, value_parser = PossibleValuesParser::new(["heat", "aws"]).map(|name| if name == "aws" { Dialect::Aws } else { Dialect::Heat }))]
    pub dialect: Option<Dialect>,
    #[command(flatten)]
    pub jinja: JinjaData,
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
    pub fn give_to(&self, analyzer: &mut Analyzer) -> Result<(), String> {
        analyzer.jinja.roles_path = self.roles_file.as_ref().map(|path| add(analyzer, path)).transpose()?;
        analyzer.jinja.networks_path = self.networks_file.as_ref().map(|path| add(analyzer, path)).transpose()?;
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
        self.analyze_with(&mut analyzer(), template).inspect(super::terminal::warn_of_reading)
    }

    /// One analyzer for several templates reads and parses the files that they share once.
    pub fn analyze_with(&self, analyzer: &mut Analyzer, template: &Path) -> Result<Analysis, String> {
        self.jinja.give_to(analyzer)?;
        let root = add(analyzer, template)?;
        let environments = self.environments.iter().map(|path| add(analyzer, path)).collect::<Result<_, _>>()?;
        let from_files = self.parameter_files.iter().map(|(name, path)| Ok((name.clone(), read(Path::new(path))?)));
        let values = self.parameters.iter().cloned().map(Ok).chain(from_files).collect::<Result<_, String>>()?;
        let request = Request {
            root,
            environments,
            values,
            reject_undeclared_values: true,
            dialect: self.dialect,
            ..Request::default()
        };
        Ok(analyzer.analyze(&request))
    }
}

/// Reads the files that templates name from disk as they are needed. Nothing is fetched over a network.
pub fn analyzer() -> Analyzer {
    let mut analyzer = Analyzer::default();
    analyzer.catalog = Some(Catalog::built_in().into());
    analyzer.jinja.renderer = Some(Box::new(jinja::engine::render));
    analyzer.loader =
        Some(Box::new(
            |path| if is_url(path) || !Path::new(path).is_file() { None } else { read(Path::new(path)).ok() },
        ));
    analyzer
}

/// Returns the file's path in the workspace. One that exists only once it is rendered is left for the analysis to render.
pub fn add(analyzer: &mut Analyzer, path: &Path) -> Result<String, String> {
    let name = if path == Path::new("-") {
        STANDARD_INPUT.into()
    } else {
        path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    };
    if analyzer.files.find(&name).is_none() && (path.exists() || analyzer.rendering(&name).is_none()) {
        analyzer.files.set(&name, &read(path)?);
    }
    Ok(name)
}

pub fn read(path: &Path) -> Result<String, String> {
    let whole = |source: Box<dyn Read>| {
        let mut bytes = Vec::new();
        source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > limits::FILE_BYTES {
            return Err(io::Error::other(format!("it is larger than {} MB", limits::FILE_BYTES >> 20)));
        }
        String::from_utf8(bytes)
            .map_err(|error| io::Error::other(format!("it is not UTF-8 text ({error}); save it as UTF-8")))
    };
    let text = if path == Path::new("-") {
        whole(Box::new(io::stdin()))
    } else {
        File::open(path).and_then(|file| whole(Box::new(file)))
    };
    text.map_err(|error| format!("cannot read {}: {error}", path.display()))
}
