//! All of a stack's parameters, with what each one reaches.

use std::cmp::Reverse;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::flow::Flow;
use super::{Users, pseudo_node};
use crate::cdk::is_boilerplate;
use crate::eval::{Origin, Stack};
use crate::limits;
use crate::scene::draft::Draft;
use crate::scene::text::count;
use crate::scene::{LineStyle, Node, Note};
use crate::sorting::Sorting;
use crate::source::{FileId, HashSet, Named};
use crate::template::Item;
use crate::trace::{self, Kind, Selection};
use crate::value::Value;

/// The least reach that fills a meter.
const FULL_METER: usize = 8;
/// More rows than this under a flow would want sorting and filtering.
const MOST_UNDER_FLOW: usize = 16;
/// Uses that are followed for any one parameter, however many the others have had.
const LEAST_USES: usize = 50;

/// A declared or a pseudo parameter.
pub(super) struct Source {
    pub node: Node,
    pub reach: Vec<Item>,
    /// Whether `reach` was followed to its end.
    is_whole: bool,
    /// A loop generates nothing until its list has a value.
    awaits_value: bool,
}

/// A row of the table.
struct Entry {
    node: Node,
    caption: String,
    /// What its meter shows.
    extent: usize,
}

pub(super) fn draw(draft: &mut Draft) {
    let users = Users::of(draft.stack);
    let declared = declared(draft, &users);
    let pseudo = pseudo(draft, &users);
    let nested = if draft.scene.stack.is_empty() { nested_names(draft) } else { Vec::new() };
    draft.scene.is_list = true;
    draft.scene.summary = summary(&declared, pseudo.len(), nested.len());
    let boilerplate = draft.stack.parameters.len() - declared.len();
    if boilerplate > 0 {
        if declared.len() + pseudo.len() + nested.len() == 0 {
            draft.scene.summary = "This template has only the CDK's own parameters.".to_owned();
        }
        draft.scene.notices.push(format!("Left out: {} that the CDK sets.", count(boilerplate, "parameter")));
    }

    let used: Vec<&Source> = declared.iter().chain(&pseudo).filter(|source| !source.reach.is_empty()).collect();
    let others = declared.len() + pseudo.len() - used.len() + nested.len();
    if others <= MOST_UNDER_FLOW
        && used.iter().all(|source| source.is_whole)
        && let Some(flow) = Flow::if_readable(&used)
    {
        flow.draw(draft, &users);
        let idle = declared.into_iter().filter(|source| source.reach.is_empty());
        add_section(draft, Node::heading("Reaching nothing", ""), idle.map(Entry::from).collect());
    } else {
        draft.scene.is_table = true;
        let heading = Node::heading("Parameters", "Pick one to see where it goes.");
        add_section(draft, heading, declared.into_iter().map(Entry::from).collect());
        let heading = Node::heading("Pseudo parameters", "The cloud gives these. The form can try values.");
        add_section(draft, heading, pseudo.into_iter().map(Entry::from).collect());
    }
    let has_defaults = draft.stack.template.version.rules().has_environments;
    let advice = if has_defaults { "Set these under parameter_defaults." } else { "Their parents do not pass these." };
    add_section(draft, Node::heading("In nested stacks", advice), nested);
}

fn declared(draft: &mut Draft, users: &Users) -> Vec<Source> {
    let stack = draft.stack;
    let path = draft.scene.stack.clone();
    let mut sources = Vec::new();
    let mut room = limits::PARAMETER_USES + stack.references.len();
    for (index, name) in stack.template.parameters.keys().enumerate() {
        let item = Item::Parameter(index);
        if is_boilerplate(&stack.template, item) {
            continue;
        }
        let mut spread = users.spread([item], room.max(LEAST_USES));
        room = room.saturating_sub(spread.uses);
        let reach = spread.items.split_off(1);
        let awaits_value = reach.is_empty() && stack.template.expansion.loop_parameters.contains_key(name);
        sources.push(Source {
            node: row(draft.item(&path, stack, item)),
            reach,
            is_whole: spread.is_whole,
            awaits_value,
        });
    }
    sources
}

fn pseudo(draft: &Draft, users: &Users) -> Vec<Source> {
    let mut sources = Vec::new();
    let template = &draft.stack.template;
    for (name, uses) in template.pseudo_uses() {
        let readers = Vec::from_iter(uses.users.into_iter().filter(|user| !is_boilerplate(template, *user)));
        if readers.is_empty() {
            continue;
        }
        let selection = Selection { kind: Kind::Parameter, stack: draft.scene.stack.clone(), name: name.to_string() };
        let node = row(pseudo_node(selection, &draft.stack.pseudo_value(&name), uses.first));
        sources.push(Source {
            node,
            reach: users.spread(readers, usize::MAX).items,
            is_whole: true,
            awaits_value: false,
        });
    }
    sources
}

/// A parameter that has no value stands for itself, which beside its name would say nothing.
fn row(node: Node) -> Node {
    let mut node = node.into_row();
    if let [name, value] = &mut node.card.lines[..]
        && value.text == format!("‹{}›", name.text)
    {
        value.text = "unknown".to_owned();
    }
    node
}

fn summary(declared: &[Source], pseudo: usize, nested: usize) -> String {
    if declared.len() + pseudo + nested == 0 {
        return "This template has no parameters.".to_owned();
    }
    let mut summary = count(declared.len(), "parameter");
    let unused = declared.iter().filter(|source| source.reach.is_empty() && !source.awaits_value).count();
    if unused > 0 {
        summary += &format!(" · {unused} unused");
    }
    if nested > 0 {
        summary += &format!(" · {nested} more in nested stacks");
    }
    summary
}

impl From<Source> for Entry {
    fn from(Source { node, reach, is_whole, awaits_value }: Source) -> Self {
        if awaits_value {
            return Self { node, caption: "decides a loop".to_owned(), extent: 1 };
        }
        let caption = if is_whole { reach_text(&reach) } else { format!("at least {}", reach_text(&reach)) };
        Self { node, caption, extent: reach.len() }
    }
}

/// The entries under their heading, those that reach furthest first.
fn add_section(draft: &mut Draft, heading: Node, mut entries: Vec<Entry>) {
    entries.order_by_key(|entry| Reverse(entry.extent));
    let Some(first) = entries.first() else { return };
    let full = first.extent.max(FULL_METER);
    draft.add(heading);
    for Entry { mut node, caption, extent } in entries {
        node.card = node.card.line(LineStyle::Caption, caption);
        node.card.meter = Some((extent * 100).div_ceil(full) as u8);
        draft.add(node);
    }
}

fn reach_text(reach: &[Item]) -> String {
    let tally = |test: fn(&Item) -> bool| reach.iter().filter(|item| test(item)).count();
    let tallies = [
        (tally(|item| matches!(item, Item::Resource(_))), "resource"),
        (tally(|item| matches!(item, Item::Condition(_))), "condition"),
        (tally(|item| matches!(item, Item::Output(_))), "output"),
        (tally(|item| matches!(item, Item::Assertion(_))), "rule"),
    ];
    let parts: Vec<_> =
        tallies.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
    if parts.is_empty() { "unused".to_owned() } else { parts.join(", ") }
}

/// The parameters of one name in nested stacks.
struct Namesakes<'a> {
    /// The shallowest stack that declares one, and its index there.
    stack: &'a Stack,
    index: usize,
    files: HashSet<FileId>,
    /// Each distinct value, with the first template that has it.
    values: IndexMap<&'a Value, &'a str, FixedState>,
}

/// The names that only nested templates declare and that no parent passes.
fn nested_names(draft: &mut Draft) -> Vec<Entry> {
    let root = draft.stack;
    let mut names: Named<Namesakes> = Named::default();
    for (_, stack) in trace::distinct_stacks(root) {
        for (index, name) in stack.template.parameters.keys().enumerate() {
            let state = &stack.parameters[index];
            let origin = state.settings.first().map(|setting| setting.origin);
            let is_the_cdks = is_boilerplate(&stack.template, Item::Parameter(index));
            if origin != Some(Origin::Property) && !root.template.parameters.contains_key(name) && !is_the_cdks {
                let first = || Namesakes { stack, index, files: HashSet::default(), values: IndexMap::default() };
                let namesakes = names.entry(name.clone()).or_insert_with(first);
                namesakes.files.insert(stack.template.file.id);
                namesakes.values.entry(&state.value).or_insert(&stack.template.file.path);
            }
        }
    }
    let mut entries = Vec::new();
    for Namesakes { stack, index, files, values } in names.values() {
        let node = if values.len() == 1 {
            draft.item(&[], stack, Item::Parameter(*index))
        } else {
            let mut node = draft.named(&[], stack, Item::Parameter(*index), None);
            node.card = node.card.line(LineStyle::Value, count(values.len(), "different value"));
            node.notes.extend(values.iter().map(|(value, file)| Note::new(file, value.preview(120))));
            node
        };
        let caption = format!("in {}", count(files.len(), "template"));
        entries.push(Entry { node: row(node), caption, extent: files.len() });
    }
    entries
}
