//! `heatscope graph`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::input::Inputs;
use super::png::png;
use super::{Verdict, assembly, neighbours, output, terminal};
use crate::analysis::Analysis;
use crate::diagnostic::closest;
use crate::export::svg::{Theme, svg};
use crate::export::{dot, drawio, mermaid, scene_json};
use crate::graph::EdgeKind;
use crate::layout::Direction;
use crate::scene::{Composer, Filters, Focus, Pane, Scene, Target, View, ViewOptions};

#[derive(Args)]
pub struct Graph {
    /// The template's path, a cdk.out folder, or - for standard input; several, or their folder, for the stacks view [default: the deployment's root]
    #[arg(value_name = "TEMPLATE", default_value = ".", hide_default_value = true)]
    templates: Vec<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    /// [default: dependencies, or stacks for several templates]
    #[arg(long, value_enum)]
    view: Option<View>,
    /// Draw only what leads to or from this: NAME, STACK/NAME or RESOURCE.PROPERTY
    #[arg(long, value_name = "NAME")]
    focus: Option<String>,
    /// How many steps from the focused resource to draw [default: all]
    #[arg(long, value_name = "STEPS", requires = "focus")]
    depth: Option<u32>,
    /// [default: by the output file's extension, otherwise svg]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw a nested stack instead of the root, such as Controller/0
    #[arg(long, value_name = "PATH")]
    stack: Option<String>,
    /// Open a nested stack or a group in place (repeatable)
    #[arg(long, value_name = "PATH")]
    open: Vec<String>,
    /// Open every nested stack and group in place; in the stacks view, give each stack a card
    #[arg(long, conflicts_with = "open")]
    open_all: bool,
    /// Draw what the page opens on: for a large stack, a summary with plumbing and look-alikes folded
    #[arg(long, conflicts_with = "fold")]
    summary: bool,
    /// The way that arrows point [default: whichever fills a screen better]
    #[arg(long, value_enum)]
    direction: Option<Way>,
    /// Leave these out of the dependency view (repeatable)
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    hide: Vec<Hide>,
    /// Leave out a resource, such as one that everything waits for (repeatable)
    #[arg(long, value_name = "PATH")]
    hide_resource: Vec<String>,
    /// Leave out the resources of a type (repeatable)
    #[arg(long, value_name = "TYPE")]
    hide_type: Vec<String>,
    /// Draw similar siblings as one card
    #[arg(long)]
    fold: bool,
    /// Number the waves in which resources can be created
    #[arg(long)]
    waves: bool,
    /// Mark the longest chain of dependencies
    #[arg(long)]
    longest_chain: bool,
    /// The colours of an SVG or a PNG
    #[arg(long, value_enum, default_value_t)]
    theme: Theme,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    Png,
    Drawio,
    Dot,
    Mermaid,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Way {
    Right,
    Down,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Hide {
    /// Edges that a longer path implies
    Implied,
    /// Resources that a condition turns off
    Disabled,
    Attribute,
    Reference,
    DependsOn,
    Implicit,
}

impl Graph {
    pub fn run(self) -> Verdict {
        let analysis = self.analyze()?;
        if analysis.root.is_none() {
            output::tell(&terminal::problems(&analysis));
            return Ok(false);
        }
        let mut composer = Composer::default();
        let draft = composer.draft(&analysis, &self.options(&analysis)?);
        let scene =
            if self.summary { composer.fit(draft, Pane::PAGE) } else { composer.arrange(draft, Pane::default()) };
        self.write(&scene)?;
        if self.view() == View::Stacks {
            for notice in &scene.notices {
                output::tell(&terminal::printable(&format!("warning: {notice}")));
            }
            return Ok(analysis.joins.unreadable.is_empty());
        }
        for (path, failure) in &analysis.unreadable_files {
            output::tell(&terminal::printable(&format!("error: {}", failure.describe(path))));
        }
        if analysis.has_errors() {
            output::tell("The template has errors, which `heatscope check` lists. What could be understood is drawn.");
        }
        Ok(!analysis.has_errors())
    }

    fn names_several(&self) -> bool {
        let first = &self.templates[0];
        let has_deployment = || {
            self.inputs.deployment.is_some() || self.inputs.deployments_of(first).is_ok_and(|names| names.len() == 1)
        };
        self.templates.len() > 1 || (first.is_dir() && !assembly::is_assembly(first) && !has_deployment())
    }

    fn view(&self) -> View {
        self.view.unwrap_or(if self.names_several() { View::Stacks } else { View::Dependencies })
    }

    fn analyze(&self) -> Result<Analysis, String> {
        if self.view() == View::Stacks {
            return neighbours::analyze_all(&self.templates, &self.inputs);
        }
        if self.names_several() {
            return Err("this view draws one template; give those that it imports from with --with".into());
        }
        self.inputs.analyze(&self.inputs.template(Some(&self.templates[0]))?)
    }

    fn write(&self, scene: &Scene) -> Result<(), String> {
        let path = self.output.as_deref();
        let text = match self.format() {
            Format::Png => return output::write_image(path, &png(&svg(scene, self.theme, None))?),
            Format::Svg => svg(scene, self.theme, None),
            Format::Drawio => drawio(scene),
            Format::Dot => dot(scene),
            Format::Mermaid => mermaid(scene),
            Format::Json => terminal::escape_json_controls(format!("{}\n", scene_json(scene))),
        };
        output::write(path, &text)
    }

    fn format(&self) -> Format {
        self.format.unwrap_or(match output::extension(self.output.as_deref()).as_str() {
            "png" => Format::Png,
            "drawio" => Format::Drawio,
            "dot" | "gv" => Format::Dot,
            "mmd" | "mermaid" => Format::Mermaid,
            "json" => Format::Json,
            _ => Format::Svg,
        })
    }

    fn options(&self, analysis: &Analysis) -> Result<ViewOptions, String> {
        let stack_path = |path: &str| {
            let names = logical_ids(analysis, path);
            analysis.stack_at(&names).map(|_| names).ok_or_else(|| format!("`{path}` is not a nested stack or a group"))
        };
        let stack = self.stack.as_deref().map(stack_path).transpose()?.unwrap_or_default();
        let mut open = Vec::new();
        for path in &self.open {
            let names = stack_path(&format!("{}/{path}", stack.join("/"))).or_else(|_| stack_path(path))?;
            open.extend((1..=names.len()).map(|length| names[..length].join("/")));
        }
        let kinds = [
            (Hide::Attribute, EdgeKind::Attribute),
            (Hide::Reference, EdgeKind::Reference),
            (Hide::DependsOn, EdgeKind::DependsOn),
            (Hide::Implicit, EdgeKind::Implicit),
        ];
        let filters = Filters {
            implied: self.hide.contains(&Hide::Implied),
            disabled: self.hide.contains(&Hide::Disabled),
            edge_kinds: kinds.iter().filter(|(hide, _)| self.hide.contains(hide)).map(|(_, kind)| *kind).collect(),
            resources: self.hide_resource.iter().map(|path| logical_ids(analysis, path).join("/")).collect(),
            types: self.hide_type.clone(),
            fold: self.fold,
            ..Filters::default()
        };
        let direction = self.direction.map(|way| match way {
            Way::Right => Direction::LeftRight,
            Way::Down => Direction::TopBottom,
        });
        let view = self.view();
        let Self { depth, waves, longest_chain, .. } = *self;
        let focus = self.focus.clone().map(Focus::Named);
        let options = ViewOptions {
            view,
            stack,
            focus,
            depth,
            direction,
            open,
            filters,
            waves,
            longest_chain,
            opens_all: self.open_all,
            everything: (matches!(self.format(), Format::Json) && !self.summary)
                || (view == View::Stacks && self.open_all),
            ..ViewOptions::default()
        };
        match (&self.focus, analysis.stack_at(&options.stack)) {
            (Some(name), _) if view == View::Stacks && Target::of(analysis, &options).is_none() => {
                let meant = closest(name, &analysis.joins.titles);
                let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
                Err(format!("there is no stack named `{name}`{hint}"))
            }
            (Some(name), Some(stack)) if Target::of(analysis, &options).is_none() => {
                let names = stack.template.items().map(|item| &stack.template.declaration(item).name);
                let hint = closest(name, names).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
                Err(format!("there is no resource, parameter, condition or output named `{name}`{hint}"))
            }
            _ => Ok(options),
        }
    }
}

/// The resources on a path, in which CDK constructs may go by their names. Those may hold slashes themselves.
fn logical_ids(analysis: &Analysis, path: &str) -> Vec<String> {
    let steps = Vec::from_iter(path.split('/').filter(|name| !name.is_empty()));
    let mut names: Vec<String> = Vec::new();
    let mut rest = &steps[..];
    while !rest.is_empty() {
        let stack = analysis.stack_at(&names);
        let construct = |length: usize| Some((length, stack?.logical_id(&rest[..length].join("/"))?));
        let (length, name) = (1..=rest.len()).rev().find_map(construct).unwrap_or((1, rest[0]));
        names.push(name.to_owned());
        rest = &rest[length..];
    }
    names
}
