//! Secrets across two versions. What one version hides, the other may still write in the open.

use super::copies::add_value;
use super::search::Search;
use super::source::{Contents, Purpose, Source};
use super::{Secrets, search};
use crate::dialect::Function;
use crate::dialect::aws::{SubPiece, sub_pieces};
use crate::source::{HashMap, Text};
use crate::yaml::outline::{Outline, ROOT};

impl Secrets {
    /// These secrets and the other version's. `None` if that adds nothing.
    pub fn together_with(&self, other: &Secrets) -> Option<Secrets> {
        if other.names.is_empty() {
            return None;
        }
        let mut search = search(&self.sources, &self.typed);
        for (name, _) in other.names.iter().filter(|(_, secrecy)| **secrecy == super::Secrecy::Whole) {
            search.add_name(name);
        }
        let mut values = other.copies.values.clone();
        let other_folder = other.root_folder();
        let twins: HashMap<&str, &Source> =
            other.sources.iter().map(|twin| (identity(twin, other_folder), &**twin)).collect();
        let folder = self.root_folder();
        for (index, source) in self.sources.iter().enumerate() {
            if let Some(twin) = twins.get(identity(source, folder)).filter(|twin| twin.file.text != source.file.text) {
                let mut pair = Pair {
                    own: source.contents(),
                    other: twin.contents(),
                    secrets: other,
                    source: index,
                    search: &mut search,
                    values: &mut values,
                };
                pair.compare(ROOT, ROOT);
            }
        }
        let mut found = search.finish(&self.typed.names());
        found.values.append(&mut values);
        let together = Secrets::new(self.sources.clone(), self.typed.clone(), found, &self.copies);
        (!self.seals_all_alike(&together)).then_some(together)
    }

    fn root_folder(&self) -> &str {
        let root = self.sources.iter().find(|source| source.purpose == Purpose::Root);
        root.and_then(|root| root.file.path.rsplit_once('/')).map_or("", |(folder, _)| folder)
    }
}

/// What a file is called in both versions, which may be in different folders and have differently named roots.
fn identity<'a>(source: &'a Source, root_folder: &str) -> &'a str {
    if source.purpose == Purpose::Root {
        return "";
    }
    source.file.path.strip_prefix(root_folder).unwrap_or(&source.file.path).trim_start_matches('/')
}

/// One file in both versions.
struct Pair<'a, 's> {
    own: &'a Contents,
    other: &'a Contents,
    /// The other version's.
    secrets: &'a Secrets,
    source: usize,
    search: &'a mut Search<'s>,
    values: &'a mut super::copies::Values,
}

impl Pair<'_, '_> {
    /// What stands where the other version reads a secret is that secret.
    fn compare(&mut self, own: usize, other: usize) {
        let outline = &self.own.outline;
        let twin = &self.other.outline;
        let Some(name) = (other..twin.parts[other].next).find_map(|part| self.secret_read_by(part)) else { return };
        let same_function =
            outline.call(own).map(|(function, _)| function) == twin.call(other).map(|(function, _)| function);
        if matches!(twin.call(other), Some((Function::GetParam | Function::ParameterRef, _))) {
            self.search.add_part(self.source, own, &name);
        } else if same_function && outline.has_children(own) && twin.has_children(other) && !outline.has_scalar(own) {
            let by_key: HashMap<&str, usize> = outline.children(own).map(|child| (outline.key(child), child)).collect();
            let items: Vec<usize> = outline.children(own).collect();
            let is_as_long = items.len() == twin.children(other).count();
            for (index, child) in twin.children(other).enumerate() {
                let partner = if twin.parts[child].is_item { items.get(index) } else { by_key.get(twin.key(child)) };
                match partner {
                    Some(partner) if is_as_long || !twin.parts[child].is_item => self.compare(*partner, child),
                    // A new placeholder or item: the secret was in the text beside it.
                    _ if twin.key(other) == "params" || twin.parts[child].is_item => {
                        return self.add_lost_words(outline.parts[own].parent, twin.parts[other].parent, &name);
                    }
                    _ => {}
                }
            }
        } else {
            self.add_lost_words(own, other, &name);
        }
    }

    fn secret_read_by(&self, part: usize) -> Option<Text> {
        let twin = &self.other.outline;
        let (function, arguments) = twin.call(part)?;
        let first = if twin.scalar(arguments).is_empty() { twin.children(arguments).next()? } else { arguments };
        let text = twin.scalar(first);
        let is_secret = |name: &str| self.secrets.secrecy(name) == Some(super::Secrecy::Whole);
        match function {
            Function::GetParam | Function::ParameterRef => is_secret(text).then(|| text.into()),
            Function::Sub => sub_pieces(text).into_iter().find_map(|piece| match piece {
                SubPiece::Variable(name) if is_secret(name) => Some(name.into()),
                _ => None,
            }),
            _ => None,
        }
    }

    /// In a script that now has a placeholder, the secret is among the words that are gone.
    fn add_lost_words(&mut self, own: usize, other: usize, name: &Text) {
        let kept: crate::source::HashSet<&str> = words(&self.other.outline, other).collect();
        let reads = |part: usize| self.secret_read_by(part).is_some();
        if !(other..self.other.outline.parts[other].next).any(reads) {
            return;
        }
        for word in words(&self.own.outline, own).filter(|word| !kept.contains(word) && !word.contains("${")) {
            add_value(self.values, word, name);
        }
    }
}

fn words(outline: &Outline, part: usize) -> impl Iterator<Item = &str> {
    let scalars = (part..outline.parts[part].next).map(|inside| outline.scalar(inside));
    scalars.flat_map(|text| text.split(|letter: char| letter.is_whitespace() || "\"'\\=:,".contains(letter)))
}
