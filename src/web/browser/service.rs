//! The engine inside a worker.

use std::cell::RefCell;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::web::engine;
use crate::web::engine::protocol::{Reply, decode, encode};

#[wasm_bindgen]
extern "C" {
    /// `scope` in www/src/worker.ts.
    pub type WorkerScope;
    #[wasm_bindgen(method)]
    fn reply(this: &WorkerScope, bytes: Uint8Array);
}

pub struct Service {
    scope: WorkerScope,
    service: RefCell<engine::Service>,
}

impl Service {
    pub fn new(scope: WorkerScope) -> Self {
        Self { scope, service: RefCell::default() }
    }

    pub fn handle(&self, message: &[u8]) {
        self.service.borrow_mut().handle(decode(message), &mut |reply| self.send(&reply));
    }

    fn send(&self, reply: &Reply) {
        self.scope.reply(encode(reply).as_slice().into());
    }
}
