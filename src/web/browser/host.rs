//! The classes and types of www/src. Each has the same name there.

use js_sys::{Function, Map, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, File};

use crate::trace::Kind;
use crate::web::folder::FolderLink;

#[wasm_bindgen]
extern "C" {
    pub type Host;
    #[wasm_bindgen(method, catch, js_name = spawnWorker)]
    pub(super) fn spawn_worker(this: &Host) -> Result<web_sys::Worker, JsValue>;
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
    #[wasm_bindgen(method, js_name = emit)]
    fn emit_json(this: &Host, signal: &str);
    #[wasm_bindgen(method, catch)]
    pub fn recall(this: &Host, key: &str, this_tab: bool) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn remember(this: &Host, key: &str, value: &str, this_tab: bool) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter)]
    pub(super) fn store(this: &Host) -> Store;
    #[wasm_bindgen(method, getter)]
    pub fn folder(this: &Host) -> FolderLink;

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
    pub fn show(this: &Editor, path: &str, text: &str, read_only: bool, is_undo: bool);
    #[wasm_bindgen(method)]
    pub fn forget(this: &Editor);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, json: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32, start_character: u32, end_character: Option<u32>);
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    /// Which fields it has depends on its kind.
    pub type EditorEvent;
    #[wasm_bindgen(method, getter)]
    pub fn kind(this: &EditorEvent) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &EditorEvent) -> String;
    #[wasm_bindgen(method, getter, js_name = keptCharacters)]
    pub fn kept_characters(this: &EditorEvent) -> usize;
    #[wasm_bindgen(method, getter, js_name = keptBreaks)]
    pub fn kept_breaks(this: &EditorEvent) -> Vec<KeptBreaks>;
    #[wasm_bindgen(method, getter, js_name = isUndo)]
    pub fn is_undo(this: &EditorEvent) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn index(this: &EditorEvent) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &EditorEvent) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn line(this: &EditorEvent) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn character(this: &EditorEvent) -> u32;

    pub type KeptBreaks;
    #[wasm_bindgen(method, getter, js_name = oldIndex)]
    pub fn old_index(this: &KeptBreaks) -> usize;
    #[wasm_bindgen(method, getter, js_name = newIndex)]
    pub fn new_index(this: &KeptBreaks) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn count(this: &KeptBreaks) -> usize;

    pub(super) type Picked;
    #[wasm_bindgen(method, getter)]
    pub(super) fn path(this: &Picked) -> String;
    #[wasm_bindgen(method, getter)]
    pub(super) fn file(this: &Picked) -> File;

    pub(super) type Store;
    #[wasm_bindgen(method)]
    pub(super) fn heads(this: &Store) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn load(this: &Store, key: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn commit(this: &Store, key: &str, expected: u32, next: u32, head: &str, changes: &Map) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn remove(this: &Store, key: &str, expected: u32) -> Promise;

    /// Only `load` gives it its records.
    pub(super) type Stored;
    #[wasm_bindgen(method, getter)]
    pub(super) fn key(this: &Stored) -> String;
    #[wasm_bindgen(method, getter)]
    pub(super) fn revision(this: &Stored) -> u32;
    #[wasm_bindgen(method, getter)]
    pub(super) fn head(this: &Stored) -> String;
    #[wasm_bindgen(method, getter)]
    pub(super) fn records(this: &Stored) -> Map;

    #[wasm_bindgen(js_name = String)]
    fn to_text(value: &JsValue) -> String;
}

/// What a JavaScript error says.
pub fn describe(error: JsValue) -> String {
    to_text(&error).trim_end_matches('.').to_owned()
}

/// What an app tells whoever mounted it.
#[derive(Serialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub enum Signal {
    Mounted { opened: bool },
    Failed { message: String },
    Summary { resources: usize, errors: usize, warnings: usize },
    Select { kind: Kind, path: String },
    Deselect,
    Change,
}

impl Host {
    pub fn emit(&self, signal: &Signal) {
        self.emit_json(&serde_json::to_string(signal).unwrap_or_default());
    }
}
