//! A log is added beside the files, and can be undone, saved and removed like them.

use super::super::saved::Head;
use super::*;
use crate::source::FileMap;
use crate::web::examples::EXAMPLES;

fn add(state: &mut State, name: &str, text: &str) {
    state.apply(Action::AddLogs(file_map(&[(name, text)])));
}

fn names(session: &Session) -> Vec<&str> {
    session.workspace.logs.keys().map(|name| &**name).collect()
}

#[test]
fn a_log_changes_no_file_and_takes_no_other_logs_place() {
    let mut state = state();
    let files = state.session.workspace.files.clone();
    state.session.folder = Some(Folder { key: 1, on_disk: files.clone(), conflicts: Vec::new() });
    for text in ["one", "two", "one"] {
        add(&mut state, "events.txt", text);
    }
    assert_eq!(*state.session.workspace.logs, file_map(&[("events.txt", "one"), ("events-2.txt", "two")]));
    assert!(Rc::ptr_eq(&files, &state.session.workspace.files));
    assert_eq!((state.session.unsaved(), state.panel), (Vec::new(), PanelTab::Log));
}

#[test]
fn each_step_is_undone_on_its_own_after_a_reload() {
    let mut state = state();
    add(&mut state, "a.log", "one");
    add(&mut state, "b.log", "two");
    state.apply(Action::RemoveLogs(vec!["b.log".into()]));
    let records = state.session.changed_records(&Session::new(Workspace::default()));
    let records = FileMap::from_iter(records.into_iter().map(|(key, text)| (key, text.unwrap())));
    let session = Head::parse(&Head::of(&state.session).to_json()).unwrap().into_session(records);
    assert_eq!(session.workspace, state.session.workspace);

    let mut state = State::new(session, Theme::System);
    for (step, held) in [(2, &["a.log", "b.log"][..]), (0, &["b.log"]), (0, &["a.log", "b.log"])] {
        state.apply(Action::Flip(step));
        assert_eq!(names(&state.session), held);
    }
}

#[test]
fn a_log_is_not_laid_over_an_example_and_waits_for_its_template() {
    let mut state = State::new(Session::new(EXAMPLES[0].workspace()), Theme::System);
    add(&mut state, PASTED_LOG, "one");
    assert!(!state.session.workspace.has_files() && state.session.is_worth_keeping());
    let mut opened = Session::new(Workspace::of_text("resources: {}"));
    state.pass_on_logs(&mut opened);
    assert_eq!(names(&opened), [PASTED_LOG]);

    state.apply(Action::Resume(Rc::new(opened)));
    let mut another = Session::new(Workspace::of_text("Resources: {}"));
    state.pass_on_logs(&mut another);
    assert!(names(&another).is_empty());
}

#[test]
fn too_much_is_refused() {
    let mut state = state();
    add(&mut state, "huge.log", &"x".repeat(crate::limits::LOG_BYTES + 1));
    assert!(names(&state.session).is_empty() && state.notices[0].is_warning);
}
