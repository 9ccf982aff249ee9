//! The edges that Heat's resource plug-ins add.
//!
//! A plug-in compares ids before anything is created. The ids of Neutron resources are then all unset and so compare
//! equal, which is why a port waits for the subnets of every network that the template makes.

use super::{EdgeKind, Reason};
use crate::catalog::{Catalog, Property, ResourceType};
use crate::eval::Stack;
use crate::limits;
use crate::source::{HashMap, HashSet, Named, Text};
use crate::template::{Field, Item};
use crate::value::{Data, Truth, Value, python};

const SUBNET: &str = "OS::Neutron::Subnet";
const PORT: &str = "OS::Neutron::Port";
const ROUTER: &str = "OS::Neutron::Router";
const INTERFACE: &str = "OS::Neutron::RouterInterface";
const GATEWAY: &str = "OS::Neutron::RouterGateway";
const FLOATING_IP: &str = "OS::Neutron::FloatingIP";
const ROUTE_TABLE: &str = "AWS::EC2::RouteTable";

/// A type, and the path to the property that holds an id.
type Place = (&'static str, &'static [&'static str]);

const SUBNET_NETWORK: Place = (SUBNET, &["network"]);
const INTERFACE_ROUTER: Place = (INTERFACE, &["router"]);
const INTERFACE_SUBNET: Place = (INTERFACE, &["subnet"]);
const ROUTER_NETWORK: Place = (ROUTER, &["external_gateway_info", "network"]);
const GATEWAY_NETWORK: Place = (GATEWAY, &["network"]);
const GATEWAY_ROUTER: Place = (GATEWAY, &["router_id"]);

/// The dependent waits for each prerequisite that holds the same id.
const SAME_ID: [(Place, Place, &str); 10] = [
    ((PORT, &["network"]), SUBNET_NETWORK, "A port waits for the subnets of its network"),
    (ROUTER_NETWORK, SUBNET_NETWORK, "A router waits for the subnets of its external network"),
    (GATEWAY_NETWORK, SUBNET_NETWORK, "A router's gateway waits for the subnets of its network"),
    (GATEWAY_ROUTER, INTERFACE_ROUTER, "A router's gateway waits for the router's interfaces"),
    (
        (FLOATING_IP, &["floating_network"]),
        ROUTER_NETWORK,
        "A floating IP waits for the routers with a gateway on its network",
    ),
    ((FLOATING_IP, &["floating_network"]), GATEWAY_NETWORK, "A floating IP waits for the gateways on its network"),
    (("OS::Neutron::ExtraRoute", &["router_id"]), INTERFACE_ROUTER, "An extra route waits for its router's interfaces"),
    (("OS::Neutron::ExtraRoute", &["router_id"]), GATEWAY_ROUTER, "An extra route waits for its router's gateway"),
    (("OS::Neutron::ExtraRouteSet", &["router"]), INTERFACE_ROUTER, "Extra routes wait for their router's interfaces"),
    (
        ("AWS::EC2::VPCGatewayAttachment", &["VpcId"]),
        (ROUTE_TABLE, &["VpcId"]),
        "A gateway attachment waits for its VPC's route tables",
    ),
];
const SERVER_RULE: &str = "A server waits for the subnets of its networks";
const PORT_RULE: &str = "A floating IP waits for the router interfaces on its port's subnet";

/// Empty if the id is unset. One that is not known is its readable text, so it equals only itself.
type Id = Text;

struct Finder<'a> {
    stack: &'a Stack,
    catalog: &'a Catalog,
    /// The resources of each built-in type.
    by_type: HashMap<&'a str, Vec<(usize, &'a ResourceType)>>,
    found: Vec<(usize, usize, Reason)>,
}

/// Each as `(prerequisite, dependent, reason)`. At most [`limits::IMPLICIT_EDGES`].
pub(super) fn reasons(stack: &Stack, catalog: &Catalog) -> Vec<(usize, usize, Reason)> {
    let mut finder = Finder { stack, catalog, by_type: HashMap::default(), found: Vec::new() };
    for (index, state) in stack.resources.iter().enumerate() {
        if let Some(facts) = catalog.find(&state.resolved_type) {
            finder.by_type.entry(&facts.name).or_default().push((index, facts));
        }
    }
    let has_prerequisites =
        [SUBNET, ROUTER, INTERFACE, GATEWAY, ROUTE_TABLE].iter().any(|name| finder.by_type.contains_key(name));
    if has_prerequisites && stack.template.version.rules().has_plugins {
        finder.match_ids();
        finder.match_servers();
        finder.match_floating_ips();
    }
    finder.found
}

impl<'a> Finder<'a> {
    fn all(&self, type_name: &str) -> Vec<(usize, &'a ResourceType)> {
        self.by_type.get(type_name).cloned().unwrap_or_default()
    }

    /// One property, under its name or its old one. `None` if it is not given.
    fn property(&self, resource: usize, facts: &ResourceType, name: &str) -> Option<Value> {
        let written = self.stack.template.resources[resource].properties();
        let wanted = [Some(name), facts.properties.get(name)?.old_name.as_deref()];
        let early = |expr| self.stack.evaluate_before_creation(expr, self.catalog);
        let given = match written {
            Some(map) if map.as_map().is_some() => {
                let present = |name: &&str| self.stack.resources[resource].properties.get(name).is_some();
                let names = wanted.into_iter().flatten().filter(present);
                Value::map(names.filter_map(|name| Some((name.into(), early(map.get(name)?)))))
            }
            _ => written.map(early).unwrap_or_default(),
        };
        entry(&given, &facts.properties, name)
    }

    fn id_at(&self, resource: usize, facts: &ResourceType, path: &[&str]) -> Option<Id> {
        let outer = self.property(resource, facts, path[0])?;
        match path.get(1) {
            Some(key) => id(&entry(&outer, facts.properties[path[0]].keys(), key)?),
            None => id(&outer),
        }
    }

    fn by_id(&self, (type_name, path): Place) -> Named<Vec<usize>> {
        let mut holders = Named::<Vec<usize>>::default();
        for (resource, facts) in self.all(type_name) {
            // An interface given by its port has no subnet, and the plug-ins take that for an unset one.
            let id =
                self.id_at(resource, facts, path).or_else(|| ((type_name, path) == INTERFACE_SUBNET).then(Id::default));
            id.into_iter().for_each(|id| holders.entry(id).or_default().push(resource));
        }
        holders
    }

    /// `blindly` if the engine matched them only because an id is unset.
    fn add(&mut self, prerequisites: Option<&Vec<usize>>, dependent: usize, rule: &str, blindly: bool, when: Truth) {
        let caveat = if blindly {
            ". Heat cannot tell which those are before they exist, so it waits for all that might be"
        } else {
            ""
        };
        let path = Text::from([rule, caveat].concat());
        let span = self.stack.template.resources[dependent].type_span;
        let when = when.and(self.stack.resources[dependent].enabled);
        for &prerequisite in prerequisites.into_iter().flatten().take(limits::IMPLICIT_EDGES - self.found.len()) {
            let active = when.and(self.stack.resources[prerequisite].enabled);
            let reason = Reason { kind: EdgeKind::Implicit, path: path.clone(), span, active, reference: None };
            self.found.push((prerequisite, dependent, reason));
        }
    }

    fn match_ids(&mut self) {
        for ((type_name, path), place, rule) in SAME_ID {
            if !self.by_type.contains_key(type_name) || !self.by_type.contains_key(place.0) {
                continue;
            }
            let holders = self.by_id(place);
            for (dependent, facts) in self.all(type_name) {
                // Here alone, the plug-in turns one side's empty id into null, which equals nothing.
                let comparable = |id: &Id| !(id.is_empty() && (type_name, place) == (FLOATING_IP, GATEWAY_NETWORK));
                if let Some(id) = self.id_at(dependent, facts, path).filter(comparable) {
                    self.add(holders.get(&id), dependent, rule, id.is_empty(), Truth::True);
                }
            }
        }
    }

    fn match_servers(&mut self) {
        let subnets = self.by_id(SUBNET_NETWORK);
        if subnets.is_empty() {
            return;
        }
        for (server, facts) in self.all("OS::Nova::Server") {
            let networks = self.property(server, facts, "networks").unwrap_or_default();
            let ids = item_ids(&networks, &facts.properties["networks"], "network");
            let mut wanted: Vec<&str> = match ids.iter().any(|id| id.is_empty()) {
                true if self.found.len() < limits::IMPLICIT_EDGES => subnets.keys().map(|id| &**id).collect(),
                _ => ids.iter().flat_map(|id| [id, ""]).collect(),
            };
            wanted.sort_unstable();
            wanted.dedup();
            for id in wanted {
                let blindly = id.is_empty() || !ids.iter().any(|own| **own == *id);
                self.add(subnets.get(id), server, SERVER_RULE, blindly, Truth::True);
            }
        }
    }

    fn match_floating_ips(&mut self) {
        let interfaces = self.by_id(INTERFACE_SUBNET);
        let subnets_of = |(port, facts): (usize, &ResourceType)| {
            let addresses = self.property(port, facts, "fixed_ips").unwrap_or_default();
            (port, item_ids(&addresses, &facts.properties["fixed_ips"], "subnet"))
        };
        let ports: HashMap<_, _> = if interfaces.is_empty() {
            HashMap::default()
        } else {
            self.all(PORT).into_iter().map(subnets_of).collect()
        };
        let unset = [Id::default()];
        for type_name in [FLOATING_IP, "OS::Neutron::FloatingIPAssociation", "OS::Neutron::FloatingIPPortForward"] {
            for (dependent, _) in self.all(type_name) {
                let mut seen = HashSet::default();
                for (port, when) in self.written_prerequisites(dependent) {
                    let subnets = match ports.get(&port) {
                        Some(subnets) if type_name != FLOATING_IP => &subnets[..subnets.len().min(1)],
                        Some(subnets) if subnets.is_empty() => &unset,
                        subnets => subnets.map_or(&[][..], Vec::as_slice),
                    };
                    for id in subnets.iter().filter(|id| seen.insert((*id, when))) {
                        self.add(interfaces.get(id), dependent, PORT_RULE, id.is_empty(), when);
                    }
                }
            }
        }
    }

    fn written_prerequisites(&self, resource: usize) -> Vec<(usize, Truth)> {
        let stack = self.stack;
        let prerequisite = |index: usize| match (stack.template.references[index].site.field, stack.references[index]) {
            (Field::Properties | Field::Metadata | Field::DependsOn, state) => match state.target? {
                Item::Resource(target) => Some((target, state.taken.and(stack.resources[target].enabled))),
                _ => None,
            },
            _ => None,
        };
        let references = stack.template.references_from(Item::Resource(resource));
        if stack.resources[resource].external {
            Default::default()
        } else {
            references.filter_map(prerequisite).collect()
        }
    }
}

fn entry(map: &Value, schema: &Named<Property>, name: &str) -> Option<Value> {
    let property = schema.get(name)?;
    let old = property.old_name.as_ref().and_then(|old_name| map.get(old_name));
    let given = old.clone().filter(|old| !old.is_null()).or_else(|| map.get(name)).or(old);
    if map.is_unknown() { Some(map.clone()) } else { given }
}

fn id(value: &Value) -> Option<Id> {
    match value.data() {
        Data::Null => Some(Id::default()),
        Data::Float(_) | Data::List(_) | Data::Map(_) => None,
        _ => Some(python::text(value).into()),
    }
}

/// The id under `key` in each item of a list. Nothing if any item is malformed, as the plug-in then gives up.
fn item_ids(list: &Value, property: &Property, key: &str) -> Vec<Id> {
    let well_formed = |item: &Value| item.is_null() || item.is_unknown() || item.as_map().is_some();
    let ids =
        list.items().map(|item| id(&entry(&Some(item).filter(well_formed)?, property.keys(), key).unwrap_or_default()));
    ids.collect::<Option<_>>().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Analysis;
    use crate::graph::Graph;

    /// The active implicit edges as `dependent<prerequisite`, and the number of cycles. `@` stands for `OS::Neutron::`.
    fn edges(resources: &str) -> (String, usize) {
        let head = "heat_template_version: rocky\nparameters: {a: {type: string}, b: {type: string}}";
        let text = format!("{head}\nresources:\n  net: {{type: @Net}}\n  other: {{type: @Net}}{resources}");
        let stack = Analysis::of_text(&text.replace('@', "OS::Neutron::"), &[]).root.unwrap();
        let graph = Graph::of(&stack, Some(&Catalog::built_in()));
        let name = |resource: usize| &stack.template.resources[resource].declaration.name;
        let implicit = |reason: &Reason| reason.kind == EdgeKind::Implicit && reason.active == Truth::True;
        let found = graph.edges.iter().filter(|edge| edge.reasons.iter().any(implicit));
        let mut names: Vec<_> =
            found.map(|edge| format!("{}<{}", name(edge.dependent), name(edge.prerequisite))).collect();
        names.sort();
        (names.join(" "), graph.cycles.len())
    }

    #[test]
    fn unset_ids_are_equal_and_others_equal_only_themselves() {
        let found = edges(
            "
  s1: {type: @Subnet, properties: {network_id: {get_resource: other}}}
  s2: {type: @Subnet, properties: {network: public}}
  s3: {type: @Subnet, properties: {network: {get_param: a}}}
  s4: {type: @Subnet, condition: false, properties: {network: public}}
  p1: {type: @Port, properties: {network: {get_resource: net}}}
  p2: {type: @Port, properties: {network: public}}
  p3: {type: @Port, properties: {network: {get_param: a}}}
  p4: {type: @Port, properties: {network: {get_param: b}}}
  v1: {type: OS::Nova::Server, properties: {networks: [{uuid: public}]}}
  v2: {type: OS::Nova::Server, properties: {networks: [{port: p}]}}
  v3: {type: OS::Nova::Server}",
        );
        assert_eq!(found.0, "p1<s1 p2<s2 p3<s3 v1<s1 v1<s2 v2<s1 v2<s2 v2<s3");
    }

    #[test]
    fn floating_ips_and_routes_wait_for_routers() {
        let found = edges(
            "
  router: {type: @Router, properties: {external_gateway_info: {network: public}}}
  link: {type: @RouterInterface, properties: {router: {get_resource: router}, subnet: inner}}
  port: {type: @Port, properties: {network: n, fixed_ips: [{subnet: first}, {subnet_id: inner}]}}
  ip: {type: @FloatingIP, properties: {floating_network: public, port_id: {get_resource: port}}}
  tie: {type: @FloatingIPAssociation, properties: {port_id: {get_resource: port}}}
  route: {type: @ExtraRoute, properties: {router_id: {get_resource: router}}}",
        );
        assert_eq!(found.0, "ip<link ip<router route<link");
    }

    #[test]
    fn an_implicit_edge_can_close_a_cycle() {
        let found = edges(
            "
  port: {type: @Port, properties: {network: {get_resource: net}}}
  subnet: {type: @Subnet, properties: {network: {get_resource: other}, gateway_ip: {get_attr: [port, name]}}}",
        );
        assert_eq!(found, ("port<subnet".into(), 1));
    }
}
