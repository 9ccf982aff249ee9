//! Which file of one version stands for which file of another.

use std::rc::Rc;

use crate::project::FileKind;
use crate::service::workspace::Workspace;
use crate::service::workspace::likeness::is_version_of;
use crate::source::{FileMap, HashSet, Text, file_name, resolve_path};

/// The path among `others` of the file at `path` in `own`: the same one, or the one that it was renamed to.
pub fn counterpart(path: &str, own: &FileMap, others: &FileMap) -> Option<Text> {
    if others.contains_key(path) {
        return Some(path.into());
    }
    let unpaired = others.iter().filter(|(other, _)| !own.contains_key(*other));
    closest(path, own.get(path)?, unpaired.collect())
}

/// Of the files with the same name, or else of those that the text is a version of, the one that is most like it.
fn closest(path: &str, text: &str, mut files: Vec<(&Text, &Text)>) -> Option<Text> {
    let is_namesake = |other: &str| file_name(other) == file_name(path);
    if files.iter().any(|(other, _)| is_namesake(other)) {
        files.retain(|(other, _)| is_namesake(other));
    } else {
        files.retain(|(_, other)| is_version_of(other, text) && is_version_of(text, other));
    }
    let lines: HashSet<&str> = text.lines().collect();
    let differing_lines = |other: &str| lines.symmetric_difference(&other.lines().collect()).count();
    files.into_iter().min_by_key(|(_, other)| differing_lines(other)).map(|(other, _)| other.clone())
}

impl Workspace {
    /// The file that one from outside is another version of. For a template like none of them, that is the root.
    pub fn file_like(&self, name: &str, text: &str) -> Text {
        if let Some(path) = closest(name, text, self.files.iter().collect()) {
            return path;
        }
        match self.request.environments.last() {
            Some(last) if FileKind::of(name, text) == FileKind::Environment => last.as_str().into(),
            _ => self.request.root.as_str().into(),
        }
    }

    /// With another version of the file at `path`. A root takes the new name, since no other file refers to it.
    #[must_use]
    pub fn with_file_replaced(&self, path: &Text, name: &str, text: Text) -> Self {
        let mut version = self.clone();
        let files = Rc::make_mut(&mut version.files);
        if **path != self.request.root {
            files.insert(path.clone(), text);
            return version;
        }
        version.name = file_name(name).into();
        // Only its name gets a Jinja source rendered.
        if !path.ends_with(".j2.yaml") || name.ends_with(".j2.yaml") {
            files.remove(path);
            version.request.root = resolve_path(path, file_name(name));
        }
        files.insert(version.request.root.as_str().into(), text);
        version
    }

    /// The same stack, values and environments in another version of all the files. `None` if they lack the root.
    pub fn with_files(&self, name: &str, files: &FileMap) -> Option<Self> {
        let renamed = |path: &String| counterpart(path, &self.files, files).map(|path| path.to_string());
        let mut request = self.request.clone();
        request.root = renamed(&self.request.root)?;
        request.environments = self.request.environments.iter().filter_map(renamed).collect();
        Some(Self { name: name.into(), files: Rc::new(files.clone()), request, logs: self.logs.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::file_map;

    const ROOT: &str = "resources:\n  db:\n    type: tiers/db.yaml\n  net:\n    type: OS::Neutron::Net\n";
    const DATABASE: &str =
        "resources:\n  primary:\n    type: OS::Nova::Server\n    properties:\n      name: db\n      flavor: small\n";
    const ENVIRONMENT: &str = "parameter_defaults:\n  image: debian\n";

    fn shop() -> Workspace {
        let files = [
            ("heat/site.yaml", ROOT),
            ("heat/tiers/db.yaml", DATABASE),
            ("heat/legacy/db.yaml", "resources: {}"),
            ("base.yaml", ENVIRONMENT),
        ];
        Workspace::suggested("shop", file_map(&files))
    }

    #[test]
    fn one_file_is_a_version_of_its_namesake_or_of_the_file_that_it_is_like() {
        let edited = DATABASE.replace("small", "large");
        for (name, text, like) in [
            ("db.yaml", &*edited, "heat/tiers/db.yaml"),
            ("db (1).yaml", &edited, "heat/tiers/db.yaml"),
            ("site.yaml", &edited, "heat/site.yaml"),
            ("other.yaml", "resources:\n  a: {}\n  b: {}", "heat/site.yaml"),
            ("test.yaml", "parameters:\n  size: 1", "base.yaml"),
        ] {
            assert_eq!(&*shop().file_like(name, text), like, "{name}");
        }
    }

    #[test]
    fn another_root_goes_by_its_own_name_beside_the_files_that_it_needs() {
        let version = shop().with_file_replaced(&"heat/site.yaml".into(), "site-2.yaml", "resources: {}".into());
        assert_eq!([&*version.name, &version.request.root], ["site-2.yaml", "heat/site-2.yaml"]);
        assert!(!version.files.contains_key("heat/site.yaml"));

        let version = shop().with_file_replaced(&"heat/tiers/db.yaml".into(), "db (1).yaml", "resources: {}".into());
        assert_eq!((&*version.name, &*version.files["heat/tiers/db.yaml"]), ("shop", "resources: {}"));
    }

    #[test]
    fn another_folder_keeps_the_choices_through_renamed_files() {
        let renamed = file_map(&[("heat/main.yaml", ROOT), ("common.yaml", ENVIRONMENT), ("test.yaml", "parameters:")]);
        let request = shop().with_files("old", &renamed).unwrap().request;
        assert_eq!((&*request.root, &request.environments[..]), ("heat/main.yaml", &["common.yaml".to_owned()][..]));
        assert_eq!(shop().with_files("other", &file_map(&[("a.yaml", "resources: {}")])), None);
    }
}
