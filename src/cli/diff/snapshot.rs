//! The files of one version of a repository.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use super::git::{Entry, Objects};
use crate::analysis::ReadFailure;
use crate::cli::boundary::{Boundary, unreadable};
use crate::repository::is_document;
use crate::source::{FileMap, HashMap, Text, is_url, resolve_path};

/// Symbolic links may form a loop.
const MOST_LINKS: usize = 40;

#[derive(Clone)]
pub struct Snapshot {
    pub entries: HashMap<String, Entry>,
    pub objects: Rc<RefCell<Objects>>,
    pub top: PathBuf,
    pub boundary: Boundary,
}

impl Snapshot {
    /// Makes a commit into the work tree. The other files still come from git, so that line ends agree.
    pub fn take_from_disk(&mut self, changed: &[String]) {
        for path in changed {
            match self.top.join(path).symlink_metadata() {
                Ok(found) if !found.is_dir() => {
                    self.entries.insert(path.clone(), Entry::OnDisk);
                }
                Ok(_) if matches!(self.entries.get(path), Some(Entry::Submodule)) => {}
                _ => {
                    self.entries.remove(path);
                }
            }
        }
    }

    pub fn read(&self, path: &str) -> Result<Text, ReadFailure> {
        if is_url(path) {
            return Err(ReadFailure::absent());
        }
        let real = self.real_path(path);
        if real.starts_with('/') || real.starts_with("../") {
            return Err(elsewhere("leads outside the repository"));
        }
        if let Some(Entry::File(id)) = self.entries.get(&real) {
            return self.objects.borrow_mut().text(id).map_err(|reason| unreadable(&reason));
        }
        match steps(&real).find_map(|step| self.entries.get(step)) {
            Some(Entry::OnDisk) => self.boundary.read(&self.top.join(&real)).map(Text::from),
            Some(Entry::Submodule) => Err(elsewhere("belongs to a submodule")),
            _ => Err(ReadFailure::absent()),
        }
    }

    /// With symbolic links followed.
    pub fn real_path(&self, path: &str) -> String {
        let mut path = resolve_path("", path);
        for _ in 0..MOST_LINKS {
            let Some(next) = self.past_first_link(&path) else { break };
            path = next;
        }
        path
    }

    fn past_first_link(&self, path: &str) -> Option<String> {
        let link = steps(path).find(|step| self.entries.contains_key(*step))?;
        let Entry::Link(id) = &self.entries[link] else { return None };
        let target = self.objects.borrow_mut().text(id).ok()?;
        Some(resolve_path(link, &format!("{target}{}", &path[link.len()..])))
    }

    /// These paths, and those that symbolic links give the same files.
    pub fn with_aliases(&self, paths: &[String]) -> Vec<String> {
        let mut links = HashMap::<String, Vec<&str>>::default();
        for (link, _) in self.entries.iter().filter(|(_, entry)| matches!(entry, Entry::Link(_))) {
            links.entry(self.real_path(link)).or_default().push(link);
        }
        let mut all = paths.to_vec();
        for path in paths {
            for step in steps(path) {
                all.extend(links.get(step).into_iter().flatten().map(|link| format!("{link}{}", &path[step.len()..])));
            }
        }
        all
    }

    /// Those that can be read.
    pub fn documents(&self) -> FileMap {
        let paths = self.entries.keys().filter(|path| is_document(path));
        paths.filter_map(|path| Some((path.as_str().into(), self.read(path).ok()?))).collect()
    }
}

/// Each folder on the way to a file, and then the file.
fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at]).chain([path])
}

fn elsewhere(place: &str) -> ReadFailure {
    ReadFailure {
        exists: false,
        reason: format!("{place}, so --git does not read it"),
        hint: "To compare it too, give `heatscope diff` two folders.".into(),
    }
}
