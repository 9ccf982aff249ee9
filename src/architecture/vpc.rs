//! Puts AWS's things in their subnets, zones and VPCs, and tells public subnets from private ones.

use super::aws::INTERNET_GATEWAY;
use super::builder::{Builder, End, Mention};
use super::origins::Source;
use super::{Exposure, LinkKind, Presence, ThingKind};
use crate::dialect::Function;
use crate::source::{HashMap, HashSet, IndexMap};
use crate::value::Truth;

/// Where a thing and its parts say that it is. Each subnet comes with the node that says so.
#[derive(Default)]
struct Whereabouts {
    subnets: Vec<(usize, End)>,
    vpc: Option<usize>,
}

impl Builder<'_> {
    pub fn place(&mut self, places: &[(usize, Mention)]) {
        let mut found: IndexMap<usize, Whereabouts> = IndexMap::default();
        for &(node, mention) in places {
            for owner in &self.owners[node] {
                let whereabouts = found.entry(owner.thing).or_default();
                for place in self.ends(mention) {
                    match (self.things[owner.thing].kind, self.things[place.thing].kind) {
                        (ThingKind::Vpc | ThingKind::Network, _) | (ThingKind::Subnet, ThingKind::Subnet) => {}
                        (_, ThingKind::Subnet) => {
                            let is_undecided = place.is_undecided || owner.is_undecided;
                            whereabouts.subnets.push((node, End { is_undecided, ..place }));
                        }
                        // Its own word counts for more than a part's.
                        (_, ThingKind::Vpc) if whereabouts.vpc.is_none() || self.thing_of(node).is_some() => {
                            whereabouts.vpc = Some(place.thing);
                        }
                        _ => {}
                    }
                }
            }
        }
        for (thing, whereabouts) in &found {
            self.things[*thing].parent = whereabouts.vpc;
        }
        // A subnet that exists already is in the VPC of the security groups that are used in it.
        for whereabouts in found.values() {
            for (_, subnet) in &whereabouts.subnets {
                let subnet = &mut self.things[subnet.thing];
                subnet.parent = subnet.parent.or(whereabouts.vpc);
            }
        }
        for (thing, whereabouts) in &found {
            self.put_in_subnets(*thing, &whereabouts.subnets);
        }
        self.mark_exposure();
        self.add_zones();
    }

    fn put_in_subnets(&mut self, thing: usize, subnets: &[(usize, End)]) {
        let Some((_, first)) = subnets.first() else { return };
        let is_sure = self.things[thing].presence == Presence::Undecided
            || subnets.iter().any(|(_, subnet)| !subnet.is_undecided);
        if is_sure && subnets.iter().all(|(_, subnet)| subnet.thing == first.thing) {
            self.things[thing].parent = Some(first.thing);
            return;
        }
        self.things[thing].parent = self.things[first.thing].parent;
        for &(node, subnet) in subnets {
            self.link(node, End { thing, is_undecided: false }, subnet, LinkKind::Attachment, &[]);
        }
    }

    fn mark_exposure(&mut self) {
        // A subnet without a table of its own has its VPC's main one, which is empty in a new VPC.
        let mut exposures: HashMap<usize, Option<Exposure>> = HashMap::default();
        for (subnet, node) in self.node_of.iter().enumerate() {
            let vpc = self.things[subnet].parent.and_then(|vpc| self.node_of[vpc]);
            if let (ThingKind::Subnet, Some(node), Some(vpc)) = (self.things[subnet].kind, node, vpc)
                && &*self.tree.nodes[vpc].type_name == "AWS::EC2::VPC"
                && self.tree.scope(*node).exporter == self.tree.scope(vpc).exporter
            {
                exposures.insert(subnet, Some(Exposure::Private));
            }
        }
        for (node, properties) in self.properties.iter().enumerate() {
            if self.tree.nodes[node].type_name.ends_with("::SubnetRouteTableAssociation") {
                let has_known_table = properties.at("RouteTableId").iter().any(|table| !table.resources().is_empty());
                for owner in &self.owners[node] {
                    exposures.insert(owner.thing, has_known_table.then_some(Exposure::Private));
                }
            }
        }
        let routed_apart = self.subnets_routed_under_other_conditions();
        for route in self.links.values().filter(|link| link.kind == LinkKind::Route) {
            let gateway = &self.things[route.to];
            let is_outside = self.node_of[route.to].is_none();
            let is_internet = gateway.caption == INTERNET_GATEWAY || gateway.id.starts_with("existing:igw-");
            let shares_condition =
                self.things[route.from].presence == Presence::Undecided && !routed_apart.contains(&route.from);
            let is_as_sure_as_subnet = !route.is_undecided || shares_condition;
            let exposure = exposures.entry(route.from).or_default();
            if is_internet && is_as_sure_as_subnet {
                *exposure = Some(Exposure::Public);
            } else if (is_internet || is_outside) && *exposure != Some(Exposure::Public) {
                *exposure = None;
            }
        }
        for (subnet, exposure) in exposures {
            if self.things[subnet].kind == ThingKind::Subnet {
                self.things[subnet].exposure = exposure;
            }
        }
    }

    /// Those with a route, table or association whose condition is open, and is not the subnet's own.
    fn subnets_routed_under_other_conditions(&self) -> HashSet<usize> {
        let tree = self.tree;
        let mut subnets = HashSet::default();
        for (node, own) in tree.nodes.iter().enumerate() {
            if !own.type_name.contains("Route") || tree.state(node).enabled == Truth::True {
                continue;
            }
            for owner in &self.owners[node] {
                if self.node_of[owner.thing].is_some_and(|subnet| tree.condition(subnet) != tree.condition(node)) {
                    subnets.insert(owner.thing);
                }
            }
        }
        subnets
    }

    fn add_zones(&mut self) {
        let mut zones: HashMap<(usize, String), usize> = HashMap::default();
        for subnet in 0..self.things.len() {
            let (Some(node), Some(vpc)) = (self.node_of[subnet], self.things[subnet].parent) else { continue };
            if self.things[subnet].kind != ThingKind::Subnet {
                continue;
            }
            let Some(name) = self.zone_name(node) else { continue };
            let zone = *zones.entry((vpc, name.clone())).or_insert_with(|| {
                let zone = self.add_thing(format!("zone:{}:{name}", self.things[vpc].id), ThingKind::Zone, name, None);
                self.things[zone].caption = "Availability zone".into();
                self.things[zone].parent = Some(vpc);
                self.things[zone].presence = Presence::Created;
                zone
            });
            self.things[subnet].parent = Some(zone);
        }
    }

    /// `None` unless the name tells this zone from others.
    fn zone_name(&self, node: usize) -> Option<String> {
        let [zone] = &self.properties[node].at("AvailabilityZone AvailabilityZoneId")[..] else { return None };
        if zone.value.holds_secret() {
            return None;
        }
        let [origin] = &zone.origins[..] else { return zone.text(".") };
        match origin.source {
            _ if zone.value.is_known() => zone.text("."),
            Source::Written { expr, .. } if expr.as_call().is_some_and(|call| call.function == Function::GetAzs) => {
                let index: u16 = origin.steps.trim_matches(['[', ']']).parse().ok()?;
                Some(format!("Zone {}", u32::from(index) + 1))
            }
            Source::Parameter { scope, index } => {
                let name = &self.tree.scopes[scope].stack.template.parameters[index].declaration.name;
                Some(format!("‹{name}{}›", origin.steps))
            }
            _ => zone.text("."),
        }
    }
}
