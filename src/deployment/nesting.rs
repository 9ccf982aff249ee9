//! Where in the tree of stacks each record belongs. Both engines name a nested stack `PARENT-RESOURCE-SUFFIX`.

use super::reason::{STATE_CHANGED, is_of_stack, stack_in_arn};
use super::record::{AWS_STACK, Kind, LONGEST_NAME, Record};
use crate::limits::STACK_DEPTH;
use crate::source::{HashMap, HashSet};

/// A root stack, or a resource below one.
#[derive(Debug)]
pub struct Address {
    /// The address of its root stack.
    pub root: usize,
    /// The path below the root, with dots between the names. Empty for the root.
    pub dotted: String,
    /// The same as names, if the log tells a dot in a name from a dot between two.
    pub names: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct Entry {
    pub record: Record,
    /// Which of the texts it is from.
    pub text: usize,
    pub address: usize,
    /// Whether the stack at the address reports it, and not the resource that holds this stack.
    pub is_own: bool,
}

#[derive(Debug, Default)]
pub struct Addresses {
    pub all: Vec<Address>,
    roots: HashMap<String, usize>,
    below_roots: HashMap<(usize, String), usize>,
}

impl Addresses {
    pub fn has(&self, root: usize, dotted: &str) -> bool {
        self.below_roots.contains_key(&(root, dotted.to_owned()))
    }

    pub fn root_names(&self) -> HashMap<usize, &str> {
        self.roots.iter().map(|(name, address)| (*address, name.as_str())).collect()
    }

    fn root(&mut self, name: &str) -> usize {
        let root = *self.roots.entry(name.into()).or_insert(self.all.len());
        if root == self.all.len() {
            self.all.push(Address { root, dotted: String::new(), names: Some(Vec::new()) });
        }
        root
    }

    fn inside(&mut self, holder: usize, name: &str, is_dotted: bool) -> usize {
        let Address { root, dotted, names } = &self.all[holder];
        if dotted.len() > LONGEST_NAME {
            return self.inside(*root, name, is_dotted);
        }
        let dotted = if dotted.is_empty() { name.to_owned() } else { [dotted, name].join(".") };
        let key = (*root, dotted);
        if let Some(known) = self.below_roots.get(&key) {
            return *known;
        }
        let mut names = if is_dotted && name.contains('.') { None } else { names.clone() };
        if let Some(names) = &mut names {
            names.push(name.into());
        }
        self.all.push(Address { root: key.0, dotted: key.1.clone(), names });
        self.below_roots.insert(key, self.all.len() - 1);
        self.all.len() - 1
    }
}

pub fn place(texts: Vec<Vec<Record>>) -> (Vec<Entry>, Addresses) {
    let mut nesting = Nesting::of(&texts);
    let mut places = Vec::new();
    for record in texts.iter().flatten() {
        let stack = nesting.address(&record.stack, 0);
        if is_own(record) {
            places.push((stack, true));
        } else {
            let is_own = record.is_dotted && record.kind == Kind::Event && is_of_stack(&record.reason);
            places.push((nesting.addresses.inside(stack, &record.name, record.is_dotted), is_own));
        }
    }
    let addresses = nesting.addresses;
    let mut places = places.into_iter();
    let mut entries = Vec::new();
    for (text, records) in texts.into_iter().enumerate() {
        for (record, (address, is_own)) in records.into_iter().zip(&mut places) {
            entries.push(Entry { record, text, address, is_own });
        }
    }
    (entries, addresses)
}

/// A resource may have its stack's name.
pub fn is_own(record: &Record) -> bool {
    if record.name != record.stack || record.kind != Kind::Event || record.is_dotted {
        return false;
    }
    if record.is_aws() {
        return record.resource_type == AWS_STACK;
    }
    let names_itself = || super::error_path(&record.reason).first() == Some(&record.name.as_str());
    is_of_stack(&record.reason) || (record.reason != STATE_CHANGED && !names_itself())
}

/// A nested stack's name without its random end.
pub fn without_suffix(name: &str) -> Option<&str> {
    let (rest, suffix) = name.rsplit_once('-')?;
    is_suffix(suffix).then_some(rest)
}

fn is_suffix(word: &str) -> bool {
    let is_heats = word.len() == 12 && word.bytes().all(|letter| matches!(letter, b'a'..=b'z' | b'2'..=b'7'));
    let is_awss = (11..=14).contains(&word.len()) && word.bytes().all(|one| matches!(one, b'A'..=b'Z' | b'0'..=b'9'));
    is_heats || is_awss
}

#[derive(Default)]
struct Nesting<'a> {
    /// Each stack's name, with its id if an event gives it.
    stacks: HashMap<&'a str, &'a str>,
    by_suffix: HashMap<&'a str, &'a str>,
    /// The resource that has a physical id. A holder's is its stack's name or id.
    by_physical_id: HashMap<&'a str, &'a Record>,
    resources: HashSet<(&'a str, &'a str)>,
    placed: HashMap<&'a str, usize>,
    addresses: Addresses,
}

impl<'a> Nesting<'a> {
    fn of(texts: &'a [Vec<Record>]) -> Self {
        let mut nesting = Self::default();
        for record in texts.iter().flatten() {
            let id = nesting.stacks.entry(&record.stack).or_default();
            if !is_own(record) {
                nesting.resources.insert((&record.stack, &record.name));
                // Any resource may be named like a stack, but only a stack can hold one.
                if !record.is_aws() || record.resource_type == AWS_STACK {
                    let physical_id = stack_in_arn(&record.reason).unwrap_or(&record.physical_id);
                    nesting.by_physical_id.insert(physical_id, record);
                }
            } else if id.is_empty() {
                *id = &record.physical_id;
            }
            if let Some(rest) = without_suffix(&record.stack) {
                nesting.by_suffix.insert(&record.stack[rest.len() + 1..], &record.stack);
            }
        }
        nesting.by_physical_id.remove("");
        nesting
    }

    fn address(&mut self, stack: &'a str, depth: usize) -> usize {
        if let Some(known) = self.placed.get(stack) {
            return *known;
        }
        let holder = if depth < STACK_DEPTH { self.holder(stack) } else { None };
        let address = match holder {
            None => self.addresses.root(stack),
            Some((parent, names)) => {
                let mut address = self.address(parent, depth + 1);
                for name in names {
                    address = self.addresses.inside(address, name, false);
                }
                address
            }
        };
        *self.placed.entry(stack).or_insert(address)
    }

    /// A stack above this one, and the names that lead down from it.
    fn holder(&self, stack: &'a str) -> Option<(&'a str, Vec<&'a str>)> {
        let id = self.stacks.get(stack).copied().unwrap_or_default();
        let by_name = without_suffix(stack).and(self.by_physical_id.get(stack));
        if let Some(holder) = self.by_physical_id.get(id).or(by_name)
            && holder.stack != stack
        {
            return Some((&holder.stack, vec![&holder.name]));
        }
        let rest = without_suffix(stack)?;
        for (at, _) in rest.rmatch_indices('-').take(4 * STACK_DEPTH) {
            // A long name loses its start, so the parent is also known by its suffix.
            let start = &rest[..at];
            let by_suffix = self.by_suffix.get(start.rsplit('-').next()?);
            let by_name = self.stacks.get_key_value(start).map(|(name, _)| name);
            if let Some(parent) = by_name.or(by_suffix) {
                let path = &rest[at + 1..];
                let is_one_name = self.resources.contains(&(*parent, path));
                return Some((parent, if is_one_name { vec![path] } else { names_between_suffixes(path) }));
            }
        }
        None
    }
}

/// `workers-hoiiofw33g53-1` is `workers` and `1`.
pub fn names_between_suffixes(path: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut start = 0;
    for (at, _) in path.match_indices('-') {
        if let Some(name) = path.get(start..at).and_then(without_suffix) {
            names.push(name);
            start = at + 1;
        }
    }
    names.push(&path[start..]);
    names
}
