//! How a component reads the state and the worker's answers, and re-renders only when its own part changes.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::app::App;
use super::protocol::{Listed, Question, decode};
use super::state::State;

#[hook]
pub fn use_app() -> App {
    use_context().expect("components are mounted inside an app")
}

/// A part of the state. `select` runs after every action, so keep it and its result small.
pub fn use_select<T: PartialEq + Clone + 'static>(select: impl Fn(&State) -> T + 'static) -> impl Hook<Output = T> {
    Inline(move |context: &mut HookContext| {
        let app = use_app().run(context);
        let value = select(&app.state());
        let seen = value.clone();
        use_trigger(Box::new(move |app| select(&app.state()) != seen)).run(context);
        value
    })
}

/// The worker's latest answer, kept up to date. After `query` changes, it is the old answer until the new one comes.
pub fn use_watch<Q: Listed>(query: Q) -> impl Hook<Output = Option<Rc<Q::Answer>>> {
    Inline(move |context: &mut HookContext| {
        let answer = use_answer(Question::of(&query), |bytes| Rc::new(decode::<Q::Answer>(bytes))).run(context);
        answer?.downcast().ok()
    })
}

/// A hook that `#[hook]` would compile once for each type at several times the size.
struct Inline<F>(F);

impl<T, F: FnOnce(&mut HookContext) -> T> Hook for Inline<F> {
    type Output = T;

    fn run(self, context: &mut HookContext) -> T {
        self.0(context)
    }
}

type Test = Box<dyn Fn(&App) -> bool>;

/// Re-renders after any change that passes `test`.
#[hook]
pub fn use_trigger(test: Test) {
    let app = use_app();
    let render = use_force_update();
    let subscription = use_ref(move || {
        let latest: Rc<RefCell<Option<Test>>> = Rc::default();
        let listener: Rc<dyn Fn()> = Rc::new({
            let app = app.clone();
            let latest = latest.clone();
            move || {
                let passed = latest.borrow_mut().take_if(|test| test(&app));
                if passed.is_some() {
                    render.force_update();
                }
            }
        });
        app.subscribe(&listener);
        (latest, listener)
    });
    subscription.0.replace(Some(test));
}

struct Watch {
    app: App,
    id: u32,
    answer: RefCell<Option<Rc<dyn Any>>>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.app.worker.link.borrow_mut().unwatch(self.id);
    }
}

#[hook]
fn use_answer(question: Question, read: fn(&[u8]) -> Rc<dyn Any>) -> Option<Rc<dyn Any>> {
    let app = use_app();
    let render = use_force_update();
    let watch =
        use_ref(|| Watch { app: app.clone(), id: app.worker.link.borrow_mut().new_id(), answer: RefCell::default() });
    let weak = Rc::downgrade(&watch);
    let receiver = move |bytes: Option<&[u8]>| {
        if let Some(watch) = weak.upgrade() {
            watch.answer.replace(bytes.map(read));
            render.force_update();
        }
    };
    if app.worker.link.borrow_mut().watch(watch.id, question, Rc::new(receiver)) {
        app.sync_soon();
    }
    watch.answer.borrow().clone()
}
