//! The classes of www/src: host.ts, fetcher.ts, editor.ts and store.ts.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element};

#[wasm_bindgen]
extern "C" {
    pub type Host;
    #[wasm_bindgen(method, catch, js_name = spawnWorker)]
    pub(super) fn spawn_worker(this: &Host) -> Result<web_sys::Worker, JsValue>;
    #[wasm_bindgen(method, js_name = downloadOpening)]
    pub(super) fn download_opening(this: &Host) -> Promise;
    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(this: &Host, parent: &Element, listener: &Function) -> Editor;
    #[wasm_bindgen(method, js_name = pickFiles)]
    pub(super) fn pick_files(this: &Host, folder: bool) -> Promise;
    #[wasm_bindgen(method, js_name = droppedFiles)]
    pub(super) fn dropped_files(this: &Host, transfer: &DataTransfer, wanted: &Function) -> Promise;
    #[wasm_bindgen(method, js_name = createFetcher)]
    pub fn create_fetcher(this: &Host) -> Fetcher;
    /// Has whoever mounted the app show how far the fetching has come, and offer to cancel it.
    #[wasm_bindgen(method, js_name = showFetching)]
    pub fn show_fetching(this: &Host, progress: &str, fetcher: &Fetcher);
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, media_type: &str, bytes: &[u8]);
    #[wasm_bindgen(method)]
    pub fn save(this: &Host, name: &str, media_type: &str, text: &Promise) -> Promise;
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, media_type: &str, text: &Promise) -> Promise;
    #[wasm_bindgen(method, getter)]
    pub fn home(this: &Host) -> Option<String>;
    /// A `Signal` of www/src/config.ts, with its detail as JSON.
    #[wasm_bindgen(method)]
    pub fn emit(this: &Host, name: &str, detail: &str);
    #[wasm_bindgen(method, catch)]
    pub fn recall(this: &Host, key: &str, this_tab: bool) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn remember(this: &Host, key: &str, value: &str, this_tab: bool) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter)]
    pub(super) fn store(this: &Host) -> Store;

    #[derive(Clone, PartialEq)]
    pub type Fetcher;
    #[wasm_bindgen(method)]
    pub(super) fn fetch(this: &Fetcher, url: &str, most_bytes: usize) -> Promise;
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Fetcher);
    #[wasm_bindgen(method, getter, js_name = isCancelled)]
    pub fn is_cancelled(this: &Fetcher) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn interruption(this: &Fetcher) -> Option<String>;

    pub type Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, path: &str, text: &str, read_only: bool);
    #[wasm_bindgen(method)]
    pub fn forget(this: &Editor);
    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, json: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, from: u32, to: u32);
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    pub(super) type Store;
    #[wasm_bindgen(method)]
    pub(super) fn heads(this: &Store) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn load(this: &Store, id: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn commit(this: &Store, id: &str, expected: u32, next: u32, head: &str, changes: &Array) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn remove(this: &Store, id: &str, expected: u32) -> Promise;

    #[wasm_bindgen(js_name = String)]
    fn to_text(value: &JsValue) -> String;
}

/// What a JavaScript error says.
pub fn describe(error: JsValue) -> String {
    to_text(&error).trim_end_matches('.').to_owned()
}

/// An item of one of the bridge's tuples.
pub(super) fn item(tuple: &JsValue, index: u32) -> JsValue {
    tuple.unchecked_ref::<Array>().get(index)
}

pub(super) fn text_item(tuple: &JsValue, index: u32) -> String {
    item(tuple, index).as_string().unwrap_or_default()
}
