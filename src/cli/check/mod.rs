//! `heatscope check`.

mod checker;
mod github;
mod plan;
mod progress;

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use self::checker::{Checker, Gaps, shortened};
use self::plan::{Plan, Scope};
use super::boundary::Boundary;
use super::input::Inputs;
use super::listing::Listing;
use super::{Verdict, output, print, print_json};
use crate::checks;
use crate::diagnostic::Severity;
use crate::export::report;
use crate::export::sarif::sarif;
use crate::scene::text::count;
use crate::source::Text;
use crate::value::Secrets;

#[derive(clap::Args)]
pub struct Check {
    /// A folder, a template, any file of a deployment, or - for standard input [default: the current folder]
    #[arg(value_name = "PATH", default_value = ".", hide_default_value = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    /// Take each named file as a root template, and look for no parents or environments
    #[arg(long)]
    alone: bool,
    /// How to print the problems
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The mildest problem that makes the exit status 1
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t = FailOn::Error)]
    fail_on: FailOn,
    /// Leave out problems with this code; repeat it, or separate codes with commas
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = ignorable(), hide_possible_values = true)]
    ignore: Vec<String>,
    /// Give every problem its excerpt and all its places, and name every file that is not checked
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
    /// Annotations, in a GitHub Actions job
    Github,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

impl Check {
    pub fn run(self) -> Verdict {
        self.inputs.boundary(&self.paths)?;
        let boundary = Boundary::around_projects(&self.paths, &self.inputs.allowed)?;
        let mut checker = Checker::new(&self.inputs, boundary.clone());
        let mut alone = Vec::new();
        let mut has_deployments = false;
        for (scope, paths) in self.scopes(&boundary) {
            let plan = Plan::of(&scope, &paths, &self.inputs, &boundary)?;
            for warning in &plan.warnings {
                output::say(&format!("warning: {warning}"));
            }
            checker.carry_out(&plan)?;
            has_deployments |= !plan.deployments.is_empty();
            alone.extend(plan.alone);
        }
        if !alone.is_empty() {
            checker.check_alone(&alone)?;
        }
        let mut given = self.inputs.parameters.iter().chain(&self.inputs.parameter_files);
        if has_deployments
            && alone.is_empty()
            && let Some((name, _)) = given.find(|(name, _)| !checker.declared.contains(name))
        {
            checker.failures.push(format!("none of the deployments declares the parameter `{name}`"));
        }
        self.tell_gaps(&checker.gaps);
        let found_nothing =
            checker.analyses.is_empty() && checker.failures.is_empty() && checker.gaps.ignored.is_empty();
        if found_nothing && let Some(folder) = self.paths.iter().find(|path| path.is_dir()) {
            return Err(format!("there is no template in {}", folder.display()));
        }
        for analysis in &mut checker.analyses {
            analysis.diagnostics.retain(|problem| !self.ignore.iter().any(|code| code == problem.code.name));
        }
        self.print(&checker)?;
        if !checker.failures.is_empty() {
            return Err(checker.failures.join("; "));
        }
        let mildest = if self.fail_on == FailOn::Warning { Severity::Warning } else { Severity::Error };
        Ok(checker.analyses.iter().flat_map(|analysis| &analysis.diagnostics).all(|problem| problem.severity > mildest))
    }

    fn scopes(&self, boundary: &Boundary) -> Vec<(Scope, Vec<&Path>)> {
        let mut scopes: Vec<(Scope, Vec<&Path>)> = Vec::new();
        for path in &self.paths {
            let scope = if self.alone && !path.is_dir() { Scope::Alone } else { Scope::of(path, boundary) };
            match scopes.iter_mut().find(|(known, _)| *known == scope) {
                Some((_, paths)) => paths.push(path),
                None => scopes.push((scope, vec![path])),
            }
        }
        scopes
    }

    fn tell_gaps(&self, gaps: &Gaps) {
        const MOST_NAMED: usize = 3;
        for (paths, noun, how) in [
            (&gaps.parts, "template", "that no deployment creates, checked without a parent's values"),
            (&gaps.environments, "environment", "that no deployment applies, not checked against a template"),
            (&gaps.left_behind, "template", "that cdk.out no longer lists, not checked"),
            (&gaps.ignored, "file", "that the project file ignores"),
            (&gaps.strangers, "file", "that no template uses, passed over"),
        ] {
            if paths.is_empty() {
                continue;
            }
            let shown = if self.full { paths.len() } else { paths.len().min(MOST_NAMED) };
            let names: Vec<Text> = paths[..shown].iter().map(|path| shortened(path).unwrap_or(path.clone())).collect();
            let rest = if shown < paths.len() { format!(" and {} more", paths.len() - shown) } else { String::new() };
            output::say(&format!("note: {} {how}: {}{rest}", count(paths.len(), noun), names.join(", ")));
        }
        for path in gaps.strangers.iter().take(MOST_NAMED).map(|path| Path::new(&**path)) {
            if super::input::read(path).is_ok_and(|text| crate::deployment::is_log(&text)) {
                output::say(&format!("note: {}", super::input::log_for_template(path)));
            }
        }
    }

    fn print(&self, checker: &Checker) -> Result<(), String> {
        let analyses = &checker.analyses;
        let listing = || Listing::new(analyses, self.full);
        match self.format {
            Format::Text if analyses.is_empty() && !checker.failures.is_empty() => Ok(()),
            Format::Text => print((listing().problems() + &listing().summary(&checker.checked_in_words())).as_bytes()),
            Format::Github => print(
                (github::annotations(analyses) + &listing().counts(&checker.checked_in_words()) + "\n").as_bytes(),
            ),
            Format::Sarif => print_json(&sarif(analyses, &checker.failures)),
            Format::Json => {
                let entries = analyses.iter().flat_map(|analysis| {
                    analysis
                        .diagnostics
                        .iter()
                        .map(|problem| report::diagnostic(problem, &analysis.files, Secrets::Masked))
                });
                print_json(&entries.collect())
            }
        }
    }
}
