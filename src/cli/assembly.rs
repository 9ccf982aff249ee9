//! A CDK's `cdk.out` folder in place of a template.

use std::path::{Path, PathBuf};

use super::boundary::{Allowed, Boundary};
use super::{folder, output, terminal};
use crate::project::cdk::{MANIFEST, MARKER, TEMPLATE_ENDING, is_spare};
use crate::source::{FileMap, file_name};
use crate::{paste, project};

/// Whether a folder is an assembly. Other programs have a `manifest.json` too.
pub fn is_assembly(path: &Path) -> bool {
    let is_template = |entry: std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name == MARKER || name.ends_with(TEMPLATE_ENDING)
    };
    path.join(MANIFEST).is_file() && path.read_dir().is_ok_and(|entries| entries.flatten().any(is_template))
}

/// The paths in an assembly of its stacks' templates, with those of its stages. The page opens on the first.
pub fn stacks(assembly: &Path, boundary: &Boundary) -> Result<Vec<String>, String> {
    let mut files = FileMap::new();
    for name in folder::document_names(assembly)? {
        if name.ends_with(TEMPLATE_ENDING) || file_name(&name) == MANIFEST {
            let path = assembly.join(&name);
            let text = boundary.read(&path).map_err(|failure| failure.describe(&path.to_string_lossy()))?;
            files.insert(name.into(), text.into());
        }
    }
    let is_stack = |name: &String| name.ends_with(TEMPLATE_ENDING) && !is_spare(name, &files);
    let mut stacks = Vec::from_iter(files.keys().map(|name| name.to_string()).filter(is_stack));
    if stacks.is_empty() {
        return Err(format!("there is no stack in {}; `cdk synth` writes them", assembly.display()));
    }
    let root = project::suggest_root(&files);
    stacks.sort_by_key(|name| Some(name) != root.as_ref());
    Ok(stacks)
}

/// The templates that an argument stands for: all the stacks of an assembly, or else itself.
pub fn all_templates(named: &Path, allowed: &Allowed) -> Result<Vec<PathBuf>, String> {
    if !is_assembly(named) {
        return Ok(vec![named.to_owned()]);
    }
    let stacks = stacks(named, &Boundary::around(&[named], allowed)?)?;
    Ok(stacks.iter().map(|name| named.join(name)).collect())
}

/// For a command that takes one template. Says which of several stacks it is, and how to get the others.
pub fn one_template(named: &Path, allowed: &Allowed) -> Result<PathBuf, String> {
    let mut templates = all_templates(named, allowed)?;
    let chosen = templates.remove(0);
    if !templates.is_empty() {
        let others = Vec::from_iter(templates.iter().map(|path| path.display().to_string()));
        let note = format!(
            "note: this is `{}`. For another stack, name its template: {}",
            chosen.display(),
            paste::named(&others)
        );
        output::tell(&terminal::printable(&note));
    }
    Ok(chosen)
}
