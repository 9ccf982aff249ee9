//! What a stack update does: the old version is created on paper, and then updated as its engine would update it.
//!
//! An analysis labels unknown values for people, and two values may share a label. Here every id is a piece of text of
//! its own, and every other unknown value is named after all that it is made from. So a value changes here exactly
//! when it may change in the cloud.

mod attributes;
mod aws;
mod evaluate;
mod marks;
mod properties;
mod rules;

use std::rc::Rc;

use self::marks::{Marks, Replaced};
use self::rules::Candidate;
use super::model::{DataLoss, Detail, Effect};
use crate::analysis::Analysis;
use crate::dialect::{GroupKind, passed_path};
use crate::environment::Scope;
use crate::eval::order::prerequisites_first;
use crate::eval::{Budget, Origin, Stack};
use crate::limits;
use crate::scene::Order;
use crate::source::{HashMap, HashSet, Span, Text};
use crate::template::Field;
use crate::trace::Kind;
use crate::value::{Value, python};

/// One instance of a stack, as it stands after a creation or an update.
pub(super) struct Deployed {
    stack: Rc<Stack>,
    parameters: Vec<Value>,
    /// The resources' names in the cloud. They are those of the template, but for a group's members.
    names: Vec<Text>,
    /// `None` for one that is disabled, or whose turn has not come.
    resources: Vec<Option<Resource>>,
    outputs: Vec<Value>,
    /// An update with the same template and values leaves it, and all inside it, alone.
    is_steady: bool,
}

struct Resource {
    id: Value,
    properties: Value,
    metadata: Value,
    /// The new ids in its properties, by property, marked as having come through this resource.
    relayed: Value,
    /// What the environment that it was deployed with forbids.
    restricted_actions: Vec<Text>,
    inner: Option<Rc<Deployed>>,
}

/// What the update does to a resource, or a parameter for which it is refused.
pub(super) struct Fate {
    pub kind: Kind,
    pub name: Text,
    pub caption: String,
    pub span: Span,
    pub effect: Effect,
    pub data_loss: Option<DataLoss>,
    /// Each names a property or another part, and says why in case no difference shows there.
    pub reasons: Vec<Detail>,
    /// The resource that is replaced for a reason of its own, and whose new id leads to this one.
    pub follows: Option<String>,
}

#[derive(Default)]
pub(super) struct Update {
    /// By the resources that lead to their stack.
    pub fates: Vec<(Vec<String>, Fate)>,
    pub notices: Vec<&'static str>,
}

/// What creating the old version gave.
pub(super) struct Creation {
    root: Rc<Deployed>,
    marks: Marks,
    configs: HashMap<Value, Value>,
    notices: Vec<&'static str>,
}

impl Creation {
    pub fn of(analysis: &Analysis, root: &Rc<Stack>) -> Self {
        let mut run = Run::new(analysis, &|_| false);
        let root = run.stack(root, &Value::NULL, &analysis.environment.registry.root_scope(), Before::Nothing);
        Self { root, marks: run.marks, configs: run.configs, notices: run.update.notices }
    }

    pub fn is_of(&self, root: &Stack) -> bool {
        self.root.stack.id == root.id
    }

    /// `is_unchanged` tells, by their ids, whether an old and a new stack are known to mean the same.
    pub fn update(&self, analysis: &Analysis, root: &Rc<Stack>, is_unchanged: &dyn Fn([u64; 2]) -> bool) -> Update {
        let mut run = Run::new(analysis, is_unchanged);
        run.marks = self.marks.clone();
        run.configs = self.configs.clone();
        run.update.notices = self.notices.clone();
        run.stack(root, &Value::NULL, &analysis.environment.registry.root_scope(), Before::Kept(&self.root));
        run.update
    }
}

/// The stack that had this place before the update.
#[derive(Clone, Copy)]
enum Before<'a> {
    Nothing,
    Kept(&'a Rc<Deployed>),
    /// Its holder is replaced, certainly or perhaps, and so is all that it holds.
    Lost(&'a Rc<Deployed>, Effect),
}

impl<'a> Before<'a> {
    fn deployed(self) -> Option<&'a Rc<Deployed>> {
        match self {
            Self::Nothing => None,
            Self::Kept(deployed) | Self::Lost(deployed, _) => Some(deployed),
        }
    }
}

struct Run<'a> {
    analysis: &'a Analysis,
    is_unchanged: &'a dyn Fn([u64; 2]) -> bool,
    budget: Budget,
    resources: usize,
    path: Vec<String>,
    marks: Marks,
    /// The `inputs` of each software configuration, by its id.
    configs: HashMap<Value, Value>,
    update: Update,
}

impl<'a> Run<'a> {
    fn new(analysis: &'a Analysis, is_unchanged: &'a dyn Fn([u64; 2]) -> bool) -> Self {
        Self {
            analysis,
            is_unchanged,
            budget: Budget::default(),
            resources: 0,
            path: Vec::new(),
            marks: Marks::default(),
            configs: HashMap::default(),
            update: Update::default(),
        }
    }

    fn notice(&mut self, notice: &'static str) {
        if !self.update.notices.contains(&notice) {
            self.update.notices.push(notice);
        }
    }

    fn record(&mut self, fate: Fate) {
        self.update.fates.push((self.path.clone(), fate));
    }

    /// `holder` has the properties of the resource that holds the stack. Recurses no deeper than stacks may nest.
    fn stack(&mut self, stack: &Rc<Stack>, holder: &Value, scope: &Scope, before: Before) -> Rc<Deployed> {
        let parameters = parameters(stack, holder);
        if let Before::Kept(before) = before {
            if before.is_steady
                && stack.group.is_none()
                && (self.is_unchanged)([before.stack.id, stack.id])
                && before.parameters == parameters
            {
                return before.clone();
            }
            for fate in rules::immutable_parameters(before, stack, &parameters) {
                self.record(fate);
            }
        }
        let template = &stack.template;
        let mut deployed = Deployed {
            stack: stack.clone(),
            parameters,
            names: self.names(stack, holder, before),
            resources: stack.resources.iter().map(|_| None).collect(),
            outputs: Vec::new(),
            is_steady: !template.parameters.values().any(|parameter| parameter.immutable),
        };
        for index in self.order(stack) {
            if stack.resources[index].enabled.possible() {
                self.resource(&mut deployed, index, holder, scope, before);
            }
        }
        for (output, state) in template.outputs.values().zip(&stack.outputs) {
            let value = deployed.refine(&state.value, &output.value, &self.budget);
            deployed.outputs.push(value);
        }
        if let Some(before) = before.deployed() {
            self.delete_the_rest(before, &deployed);
        }
        Rc::new(deployed)
    }

    /// A group never again uses a name that `removal_policies` has named, unless `removal_policies_mode` says so.
    fn names(&mut self, stack: &Stack, holder: &Value, before: Before) -> Vec<Text> {
        let written: Vec<Text> = stack.template.resources.keys().cloned().collect();
        let (Some(group), Before::Kept(before)) = (stack.group, before) else { return written };
        if group.size > written.len() {
            self.notice("Only the first members of a large group are looked at, and counted.");
        }
        let forgets = holder.get("removal_policies_mode").is_some_and(|mode| mode.as_str() == Some("update"));
        if group.kind != GroupKind::Counted || forgets {
            return written;
        }
        let mut removed = gaps(&before.names);
        if !written.iter().any(|name| removed.contains(name)) {
            return written;
        }
        self.notice("A group goes on skipping the names that the old version removed, so its members are named otherwise than shown.");
        removed.extend(gaps(&written));
        let numbers = (0usize..).map(|number| Text::from(number.to_string()));
        numbers.filter(|name| !removed.contains(name)).take(written.len()).collect()
    }

    /// Prerequisites first, as far as cycles allow: what is read before its turn seems to change.
    fn order(&self, stack: &Stack) -> Vec<usize> {
        let graph = self.analysis.graph(stack);
        let live = graph.edges.iter().filter(|edge| edge.active().possible());
        let pairs: Vec<_> = live.map(|edge| (edge.prerequisite, edge.dependent)).collect();
        let Order { mut sorted, waves, .. } = Order::of(stack.resources.len(), &pairs);
        if sorted.len() < waves.len() {
            let needs = pairs.iter().map(|(prerequisite, dependent)| (*dependent, *prerequisite));
            sorted.extend(prerequisites_first(waves.len(), needs).into_iter().filter(|index| waves[*index].is_none()));
        }
        sorted
    }

    fn resource(&mut self, deployed: &mut Deployed, index: usize, holder: &Value, scope: &Scope, before: Before) {
        self.resources += 1;
        let stack = deployed.stack.clone();
        let name = deployed.names[index].clone();
        let registry = &self.analysis.environment.registry;
        let (properties, metadata) = deployed.definition(index, holder, &self.budget);
        let restricted_actions = registry.restricted_actions(scope, &name);
        let mut resource =
            Resource { id: Value::NULL, properties, metadata, relayed: Value::NULL, restricted_actions, inner: None };
        let facts = self.analysis.resource_facts(&stack, index);
        let new = Candidate { stack: &stack, index, facts, resource: &resource };
        let old = before.deployed().and_then(|before| self.candidate(before, &name));
        deployed.is_steady &= new.is_steady();

        let reasons = match (&old, before) {
            (Some(_), Before::Lost(_, effect)) => vec![rules::lost_with_holder(effect)],
            (Some(old), _) if !stack.template.version.rules().has_plugins => self.judge_for_aws(old, &new),
            (Some(old), _) => rules::judge(old, &new, &self.configs, &self.marks),
            (None, Before::Kept(before)) => Vec::from_iter(rules::switched_on(before, &name, &new)),
            (None, _) => Vec::new(),
        };
        let effect = reasons.iter().map(|reason| reason.effect).max();
        let old_inner = old.as_ref().and_then(|old| old.resource.inner.as_ref());
        let inner_before = match (old_inner, effect) {
            (None, _) | (_, Some(Effect::Created)) => Before::Nothing,
            (Some(inner), None | Some(Effect::Updated | Effect::Refused | Effect::MayBeRefused)) => Before::Kept(inner),
            (Some(inner), Some(effect)) => Before::Lost(inner, effect),
        };
        let mut fate = effect.map(|effect| new.fate(&name, effect, &reasons, &self.marks));
        if let (Some(old), Some(fate)) = (&old, &mut fate) {
            fate.data_loss = self.data_loss(old, Some(&new), fate.effect);
        }
        let path = self.path.iter().map(String::as_str).chain([&*name]).collect::<Vec<_>>().join("/");
        let title = stack.constructs.get(index).map_or(path.clone(), |construct| construct.title.to_string());
        let id = match (&old, &fate) {
            (None, _) => self.marks.id(),
            (Some(old), None | Some(Fate { effect: Effect::Updated | Effect::Refused | Effect::MayBeRefused, .. })) => {
                old.resource.id.clone()
            }
            (Some(old), Some(fate)) => {
                let is_certain = fate.effect == Effect::Replaced;
                let follows = fate.follows.clone();
                let id = self.marks.new_id(Replaced { path, title: title.clone(), follows, is_certain, through: None });
                if fate.effect == Effect::MayReplace || new.has_name_of(old) { marks::unknown(&[id]) } else { id }
            }
        };
        if let Some(fate) = fate {
            self.record(fate);
        }
        resource.id = id;
        if stack.resources[index].nested.stack().is_none() {
            resource.relayed = self.marks.relay(&resource.properties, &title);
        }
        if let Some(inputs) = resource.properties.get("inputs") {
            self.configs.insert(resource.id.clone(), inputs);
        }

        if let Some(inner) = stack.resources[index].nested.stack() {
            if self.resources > limits::RESOURCES || self.budget.is_spent() {
                self.notice("The stack is too large to tell all that an update would replace.");
            } else {
                let template = &stack.template;
                let resolution =
                    registry.resolve(scope, &template.file.path, &name, &template.resources[index].type_name);
                let scope = registry.inner_scope(scope, &name, &resolution);
                let passed = passed_values(&stack, index, inner, &resource.properties);
                self.path.push(name.to_string());
                let inner = self.stack(inner, &passed, &scope, inner_before);
                self.path.pop();
                deployed.is_steady &= inner.is_steady;
                resource.inner = Some(inner);
            }
        }
        deployed.resources[index] = Some(resource);
    }

    fn candidate<'d>(&self, deployed: &'d Deployed, name: &str) -> Option<Candidate<'d>>
    where
        'a: 'd,
    {
        let index = deployed.index_of(name)?;
        let resource = deployed.resources[index].as_ref()?;
        Some(Candidate {
            stack: &deployed.stack,
            index,
            facts: self.analysis.resource_facts(&deployed.stack, index),
            resource,
        })
    }

    fn delete_the_rest(&mut self, before: &Deployed, after: &Deployed) {
        for name in &before.names {
            let Some(old) = self.candidate(before, name) else { continue };
            let declared = after.index_of(name);
            if declared.is_some_and(|index| after.resources[index].is_some()) || !old.leaves_the_cloud() {
                continue;
            }
            let mut fate = old.fate(name, Effect::Deleted, &[rules::switched(Effect::Deleted)], &self.marks);
            fate.data_loss = self.data_loss(&old, None, Effect::Deleted);
            if let Some(index) = declared {
                fate.span = after.stack.template.resources[index].declaration.name_span;
            }
            self.record(fate);
        }
    }
}

impl Deployed {
    fn index_of(&self, name: &str) -> Option<usize> {
        match self.stack.group {
            Some(_) if self.names.len() <= limits::GROUP_MEMBERS => self.names.iter().position(|own| **own == *name),
            _ => self.stack.template.resources.get_index_of(name),
        }
    }

    /// A resource's properties and metadata.
    fn definition(&self, index: usize, holder: &Value, budget: &Budget) -> (Value, Value) {
        let state = &self.stack.resources[index];
        if let Some(group) = self.stack.group {
            let shared = marks::select(holder, group.kind.member_properties_path().iter().map(|key| (*key).into()));
            let mut properties = fill(&state.properties, &shared);
            if let (GroupKind::Deployments(_), Some(entries)) = (group.kind, properties.as_map()) {
                let mut entries = entries.clone();
                entries.insert(
                    "server".into(),
                    marks::select(holder, ["servers".into(), self.names[index].clone().into()]),
                );
                properties = entries.into();
            }
            let metadata = marks::select(holder, ["resource_def".into(), "metadata".into()]);
            return (properties, fill(&state.metadata, &metadata));
        }
        let field = |field, analysed: &Value| match self.stack.template.resources[index].field(field) {
            Some(expr) => self.refine(analysed, expr, budget),
            None => analysed.clone(),
        };
        (field(Field::Properties, &state.properties), field(Field::Metadata, &state.metadata))
    }
}

/// All the properties for a group, and the parameters' values for a template.
fn passed_values(stack: &Stack, index: usize, inner: &Stack, properties: &Value) -> Value {
    if inner.group.is_some() {
        return properties.clone();
    }
    marks::select(properties, passed_path(&stack.resources[index].resolved_type).iter().map(|key| (*key).into()))
}

/// A parameter that nothing gives a value is taken to keep the one that it has in the cloud.
fn parameters(stack: &Stack, passed: &Value) -> Vec<Value> {
    let mut values = Vec::new();
    for (name, state) in stack.template.parameters.keys().zip(&stack.parameters) {
        let analysed = state.value.revealed();
        let is_passed = state.settings.first().is_some_and(|setting| setting.origin == Origin::Property);
        if is_passed && !analysed.is_known() {
            let value = marks::select(passed, [name.clone().into()]);
            values.push(stack.admit(&stack.template.parameters[name], &value).map_or(value, |held| held.revealed()));
        } else {
            values.push(analysed);
        }
    }
    values
}

/// A member's value as it was analysed, with each unknown part taken from the group's definition of its members.
fn fill(analysed: &Value, shared: &Value) -> Value {
    let analysed = analysed.revealed();
    if analysed.is_known() {
        return analysed;
    }
    match (analysed.as_map(), shared.as_map()) {
        (Some(entries), Some(_)) => Value::map(
            entries.iter().map(|(key, item)| (key.clone(), fill(item, &shared.get(key).unwrap_or_default()))),
        ),
        _ => shared.clone(),
    }
}

/// The numbers that a group's members leave out.
fn gaps(names: &[Text]) -> HashSet<Text> {
    let last = names.iter().filter_map(|name| python::parse_int(name)).max().unwrap_or(0);
    (0..last).map(|number| Text::from(number.to_string())).filter(|name| !names.contains(name)).collect()
}
