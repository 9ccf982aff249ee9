//! Files in and out: picked, dropped, fetched and downloaded.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, Date, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DataTransfer, File};
use yew::Callback;

use super::arrival::Arrival;
use super::host::{Picked, describe};
use crate::limits::IMPORT_BYTES;
use crate::paste::named;
use crate::project::{FileKind, PROJECT_FILE};
use crate::service::pasted::IsStray;
use crate::service::project::{GetEffect, GetMissingFiles};
use crate::service::sharing::MakeOwnZip;
use crate::service::workspace::archive::{self, Archive};
use crate::service::workspace::import::{Import, Imported};
use crate::service::workspace::{Workspace, choices, logs};
use crate::source::{FileMap, Text, file_name, inserted};
use crate::web::app::App;
use crate::web::components::dialog::{Choice, picker};
use crate::web::components::widgets::counted;
use crate::web::files::placing::{Placed, place};
use crate::web::state::{Action, Notice, Progress, Session};

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    NewWorkspace,
    ThisWorkspace,
    /// A workspace that follows the folder which has this key.
    LinkedFolder(u32),
    /// One side of a comparison with this workspace.
    Version(crate::web::review::Side),
}

/// Files read at once. One at a time spends most of an import waiting.
const BATCH: usize = 32;
/// How long to work before letting the page paint.
const SLICE_MS: f64 = 30.0;

impl App {
    pub fn open_workspace(&self, workspace: Workspace, notice: String) {
        self.open_session(Session::new(workspace), notice);
    }

    /// The values that it comes with were in a file, so they are no secrets.
    pub fn open_session(&self, mut session: Session, notice: String) {
        session.view.view = self.state().session.view.view;
        session.public_names = Rc::new(inserted(session.workspace.request.values.keys().cloned()));
        self.dispatch(Action::Open(Rc::new(session), notice));
    }

    /// Keeps the user's work on show when one text that is clearly no template would take its place. Returns whether it
    /// did.
    pub(in crate::web) async fn refuse_stray(&self, given: &Workspace) -> bool {
        let path = &*given.request.root;
        let Some(text) = given.files.get(path) else { return false };
        let may_be_stray = given.files.len() == 1 && FileKind::of(path, text) == FileKind::Other;
        if !may_be_stray || !self.state().session.is_worth_keeping() {
            return false;
        }
        let Some(why) = self.ask(IsStray(text.clone())).await.flatten() else { return false };
        let session = Rc::new(Session { edited: true, ..Session::new(given.clone()) });
        let offer = Some(("Open it anyway", Action::Open(session, "Opened it as a new workspace.".into())));
        let text = format!("{why} Nothing was changed.");
        self.dispatch(Action::Notify(Rc::new(Notice { text, is_warning: true, offer })));
        true
    }

    pub fn pick_files(&self, folder: bool, destination: Destination) {
        let app = self.clone();
        let picking = self.host.pick_files(folder);
        spawn_local(async move {
            // The app is not busy while the user chooses.
            if JsFuture::from(picking.clone()).await.is_ok_and(|picked| picked.unchecked_into::<Array>().length() > 0) {
                app.import(picking, destination);
            }
        });
    }

    pub fn take_dropped_files(&self, transfer: &DataTransfer, destination: Destination) {
        self.import(self.host.dropped_files(transfer, &crate::web::folder::wanted()), destination);
    }

    pub fn import(&self, listing: Promise, destination: Destination) {
        let app = self.clone();
        self.spawn(async move {
            app.dispatch(Action::SetProgress(Some(Progress { done: 0, total: 0 })));
            match app.read_files(listing).await {
                Ok(imported) => app.take_in(imported, destination).await,
                Err(reason) => app.dispatch(Action::warn(format!("Nothing was opened. {reason}"))),
            }
            app.dispatch(Action::SetProgress(None));
        });
    }

    async fn read_files(&self, listing: Promise) -> Result<Imported, String> {
        let listed: Array = JsFuture::from(listing).await.map_err(describe)?.unchecked_into();
        let mut import = Import::default();
        let mut files = Vec::new();
        let mut zip_name = None;
        for picked in listed.iter().map(Picked::unchecked_from_js) {
            let path = picked.path();
            let file = picked.file();
            if path.to_ascii_lowercase().ends_with(".zip") && !path.contains('/') {
                self.read_zip(&file, &mut import).await?;
                zip_name = Some(path[..path.len() - ".zip".len()].to_owned());
            } else if import.admits(&path, file.size() as u64)? {
                files.push((path, file));
            }
        }
        let mut painted = Date::now();
        for (index, batch) in files.chunks(BATCH).enumerate() {
            let reads: Vec<_> = batch.iter().map(|(_, file)| JsFuture::from(file.array_buffer())).collect();
            for ((path, _), read) in batch.iter().zip(reads) {
                match read.await {
                    Ok(buffer) => import.add(path, &Uint8Array::new(&buffer).to_vec()),
                    Err(_) => import.skip(path, "could not be read"),
                }
            }
            self.show_progress(index * BATCH + batch.len(), files.len(), &mut painted).await;
        }
        let imported = import.finish()?;
        Ok(Imported { is_zip: zip_name.is_some(), folder: imported.folder.or(zip_name), ..imported })
    }

    async fn read_zip(&self, file: &File, import: &mut Import) -> Result<(), String> {
        if file.size() > IMPORT_BYTES as f64 {
            let most = IMPORT_BYTES >> 20;
            return Err(format!("The zip file is larger than {most} MB, the most that a workspace takes."));
        }
        let buffer = JsFuture::from(file.array_buffer()).await.map_err(describe)?;
        let archive = Archive::open(Uint8Array::new(&buffer).to_vec(), import)?;
        let mut painted = Date::now();
        for (index, entry) in archive.entries.iter().enumerate() {
            archive.read(entry, import);
            self.show_progress(index + 1, archive.entries.len(), &mut painted).await;
        }
        Ok(())
    }

    async fn show_progress(&self, done: usize, total: usize, painted: &mut f64) {
        if Date::now() - *painted > SLICE_MS {
            self.dispatch(Action::SetProgress(Some(Progress { done, total })));
            TimeoutFuture::new(0).await;
            *painted = Date::now();
        }
    }

    async fn take_in(&self, Imported { folder, mut files, skipped, is_zip }: Imported, destination: Destination) {
        let link = if let Destination::LinkedFolder(key) = destination { Some(key) } else { None };
        // A linked folder's files stay where they are.
        let request = if link.is_some() { None } else { choices::take(&mut files) };
        let mut logs = if link.is_some() { FileMap::new() } else { logs::take(&mut files, folder.is_none()) };
        // Such as the empty list of a stack without failures. They are no reason to leave the workspace.
        let has_strays = !logs.is_empty() && request.is_none() && !logs::has_templates(&files);
        let strays = if has_strays { Vec::from_iter(std::mem::take(&mut files).into_keys()) } else { Vec::new() };
        let other_logs = logs::among(&files);
        let what = match files.keys().next() {
            Some(path) if files.len() == 1 => format!("`{path}`"),
            _ => format!("{} files", files.len()),
        };
        // An environment is of no use alone, so it joins the template that is open.
        let only_environments = files.iter().all(|(path, text)| FileKind::of(path, text) == FileKind::Environment);
        let is_addition = only_environments || (files.len() == 1 && files.contains_key(PROJECT_FILE));
        if files.is_empty() {
            // There were only logs.
        } else if let Destination::Version(side) = destination {
            // The zip of one template stands for that template.
            if files.len() == 2 {
                files.remove(PROJECT_FILE);
            }
            self.take_version(folder, files, side).await;
        } else if link.is_some() || (destination == Destination::NewWorkspace && (request.is_some() || !is_addition)) {
            let mut workspace = Workspace::suggested(folder.as_deref().unwrap_or_default(), files);
            let is_kept_out = async || self.pair_with_diff(&workspace).await || self.refuse_stray(&workspace).await;
            if link.is_some() || !logs.is_empty() || !is_kept_out().await {
                workspace.logs = Rc::new(std::mem::take(&mut logs));
                let is_folder = folder.is_some() && !is_zip;
                self.open_arrival(Arrival { workspace, what, request, is_folder, link }).await;
            }
        } else {
            let missing = self.ask(GetMissingFiles::Needed).await.unwrap_or_default();
            let placed = place(files, folder.as_deref(), &self.state().session.workspace.files, &missing);
            match &placed.undecided[..] {
                [(path, namesakes)] if placed.files.len() == 1 => {
                    self.ask_where(path, placed.files[path].clone(), namesakes, only_environments);
                }
                _ => self.add_files(placed, only_environments),
            }
        }
        if !logs.is_empty() {
            self.dispatch(Action::AddLogs(logs));
        } else if !other_logs.is_empty() {
            let text = format!("Among the files: {} of a deployment.", counted(other_logs.len(), "log"));
            let offer = Some(("Show", Action::AddLogs(other_logs)));
            self.dispatch(Action::Notify(Rc::new(Notice { text, is_warning: false, offer })));
        }
        if !strays.is_empty() {
            self.dispatch(Action::warn(format!("Left out, as neither a log nor a template: {}.", named(&strays))));
        }
        if let Some(skipped) = skipped {
            self.dispatch(Action::warn(skipped));
        }
    }

    /// A lone environment is put to use.
    fn add_files(&self, placed: Placed, are_environments: bool) {
        let notice = placed.notice(&self.state().session.workspace.files);
        let apply = are_environments && placed.files.len() == 1;
        let first = placed.files.keys().next().cloned();
        self.dispatch(Action::Add { files: placed.files, apply, notice });
        if apply && let Some(environment) = first {
            self.tell_effect(environment);
        }
    }

    fn ask_where(&self, name: &Text, text: Text, namesakes: &[Text], is_environment: bool) {
        let mut choices = Vec::new();
        for path in namesakes {
            choices.push(Choice { label: path.to_string(), detail: "in place of this".into() });
        }
        choices.push(Choice { label: name.to_string(), detail: "as a new file".into() });
        let paths = Vec::from_iter(namesakes.iter().chain([name]).cloned());
        let app = self.clone();
        let pick = Callback::from(move |index: usize| {
            let files = inserted([(paths[index].clone(), text.clone())]);
            app.add_files(Placed { files, undecided: Vec::new() }, is_environment);
        });
        self.open_dialog(picker(&format!("Where does {name} go?"), choices, pick));
    }

    /// Says what an environment that has just been added changes.
    pub fn tell_effect(&self, environment: Text) {
        self.ask_then(GetEffect(environment), |app, effect| {
            if let Some(effect) = effect {
                app.dispatch(Action::inform(effect));
            }
        });
    }

    pub fn download_zip(&self) {
        let app = self.clone();
        let session = self.state().session.clone();
        self.spawn(async move { app.download_zip_of(&session).await });
    }

    async fn download_zip_of(&self, session: &Session) {
        let workspace = &session.workspace;
        let request = session.storable(&workspace.request);
        let stem = workspace.name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or("workspace");
        let folder = stem.replace(|character: char| !character.is_alphanumeric() && character != '_', "-");
        let files = workspace.files.clone();
        let query =
            MakeOwnZip { folder: folder.clone(), files, logs: workspace.logs.clone(), request: request.clone() };
        // The files must get out even if the worker has failed.
        let plain = || {
            let mut zipped = choices::beside(&workspace.files, &request);
            logs::put(&mut zipped, &workspace.logs);
            archive::write_uncompressed(&folder, &zipped).ok()
        };
        let Some(bytes) = self.ask(query).await.unwrap_or_else(plain) else {
            return self.dispatch(Action::warn("The zip file could not be written: a path may be too long."));
        };
        self.host.download(&format!("{folder}.zip"), "application/zip", &bytes);
        let hidden = Vec::from_iter(workspace.request.values.keys().filter(|name| !request.values.contains_key(*name)));
        if !hidden.is_empty() {
            self.dispatch(Action::inform(format!("The zip leaves out what is typed for {}.", named(&hidden))));
        }
        if let Some(old) = session.baseline.as_ref().filter(|old| !old.files.is_empty()) {
            let notice = format!("The zip leaves out {}. Swap the versions to download it.", old.label);
            self.dispatch(Action::inform(notice));
        }
    }

    pub fn download_text(&self, path: &str, text: &str) {
        self.host.download(file_name(path), "application/octet-stream", text.as_bytes());
    }
}
