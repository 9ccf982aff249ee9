//! `heatscope lsp`.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use super::boundary::{Allowed, Boundary};
use super::{Verdict, folder};
use crate::analysis::ReadFailure;
use crate::lsp::{self, Disk};
use crate::project::PROJECT_FILE;

#[derive(clap::Args)]
pub struct Lsp {
    #[command(flatten)]
    allowed: Allowed,
    /// Some editors add this. There is no other way to connect.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Verdict {
        // A folder that cannot be used is told of now, and not with each project.
        Boundary::around(&[] as &[PathBuf], &self.allowed)?;
        let open = move |top: &Path| -> Result<Box<dyn Disk>, String> {
            // As for a template at the top: that brings in the git work tree.
            let boundary = Boundary::around(&[top, &top.join(PROJECT_FILE)], &self.allowed)?;
            Ok(Box::new(boundary))
        };
        Ok(lsp::serve(BufReader::new(io::stdin()), io::stdout(), Box::new(open)))
    }
}

impl Disk for Boundary {
    fn documents(&self, top: &Path) -> Vec<String> {
        folder::document_names(top).unwrap_or_default()
    }

    fn text(&self, path: &Path) -> Result<String, ReadFailure> {
        self.read(path)
    }
}
