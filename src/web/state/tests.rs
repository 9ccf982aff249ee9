use super::*;
use crate::scene::Kind;
use crate::template::Dialect;
use crate::web::workspace::{Workspace, file_map};

fn state() -> State {
    let files = file_map(&[("main.yaml", "resources: {}"), ("env.yaml", "parameters: {}")]);
    State::new(Session::new(Workspace::suggested("shop", files)), Theme::System)
}

fn undo(state: &mut State) {
    state.apply(state.notices.last().unwrap().offer.clone().unwrap().1);
}

#[test]
fn a_value_typed_as_a_secret_is_not_saved_until_it_is_reset() {
    let mut state = state();
    let learn = |hidden| Action::LearnParameters(vec![("key".into(), hidden)]);
    let set = |text: Option<&str>| Action::SetValues(vec![("key".into(), text.map(String::from))]);
    for action in [learn(true), set(Some("hunter")), learn(false), set(Some("hunter2"))] {
        state.apply(action);
        assert_eq!(state.session.public_values().count(), 0);
    }
    assert_eq!(state.session.workspace.request.values["key"], "hunter2");
    [set(None), set(Some("open"))].into_iter().for_each(|action| state.apply(action));
    assert_eq!(state.session.public_values().count(), 1);
}

#[test]
fn values_outlive_a_new_version_or_a_diff_but_not_another_template() {
    let paste = |text: &str| Action::Type { path: "main.yaml".into(), text: text.into(), pasted_over: true };
    let first = "parameters:\n  size:\n    type: number\nresources:\n  disk:\n    type: Disk\n  web:\n    type: Web";
    let other = "parameters:\n  size:\n    type: number\nresources:\n  queue:\n    type: Queue";
    for (action, kept) in [
        (paste(&first.replace("Web", "Server")), 1),
        (paste("@@ -1 +1 @@\n-a: 1\n+a: 2"), 1),
        (paste(other), 0),
        (Action::SetRoot("env.yaml".into()), 0),
    ] {
        let mut state = state();
        state.apply(paste(first));
        state.apply(Action::LearnParameters(vec![("size".into(), false)]));
        state.apply(Action::SetValues(vec![("size".into(), Some("2".into()))]));
        state.apply(action);
        assert_eq!(state.session.workspace.request.values.len(), kept);
        if kept == 0 {
            undo(&mut state);
            assert_eq!(state.session.workspace.request.values["size"], "2");
        }
    }
}

#[test]
fn values_come_back_with_their_template() {
    let edit = |text: &str, pasted_over| Action::Type { path: "main.yaml".into(), text: text.into(), pasted_over };
    let first = "parameters:\n  key:\n    hidden: true\nresources:\n  disk:\n    type: Disk\n  web:\n    type: Web";
    let (other, third) = ("resources:\n  queue:\n    type: Queue", "outputs: {}");
    let root = |path: &str| Action::SetRoot(path.into());
    // Each step, with whether the form has the value after it.
    for steps in [
        vec![(edit("", false), true), (edit(first, true), true)],
        vec![(edit("a", true), true), (edit("a:", false), true), (edit(first, true), true)],
        vec![(edit(other, true), false), (edit(first, true), true), (edit(other, true), false)],
        vec![
            (edit(other, true), false),
            (edit(third, true), false),
            (edit(other, true), false),
            (edit(first, false), true),
        ],
        vec![(edit("", false), true), (edit(other, true), false), (edit("", false), false), (edit(first, true), true)],
        vec![(root("env.yaml"), false), (root("main.yaml"), true)],
    ] {
        let mut state = state();
        state.apply(edit(first, true));
        state.apply(Action::LearnParameters(vec![("key".into(), true)]));
        state.apply(Action::SetValues(vec![("key".into(), Some("hunter2".into()))]));
        for (action, is_there) in steps {
            state.apply(action);
            let request = &state.session.workspace.request;
            assert_eq!(request.values.get("key").map(String::as_str), is_there.then_some("hunter2"));
            assert_eq!((request.secret_values.contains("key"), state.notices.is_empty()), (is_there, is_there));
        }
    }
}

#[test]
fn the_conditions_on_show_are_those_of_the_selection() {
    let mut state = state();
    let inside = |stack: &str| Selection { stack: vec![stack.into()], ..Selection::new(Kind::Parameter, "size") };
    state.apply(Action::Select(Some(inside("web"))));
    assert!(state.session.view.stack.is_empty());
    state.apply(Action::ShowView(View::Conditions));
    assert_eq!(state.session.view.stack, ["web"]);
    state.apply(Action::Select(Some(inside("db"))));
    assert_eq!(state.session.view.stack, ["db"]);
    state.apply(Action::Enter(vec!["db".into(), "disk".into()]));
    assert_eq!(state.stack_in_question(), &["db", "disk"]);
}

#[test]
fn a_pasted_template_chooses_its_own_dialect() {
    let mut state = state();
    state.apply(Action::SetDialect(Some(Dialect::Aws)));
    state.apply(Action::Type { path: "main.yaml".into(), text: "other".into(), pasted_over: true });
    assert_eq!(state.session.workspace.request.dialect, None);
}

fn typing(path: &str) -> Action {
    Action::Type { path: path.into(), text: "typed".into(), pasted_over: false }
}

#[test]
fn undoing_a_replacement_loses_neither_workspace() {
    let mut state = state();
    let first = state.session.workspace.clone();
    state.apply(Action::Open(Rc::new(Session::new(Workspace::of_text(""))), "Opened.".into()));
    state.apply(typing("template.yaml"));
    undo(&mut state);
    assert_eq!(state.session.workspace, first);
    undo(&mut state);
    assert_eq!(&*state.session.workspace.files["template.yaml"], "typed");
}

#[test]
fn a_deletion_can_be_undone_until_that_would_lose_later_work() {
    let mut state = state();
    state.apply(Action::DeleteFile("env.yaml".into()));
    assert!(state.session.workspace.request.environments.is_empty());
    undo(&mut state);
    assert_eq!(state.session.workspace.request.environments, ["env.yaml"]);
    state.apply(typing("main.yaml"));
    assert!(state.notices.is_empty());
}

#[test]
fn the_root_and_tabs_follow_a_renamed_file() {
    let mut state = state();
    state.apply(Action::RenameFile("main.yaml".into(), "top.yaml".into()));
    assert_eq!((&*state.session.active, &*state.session.workspace.request.root), ("top.yaml", "top.yaml"));
}

#[test]
fn a_value_stops_being_public_when_its_parameter_is_hidden() {
    let mut state = state();
    state.apply(Action::SetValues(vec![("key".into(), Some("x".into()))]));
    for (hidden, public) in [(false, 1), (true, 0)] {
        state.apply(Action::LearnParameters(vec![("key".into(), hidden)]));
        assert_eq!(state.session.public_values().count(), public);
    }
}
