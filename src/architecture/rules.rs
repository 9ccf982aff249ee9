//! The language of the two tables of types, `heat.rs` and `aws.rs`.
//!
//! *Paths* are separated by spaces, and each is a list of keys with dots, which passes through any list on its way.
//! A *format* has `{path}` for a value. Of formats separated by `|`, the first whose values are all given is used.

use std::sync::LazyLock;

use super::{BadgeKind, ThingKind, aws, heat};
use crate::source::HashMap;

pub(super) struct Rule {
    /// Separated by spaces, without `OS::` or `AWS::`.
    pub types: &'static str,
    pub role: Role,
    pub kind: ThingKind,
    /// If it is empty, the type gives one.
    pub caption: &'static str,
    pub facts: &'static [Fact],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Thing,
    /// Folds into the things that own it, and its facts are theirs. One that nothing owns is a thing itself.
    Part,
    LeftOut,
}

/// What a type's properties say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fact {
    /// A line of detail, by a format.
    Show(&'static str),
    /// A line for each item at the paths.
    ShowEach(&'static str, &'static str),
    Count(&'static str),
    Badge(BadgeKind, &'static str),
    BadgeEach(&'static str, BadgeKind, &'static str),
    /// The path of the name by which others may mean it.
    Name(&'static str),
    /// The label of a flow that another says comes from it.
    Label(&'static str),

    /// It belongs to what the paths name.
    Of(&'static str),
    /// The same, and an owner that is not in the template is one of this kind that exists already.
    OfA(ThingKind, &'static str),
    /// It names nothing, and belongs to the first thing of this kind.
    OfFirst(ThingKind),
    /// It owns the parts that the paths name.
    Uses(&'static str),
    /// It belongs to whatever names it under a key that has one of these words.
    UsedAs(&'static str),
    /// A part whose references are drawn as its owner's, as a thing's are.
    Refers,

    /// A flow to what the paths name. The label's format is read beside the path's last key.
    To(&'static str, &'static str),
    From(&'static str, &'static str),
    /// The same, for an end that may be given by its bare name, and is of this kind.
    ToA(ThingKind, &'static str, &'static str),
    FromA(ThingKind, &'static str, &'static str),
    /// A flow to what the second paths name in the resource at the first.
    Via(&'static str, &'static str, &'static str),
    /// Its subnets' traffic leaves by what the paths name.
    Route(&'static str, &'static str),
    /// The subnets that have the route tables at the paths reach it.
    RoutedFrom(&'static str),

    /// The Neutron network that holds it.
    InNetwork(&'static str),
    /// Each map at the paths names a Neutron network or subnet, and perhaps an address. `.` is the properties.
    Plugs(&'static str),
    /// Its `sub_ports` have VLANs.
    Trunk,
    /// Each map at the paths is a security group's rule.
    Opens(&'static str),
    /// IAM policies for its owner, at the paths.
    Grants(&'static str),
    /// A policy on its owner, which says who may use that.
    Admits(&'static str),
    /// A Lambda permission.
    Permits,
    /// An API Gateway method.
    Method,
    /// An API whose routes are in an OpenAPI document or in SAM's events.
    Routes,
}

pub(super) const fn thing(types: &'static str, kind: ThingKind, caption: &'static str, facts: &'static [Fact]) -> Rule {
    Rule { types, role: Role::Thing, kind, caption, facts }
}

pub(super) const fn part(types: &'static str, kind: ThingKind, caption: &'static str, facts: &'static [Fact]) -> Rule {
    Rule { types, role: Role::Part, kind, caption, facts }
}

/// A part that tells nothing but whose it is.
pub(super) const fn minor(types: &'static str, facts: &'static [Fact]) -> Rule {
    part(types, ThingKind::Plain, "", facts)
}

pub(super) const fn left_out(types: &'static str) -> Rule {
    Rule { types, role: Role::LeftOut, kind: ThingKind::Plain, caption: "", facts: &[] }
}

pub(super) static NO_RULE: Rule = thing("", ThingKind::Plain, "", &[]);
pub(super) static CLOSED_STACK: Rule = thing("", ThingKind::Stack, "", &[]);
/// For a resource whose stack is drawn in its place.
pub(super) static OPEN_STACK: Rule = left_out("");

type Index = LazyLock<HashMap<&'static str, &'static Rule>>;

fn index(rules: &'static [Rule]) -> HashMap<&'static str, &'static Rule> {
    rules.iter().flat_map(|rule| rule.types.split_whitespace().map(move |name| (name, rule))).collect()
}

impl Rule {
    pub fn of(type_name: &str) -> Option<&'static Self> {
        static HEAT: Index = LazyLock::new(|| index(heat::RULES));
        static AWS: Index = LazyLock::new(|| index(aws::RULES));
        match type_name.split_once("::")? {
            ("OS", name) => HEAT.get(name).copied(),
            ("AWS", name) => AWS.get(name).copied(),
            ("Custom", _) => AWS.get(type_name).or(AWS.get("CloudFormation::CustomResource")).copied(),
            _ => None,
        }
    }

    /// `AWS::EKS::Cluster` is an `EKS cluster`. A type that the tables do not list is shown as it is.
    pub fn caption_for(&self, type_name: &str) -> String {
        if !self.caption.is_empty() {
            return self.caption.into();
        }
        let mut parts = type_name.rsplit("::");
        let (Some(name), Some(service), Some("AWS" | "OS")) = (parts.next(), parts.next(), parts.next()) else {
            return type_name.into();
        };
        if self.types.is_empty() {
            return type_name.into();
        }
        let name = name.strip_prefix(service).filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name);
        let mut caption = String::from(service);
        for (at, letter) in name.char_indices() {
            let starts_word = letter.is_uppercase() && name[at + letter.len_utf8()..].starts_with(char::is_lowercase);
            if starts_word || at == 0 {
                caption.push(' ');
            }
            caption.push(if starts_word { letter.to_ascii_lowercase() } else { letter });
        }
        caption
    }

    pub fn is_firewall(&self) -> bool {
        self.facts.iter().any(|fact| matches!(fact, Fact::Opens(_)))
    }

    pub fn is_used_as(&self, keys: &str) -> bool {
        let fits = |words: &str| words.split(' ').any(|word| keys.contains(word));
        self.facts.iter().any(|fact| matches!(fact, Fact::UsedAs(words) if fits(words)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_type_gives_a_caption() {
        let caption = |name| Rule::of(name).unwrap_or(&NO_RULE).caption_for(name);
        assert_eq!(caption("AWS::Backup::BackupVault"), "Backup vault");
        assert_eq!(caption("AWS::EC2::VPNGateway"), "EC2 VPN gateway");
        assert_eq!(caption("AWS::Odd::Thing"), "AWS::Odd::Thing");
    }

    #[test]
    fn no_type_has_two_rules() {
        for rules in [heat::RULES, aws::RULES] {
            let listed: usize = rules.iter().map(|rule| rule.types.split_whitespace().count()).sum();
            assert_eq!(index(rules).len(), listed);
        }
    }
}
