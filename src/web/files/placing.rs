//! Where files that join a workspace go.

use crate::paste::named;
use crate::source::{FileMap, Text};

#[derive(Debug, Default)]
pub struct Placed {
    pub files: FileMap,
    /// Each file that has the name of several in the workspace, with those. It is in `files` under its own path.
    pub undecided: Vec<(Text, Vec<Text>)>,
}

/// Each goes over the one held or missing file that has its name, and otherwise in the folder that it came in.
pub fn place(files: FileMap, folder: Option<&str>, held: &FileMap, missing: &[Text]) -> Placed {
    let is_known = |path: &str| held.contains_key(path) || missing.iter().any(|gap| **gap == *path);
    let in_folder = |path: &Text| folder.map_or(path.clone(), |folder| format!("{folder}/{path}").into());
    // A newer copy of the workspace's own folder is not one more folder in it.
    let known_at_top = files.keys().filter(|path| is_known(path) && !is_known(&in_folder(path))).count();
    let is_own_folder = known_at_top * 2 > files.len();

    let mut placed = Placed::default();
    for (path, text) in &files {
        let mut path = if is_own_folder { path.clone() } else { in_folder(path) };
        if !is_known(&path) && !is_own_folder {
            let has_name = |other: &&Text| other.strip_suffix(&*path).is_some_and(|rest| rest.ends_with('/'));
            let mut namesakes = Vec::from_iter(held.keys().chain(missing).filter(has_name).cloned());
            namesakes.retain(|other| !files.contains_key(other) && !placed.files.contains_key(other));
            match &namesakes[..] {
                [] => {}
                [only] => path = only.clone(),
                _ => placed.undecided.push((path.clone(), namesakes)),
            }
        }
        placed.files.insert(path, text.clone());
    }
    placed
}

impl Placed {
    /// Says what was added and what was replaced.
    pub fn notice(&self, held: &FileMap) -> String {
        const MOST_NAMED: usize = 3;
        let (replaced, added): (Vec<&Text>, Vec<&Text>) = self.files.keys().partition(|path| held.contains_key(*path));
        let mut sentences = Vec::new();
        for (verb, paths) in [("Added", added), ("Replaced", replaced)] {
            match paths.len() {
                0 => {}
                1..=MOST_NAMED => sentences.push(format!("{verb} {}.", named(&paths))),
                count => sentences.push(format!("{verb} {count} files.")),
            }
        }
        for (path, namesakes) in self.undecided.iter().take(MOST_NAMED) {
            sentences.push(format!("`{path}` replaces nothing, since {} files have that name.", namesakes.len()));
        }
        sentences.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::file_map;

    fn notice(folder: Option<&str>, added: &[&str]) -> String {
        let held = file_map(&[("shop.yaml", ""), ("tiers/web.yaml", ""), ("a/db.yaml", "")]);
        let missing = ["tiers/cache.yaml", "b/db.yaml"].map(Text::from);
        place(added.iter().map(|path| ((*path).into(), "new".into())).collect(), folder, &held, &missing).notice(&held)
    }

    #[test]
    fn a_file_goes_to_its_one_namesake() {
        assert_eq!(notice(None, &["web.yaml"]), "Replaced `tiers/web.yaml`.");
        assert_eq!(notice(None, &["cache.yaml", "shop.yaml"]), "Added `tiers/cache.yaml`. Replaced `shop.yaml`.");
        assert_eq!(
            notice(None, &["db.yaml"]),
            "Added `db.yaml`. `db.yaml` replaces nothing, since 2 files have that name."
        );
    }

    #[test]
    fn a_folder_goes_inside_unless_it_is_the_workspace() {
        assert_eq!(notice(Some("tiers"), &["web.yaml"]), "Replaced `tiers/web.yaml`.");
        assert_eq!(notice(Some("other"), &["web.yaml"]), "Added `other/web.yaml`.");
        assert_eq!(notice(Some("v2"), &["shop.yaml", "tiers/web.yaml"]), "Replaced `shop.yaml` and `tiers/web.yaml`.");
    }
}
