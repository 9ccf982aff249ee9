//! A project's files: the editor's text of those that are open, and the disk's of the rest.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::analysis::ReadFailure;
use crate::repository::is_document;
use crate::source::{FileMap, HashMap, IndexMap, Text, is_url};

/// What may be read of the disk.
pub trait Disk {
    /// The paths inside a folder of the files that may be templates or environments.
    fn documents(&self, top: &Path) -> Vec<String>;

    fn text(&self, path: &Path) -> Result<String, ReadFailure>;
}

/// Where a project's paths start.
#[derive(Clone, PartialEq)]
pub struct Top {
    pub folder: PathBuf,
    /// False for a file that belongs to no project: it may lie in a home folder, which is not to be searched.
    pub has_subfolders: bool,
}

pub struct Open {
    pub text: Text,
    pub version: i32,
}

/// Differs once a file has been written, replaced or made unreadable.
#[derive(PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
    permissions: fs::Permissions,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let facts = path.metadata().ok()?;
        Some(Self { modified: facts.modified().ok(), length: facts.len(), permissions: facts.permissions() })
    }
}

struct Saved {
    stamp: Option<Stamp>,
    text: Result<Text, ReadFailure>,
}

pub struct Texts {
    top: Top,
    disk: Box<dyn Disk>,
    pub open: IndexMap<Text, Open>,
    /// Also the files that were asked for in vain, which may yet appear.
    saved: HashMap<Text, Saved>,
    names: Vec<String>,
}

impl Texts {
    pub fn new(top: Top, disk: Box<dyn Disk>) -> Self {
        let mut texts = Self { top, disk, open: IndexMap::default(), saved: HashMap::default(), names: Vec::new() };
        texts.names = texts.list();
        texts
    }

    pub fn read(&mut self, path: &str) -> Result<Text, ReadFailure> {
        if let Some(open) = self.open.get(path) {
            return Ok(open.text.clone());
        }
        if is_url(path) {
            return Err(ReadFailure::absent());
        }
        if !self.saved.contains_key(path) {
            let whole = self.top.folder.join(path);
            let stamp = Stamp::of(&whole);
            // Editors do not count a byte order mark in their positions.
            let text = self.disk.text(&whole).map(|text| text.trim_start_matches('\u{feff}').into());
            self.saved.insert(path.into(), Saved { stamp, text });
        }
        self.saved[path].text.clone()
    }

    /// Those that can be read, with the open ones that the listing leaves out.
    pub fn documents(&mut self) -> FileMap {
        let mut paths: Vec<Text> = self.names.iter().map(|name| name.as_str().into()).collect();
        paths.extend(self.open.keys().filter(|path| is_document(path)).cloned());
        paths.into_iter().filter_map(|path| Some((path.clone(), self.read(&path).ok()?))).collect()
    }

    /// The editor's text no longer counts, and the disk's may be newer than what was last read.
    pub fn close(&mut self, path: &str) {
        self.open.shift_remove(path);
        self.saved.remove(path);
    }

    /// The files that have appeared, changed or gone since the last look.
    pub fn look_at_disk(&mut self) -> Vec<Text> {
        let folder = &self.top.folder;
        let outdated = self.saved.extract_if(|path, saved| saved.stamp != Stamp::of(&folder.join(&**path)));
        let mut changed: Vec<Text> = outdated.map(|(path, _)| path).collect();
        let names = self.list();
        for (these, others) in [(&names, &self.names), (&self.names, &names)] {
            let only_here = these.iter().filter(|name| others.binary_search(name).is_err());
            changed.extend(only_here.map(|name| name.as_str().into()));
        }
        self.names = names;
        changed
    }

    fn list(&self) -> Vec<String> {
        let mut names = Vec::new();
        if self.top.has_subfolders {
            names = self.disk.documents(&self.top.folder);
        } else if let Ok(entries) = self.top.folder.read_dir() {
            let all = entries.flatten().flat_map(|entry| entry.file_name().into_string());
            names.extend(all.filter(|name| is_document(name)));
        }
        names.sort_unstable();
        names
    }
}
