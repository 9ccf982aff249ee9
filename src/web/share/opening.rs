//! Opens the link or the address that an app is configured with.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;

use super::address::{Site, is_web_page, raw};
use crate::analysis::Request;
use crate::limits::{FETCHED_FILES, FILE_BYTES, IMPORT_BYTES};
use crate::share::{Snapshot, link};
use crate::web::app::App;
use crate::web::browser::describe;
use crate::web::engine::project::GetMissingFiles;
use crate::web::state::{Action, Session};
use crate::web::workspace::{FileMap, file_name};

impl App {
    /// Returns whether there was anything to open.
    pub(in crate::web) async fn open_source(&self) -> Result<bool, String> {
        let config = &self.config;
        let (snapshot, site) = match (&config.link, &config.src) {
            (Some(code), _) => (link::decode(code).map_err(|refusal| refusal.to_string())?, None),
            (None, None) if config.environment_urls.is_empty() => return Ok(false),
            _ => self.fetch_named_files().await.map(|(snapshot, site)| (snapshot, Some(site)))?,
        };
        let (mut session, selection) = Session::shared(snapshot);
        config.adjust(&mut session);
        self.dispatch(Action::Resume(Rc::new(session)));
        self.dispatch(Action::Select(selection));
        if let Some(site) = site {
            self.fetch_references(&site).await;
        }
        Ok(true)
    }

    async fn fetch_named_files(&self) -> Result<(Snapshot, Site), String> {
        let config = &self.config;
        let template = config.src.as_deref().map(raw);
        let environments = Vec::from_iter(config.environment_urls.iter().map(|url| raw(url)));
        let site = Site::of(template.as_ref().or(environments.first()).map_or("", String::as_str));
        let mut files: FileMap =
            config.files.iter().map(|(path, text)| (path.as_str().into(), text.as_str().into())).collect();
        for url in template.iter().chain(&environments) {
            let text = self.fetch_text(self.start_fetch(url)).await;
            files.insert(
                site.path(url).into(),
                text.map_err(|reason| format!("Could not open `{url}`: {reason}."))?.into(),
            );
        }
        let root = template.map(|url| site.path(&url)).or(config.root.clone()).unwrap_or_default();
        let environments = environments
            .iter()
            .map(|url| site.path(url))
            .chain(config.environments.clone().unwrap_or_default())
            .collect();
        let request = Request { root, environments, ..Request::default() };
        Ok((Snapshot { name: file_name(&request.root).into(), files, request, ..Snapshot::default() }, site))
    }

    /// Adds the nested templates and included files that are on the same site. One that fails stays a placeholder.
    async fn fetch_references(&self, site: &Site) {
        let (mut tried, mut bytes) = (Vec::new(), 0);
        while bytes <= IMPORT_BYTES {
            let missing = self.ask(GetMissingFiles).await.into_iter().flatten().filter(|path| !tried.contains(path));
            let wanted = missing.filter_map(|path| Some((site.url(&path)?, path))).take(FETCHED_FILES - tried.len());
            let fetches = Vec::from_iter(wanted.map(|(url, path)| (self.start_fetch(&url), path)));
            if fetches.is_empty() {
                return;
            }
            let mut session = self.state().session.clone();
            for (fetch, path) in fetches {
                tried.push(path.clone());
                if let Ok(text) = self.fetch_text(fetch).await {
                    bytes += text.len();
                    let files = Rc::make_mut(&mut session.workspace.files);
                    files.extend((bytes <= IMPORT_BYTES).then(|| (path, text.into())));
                }
            }
            self.dispatch(Action::Resume(Rc::new(session)));
        }
    }

    fn start_fetch(&self, url: &str) -> JsFuture {
        self.host.fetch_file(url, FILE_BYTES).into()
    }

    async fn fetch_text(&self, fetch: JsFuture) -> Result<String, String> {
        let bytes = Uint8Array::new(&fetch.await.map_err(describe)?).to_vec();
        let text = String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
        if is_web_page(&text) { Err("it is a web page. Give the address of the raw file".into()) } else { Ok(text) }
    }
}
