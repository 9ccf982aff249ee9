//! What security groups open: a badge for each source, or in AWS an arrow from the things in a source group.

use super::builder::{Builder, End, Mention, Target};
use super::facts::Direction;
use super::rules::Fact;
use super::slot::Slot;
use super::{BadgeKind, LinkKind};
use crate::source::IndexMap;

const RANGE_KEYS: &str = "remote_ip_prefix CidrIp CidrIpv6 SourcePrefixListId";
const GROUP_KEYS: &str = "remote_group remote_group_id SourceSecurityGroupId SourceSecurityGroupName";
const ANYWHERE: &str = "anywhere";

/// What one thing opens to one source.
#[derive(Default)]
struct Opening {
    /// The ports of each protocol.
    ports: IndexMap<String, Vec<String>>,
    nodes: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct Audience {
    thing: usize,
    source: String,
    is_undecided: bool,
}

impl<'a> Builder<'a> {
    pub fn add_firewalls(&mut self, outside: &[(usize, String)]) {
        let mut openings: IndexMap<Audience, Opening> = IndexMap::default();
        for node in 0..self.tree.nodes.len() {
            for fact in self.tree.nodes[node].rule.facts {
                let Fact::Opens(paths) = fact else { continue };
                for rule in self.properties[node].at(paths) {
                    self.read_rule(node, &rule, &mut openings);
                }
            }
        }
        // A card may not have room for all, and what is open to everyone matters most.
        let (public, private): (Vec<_>, Vec<_>) =
            openings.into_iter().partition(|(audience, _)| audience.source == ANYWHERE);
        for (Audience { thing, source, is_undecided }, opening) in public.into_iter().chain(private) {
            let opened = Vec::from_iter(opening.ports.iter().map(|(protocol, ports)| describe(protocol, ports)));
            let text = format!("{} from {source}", opened.join("; "));
            for node in opening.nodes {
                self.badge(node, End { thing, is_undecided }, BadgeKind::Firewall, text.clone());
            }
        }
        for (node, name) in outside {
            for owner in self.owners[*node].clone() {
                self.badge(*node, owner, BadgeKind::Firewall, format!("group {name}"));
            }
        }
    }

    fn read_rule(&mut self, node: usize, rule: &Slot<'a>, openings: &mut IndexMap<Audience, Opening>) {
        if rule.text("direction").as_deref() == Some("egress") {
            return;
        }
        let groups = Vec::from_iter(rule.at(GROUP_KEYS).iter().flat_map(Slot::resources));
        if groups.is_empty() {
            let outside_group = rule.at(GROUP_KEYS).first().and_then(|group| self.given_by(group));
            let source = outside_group.map_or_else(|| source(rule), |group| format!("group {}", group.name));
            self.open(node, rule, &source, rule.is_undecided(), openings);
        }
        for (group, is_undecided) in groups {
            let is_undecided = is_undecided || rule.is_undecided();
            let is_other = |sender: &End| self.owners[node].iter().any(|owner| owner.thing != sender.thing);
            if rule.value.get("IpProtocol").is_none() || !self.owners[group].iter().any(is_other) {
                self.open(node, rule, &self.tree.title(group), is_undecided, openings);
                continue;
            }
            let senders = self.ends(Mention { target: Target::Node(group), is_undecided });
            let (protocol, ports) = protocol_and_ports(rule, None);
            self.link_owners(node, Direction::In, &senders, LinkKind::Grant, &[describe(&protocol, ports.as_slice())]);
        }
    }

    fn open(
        &self,
        node: usize,
        rule: &Slot,
        source: &str,
        is_undecided: bool,
        openings: &mut IndexMap<Audience, Opening>,
    ) {
        // In Heat, only a rule that is a resource of its own has a default.
        let is_resource = self.tree.nodes[node].type_name.ends_with("::SecurityGroupRule");
        let (protocol, ports) = protocol_and_ports(rule, is_resource.then_some("tcp"));
        for owner in &self.owners[node] {
            let is_undecided = owner.is_undecided || is_undecided;
            let opening =
                openings.entry(Audience { thing: owner.thing, source: source.into(), is_undecided }).or_default();
            let listed = opening.ports.entry(protocol.clone()).or_default();
            // No ports stand for all of them.
            let ports = ports.clone().unwrap_or_default();
            if !listed.contains(&ports) {
                listed.push(ports);
            }
            if opening.nodes.last() != Some(&node) {
                opening.nodes.push(node);
            }
        }
    }
}

fn source(rule: &Slot) -> String {
    let is_given = |keys| !rule.at(keys).is_empty();
    if rule.value.as_map().is_none() {
        return "?".into();
    }
    if is_given(GROUP_KEYS) {
        return rule.text(GROUP_KEYS).unwrap_or_else(|| "another group".into());
    }
    if rule.text("remote_mode").as_deref() == Some("remote_group_id") {
        return "its own group".into();
    }
    match rule.text(RANGE_KEYS) {
        Some(range) if range == "0.0.0.0/0" || range == "::/0" => ANYWHERE.into(),
        Some(range) => range,
        None if is_given("SourcePrefixListId") => "a prefix list".into(),
        None if is_given(RANGE_KEYS) => "?".into(),
        None => ANYWHERE.into(),
    }
}

fn protocol_and_ports(rule: &Slot, default: Option<&str>) -> (String, Option<String>) {
    let read = |keys| rule.text(keys).or_else(|| rule.at(keys).first().map(|_| "?".to_owned()));
    let protocol = match read("protocol IpProtocol")
        .map(|name| if name.starts_with('‹') { name } else { name.to_lowercase() })
        .as_deref()
        .or(default)
    {
        None if rule.value.as_map().is_none() => "?".to_owned(),
        None | Some("-1" | "any") => return ("all".into(), None),
        Some("1" | "icmp") => return ("icmp".into(), None),
        Some("58" | "icmpv6" | "ipv6-icmp") => return ("icmpv6".into(), None),
        Some("6") => "tcp".into(),
        Some("17") => "udp".into(),
        Some(number) if number.parse::<u8>().is_ok() => format!("protocol {number}"),
        Some(name) => name.into(),
    };
    let ports = match (read("port_range_min FromPort"), read("port_range_max ToPort")) {
        (Some(first), Some(last)) if matches!(&*first, "0" | "1") && last == "65535" => None,
        (Some(first), Some(last)) if first != last => Some(format!("{first}–{last}")),
        (first, last) => first.or(last),
    };
    (protocol, ports)
}

fn describe(protocol: &str, ports: &[String]) -> String {
    let is_all = ports.is_empty() || ports.iter().any(String::is_empty);
    match protocol {
        "tcp" | "udp" if is_all => format!("all {protocol}"),
        _ if is_all => protocol.into(),
        _ => format!("{protocol} {}", ports.join(", ")),
    }
}
