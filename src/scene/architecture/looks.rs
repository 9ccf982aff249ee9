//! The figure, icon, colour and words of each kind of thing.

use crate::architecture::{Architecture, BadgeKind, Exposure, LinkKind, Presence, Thing, ThingKind};
use crate::scene::text::count;
use crate::scene::{Dress, Family, Figure, Line, LineStyle, Node, Note, Shape, Tint, short_type};
use crate::sorting::Sorting;
use crate::value::Truth;

const KINDS_IN_SUMMARY: usize = 4;

/// One for each thing. `has_bars` says how a subnet is drawn that has no known network or VPC.
pub fn dresses(architecture: &Architecture, has_bars: bool) -> Vec<Dress> {
    let things = &architecture.things;
    let mut held = vec![0; things.len()];
    for parent in things.iter().filter_map(|thing| thing.parent) {
        held[parent] += 1;
    }
    let mut has_machine = vec![false; things.len()];
    for link in &architecture.links {
        has_machine[link.to] |= link.kind == LinkKind::Attachment && things[link.from].kind != ThingKind::Router;
    }
    let mut dresses = Vec::new();
    for (index, thing) in things.iter().enumerate() {
        let network = thing.parent.filter(|parent| things[*parent].kind == ThingKind::Network);
        let is_way_out = thing.is_external && !has_machine[index];
        let figure = match thing.kind {
            ThingKind::Network if is_way_out && held[index] == 0 => Figure::Thing,
            ThingKind::Network => Figure::Bar,
            ThingKind::Subnet => match network {
                Some(network) if held[network] == 1 && !thing.details.is_empty() => Figure::Range,
                Some(_) => Figure::Bar,
                None if has_bars && thing.parent.is_none() && held[index] == 0 => Figure::Bar,
                None => Figure::Area,
            },
            ThingKind::Zone => Figure::Zone,
            _ if thing.kind == ThingKind::Vpc || held[index] > 0 => Figure::Area,
            _ => Figure::Thing,
        };
        let is_many = thing.count.as_ref().is_some_and(|count| count != "1");
        dresses.push(Dress { figure, tint: tint(thing), is_existing: thing.presence == Presence::Existing, is_many });
    }
    // Each network has a colour of its own, which its subnets and drops share.
    let outermost = (0..things.len()).filter(|index| things[*index].parent.is_none());
    let networks = Vec::from_iter(outermost.filter(|index| dresses[*index].figure == Figure::Bar));
    for (number, network) in networks.into_iter().enumerate() {
        dresses[network].tint = Some(Tint::nth(number));
    }
    for (index, thing) in things.iter().enumerate() {
        if let Some(network) = thing.parent
            && dresses[index].figure.is_bar()
        {
            dresses[index].tint = dresses[network].tint;
        }
    }
    dresses
}

fn tint(thing: &Thing) -> Option<Tint> {
    match thing.kind {
        ThingKind::Subnet => match thing.exposure? {
            Exposure::Public => Some(Tint::GREEN),
            Exposure::Private => Some(Tint::BLUE),
        },
        ThingKind::Bucket | ThingKind::Storage => Some(Tint::GREEN),
        ThingKind::Database => Some(Tint::INDIGO),
        ThingKind::Edge => Some(Tint::VIOLET),
        _ => None,
    }
}

/// `None` where the resource's type says more.
fn family(thing: &Thing, figure: Figure) -> Option<Family> {
    Some(match thing.kind {
        ThingKind::Network if figure == Figure::Thing => Family::Web,
        ThingKind::Subnet if thing.exposure == Some(Exposure::Public) => Family::PublicSubnet,
        ThingKind::Subnet if thing.exposure == Some(Exposure::Private) => Family::PrivateSubnet,
        ThingKind::Network | ThingKind::Subnet | ThingKind::Zone => Family::Network,
        ThingKind::Vpc => Family::Cloud,
        ThingKind::Router => Family::Router,
        ThingKind::Gateway => Family::Gateway,
        ThingKind::Server => Family::Compute,
        ThingKind::Container => Family::Container,
        ThingKind::LoadBalancer => Family::Balancer,
        ThingKind::Database => Family::Database,
        ThingKind::Storage => Family::Volume,
        ThingKind::Bucket => Family::Bucket,
        ThingKind::Function => Family::Function,
        ThingKind::Workflow => Family::Workflow,
        ThingKind::Queue => Family::Queue,
        ThingKind::Topic => Family::Topic,
        ThingKind::Stream => Family::Stream,
        ThingKind::Event => Family::Event,
        ThingKind::Api => Family::Api,
        ThingKind::Edge => Family::Web,
        ThingKind::Monitor => Family::Monitoring,
        ThingKind::Stack => Family::Stack,
        ThingKind::Security | ThingKind::Plain => return None,
    })
}

/// Gives a node the thing's looks, and a line for each fact. The lines are fitted to a card when it is placed.
pub fn describe(node: &mut Node, thing: &Thing, dress: Dress, is_in_existing: bool) {
    let card = &mut node.card;
    card.dress = Some(dress);
    card.shape = if dress.figure == Figure::Thing { Shape::Card } else { Shape::Frame };
    card.family = family(thing, dress.figure).unwrap_or(card.family);
    card.state = if thing.presence == Presence::Undecided { Truth::Undecided } else { Truth::True };
    card.lines.clear();
    let mut add = |style: LineStyle, text: &str| card.lines.push(Line { style, text: text.to_owned() });
    match &thing.count {
        Some(count) => add(LineStyle::Title, &format!("{} ×{count}", thing.name)),
        None => add(LineStyle::Title, &thing.name),
    }
    if dress.is_existing && !is_in_existing && !matches!(dress.figure, Figure::Range | Figure::Zone) {
        add(LineStyle::Caption, "existing");
    }
    let is_evident = match dress.figure {
        Figure::Thing => thing.caption == "Server" && !thing.details.is_empty(),
        Figure::Area => false,
        _ => true,
    };
    match thing.exposure {
        Some(Exposure::Public) => add(LineStyle::Caption, "public"),
        Some(Exposure::Private) => add(LineStyle::Caption, "private"),
        None if thing.is_external => add(LineStyle::Caption, "external"),
        None if is_evident || thing.caption.is_empty() || letters(&thing.name).eq(letters(&thing.caption)) => {}
        None if thing.caption.contains("::") => add(LineStyle::Caption, short_type(&thing.caption)),
        None => add(LineStyle::Caption, &thing.caption),
    }
    for detail in &thing.details {
        add(LineStyle::Caption, detail);
    }
    if !thing.details.is_empty() {
        node.notes.push(Note::new(&thing.caption, thing.details.join(", ")));
    }
    for badge in &thing.badges {
        let (family, label) = match badge.kind {
            BadgeKind::Address => (Family::Web, "Address"),
            BadgeKind::Firewall => (Family::Security, "Opens"),
            BadgeKind::Volume => (Family::Volume, "Storage"),
            BadgeKind::Alarm => (Family::Monitoring, "Watched by"),
        };
        let text = if badge.is_undecided { format!("maybe {}", badge.text) } else { badge.text.clone() };
        add(LineStyle::Tag(family), &text);
        node.notes.push(Note::new(label, text));
    }
    if thing.presence == Presence::Undecided {
        add(LineStyle::Guard(Truth::Undecided), "undecided");
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase())
}

fn noun(kind: ThingKind) -> Option<&'static str> {
    Some(match kind {
        ThingKind::Network => "network",
        ThingKind::Vpc => "VPC",
        ThingKind::Subnet => "subnet",
        ThingKind::Router => "router",
        ThingKind::Gateway => "gateway",
        ThingKind::Server => "server",
        ThingKind::LoadBalancer => "load balancer",
        ThingKind::Database => "database",
        ThingKind::Bucket => "bucket",
        ThingKind::Function => "function",
        ThingKind::Workflow => "workflow",
        ThingKind::Queue => "queue",
        ThingKind::Topic => "topic",
        ThingKind::Stream => "stream",
        ThingKind::Api => "API",
        _ => return None,
    })
}

/// Such as "11 servers · 7 networks · 1 router", the commonest first.
pub fn summary<'a>(things: impl Iterator<Item = &'a Thing>) -> String {
    let mut tallies: Vec<(&str, usize)> = Vec::new();
    let mut others = 0;
    for thing in things.filter(|thing| thing.kind != ThingKind::Zone) {
        let Some(noun) = (if thing.count.is_some() { Some("group") } else { noun(thing.kind) }) else {
            others += 1;
            continue;
        };
        match tallies.iter_mut().find(|(known, _)| *known == noun) {
            Some((_, number)) => *number += 1,
            None => tallies.push((noun, 1)),
        }
    }
    tallies.order_by_key(|(_, number)| usize::MAX - number);
    others += tallies.iter().skip(KINDS_IN_SUMMARY).map(|(_, number)| number).sum::<usize>();
    let mut phrases = Vec::from_iter(tallies.iter().take(KINDS_IN_SUMMARY).map(|(noun, number)| count(*number, noun)));
    if others > 0 {
        phrases.push(count(others, if phrases.is_empty() { "thing" } else { "other" }));
    }
    phrases.join(" · ")
}
