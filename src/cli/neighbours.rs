//! The templates of other stacks. They are read only where the user names them, or their folder.

use std::path::{Path, PathBuf};

use super::boundary::{Allowed, Boundary};
use super::input::{self, Inputs, with_slashes};
use super::{assembly, folder};
use crate::analysis::{Analysis, Analyzer};
use crate::project::cdk::TEMPLATE_ENDING;
use crate::source::HashSet;
use crate::stacks::Joining;
use crate::stacks::neighbours::Signs;

/// The named files, and the templates in the named folders.
pub fn templates(named: &[PathBuf], allowed: &Allowed) -> Result<Vec<PathBuf>, String> {
    let boundary = Boundary::around(named, allowed)?;
    let mut templates = Vec::new();
    for path in named {
        boundary.check_named(path)?;
        if path.is_dir() {
            templates.extend(folder::templates(path, &boundary)?);
        } else {
            templates.push(path.clone());
        }
    }
    Ok(templates)
}

/// The same, for templates that get no analysis of their own to say that they cannot be read.
pub fn readable_templates(named: &[PathBuf], allowed: &Allowed) -> Result<Vec<PathBuf>, String> {
    for path in named.iter().filter(|path| !path.is_dir()) {
        input::read(path)?;
    }
    templates(named, allowed)
}

/// The other stacks of the cdk.out that holds a template, if one does.
pub fn of_assembly(template: &Path, allowed: &Allowed) -> Vec<PathBuf> {
    let folder = template.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    if !with_slashes(template).ends_with(TEMPLATE_ENDING) || !assembly::is_assembly(folder) {
        return Vec::new();
    }
    assembly::all_templates(folder, allowed).unwrap_or_default()
}

/// Gives the analyzer those of the templates that export or import. Each file is taken once, by the first of its
/// paths, and `roots` are left to be added under their own.
pub fn add(analyzer: &mut Analyzer, templates: &[PathBuf], roots: &[&Path]) {
    let mut seen: HashSet<PathBuf> = roots.iter().flat_map(|root| root.canonicalize()).collect();
    for path in templates {
        if path.canonicalize().is_ok_and(|real| !seen.insert(real)) {
            continue;
        }
        let name = input::workspace_name(path);
        // One that is missing may be rendered from Jinja. Its own analysis tells.
        let Ok(text) = input::read(path) else { continue };
        if analyzer.files.find(&name).is_none() && Signs::of(&name, &text).takes_part {
            analyzer.files.set(&name, &text);
        }
    }
}

/// All the named templates as stacks side by side. The root is the first that imports and can be read.
pub fn analyze_all(named: &[PathBuf], inputs: &Inputs) -> Result<Analysis, String> {
    let mut templates = [readable_templates(named, &inputs.allowed)?, inputs.neighbours()?].concat();
    if let [only] = &templates[..] {
        templates.extend(of_assembly(only, &inputs.allowed));
    }
    let mut unreadable = None;
    let is_synthesized = |path: &&PathBuf| signs(path).is_some_and(|signs| signs.is_synthesized);
    for root in importers(&templates).chain(templates.iter().filter(is_synthesized)) {
        let mut analyzer = input::analyzer(inputs.boundary(named)?);
        analyzer.joining = Joining::WithSharedValues;
        add(&mut analyzer, &templates, &[root]);
        let analysis = inputs.analyze_with(&mut analyzer, root)?;
        if analysis.root.is_none() {
            unreadable.get_or_insert(analysis);
            continue;
        }
        let members = &analysis.joins.members;
        let is_declared = |name: &str| {
            let mut templates = members.iter().map(|member| &member.stack().template);
            templates
                .any(|template| template.parameters.contains_key(name) || template.pseudo_parameter(name).is_some())
        };
        if let Some((name, _)) = inputs.parameters.iter().find(|(name, _)| !is_declared(name)) {
            return Err(format!("none of the stacks declares the parameter `{name}`"));
        }
        return Ok(analysis);
    }
    unreadable
        .ok_or_else(|| "name one template, or a --deployment, to draw; several are drawn together only if `Fn::ImportValue` joins them".into())
}

/// The templates that import. One that cannot be read is left for its own analysis to report.
pub fn importers(templates: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    templates.iter().filter(|path| signs(path).is_some_and(|signs| signs.imports))
}

fn signs(path: &Path) -> Option<Signs> {
    Some(Signs::of(&with_slashes(path), &input::read(path).ok()?))
}
