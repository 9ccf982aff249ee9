//! Linking a folder, following it and writing to it. `state/folder.rs` decides; `www/src/folder.ts` reaches the disk.

mod status;

use js_sys::{Function, Map, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

pub use self::status::{FolderBanner, FolderStatus, unsaved_mark, use_unsaved};
use super::app::App;
use super::browser::{Destination, describe};
use super::state::{Action, DiskReport, Interruption};
use crate::limits::{FILE_BYTES, IMPORT_FILES};
use crate::service::workspace::FileChange;
use crate::service::workspace::import::is_wanted;

#[wasm_bindgen]
extern "C" {
    /// As in www/src/folder-link.ts.
    pub type FolderLink;
    #[wasm_bindgen(method, getter, js_name = isPossible)]
    pub fn is_possible(this: &FolderLink) -> bool;
    #[wasm_bindgen(method)]
    fn pick(this: &FolderLink, wanted: &Function, most_files: usize) -> Promise;
    #[wasm_bindgen(method)]
    fn follow(this: &FolderLink, key: u32, wanted: &Function, most_files: usize, most_bytes: usize, listener: &JsValue);
    #[wasm_bindgen(method)]
    fn stop(this: &FolderLink);
    #[wasm_bindgen(method)]
    pub fn resume(this: &FolderLink);
    #[wasm_bindgen(method)]
    fn write(this: &FolderLink, path: &str, text: Option<&str>, expected: Option<&str>);

    type PickedFolder;
    #[wasm_bindgen(method, getter)]
    fn key(this: &PickedFolder) -> u32;
    #[wasm_bindgen(method, getter)]
    fn files(this: &PickedFolder) -> Promise;

    /// Which fields it has depends on its kind.
    type FolderEvent;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &FolderEvent) -> String;
    #[wasm_bindgen(method, getter)]
    fn written(this: &FolderEvent) -> Map;
    #[wasm_bindgen(method, getter)]
    fn changed(this: &FolderEvent) -> Map;
    #[wasm_bindgen(method, getter, js_name = isWhole)]
    fn is_whole(this: &FolderEvent) -> bool;
    #[wasm_bindgen(method, getter)]
    fn reason(this: &FolderEvent) -> String;
}

/// [`is_wanted`], for the code that walks a folder.
pub fn wanted() -> Function {
    Closure::<dyn Fn(String) -> bool>::new(|path: String| is_wanted(&path)).into_js_value().unchecked_into()
}

fn listed(texts: Map) -> Vec<FileChange> {
    let mut files = Vec::new();
    texts.for_each(&mut |text, path| {
        files.push((path.as_string().unwrap_or_default().into(), text.as_string().map(Into::into)));
    });
    files
}

impl App {
    pub fn link_folder(&self) {
        let app = self.clone();
        let picking = self.host.folder().pick(&wanted(), IMPORT_FILES);
        // The app is not busy while the user chooses.
        spawn_local(async move {
            match JsFuture::from(picking).await.map(PickedFolder::unchecked_from_js) {
                Ok(picked) if picked.is_undefined() => {}
                Ok(picked) => app.import(picked.files(), Destination::LinkedFolder(picked.key())),
                Err(error) => app.dispatch(Action::warn(format!("Nothing was opened. {}.", describe(error)))),
            }
        });
    }

    /// Follows the folder of the workspace on show, in place of any other.
    fn follow_folder(&self) {
        if self.state().interruption.is_some() {
            self.dispatch(Action::SetInterruption(None));
        }
        let session = &self.state().session;
        let Some(folder) = &session.folder else { return self.host.folder().stop() };
        let app = self.clone();
        let id = session.id;
        let listener = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| {
            if app.state().session.id == id {
                app.dispatch(action_for(event.unchecked_ref()));
            }
        });
        self.host.folder().follow(folder.key, &wanted(), IMPORT_FILES, FILE_BYTES, &listener.into_js_value());
    }

    /// Writes every edited and new file. A conflict or a deletion needs a word of its own, so those are listed.
    pub fn save_to_folder(&self) {
        let mut has_question = false;
        for file in self.state().session.unsaved() {
            if file.is_here && !file.is_conflict {
                self.write_to_folder(&file.path);
            } else {
                has_question = true;
            }
        }
        if has_question {
            status::show_unsaved(self);
        }
    }

    /// Deletes the file if the workspace lacks it.
    fn write_to_folder(&self, path: &str) {
        let session = &self.state().session;
        let Some(folder) = &session.folder else { return };
        let text = session.workspace.files.get(path).map(|text| folder.text_to_write(path, text));
        self.host.folder().write(path, text.as_deref(), folder.on_disk.get(path).map(|old| &**old));
    }
}

fn action_for(event: &FolderEvent) -> Action {
    match &*event.kind() {
        "report" => Action::FollowDisk(DiskReport {
            written: listed(event.written()),
            changed: listed(event.changed()),
            is_whole: event.is_whole(),
        }),
        "locked" => Action::SetInterruption(Some(Interruption::NeedsPermission)),
        "failed" => Action::SetInterruption(Some(Interruption::Failed(event.reason()))),
        _ => Action::warn(format!("Not saved to the folder: {}. Your edits are still here.", event.reason())),
    }
}
