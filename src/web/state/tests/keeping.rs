//! Whatever replaces or removes work can be undone, also after a reload.

use crate::service::renaming::Renamed;
use proptest::prelude::*;

use super::super::saved::Head;
use super::*;
use crate::dialect::Dialect;
use crate::service::baseline::Baseline;
use crate::service::renaming::Renaming;
use crate::source::FileMap;

const FIRST: &str =
    "parameters:\n  size:\n    type: number\nresources:\n  disk:\n    type: Disk\n  web:\n    type: Web";
const OTHER: &str = "parameters:\n  size:\n    type: number\nresources:\n  queue:\n    type: Queue";

fn edit(text: &str, kept: usize, is_undo: bool) -> Action {
    Action::Type(Edit { path: "main.yaml".into(), text: text.into(), kept, is_undo })
}

fn paste(text: &str) -> Action {
    edit(text, 0, false)
}

fn editor_undo(text: &str) -> Action {
    edit(text, 0, true)
}

fn typing(text: &str) -> Action {
    edit(text, text.len(), false)
}

fn set(name: &str, text: &str) -> Action {
    Action::SetValues(vec![(name.into(), Some(text.into()))])
}

fn learn(names: &[&str]) -> Action {
    Action::LearnParameters(names.iter().map(|name| (name.to_string(), *name == "key")).collect())
}

/// `FIRST`, with `size` set to 2.
fn after(actions: impl IntoIterator<Item = Action>) -> State {
    let mut state = state();
    for action in [typing(FIRST), learn(&["size", "key"]), set("size", "2")].into_iter().chain(actions) {
        state.apply(action);
    }
    state
}

fn take_offer(state: &mut State) {
    let offer = state.notices.iter().rev().find_map(|notice| notice.offer.clone());
    state.apply(offer.unwrap().1);
}

fn values(session: &Session) -> Vec<String> {
    session.workspace.request.values.iter().map(|(name, text)| format!("{name}={text}")).collect()
}

fn text(session: &Session) -> &str {
    &session.workspace.files["main.yaml"]
}

fn stored(session: &Session) -> (String, FileMap) {
    let records = session.changed_records(&Session::new(Workspace::default()));
    (Head::of(session).to_json(), records.into_iter().map(|(key, text)| (key, text.unwrap())).collect())
}

fn reloaded(session: &Session) -> Session {
    let (head, records) = stored(session);
    Head::parse(&head).unwrap().into_session(records)
}

#[test]
fn another_template_or_a_diff_is_another_workspace() {
    for actions in [
        vec![paste(OTHER)],
        vec![paste("@@ -1 +1 @@\n-a: 1\n+a: 2")],
        vec![paste(""), paste(OTHER)],
        vec![paste("x"), typing(""), paste("resources: [\n  broken")],
    ] {
        let state = after(actions);
        assert!(values(&state.session).is_empty());
        let [first] = &state.left[..] else { panic!("one workspace was left") };
        assert_eq!((text(first), values(first)), (FIRST, vec!["size=2".into()]));
    }
}

#[test]
fn the_editor_undoes_and_redoes_a_paste_with_the_values() {
    let mut state = after([paste(""), paste(OTHER), set("size", "3"), editor_undo(""), editor_undo(FIRST)]);
    assert_eq!((text(&state.session), values(&state.session)), (FIRST, vec!["size=2".into()]));
    state.apply(editor_undo(""));
    state.apply(editor_undo(OTHER));
    assert_eq!((text(&state.session), values(&state.session)), (OTHER, vec!["size=3".into()]));
    assert_eq!(Vec::from_iter(state.left.iter().map(text)), [FIRST]);
}

#[test]
fn a_pasted_version_keeps_the_values_and_chooses_its_own_dialect() {
    let state = after([Action::SetDialect(Some(Dialect::Aws)), paste(&FIRST.replace("Web", "Server"))]);
    assert_eq!((values(&state.session).len(), state.session.workspace.request.dialect), (1, None));
    let mut session = reloaded(&state.session);
    session.flip(session.last_step().unwrap());
    assert_eq!((text(&session), session.workspace.request.dialect), (FIRST, Some(Dialect::Aws)));
}

#[test]
fn values_come_back_with_their_root_after_a_reload() {
    let state = after([Action::SetRoot("env.yaml".into())]);
    assert!(values(&state.session).is_empty());
    let mut state = State::new(reloaded(&state.session), Theme::System);
    state.apply(Action::SetRoot("main.yaml".into()));
    assert_eq!(values(&state.session), ["size=2"]);
}

#[test]
fn undoing_a_step_keeps_what_was_done_since() {
    let mut state = after([Action::DeleteFile("env.yaml".into()), typing("later"), set("size", "3")]);
    take_offer(&mut state);
    assert_eq!(state.session.workspace.request.environments, ["env.yaml"]);
    assert_eq!((text(&state.session), values(&state.session)), ("later", vec!["size=3".into()]));

    let mut state = after([Action::ResetValues, set("other", "1")]);
    take_offer(&mut state);
    assert_eq!(values(&state.session), ["other=1", "size=2"]);
}

#[test]
fn undoing_an_opening_loses_neither_workspace() {
    let mut state = after([Action::Open(Rc::new(Session::new(Workspace::of_text("second"))), "Opened.".into())]);
    take_offer(&mut state);
    assert_eq!(text(&state.session), FIRST);
    take_offer(&mut state);
    assert_eq!(&*state.session.workspace.files["template.yaml"], "second");
}

fn pin(state: &State) -> Action {
    let Workspace { files, request, .. } = state.session.workspace.clone();
    let json = serde_json::json!({ "label": "it", "files": files, "request": request, "same_values": false });
    Action::Compare(Some(Rc::new(serde_json::from_value::<Baseline>(json).unwrap())))
}

#[test]
fn a_pinned_version_survives_a_reload_and_the_end_of_the_comparison() {
    let mut state = after([]);
    state.apply(pin(&state));
    state.apply(typing("later"));
    assert_eq!(&*reloaded(&state.session).baseline.unwrap().files["main.yaml"], FIRST);
    state.apply(Action::Compare(None));
    let mut session = reloaded(&state.session);
    session.flip(session.last_step().unwrap());
    assert_eq!(session.baseline.unwrap().request.values["size"], "2");
}

#[test]
fn no_record_holds_a_hidden_value() {
    let mut state = after([set("key", "hunter2"), set("size", "hunter3")]);
    state.apply(pin(&state));
    state.apply(Action::Compare(None));
    state.apply(Action::ResetValues);
    let before = state.session.clone();
    assert!(!format!("{:?}", stored(&before)).contains("hunter2"));
    state.apply(Action::LearnParameters(vec![("size".into(), true)]));
    assert_eq!(state.session.changed_records(&before).len(), 2);
    state.apply(Action::LearnParameters(vec![("size".into(), false)]));
    assert!(!format!("{:?}", stored(&state.session)).contains("hunter"));
}

fn rename(old: Selection, new: &str, files: &[(&str, &str)]) -> Action {
    let renamed = Renamed::Item { old, new: new.into() };
    Action::Rename(Renaming { renamed, files: file_map(files), remark: None })
}

#[test]
fn one_undo_in_the_editor_takes_a_whole_rename_back() {
    let renamed = FIRST.replace("size", "gb");
    let files = [("main.yaml", &*renamed), ("env.yaml", "parameters: {gb: 1}")];
    let env = |text: &str| Action::Write(file_map(&[("env.yaml", text)]), None);
    let mut state =
        after([env("parameters: {size: 1}"), rename(Selection::new(Kind::Parameter, "size"), "gb", &files)]);
    assert_eq!(values(&reloaded(&state.session)), ["gb=2"]);
    state.apply(env("parameters: {gb: 5}"));
    state.apply(editor_undo(FIRST));
    assert_eq!(values(&state.session), ["size=2"]);
    assert_eq!(&*state.session.workspace.files["env.yaml"], "parameters: {size: 5}");
    state.apply(editor_undo(&renamed));
    assert_eq!(&*state.session.workspace.files["env.yaml"], "parameters: {gb: 5}");
}

#[test]
fn the_view_follows_a_renamed_stack() {
    let web = Selection::new(Kind::Resource, "web");
    let mut state = after([Action::Enter(vec!["web".into(), "0".into()]), rename(web, "app", &[("main.yaml", "")])]);
    assert_eq!(state.session.view.stack, ["app", "0"]);
    take_offer(&mut state);
    assert_eq!(state.session.view.stack, ["web", "0"]);
}

#[test]
fn a_renamed_file_takes_the_root_the_tab_and_later_edits_along() {
    let renamed = Renamed::File { old: "main.yaml".into(), new: "top.yaml".into() };
    let mut state = after([Action::Rename(Renaming { renamed, files: FileMap::new(), remark: None })]);
    assert_eq!((&*state.session.active, &*state.session.workspace.request.root), ("top.yaml", "top.yaml"));
    state.apply(Action::Write(file_map(&[("top.yaml", "later")]), None));
    take_offer(&mut state);
    assert_eq!((&*state.session.active, text(&state.session)), ("main.yaml", "later"));
    assert_eq!((state.session.workspace.files.len(), values(&state.session).len()), (2, 1));
}

#[test]
fn a_value_and_a_what_if_follow_a_name_that_is_typed_over() {
    let conditions = |names: &[&str]| Action::LearnConditions(names.iter().map(|name| name.to_string()).collect());
    let mut state = after([conditions(&["big"]), Action::ForceCondition("big".into(), Some(true))]);
    for action in [learn(&["siz", "key"]), learn(&["sizes", "key"]), conditions(&["bigger"])] {
        state.apply(action);
    }
    assert_eq!(values(&reloaded(&state.session)), ["sizes=2"]);
    assert!(state.session.workspace.request.forced_conditions["bigger"]);
    state.apply(conditions(&[]));
    assert!(state.session.workspace.request.forced_conditions.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    /// Each text and value is unlike any other, so the store must hold every one of them, whatever is done and undone.
    #[test]
    fn nothing_that_was_given_leaves_the_store(moves in prop::collection::vec((0..9u8, 0..3usize), 1..40)) {
        let mut state = after([]);
        let mut given = Vec::new();
        for (index, (kind, choice)) in moves.into_iter().enumerate() {
            let mark = format!("mark{index}x");
            let path = ["main.yaml", "env.yaml", "more.yaml"][choice];
            let text = format!("resources:\n  {mark}:\n    type: Thing");
            let steps = &state.session.history;
            let action = match kind {
                0 if state.session.workspace.files.contains_key(path) => {
                    Action::Type(Edit { path: path.into(), text: text.into(), kept: 0, is_undo: false })
                }
                0 | 1 => Action::Add { files: file_map(&[(path, &text)]), apply: false, notice: "Added.".into() },
                2 => Action::ReplaceValues(vec![("size".into(), Some(mark.clone()))]),
                3 => Action::DeleteFile(path.into()),
                4 => Action::ResetValues,
                5 => Action::SetRoot(path.into()),
                6 => Action::Return(state.left.first().map_or(0, |left| left.id)),
                7 => Action::Resume(Rc::new(Session { id: state.session.id, ..reloaded(&state.session) })),
                _ => Action::Flip(steps.iter().rev().nth(choice).map_or(0, |step| step.id)),
            };
            state.apply(learn(&["size"]));
            state.apply(action);
            given.extend((kind <= 2).then_some(mark));
            let store = format!("{:?}", Vec::from_iter(state.sessions().map(|session| stored(&session))));
            prop_assert_eq!(given.iter().find(|mark| !store.contains(*mark)), None);
        }
    }
}
