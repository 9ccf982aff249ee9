//! Which of the files that come in are a deployment's logs, and where a zip keeps those.

use crate::deployment::is_log;
use crate::project::{FileKind, is_project_file};
use crate::source::{FileMap, Text};

pub(super) const ZIP_FOLDER: &str = "heatscope-logs/";

/// Puts logs among the files of a zip.
pub fn put(zipped: &mut FileMap, logs: &FileMap) {
    for (name, text) in logs {
        let mut path = format!("{ZIP_FOLDER}{}", name.replace(['/', '\\', ':'], "_"));
        while zipped.contains_key(&*path) {
            path.push('_');
        }
        zipped.insert(path.into(), text.clone());
    }
}

/// Takes the logs out of what was picked or dropped. A folder or a zip that has templates too keeps them, since they
/// may be of any run, and a template may read them. Only those that [`put`] put there are taken.
pub fn take(files: &mut FileMap, are_loose: bool) -> FileMap {
    let takes_any = are_loose || !has_templates(files);
    let mut logs = FileMap::new();
    files.retain(|path, text| {
        let name = path.strip_prefix(ZIP_FOLDER);
        let is_taken = (takes_any || name.is_some()) && is_log(text);
        if is_taken {
            logs.insert(name.map_or(path.clone(), Text::from), text.clone());
        }
        !is_taken
    });
    logs
}

/// Whether any is a template, or goes with one.
pub fn has_templates(files: &FileMap) -> bool {
    let is_ours = |path: &str, text: &str| is_project_file(path) || FileKind::of(path, text) != FileKind::Other;
    files.iter().any(|(path, text)| is_ours(path, text) && !is_log(text))
}

/// Copies of the logs that [`take`] has left among the files.
pub fn among(files: &FileMap) -> FileMap {
    let mut logs = files.clone();
    logs.retain(|_, text| is_log(text));
    logs
}
