//! The service inside a worker.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::catalog::PartName;
use crate::jinja::Renderer;
use crate::service::addons::{Addon, Loaded};
use crate::web::protocol::{Message, Reply, Responder, decode, encode};

#[wasm_bindgen]
extern "C" {
    /// `Scope` in www/src/worker.ts.
    pub type WorkerScope;
    #[wasm_bindgen(method)]
    fn reply(this: &WorkerScope, bytes: Uint8Array);
    #[wasm_bindgen(method, js_name = loadCatalog)]
    fn load_catalog(this: &WorkerScope) -> Promise;
    #[wasm_bindgen(method, js_name = loadAwsTypes)]
    fn load_aws_types(this: &WorkerScope, name: &str, start: usize, end: usize) -> Promise;
    #[wasm_bindgen(method, js_name = loadJinja)]
    fn load_jinja(this: &WorkerScope) -> Promise;
}

/// How long answers wait for an addon that would change them, so that the picture is not drawn twice.
const WAIT_MS: u32 = 700;

#[derive(Clone)]
pub struct WorkerSide(Rc<Inner>);

struct Inner {
    scope: WorkerScope,
    responder: RefCell<Responder>,
    waiting: RefCell<Option<Timeout>>,
}

impl WorkerSide {
    pub fn new(scope: WorkerScope) -> Self {
        Self(Rc::new(Inner { scope, responder: RefCell::default(), waiting: RefCell::default() }))
    }

    pub fn handle(&self, message: &[u8]) {
        self.send(&Reply::Received);
        // Freeing the last analysis takes a tenth as long as making one, so it waits until the answers are out.
        let _last_analysis = self.0.responder.borrow().service.current();
        let message: Message = decode(message);
        let is_advance = message.is_advance;
        self.0.responder.borrow_mut().accept(message);
        if is_advance {
            return;
        }
        if self.load_wanted_addons() {
            let worker = self.clone();
            self.0.waiting.replace(Some(Timeout::new(WAIT_MS, move || worker.answer())));
        } else {
            self.answer();
        }
    }

    fn answer(&self) {
        self.0.waiting.take();
        self.0.responder.borrow_mut().answer(&mut |reply| self.send(&reply));
        // Completion may have asked for a type that no analysis has met.
        self.load_wanted_addons();
    }

    fn send(&self, reply: &Reply) {
        self.0.scope.reply(encode(reply).as_slice().into());
    }

    /// Returns whether there were any.
    fn load_wanted_addons(&self) -> bool {
        let wanted = self.0.responder.borrow_mut().service.take_wanted_addons();
        for addon in &wanted {
            spawn_local(self.clone().load(addon.clone()));
        }
        !wanted.is_empty()
    }

    async fn download(&self, addon: &Addon) -> Option<Loaded> {
        let scope = &self.0.scope;
        Some(match addon {
            Addon::Catalog => Loaded::Catalog(JsFuture::from(scope.load_catalog()).await.ok()?.as_string()?),
            Addon::AwsTypes(parts) => {
                let start =
                    |part: &PartName| JsFuture::from(scope.load_aws_types(part.name, part.bytes.start, part.bytes.end));
                let downloads: Vec<JsFuture> = parts.iter().map(start).collect();
                let mut loaded = Vec::new();
                for (part, download) in parts.iter().zip(downloads) {
                    if let Ok(buffer) = download.await {
                        loaded.push((part.name, Uint8Array::new(&buffer).to_vec()));
                    }
                }
                Loaded::AwsTypes(loaded)
            }
            Addon::Jinja => Loaded::Jinja(renderer(JsFuture::from(scope.load_jinja()).await.ok()?.unchecked_into())),
        })
    }

    async fn load(self, addon: Addon) {
        let loaded = self.download(&addon).await;
        let description = addon.description();
        if !self.0.responder.borrow_mut().service.supply(addon, loaded) {
            self.send(&Reply::Warning(&format!("Could not load {description}.")));
        }
        self.load_wanted_addons();
        let still_loading = self.0.responder.borrow().service.is_loading();
        if self.0.waiting.borrow().is_none() {
            self.send(&Reply::Loaded);
        } else if !still_loading {
            self.answer();
        }
    }
}

/// If the other module fails, so does this worker, and the page starts a new one.
fn renderer(render: Function) -> Renderer {
    Box::new(move |job| {
        let output = render.call1(&JsValue::NULL, &Uint8Array::from(encode(job).as_slice())).unwrap_throw();
        decode(&output.unchecked_into::<Uint8Array>().to_vec())
    })
}
