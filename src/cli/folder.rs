//! The templates and environments in a folder, less what `.gitignore` leaves out.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::boundary::{Boundary, work_tree};
use super::input::with_slashes;
use super::{assembly, output};
use crate::analysis::ReadFailure;
use crate::project::{FileKind, cdk};
use crate::repository::is_document;
use crate::service::workspace::import;
use crate::source::{FileMap, resolve_path};
use crate::{limits, project};

/// The YAML and JSON files, by their paths inside the folder.
pub fn document_names(folder: &Path) -> Result<Vec<String>, String> {
    names_within(folder, usize::MAX)
}

/// Fails rather than look at more files and folders than `most_entries`.
fn names_within(folder: &Path, most_entries: usize) -> Result<Vec<String>, String> {
    folder.read_dir().map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    let top = folder.to_owned();
    let inside = move |path: &Path| with_slashes(path.strip_prefix(&top).unwrap_or(path));
    let name_of = inside.clone();
    let is_in_git = work_tree(folder).is_some();
    let mut walk = WalkBuilder::new(folder);
    // Only the project's own rules count, so that everybody checks the same files.
    walk.standard_filters(false).git_ignore(!assembly::is_assembly(folder)).require_git(is_in_git).parents(is_in_git);
    walk.filter_entry(move |entry| import::is_wanted(&inside(entry.path())));
    let mut names = Vec::new();
    for (seen, entry) in walk.build().enumerate() {
        if seen > most_entries || names.len() > limits::IMPORT_FILES {
            return Err(format!("there are too many files in {}; name a folder inside it", folder.display()));
        }
        match entry {
            Ok(entry) if is_document(&name_of(entry.path())) && entry.path().is_file() => {
                names.push(name_of(entry.path()))
            }
            Ok(_) => {}
            Err(error) => output::say(&format!("warning: not read: {error}")),
        }
    }
    names.sort_unstable();
    Ok(names)
}

#[derive(Default)]
pub struct Documents {
    pub files: FileMap,
    pub unreadable: Vec<(String, ReadFailure)>,
}

impl Documents {
    /// Adds those of a folder, by paths that start with the folder's.
    pub fn add_folder(&mut self, folder: &str, boundary: &Boundary, most_entries: usize) -> Result<(), String> {
        let folder = if folder.is_empty() { "." } else { folder };
        for name in names_within(Path::new(folder), most_entries)? {
            self.add(&resolve_path("", &format!("{folder}/{name}")), boundary);
        }
        Ok(())
    }

    pub fn add(&mut self, path: &str, boundary: &Boundary) {
        if self.files.contains_key(path) {
            return;
        }
        match boundary.read(Path::new(path)) {
            Ok(text) => drop(self.files.insert(path.into(), text.into())),
            Err(_) if self.unreadable.iter().any(|(known, _)| known == path) => {}
            Err(failure) => self.unreadable.push((path.into(), failure)),
        }
    }

    fn of(folder: &Path, boundary: &Boundary) -> Result<Self, String> {
        let mut documents = Self::default();
        documents.add_folder(&with_slashes(folder), boundary, usize::MAX)?;
        Ok(documents)
    }
}

/// Those of a cdk.out are its stacks. The first is the one that the page opens on.
pub fn templates(folder: &Path, boundary: &Boundary) -> Result<Vec<PathBuf>, String> {
    let Documents { files, unreadable } = Documents::of(folder, boundary)?;
    let is_assembly = assembly::is_assembly(folder);
    for (path, failure) in &unreadable {
        if is_assembly && path.ends_with(cdk::TEMPLATE_ENDING) {
            return Err(failure.describe(path));
        }
        output::say(&format!("warning: {}", failure.describe(path)));
    }
    let is_template = |path: &&str| {
        if is_assembly {
            return path.ends_with(cdk::TEMPLATE_ENDING) && !cdk::is_spare(path, &files);
        }
        FileKind::among_strangers(path, &files[*path]) == FileKind::Template
    };
    let mut templates = Vec::from_iter(files.keys().map(|path| &**path).filter(is_template));
    if is_assembly {
        if templates.is_empty() {
            return Err(format!("there is no stack in {}; `cdk synth` writes them", folder.display()));
        }
        let root = project::suggest_root(&files);
        templates.sort_by_key(|path| Some(*path) != root.as_deref());
    }
    Ok(templates.into_iter().map(PathBuf::from).collect())
}

/// The root that the page would choose for this folder, by its path inside it. Of a CDK application's stacks, one that
/// differs from its version in `other` comes first.
pub fn suggest_root(folder: &Path, other: &Path, boundary: &Boundary) -> Result<PathBuf, String> {
    let prefix = resolve_path("", &with_slashes(folder));
    let root = if assembly::is_assembly(folder) {
        let mut stacks = templates(folder, boundary)?;
        let differs = |stack: &PathBuf| {
            let before = boundary.read(&other.join(stack.strip_prefix(&prefix).unwrap_or(stack)));
            before.is_ok_and(|before| boundary.read(stack).is_ok_and(|after| before != after))
        };
        stacks.remove(stacks.iter().position(differs).unwrap_or(0))
    } else {
        let Documents { files, unreadable } = Documents::of(folder, boundary)?;
        // A file that cannot be read may be the root, and the one that changed.
        if let Some((path, failure)) = unreadable.first() {
            return Err(format!("cannot choose the root, so name it with --root: {}", failure.describe(path)));
        }
        project::suggest_root(&files).ok_or_else(|| format!("there is no template in {}", folder.display()))?.into()
    };
    let root = root.strip_prefix(&prefix).unwrap_or(&root);
    output::say(&format!("Comparing {}; --root chooses another template.", root.display()));
    Ok(root.into())
}
