//! Things, what holds them, and the links between them. Plain data, in which every text is masked already.

use crate::trace::Selection;

/// What a tree of stacks deploys. Each enabled resource is a thing, or is in some `folded` list, or is `left_out`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Architecture {
    /// Resources in the order written, then the rest. Links and parents are indexes into this list.
    pub things: Vec<Thing>,
    /// At most one of each kind from one thing to another, and none from a thing to itself.
    pub links: Vec<Link>,
    /// Software configuration, values, and the resources that only hold a stack.
    pub left_out: Vec<Selection>,
    /// A limit was reached while ids were followed, so links may be missing.
    pub is_partial: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    /// Its resource's path. For what is no resource: `existing:NAME`, or `zone:VPC:NAME`.
    pub id: String,
    /// What a click selects: its resource, or the parameter that names what exists already.
    pub selection: Option<Selection>,
    pub kind: ThingKind,
    pub name: String,
    /// Its type in a word or two: `Lambda function`. For a type without a rule, the type itself.
    pub caption: String,
    /// Short lines, the most telling first: `10.0.0.0/24`, `m1.small`, `HTTPS 443`.
    pub details: Vec<String>,
    /// A subnet's network or zone, a zone's VPC, and the one subnet or else the VPC that something of AWS's is in.
    pub parent: Option<usize>,
    /// How many a group makes of it: `3`, `2–4`, or `?`.
    pub count: Option<String>,
    pub presence: Presence,
    /// For a subnet of AWS's whose routes are known.
    pub exposure: Option<Exposure>,
    /// A network that a router has as its way out.
    pub is_external: bool,
    pub badges: Vec<Badge>,
    /// The other resources that it stands for, besides those of its badges: listeners, roles, a group's other members.
    pub folded: Vec<Selection>,
}

/// Chooses the icon, and whether it is drawn as a card, a frame or a bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ThingKind {
    /// Neutron's. It holds its subnets and nothing else; machines are linked to a subnet, or else to the network.
    Network,
    Vpc,
    Zone,
    Subnet,
    Router,
    /// To the internet, a VPN or a service; also NAT.
    Gateway,
    Server,
    /// A container service, task or cluster.
    Container,
    LoadBalancer,
    Database,
    /// A volume or a file system that sits on no one owner.
    Storage,
    Bucket,
    Function,
    /// A state machine, pipeline, build or job.
    Workflow,
    Queue,
    Topic,
    Stream,
    /// An event bus, rule, schedule or pipe.
    Event,
    Api,
    /// A CDN or a DNS zone.
    Edge,
    /// A key, secret, user pool, firewall, or a role or security group that nothing here uses.
    Security,
    /// An alarm, log or dashboard.
    Monitor,
    /// A nested stack whose inside is not known.
    Stack,
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Created,
    /// Its condition, or that of a stack around it, is not decided yet.
    Undecided,
    /// Named by a parameter, an import or a literal id, or created by another stack.
    Existing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// It has a route to an internet gateway.
    Public,
    Private,
}

/// Something that sits on a thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Badge {
    pub kind: BadgeKind,
    /// `20 GB`, `floating IP`, `tcp 22, 443`.
    pub text: String,
    pub is_undecided: bool,
    /// The resource that a click selects comes first. Empty if the owner's own properties give the badge.
    pub folded: Vec<Selection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BadgeKind {
    /// A floating or elastic address, or a DNS name.
    Address,
    /// A security group, as what it opens.
    Firewall,
    Volume,
    /// Alarms and scaling policies.
    Alarm,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: LinkKind,
    /// Short, and may be empty: `192.168.1.10`, `VLAN 20`, `GET /orders`, `read, write`.
    pub labels: Vec<String>,
    pub is_undecided: bool,
    /// The resource that a click selects comes first. Empty if an end's own properties give the link.
    pub folded: Vec<Selection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum LinkKind {
    /// From a machine, router or balancer to a subnet or network that it is plugged into. It has no arrow.
    /// Something of AWS's that is in one subnet has that as its `parent` instead.
    Attachment,
    /// From a subnet to the gateway that its traffic leaves by.
    Route,
    /// The way that requests, events or data go: balancer to server, queue to function.
    Flow,
    /// From who may act to what they may act on, by IAM or by a security group's rule.
    Grant,
    /// From a thing to another that its properties name.
    Reference,
}
