//! The ranges and the fixed addresses that one stack declares.

use std::cell::OnceCell;

use crate::dialect::Function;
use crate::eval::{Nested, Stack};
use crate::source::{HashSet, IndexMap, Span, Text};
use crate::template::{Expr, Item};
use crate::value::address::Range;
use crate::value::{Truth, Value};

/// Tells networks, VPCs and subnets apart. Two unknown ids may read alike, so their values do not.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Id {
    Resource(usize),
    Parameter(Text),
    Given(Value),
}

/// An address or a range.
#[derive(Clone)]
pub(super) struct Written {
    pub resource: usize,
    pub text: Text,
    pub range: Range,
    pub span: Span,
    /// Its resource exists with these values.
    pub is_certain: bool,
}

pub(super) struct Address {
    pub written: Written,
    pub network: Option<Id>,
    pub subnet: Option<Id>,
    pub names_subnet: bool,
}

pub(super) struct Subnet {
    pub network: Option<Id>,
    pub range: Option<Written>,
}

pub(super) struct Plan<'a> {
    pub stack: &'a Stack,
    /// By resource.
    pub subnets: IndexMap<usize, Subnet>,
    /// Each subnet's range, by its network or VPC. `None` for what is not known.
    pub subnet_ranges: IndexMap<Option<Id>, Vec<Option<Written>>>,
    /// The same for the blocks of each VPC.
    pub vpc_ranges: IndexMap<Option<Id>, Vec<Option<Written>>>,
    pub addresses: Vec<Address>,
    handed_on: OnceCell<HashSet<usize>>,
}

/// A part of a resource's properties, with as much of its text as can be found.
#[derive(Clone)]
struct Property<'a> {
    stack: &'a Stack,
    resource: usize,
    value: Value,
    expr: Option<&'a Expr>,
    span: Span,
}

impl<'a> Plan<'a> {
    pub fn of(stack: &'a Stack) -> Self {
        let mut plan = Self {
            stack,
            subnets: IndexMap::default(),
            subnet_ranges: IndexMap::default(),
            vpc_ranges: IndexMap::default(),
            addresses: Vec::new(),
            handed_on: OnceCell::new(),
        };
        for (resource, state) in stack.resources.iter().enumerate() {
            if !state.enabled.possible() || state.external {
                continue;
            }
            let own = || {
                let written = &stack.template.resources[resource];
                Property {
                    stack,
                    resource,
                    value: state.properties.clone(),
                    expr: written.properties(),
                    span: written.type_span,
                }
            };
            match &*state.resolved_type {
                "OS::Neutron::Subnet" => plan.add_subnet(&own(), &["network", "network_id"], "cidr"),
                "AWS::EC2::Subnet" => plan.add_subnet(&own(), &["VpcId"], "CidrBlock"),
                "AWS::EC2::VPC" => plan.add_block(Some(Id::Resource(resource)), &own()),
                "AWS::EC2::VPCCidrBlock" if own().get(&["CidrBlock", "Ipv4IpamPoolId"]).is_some() => {
                    plan.add_block(own().id(&["VpcId"]), &own());
                }
                "OS::Neutron::Port" => {
                    own().items("fixed_ips").iter().for_each(|fixed| plan.add_address(&own(), fixed))
                }
                "OS::Nova::Server" => own().items("networks").iter().for_each(|nic| plan.add_address(nic, nic)),
                "AWS::EC2::Instance" | "AWS::EC2::NetworkInterface" => {
                    for nic in own().items("NetworkInterfaces").iter().chain([&own()]) {
                        plan.add_address(nic, nic);
                    }
                }
                "OS::Octavia::LoadBalancer" | "OS::Neutron::LBaaS::LoadBalancer" => plan.add_address(&own(), &own()),
                _ => {}
            }
        }
        plan
    }

    fn add_subnet(&mut self, subnet: &Property, network_keys: &[&str], range_key: &str) {
        let network = subnet.id(network_keys);
        let range = subnet.range(&[range_key]);
        self.subnet_ranges.entry(network.clone()).or_default().push(range.clone());
        self.subnets.insert(subnet.resource, Subnet { network, range });
    }

    fn add_block(&mut self, vpc: Option<Id>, block: &Property) {
        self.vpc_ranges.entry(vpc).or_default().push(block.range(&["CidrBlock"]));
    }

    fn add_address(&mut self, port: &Property, fixed: &Property) {
        const SUBNET_KEYS: &[&str] = &["subnet", "subnet_id", "vip_subnet", "SubnetId"];
        let written = fixed.range(&["ip_address", "fixed_ip", "vip_address", "PrivateIpAddress"]);
        // Beside a port, a server's `fixed_ip` only repeats that port's address.
        let Some(written) = written.filter(|written| written.is_certain && fixed.get(&["port"]).is_none()) else {
            return;
        };
        self.addresses.push(Address {
            written,
            network: port.id(&["network", "network_id", "uuid"]),
            subnet: fixed.id(SUBNET_KEYS),
            names_subnet: fixed.get(SUBNET_KEYS).is_some(),
        });
    }

    pub fn name(&self, resource: usize) -> &Text {
        self.stack.title(Item::Resource(resource))
    }

    /// All the ranges that a network or a VPC of this stack has. `None` if there may be others.
    pub fn all_ranges<'r>(
        &self,
        ranges: &'r IndexMap<Option<Id>, Vec<Option<Written>>>,
        holder: usize,
    ) -> Option<Vec<&'r Written>> {
        const MOST_RANGES: usize = 100;
        let state = &self.stack.resources[holder];
        let is_new = !state.external && matches!(&*state.resolved_type, "OS::Neutron::Net" | "AWS::EC2::VPC");
        let own = ranges.get(&Some(Id::Resource(holder)))?;
        if !is_new || own.len() > MOST_RANGES || ranges.contains_key(&None) || self.is_handed_on(holder) {
            return None;
        }
        own.iter().map(Option::as_ref).collect()
    }

    /// Whether a nested stack or a custom resource gets its id, and so may add to it.
    fn is_handed_on(&self, resource: usize) -> bool {
        let find = || {
            let mut handed_on = HashSet::default();
            for (reference, state) in self.stack.template.references.iter().zip(&self.stack.references) {
                if let (Item::Resource(user), Some(Item::Resource(target))) = (reference.site.owner, state.target) {
                    let user = &self.stack.resources[user];
                    if !matches!(user.nested, Nested::None) || user.properties.get("ServiceToken").is_some() {
                        handed_on.insert(target);
                    }
                }
            }
            handed_on
        };
        self.handed_on.get_or_init(find).contains(&resource)
    }
}

/// For a message: `10.0.0.0/24`, `10.0.1.0/24`.
pub(super) fn listed(ranges: &[&Written]) -> String {
    Vec::from_iter(ranges.iter().map(|range| &*range.text)).join(", ")
}

impl<'a> Property<'a> {
    fn inner(&self, value: Value, expr: Option<&'a Expr>) -> Self {
        Self { value, expr, span: expr.map_or(self.span, |expr| expr.span), ..*self }
    }

    /// The first of these keys that is given.
    fn get(&self, keys: &[&str]) -> Option<Self> {
        keys.iter().find_map(|key| {
            let value = self.value.get(key).filter(|value| !value.is_null() && value.as_str() != Some(""))?;
            Some(self.inner(value, self.expr.and_then(|expr| expr.get(key))))
        })
    }

    fn items(&self, key: &str) -> Vec<Self> {
        let Some(list) = self.get(&[key]) else { return Vec::new() };
        let values = list.value.as_list().unwrap_or_default();
        let written = list.expr.map(Expr::items).filter(|items| items.len() == values.len()).unwrap_or_default();
        values.iter().enumerate().map(|(index, value)| list.inner(value.clone(), written.get(index))).collect()
    }

    fn range(&self, keys: &[&str]) -> Option<Written> {
        let property = self.get(keys)?;
        let text = property.value.as_text()?.clone();
        let is_certain = self.stack.resources[self.resource].enabled == Truth::True;
        Some(Written { resource: self.resource, range: Range::parse(&text)?, text, span: property.span, is_certain })
    }

    fn id(&self, keys: &[&str]) -> Option<Id> {
        let property = self.get(keys)?;
        // A group's members have one definition, so there ids that read alike are the same.
        if property.value.as_str().is_some() || self.stack.group.is_some() && !property.value.holds_secret() {
            return Some(Id::Given(property.value));
        }
        let call = property.expr?.as_call()?;
        let name = call.arguments.as_str()?;
        match call.function {
            Function::GetResource => self.stack.template.resources.get_index_of(name).map(Id::Resource),
            Function::GetParam | Function::ParameterRef => Some(Id::Parameter(name.into())),
            _ => None,
        }
    }
}
