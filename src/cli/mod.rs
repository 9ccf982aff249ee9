//! The command line: arguments, disk and terminal.

// `eprintln!` and `println!` panic when they cannot write.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod assembly;
mod boundary;
mod check;
mod deployment;
mod diff;
mod docs;
mod folder;
mod graph;
mod input;
mod listing;
mod lsp;
mod neighbours;
mod output;
mod png;
mod project;
mod render;
mod terminal;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::input::Inputs;
use crate::export::report::report;
use crate::value::Secrets;

/// See what a Heat or CloudFormation template does, without deploying it.
#[derive(Parser)]
#[command(
    name = "heatscope",
    version,
    after_help = "Exit status: 0 no errors, 1 the template has errors, 2 bad usage or an unreadable file."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print every value, condition, dependency and problem as JSON
    Report {
        /// The template's path, a cdk.out folder, or - for standard input [default: the deployment's root]
        template: Option<PathBuf>,
        #[command(flatten)]
        inputs: Inputs,
        /// Show the values of hidden and NoEcho parameters, and values built from them
        #[arg(long)]
        reveal_hidden: bool,
    },
    /// List the problems in a repository or in templates, each with its place and cause
    Check(check::Check),
    /// Draw the dependencies, the flow of parameters, the conditions, or several stacks in deployment order
    Graph(graph::Graph),
    /// Print a file that a TripleO Jinja template renders to
    Render(render::Render),
    /// Compare two versions by their meaning
    Diff(diff::Diff),
    /// Show why a deployment failed and where its time went, from what your client printed
    Deployment(deployment::Explain),
    /// Write a template's parameters, conditions, outputs and resources as Markdown
    Docs(docs::Docs),
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp(lsp::Lsp),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Whether the templates are free of errors, or why the command could not run.
type Verdict = Result<bool, String>;

pub fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(reason) => {
            output::tell(&format!("error: {}", terminal::printable(&reason)));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Verdict {
    match command {
        Command::Report { template, inputs, reveal_hidden } => {
            let analysis = inputs.analyze(&inputs.template(template.as_deref())?)?;
            print_json(&report(&analysis, if reveal_hidden { Secrets::Revealed } else { Secrets::Masked }))?;
            Ok(!analysis.has_errors())
        }
        Command::Check(check) => check.run(),
        Command::Graph(graph) => graph.run(),
        Command::Render(render) => render.run(),
        Command::Diff(diff) => diff.run(),
        Command::Deployment(explain) => explain.run(),
        Command::Docs(docs) => docs.run(),
        Command::Lsp(lsp) => lsp.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "heatscope", &mut script);
            print(&script).map(|()| true)
        }
    }
}

/// A reader that stops early, such as `head`, is no failure.
fn print(bytes: &[u8]) -> Result<(), String> {
    match io::stdout().lock().write_all(bytes) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}

fn print_json(json: &serde_json::Value) -> Result<(), String> {
    let text = serde_json::to_string_pretty(json).map_err(|error| error.to_string())?;
    print(terminal::escape_json_controls(text + "\n").as_bytes())
}
