//! Keeps CodeMirror and the state in step. The state holds the text; the editor holds cursors and undo histories.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use yew::prelude::*;

use super::assist;
use super::editor_bar::EditorBar;
use super::problems::apply_fix;
use super::widgets::div;
use crate::service::assist::{GetCompletions, GetHover};
use crate::service::navigation::{Cursor, SelectionAt};
use crate::service::project::{FileInfo, GetFileInfo};
use crate::source::{Text, TextPosition, TextRange};
use crate::web::app::App;
use crate::web::browser::{Editor, EditorEvent};
use crate::web::files::line_breaks::{self, KeptBreaks};
use crate::web::hooks::{use_app, use_select, use_trigger, use_watch};
use crate::web::protocol::Listed;
use crate::web::protocol::editor::{AsJson, EditorMarks, GetEditorMarks};
use crate::web::state::{Action, Edit, Reveal};

/// What the editor has been given.
#[derive(Default)]
struct Shown {
    editor_id: Option<u32>,
    path: Text,
    text: Text,
    marks: Option<Rc<EditorMarks>>,
    reveal: Option<Rc<Reveal>>,
    /// The next text comes from a step that the editor's keys have flipped, so they must not undo it in turn.
    awaits_flip: bool,
}

struct Bridge {
    editor: Editor,
    shown: Rc<RefCell<Shown>>,
    _listener: Closure<dyn Fn(EditorEvent) -> JsValue>,
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.editor.destroy();
    }
}

fn same<T: ?Sized>(a: &Option<Rc<T>>, b: &Option<Rc<T>>) -> bool {
    a.as_ref().map(|a| Rc::as_ptr(a).addr()) == b.as_ref().map(|b| Rc::as_ptr(b).addr())
}

#[component]
pub fn EditorPane() -> Html {
    let app = use_app();
    let parent = use_node_ref();
    let bridge: Rc<RefCell<Option<Bridge>>> = use_mut_ref(|| None);
    let (_, active) = use_select(|state| (state.session.id, state.session.active.clone()));
    let info = use_watch(GetFileInfo(active.clone())).filter(|info| info.path == active);
    let marks = use_watch(GetEditorMarks(active.clone())).filter(|marks| marks.path == active);
    use_trigger(Box::new({
        let bridge = bridge.clone();
        move |app| bridge.borrow().as_ref().is_none_or(|bridge| bridge.is_behind(app))
    }));
    use_effect({
        let parent = parent.clone();
        let info = info.clone();
        move || {
            if bridge.borrow().is_none()
                && let Some(parent) = parent.cast()
            {
                bridge.replace(Some(Bridge::new(&app, &parent)));
            }
            if let Some(bridge) = &*bridge.borrow() {
                bridge.catch_up(&app, info.as_deref(), &marks);
            }
        }
    });
    div("editor-pane", [html! { <EditorBar {info} /> }, html! { <div ref={parent} class="editor" /> }])
}

impl Bridge {
    fn new(app: &App, parent: &web_sys::Element) -> Self {
        let shown: Rc<RefCell<Shown>> = Rc::default();
        let listener = Closure::<dyn Fn(EditorEvent) -> JsValue>::new({
            let app = app.clone();
            let shown = shown.clone();
            move |event| hear(&app, &shown, &event)
        });
        Self { editor: app.host.create_editor(parent, listener.as_ref().unchecked_ref()), shown, _listener: listener }
    }

    /// False after the user's own typing, which therefore renders nothing here.
    fn is_behind(&self, app: &App) -> bool {
        let state = app.state();
        let shown = self.shown.borrow();
        let text = state.session.workspace.files.get(&state.session.active);
        text.is_some_and(|text| !Rc::ptr_eq(text, &shown.text)) || !same(&state.reveal, &shown.reveal)
    }

    fn catch_up(&self, app: &App, info: Option<&FileInfo>, marks: &Option<Rc<EditorMarks>>) {
        let state = app.state();
        let session = &state.session;
        let held = session.workspace.files.get(&session.active);
        let rendered = || info.map(|info| info.rendered.as_ref().map(|(_, text)| text.clone()).unwrap_or_default());
        // A rendered file's text is still on its way.
        let Some(text) = held.cloned().or_else(rendered) else { return };
        let path = session.active.clone();
        let now = Shown {
            editor_id: Some(session.editor_id),
            path,
            text: text.clone(),
            marks: marks.clone(),
            reveal: state.reveal.clone(),
            awaits_flip: false,
        };
        let before = self.shown.replace(now);
        if before.editor_id != Some(session.editor_id) {
            self.editor.forget();
        }
        if before.editor_id != Some(session.editor_id)
            || before.path != session.active
            || !Rc::ptr_eq(&before.text, &text)
        {
            self.editor.show(&session.active, &text, held.is_none(), before.awaits_flip);
        }
        if !same(marks, &before.marks)
            && let Some(marks) = marks
        {
            self.editor.set_marks(&marks.json);
        }
        if !same(&state.reveal, &before.reveal)
            && let Some(Reveal { place, focus }) = state.reveal.as_deref()
        {
            if place.line > 0 && place.path == session.active {
                // Selecting a whole block would invite typing over it, so only its first line is selected.
                let TextRange { start, end } = place.range;
                let end_character = if end.line == start.line { Some(end.character) } else { None };
                self.editor.reveal(start.line, start.character, end_character);
            }
            if *focus {
                self.editor.focus();
            }
        }
    }
}

fn hear(app: &App, shown: &RefCell<Shown>, event: &EditorEvent) -> JsValue {
    let path = shown.borrow().path.clone();
    let cursor = || {
        let state = app.state();
        let near = state.selection.as_ref().map_or(&state.session.view.stack, |selection| &selection.stack).clone();
        Cursor { path: path.clone(), position: TextPosition { line: event.line(), character: event.character() }, near }
    };
    match &*event.kind() {
        "change" => {
            let old = shown.borrow().text.clone();
            let mut kept = Vec::new();
            for run in event.kept_breaks() {
                kept.push(KeptBreaks { old_index: run.old_index(), new_index: run.new_index(), count: run.count() });
            }
            let text = Text::from(line_breaks::restore(&old, event.text(), &kept));
            shown.borrow_mut().text = text.clone();
            let edit = Edit { path, text, kept: event.kept_characters(), is_undo: event.is_undo() };
            let is_typing = !edit.is_paste() && !edit.is_undo;
            app.dispatch(Action::Type(edit));
            // Typing changes no component's question, so the worker need not wait for them to render.
            if is_typing {
                app.sync_worker();
            } else {
                app.send_files_in_advance();
            }
        }
        kind @ ("undo" | "redo") => {
            let session = &app.state().session;
            let step = if kind == "undo" { session.last_step() } else { session.next_step() };
            if let Some(step) = step.filter(|step| session.has_text_from(*step, &path)) {
                shown.borrow_mut().awaits_flip = true;
                app.dispatch(Action::Flip(step));
            } else if let Some(step) = step.filter(|step| session.step(*step).is_some_and(|step| step.is_of_logs())) {
                app.dispatch(Action::Flip(step));
            }
        }
        "paste" => app.follow_paste(path, event.text().into()),
        "move" => app.ask_then(SelectionAt(cursor()), |app, found| {
            if let Some(found) = found {
                app.dispatch(Action::SelectByCursor(found));
            }
        }),
        "fix" => apply_fix(app, event.index(), &event.title()),
        "hover" => return popup(app, AsJson(GetHover(cursor()))),
        "complete" => return popup(app, AsJson(GetCompletions(cursor()))),
        "definition" => assist::go_to_definition(app, cursor()),
        "references" => assist::find_references(app, cursor()),
        "rename" => assist::rename(app, cursor()),
        "quick-fix" => assist::quick_fix(app, cursor()),
        _ => {}
    }
    JsValue::UNDEFINED
}

/// A promise of the popup's JSON.
fn popup(app: &App, query: impl Listed<Answer = String>) -> JsValue {
    let app = app.clone();
    future_to_promise(async move { Ok(app.ask(query).await.into()) }).into()
}
