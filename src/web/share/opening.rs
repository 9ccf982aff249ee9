//! Opens the link or the address that an app is configured with.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;

use super::address::{Site, is_web_page, raw};
use crate::analysis::{Analyzer, Request};
use crate::limits::{FETCHED_FILES, FILE_BYTES};
use crate::share::{Snapshot, link};
use crate::web::app::App;
use crate::web::browser::describe;
use crate::web::state::{Action, Session};
use crate::web::workspace::import::MOST_BYTES;
use crate::web::workspace::{FileMap, file_name};

impl App {
    /// Returns whether there was anything to open.
    pub(in crate::web) async fn open_source(&self) -> Result<bool, String> {
        let config = &self.config;
        let snapshot = match (&config.link, &config.src) {
            (Some(code), _) => link::decode(code).map_err(|refusal| refusal.to_string())?,
            (None, None) if config.environment_urls.is_empty() => return Ok(false),
            _ => self.fetch_project().await?,
        };
        let (mut session, selection) = Session::shared(snapshot);
        config.adjust(&mut session);
        self.dispatch(Action::Resume(Rc::new(session)));
        self.dispatch(Action::Select(selection));
        Ok(true)
    }

    async fn fetch_project(&self) -> Result<Snapshot, String> {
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
        let request = Request { root, environments, values: config.values.clone(), ..Request::default() };
        self.fetch_references(&site, &request, &mut files).await;
        Ok(Snapshot { name: file_name(&request.root).into(), files, request, ..Snapshot::default() })
    }

    /// Adds the nested templates and included files that are on the same site. One that fails stays a placeholder.
    async fn fetch_references(&self, site: &Site, request: &Request, files: &mut FileMap) {
        let (mut analyzer, mut tried, mut bytes) = (Analyzer::default(), Vec::new(), 0);
        loop {
            files.iter().for_each(|(path, text)| _ = analyzer.files.set(path, text));
            let missing = analyzer.analyze(request).missing_files.into_iter().filter(|path| !tried.contains(path));
            let wanted = missing.filter_map(|path| Some((site.url(&path)?, path))).take(FETCHED_FILES - tried.len());
            let fetches = Vec::from_iter(wanted.map(|(url, path)| (self.start_fetch(&url), path)));
            if fetches.is_empty() {
                return;
            }
            for (fetch, path) in fetches {
                tried.push(path.clone());
                let Ok(text) = self.fetch_text(fetch).await else { continue };
                bytes += text.len();
                if bytes > MOST_BYTES {
                    return;
                }
                files.insert(path, text.into());
            }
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
