//! Following a folder loses neither the page's side nor the disk's.

use super::super::saved::Head;
use super::*;
use crate::service::workspace::FileChange;
use crate::source::FileMap;

const ORIGINAL: &str = "resources: {}";

fn linked() -> State {
    let mut state = state();
    state.session.folder = Some(Folder { key: 1, on_disk: state.session.workspace.files.clone(), conflicts: vec![] });
    state
}

fn listed(files: &[(&str, Option<&str>)]) -> Vec<FileChange> {
    files.iter().map(|(path, text)| ((*path).into(), text.map(Into::into))).collect()
}

fn disk(state: &mut State, files: &[(&str, Option<&str>)]) {
    state.apply(Action::FollowDisk(DiskReport { changed: listed(files), ..DiskReport::default() }));
}

fn write(state: &mut State, path: &str, text: &str) {
    state.apply(Action::Write(file_map(&[(path, text)]), None));
}

fn text(state: &State) -> &str {
    &state.session.workspace.files["main.yaml"]
}

/// A conflict has an exclamation mark.
fn unsaved(state: &State) -> Vec<String> {
    let mark = |file: &Unsaved| format!("{}{}", file.path, if file.is_conflict { "!" } else { "" });
    state.session.unsaved().iter().map(mark).collect()
}

fn undo(state: &mut State) {
    state.apply(Action::Flip(state.session.history.last().unwrap().id));
}

fn reloaded(state: &State) -> State {
    let records = state.session.changed_records(&Session::new(Workspace::default()));
    let records = FileMap::from_iter(records.into_iter().filter_map(|(key, text)| Some((key, text?))));
    State::new(Head::parse(&Head::of(&state.session).to_json()).unwrap().into_session(records), Theme::System)
}

#[test]
fn a_run_of_changes_on_disk_is_one_step() {
    let mut state = linked();
    let before = state.session.workspace.clone();
    disk(&mut state, &[("main.yaml", Some("one")), ("new.yaml", Some("new"))]);
    disk(&mut state, &[("main.yaml", Some("two")), ("env.yaml", None)]);
    disk(&mut state, &[("new.yaml", Some("newer"))]);
    assert_eq!(*state.session.workspace.files, file_map(&[("main.yaml", "two"), ("new.yaml", "newer")]));
    assert_eq!((state.session.history.len(), unsaved(&state).len()), (1, 0));
    assert_eq!(state.session.workspace.request.environments, ["env.yaml"]);
    assert_eq!(state.session.last_step(), None);
    undo(&mut state);
    assert_eq!(state.session.workspace, before);
}

#[test]
fn what_was_saved_and_then_replaced_on_disk_can_be_brought_back() {
    let mut state = linked();
    disk(&mut state, &[("main.yaml", Some("one"))]);
    write(&mut state, "main.yaml", "mine");
    let written = listed(&[("main.yaml", Some("mine"))]);
    state.apply(Action::FollowDisk(DiskReport { written, ..DiskReport::default() }));
    assert!(unsaved(&state).is_empty());
    disk(&mut state, &[("main.yaml", Some("two"))]);
    undo(&mut state);
    assert_eq!(text(&state), "mine");
}

#[test]
fn a_conflict_loses_neither_side_even_across_reloads() {
    for (choice, kept, other) in [
        (Action::TakeFromDisk("main.yaml".into()), "theirs", "mine"),
        (Action::OverruleDisk("main.yaml".into()), "mine", "theirs"),
    ] {
        let mut state = linked();
        write(&mut state, "main.yaml", "mine");
        let mut state = reloaded(&state);
        let changed = listed(&[("main.yaml", Some("theirs"))]);
        state.apply(Action::FollowDisk(DiskReport { changed, is_whole: true, written: vec![] }));
        let mut state = reloaded(&state);
        assert_eq!((text(&state), state.session.workspace.files.len()), ("mine", 1));
        assert_eq!(unsaved(&state), ["main.yaml!"]);
        state.apply(choice);
        let mut state = reloaded(&state);
        assert_eq!(text(&state), kept);
        undo(&mut state);
        assert_eq!(text(&state), other);
    }
}

#[test]
fn an_unsaved_file_outlives_its_deletion_on_disk() {
    let mut state = linked();
    write(&mut state, "main.yaml", "mine");
    disk(&mut state, &[("main.yaml", None)]);
    assert_eq!((text(&state), unsaved(&state)), ("mine", vec!["main.yaml!".into()]));
}

#[test]
fn the_root_and_its_unsaved_edits_follow_a_rename_on_disk() {
    let mut state = linked();
    write(&mut state, "main.yaml", "mine");
    disk(&mut state, &[("a/copy.yaml", Some(ORIGINAL)), ("b/main.yaml", Some(ORIGINAL)), ("main.yaml", None)]);
    let session = &state.session;
    assert_eq!((&*session.workspace.request.root, &*session.active), ("b/main.yaml", "b/main.yaml"));
    assert_eq!(&*session.workspace.files["b/main.yaml"], "mine");
    assert_eq!(unsaved(&state), ["b/main.yaml"]);
}

#[test]
fn only_a_real_difference_inside_the_folder_is_unsaved() {
    let mut state = linked();
    disk(&mut state, &[("main.yaml", Some("\u{feff}a"))]);
    for path in ["main.yaml", "https://example.org/a.yaml", "../a.yaml", ".git/config"] {
        write(&mut state, path, "a");
    }
    assert!(unsaved(&state).is_empty());
    assert_eq!(state.session.folder.unwrap().text_to_write("main.yaml", "b"), "\u{feff}b");
}
