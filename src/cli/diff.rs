//! `heatscope diff`.

mod choice;
mod gate;
mod git;
mod pairing;
mod revision;
mod revisions;
mod snapshot;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::boundary::{Boundary, absolute};
use super::input::{self, Assignment, Inputs, declares};
use super::{Verdict, folder, neighbours, output, terminal};
use crate::analysis::{Analysis, Analyzer, ReadFailure};
use crate::compare::{self, Comparer, Style};
use crate::export::svg::{Theme, svg};
use crate::paste::{self, Patch};
use crate::project::FileKind;

use crate::scene::{Composer, Pane, ViewOptions};

use crate::scene::text::count;
use crate::source::{Text, resolve_path};
use crate::stacks::Joining;

const NOT_WITH_GIT: [&str; 7] =
    ["old", "new", "old_environment", "new_environment", "old_parameter", "new_parameter", "neighbours"];

#[derive(Args)]
pub struct Diff {
    /// The old version: a template, a folder, or - for standard input
    #[arg(required_unless_present = "git", default_value = ".", hide_default_value = true)]
    old: PathBuf,
    /// The new version: a template, a folder, or a unified diff to apply to OLD [default: OLD, with other values]
    new: Option<PathBuf>,
    /// Compare all that a change reaches: A...B as a pull request does, A..B, or REV with the work tree
    #[arg(long, value_name = "REVISIONS", conflicts_with_all = NOT_WITH_GIT)]
    git: Option<String>,
    /// Fail if an update would do one of these; repeat it, or separate them with commas
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    fail_on: Vec<gate::Forbidden>,
    /// The root template's path inside each folder, or with --git the only root to compare [default: the template that no other holds]
    #[arg(long, value_name = "PATH")]
    root: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    /// An environment file for the old version only
    #[arg(long, value_name = "FILE")]
    old_environment: Vec<PathBuf>,
    /// An environment file for the new version only
    #[arg(long, value_name = "FILE")]
    new_environment: Vec<PathBuf>,
    /// A parameter's value for the old version only
    #[arg(long, value_name = "NAME=VALUE", value_parser = Assignment)]
    old_parameter: Vec<(String, String)>,
    /// A parameter's value for the new version only
    #[arg(long, value_name = "NAME=VALUE", value_parser = Assignment)]
    new_parameter: Vec<(String, String)>,
    /// [default: by the output file's extension, otherwise text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// List every consequence of each change, and not only the first few
    #[arg(long)]
    all: bool,
    /// Draw only the resources and edges that differ
    #[arg(long)]
    changes_only: bool,
    /// The colours of an SVG
    #[arg(long, value_enum, default_value_t)]
    theme: Theme,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Svg,
}

/// Where one version comes from.
struct Version {
    analyzer: Analyzer,
    boundary: Boundary,
    root: PathBuf,
    /// Environments are looked for in it first.
    folder: Option<PathBuf>,
    /// The templates and environments that a diff has changed.
    patched: Vec<Text>,
}

impl Version {
    /// By its path inside the folder.
    fn has_template(&self, name: &str) -> bool {
        let text = self.folder.as_ref().and_then(|folder| self.boundary.read(&folder.join(name)).ok());
        text.is_some_and(|text| FileKind::among_strangers(name, &text) == FileKind::Template)
    }
}

impl Diff {
    pub fn run(mut self) -> Verdict {
        if let Some(range) = &self.git {
            return revisions::run(&self, range);
        }
        let covers_folder = self.old.is_dir() && self.root.is_none() && self.inputs.deployment.is_none();
        self.choose_deployment()?;
        self.compare(covers_folder)
    }

    /// `covers_folder` says that the user chose no root, and so expects `--fail-on` to speak for every file.
    fn compare(mut self, covers_folder: bool) -> Verdict {
        let mut versions = self.versions()?;
        let [old, new] = self.analyze(&mut versions)?;
        for (side, name) in [(&old, "old"), (&new, "new")] {
            terminal::warn_of_reading(side);
            if let Some((path, failure)) = side.unreadable_files.first() {
                return Err(format!("nothing is compared: in the {name} version, {}", failure.describe(path)));
            }
            if side.root.is_none() {
                output::tell(&terminal::problems(side));
                output::tell(&format!("The {name} version cannot be read, so nothing is compared."));
                return Ok(false);
            }
        }
        let mut comparison = Comparer::default().compare(&old, &new);
        let unused = unused_changes(&versions, [&old, &new])?;
        let is_guessed = self.root.is_none() && versions.iter().all(|version| version.folder.is_some());
        if is_guessed
            && !comparison.review.has_changes()
            && self.inputs.paths().next().is_none()
            && let Some(other) = unused.iter().find(|name| versions.iter().all(|version| version.has_template(name)))
        {
            output::say(&format!("No change was found there, so {other} is compared instead."));
            self.root = Some(PathBuf::from(&**other));
            return self.compare(covers_folder);
        }
        if !unused.is_empty() {
            let files = count(unused.len(), "changed file");
            comparison.notices.push(format!("Not compared: {files} that this root and its environments do not use."));
            output::tell(&terminal::printable(&format!("note: not compared: {}", paste::named(&unused))));
        }
        let labels = [&self.old, self.new.as_ref().unwrap_or(&self.old)].map(|path| path.to_string_lossy());
        let listed = |style| compare::text(&comparison, [&labels[0], &labels[1]], style);
        let text = match self.format() {
            Format::Text => listed(if self.all { Style::Full } else { Style::Plain }),
            Format::Markdown => listed(Style::Markdown),
            Format::Json => terminal::escape_json_controls(format!("{:#}\n", compare::json(&comparison))),
            Format::Svg => {
                let mut composer = Composer::default();
                let mut options = ViewOptions::default();
                options.filters.unchanged = self.changes_only;
                let draft = compare::draft(&mut composer, [&old, &new], &comparison, &options);
                svg(&composer.arrange(draft, Pane::default()), self.theme, None)
            }
        };
        output::write(self.output.as_deref(), &text)?;
        let unjudged = Vec::from_iter(unused.iter().filter(|_| covers_folder).map(|path| &**path));
        let has_seen_all =
            gate::passes_unseen(&self.fail_on, &unjudged, "Choose a template with --root, or use --git.");
        Ok(gate::passes(&self.fail_on, &labels[1], &comparison) && has_seen_all && !new.has_errors())
    }

    /// Unasked, only one that is the only deployment on both sides: else the sides would differ by it.
    fn choose_deployment(&mut self) -> Result<(), String> {
        let new = self.new.as_ref().unwrap_or(&self.old);
        if self.inputs.deployment.is_none() && self.root.is_none() {
            let names = self.inputs.deployments_of(new)?;
            if names.len() == 1 && names == self.inputs.deployments_of(&self.old)? {
                self.inputs.deployment = names.into_iter().next();
            }
        }
        if self.inputs.deployment.is_some() && self.root.is_none() && new.is_dir() {
            let root = absolute(&self.inputs.template(Some(new))?);
            let inside = root.strip_prefix(absolute(new)).map_err(|_| "the deployment's root is outside the folder")?;
            self.root = Some(inside.into());
        }
        Ok(())
    }

    fn format(&self) -> Format {
        self.format.unwrap_or(match output::extension(self.output.as_deref()).as_str() {
            "json" => Format::Json,
            "md" => Format::Markdown,
            "svg" => Format::Svg,
            _ => Format::Text,
        })
    }

    fn version(&self, path: &Path, root_inside: &Path) -> Result<Version, String> {
        let boundary = Boundary::around(&[path], &self.inputs.allowed)?;
        let folder = path.is_dir().then(|| path.to_owned());
        let root = if folder.is_some() { path.join(root_inside) } else { path.to_owned() };
        boundary.check_named(&root)?;
        let mut analyzer = input::analyzer(boundary.clone());
        analyzer.finds_dormant = true;
        analyzer.joining = Joining::Always;
        Ok(Version { analyzer, boundary, root, folder, patched: Vec::new() })
    }

    fn versions(&self) -> Result<[Version; 2], String> {
        let own_files = self.new.iter().chain(&self.old_environment).chain(&self.new_environment).chain([&self.old]);
        input::check_standard_input(own_files.map(PathBuf::as_path).chain(self.inputs.paths()))?;
        let has_own_environment = !self.old_environment.is_empty() || !self.new_environment.is_empty();
        let has_own_values = has_own_environment || !self.old_parameter.is_empty() || !self.new_parameter.is_empty();
        let new_path = self.new.as_ref().unwrap_or(&self.old);
        let folders = [new_path, &self.old].into_iter().filter(|path| path.is_dir());
        let root = match (&self.root, folders.clone().next()) {
            (Some(_), None) => return Err("--root needs a folder to compare".into()),
            (None, Some(folder)) => {
                let both = Vec::from_iter(folders.clone().map(PathBuf::as_path));
                folder::suggest_root(folder, &self.old, &Boundary::around(&both, &self.inputs.allowed)?)?
            }
            (root, _) => root.clone().unwrap_or_default(),
        };
        let mut old = self.version(&self.old, &root)?;
        let mut new = self.version(new_path, &root)?;
        let open = input::add(&mut old.analyzer, &old.root)?;
        let name = input::add(&mut new.analyzer, &new.root)?;
        let given = new.analyzer.files.find(&name).map(|file| file.text.clone()).unwrap_or_default();
        let Some(patch) = Patch::read(&given) else {
            if self.new.is_none() && !has_own_values {
                return Err("give a second version, or values for one side such as --new-parameter NAME=VALUE".into());
            }
            return Ok([old, new]);
        };
        if *new_path == self.old || patch.damage().is_some() {
            // Its analysis says why it cannot be used, and lists the names in it.
            return Ok([old, new]);
        }
        let mut patched = self.version(&self.old, &root)?;
        patched.analyzer.files = old.analyzer.files.clone();
        let is_reversed = apply(&patch, &resolve_path("", &open), old.folder.is_none(), &mut patched)?;
        Ok(if is_reversed { [patched, old] } else { [old, patched] })
    }

    /// A value for both versions need only be declared by one of them.
    fn analyze(&self, versions: &mut [Version; 2]) -> Result<[Analysis; 2], String> {
        let own = [(&self.old_environment, &self.old_parameter), (&self.new_environment, &self.new_parameter)];
        let roots = versions.each_ref().map(|version| version.root.clone());
        let named_neighbours = self.inputs.neighbours()?;
        let [old, new] = [0, 1].map(|side| {
            let Version { analyzer, boundary, root, folder, .. } = &mut versions[side];
            let mut inputs = self.inputs.clone();
            inputs.environments.extend(own[side].0.iter().cloned());
            inputs.parameters.extend(own[side].1.iter().cloned());
            neighbours::add(analyzer, &named_neighbours, &[&roots[0], &roots[1]]);
            if let Some(folder) = folder {
                neighbours::add(
                    analyzer,
                    &neighbours::templates(std::slice::from_ref(folder), &inputs.allowed)?,
                    &[root],
                );
                let data = inputs.jinja.roles_file.iter_mut().chain(&mut inputs.jinja.networks_file);
                for path in data.chain(&mut inputs.environments) {
                    let inside = folder.join(&*path);
                    if inside.exists() || analyzer.is_rendered(&input::with_slashes(&inside))? {
                        *path = inside;
                    }
                }
            }
            for path in inputs.paths() {
                boundary.check_named(path)?;
            }
            if !(inputs.parameters.is_empty() && inputs.parameter_files.is_empty()) {
                let bare = Inputs { parameters: Vec::new(), parameter_files: Vec::new(), ..inputs.clone() };
                let bare = bare.analyze_with(analyzer, root)?;
                inputs.parameters.retain(|(name, _)| declares(name, &bare));
                inputs.parameter_files.retain(|(name, _)| declares(name, &bare));
            }
            inputs.analyze_with(analyzer, root)
        });
        let sides = [old?, new?];
        let given = [&self.inputs.parameters, &self.inputs.parameter_files, own[0].1, own[1].1];
        match given.into_iter().flatten().find(|(name, _)| !sides.iter().any(|side| declares(name, side))) {
            Some((name, _)) => Err(format!("neither version declares the parameter `{name}`")),
            None => Ok(sides),
        }
    }
}

/// The templates and environments that differ, and that neither version is made from.
fn unused_changes([old, new]: &[Version; 2], analyses: [&Analysis; 2]) -> Result<Vec<Text>, String> {
    let [old_used, new_used] = analyses.map(Analysis::used_paths);
    let is_used = |path: &Text| old_used.contains(path) || new_used.contains(path);
    let mut unused: Vec<Text> = old.patched.iter().chain(&new.patched).filter(|path| !is_used(path)).cloned().collect();
    if let (Some(old_folder), Some(new_folder)) = (&old.folder, &new.folder) {
        // One that only the new folder has can be no stack's yet.
        for name in folder::document_names(old_folder)? {
            let paths = [old_folder.join(&name), new_folder.join(&name)];
            if paths.iter().any(|path| is_used(&resolve_path("", &input::with_slashes(path)).into())) {
                continue;
            }
            let texts = [old.boundary.read(&paths[0]).ok(), new.boundary.read(&paths[1]).ok()];
            if texts[0] != texts[1]
                && texts.iter().flatten().any(|text| FileKind::among_strangers(&name, text) != FileKind::Other)
            {
                unused.push(name.into());
            }
        }
    }
    Ok(unused)
}

/// Changes the analyzer's files, never those on disk. Returns whether it now holds the older version.
fn apply(patch: &Patch, open: &str, is_named: bool, version: &mut Version) -> Result<bool, String> {
    let Version { analyzer, boundary, patched, .. } = version;
    let unreadable = RefCell::new(None);
    let text_of = |path: &str| match analyzer.files.find(path) {
        Some(file) => Some(file.text.to_string()),
        None => match boundary.read(Path::new(path)) {
            Ok(text) => Some(text),
            Err(failure) => {
                if failure.exists {
                    unreadable.replace(Some(failure.describe(path)));
                }
                None
            }
        },
    };
    // A diff of one file is meant for the file that was named, even if another on disk has the diff's path.
    let only_named = |path: &str| if path == open { text_of(open) } else { None };
    let applied = if is_named
        && patch.paths().len() == 1
        && let Ok(applied) = patch.apply(open, &only_named)
        && applied.files[0].0 == open
    {
        Ok(applied)
    } else {
        patch.apply(open, &text_of)
    };
    if let Some(reason) = unreadable.take() {
        return Err(format!("the diff cannot be applied: {reason}"));
    }
    let applied = applied?;
    let mut deleted = Vec::new();
    for (path, text) in applied.files {
        match text {
            Some(text) => {
                analyzer.files.set(&path, &text);
                if FileKind::of(&path, &text) != FileKind::Other {
                    patched.push(path.as_str().into());
                }
            }
            None => deleted.push(path),
        }
    }
    if let Some(mut from_disk) = analyzer.loader.take() {
        analyzer.loader = Some(Box::new(move |path| {
            if deleted.iter().any(|gone| gone == path) { Err(ReadFailure::absent()) } else { from_disk(path) }
        }));
    }
    if applied.is_reversed {
        output::tell("warning: the files have the diff's changes already, so they are taken as the new version");
    }
    if !applied.skipped.is_empty() {
        let skipped = paste::named(&applied.skipped);
        output::tell(&terminal::printable(&format!("warning: the diff also changes {skipped}, not found here")));
    }
    Ok(applied.is_reversed)
}
