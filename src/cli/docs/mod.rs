//! `heatscope docs`.

pub(super) mod markdown;
mod reference;
mod section;
mod uses;
mod wording;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::boundary::Boundary;
use super::input::Inputs;
use super::{Verdict, output, print, terminal};
use crate::export::code_span;
use crate::project::has_yaml_ending;
use crate::source::file_name;

#[derive(clap::Args)]
pub struct Docs {
    /// The template's path, a cdk.out folder, or - for standard input [default: the deployment's root]
    #[arg(default_value = ".", hide_default_value = true)]
    template: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    /// Keep a marked section of this Markdown file current; the first run adds the section at the end
    #[arg(long, value_name = "FILE")]
    into: Option<PathBuf>,
    /// Write nothing, and fail if the section is not current
    #[arg(long, requires = "into")]
    check: bool,
}

impl Docs {
    pub fn run(self) -> Verdict {
        let analysis = self.inputs.analyze(&self.inputs.template(Some(&self.template))?)?;
        let Some(root) = analysis.root.as_ref().filter(|root| !root.template.is_outline) else {
            output::tell(&terminal::problems(&analysis));
            output::tell("The template cannot be read, so nothing is written.");
            return Ok(false);
        };
        let reference = reference::write(&analysis, root);
        if analysis.has_errors() {
            output::tell("The template has errors, which `heatscope check` lists. Its reference may lack something.");
        }
        if let Some(path) = &self.into {
            return self.update(path, &reference);
        }
        print(format!("# {}\n\n{reference}", code_span(file_name(&root.template.file.path))).as_bytes())?;
        Ok(!analysis.has_errors())
    }

    /// Returns whether the file is current now.
    fn update(&self, path: &Path, reference: &str) -> Verdict {
        let name = path.display();
        if has_yaml_ending(&path.to_string_lossy()) || path == self.template || path == Path::new("-") {
            return Err(format!("--into needs a Markdown file, and {name} is not one"));
        }
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(format!("cannot use {name}: it is not an ordinary file"));
        }
        Boundary::around(&[&self.template], &self.inputs.allowed)?.check_named(path)?;
        let before = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => Vec::new(),
            Err(error) => return Err(format!("cannot read {name}: {error}")),
        };
        let after =
            section::with_content(&before, reference).map_err(|reason| format!("{name} is left as it is: {reason}"))?;
        if after == before {
            return Ok(true);
        }
        if self.check {
            let state = if path.exists() { "is out of date" } else { "does not exist" };
            output::say(&format!("{name} {state}. Run the same command without --check."));
            return Ok(false);
        }
        replace(path, &after).map_err(|error| format!("cannot write {name}: {error}"))?;
        output::say(&format!("Updated {name}."));
        Ok(true)
    }
}

/// In one step, so that a full disk or an interruption leaves the old text whole. A symbolic link stays one.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Ok(real) = path.canonicalize() else { return fs::write(path, bytes) };
    let permissions = real.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let draft = real.with_added_extension(format!("heatscope-{}", std::process::id()));
    let mut file = fs::File::create_new(&draft)?;
    let written = file.set_permissions(permissions).and_then(|()| file.write_all(bytes)).and_then(|()| file.sync_all());
    drop(file);
    let result = written.and_then(|()| fs::rename(&draft, &real));
    if result.is_err() {
        let _ = fs::remove_file(&draft);
    }
    result
}
