//! Folds plumbing into what it serves.

use super::Kinship;
use super::groups::Groups;
use super::names::{is_named_after, last_word, shared_words};
use crate::scene::{Card, Family};
use crate::sorting::Sorting;

/// How much a reader wants to see a resource.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scene) enum Weight {
    /// Only ties other things together, or sets one up.
    Detail,
    /// A real thing, but one that belongs to another.
    Fitting,
    Network,
    Service,
    Machine,
}

/// The ends of the names of types that join other resources, or add an entry to one.
const JOINTS: &str = "Association Attachment RouterInterface Ingress Egress SecurityGroupRule Entry Permission \
    BucketPolicy QueuePolicy TopicPolicy Route PoolMember ListenerRule Neutron::Subnet";
const FITTINGS: &str = "Trunk RouteTable SubnetGroup ParameterGroup TargetGroup Listener HealthMonitor ServerGroup";

fn type_ends_with(card: &Card, endings: &str) -> bool {
    ends_with(card.type_name.as_deref().unwrap_or_default(), endings)
}

fn ends_with(name: &str, endings: &str) -> bool {
    endings.split(' ').any(|ending| name.ends_with(ending))
}

pub(super) fn weight(card: &Card) -> Weight {
    weight_of(card.type_name.as_deref().unwrap_or_default(), card.family)
}

pub(in crate::scene) fn weight_of(type_name: &str, family: Family) -> Weight {
    use Family::*;
    if ends_with(type_name, "Neutron::Subnet") || ends_with(type_name, FITTINGS) {
        return Weight::Fitting;
    }
    if ends_with(type_name, JOINTS) || ends_with(type_name, "FloatingIP EIP") {
        return Weight::Detail;
    }
    match family {
        Value | Config | Key | Wait | Nothing => Weight::Detail,
        Port | Volume | Identity | Security | Monitoring => Weight::Fitting,
        Network => Weight::Network,
        Compute | Container | Function | Database | Group | Balancer => Weight::Machine,
        _ => Weight::Service,
    }
}

/// One resource that may be plumbing, and its neighbours.
struct Piece<'a> {
    groups: &'a Groups<'a>,
    weights: &'a [Weight],
    own: usize,
    previous: Vec<usize>,
    next: Vec<usize>,
}

type Rule = fn(&Piece) -> Option<usize>;

/// The surest first.
const RULES: [Rule; 5] = [what_it_joins, its_only_user, what_it_adds_to, its_namesake, its_only_source];

fn what_it_joins(piece: &Piece) -> Option<usize> {
    if !type_ends_with(piece.groups.cards[piece.own], JOINTS) {
        return None;
    }
    only_best(&piece.previous, |host| (piece.weights[host], piece.shared_words(host)))
}

fn its_only_user(piece: &Piece) -> Option<usize> {
    let host = only(&piece.next)?;
    let names = &piece.groups.names;
    let owns_it =
        |other: usize| piece.weights[other] == Weight::Machine && is_named_after(names[piece.own], names[other]);
    // `db_port` is not a part of the one server that reads its address.
    let is_of_another =
        piece.weights[host] == Weight::Machine && piece.shared_words(host) == 0 && (0..names.len()).any(owns_it);
    (!is_of_another).then_some(host)
}

fn what_it_adds_to(piece: &Piece) -> Option<usize> {
    let host = only(&piece.previous)?;
    (piece.next.is_empty() || (piece.weights[piece.own] == Weight::Detail && piece.shared_words(host) > 0))
        .then_some(host)
}

fn its_namesake(piece: &Piece) -> Option<usize> {
    let hosts = if piece.next.is_empty() { &piece.previous } else { &piece.next };
    let host = only_best(hosts, |host| (piece.shared_words(host), piece.weights[host]))?;
    // What serves each of several roles belongs to none of them.
    let ending = |group: &usize| last_word(piece.groups.names[*group]);
    let has_peer = hosts.iter().any(|other| *other != host && ending(other) == ending(&host));
    (piece.shared_words(host) > 0 && !has_peer).then_some(host)
}

fn its_only_source(piece: &Piece) -> Option<usize> {
    only(&piece.previous).filter(|host| piece.weights[*host] > piece.weights[piece.own])
}

/// For when the picture is still too large: the neighbour that is most likely to be its owner.
fn any_neighbour(piece: &Piece) -> Option<usize> {
    let is_nearer = |host: &usize| if piece.next.contains(host) { piece.next.len() } else { piece.previous.len() };
    let hosts = piece.next.iter().chain(&piece.previous).copied().filter(|host| piece.groups.exists(*host));
    let hosts = hosts.filter(|host| piece.weights[*host] >= piece.weights[piece.own]);
    hosts.max_by_key(|host| (piece.shared_words(*host), std::cmp::Reverse(is_nearer(host)), piece.weights[*host]))
}

impl Piece<'_> {
    fn shared_words(&self, other: usize) -> usize {
        shared_words(self.groups.names[self.own], self.groups.names[other])
    }
}

fn only(groups: &[usize]) -> Option<usize> {
    if let [group] = groups { Some(*group) } else { None }
}

/// `None` for a tie.
fn only_best<K: Ord>(groups: &[usize], key: impl Fn(usize) -> K) -> Option<usize> {
    let best = groups.iter().map(|group| key(*group)).max()?;
    only(&Vec::from_iter(groups.iter().copied().filter(|group| key(*group) == best)))
}

/// Folds what weighs no more than `heaviest` into the resource that clearly owns it.
pub(super) fn fold(groups: &mut Groups, weights: &[Weight], heaviest: Weight) {
    while RULES.iter().any(|rule| sweep(groups, weights, heaviest, *rule)) {}
}

/// Folds all plumbing that has a neighbour.
pub(super) fn fold_loosely(groups: &mut Groups, weights: &[Weight]) {
    sweep(groups, weights, Weight::Fitting, any_neighbour);
}

/// Folds the least of the resources, whatever they are, until no more than `goal` groups are left.
pub(super) fn fold_down_to(groups: &mut Groups, weights: &[Weight], goal: usize) {
    let mut order = groups.all();
    let mut left = order.len();
    order.order_by_key(|group| (weights[*group], groups.sizes[*group]));
    let mut loners = None;
    for own in order {
        if left <= goal {
            return;
        }
        let piece = Piece { groups, weights, own, previous: groups.previous(own), next: groups.next(own) };
        let is_alone = piece.previous.is_empty() && piece.next.is_empty();
        let host = if is_alone { Some(*loners.get_or_insert(own)) } else { any_neighbour(&piece) };
        if let Some(host) = host.filter(|host| *host != own) {
            groups.merge(host, own, if is_alone { Kinship::Alike } else { Kinship::Part });
            left -= 1;
        }
    }
}

/// Whether anything was folded.
fn sweep(groups: &mut Groups, weights: &[Weight], heaviest: Weight, rule: Rule) -> bool {
    let merges = groups.merges.len();
    for own in groups.all().into_iter().filter(|group| weights[*group] <= heaviest) {
        let piece = Piece { groups, weights, own, previous: groups.previous(own), next: groups.next(own) };
        if let Some(host) = rule(&piece)
            && groups.exists(host)
            && weights[host] >= weights[own]
        {
            groups.merge(host, own, Kinship::Part);
        }
    }
    groups.merges.len() > merges
}
