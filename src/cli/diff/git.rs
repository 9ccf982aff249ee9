//! The user's `git` program. Nothing here writes to the work tree.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::limits;
use crate::source::{HashMap, Text, decode};

const SHALLOW_HINT: &str =
    "This is a shallow clone: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.";

pub struct Git {
    /// The work tree's top. All paths start from it.
    pub top: PathBuf,
}

pub struct Commit {
    pub id: String,
    pub label: String,
}

/// What `--git` names.
pub struct Range {
    pub old: Commit,
    /// `None` for the work tree.
    pub new: Option<Commit>,
}

#[derive(Default)]
pub struct ChangedFiles {
    /// A renamed file is here under both its paths.
    pub paths: Vec<String>,
    /// The new path by the old one.
    pub renames: HashMap<String, String>,
}

#[derive(Clone)]
pub enum Entry {
    /// With its object's id.
    File(String),
    Link(String),
    Submodule,
    /// It has changes that are not committed.
    OnDisk,
}

impl Git {
    /// The repository that holds the current folder.
    pub fn open() -> Result<Self, String> {
        let here = Self { top: ".".into() };
        let top = here.run(&["rev-parse", "--show-toplevel"]);
        let top = top.map_err(|reason| format!("--git needs a git work tree around the current folder: {reason}"))?;
        Ok(Self { top: top.trim_end_matches(['\r', '\n']).into() })
    }

    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let output = command(&self.top).args(arguments).stdin(Stdio::null()).output().map_err(cannot_run)?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        Err(format!("git says: {}", Vec::from_iter(said.split_whitespace()).join(" ")))
    }

    /// Reads it as `git diff` does.
    pub fn range(&self, written: &str) -> Result<Range, String> {
        let Some((old, new)) = written.split_once("..") else {
            return Ok(Range { old: self.commit(written)?, new: None });
        };
        let or_head = |name: &str| self.commit(if name.is_empty() { "HEAD" } else { name });
        let old = or_head(old)?;
        let Some(new) = new.strip_prefix('.') else { return Ok(Range { old, new: Some(or_head(new)?) }) };
        let new = or_head(new)?;
        let Ok(base) = self.run(&["merge-base", &old.id, &new.id]) else {
            let hint = if self.is_shallow() { SHALLOW_HINT } else { "With two dots, they are compared as they are." };
            return Err(format!("`{}` and `{}` have no commit in common here. {hint}", old.label, new.label));
        };
        let id = base.trim().to_owned();
        let label = if id == old.id { old.label } else { format!("{} (at {id:.10})", old.label) };
        Ok(Range { old: Commit { id, label }, new: Some(new) })
    }

    fn commit(&self, name: &str) -> Result<Commit, String> {
        match self.run(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]) {
            Ok(id) => Ok(Commit { id: id.trim().into(), label: name.into() }),
            Err(_) => {
                let hint = if self.is_shallow() { SHALLOW_HINT } else { "Check its spelling, or fetch it." };
                Err(format!("git knows no commit `{name}`. {hint}"))
            }
        }
    }

    fn is_shallow(&self) -> bool {
        self.run(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer.trim() == "true")
    }

    /// In the work tree, new files count unless git ignores them.
    pub fn changed_files(&self, range: &Range) -> Result<ChangedFiles, String> {
        let mut arguments = vec!["diff", "--name-status", "-z", "--find-renames", "--no-ext-diff", &range.old.id];
        arguments.extend(range.new.as_ref().map(|new| &*new.id));
        arguments.push("--");
        let listing = self.run(&arguments)?;
        let mut changed = ChangedFiles::default();
        let mut fields = listing.split_terminator('\0').map(String::from);
        while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
            if status.starts_with('R')
                && let Some(new_path) = fields.next()
            {
                changed.renames.insert(path.clone(), new_path.clone());
                changed.paths.push(new_path);
            }
            changed.paths.push(path);
        }
        if range.new.is_none() {
            let untracked = self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?;
            changed.paths.extend(untracked.split_terminator('\0').map(String::from));
        }
        changed.paths.sort_unstable();
        changed.paths.dedup();
        Ok(changed)
    }

    pub fn entries(&self, commit: &Commit) -> Result<HashMap<String, Entry>, String> {
        let mut entries = HashMap::default();
        for line in self.run(&["ls-tree", "-r", "-z", &commit.id])?.split_terminator('\0') {
            let Some((facts, path)) = line.split_once('\t') else { continue };
            let entry = match Vec::from_iter(facts.split(' '))[..] {
                ["120000", _, id] => Entry::Link(id.into()),
                [_, "blob", id] => Entry::File(id.into()),
                _ => Entry::Submodule,
            };
            entries.insert(path.to_owned(), entry);
        }
        Ok(entries)
    }

    pub fn objects(&self) -> Result<Objects, String> {
        let mut batch = command(&self.top);
        batch.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = batch.spawn().map_err(cannot_run)?;
        let answers = BufReader::new(process.stdout.take().ok_or("cannot read from git")?);
        Ok(Objects { process, answers, texts: HashMap::default() })
    }
}

fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0");
    command
}

fn cannot_run(error: io::Error) -> String {
    format!("cannot run `git`, which must be on the PATH: {error}")
}

/// One process gives every file of both versions. What they share is read once.
pub struct Objects {
    process: Child,
    answers: BufReader<std::process::ChildStdout>,
    texts: HashMap<String, Result<Text, String>>,
}

impl Objects {
    pub fn text(&mut self, id: &str) -> Result<Text, String> {
        if !self.texts.contains_key(id) {
            let text = match self.bytes(id) {
                Ok(bytes) => decode(&bytes).map(Text::from).map_err(|reason| format!("it {reason}")),
                Err(error) => Err(error.to_string()),
            };
            self.texts.insert(id.into(), text);
        }
        self.texts[id].clone()
    }

    fn bytes(&mut self, id: &str) -> io::Result<Vec<u8>> {
        let questions = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let Some(Ok(size)) = header.split_whitespace().nth(2).map(str::parse::<usize>) else {
            return Err(io::Error::other("git does not have its contents"));
        };
        // A line break follows the contents.
        if size > limits::FILE_BYTES {
            io::copy(&mut (&mut self.answers).take(size as u64 + 1), &mut io::sink())?;
            return Err(io::Error::other(format!("it is larger than {} MB", limits::FILE_BYTES >> 20)));
        }
        let mut bytes = vec![0; size + 1];
        self.answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
