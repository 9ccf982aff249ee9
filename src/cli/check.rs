//! `heatscope check`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::input::{self, Inputs};
use super::listing::Listing;
use super::{Verdict, neighbours, print, print_json};
use crate::analysis::Analysis;
use crate::checks;
use crate::export::report;
use crate::export::sarif::sarif;
use crate::source::HashSet;
use crate::value::Secrets;

#[derive(clap::Args)]
pub struct Check {
    /// Each template's path, a folder of them such as cdk.out, or - for standard input
    #[arg(required = true, value_name = "TEMPLATE")]
    templates: Vec<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the problems
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Leave out problems with this code; repeat it, or separate codes with commas
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = ignorable(), hide_possible_values = true)]
    ignore: Vec<String>,
    /// In text, give every problem its excerpt and list all its places, however many there are
    #[arg(long)]
    full: bool,
}

fn ignorable() -> PossibleValuesParser {
    PossibleValuesParser::new(checks::all_codes().filter(|code| checks::ignore::can_ignore(code)).map(|code| code.name))
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

impl Check {
    pub fn run(self) -> Verdict {
        let mut analyzer = input::analyzer(self.inputs.boundary(&self.templates)?);
        let templates = neighbours::templates(&self.templates, &self.inputs.allowed)?;
        if templates.is_empty() {
            return Err(format!("there is no template in {}", self.templates[0].display()));
        }
        let mut together = [templates.clone(), self.inputs.neighbours()?].concat();
        if let [only] = &templates[..] {
            together.extend(neighbours::of_assembly(only, &self.inputs.allowed));
        }
        if together.len() > 1 && neighbours::importers(&templates).next().is_some() {
            neighbours::add(&mut analyzer, &together, &[]);
        }
        let mut seen = HashSet::default();
        let mut analyses = Vec::new();
        let mut unreadable = Vec::new();
        for template in &templates {
            match self.inputs.analyze_with(&mut analyzer, template) {
                Ok(mut analysis) => {
                    analysis.diagnostics.retain(|problem| !self.ignore.iter().any(|code| code == problem.code.name));
                    // Templates share nested files and environments, whose problems are told once.
                    analysis
                        .diagnostics
                        .retain(|problem| seen.insert((problem.span, problem.severity, problem.message.clone())));
                    analyses.push(analysis);
                }
                Err(reason) if unreadable.contains(&reason) => {}
                Err(reason) => unreadable.push(reason),
            }
        }
        match self.format {
            Format::Text if analyses.is_empty() => {}
            Format::Text => {
                let listing = Listing::new(&analyses, self.full);
                print((listing.problems() + &listing.summary()).as_bytes())?
            }
            Format::Sarif => print_json(&sarif(&analyses, &unreadable))?,
            Format::Json => {
                let entries = analyses.iter().flat_map(|analysis| {
                    analysis
                        .diagnostics
                        .iter()
                        .map(|problem| report::diagnostic(problem, &analysis.files, Secrets::Masked))
                });
                print_json(&entries.collect())?;
            }
        }
        if unreadable.is_empty() { Ok(!analyses.iter().any(Analysis::has_errors)) } else { Err(unreadable.join("; ")) }
    }
}
