//! What is secret, decided once and from the text alone: the hidden parameters of every template in the workspace,
//! enabled or not, and whatever is written or passed to them.
//!
//! Two things follow from it. Before a file is read as a template or an environment, its secrets are sealed into
//! opaque values (`seal`). And source text leaves heatscope only with them blanked (`blank`).

mod blank;
mod copies;
mod declarations;
mod disguises;
mod moved;
mod overrides;
mod seal;
mod search;
mod source;
mod withheld;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

pub use self::blank::{Blanked, Omission, Reason};
use self::copies::{Copies, add_value};
use self::search::{Found, Search};
use self::source::{Purpose, Source};
pub use self::withheld::{Answers, SentProblem, Withheld};
use crate::sorting::Sorting;
use crate::source::{File, FileId, HashMap, HashSet, Text};
use crate::value::WITHHELD;

/// How much of a parameter's value is secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    Part,
    Whole,
}

/// Bytes of a file that hold a secret.
#[derive(Clone, Debug, PartialEq)]
struct Mark {
    range: Range<usize>,
    /// The parameter that it is for, if that is known.
    name: Text,
}

/// The values that the user gives outside of any file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Typed {
    pub values: BTreeMap<String, String>,
    /// Names that are secret whatever the text says.
    pub secret_names: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Secrets {
    sources: Vec<Rc<Source>>,
    source_of: HashMap<FileId, usize>,
    typed: Typed,
    /// A name that is secret in one template is secret in all, as `parameter_defaults` reaches them all.
    names: BTreeMap<Text, Secrecy>,
    /// In order, and not overlapping.
    marks: HashMap<FileId, Vec<Mark>>,
    copies: Rc<Copies>,
    declared: std::cell::OnceCell<HashSet<Text>>,
}

/// Keeps what it has read of each file until the file changes.
#[derive(Default)]
pub struct Finder {
    sources: HashMap<FileId, Rc<Source>>,
    root: String,
    environments: Vec<String>,
    last: Rc<Secrets>,
}

impl Finder {
    /// Asks for the root, the environments and every template that they lead to, enabled or not. Returns those found.
    pub fn reach(
        &mut self,
        root: &str,
        environments: &[String],
        fetch: &mut dyn FnMut(&str) -> Option<Rc<File>>,
    ) -> Vec<Rc<File>> {
        let normalised = |path: &str| crate::source::resolve_path("", path);
        self.root = normalised(root);
        self.environments = environments.iter().map(|path| normalised(path)).collect();
        let mut pending: Vec<Text> =
            self.environments.iter().chain([&self.root]).map(|path| path.as_str().into()).collect();
        let mut seen = HashSet::default();
        let mut reached = Vec::new();
        while let Some(path) = pending.pop() {
            if seen.insert(path.clone())
                && let Some(file) = fetch(&path)
            {
                pending.extend(self.source(&file).named_paths().iter().cloned());
                reached.push(file);
            }
        }
        reached
    }

    fn source(&mut self, file: &Rc<File>) -> Rc<Source> {
        let purpose = if self.environments.iter().any(|path| **path == *file.path) {
            Purpose::Environment
        } else if *self.root == *file.path {
            Purpose::Root
        } else {
            Purpose::Other
        };
        match self.sources.get(&file.id) {
            Some(kept) if Rc::ptr_eq(&kept.file, file) && kept.purpose == purpose => kept.clone(),
            _ => {
                let source = Rc::new(Source::new(file.clone(), purpose));
                self.sources.insert(file.id, source.clone());
                source
            }
        }
    }

    pub fn find<'a>(&mut self, files: impl Iterator<Item = &'a Rc<File>>, typed: &Typed) -> Rc<Secrets> {
        let mut sources: Vec<Rc<Source>> = files.map(|file| self.source(file)).collect();
        sources.order_by(|left, right| left.file.path.cmp(&right.file.path));
        sources.dedup_by_key(|source| source.file.id);
        if self.last.typed != *typed || !sources.iter().map(Rc::as_ptr).eq(self.last.sources.iter().map(Rc::as_ptr)) {
            let found = search(&sources, typed).finish(&typed.names());
            self.last = Rc::new(Secrets::new(sources, typed.clone(), found, &self.last.copies));
        }
        self.last.clone()
    }
}

/// The templates and included files that a text names, whether or not anything enables them.
pub(crate) fn named_paths(path: &str, text: &Text) -> Vec<Text> {
    let file = File::new(FileId::default(), path.into(), text.clone());
    Source::new(Rc::new(file), Purpose::Other).named_paths().to_vec()
}

impl Typed {
    fn names(&self) -> Vec<&str> {
        self.values.keys().map(String::as_str).collect()
    }
}

fn search<'a>(sources: &'a [Rc<Source>], typed: &Typed) -> Search<'a> {
    let mut search = Search::new(sources);
    for name in &typed.secret_names {
        search.add_name(&name.as_str().into());
    }
    search
}

fn declared_names(sources: &[Rc<Source>]) -> HashSet<&str> {
    let mut names = HashSet::default();
    for contents in sources.iter().map(|source| source.contents()) {
        names.extend(contents.declarations.iter().map(|declaration| contents.outline.name(declaration.part)));
    }
    names
}

/// Sorts the marks, and joins those that overlap.
fn tidy(marks: &mut Vec<Mark>) {
    marks.order_by(|left, right| (left.range.start, &left.name).cmp(&(right.range.start, &right.name)));
    marks.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
}

impl Secrets {
    fn new(sources: Vec<Rc<Source>>, typed: Typed, found: Found, earlier: &Rc<Copies>) -> Self {
        let Found { mut names, mut marks, mut values } = found;
        marks.values_mut().for_each(tidy);
        for (name, text) in &typed.values {
            let name = Text::from(name.as_str());
            // Typed JSON has no places to mark, so a secret entry makes all of it secret.
            let has_secret_entry =
                text.contains('{') && text.split('"').any(|key| names.get(key) == Some(&Secrecy::Whole));
            if has_secret_entry || names.contains_key(&name) {
                add_value(&mut values, text, &name);
                names.insert(name, Secrecy::Whole);
            }
        }
        if !values.is_empty() {
            for word in sources.iter().flat_map(|source| source.contents().words()) {
                values.remove(word);
            }
        }
        let copies = if earlier.values == values { earlier.clone() } else { Rc::new(Copies::of(values)) };
        let source_of = sources.iter().enumerate().map(|(index, source)| (source.file.id, index)).collect();
        Self { sources, source_of, typed, names, marks, copies, declared: Default::default() }
    }

    /// Whether the value of a parameter of this name is secret.
    pub fn secrecy(&self, name: &str) -> Option<Secrecy> {
        self.names.get(name).copied()
    }

    /// Whether any template of the workspace declares a parameter of this name.
    pub fn is_declared(&self, name: &str) -> bool {
        let names = || declared_names(&self.sources).into_iter().map(Text::from).collect();
        self.declared.get_or_init(names).contains(name)
    }

    /// Every file that was searched.
    pub fn files(&self) -> impl Iterator<Item = &Rc<File>> {
        self.sources.iter().map(|source| &source.file)
    }

    /// Whether sealing gives the same with either, for every file and every typed value.
    pub fn seals_all_alike(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.typed_values() == other.typed_values() && self.files().all(|file| self.seals_alike(other, file)))
    }

    fn source(&self, file: FileId) -> Option<&Source> {
        Some(&self.sources[*self.source_of.get(&file)?])
    }

    fn marks(&self, file: FileId) -> &[Mark] {
        self.marks.get(&file).map_or(&[], Vec::as_slice)
    }

    /// Whether sealing this file gives the same with either.
    pub fn seals_alike(&self, other: &Self, file: &File) -> bool {
        if std::ptr::eq(self, other) {
            return true;
        }
        let has_same_copies = || {
            let places =
                |secrets: &Self| Vec::from_iter(secrets.copies.find(&file.text).into_iter().map(|(place, _)| place));
            Rc::ptr_eq(&self.copies, &other.copies) || places(self) == places(other)
        };
        let has_same_names = || {
            let Some(contents) = self.source(file.id).map(Source::contents) else { return self.names == other.names };
            let mut declared = contents.declarations.iter().map(|declaration| contents.outline.name(declaration.part));
            declared.all(|name| self.secrecy(name) == other.secrecy(name))
        };
        self.marks(file.id) == other.marks(file.id)
            && (self.names.is_empty() && other.names.is_empty() || has_same_names())
            && has_same_copies()
    }
}
