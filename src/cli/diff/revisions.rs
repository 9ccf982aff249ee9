//! `heatscope diff --git`.

use std::cell::RefCell;
use std::rc::Rc;

use super::git::{ChangedFiles, Entry, Git, Range};
use super::pairing::{self, Pair};
use super::revision::Revision;
use super::snapshot::Snapshot;
use super::{Diff, Format, gate};
use crate::analysis::Analysis;
use crate::cli::boundary::Boundary;
use crate::cli::input::declares;
use crate::cli::{Verdict, output, terminal};
use crate::compare::{self, Changeset, Comparer, Comparison, Reached, Skipped, Style};
use crate::project::{FileKind, is_project_file};
use crate::repository::{Found, Standing, is_document};
use crate::scene::Change;
use crate::source::{File, FileId, HashSet};

struct Run<'a> {
    options: &'a Diff,
    revisions: [Revision; 2],
    reached: Vec<Reached>,
    /// The names in `--parameter` that no root has declared so far.
    undeclared: Vec<String>,
    is_new_unreadable: bool,
}

pub(super) fn run(options: &Diff, range: &str) -> Verdict {
    if !matches!(options.format(), Format::Text | Format::Json | Format::Markdown) {
        return Err("--git writes text, json or markdown; the Markdown has a picture".into());
    }
    let git = Git::open()?;
    let range = git.range(range)?;
    let changed = git.changed_files(&range)?;
    let mut revisions = read(&git, &range, &changed, options)?;
    check_projects(&revisions[1], &changed)?;
    let pairs = pairing::all(&mut revisions, &changed);
    let given = options.inputs.parameters.iter().chain(&options.inputs.parameter_files);
    let undeclared = given.map(|(name, _)| name.clone()).collect();
    let mut run = Run { options, revisions, reached: Vec::new(), undeclared, is_new_unreadable: false };
    if options.chooses() {
        for pair in options.choose(pairs, &mut run.revisions)? {
            run.compare(&pair)?;
        }
    } else {
        run.compare_reached(pairs, &changed)?;
    }
    if !run.reached.is_empty() {
        for name in &run.undeclared {
            output::say(&format!("warning: no root that is compared declares `{name}`"));
        }
    }

    let labels = [range.old.label, range.new.map_or("the work tree".into(), |new| new.label)];
    let deployments = std::mem::take(&mut run.reached);
    let mut changeset = Changeset { labels, deployments, skipped: Vec::new(), other_files: Vec::new() };
    for path in changed.paths.iter().filter(|path| !run.has_compared(path)) {
        match run.reason_to_skip(path) {
            Some(reason) => changeset.skipped.push(Skipped { path: path.clone(), reason }),
            None => changeset.other_files.push(path.clone()),
        }
    }
    let text = match options.format() {
        Format::Json => terminal::escape_json_controls(format!("{:#}\n", changeset.json())),
        Format::Markdown => changeset.text(Style::Markdown),
        _ => changeset.text(if options.all { Style::Full } else { Style::Plain }),
    };
    output::write(options.output.as_deref(), &text)?;
    let mut unjudged = Vec::from_iter(changeset.skipped.iter().map(|skipped| skipped.path.as_str()));
    unjudged.retain(|path| !options.chooses() && run.may_be_deployed(path));
    let advice = "Name its deployment in heatscope.yaml, or list it under `ignore` there.";
    let has_seen_all = gate::passes_unseen(&options.fail_on, &unjudged, advice);
    Ok(passes(options, &changeset) && has_seen_all && !run.is_new_unreadable)
}

fn read(git: &Git, range: &Range, changed: &ChangedFiles, options: &Diff) -> Result<[Revision; 2], String> {
    let old = Snapshot {
        entries: git.entries(&range.old)?,
        objects: Rc::new(RefCell::new(git.objects()?)),
        top: git.top.clone(),
        boundary: Boundary::around(&[&git.top], &options.inputs.allowed)?,
    };
    let mut new = old.clone();
    match &range.new {
        Some(commit) => new.entries = git.entries(commit)?,
        None => new.take_from_disk(&changed.paths),
    }
    Ok([old, new].map(Revision::of))
}

/// A project file with a mistake names nothing, and its deployments would seem to be removed.
fn check_projects(revision: &Revision, changed: &ChangedFiles) -> Result<(), String> {
    for project in &revision.repository.projects {
        let folder = project.path.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        if let Some(problem) = project.problems.first()
            && changed.paths.iter().any(|path| path.starts_with(&folder))
        {
            let file = File::new(FileId(0), "".into(), revision.documents[project.path.as_str()].clone());
            let line = file.position(problem.span.start).line;
            return Err(format!(
                "nothing is compared: {}:{line} in the new version: {}",
                project.path, problem.message
            ));
        }
    }
    Ok(())
}

/// Errors that the old version has too are no reason to refuse a change.
fn passes(options: &Diff, changeset: &Changeset) -> bool {
    let mut passes = true;
    for reached in &changeset.deployments {
        passes &= gate::passes(&options.fail_on, &reached.name, &reached.comparison);
        passes &= !reached.has_new_errors();
        if reached.failure.is_some() && !options.fail_on.is_empty() {
            output::say(&format!("error: --fail-on: {} cannot be compared", reached.name));
            passes = false;
        }
    }
    passes
}

impl Run<'_> {
    fn compare_reached(&mut self, mut pairs: Vec<Pair>, changed: &ChangedFiles) -> Result<(), String> {
        // A nested template has no stack of its own to lose.
        pairs.retain(|pair| pair.new.is_some() || pair.sides().all(|found| found.standing != Standing::Part));
        let paths = self.revisions.iter().flat_map(|revision| revision.snapshot.with_aliases(&changed.paths));
        let paths = HashSet::from_iter(paths);
        let is_whole = |pair: &Pair| pair.sides().any(|found| found.standing != Standing::Part);
        let (whole, parts): (Vec<Pair>, Vec<Pair>) = pairs.into_iter().partition(is_whole);
        let reads = |found: &Found, paths: &HashSet<String>| found.files.iter().any(|file| paths.contains(&**file));
        for pair in whole.iter().filter(|pair| pair.sides().any(|found| reads(found, &paths))) {
            self.compare(pair)?;
        }
        // What no root uses with its environments is compared where it is nested, or else on its own.
        let left = HashSet::from_iter(paths.into_iter().filter(|path| !self.has_compared(path)));
        for pair in parts.iter().filter(|pair| pair.sides().any(|found| reads(found, &left))) {
            self.compare(pair)?;
        }
        Ok(())
    }

    fn compare(&mut self, pair: &Pair) -> Result<(), String> {
        let [old_revision, new_revision] = &mut self.revisions;
        let inputs = &self.options.inputs;
        let old = pair.old.as_ref().map(|found| old_revision.analyze(found, inputs)).transpose()?;
        let new = pair.new.as_ref().map(|found| new_revision.analyze(found, inputs)).transpose()?;
        let old_failure = old.as_ref().and_then(|analysis| failure("old", analysis));
        let new_failure = new.as_ref().and_then(|analysis| failure("new", analysis));
        let (change, old, new) = match (old, new) {
            (Some(old), Some(new)) => (Change::Changed, old, new),
            (None, Some(new)) => (Change::Added, old_revision.empty_like(&new), new),
            (Some(old), None) => {
                let empty = new_revision.empty_like(&old);
                (Change::Removed, old, empty)
            }
            (None, None) => return Ok(()),
        };
        old_revision.note_compared(&old);
        new_revision.note_compared(&new);
        self.undeclared.retain(|name| !declares(name, &old) && !declares(name, &new));
        self.is_new_unreadable |= new_failure.is_some();

        let failure = new_failure.or(old_failure);
        let mut picture = None;
        let mut comparison = Comparison::default();
        if failure.is_some() {
            comparison.problems = compare::errors(&new);
        } else {
            comparison = Comparer::default().compare(&old, &new);
            // Each stack that changes is compared itself, and tells of its own exports.
            comparison.problems.retain(|problem| problem.code != "export-in-use" || self.options.chooses());
            if matches!(self.options.format(), Format::Markdown)
                && change != Change::Removed
                && comparison.review.has_changes()
            {
                picture = compare::sketch([&old, &new], &comparison);
            }
        }
        let Some(Found { deployment, standing, .. }) = pair.sides().next() else { return Ok(()) };
        for (revision, found) in self.revisions.iter_mut().zip([&pair.old, &pair.new]) {
            revision.compared.extend(found.iter().map(|found| found.deployment.root.clone()));
            let projects = found.iter().flat_map(|found| &found.files).filter(|path| is_project_file(path));
            revision.compared.extend(projects.map(|path| path.to_string()));
        }
        self.reached.push(Reached {
            name: deployment.name.clone(),
            old_name: pair
                .old
                .as_ref()
                .map(|found| found.deployment.name.clone())
                .filter(|name| *name != deployment.name),
            root: deployment.root.clone(),
            environments: deployment.environments.clone(),
            change,
            is_part: *standing == Standing::Part,
            comparison,
            failure,
            picture,
        });
        Ok(())
    }

    fn has_compared(&self, path: &str) -> bool {
        self.revisions.iter().any(|revision| {
            revision.compared.contains(path) || revision.compared.contains(&revision.snapshot.real_path(path))
        })
    }

    /// In the new version, or else in the old. `None` for a file that has nothing to do with templates.
    fn kind(&self, path: &str) -> Option<FileKind> {
        let texts = self.revisions.iter().rev().filter_map(|side| side.documents.get(path));
        texts.map(|text| FileKind::among_strangers(path, text)).find(|kind| *kind != FileKind::Other)
    }

    fn is_used_submodule(&self, path: &str) -> bool {
        let new = &self.revisions[1];
        let mut used = new.repository.deployments.iter().flat_map(|found| &found.files);
        matches!(new.snapshot.entries.get(path), Some(Entry::Submodule))
            && used.any(|file| file.strip_prefix(path).is_some_and(|rest| rest.starts_with('/')))
    }

    fn may_be_deployed(&self, path: &str) -> bool {
        let new = &self.revisions[1];
        new.snapshot.entries.contains_key(path)
            && !new.repository.ignores(path, None)
            && (self.kind(path).is_some() || self.is_used_submodule(path))
    }

    /// `None` for a file that has nothing to do with templates.
    fn reason_to_skip(&self, path: &str) -> Option<String> {
        let new = &self.revisions[1];
        if self.is_used_submodule(path) {
            return Some("is a submodule that a deployment uses. Its files are not read.".into());
        }
        if is_document(path)
            && let Err(failure) = new.snapshot.read(path)
            && failure.exists
        {
            return Some(failure.reason);
        }
        let kind = self.kind(path)?;
        let reason = if new.repository.ignores(path, None) {
            "is left out by the project file."
        } else if !new.documents.contains_key(path) {
            "is removed. None of the deployments that were compared used it."
        } else if kind == FileKind::Environment && !self.options.chooses() {
            "is an environment of no known deployment. Name one in heatscope.yaml."
        } else {
            "is used by none of the deployments that were compared."
        };
        Some(reason.into())
    }
}

fn failure(side: &str, analysis: &Analysis) -> Option<String> {
    if let Some((path, failure)) = analysis.unreadable_files.first() {
        return Some(format!("in the {side} version, `{path}` {}", failure.reason));
    }
    if analysis.root.is_none() { Some(format!("the {side} version cannot be read as a template")) } else { None }
}
