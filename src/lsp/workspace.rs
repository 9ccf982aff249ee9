//! The editor's folders and open files, sorted into projects.

use std::path::{Path, PathBuf};

use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::project::Project;
use super::texts::{Open, Top};
use super::{OpenDisk, convert, uri};
use crate::limits;
use crate::project::PROJECT_FILE;
use crate::source::{File, FileId, Text};

pub struct Workspace {
    pub folders: Vec<PathBuf>,
    pub projects: Vec<Project>,
    open_disk: OpenDisk,
}

impl Workspace {
    pub fn new(open_disk: OpenDisk) -> Self {
        Self { folders: Vec::new(), projects: Vec::new(), open_disk }
    }

    /// The project in which a file is open, and the file's path there.
    pub fn find(&mut self, uri: &Uri) -> Option<(&mut Project, Text)> {
        let file = uri::to_path(uri)?;
        self.projects.iter_mut().find_map(|project| {
            let path = project.name_of(&file)?;
            project.version(&path)?;
            Some((project, path))
        })
    }

    pub fn open(&mut self, document: TextDocumentItem) -> Result<(), String> {
        self.close(&document.uri);
        let Some(file) = uri::to_path(&document.uri) else { return Ok(()) };
        if document.text.len() > limits::FILE_BYTES {
            return Err(format!(
                "{} is larger than {} MB, so it is not checked",
                file.display(),
                limits::FILE_BYTES >> 20
            ));
        }
        let Some(top) = self.top_of(&file) else { return Ok(()) };
        let index = match self.projects.iter().position(|project| project.top == top) {
            Some(index) => index,
            None => {
                let disk = (self.open_disk)(&top.folder)?;
                self.projects.push(Project::new(top, disk));
                self.projects.len() - 1
            }
        };
        let project = &mut self.projects[index];
        if let Some(path) = project.name_of(&file) {
            project.edit(&path, Open { text: document.text.into(), version: document.version });
        }
        Ok(())
    }

    pub fn change(&mut self, change: DidChangeTextDocumentParams) {
        let Some((project, path)) = self.find(&change.text_document.uri) else { return };
        let mut text = project.text(&path).unwrap_or_default();
        for edit in change.content_changes {
            let Some(range) = edit.range else {
                text = edit.text.into();
                continue;
            };
            let file = File::new(FileId::default(), path.clone(), text.clone());
            let start = file.byte_offset(convert::text_position(range.start)) as usize;
            let end = file.byte_offset(convert::text_position(range.end)) as usize;
            text = [&text[..start], &edit.text, &text[end.max(start)..]].concat().into();
        }
        project.edit(&path, Open { text, version: change.text_document.version });
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some((project, path)) = self.find(uri) {
            project.close(&path);
        }
    }

    pub fn analyze(&mut self) {
        self.projects.retain(|project| !project.open_paths().is_empty());
        self.projects.iter_mut().for_each(Project::analyze);
    }

    /// The editor's folder, or a project file's above it in the same git work tree. Without one, the nearest of those.
    fn top_of(&self, file: &Path) -> Option<Top> {
        let has_project_file = |folder: &&Path| folder.join(PROJECT_FILE).is_file();
        let above = || file.ancestors().skip(1);
        let work_tree = above().find(|folder| folder.join(".git").exists());
        let opened = above().filter(|folder| self.folders.iter().any(|opened| opened == folder)).last();
        let folder = match (opened, work_tree) {
            (Some(opened), Some(work_tree)) => {
                let in_work_tree = opened.ancestors().take_while(|folder| folder.starts_with(work_tree));
                in_work_tree.filter(has_project_file).last().or(Some(opened))
            }
            (None, None) => above().find(has_project_file),
            _ => opened.or(work_tree),
        };
        Some(Top { folder: folder.or(file.parent())?.to_owned(), has_subfolders: folder.is_some() })
    }
}
