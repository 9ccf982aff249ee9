//! Plugs machines, routers and balancers into Neutron's networks.

use super::builder::{Builder, End};
use super::facts::Direction;
use super::rules::Fact;
use super::slot::Slot;
use super::{LinkKind, Presence, ThingKind};
use crate::value::address::Range;

const NETWORK_KEYS: &str = "network network_id uuid vip_network";
const SUBNET_KEYS: &str = "subnet subnet_id vip_subnet";
const ADDRESS_KEYS: &str = "ip_address fixed_ip vip_address";

impl<'a> Builder<'a> {
    /// What must be known of subnets and trunks before anything is plugged in.
    pub fn prepare_networks(&mut self, node: usize) {
        let properties = self.properties[node].clone();
        for fact in self.tree.nodes[node].rule.facts {
            if let (Fact::InNetwork(paths), Some(subnet)) = (fact, self.thing_of(node)) {
                let networks = self.ends_at(&properties, paths, Some(ThingKind::Network));
                self.put_in_network(subnet, &networks);
            }
            if *fact == Fact::Trunk {
                for sub_port in properties.at("sub_ports") {
                    let Some(vlan) = sub_port.format("VLAN {segmentation_id}") else { continue };
                    for (port, _) in sub_port.at("port").iter().flat_map(Slot::resources) {
                        self.vlans.insert(port, vlan.clone());
                    }
                }
            }
        }
    }

    fn put_in_network(&mut self, subnet: usize, networks: &[End]) {
        let [network] = networks else { return };
        if self.things[subnet].parent.is_none()
            && self.things[subnet].kind == ThingKind::Subnet
            && self.things[network.thing].kind == ThingKind::Network
        {
            self.things[subnet].parent = Some(network.thing);
            self.subnets.entry(network.thing).or_default().push(subnet);
        }
    }

    pub fn plug(&mut self, node: usize, paths: &str) {
        let is_gateway = paths == "external_gateway_info" || self.tree.nodes[node].type_name.ends_with("RouterGateway");
        for port in self.properties[node].at(paths) {
            if port.value.as_map().is_none() {
                for owner in &self.owners[node] {
                    self.things[owner.thing].details.push("network unknown".into());
                }
            }
            let networks = self.ends_at(&port, NETWORK_KEYS, Some(ThingKind::Network));
            for network in &networks {
                self.things[network.thing].is_external |= is_gateway;
            }
            let mut addresses = port.at("fixed_ips external_fixed_ips");
            if addresses.is_empty() {
                addresses.push(port.clone());
            }
            for fixed in addresses {
                let address = fixed.text(ADDRESS_KEYS);
                let mut ends = self.ends_at(&fixed, SUBNET_KEYS, Some(ThingKind::Subnet));
                if let [subnet] = ends[..] {
                    self.put_in_network(subnet.thing, &networks);
                }
                if ends.is_empty() {
                    ends.extend(
                        networks.iter().map(|network| End {
                            thing: self.subnet_for(network.thing, address.as_deref()),
                            ..*network
                        }),
                    );
                }
                let labels = Vec::from_iter(address.into_iter().chain(self.vlans.get(&node).cloned()));
                self.link_owners(node, Direction::Out, &ends, LinkKind::Attachment, &labels);
            }
        }
    }

    /// The subnet that a port gets its address from, or the network itself if that is open.
    fn subnet_for(&self, network: usize, address: Option<&str>) -> usize {
        let subnets = self.subnets.get(&network).map_or(&[][..], Vec::as_slice);
        let range_of = |subnet: usize| Range::parse(&self.properties[self.node_of[subnet]?].text("cidr")?);
        let address = address.and_then(Range::parse);
        let holds = |subnet: usize| Some(range_of(subnet)?.contains(address?));
        if let Some(subnet) = subnets.iter().find(|subnet| holds(**subnet) == Some(true)) {
            return *subnet;
        }
        // A network that exists already may have subnets that are not known here.
        match subnets {
            [only] if self.things[network].presence != Presence::Existing && holds(*only).is_none() => *only,
            _ => network,
        }
    }
}
