//! Which resource each one belongs to: what SAM generated it for, or the main one of its CDK construct.

use crate::cdk::{self, METADATA_TYPE};
use crate::eval::{Nested, Stack};
use crate::scene::draft::Draft;
use crate::scene::summary::{FEW_CARDS, MOST_UNFOLDED, Weight, weight_of};
use crate::source::{HashSet, IndexMap};
use crate::template::Item;

/// Folding a level of constructs is not worth it if it leaves fewer cards than this.
const TOO_FEW_CARDS: usize = 5;
/// SAM's longest chain is a stage of an API of a function.
const LONGEST_CHAIN: usize = 8;

#[derive(Clone)]
pub(super) struct Belonging {
    pub owner: usize,
    /// The name of the construct that both are in.
    pub construct: Option<String>,
    /// How many folds lie around the one that it joins.
    pub depth: usize,
}

/// By the index of each resource. Empty for a template in which nothing is generated.
pub(super) fn find(draft: &mut Draft, stack: &Stack) -> Vec<Option<Belonging>> {
    let is_generated = stack.template.resources.values().any(|resource| resource.origin.is_some());
    if !is_generated && stack.constructs.is_empty() {
        return Vec::new();
    }
    let mut belongings = of_constructs(draft, stack);
    let outermost = belongings.iter().flatten().map(|belonging| belonging.depth + 1).max().unwrap_or(0);
    for (resource, belonging) in belongings.iter_mut().enumerate() {
        let chain = std::iter::successors(generator(stack, resource), |owner| generator(stack, *owner));
        let length = chain.take(LONGEST_CHAIN).count();
        if let Some(owner) = generator(stack, resource)
            && length < LONGEST_CHAIN
        {
            *belonging = Some(Belonging { owner, construct: None, depth: outermost + length });
        }
    }
    belongings
}

/// What serves several owners, such as the implicit API, belongs to none.
fn generator(stack: &Stack, resource: usize) -> Option<usize> {
    let origin = stack.template.resources[resource].origin.as_ref().filter(|origin| !origin.is_shared)?;
    stack.template.resources.get_index_of(&origin.generated_by)
}

#[derive(Default)]
struct Branch<'a> {
    steps: &'a [String],
    /// The resource that the construct is mainly about. One that only groups others has none.
    own: Vec<usize>,
    inner: IndexMap<&'a str, Branch<'a>>,
}

/// Constructs that only group others stay open while there are few cards, and then fold from the deepest up.
fn of_constructs(draft: &mut Draft, stack: &Stack) -> Vec<Option<Belonging>> {
    let resources = &stack.template.resources;
    let mut tree = Branch::default();
    let mut deepest = 0;
    let mut nested_stacks = 0;
    for (resource, construct) in stack.constructs.iter() {
        // A nested stack needs its own card to be opened.
        if !matches!(stack.resources[resource].nested, Nested::None) {
            nested_stacks += 1;
            continue;
        }
        if &*resources[resource].type_name == METADATA_TYPE {
            continue;
        }
        let mut branch = &mut tree;
        for (index, step) in construct.steps.iter().enumerate() {
            branch = branch.inner.entry(step).or_default();
            branch.steps = &construct.steps[..=index];
        }
        branch.own.push(resource);
        deepest = deepest.max(construct.steps.len());
    }
    let weigh = |index: usize| weight_of(&resources[index].type_name, draft.family(stack, Item::Resource(index)));
    let weights = Vec::from_iter((0..resources.len()).map(weigh));
    let fold_from = |level: usize| {
        let mut folder = Folder {
            stack,
            weights: &weights,
            level,
            belongings: vec![None; weights.len()],
            owners: HashSet::default(),
        };
        let cards = folder.fold(&tree, false).len() + nested_stacks;
        (cards, folder.belongings)
    };
    let (mut cards, mut belongings) = fold_from(deepest);
    for level in (1..deepest).rev() {
        if cards <= FEW_CARDS {
            break;
        }
        let (fewer, folded) = fold_from(level);
        if fewer < TOO_FEW_CARDS && cards <= MOST_UNFOLDED {
            break;
        }
        cards = fewer;
        belongings = folded;
    }
    // A stack that is all one construct opens on what is in that.
    if cards == 1 {
        let outermost = belongings.iter().flatten().map(|belonging| belonging.depth).min();
        for belonging in &mut belongings {
            belonging.take_if(|belonging| Some(belonging.depth) == outermost);
        }
    }
    belongings
}

struct Folder<'a> {
    stack: &'a Stack,
    weights: &'a [Weight],
    /// Groups this deep or deeper are folded.
    level: usize,
    belongings: Vec<Option<Belonging>>,
    owners: HashSet<usize>,
}

impl Folder<'_> {
    /// Gives the resources of a construct that keep a card.
    fn fold(&mut self, branch: &Branch, is_in_resource: bool) -> Vec<usize> {
        let mut standing = branch.own.clone();
        for inner in branch.inner.values() {
            standing.extend(self.fold(inner, is_in_resource || !branch.own.is_empty()));
        }
        let depth = branch.steps.len();
        let folds = if is_in_resource {
            // A role and its policy are not worth another click.
            standing.len() > 2
        } else {
            let notable = standing.iter().filter(|resource| self.weights[**resource] > Weight::Fitting).count();
            !branch.own.is_empty() || depth >= self.level || notable <= 1
        };
        if !folds || depth == 0 || standing.len() < 2 {
            return standing;
        }
        let owner = branch.own.first().copied().unwrap_or_else(|| self.main_resource(branch, &standing));
        let construct = match self.stack.constructs.get(owner) {
            Some(own) if !branch.own.is_empty() => own.title.to_string(),
            _ => cdk::title(branch.steps),
        };
        for part in standing.into_iter().filter(|resource| *resource != owner) {
            self.belongings[part] = Some(Belonging { owner, construct: Some(construct.clone()), depth });
        }
        self.owners.insert(owner);
        vec![owner]
    }

    /// The one that the construct is named after, as with `PublicSubnet1/Subnet`, or else the weightiest.
    fn main_resource(&self, branch: &Branch, standing: &[usize]) -> usize {
        let name =
            branch.steps.last().map_or("", String::as_str).trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_namesake = |resource: usize| {
            let own = self.stack.constructs.get(resource).and_then(|construct| construct.steps.last());
            own.is_some_and(|own| name.ends_with(own))
        };
        let best = standing
            .iter()
            .copied()
            .max_by_key(|resource| (is_namesake(*resource), self.weights[*resource], self.owners.contains(resource)));
        best.unwrap_or_default()
    }
}
