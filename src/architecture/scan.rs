//! What can be told from any resource's properties, whatever its type: by the keys under which it names others.

use super::ThingKind;
use super::builder::{Builder, Mention, Target};
use super::rules::{Fact, Role};
use super::slot::Slot;
use crate::value::Value;

/// Software configuration and labels, which plug nothing in.
const SKIPPED_KEYS: &[&str] =
    &["user_data", "UserData", "metadata", "personality", "Tags", "tags", "Description", "value_specs", "TemplateURL"];
/// Data for a program, where a key says nothing about the resource itself.
const DATA_KEYS: &[&str] = &["Environment", "Parameters", "DefinitionSubstitutions"];
const SUBNET_KEYS: &[&str] = &["SubnetId", "SubnetIds", "Subnets", "VPCZoneIdentifier", "VpcSubnetIds", "Ec2SubnetId"];
const VPC_KEYS: &[&str] = &["VpcId", "VPCId"];
const FIREWALL_KEYS: &[&str] =
    &["security_groups", "SecurityGroups", "SecurityGroupIds", "VPCSecurityGroups", "VpcSecurityGroupIds", "GroupSet"];

/// A larger value without ids in it is data, and many resources may share it.
const MOST_SEARCHED_BYTES: usize = 1 << 16;

/// Each with the node whose properties say so.
#[derive(Default)]
pub(super) struct Mentions {
    /// Parts that it uses.
    pub uses: Vec<(usize, Mention)>,
    /// Subnets and VPCs that it is in.
    pub places: Vec<(usize, Mention)>,
    pub references: Vec<(usize, Mention)>,
    /// The names of security groups that it uses, and that exist already.
    pub outside_firewalls: Vec<(usize, String)>,
}

fn is_telling(key: &str) -> bool {
    [SUBNET_KEYS, VPC_KEYS, FIREWALL_KEYS].iter().any(|keys| keys.contains(&key))
}

fn has_telling_key(value: &Value) -> bool {
    let mut entries = value.as_map().into_iter().flatten();
    entries.any(|(key, item)| is_telling(key) || has_telling_key(item))
        || value.as_list().unwrap_or_default().iter().any(has_telling_key)
}

impl<'a> Builder<'a> {
    pub fn scan_properties(&mut self) -> Mentions {
        let mut mentions = Mentions::default();
        for node in 0..self.tree.nodes.len() {
            if self.tree.nodes[node].rule.role != Role::LeftOut {
                self.scan(node, &self.properties[node].clone(), &mut Vec::new(), &mut mentions);
            }
        }
        mentions
    }

    fn scan(&mut self, node: usize, slot: &Slot<'a>, keys: &mut Vec<String>, mentions: &mut Mentions) {
        let is_closed = self.tree.nodes[node].rule.kind == ThingKind::Stack;
        for slot in slot.each() {
            let Some(entries) = slot.value.as_map() else {
                self.scan_leaf(node, &slot, keys, mentions);
                continue;
            };
            for (key, value) in entries {
                let may_name_by_text = !is_closed && value.size() < MOST_SEARCHED_BYTES;
                let may_name = !value.is_known() || may_name_by_text && (is_telling(key) || has_telling_key(value));
                if may_name
                    && !SKIPPED_KEYS.contains(&&**key)
                    && let Some(inner) = slot.get(key)
                {
                    keys.push(key.to_string());
                    self.scan(node, &inner, keys, mentions);
                    keys.pop();
                }
            }
        }
    }

    fn scan_leaf(&mut self, node: usize, slot: &Slot<'a>, keys: &[String], mentions: &mut Mentions) {
        let nodes = &self.tree.nodes;
        let rule = nodes[node].rule;
        let is_data = self.properties[node].value.get("ServiceToken").is_some()
            || keys.iter().any(|key| DATA_KEYS.contains(&&**key));
        let key = if is_data { "" } else { keys.last().map_or("", String::as_str) };
        for (place_keys, kind) in [(SUBNET_KEYS, ThingKind::Subnet), (VPC_KEYS, ThingKind::Vpc)] {
            if place_keys.contains(&key) {
                let places = self.targets(slot, Some(kind));
                mentions.places.extend(places.into_iter().map(|place| (node, place)));
                return;
            }
        }
        let mut named = self.nodes_in(slot);
        if named.is_empty()
            && FIREWALL_KEYS.contains(&key)
            && let Some(name) = slot.text(".")
        {
            match self.by_name(&name, ThingKind::Security) {
                Some(group) => named.push(Mention { target: Target::Node(group), is_undecided: slot.is_undecided() }),
                None => mentions.outside_firewalls.push((node, name)),
            }
        }
        let path = keys.join(".");
        let is_policy = keys.iter().any(|key| key.ends_with("PolicyDocument"));
        for mention in named {
            let Target::Node(other) = mention.target else { continue };
            let other = nodes[other].rule;
            if is_data && matches!(other.kind, ThingKind::Subnet | ThingKind::Vpc) {
                continue;
            }
            // A rule names the groups that it admits, and a policy the roles.
            let may_use = !is_data && !is_policy;
            let is_rule_of_group =
                other.is_firewall() && rule.role == Role::Part && nodes[node].type_name.contains("SecurityGroup");
            if may_use && !is_rule_of_group && other.is_used_as(&path) {
                mentions.uses.push((node, mention));
            } else if rule.role == Role::Thing || rule.facts.contains(&Fact::Refers) {
                mentions.references.push((node, mention));
            }
        }
    }
}
