//! Every place where a declared name is written, in its own file and in others.

use std::ops::Range;
use std::rc::Rc;

use super::Caret;
use super::nested::nested_templates;
use crate::dialect::Function;
use crate::eval::{Origin, Stack};
use crate::source::{File, HashSet, Span};
use crate::template::{Expr, Item, Reference, ReferenceKind};
use crate::yaml::{self, Node};

#[derive(Clone)]
pub(super) struct Mention {
    /// The scalar that holds the name, with any quotes and other text.
    pub scalar: Span,
    /// An instance of the template that declares the item.
    pub stack: Rc<Stack>,
    pub item: Item,
}

impl Mention {
    pub fn name(&self) -> &str {
        &self.stack.template.declaration(self.item).name
    }

    pub fn declaration(&self) -> Span {
        self.stack.template.declaration(self.item).name_span
    }

    pub fn means_the_same(&self, other: &Mention) -> bool {
        self.item == other.item && self.stack.template.file.id == other.stack.template.file.id
    }
}

impl Caret<'_> {
    /// What the name under the caret means. A setting or a property may mean a parameter of several templates.
    pub(super) fn mentions_here(&self) -> Vec<(Span, Mention)> {
        let mut found: Vec<(Span, Mention)> = Vec::new();
        let mut keep = |mention: Mention| {
            if self.touches(mention.scalar) && !found.iter().any(|(_, other)| other.means_the_same(&mention)) {
                let here = self.spelling(&mention).into_iter().find(|span| self.touches(*span));
                found.extend(here.map(|span| (span, mention)));
            }
        };
        match &self.stack {
            Some(stack) => in_template(stack, &self.stacks, &mut keep),
            None => self.in_environment(&self.file, &mut keep),
        }
        found
    }

    /// Every mention in the workspace's known stacks and environments. One reached twice through an alias is there twice.
    pub(super) fn all_mentions(&self) -> Vec<Mention> {
        let mut all = Vec::new();
        let mut seen = HashSet::default();
        for stack in self.stacks.iter().filter(|stack| stack.group.is_none()) {
            if seen.insert(stack.template.file.id) {
                in_template(stack, &self.stacks, &mut |mention| all.push(mention));
            } else {
                // Another instance may hold other children.
                about_children(stack, &self.stacks, &mut |mention| all.push(mention));
            }
        }
        let settings = self.stacks.iter().flat_map(|stack| &stack.parameters).flat_map(|state| &state.settings);
        let entries = self.stacks.iter().flat_map(|stack| &stack.resources).flat_map(|state| &state.mapped_by);
        for span in settings.filter_map(|setting| setting.span).chain(entries.copied()) {
            if let Some(file) = self.analysis.files.get(span.file).filter(|file| seen.insert(file.id)) {
                self.in_environment(file, &mut |mention| all.push(mention));
            }
        }
        all
    }

    /// Where exactly the name stands in its scalar; nowhere if it is generated or escaped.
    pub(super) fn spelling(&self, mention: &Mention) -> Vec<Span> {
        let Span { file, start, .. } = mention.scalar;
        let shifted = |range: Range<usize>| Span::new(file, start as usize + range.start..start as usize + range.end);
        locate(self.text(mention.scalar), mention.name()).into_iter().map(shifted).collect()
    }

    fn in_environment(&self, file: &File, visit: &mut dyn FnMut(Mention)) {
        let Some(tree) = yaml::parse(file.id, &file.text).root else { return };
        let stacks = || self.stacks.iter().filter(|stack| stack.group.is_none());
        let sections = [
            ("parameters", Origin::EnvironmentParameters),
            ("parameter_defaults", Origin::EnvironmentDefaults),
            ("parameter_merge_strategies", Origin::EnvironmentParameters),
            ("parameter_merge_strategies", Origin::EnvironmentDefaults),
        ];
        for (section, origin) in sections {
            for entry in tree.get(section).map_or(&[][..], Node::entries) {
                for stack in stacks() {
                    let Some(index) = stack.template.parameters.get_index_of(&entry.key) else { continue };
                    if stack.parameters[index].settings.iter().any(|setting| setting.origin == origin) {
                        visit(Mention { scalar: entry.key_span, stack: stack.clone(), item: Item::Parameter(index) });
                    }
                }
            }
        }
        let by_name = tree.get("resource_registry").and_then(|registry| registry.get("resources"));
        let mut pending = Vec::from_iter(by_name.zip(self.analysis.root.as_ref()));
        while let Some((node, stack)) = pending.pop() {
            for entry in node.entries() {
                let Some(index) = stack.template.resources.get_index_of(&entry.key) else { continue };
                visit(Mention { scalar: entry.key_span, stack: stack.clone(), item: Item::Resource(index) });
                pending.extend(stack.resources[index].nested.stack().map(|child| (&entry.value, child)));
            }
        }
    }
}

fn in_template(stack: &Rc<Stack>, known: &[Rc<Stack>], visit: &mut dyn FnMut(Mention)) {
    let template = &stack.template;
    let mut own = |scalar, item| visit(Mention { scalar, stack: stack.clone(), item });
    for item in template.items().filter(|item| !template.is_generated(*item)) {
        own(template.declaration(item).name_span, item);
    }
    // What SAM deploys has copies of the written names, and names that are written nowhere.
    let is_written =
        |used: &&Reference| template.expansion.sam.is_none() || !matches!(used.site.owner, Item::Resource(_));
    let referred =
        template.references.iter().filter(is_written).filter_map(|used| Some((used.name.span, used.target?)));
    for (span, item) in referred.chain(template.written_names.iter().copied()) {
        if span.range().is_empty() {
            continue;
        }
        // `Handler.Alias` spells its owner's name.
        let spells = |item: &Item| !locate(template.file.slice(span), &template.declaration(*item).name).is_empty();
        own(span, template.generator_of(item).filter(spells).unwrap_or(item));
    }
    let mut parameter = |name: &str, span| {
        template.find(ReferenceKind::Parameter, name).into_iter().for_each(|item| own(span, item));
    };
    template.groups.iter().flat_map(|group| &group.members).for_each(|(name, span)| parameter(name, *span));
    let labels = ["Metadata", "AWS::CloudFormation::Interface", "ParameterLabels"];
    let labels = labels.iter().try_fold(&template.tree, |node, key| node.get(key));
    labels.iter().flat_map(|labels| labels.entries()).for_each(|entry| parameter(&entry.key, entry.key_span));
    for index in 0..template.assertions.len() {
        template.visit_calls(Item::Assertion(index), &mut |_, _, call| {
            if let (Function::External, "Fn::ValueOf", [name, ..]) = (call.function, call.name, call.arguments.items())
            {
                parameter(name.as_str().unwrap_or_default(), name.span);
            }
        });
    }
    about_children(stack, known, visit);
}

/// Properties name a nested template's parameters, and attributes its outputs and resources.
fn about_children(stack: &Stack, known: &[Rc<Stack>], visit: &mut dyn FnMut(Mention)) {
    let template = &stack.template;
    for index in 0..template.resources.len() {
        for (child, _) in nested_templates(stack, index, known) {
            for entry in stack.passed_properties(index).map_or(&[][..], Expr::entries) {
                if let Some(item) = child.template.find(ReferenceKind::Parameter, &entry.key) {
                    visit(Mention { scalar: entry.key_span, stack: child.clone(), item });
                }
            }
        }
    }
    for reference in template.references.iter().filter(|reference| reference.kind == ReferenceKind::Attribute) {
        let Some(Item::Resource(index)) = reference.target else { continue };
        for (child, groups) in nested_templates(stack, index, known) {
            // A group's own attributes pass the next selector on to its members.
            let of_members = |name: &&Expr| {
                let name = name.as_str().unwrap_or_default();
                let is_member = name.strip_prefix("resource.").is_some_and(|member| !member.contains('.'));
                groups > 0 && (is_member || matches!(name, "attributes" | "outputs" | "outputs_list"))
            };
            let Some(selector) = reference.selectors().iter().find(|name| !of_members(name)) else { continue };
            let written = selector.as_str().unwrap_or_default();
            let item = match (written.split_once('.'), groups) {
                (Some(("resource", name)), 0) => {
                    child.template.find(ReferenceKind::Resource, name.split('.').next().unwrap_or(name))
                }
                (Some(("resource" | "Outputs", _)), _) => {
                    child.template.outputs.get_index_of(written.rsplit('.').next().unwrap_or(written)).map(Item::Output)
                }
                _ => child.template.outputs.get_index_of(written).map(Item::Output),
            };
            item.into_iter().for_each(|item| visit(Mention { scalar: selector.span, stack: child.clone(), item }));
        }
    }
}

/// Finds `name` in a scalar as written: all of it, a variable of `Fn::Sub`, or a part between dots.
fn locate(written: &str, name: &str) -> Vec<Range<usize>> {
    let mut bare = written.trim_end();
    let end = bare.len();
    while bare.starts_with(['&', '!', '|', '>']) {
        bare = bare.split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim_start());
    }
    let quoted = bare.len() >= 2 && bare.starts_with(['"', '\'']) && bare.ends_with(&bare[..1]);
    let start = end - bare.len() + usize::from(quoted);
    let inner = &written[start..end - usize::from(quoted)];
    let is_sub = inner.contains("${");
    let stands_alone = |at: &usize| {
        let (before, after) = (&inner[..*at], &inner[at + name.len()..]);
        match is_sub {
            _ if inner == name => true,
            true => before.trim_end().ends_with("${") && after.trim_start().starts_with(['}', '.']),
            false => (before.is_empty() || before.ends_with('.')) && (after.is_empty() || after.starts_with('.')),
        }
    };
    let places = inner.match_indices(name).map(|(at, _)| at).filter(stands_alone);
    places.take(if is_sub { usize::MAX } else { 1 }).map(|at| start + at..start + at + name.len()).collect()
}
