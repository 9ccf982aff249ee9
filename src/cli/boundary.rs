//! The folders that may be read. A template may be a stranger's, and what it reads ends up in reports and comments.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::input::{is_stream, read_file};
use crate::analysis::ReadFailure;

#[derive(clap::Args, Clone, Default)]
pub struct Allowed {
    /// Let templates read files in this folder, outside the project (repeatable)
    #[arg(long = "allow-read", value_name = "DIR")]
    folders: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Boundary {
    /// With symbolic links resolved.
    folders: Vec<PathBuf>,
}

impl Boundary {
    /// The project of each template or folder that the user named, and the folders that the user allows.
    pub fn around(named: &[impl AsRef<Path>], allowed: &Allowed) -> Result<Self, String> {
        let mut folders = Vec::new();
        for folder in &allowed.folders {
            match folder.canonicalize() {
                Ok(real) => folders.push(real),
                Err(error) => return Err(format!("cannot use --allow-read {}: {error}", folder.display())),
            }
        }
        for path in named {
            for folder in project_of(path.as_ref()) {
                folders.extend(folder.canonicalize());
            }
        }
        folders.sort_unstable();
        folders.dedup();
        Ok(Self { folders })
    }

    /// The same, where a folder is not a version of its own but a part of its git work tree.
    pub fn around_projects(named: &[impl AsRef<Path>], allowed: &Allowed) -> Result<Self, String> {
        let mut boundary = Self::around(named, allowed)?;
        let folders = named.iter().map(AsRef::as_ref).filter(|path| path.is_dir());
        boundary.folders.extend(folders.filter_map(|folder| work_tree(folder)?.canonicalize().ok()));
        Ok(boundary)
    }

    /// Whether a path lies inside, whether or not it exists.
    pub fn holds(&self, path: &Path) -> bool {
        let nearest = absolute(path).ancestors().find_map(|folder| folder.canonicalize().ok());
        nearest.is_some_and(|real| self.contains(&real))
    }

    /// Reads a file that a template, an environment or a diff names.
    pub fn read(&self, path: &Path) -> Result<String, ReadFailure> {
        let real = match path.canonicalize() {
            Ok(real) => real,
            Err(error) => return Err(self.explain_unreachable(path, &error)),
        };
        if let Some(refusal) = self.refusal(&real) {
            return Err(ReadFailure { exists: !real.is_dir(), ..refusal });
        }
        if real.is_dir() {
            return Err(ReadFailure { reason: "is a folder, not a file".into(), ..ReadFailure::absent() });
        }
        if !real.is_file() {
            return Err(unreadable("it is not an ordinary file"));
        }
        read_file(&real).map_err(|reason| unreadable(&reason))
    }

    /// The user may name a file anywhere. But one in the project may be a link that someone else put there.
    pub fn check_named(&self, path: &Path) -> Result<(), String> {
        let Ok(real) = path.canonicalize() else { return Ok(()) };
        let written = absolute(path);
        let mut folders_above = written.ancestors().skip(1).flat_map(Path::canonicalize);
        if is_stream(path) || !folders_above.any(|folder| self.contains(&folder)) {
            return Ok(());
        }
        match self.refusal(&real) {
            Some(refusal) => Err(refusal.describe(&path.to_string_lossy())),
            None => Ok(()),
        }
    }

    fn contains(&self, real: &Path) -> bool {
        self.folders.iter().any(|folder| real.starts_with(folder))
    }

    fn refusal(&self, real: &Path) -> Option<ReadFailure> {
        if real.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
            return Some(ReadFailure {
                exists: true,
                reason: "leads into `.git`, which is never read".into(),
                hint: "Git keeps credentials there. Move the file out of it.".into(),
            });
        }
        if self.contains(real) {
            return None;
        }
        Some(ReadFailure {
            exists: true,
            reason: "leads outside the project, so it is not read".into(),
            hint: "If you trust the template, allow the file's folder with `--allow-read DIR`.".into(),
        })
    }

    /// Outside the project the words are the same whether or not the file exists, so that a template cannot ask.
    fn explain_unreachable(&self, path: &Path, error: &std::io::Error) -> ReadFailure {
        let nearest = absolute(path).ancestors().find_map(|folder| folder.canonicalize().ok());
        if let Some(refusal) = nearest.and_then(|folder| self.refusal(&folder)) {
            return ReadFailure { exists: false, ..refusal };
        }
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
                ReadFailure::absent()
            }
            _ => unreadable(&error.to_string()),
        }
    }
}

pub fn unreadable(reason: &str) -> ReadFailure {
    ReadFailure {
        exists: true,
        reason: format!("cannot be read: {reason}"),
        hint: "Nothing in it is checked or compared until it can be read.".into(),
    }
}

/// The folder itself; for a template, its git work tree, or else its folder and the current one.
fn project_of(named: &Path) -> Vec<PathBuf> {
    if named.is_dir() {
        return vec![named.to_owned()];
    }
    let current = absolute(Path::new("."));
    let home = match absolute(named).parent() {
        Some(folder) if !is_stream(named) => folder.to_owned(),
        _ => current.clone(),
    };
    match work_tree(&home) {
        Some(top) => vec![top],
        None => vec![current, home],
    }
}

pub fn work_tree(path: &Path) -> Option<PathBuf> {
    absolute(path).ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}

/// The shortest way from the current folder to an absolute path. Empty for the current folder itself.
pub fn relative(path: &Path) -> PathBuf {
    let mut up = PathBuf::new();
    for folder in absolute(Path::new(".")).ancestors() {
        if let Ok(down) = path.strip_prefix(folder) {
            return up.components().chain(down.components()).collect();
        }
        up.push("..");
    }
    path.to_owned()
}

/// From the root and without `..`, but with symbolic links as they are written.
pub fn absolute(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        if part == Component::ParentDir {
            whole.pop();
        } else {
            whole.push(part);
        }
    }
    whole
}
