//! Which files are templates and environments, and which files each of them names.

use super::{Found, Standing};
use crate::jinja::{self, DATA_FILES};
use crate::project::{self, Deployment, FileKind, has_yaml_ending};
use crate::secrets;
use crate::source::{FileMap, HashMap, HashSet, Text, file_name, resolve_path};

pub(super) struct Links<'a> {
    pub files: &'a FileMap,
    pub templates: Vec<&'a str>,
    pub environments: Vec<&'a str>,
    /// A rendered file goes by its source's path too.
    named: HashMap<&'a str, Vec<Text>>,
}

/// Empty, or ending in `/`.
pub(super) fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// Whether a source renders to a file for each role or network, so that no other file names it.
fn is_repeated(path: &str) -> bool {
    path.ends_with(".role.j2.yaml") || path.ends_with(".network.j2.yaml")
}

impl<'a> Links<'a> {
    pub fn of(files: &'a FileMap) -> Self {
        let mut links = Self { files, templates: Vec::new(), environments: Vec::new(), named: HashMap::default() };
        let mut pending = Vec::new();
        for (path, text) in files.iter().filter(|(path, _)| super::is_document(path)) {
            match FileKind::among_strangers(path, text) {
                FileKind::Template => links.templates.push(path),
                FileKind::Environment => links.environments.push(path),
                FileKind::Other => continue,
            }
            pending.push(&**path);
        }
        // What a template names may be too broken to look like one.
        while let Some(path) = pending.pop() {
            if !links.named.contains_key(path) {
                let named = links.paths_in(path);
                pending.extend(named.iter().filter_map(|path| links.file_for(path)));
                links.named.insert(path, named);
            }
        }
        links
    }

    fn paths_in(&self, path: &str) -> Vec<Text> {
        let text = &self.files[path];
        let mut paths = if jinja::is_source(path) || path.ends_with(".j2") {
            self.paths_in_jinja(path)
        } else {
            secrets::named_paths(path, text)
        };
        let sources =
            Vec::from_iter(paths.iter().filter_map(|path| self.file_for(path)).filter(|path| jinja::is_source(path)));
        paths.extend(sources.into_iter().map(Text::from));
        paths.retain(|named| **named != *path);
        paths
    }

    /// Line by line, as a source is not YAML yet.
    fn paths_in_jinja(&self, path: &str) -> Vec<Text> {
        let text = &self.files[path];
        let mut paths = Vec::new();
        for (key, value) in project::entries(text) {
            if key == "get_file" || (has_yaml_ending(value) && (key == "type" || key.contains("::"))) {
                paths.push(resolve_path(path, value).into());
            }
        }
        let top = self.jinja_top(path);
        for tag in text.split("{%").skip(1) {
            let tag = tag.trim_start_matches(['-', '+', ' ']);
            if ["include", "import", "from", "extends"].iter().any(|word| tag.starts_with(word))
                && let Some(name) = tag.split(['"', '\'']).nth(1)
            {
                paths.extend([path, top].map(|holder| resolve_path(holder, name).into()));
            }
        }
        paths
    }

    /// The nearest folder that holds the roles, or else the source's own.
    fn jinja_top<'p>(&self, source: &'p str) -> &'p str {
        let mut folders = source.rmatch_indices('/').map(|(at, _)| &source[..=at]).chain([""]);
        folders.find(|folder| self.files.contains_key(&*[folder, DATA_FILES[0]].concat())).unwrap_or(folder(source))
    }

    /// The file at a path, or the Jinja source that renders to it.
    pub fn file_for(&self, path: &str) -> Option<&'a str> {
        let source = || self.files.get_key_value(&*[path.strip_suffix(".yaml")?, ".j2.yaml"].concat());
        self.files.get_key_value(path).or_else(source).map(|(path, _)| &**path)
    }

    fn named_by(&self, path: &str) -> &[Text] {
        self.named.get(path).map_or(&[], Vec::as_slice)
    }

    /// The templates that no template and no environment names.
    pub fn roots(&self) -> Vec<&'a str> {
        let held: HashSet<&str> = self.named.values().flatten().map(|path| &**path).collect();
        self.templates.iter().copied().filter(|path| !held.contains(path) && !is_repeated(path)).collect()
    }

    /// The templates, with those that no other template names first.
    pub fn parents_first(&self) -> Vec<&'a str> {
        let held: HashSet<&str> =
            self.templates.iter().flat_map(|path| self.named_by(path)).map(|path| &**path).collect();
        let (children, parents): (Vec<&str>, Vec<&str>) = self.templates.iter().partition(|path| held.contains(**path));
        [parents, children].concat()
    }

    /// Adds these paths and all that they lead to.
    pub fn reach(&self, mut pending: Vec<Text>, reached: &mut HashSet<Text>) {
        while let Some(path) = pending.pop() {
            if reached.insert(path.clone()) {
                pending.extend(self.named_by(&path).iter().cloned());
            }
        }
    }

    pub fn found(&self, deployment: Deployment, standing: Standing) -> Found {
        let mut files = HashSet::default();
        let own = deployment.paths().flat_map(|path| [path.as_str()].into_iter().chain(self.file_for(path)));
        self.reach(own.map(Text::from).collect(), &mut files);
        let tops = files.iter().filter(|path| jinja::is_source(path)).map(|source| self.jinja_top(source).to_owned());
        for top in HashSet::from_iter(tops) {
            let mut shared = Vec::from_iter(DATA_FILES.map(|name| Text::from([&top, name].concat())));
            if standing != Standing::Part {
                let repeated = self.templates.iter().filter(|path| path.starts_with(&top) && is_repeated(path));
                shared.extend(repeated.map(|path| Text::from(*path)));
            }
            self.reach(shared, &mut files);
        }
        Found { deployment, standing, files }
    }
}
