//! Stacks that are joined by exports and imports.
//!
//! The root is evaluated with the user's values, and every other template with its defaults. So a link or a value
//! that crosses from another template says how sure it is.

mod matching;
mod member;
mod name;
pub(crate) mod neighbours;
mod titles;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub(crate) use self::member::{Export, IMPORT, Import, Member};
pub(crate) use self::neighbours::{Joining, Neighbours};
use crate::eval::{Imported, Stack};
use crate::sorting::Sorting;
use crate::source::{FileId, HashMap, Span, Text};
use crate::value::{Shape, Truth, Value};

/// The root's number among the members.
pub(crate) const ROOT: usize = 0;
const LABEL_CHARACTERS: usize = 200;

/// How sure it is which template an import comes from, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Match {
    /// The names are the same, or the stack's name is that of the template.
    Named,
    /// One template fits the known part of the names.
    Inferred,
    /// Several do.
    Ambiguous,
    /// None does.
    Outside,
}

/// A stack that another imports from.
#[derive(Debug)]
pub(crate) struct Source {
    /// Unique in the importing stack.
    pub name: String,
    /// The importer's parameter that names it.
    pub parameter: Option<usize>,
    /// The members that it may be, in order.
    pub candidates: Vec<usize>,
    pub certainty: Match,
    /// Whether all its imports must come from one stack, so that a name which that stack lacks is a mistake.
    pub is_one_stack: bool,
    pub links: Vec<Link>,
}

/// An import, and the candidates' exports that it can mean.
#[derive(Debug)]
pub(crate) struct Link {
    pub import: Rc<Import>,
    pub offers: Vec<Offer>,
}

#[derive(Debug)]
pub(crate) struct Offer {
    pub member: usize,
    pub export: Rc<Export>,
    fit: matching::Fit,
}

impl Link {
    /// The import's name, without the part that tells its stack.
    pub fn label(&self) -> String {
        if let [only] = &self.offers[..] { only.export.label() } else { self.import.short_name() }
    }
}

impl Source {
    pub fn active(&self) -> Truth {
        Truth::any(self.links.iter().map(|link| link.import.active()))
    }

    /// The member that it is, unless that is open.
    pub fn exporter(&self) -> Option<usize> {
        if let [only] = self.candidates[..] { Some(only) } else { None }
    }

    pub fn span(&self) -> Span {
        self.links.iter().find(|link| link.import.active().possible()).unwrap_or(&self.links[0]).import.span()
    }

    /// Why an offer's value is less than certain, if it is.
    pub fn caveat(&self, offer: &Offer) -> Option<&'static str> {
        match (self.certainty, offer.export.follows_parameters) {
            (Match::Named, false) => None,
            (Match::Named, true) => Some("with its defaults"),
            (Match::Inferred, false) => Some("inferred"),
            (Match::Inferred, true) => Some("inferred, with its defaults"),
            (_, false) => Some("one candidate"),
            (_, true) => Some("one candidate, with its defaults"),
        }
    }
}

/// The root and the workspace's other stacks. Imports are matched when they are first asked for.
#[derive(Debug, Default)]
pub(crate) struct Joins {
    /// Empty unless the root is AWS's.
    pub members: Vec<Rc<Member>>,
    /// What each member is called. No two are the same.
    pub titles: Vec<String>,
    /// Templates that may export or import, and cannot be read.
    pub unreadable: Vec<Text>,
    by_words: HashMap<Vec<String>, usize>,
    index: matching::Index,
    /// By the id of the importing stack.
    sources: RefCell<HashMap<u64, Rc<[Source]>>>,
}

impl Joins {
    fn new(members: Vec<Rc<Member>>, unreadable: Vec<Text>) -> Self {
        let titles = titles::titles(&Vec::from_iter(members.iter().map(|member| &*member.file().path)));
        Self { unreadable, ..Self::titled(members, titles) }
    }

    fn titled(members: Vec<Rc<Member>>, titles: Vec<String>) -> Self {
        let mut joins = Self::default();
        for (number, member) in members.iter().enumerate() {
            joins.by_words.insert(name::words(&titles[number]), number);
            for export in &member.exports {
                joins.index.add(number, export);
            }
        }
        Self { members, titles, ..joins }
    }

    /// The same workspace with other versions of some members, as if those had not been updated yet.
    pub fn with_members(&self, others: &[(usize, Rc<Member>)]) -> Self {
        let mut members = self.members.clone();
        for (number, member) in others {
            members[*number] = member.clone();
        }
        Self::titled(members, self.titles.clone())
    }

    pub fn find(&self, title: &str) -> Option<usize> {
        self.titles.iter().position(|own| own == title)
    }

    pub fn titles_of(&self, members: &[usize]) -> Vec<String> {
        members.iter().map(|member| self.titles[*member].clone()).collect()
    }

    /// Which template a source is, as a label and its text.
    pub fn origin(&self, source: &Source) -> (&'static str, String) {
        let mut titles = self.titles_of(&source.candidates);
        titles.order();
        let titles = titles.join(", ");
        match source.certainty {
            Match::Named => ("From", titles),
            Match::Inferred => ("Inferred", titles),
            Match::Ambiguous => ("One of", titles),
            Match::Outside => ("From", "a stack that was not found in the workspace".into()),
        }
    }

    /// The stacks that this one imports from, not counting those of the stacks nested in it.
    pub fn sources(&self, stack: &Stack) -> Rc<[Source]> {
        if self.members.is_empty() {
            return Rc::default();
        }
        let find = || {
            let part = self.members.iter().flat_map(|member| &member.parts).find(|part| part.stack.id == stack.id);
            let imports = part.map_or_else(|| member::imports_of(stack), |part| part.imports.clone());
            matching::sources(self, stack, &imports).into()
        };
        self.sources.borrow_mut().entry(stack.id).or_insert_with(find).clone()
    }

    /// Visits the sources of a member and of the stacks nested in it, but not its imports from its own parts.
    pub fn visit_sources(&self, member: usize, visit: &mut dyn FnMut(&Source)) {
        for part in self.members[member].parts.iter().filter(|part| !part.imports.is_empty()) {
            self.sources(&part.stack).iter().filter(|source| source.candidates != [member]).for_each(&mut *visit);
        }
    }

    /// The source and the link of the call at this place.
    pub fn with_link<T>(&self, stack: &Stack, call: Span, answer: impl FnOnce(&Source, &Link) -> T) -> Option<T> {
        let sources = self.sources(stack);
        let mut links = sources.iter().flat_map(|source| source.links.iter().map(move |link| (source, link)));
        let (source, link) =
            links.find(|(_, link)| link.import.uses.iter().any(|place| place.site.expr.span == call))?;
        Some(answer(source, link))
    }

    /// Whether any member imports from another, or several are a CDK application's.
    pub fn has_overview(&self) -> bool {
        if self.members.iter().filter(|member| member.is_synthesized()).count() > 1 {
            return true;
        }
        self.members.len() > 1 && (0..self.members.len()).any(|member| !self.candidates_of(member).is_empty())
    }

    fn candidates_of(&self, member: usize) -> Vec<usize> {
        let mut candidates = Vec::new();
        self.visit_sources(member, &mut |source| candidates.extend(&source.candidates));
        candidates
    }

    /// The files of the templates that the root may import from.
    pub fn exporters_files(&self) -> Vec<FileId> {
        if self.members.len() < 2 { Vec::new() } else { self.files_of(self.candidates_of(ROOT)) }
    }

    pub fn files_of(&self, members: impl IntoIterator<Item = usize>) -> Vec<FileId> {
        let parts = members.into_iter().flat_map(|member| &self.members[member].parts);
        parts.map(|part| part.stack.template.file.id).collect()
    }

    /// The members that this one must follow with the values at hand, where it is clear which they are.
    pub fn prerequisites(&self, member: usize) -> Vec<usize> {
        let mut prerequisites = Vec::new();
        self.visit_sources(member, &mut |source| {
            if source.active().possible() {
                prerequisites.extend(source.exporter());
            }
        });
        prerequisites
    }

    /// The shortest chain of imports from one member to another: `from` first, and each imports from the next.
    pub fn chain(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let mut came_from = HashMap::from_iter([(from, None)]);
        let mut pending = VecDeque::from([from]);
        while let Some(member) = pending.pop_front() {
            if member == to {
                let mut chain = Vec::from_iter(std::iter::successors(Some(to), |step| came_from[step]));
                chain.reverse();
                return Some(chain);
            }
            for next in self.prerequisites(member) {
                came_from.entry(next).or_insert_with(|| {
                    pending.push_back(next);
                    Some(member)
                });
            }
        }
        None
    }

    /// What the root's imports give, by their names. Only what is certain is given as known.
    pub fn imported(&self) -> Imported {
        let mut values: HashMap<Value, Option<Value>> = HashMap::default();
        if self.members.len() > 1 {
            self.visit_sources(ROOT, &mut |source| {
                for link in source.links.iter().filter(|link| !link.import.is_unset) {
                    let value = match &link.offers[..] {
                        [offer] if source.exporter().is_some() => Some(self.carried(source, offer)),
                        _ => None,
                    };
                    // Two nested stacks may give one name different meanings.
                    let known = values.entry(link.import.name.clone()).or_insert_with(|| value.clone());
                    if *known != value {
                        *known = None;
                    }
                }
            });
        }
        values.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// A secret is not known, so only its mask crosses.
    fn carried(&self, source: &Source, offer: &Offer) -> Value {
        let value = &offer.export.value;
        let caveat = source.caveat(offer);
        if caveat.is_none() && value.as_str().is_some() {
            return value.clone();
        }
        let text = value.preview(LABEL_CHARACTERS).replace(['‹', '›'], "");
        let caveat = caveat.map(|caveat| format!(", {caveat}")).unwrap_or_default();
        Value::unknown_shaped(
            &format!("‹{} from {}{caveat}›", text.trim_matches('"'), self.titles[offer.member]),
            Shape::Text,
        )
    }
}
