//! A CDK's `cdk.out` folder in place of a template.

use std::path::{Path, PathBuf};

use super::boundary::{Allowed, Boundary};
use super::{folder, output, terminal};
use crate::paste;
use crate::project::cdk::{MANIFEST, MARKER, TEMPLATE_ENDING};

/// Whether a folder is an assembly. Other programs have a `manifest.json` too.
pub fn is_assembly(path: &Path) -> bool {
    let is_template = |entry: std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name == MARKER || name.ends_with(TEMPLATE_ENDING)
    };
    path.join(MANIFEST).is_file() && path.read_dir().is_ok_and(|entries| entries.flatten().any(is_template))
}

/// The templates that an argument stands for: all the stacks of an assembly, or else itself.
pub fn all_templates(named: &Path, allowed: &Allowed) -> Result<Vec<PathBuf>, String> {
    if !is_assembly(named) {
        return Ok(vec![named.to_owned()]);
    }
    folder::templates(named, &Boundary::around(&[named], allowed)?)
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
