//! AWS's resource types, one service at a time.
//!
//! `tools/generate_aws_catalog.py` writes `aws-types.bin`, which is one zlib stream after another, and
//! `aws-types.txt`, which names and measures these parts. A service's part is lines of JSON: first the tables of
//! nested properties, which are known by their line's number, and then each type after its name. A line is parsed
//! only when it is needed. One more part lists the names of all types.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

use serde::Deserialize;

use super::{Property, ResourceType, Update};
use crate::source::{Named, Text};

const INDEX: &str = include_str!("aws-types.txt");
const NAMES_PART: &str = "names";
/// Other prefixes are those of custom resources and of third parties.
const OWNERS: [&str; 3] = ["AWS", "Alexa", "AMZN"];
const REFERENCE: &str = "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference";
const SAM_REFERENCE: &str = "https://docs.aws.amazon.com/serverless-application-model/latest/developerguide";

/// Facts about AWS's resource types. The default has none yet, and notes which parts it is asked for.
#[derive(Debug, Default)]
pub struct AwsCatalog {
    /// All of `aws-types.bin`, where it is at hand.
    whole: Option<&'static [u8]>,
    parts: OnceCell<Vec<Part>>,
    supplied: Cell<usize>,
}

/// A part of `aws-types.bin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartName {
    /// A service, such as `SQS`.
    pub name: &'static str,
    /// Where it stands in the file.
    pub bytes: Range<usize>,
}

#[derive(Debug)]
struct Part {
    name: PartName,
    demand: Cell<Demand>,
    contents: OnceCell<Contents>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Demand {
    None,
    Wanted,
    Requested,
}

#[derive(Debug)]
struct Contents {
    lines: Rc<Lines>,
    /// One for each line.
    types: Vec<OnceCell<Option<Box<ResourceType>>>>,
}

#[derive(Debug, Default)]
struct Lines {
    text: String,
    ranges: Vec<Range<usize>>,
}

/// The keys of a nested map. Tables may lead back to themselves, so each is read when a template reaches it.
#[derive(Debug, Deserialize)]
#[serde(from = "usize")]
pub(super) struct Table {
    line: usize,
    lines: Option<Rc<Lines>>,
    entries: OnceCell<Named<Property>>,
}

/// What an update does to a resource of one of AWS's types.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Lifecycle {
    /// Paths such as `Encryption/KeyId`, in which `*` stands for each item of a list.
    pub replacing: Vec<Text>,
    pub maybe_replacing: Vec<Text>,
    /// The property that gives it a name which no other may have, and then those within which that holds.
    pub unique_name: Vec<Text>,
    /// Most types create the new resource before they delete the old one.
    pub deletes_first: bool,
    pub contents: Stored,
}

/// What goes when a resource is deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stored {
    #[default]
    Nothing,
    Data,
    /// Data, but AWS refuses to delete the resource until it has been emptied.
    Guarded,
}

impl AwsCatalog {
    /// All types. A service is decoded when it is first asked for.
    #[cfg(any(test, not(target_arch = "wasm32")))]
    pub fn built_in() -> Self {
        Self { whole: Some(include_bytes!("aws-types.bin")), ..Self::default() }
    }

    /// `None` also while the type's service is not loaded.
    pub fn find(&self, name: &str) -> Option<&ResourceType> {
        let contents = self.contents(service_of(name)?)?;
        let lines = &contents.lines;
        let facts_in = |line: usize| lines.get(line).strip_prefix(name)?.strip_prefix(' ');
        // The types stand last.
        let line = (0..lines.ranges.len()).rfind(|line| facts_in(*line).is_some())?;
        contents.types[line].get_or_init(|| read_type(name, facts_in(line)?, lines)).as_deref()
    }

    /// Whether the type's service exists, and is not at hand.
    pub(crate) fn is_missing(&self, name: &str) -> bool {
        service_of(name).is_some_and(|service| self.part(service).is_some() && self.contents(service).is_none())
    }

    /// The names of all types, once they are loaded.
    pub(crate) fn names(&self) -> Option<impl Iterator<Item = &str>> {
        Some(self.contents(NAMES_PART)?.lines.text.lines())
    }

    /// The parts that were asked for and are not at hand. Each is returned once.
    pub(crate) fn take_wanted(&self) -> Vec<PartName> {
        let mut wanted = Vec::new();
        for part in self.parts.get().into_iter().flatten() {
            if part.demand.get() == Demand::Wanted {
                part.demand.set(Demand::Requested);
                wanted.push(part.name.clone());
            }
        }
        wanted
    }

    /// Lets the parts that never came be wanted again.
    pub(crate) fn forget_requests(&self) {
        for part in self.parts.get().into_iter().flatten() {
            part.demand.set(Demand::None);
        }
    }

    /// Returns whether the bytes can be read.
    pub(crate) fn supply(&self, name: &str, packed: &[u8]) -> bool {
        let (Some(part), Some(contents)) = (self.part(name), Contents::unpack(packed)) else { return false };
        part.contents.get_or_init(|| contents);
        self.supplied.set(self.supplied.get() + 1);
        true
    }

    /// Grows whenever the same question may get a better answer.
    pub(crate) fn revision(&self) -> usize {
        self.supplied.get()
    }

    fn part(&self, name: &str) -> Option<&Part> {
        self.parts.get_or_init(read_index).iter().find(|part| part.name.name == name)
    }

    fn contents(&self, name: &str) -> Option<&Contents> {
        let part = self.part(name)?;
        if let Some(contents) = part.contents.get() {
            return Some(contents);
        }
        if let Some(whole) = self.whole {
            let contents = Contents::unpack(whole.get(part.name.bytes.clone())?)?;
            return Some(part.contents.get_or_init(|| contents));
        }
        if part.demand.get() == Demand::None {
            part.demand.set(Demand::Wanted);
        }
        None
    }
}

fn service_of(type_name: &str) -> Option<&str> {
    let (owner, rest) = type_name.split_once("::")?;
    let (service, _) = rest.split_once("::")?;
    (OWNERS.contains(&owner) && service != NAMES_PART).then_some(service)
}

fn read_index() -> Vec<Part> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (name, length) in INDEX.lines().skip(1).filter_map(|line| line.split_once(' ')) {
        let end = start + length.parse().unwrap_or(0);
        let name = PartName { name, bytes: start..end };
        parts.push(Part { name, demand: Cell::new(Demand::None), contents: OnceCell::new() });
        start = end;
    }
    parts
}

fn read_type(name: &str, json: &str, lines: &Rc<Lines>) -> Option<Box<ResourceType>> {
    let mut facts: Box<ResourceType> = serde_json::from_str(json).ok()?;
    facts.name = name.into();
    for (key, property) in &mut facts.properties {
        link(property, lines);
        property.update = facts.aws.as_ref()?.update_at(&[key]);
    }
    Some(facts)
}

fn link(property: &mut Property, lines: &Rc<Lines>) {
    if let Some(table) = &mut property.table {
        table.lines = Some(lines.clone());
    }
    for inner in property.item.iter_mut().chain(&mut property.values) {
        link(inner, lines);
    }
}

impl Contents {
    fn unpack(packed: &[u8]) -> Option<Self> {
        let text = String::from_utf8(miniz_oxide::inflate::decompress_to_vec_zlib(packed).ok()?).ok()?;
        let mut ranges = Vec::new();
        let mut start = 0;
        for line in text.split('\n') {
            ranges.push(start..start + line.len());
            start += line.len() + 1;
        }
        let types = ranges.iter().map(|_| OnceCell::new()).collect();
        Some(Self { lines: Rc::new(Lines { text, ranges }), types })
    }
}

impl Lines {
    fn get(&self, line: usize) -> &str {
        self.ranges.get(line).map_or("", |range| &self.text[range.clone()])
    }
}

impl From<usize> for Table {
    fn from(line: usize) -> Self {
        Self { line, lines: None, entries: OnceCell::new() }
    }
}

impl Table {
    pub(crate) fn entries(&self) -> &Named<Property> {
        self.entries.get_or_init(|| {
            let Some(lines) = &self.lines else { return Named::default() };
            let mut entries: Named<Property> = serde_json::from_str(lines.get(self.line)).unwrap_or_default();
            for property in entries.values_mut() {
                link(property, lines);
            }
            entries
        })
    }
}

impl Lifecycle {
    /// What a change under these keys does. Lists on the way are passed through.
    pub fn update_at(&self, keys: &[&str]) -> Update {
        let mut update = Update::InPlace;
        for (paths, is_certain) in [(&self.replacing, true), (&self.maybe_replacing, false)] {
            for path in paths {
                let steps = || path.split('/').filter(|step| *step != "*");
                if !steps().zip(keys).all(|(step, key)| step == *key) {
                    continue;
                }
                if is_certain && steps().count() <= keys.len() {
                    return Update::Replace;
                }
                update = Update::MayReplace;
            }
        }
        update
    }
}

pub(super) fn reference_url(type_name: &str) -> String {
    let name = type_name.to_ascii_lowercase();
    if let Some(kind) = name.strip_prefix("aws::serverless::") {
        return format!("{SAM_REFERENCE}/sam-resource-{kind}.html");
    }
    format!("{REFERENCE}/{}.html", name.replacen("::", "-resource-", 1).replace("::", "-"))
}

#[cfg(test)]
mod tests {
    use super::super::Kind;
    use super::*;

    #[test]
    fn knows_nested_properties_and_what_a_change_does() {
        let catalog = AwsCatalog::built_in();
        let table = catalog.find("AWS::DynamoDB::Table").unwrap();
        assert!(table.properties["KeySchema"].required);
        let projection = table.property_at(["GlobalSecondaryIndexes", "Projection", "NonKeyAttributes"]);
        assert_eq!(projection.unwrap().kind, Kind::List);
        assert_eq!(table.update_of("TableName"), Some(Update::Replace));
        assert_eq!(table.update_of("BillingMode"), Some(Update::InPlace));
        assert!(table.reference_url().unwrap().ends_with("/aws-resource-dynamodb-table.html"));

        let acl = catalog.find("AWS::WAFv2::WebACL").unwrap();
        let recursive = ["Rules", "Statement", "NotStatement", "Statement", "NotStatement", "Statement"];
        assert!(acl.property_at(recursive).unwrap().keys().contains_key("AndStatement"));
        assert!(catalog.find("AWS::DynamoDB::Tab").is_none() && catalog.find("Custom::Table").is_none());
    }

    #[test]
    fn every_line_can_be_read() {
        let catalog = AwsCatalog::built_in();
        let names: Vec<&str> = catalog.names().unwrap().collect();
        assert!(names.len() > 1500);
        for name in names {
            assert!(catalog.find(name).is_some(), "{name}");
        }
        for contents in catalog.parts.get().unwrap().iter().map(|part| part.contents.get().unwrap()) {
            for line in contents.lines.text.lines().filter(|line| line.starts_with('{')) {
                serde_json::from_str::<Named<Property>>(line).unwrap();
            }
        }
    }

    #[test]
    fn asks_once_for_each_service_that_it_lacks() {
        let catalog = AwsCatalog::default();
        for name in ["AWS::SQS::Queue", "AWS::SQS::QueuePolicy", "AWS::Nothing::Queue", "Other::S3::Bucket"] {
            assert!(catalog.find(name).is_none());
        }
        let [part] = &catalog.take_wanted()[..] else { panic!() };
        assert!(catalog.is_missing("AWS::SQS::Queue") && catalog.take_wanted().is_empty());
        assert!(!catalog.supply(part.name, b"<!doctype html>"));
        assert!(catalog.supply(part.name, &include_bytes!("aws-types.bin")[part.bytes.clone()]));
        assert!(catalog.find("AWS::SQS::Queue").is_some());
    }
}
