//! Which template a stack's imports come from.
//!
//! Imports that name one stack are matched together, since a single name such as `-VPC` says little.

use std::rc::Rc;

use super::member::{Export, Import};
use super::name::{self, fill, words};
use super::{Joins, Link, Match, Offer, Source};
use crate::eval::Stack;
use crate::project::has_yaml_ending;
use crate::sorting::Sorting;
use crate::source::{HashMap, HashSet, IndexMap, Text, file_name};

/// More sources than this, that nothing ties to a stack, become one.
const MOST_STRAYS: usize = 3;

/// How well an export's name fits an import's. An earlier field outweighs the later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    is_same_name: bool,
    letters: usize,
}

/// Every export with the number of its member, by the last word of its name.
#[derive(Debug, Default)]
pub(super) struct Index {
    by_last_word: HashMap<Text, Vec<(usize, Rc<Export>)>>,
    open_ended: Vec<(usize, Rc<Export>)>,
}

impl Index {
    pub fn add(&mut self, member: usize, export: &Rc<Export>) {
        let list = match export.pattern.last_word() {
            Some(word) => self.by_last_word.entry(word.into()).or_default(),
            None => &mut self.open_ended,
        };
        list.push((member, export.clone()));
    }

    /// The exports that an import can mean: of each member, those that fit best. No stack imports from itself.
    fn offers(&self, import: &Import, importer: &Stack) -> Vec<Offer> {
        let lists = match import.pattern.last_word() {
            Some(word) => Vec::from_iter(self.by_last_word.get(word)),
            None => self.by_last_word.values().collect(),
        };
        let mut offers = Vec::new();
        let mut best: HashMap<usize, Fit> = HashMap::default();
        for (member, export) in lists.into_iter().flatten().chain(&self.open_ended) {
            if export.stack.template.file.path != importer.template.file.path
                && let Some(fit) = fit(import, export)
            {
                best.entry(*member).and_modify(|best| *best = fit.max(*best)).or_insert(fit);
                offers.push(Offer { member: *member, export: export.clone(), fit });
            }
        }
        offers.retain(|offer| offer.fit == best[&offer.member]);
        offers.order_by_key(|offer| (offer.member, offer.export.output));
        offers
    }
}

fn fit(import: &Import, export: &Export) -> Option<Fit> {
    if let Some(name) = import.name.as_str() {
        if export.name.as_str() == Some(name) {
            return Some(Fit { is_same_name: true, letters: name.len() });
        }
        if export.pattern.known().is_some() {
            return None;
        }
    }
    Some(Fit { is_same_name: false, letters: import.pattern.fit(&export.pattern)? })
}

#[inline(never)]
pub(super) fn sources(joins: &Joins, stack: &Stack, imports: &[Rc<Import>]) -> Vec<Source> {
    let mut groups: IndexMap<(Option<usize>, String), Vec<Link>> = IndexMap::default();
    for import in imports {
        let name = match import.parameter {
            Some(index) => stack.template.parameters[index].declaration.name.to_string(),
            None => name::head(&import.shown()).to_owned(),
        };
        let link = Link { import: import.clone(), offers: joins.index.offers(import, stack) };
        groups.entry((import.parameter, name)).or_default().push(link);
    }
    let mut sources = Vec::new();
    for ((parameter, name), links) in groups {
        let group = Group { joins, stack, parameter, name: &name };
        let source = group.source(links);
        if source.parameter.is_none() && source.candidates.is_empty() && source.links.len() > 1 {
            // `prod-VpcId` and `prod-QueueUrl` need not come from one stack.
            sources.extend(source.links.into_iter().map(|link| group.source(vec![link])));
        } else {
            sources.push(source);
        }
    }
    for source in &mut sources {
        for link in &mut source.links {
            link.offers.retain(|offer| source.candidates.binary_search(&offer.member).is_ok());
        }
    }
    gathered(sources)
}

/// Imports whose names start alike.
struct Group<'a> {
    joins: &'a Joins,
    stack: &'a Stack,
    parameter: Option<usize>,
    name: &'a str,
}

impl Group<'_> {
    fn source(&self, links: Vec<Link>) -> Source {
        let mut source = Source {
            name: self.name.to_owned(),
            parameter: self.parameter,
            candidates: Vec::new(),
            certainty: Match::Outside,
            is_one_stack: self.parameter.is_some(),
            links,
        };
        let coverage = self.coverage(&source.links);
        if let Some(member) = self.namesake(&source.links, &coverage) {
            source.candidates = vec![member];
            source.is_one_stack = true;
            source.certainty = Match::Named;
        } else {
            (source.candidates, source.certainty) = self.candidates(&source.links, &coverage);
        }
        if let (None, [only]) = (self.parameter, &source.candidates[..]) {
            source.name.clone_from(&self.joins.titles[*only]);
        }
        source
    }

    /// What the imports call their stack, if that is known.
    fn stack_name(&self) -> Option<&str> {
        self.parameter.map_or(Some(self.name), |index| self.stack.parameters[index].value.as_str())
    }

    /// An import that these values turn off does not rule out a template, as long as others are on.
    fn coverage(&self, links: &[Link]) -> Coverage {
        let is_needed = |link: &&Link| link.import.active().possible();
        let needs_all = self.parameter.is_none() || !links.iter().any(|link| is_needed(&link));
        let mut coverage = Coverage::default();
        for link in links.iter().filter(|link| needs_all || is_needed(link)) {
            coverage.needed += 1;
            let best = link.offers.iter().map(|offer| offer.fit).max();
            for offers in link.offers.chunk_by(|left, right| left.member == right.member) {
                if Some(offers[0].fit) == best {
                    *coverage.exported.entry(offers[0].member).or_default() += 1;
                }
            }
        }
        coverage
    }

    /// The template that is called what the imports call their stack, even if it lacks what they ask for.
    fn namesake(&self, links: &[Link], coverage: &Coverage) -> Option<usize> {
        let stack_name = self.stack_name()?;
        let member = *self.joins.by_words.get(&words(stack_name))?;
        let template = &self.joins.members[member];
        let is_exported_elsewhere = |link: &Link| {
            link.offers.iter().any(|offer| offer.fit.is_same_name)
                && link.offers.iter().all(|offer| offer.member != member)
        };
        let may_export = self.parameter.is_some()
            || coverage.exported.contains_key(&member)
            || template.exports.iter().any(|export| export.pattern.may_start_with_stack(stack_name));
        let is_importer =
            template.parts.iter().any(|part| part.stack.template.file.path == self.stack.template.file.path);
        (may_export && !is_importer && !links.iter().any(is_exported_elsewhere)).then_some(member)
    }

    fn candidates(&self, links: &[Link], coverage: &Coverage) -> (Vec<usize>, Match) {
        let most = coverage.exported.values().copied().max().unwrap_or(0);
        // What shares a stack's name comes from that stack, so one that has most of it may be the one.
        let least = if self.parameter.is_some() { coverage.needed.div_ceil(2) } else { coverage.needed };
        let exporting = |least: usize| {
            let enough = coverage.exported.iter().filter(|(_, number)| **number >= least);
            let mut members = Vec::from_iter(enough.map(|(member, _)| *member));
            members.sort_unstable();
            members
        };
        if let Some(member) = self.named_among(&exporting(least)) {
            return (vec![member], Match::Named);
        }
        let mut candidates = exporting(most.max(least));
        let is_same_name = |link: &Link| link.offers.iter().any(|offer| offer.fit.is_same_name);
        if candidates.len() == 1 && links.iter().any(is_same_name) {
            return (candidates, Match::Named);
        }
        let described = self.described();
        if candidates.is_empty() {
            candidates = described;
        } else if candidates.iter().any(|member| described.contains(member)) {
            candidates.retain(|member| described.contains(member));
        }
        let certainty = match candidates.len() {
            0 => Match::Outside,
            1 => Match::Inferred,
            _ => Match::Ambiguous,
        };
        (candidates, certainty)
    }

    /// `prod-vpc-3azs` names `vpc-3azs`: it has all the words of that title, and none that only another title has.
    fn named_among(&self, members: &[usize]) -> Option<usize> {
        let given = words(self.stack_name()?);
        let titles = Vec::from_iter(members.iter().map(|member| words(&self.joins.titles[*member])));
        let telling: HashSet<&String> = titles.iter().flatten().filter(|word| given.contains(word)).collect();
        let mut named = members.iter().zip(&titles).filter(|(_, title)| HashSet::from_iter(*title) == telling);
        let (member, _) = named.next()?;
        (!telling.is_empty() && named.next().is_none()).then_some(*member)
    }

    /// The exporting templates that the parameter's description mentions, as in "based on vpc/vpc-*azs.yaml".
    fn described(&self) -> Vec<usize> {
        let description = self.parameter.and_then(|index| self.stack.template.parameters[index].description.as_deref());
        let mentions = description.unwrap_or_default().split([' ', '\n', ',', '(', ')', '`', '"', '\'']);
        let mentions = mentions.map(|word| file_name(word.trim_end_matches('.'))).filter(|word| has_yaml_ending(word));
        let mentions = Vec::from_iter(mentions);
        if mentions.is_empty() {
            return Vec::new();
        }
        let is_mentioned = |member: &usize| {
            let member = &self.joins.members[*member];
            let file = member.file();
            file.path != self.stack.template.file.path
                && !member.exports.is_empty()
                && mentions.iter().any(|mention| fill(mention, &['*'], file_name(&file.path)).is_some())
        };
        (0..self.joins.members.len()).filter(is_mentioned).collect()
    }
}

#[derive(Default)]
struct Coverage {
    /// How many imports count.
    needed: usize,
    /// How many of them each member exports.
    exported: HashMap<usize, usize>,
}

/// Without a parameter to tell them apart, sources with the same candidates are one. Names come out unique.
fn gathered(sources: Vec<Source>) -> Vec<Source> {
    let is_stray = |source: &&Source| source.parameter.is_none() && source.candidates.is_empty();
    let strays: HashSet<String> = sources.iter().filter(is_stray).map(|source| source.name.clone()).collect();
    let mut gathered: IndexMap<(Option<usize>, Vec<usize>, String), Source> = IndexMap::default();
    for mut source in sources {
        if is_stray(&&source) && strays.len() > MOST_STRAYS {
            source.name = "Imports".into();
        }
        let own_name = if source.candidates.is_empty() { source.name.clone() } else { String::new() };
        match gathered.entry((source.parameter, source.candidates.clone(), own_name)) {
            indexmap::map::Entry::Vacant(entry) => drop(entry.insert(source)),
            indexmap::map::Entry::Occupied(mut entry) => {
                let first = entry.get_mut();
                first.certainty = first.certainty.max(source.certainty);
                first.is_one_stack |= source.is_one_stack;
                first.links.append(&mut source.links);
            }
        }
    }
    let mut uses: HashMap<String, usize> = HashMap::default();
    for source in gathered.values_mut() {
        let nth = *uses.entry(source.name.clone()).and_modify(|nth| *nth += 1).or_insert(1);
        if nth > 1 {
            source.name = format!("{} ({nth})", source.name);
        }
    }
    gathered.into_values().collect()
}
