//! Opens the link or the address that an app is configured with.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::address::{Site, jinja_source, raw};
use crate::analysis::Request;
use crate::jinja;
use crate::limits::{FETCHED_FILES, IMPORT_BYTES};
use crate::project::{PROJECT_FILE, is_project_file};
use crate::service::project::GetMissingFiles;
use crate::service::workspace::Workspace;
use crate::share::{Snapshot, link};
use crate::source::{FileMap, Text, file_name, inserted, resolve_path};
use crate::web::app::App;
use crate::web::browser::Fetcher;
use crate::web::components::widgets::counted;
use crate::web::state::{Action, PanelTab, Session};

impl App {
    /// Returns whether there was anything to open.
    pub(in crate::web) async fn open_source(&self) -> Result<bool, String> {
        let config = &self.config;
        if let Some(code) = &config.link {
            self.open_snapshot(link::decode(code).map_err(|refusal| refusal.to_string())?);
            return Ok(true);
        }
        let Some(first) = config.src.as_ref().or(config.environment_urls.first()) else {
            return self.open_deployment(None).await.map(|()| false);
        };
        let site = Site::of(&raw(first));
        let fetcher = self.host.create_fetcher();
        self.open_snapshot(self.fetch_named_files(&site, &fetcher).await?);
        self.open_deployment(Some((&site, &fetcher))).await?;
        if let Some(reason) = self.fetch_references(&site, &fetcher).await {
            let warning = format!("Some files were not fetched, so the picture may lack parts: {reason}.");
            self.dispatch(Action::warn(warning));
        }
        Ok(true)
    }

    /// As a new session, so that it is saved beside the recipient's own.
    fn open_snapshot(&self, Snapshot { name, files, request, view, selection, logs }: Snapshot) {
        let public_names = Rc::new(inserted(request.values.keys().cloned()));
        let workspace = Workspace { name, files: Rc::new(files), request, logs: Rc::new(logs) };
        let mut session = Session { view, public_names, ..Session::new(workspace) };
        self.config.adjust(&mut session);
        self.dispatch(Action::Resume(Rc::new(session)));
        self.dispatch(Action::Select(selection));
        if !self.state().session.workspace.logs.is_empty() {
            self.dispatch(Action::ShowPanel(PanelTab::Log));
        }
    }

    /// Turns to the configured deployment of a project file, or to its first. The configured environments come last.
    async fn open_deployment(&self, source: Option<(&Site, &Fetcher)>) -> Result<(), String> {
        let given = self.state().session.workspace.clone();
        let mut chosen = match self.choose_deployment(&given.files, self.config.deployment.clone()).await {
            Some(Ok(chosen)) => chosen,
            Some(Err(reason)) if self.config.deployment.is_some() || is_project_file(&given.request.root) => {
                return Err(reason);
            }
            _ => return Ok(()),
        };
        if let Some((site, fetcher)) = source {
            // The reader may switch to them, and nothing is fetched then.
            for other in chosen.others {
                if self.turn_to(other, source).await.is_ok() {
                    self.fetch_references(site, fetcher).await;
                }
            }
        }
        chosen.request.environments.extend(given.request.environments);
        self.base_values.replace(chosen.request.values.clone());
        self.turn_to(chosen.request, source).await
    }

    async fn turn_to(&self, request: Request, source: Option<(&Site, &Fetcher)>) -> Result<(), String> {
        let mut session = self.state().session.clone();
        let workspace = &mut session.workspace;
        for path in request.environments.iter().chain([&request.root]) {
            if !workspace.has_source_of(path)
                && let Some((site, fetcher)) = source
                && let Some(url) = site.url(path)
            {
                self.fetch_named_file(&url, site, fetcher, Rc::make_mut(&mut workspace.files)).await?;
            }
        }
        workspace.name = file_name(&request.root).into();
        session.active = request.root.as_str().into();
        session.tabs = vec![session.active.clone()];
        workspace.request = request;
        self.config.adjust(&mut session);
        self.dispatch(Action::Resume(Rc::new(session)));
        Ok(())
    }

    async fn fetch_named_files(&self, site: &Site, fetcher: &Fetcher) -> Result<Snapshot, String> {
        let config = &self.config;
        let mut files: FileMap =
            inserted(config.files.iter().map(|(path, text)| (path.as_str().into(), text.as_str().into())));
        let root = match &config.src {
            Some(url) => self.fetch_named_file(url, site, fetcher, &mut files).await?,
            None => config.root.clone().unwrap_or_default(),
        };
        if config.deployment.is_some()
            && !files.keys().any(|path| is_project_file(path))
            && let Some(url) = site.url(&resolve_path(&root, PROJECT_FILE))
        {
            self.fetch_named_file(&url, site, fetcher, &mut files).await?;
        }
        let mut environments = Vec::new();
        for url in &config.environment_urls {
            environments.push(self.fetch_named_file(url, site, fetcher, &mut files).await?);
        }
        environments.extend(config.environments.iter().flatten().cloned());
        let request = Request { root, environments, ..Request::default() };
        Ok(Snapshot { name: file_name(&request.root).into(), files, request, ..Snapshot::default() })
    }

    /// Adds the file or, if it exists only once rendered, its Jinja source. Returns the path of what it added.
    async fn fetch_named_file(
        &self,
        url: &str,
        site: &Site,
        fetcher: &Fetcher,
        files: &mut FileMap,
    ) -> Result<String, String> {
        let url = raw(url);
        let mut path = site.path(&url);
        self.host.show_fetching(&format!("Fetching {}…", file_name(&path)), fetcher);
        let mut fetched = fetcher.text(&url).await;
        if fetched.is_err()
            && fetcher.interruption().is_none()
            && let Some(source) = jinja_source(&url)
            && let Ok(text) = fetcher.text(&source).await
        {
            path = site.path(&source);
            fetched = Ok(text);
        }
        let text = fetched.map_err(|reason| format!("Could not open `{url}`: {reason}."))?;
        files.insert(path.as_str().into(), text.into());
        Ok(path)
    }

    /// Adds the files on the same site that the stack needs; one that is not there stays a placeholder. Returns why it
    /// gave up on any.
    async fn fetch_references(&self, site: &Site, fetcher: &Fetcher) -> Option<String> {
        let mut tried = BTreeSet::new();
        let mut bytes = 0;
        while !fetcher.is_cancelled() {
            let wanted = self.files_to_try(site, &tried).await;
            if wanted.is_empty() {
                break;
            }
            let room = FETCHED_FILES - tried.len();
            if room == 0 {
                return Some(format!("at most {FETCHED_FILES} are tried for one address"));
            }
            let fetches = Vec::from_iter(wanted.into_iter().take(room).map(|(path, url)| (path, fetcher.text(&url))));
            let mut session = self.state().session.clone();
            for (path, fetch) in fetches {
                let fetched = counted(session.workspace.files.len(), "file");
                self.host.show_fetching(&format!("Fetched {fetched}. Fetching {}…", file_name(&path)), fetcher);
                tried.insert(path.clone());
                let Ok(text) = fetch.await else { continue };
                bytes += text.len();
                if bytes <= IMPORT_BYTES {
                    Rc::make_mut(&mut session.workspace.files).insert(path, text.into());
                }
            }
            self.dispatch(Action::Resume(Rc::new(session)));
            if bytes > IMPORT_BYTES {
                return Some(format!("a workspace takes at most {} MB", IMPORT_BYTES >> 20));
            }
        }
        fetcher.interruption()
    }

    /// Paths with their addresses. A site cannot be listed, so what Jinja needs is tried wherever it may be.
    async fn files_to_try(&self, site: &Site, tried: &BTreeSet<Text>) -> BTreeMap<Text, String> {
        let has_jinja = self.state().session.workspace.files.keys().any(|path| jinja::is_source(path));
        let paths = if has_jinja {
            self.worker_caught_up().await;
            self.ask(GetMissingFiles::LookedFor).await
        } else {
            self.ask(GetMissingFiles::Needed).await
        };
        let untried = paths.into_iter().flatten().filter(|path| !tried.contains(path));
        inserted(untried.filter_map(|path| Some((path.clone(), site.url(&path)?))))
    }
}
