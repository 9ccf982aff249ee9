//! The inside of a VPC: a column for each zone and a row for each tier of subnets. What is in several subnets stands
//! in an aisle between the zones, level with them. Places are measured from the corner of what holds a node.

use super::placing::{Spacing, label_size};
use crate::architecture::LinkKind;
use crate::layout::Rect;
use crate::scene::{Family, Figure, Scene, Stroke};
use crate::sorting::Sorting;
use crate::source::HashMap;

const PADDING: f64 = 14.0;
const ZONE_PADDING: f64 = 10.0;
/// Between cards. The router needs 20 to pass.
const GAP: f64 = 22.0;
const ROW_GAP: f64 = 28.0;
/// Subnets without a zone stand in rows of up to this many.
const MOST_ACROSS: usize = 4;

pub struct Holders<'a> {
    pub scene: &'a mut Scene,
    pub held: &'a [Vec<usize>],
    pub spacing: Spacing,
    /// The attachments that can be drawn as a level line.
    pub level_edges: Vec<usize>,
}

/// A row of subnets.
#[derive(Default)]
struct Tier {
    /// By column.
    subnets: Vec<Option<usize>>,
    aisle: Vec<usize>,
}

impl Holders<'_> {
    /// Places all that a node holds, and makes it large enough.
    pub fn fill(&mut self, holder: usize) {
        let held = self.held;
        let frames = Vec::from_iter(held[holder].iter().copied().filter(|node| self.is_frame(*node)));
        let mut cards = Vec::from_iter(held[holder].iter().copied().filter(|node| !self.is_frame(*node)));
        if frames.is_empty() {
            self.put_in_order(&mut cards, None);
            return self.fill_with_cards(holder, &cards);
        }
        let zones = Vec::from_iter(frames.iter().copied().filter(|node| self.is_zone(*node)));
        let unzoned = Vec::from_iter(frames.iter().copied().filter(|node| !self.is_zone(*node)));
        for &subnet in zones.iter().flat_map(|zone| &held[*zone]).chain(&unzoned) {
            self.fill(subnet);
        }
        let mut tiers = self.zoned_tiers(&zones);
        let zoned_rows = tiers.len();
        tiers.extend(self.unzoned_tiers(&unzoned, &cards));
        let mut gateways = Vec::new();
        let mut others = Vec::new();
        for card in cards {
            let subnets = self.attached(card);
            match tiers.iter_mut().find(|tier| tier.subnets.iter().flatten().any(|subnet| subnets.contains(subnet))) {
                Some(tier) => tier.aisle.push(card),
                None if self.is_front_gateway(card) => gateways.push(card),
                None => others.push(card),
            }
        }
        let mut above = None;
        for tier in &mut tiers {
            self.put_in_order(&mut tier.aisle, above);
            above = tier.aisle.last().copied().or(above);
        }
        let columns = Columns::of(self, &zones, &tiers);
        let head = self.rect(holder);
        let widest = gateways.iter().chain(&others).map(|card| self.rect(*card).width + 2.0 * PADDING);
        let width = widest.fold(columns.width.max(head.width), f64::max);

        // A lone gateway stands beside the name, over the aisle, if there is room.
        let is_beside = matches!(gateways[..], [gateway] if {
            let half = self.rect(gateway).width / 2.0;
            columns.aisle.width > 0.0 && head.width + 8.0 <= columns.middle - half && columns.middle + half + PADDING <= width
        });
        let mut y = self.shelve(&gateways, if is_beside { PADDING } else { head.height }, width, columns.middle);
        y = y.max(head.height + 2.0);
        y = self.place_zones(&zones, &tiers[..zoned_rows], &columns, y);
        for (number, tier) in tiers.iter().enumerate().skip(zoned_rows) {
            y += self.place_tier(tier, &columns, y) + self.gap_after(&tiers, number);
        }
        y = self.shelve(&others, y, width, columns.middle);
        self.scene.nodes[holder].rect = Rect { width, height: y - ROW_GAP + PADDING, ..head };
    }

    fn rect(&self, node: usize) -> Rect {
        self.scene.nodes[node].rect
    }

    fn is_zone(&self, node: usize) -> bool {
        self.scene.nodes[node].card.figure() == Some(Figure::Zone)
    }

    fn is_frame(&self, node: usize) -> bool {
        self.is_zone(node) || self.scene.nodes[node].card.figure() == Some(Figure::Area)
    }

    fn attachments(&self, card: usize) -> impl Iterator<Item = usize> {
        let edges = &self.scene.edges;
        (0..edges.len())
            .filter(move |edge| edges[*edge].from == card && edges[*edge].stroke == Stroke::Link(LinkKind::Attachment))
    }

    fn attached(&self, card: usize) -> Vec<usize> {
        self.attachments(card).map(|edge| self.scene.edges[edge].to).collect()
    }

    /// The gap that two cards need, one above the other.
    fn gap(&self, upper: usize, lower: usize) -> f64 {
        let between =
            self.scene.edges.iter().filter(|edge| [(upper, lower), (lower, upper)].contains(&(edge.from, edge.to)));
        between.map(|edge| ROW_GAP + label_size(edge).height).fold(GAP, f64::max)
    }

    fn gap_after(&self, tiers: &[Tier], number: usize) -> f64 {
        let next = tiers.get(number + 1).and_then(|tier| tier.aisle.first());
        tiers[number].aisle.last().zip(next).map_or(ROW_GAP, |(upper, lower)| self.gap(*upper, *lower).max(ROW_GAP))
    }

    fn fill_with_cards(&mut self, holder: usize, cards: &[usize]) {
        if cards.is_empty() {
            return;
        }
        let head = self.rect(holder);
        let columns = (cards.len() / 2).isqrt().max(1) + usize::from(cards.len() > 4 && cards.len() < 8);
        let widest = cards.iter().map(|card| self.rect(*card).width).fold(0.0, f64::max);
        let width = if columns == 1 { widest.max(head.width - 2.0 * PADDING) } else { widest };
        let pitch = width + 2.0 * GAP;
        let mut y = head.height + 4.0;
        let mut above: &[usize] = &[];
        for row in cards.chunks(columns) {
            y += above.iter().zip(row).map(|(upper, lower)| self.gap(*upper, *lower)).fold(0.0, f64::max);
            let height = row.iter().map(|card| self.rect(*card).height).fold(0.0, f64::max);
            for (column, &card) in row.iter().enumerate() {
                self.scene.nodes[card].rect = Rect { x: PADDING + pitch * column as f64, y, width, height };
            }
            y += height;
            above = row;
        }
        let width = head.width.max(pitch * (columns - 1) as f64 + width + 2.0 * PADDING);
        self.scene.nodes[holder].rect = Rect { width, height: y + PADDING, ..head };
    }

    /// Public subnets first. The nth of its kind in each zone is in one tier.
    fn zoned_tiers(&self, zones: &[usize]) -> Vec<Tier> {
        let mut tiers = Vec::new();
        for is_public in [true, false] {
            let first = tiers.len();
            for (column, &zone) in zones.iter().enumerate() {
                let subnets = self.held[zone].iter().filter(|subnet| self.is_public(**subnet) == is_public);
                for (row, &subnet) in (first..).zip(subnets) {
                    if row == tiers.len() {
                        tiers.push(Tier { subnets: vec![None; zones.len()], aisle: Vec::new() });
                    }
                    tiers[row].subnets[column] = Some(subnet);
                }
            }
        }
        tiers
    }

    fn is_public(&self, subnet: usize) -> bool {
        self.scene.nodes[subnet].card.family == Family::PublicSubnet
    }

    /// A gateway that only private subnets are routed to stands at their end, which is the bottom.
    fn is_front_gateway(&self, card: usize) -> bool {
        let mut sources = self.scene.edges.iter().filter(|edge| edge.to == card).map(|edge| edge.from).peekable();
        self.scene.nodes[card].card.family == Family::Gateway
            && (sources.peek().is_none() || sources.any(|source| self.is_public(source)))
    }

    /// Subnets that one thing is in make a tier. So do the other public ones, and the rest.
    fn unzoned_tiers(&self, subnets: &[usize], cards: &[usize]) -> Vec<Tier> {
        let mut groups = Vec::from_iter(cards.iter().map(|card| self.attached(*card)));
        groups.push(subnets.iter().copied().filter(|subnet| self.is_public(*subnet)).collect());
        groups.push(subnets.to_vec());
        let mut left = subnets.to_vec();
        let mut tiers = Vec::new();
        for group in groups {
            let own = Vec::from_iter(left.extract_if(.., |subnet| group.contains(subnet)).map(Some));
            tiers.extend(own.chunks(MOST_ACROSS).map(|row| Tier { subnets: row.to_vec(), aisle: Vec::new() }));
        }
        tiers.order_by_key(|tier| !tier.subnets.iter().flatten().any(|subnet| self.is_public(*subnet)));
        tiers
    }

    /// Each card comes after those that lead to it, as far as cycles allow, and straight after one if it can.
    fn put_in_order(&self, cards: &mut Vec<usize>, mut above: Option<usize>) {
        let mut left = std::mem::take(cards);
        let mut sources = HashMap::from_iter(left.iter().map(|card| (*card, Vec::new())));
        for edge in &self.scene.edges {
            sources.entry(edge.to).or_default().push(edge.from);
        }
        while !left.is_empty() {
            let rank = |place: &usize| {
                let sources = &sources[&left[*place]];
                let must_wait = sources.iter().any(|source| left.contains(source));
                (must_wait, above.is_none_or(|above| !sources.contains(&above)))
            };
            let next = left.remove((0..left.len()).min_by_key(rank).unwrap_or(0));
            cards.push(next);
            above = Some(next);
        }
    }

    /// Rows of cards about a middle. Returns where the next row may start.
    fn shelve(&mut self, cards: &[usize], mut y: f64, width: f64, middle: f64) -> f64 {
        let mut rest = cards;
        while !rest.is_empty() {
            let mut length = self.rect(rest[0]).width;
            let mut count = 1;
            while count < rest.len() && length + GAP + self.rect(rest[count]).width <= width - 2.0 * PADDING {
                length += GAP + self.rect(rest[count]).width;
                count += 1;
            }
            let height = rest[..count].iter().map(|card| self.rect(*card).height).fold(0.0, f64::max);
            let mut x = (middle - length / 2.0).min(width - PADDING - length).max(PADDING).round();
            for &card in &rest[..count] {
                let rect = &mut self.scene.nodes[card].rect;
                *rect = Rect { x, y, height, ..*rect };
                x += rect.width + GAP;
            }
            y += height + ROW_GAP;
            rest = &rest[count..];
        }
        y
    }

    /// Returns where the next row may start.
    fn place_zones(&mut self, zones: &[usize], tiers: &[Tier], columns: &Columns, top: f64) -> f64 {
        if zones.is_empty() {
            return top;
        }
        let mut y = top + zones.iter().map(|zone| self.rect(*zone).height).fold(0.0, f64::max) + 2.0;
        let mut end = y;
        for (number, tier) in tiers.iter().enumerate() {
            end = y + self.place_tier(tier, columns, y);
            y = end + self.gap_after(tiers, number);
        }
        for (&zone, span) in zones.iter().zip(&columns.spans) {
            let rect = Rect { y: top, height: end + ZONE_PADDING - top, ..span.grown(ZONE_PADDING, 0.0) };
            self.scene.nodes[zone].rect = rect;
            for &subnet in &self.held[zone] {
                self.scene.nodes[subnet].rect.x -= rect.x;
                self.scene.nodes[subnet].rect.y -= rect.y;
            }
        }
        end + ZONE_PADDING + ROW_GAP
    }

    /// Returns its height.
    fn place_tier(&mut self, tier: &Tier, columns: &Columns, top: f64) -> f64 {
        let filled = |column: usize| tier.subnets[column].map_or(0.0, |subnet| self.rect(subnet).height);
        let count = tier.subnets.len();
        let mut height = (0..count).map(filled).fold(0.0, f64::max);
        // A line to a far subnet passes under the name and the cards of a nearer one.
        let passed = (1..columns.before_aisle.min(count)).chain(columns.before_aisle..count.saturating_sub(1));
        let clear = passed.map(filled).fold(0.0, f64::max);
        let gaps = Vec::from_iter(tier.aisle.windows(2).map(|pair| self.gap(pair[0], pair[1])));
        let stack = tier.aisle.iter().map(|card| self.rect(*card).height).chain(gaps.iter().copied()).sum::<f64>();
        if let Some(&first) = tier.aisle.first() {
            let least = (clear + 4.0 - self.rect(first).height / 2.0).max(0.0);
            let mut y = ((height - stack) / 2.0).max(least).round();
            height = height.max(y + stack);
            for (number, &card) in tier.aisle.iter().enumerate() {
                let rect = &mut self.scene.nodes[card].rect;
                *rect = Rect { y: top + y, height: rect.height, ..columns.aisle };
                y += rect.height + gaps.get(number).unwrap_or(&0.0);
                let is_level = |edge: &usize| tier.subnets.contains(&Some(self.scene.edges[*edge].to));
                let level = Vec::from_iter(self.attachments(card).filter(is_level));
                self.level_edges.extend(level);
            }
        }
        for (subnet, span) in tier.subnets.iter().zip(&columns.spans) {
            let Some(subnet) = *subnet else { continue };
            let spare = span.width - self.rect(subnet).width;
            for &inner in &self.held[subnet] {
                self.scene.nodes[inner].rect.x += (spare / 2.0).floor();
            }
            self.scene.nodes[subnet].rect = Rect { y: top, height, ..*span };
        }
        height
    }
}

/// Only the left sides and the widths of these boxes count.
struct Columns {
    spans: Vec<Rect>,
    aisle: Rect,
    /// How many columns stand left of the aisle.
    before_aisle: usize,
    middle: f64,
    /// With the padding of what holds them.
    width: f64,
}

impl Columns {
    fn of(holders: &Holders, zones: &[usize], tiers: &[Tier]) -> Self {
        let count = tiers.iter().map(|tier| tier.subnets.len()).fold(zones.len(), usize::max);
        let width_of = |node: &usize| holders.rect(*node).width;
        let aisle_width = tiers.iter().flat_map(|tier| &tier.aisle).map(width_of).fold(0.0, f64::max);
        let padding = if zones.is_empty() { 0.0 } else { ZONE_PADDING };
        // For the lines that pass beside the aisle.
        let verge = if holders.spacing != Spacing::Close { 26.0 } else { 4.0 };
        let before_aisle = count.div_ceil(2);
        let mut spans = Vec::new();
        let mut aisle = Rect::default();
        let mut x = PADDING;
        for column in 0..count {
            let subnets = tiers.iter().filter_map(|tier| tier.subnets.get(column)?.as_ref());
            let name = zones.get(column).map_or(0.0, |zone| width_of(zone) - 2.0 * padding);
            let width = subnets.map(width_of).fold(name, f64::max);
            spans.push(Rect { x: x + padding, width, ..Rect::default() });
            x += width + 2.0 * padding + GAP;
            if column + 1 == before_aisle && aisle_width > 0.0 {
                aisle = Rect { x: x + verge, width: aisle_width, ..aisle };
                x += aisle_width + GAP + 2.0 * verge;
            }
        }
        let width = x - GAP + PADDING;
        let middle = if aisle_width > 0.0 { aisle.center().x } else { width / 2.0 };
        Self { spans, aisle, before_aisle, middle, width }
    }
}
