//! The templates and environments in a folder.

use std::path::{Path, PathBuf};

use super::boundary::Boundary;
use super::input::with_slashes;
use super::{assembly, output, terminal};
use crate::service::workspace::import;
use crate::source::FileMap;
use crate::{limits, project};

/// The YAML and JSON files, by their paths inside the folder.
pub fn document_names(folder: &Path) -> Result<Vec<String>, String> {
    let mut names = Vec::new();
    let mut pending = vec![PathBuf::new()];
    while names.len() < limits::IMPORT_FILES
        && let Some(inner) = pending.pop()
    {
        let place = folder.join(&inner);
        let entries = place.read_dir().map_err(|error| format!("cannot read {}: {error}", place.display()))?;
        for entry in entries.flatten() {
            let path = inner.join(entry.file_name());
            let name = with_slashes(&path);
            if !import::is_wanted(&name) {
                continue;
            }
            let is_document = project::has_yaml_ending(&name);
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(path);
            } else if is_document && entry.path().is_file() {
                names.push(name);
            }
        }
    }
    names.sort_unstable();
    Ok(names)
}

/// The root that the page would choose for this folder.
pub fn suggest_root(folder: &Path, boundary: &Boundary) -> Result<PathBuf, String> {
    let root = if assembly::is_assembly(folder) {
        assembly::stacks(folder, boundary)?.remove(0)
    } else {
        root_among_documents(folder, boundary)?
    };
    output::tell(&terminal::printable(&format!("Comparing {root}; --root chooses another template.")));
    Ok(root.into())
}

fn root_among_documents(folder: &Path, boundary: &Boundary) -> Result<String, String> {
    let mut files = FileMap::new();
    for name in document_names(folder)? {
        let path = folder.join(&name);
        // A file that cannot be read may be the root, and the one that changed.
        let text = boundary.read(&path).map_err(|failure| {
            format!("cannot choose the root, so name it with --root: {}", failure.describe(&path.to_string_lossy()))
        })?;
        files.insert(name.into(), text.into());
    }
    project::suggest_root(&files).ok_or_else(|| format!("there is no template in {}", folder.display()))
}
