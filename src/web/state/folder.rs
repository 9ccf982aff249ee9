//! A workspace that follows a folder on disk. It remembers what the disk held when last seen, so a file is unsaved
//! where its text differs from that, and in conflict if the disk changed meanwhile.

use std::rc::Rc;

use super::{Action, Session, State, Step};
use crate::paste::named;
use crate::service::workspace::import::{is_wanted, safe_path};
use crate::service::workspace::{FileChange, changes};
use crate::source::{FileMap, Text, file_name};

const BYTE_ORDER_MARK: char = '\u{feff}';
const FOLLOWED: &str = "Followed changes on disk";

#[derive(Clone, Debug, Default)]
pub struct Folder {
    /// What the browser keeps the folder's handle under. It is never 0.
    pub key: u32,
    pub on_disk: Rc<FileMap>,
    /// The files that changed on disk while they were unsaved.
    pub conflicts: Vec<Text>,
}

/// What the browser has seen in the folder, or done to it.
#[derive(Clone, Debug, Default)]
pub struct DiskReport {
    /// What the page asked to write or to delete, and is done.
    pub written: Vec<FileChange>,
    pub changed: Vec<FileChange>,
    /// Whether `changed` has every file, so that any other is gone.
    pub is_whole: bool,
}

/// Why the folder is not being followed.
#[derive(Clone, Debug, PartialEq)]
pub enum Interruption {
    NeedsPermission,
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unsaved {
    pub path: Text,
    pub is_here: bool,
    pub is_on_disk: bool,
    pub is_conflict: bool,
}

/// Pasting over a whole text drops its byte order mark, which is no edit.
fn is_same(one: Option<&Text>, other: Option<&Text>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => {
            Rc::ptr_eq(one, other)
                || one.trim_start_matches(BYTE_ORDER_MARK) == other.trim_start_matches(BYTE_ORDER_MARK)
        }
        (None, None) => true,
        _ => false,
    }
}

fn put(files: &mut FileMap, path: &Text, text: Option<&Text>) {
    match text {
        Some(text) => files.insert(path.clone(), text.clone()),
        None => files.remove(path),
    };
}

impl Step {
    /// Ctrl+Z passes over such a step: it is not what the user last did here, and may reach many files.
    pub(super) fn is_from_disk(&self) -> bool {
        self.label == FOLLOWED
    }
}

impl Folder {
    /// The text with the byte order mark that the file on disk has.
    pub fn text_to_write(&self, path: &str, text: &str) -> String {
        let has_mark = self.on_disk.get(path).is_some_and(|old| old.starts_with(BYTE_ORDER_MARK));
        if has_mark && !text.starts_with(BYTE_ORDER_MARK) { format!("{BYTE_ORDER_MARK}{text}") } else { text.into() }
    }

    /// Leaves out what is no news, and adds what a whole report says by its silence.
    fn news(&self, report: DiskReport) -> Vec<FileChange> {
        let mut now = if report.is_whole { FileMap::new() } else { FileMap::clone(&self.on_disk) };
        for (path, text) in &report.changed {
            let known = self.on_disk.get(path);
            put(&mut now, path, if known == text.as_ref() { known } else { text.as_ref() });
        }
        changes(&self.on_disk, &Rc::new(now))
    }

    /// Where a file that has gone went to: a new file with its very text, best one of its name.
    fn new_path<'a>(&self, old: &str, news: &'a [FileChange]) -> Option<&'a Text> {
        let text = self.on_disk.get(old).filter(|text| !text.is_empty())?;
        let mut found = None;
        for (path, new_text) in news {
            let fits = new_text.as_ref() == Some(text) && !self.on_disk.contains_key(path);
            if fits && (found.is_none() || file_name(path) == file_name(old)) {
                found = Some(path);
            }
        }
        found
    }
}

impl Session {
    /// The files that differ from the linked folder's. One that was fetched from a URL has no place there.
    pub fn unsaved(&self) -> Vec<Unsaved> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let mut unsaved = Vec::new();
        for (path, text) in changes(&folder.on_disk, &self.workspace.files) {
            let on_disk = folder.on_disk.get(&path);
            if !is_same(text.as_ref(), on_disk) && is_wanted(&path) && safe_path(&path).as_deref() == Some(&*path) {
                let is_conflict = folder.conflicts.contains(&path);
                unsaved.push(Unsaved { is_here: text.is_some(), is_on_disk: on_disk.is_some(), is_conflict, path });
            }
        }
        unsaved
    }

    /// Changes that follow one another are one step, so that a day in another editor does not fill the history.
    fn join_followed_steps(&mut self) {
        let [.., earlier, last] = &self.history[..] else { return };
        let was_edited_between = last.other_side.files.iter().any(|(path, text)| {
            let is_in_earlier =
                earlier.this_side.files.contains_key(path) || earlier.other_side.files.contains_key(path);
            is_in_earlier && earlier.this_side.files.get(path) != Some(text)
        });
        let has_same_request = earlier.this_side.request == last.other_side.request;
        if !earlier.is_from_disk() || earlier.is_undone || was_edited_between || !has_same_request {
            return;
        }
        let id = earlier.id;
        let Some(last) = Rc::make_mut(&mut self.history).pop() else { return };
        let Some(joined) = self.step_mut(id) else { return };
        for (path, text) in &last.other_side.files {
            if joined.this_side.files.remove(path).is_none() {
                joined.other_side.files.insert(path.clone(), text.clone());
            }
        }
        joined.this_side.files.extend(last.this_side.files.clone());
        joined.this_side.request = last.this_side.request.clone();
        joined.time = last.time;
    }

    /// Takes the disk's changes into the files that have no unsaved edits. A renamed file takes its edits along.
    fn take_news(&mut self, folder: &mut Folder, news: &[FileChange]) {
        for (old, _) in news.iter().filter(|(_, text)| text.is_none()) {
            let Some(new) = folder.new_path(old, news) else { continue };
            if self.workspace.files.contains_key(old) && !self.workspace.files.contains_key(new) {
                self.rename_file(old, new);
                let on_disk = Rc::make_mut(&mut folder.on_disk);
                let text = on_disk.remove(old);
                put(on_disk, new, text.as_ref());
                if folder.conflicts.contains(old) {
                    folder.conflicts.push(new.clone());
                }
            }
        }
        for (path, text) in news {
            let known = folder.on_disk.get(path);
            if known == text.as_ref() {
                continue;
            }
            let here = self.workspace.files.get(path);
            if is_same(here, known) {
                put(self.files_mut(), path, text.as_ref());
                // The root and the environments stay chosen: a change of branch may well bring them back.
                if text.is_none() {
                    self.close_tab(path);
                }
            } else if !folder.conflicts.contains(path) {
                folder.conflicts.push(path.clone());
            }
            put(Rc::make_mut(&mut folder.on_disk), path, text.as_ref());
        }
    }
}

impl State {
    pub(super) fn follow_disk(&mut self, report: DiskReport) {
        let Some(mut folder) = self.session.folder.take() else { return };
        self.interruption.take_if(|_| report.is_whole);
        for (path, text) in &report.written {
            let here = self.session.workspace.files.get(path);
            put(Rc::make_mut(&mut folder.on_disk), path, if here == text.as_ref() { here } else { text.as_ref() });
            folder.conflicts.retain(|conflict| conflict != path);
        }
        let news = folder.news(report);
        // A conflict that the user has since typed away must not come back with the next edit.
        folder.conflicts.retain(|path| !is_same(self.session.workspace.files.get(path), folder.on_disk.get(path)));
        if self.session.record(FOLLOWED.into(), self.now, |session| session.take_news(&mut folder, &news)).is_some() {
            self.session.join_followed_steps();
            self.is_typing = false;
        }
        let workspace = &self.session.workspace;
        folder.conflicts.retain(|path| !is_same(workspace.files.get(path), folder.on_disk.get(path)));
        self.session.folder = Some(folder);

        let request = &workspace.request;
        let mut gone = Vec::from_iter(request.environments.iter().chain([&request.root]));
        gone.retain(|path| {
            !workspace.files.contains_key(path.as_str()) && news.iter().any(|(new, _)| **new == ***path)
        });
        if !gone.is_empty() {
            self.apply(Action::warn(format!("In use here, but gone from the folder: {}.", named(&gone))));
        }
    }

    /// Gives up the page's side of an unsaved file.
    pub(super) fn take_from_disk(&mut self, path: Text) {
        let Some(folder) = &mut self.session.folder else { return };
        folder.conflicts.retain(|conflict| *conflict != path);
        let text = folder.on_disk.get(&path).cloned();
        self.step(format!("Made `{path}` as it is on disk."), |session| match text {
            Some(text) => drop(session.files_mut().insert(path.clone(), text)),
            None => session.delete_file(&path),
        });
    }

    /// Before the disk's side of a file is written over or deleted, the history takes a copy of it.
    pub(super) fn overrule_disk(&mut self, path: Text) {
        let Some(folder) = &mut self.session.folder else { return };
        folder.conflicts.retain(|conflict| *conflict != path);
        let Some(theirs) = folder.on_disk.get(&path).cloned() else { return };
        let mine = self.session.files_mut().insert(path.clone(), theirs);
        let label = format!("Gave up the disk's version of `{path}`");
        self.session.record(label, self.now, |session| put(session.files_mut(), &path, mine.as_ref()));
    }
}
