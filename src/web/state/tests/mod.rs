mod folder;
mod keeping;
mod logs;

use super::*;
use crate::service::workspace::Workspace;
use crate::source::file_map;
use crate::trace::Kind;

fn state() -> State {
    let files = file_map(&[("main.yaml", "resources: {}"), ("env.yaml", "parameters: {}")]);
    State::new(Session::new(Workspace::suggested("shop", files)), Theme::System)
}

#[test]
fn a_value_typed_as_a_secret_is_not_saved_until_it_is_reset() {
    let mut state = state();
    let learn = |hidden| Action::LearnParameters(vec![("key".into(), hidden)]);
    let set = |text: Option<&str>| Action::SetValues(vec![("key".into(), text.map(String::from))]);
    for action in [learn(true), set(Some("hunter")), learn(false), set(Some("hunter2"))] {
        state.apply(action);
        assert_eq!(state.session.storable(&state.session.workspace.request).values.len(), 0);
    }
    assert_eq!(state.session.workspace.request.values["key"], "hunter2");
    [set(None), set(Some("open"))].into_iter().for_each(|action| state.apply(action));
    assert_eq!(state.session.storable(&state.session.workspace.request).values.len(), 1);
}

#[test]
fn a_change_of_view_leaves_neither_a_stack_nor_a_trace() {
    let mut state = state();
    let inside = |stack: &str| Selection { stack: vec![stack.into()], ..Selection::new(Kind::Parameter, "size") };
    state.apply(Action::Select(Some(Selection::new(Kind::Resource, "db"))));
    state.apply(Action::Enter(vec!["db".into()]));
    assert_eq!(state.selection, None);
    state.apply(Action::SelectByCursor(Some(inside("web"))));
    state.apply(Action::ShowView(View::Conditions));
    assert_eq!(state.session.view.stack, ["db"]);

    state.apply(Action::Enter(Vec::new()));
    state.session.view.focus_on(View::Parameters, &inside("db"), None);
    let tracing = state.session.view.clone();
    for view in [View::Conditions, View::Dependencies, View::Parameters] {
        state.apply(Action::ShowView(view));
    }
    assert_eq!(state.session.view, tracing);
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
fn a_value_stops_being_public_when_its_parameter_is_hidden() {
    let mut state = state();
    state.apply(Action::SetValues(vec![("key".into(), Some("x".into()))]));
    for (hidden, public) in [(false, 1), (true, 0)] {
        state.apply(Action::LearnParameters(vec![("key".into(), hidden)]));
        assert_eq!(state.session.storable(&state.session.workspace.request).values.len(), public);
    }
}
