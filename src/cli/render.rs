//! `heatscope render`: the text that Heat would be sent for a TripleO Jinja template.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::boundary::Allowed;
use super::input::{self, Inputs, JinjaData};
use super::{Verdict, output, print, terminal};
use crate::analysis::Request;

#[derive(clap::Args)]
pub struct Render {
    /// The rendered file's path, such as overcloud.yaml, or a source that renders to one file
    path: PathBuf,
    /// A deployment of heatscope.yaml, whose roles and networks are used
    #[arg(long, value_name = "NAME")]
    deployment: Option<String>,
    #[command(flatten)]
    data: JinjaData,
    #[command(flatten)]
    allowed: Allowed,
}

impl Render {
    pub fn run(self) -> Verdict {
        let inputs = Inputs {
            deployment: self.deployment,
            jinja: self.data.clone(),
            allowed: self.allowed,
            ..Inputs::default()
        };
        let mut analyzer = input::analyzer(inputs.boundary(&[&self.path])?);
        inputs.for_template(&self.path)?.choice(&self.path)?.found.prepare(&mut analyzer);
        self.data.give_to(&mut analyzer)?;
        let given = input::add(&mut analyzer, &self.path)?;
        let path = match &analyzer.rendered_paths(&given)[..] {
            [] => given.clone(),
            [only] => only.to_string(),
            several => return Err(format!("{given} renders to several files; name one of {}", several.join(", "))),
        };
        let Some(text) = analyzer.rendering(&path).and_then(|rendering| rendering.text.clone()) else {
            let analysis = analyzer.analyze(&Request { root: given, ..Request::default() });
            if analysis.root.is_some() || !analysis.has_errors() {
                return Err(format!("{path} is a file on disk, so it is not rendered"));
            }
            output::tell(&terminal::problems(&analysis));
            return Ok(false);
        };
        if std::io::stdout().is_terminal() {
            print(text.lines().map(|line| terminal::printable(line) + "\n").collect::<String>().as_bytes())?;
        } else {
            print(text.as_bytes())?;
        }
        Ok(true)
    }
}
