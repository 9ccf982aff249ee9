//! How one thing that both versions declare differs: in its text, and in what that gives.

use super::files::FileNames;
use super::model::{Detail, Remark};
use super::values::{Difference, MOST_DIFFERENCES, Step, differences, same_if_any, shown, unquoted};
use super::written::{self, form, prose, word};
use crate::dialect::Function;
use crate::eval::{Nested, Stack};
use crate::source::{HashSet, Span, Text};
use crate::template::{Expr, Field, Item};
use crate::value::{Truth, Value};

/// Sections that are compared name by name, or that only arrange a form.
const COMPARED_ELSEWHERE: [&str; 6] =
    ["parameters", "conditions", "resources", "outputs", "description", "parameter_groups"];

/// Every pair holds the old and then the new.
pub(super) struct Details<'a> {
    pub stacks: [&'a Stack; 2],
    pub files: &'a FileNames,
    pub found: Vec<Detail>,
    /// Many outputs may read one large value, which is then searched once.
    last_values: [Option<Value>; 2],
    last_differences: Vec<Difference>,
}

/// Whether it is known, though it may be secret.
fn is_settled(value: &Value) -> bool {
    value.revealed().is_known()
}

pub(super) fn truth_word(truth: Truth) -> Value {
    truth.decided().map_or_else(|| word("undecided"), Value::from)
}

impl<'a> Details<'a> {
    pub fn new(stacks: [&'a Stack; 2], files: &'a FileNames) -> Self {
        Self { stacks, files, found: Vec::new(), last_values: [None, None], last_differences: Vec::new() }
    }

    fn each<T>(&self, indexes: [usize; 2], read: impl Fn(&'a Stack, usize) -> T) -> [T; 2] {
        [read(self.stacks[0], indexes[0]), read(self.stacks[1], indexes[1])]
    }

    fn list(
        &mut self,
        field: &str,
        found: &[Difference],
        remark: Option<Remark>,
        place: &dyn Fn(&[Step]) -> Option<Span>,
    ) {
        let is_written = matches!(remark, None | Some(Remark::SameValue));
        for difference in found.iter().take(MOST_DIFFERENCES) {
            let [before, after] = difference.shown();
            let span = place(&difference.steps);
            let path = difference.path(field);
            self.found.push(Detail { path, before, after, remark, effect: None, is_written, span });
        }
        if found.len() > MOST_DIFFERENCES {
            self.found.push(Detail { path: field.into(), remark: Some(Remark::More), is_written, ..Detail::default() });
        }
    }

    /// Returns whether they differ.
    pub fn plain(
        &mut self,
        field: &str,
        [old, new]: [Option<Value>; 2],
        remark: Option<Remark>,
        span: Option<Span>,
    ) -> bool {
        let found = self.differences(&old, &new);
        self.list(field, &found, remark, &|_| span);
        !found.is_empty()
    }

    fn differences(&self, old: &Option<Value>, new: &Option<Value>) -> Vec<Difference> {
        let found = differences(old.as_ref(), new.as_ref());
        if found.is_empty() || !self.stacks[1].template.version.rules().scalars_are_text {
            return found;
        }
        differences(old.as_ref().map(unquoted).as_ref(), new.as_ref().map(unquoted).as_ref())
    }

    fn value_differences(&mut self, values: [Option<Value>; 2]) -> Vec<Difference> {
        if values == [None, None] {
            return Vec::new();
        }
        if values != self.last_values {
            self.last_differences = self.differences(&values[0], &values[1]);
            self.last_values = values;
        }
        self.last_differences.clone()
    }

    /// For what comes from outside the template's text.
    fn given(&mut self, field: &str, sides: [Option<Value>; 2], span: Option<Span>) {
        let first = self.found.len();
        self.plain(field, sides, None, span);
        for detail in &mut self.found[first..] {
            detail.is_written = false;
        }
    }

    /// An expression, and its values if both versions use it.
    fn expression(&mut self, field: &str, exprs: [Option<&Expr>; 2], values: Option<[Option<Value>; 2]>) {
        let [old, new] = exprs.map(|expr| expr.map(form));
        let in_text = self.differences(&old, &new);
        let place = |steps: &[Step]| exprs[1].map(|expr| written::place(expr, steps));
        let Some([old, new]) = values else {
            self.list(field, &in_text, None, &place);
            return;
        };
        let is_known = old.iter().chain(&new).all(is_settled);
        let mut in_value = self.value_differences([old, new]);
        let is_same = in_value.is_empty() && is_known;
        self.list(field, &in_text, is_same.then_some(Remark::SameValue), &place);
        if let ([Some(old), Some(new)], true) = (exprs, in_text.is_empty() && in_value.is_empty() && !is_known) {
            if let Some((sides, span)) = self.changed_input(old, new) {
                self.plain(field, sides.map(Some), Some(Remark::Input), Some(span));
            }
            return;
        }
        in_value.retain(|value| {
            let is_telling = value.sides.iter().all(|side| side.as_ref().is_some_and(is_settled));
            let explains = |text: &Difference| {
                let related = text.steps.starts_with(&value.steps) || value.steps.starts_with(&text.steps);
                (related && !is_telling) || text.shown() == value.shown()
            };
            !in_text.iter().any(explains)
                && (is_telling || in_text.is_empty() || value.sides.iter().flatten().all(is_settled))
        });
        self.list(field, &in_value, Some(Remark::Evaluated), &place);
    }

    /// In two expressions that are written alike, the first thing read that has another value.
    fn changed_input(&self, old: &Expr, new: &Expr) -> Option<([Value; 2], Span)> {
        if new.constant.is_some() {
            return None;
        }
        let [old_stack, new_stack] = self.stacks;
        let differing = |sides: [Value; 2], span| {
            let [old, new] = sides.clone().map(Some);
            (!self.differences(&old, &new).is_empty()).then_some((sides, span))
        };
        let Some((old_call, call)) = old.as_call().zip(new.as_call()) else {
            // Keys may have been reordered, so entries are matched by name.
            let by_key: crate::source::HashMap<_, _> =
                old.entries().iter().map(|entry| (&entry.key, &entry.value)).collect();
            let entries = new.entries().iter().filter_map(|entry| Some((*by_key.get(&entry.key)?, &entry.value)));
            return old
                .items()
                .iter()
                .zip(new.items())
                .chain(entries)
                .find_map(|(old, new)| self.changed_input(old, new));
        };
        use Function::{Condition, FindInMap, GetAttr, GetFile, GetParam, If, ParameterRef, ResourceFacade};
        match (call.function, old_call.operands(), call.operands()) {
            (If, [old_test, old_branches @ ..], [test, branches @ ..]) => {
                let truth = new_stack.truth(test);
                let taken = [truth.possible(), (!truth).possible()];
                let mut branches = old_branches.iter().zip(branches).zip(taken).filter(|(_, taken)| *taken);
                differing([old_stack.truth(old_test), truth].map(truth_word), test.span)
                    .or_else(|| branches.find_map(|((old, new), _)| self.changed_input(old, new)))
            }
            (GetParam | ParameterRef | GetAttr | GetFile | Condition | FindInMap | ResourceFacade, ..) => {
                differing([old_stack.evaluate(old), new_stack.evaluate(new)], new.span)
            }
            _ => self.changed_input(&old_call.arguments, &call.arguments),
        }
    }

    pub fn template(&mut self) {
        let templates = self.stacks.map(|stack| &stack.template);
        let tree = &templates[1].tree;
        let version = templates[1].version;
        let place = |key: &str| tree.entry(key).map(|entry| entry.key_span);
        self.plain(
            "version",
            templates.map(|template| Some(word(template.version.date()))),
            None,
            place(version.key()),
        );
        let description = place(version.word("description", "Description"));
        self.plain("description", templates.map(|template| prose(&template.description)), None, description);
        let is_other = |key: &&Text| {
            !COMPARED_ELSEWHERE.contains(&&*key.to_lowercase())
                && templates.iter().all(|template| template.version.key() != &***key)
        };
        let keys = templates.iter().flat_map(|template| template.version.sections()).map(|key| Text::from(*key));
        let mut seen = HashSet::default();
        for key in keys.filter(|key| is_other(&key) && seen.insert(key.clone())) {
            self.plain(
                &key,
                templates.map(|template| template.tree.get(&key).map(|node| node.to_value())),
                None,
                place(&key),
            );
        }
        let groups = templates.map(|template| template.tree.get("parameter_groups").map(|node| node.to_value()));
        self.plain("parameter_groups", groups, None, place("parameter_groups"));
    }

    pub fn parameter(&mut self, indexes: [usize; 2]) {
        let parameters = self.each(indexes, |stack, index| &stack.template.parameters[index]);
        let defaults = self.each(indexes, |stack, index| {
            let parameter = &stack.template.parameters[index];
            let (default, _) = parameter.default.as_ref()?;
            let coerced = stack.admit(parameter, default).ok().filter(is_settled);
            Some(coerced.unwrap_or_else(|| default.clone()))
        });
        let states = self.each(indexes, |stack, index| &stack.parameters[index]);
        let values = states.map(|state| if state.settings.is_empty() { None } else { Some(state.value.clone()) });
        self.plain("type", parameters.map(|parameter| Some(word(&parameter.type_name))), None, None);
        let is_default = (0..2).all(|side| same_if_any(values[side].as_ref(), defaults[side].as_ref()));
        self.plain("default", defaults, None, parameters[1].default.as_ref().map(|(_, span)| *span));
        if !is_default {
            self.given("value", values, states[1].settings.first().and_then(|setting| setting.span));
        }
        let constraints = parameters.map(|parameter| Some(written::constraints(&parameter.constraints)));
        self.plain(
            "constraints",
            constraints,
            None,
            parameters[1].constraints.first().map(|constraint| constraint.span),
        );
        self.plain(
            "hidden",
            parameters.map(|parameter| Some((parameter.hidden && !parameter.hidden_by_child).into())),
            None,
            None,
        );
        self.plain("immutable", parameters.map(|parameter| Some(parameter.immutable.into())), None, None);
        self.plain("label", parameters.map(|parameter| prose(&parameter.label)), None, None);
        self.plain("description", parameters.map(|parameter| prose(&parameter.description)), None, None);
    }

    pub fn condition(&mut self, indexes: [usize; 2]) {
        let definitions = self.each(indexes, |stack, index| Some(&stack.template.conditions[index].expr));
        self.expression("definition", definitions, None);
        let truths = self.each(indexes, |stack, index| Some(truth_word(stack.conditions[index].value)));
        self.plain("value", truths, Some(Remark::Evaluated), None);
    }

    pub fn output(&mut self, indexes: [usize; 2]) {
        let outputs = self.each(indexes, |stack, index| &stack.template.outputs[index]);
        let states = self.each(indexes, |stack, index| &stack.outputs[index]);
        let in_use = self.enabling(outputs.map(|output| output.condition.as_ref()), states.map(|state| state.enabled));
        let values = in_use.then(|| states.map(|state| Some(state.value.clone())));
        self.expression("value", outputs.map(|output| Some(&output.value)), values);
        self.field(Field::Export, outputs.map(|output| output.export.as_ref()), in_use);
        self.plain("description", outputs.map(|output| prose(&output.description)), None, None);
    }

    /// Returns whether it may exist in both versions.
    fn enabling(&mut self, conditions: [Option<&Expr>; 2], enabled: [Truth; 2]) -> bool {
        self.expression("condition", conditions, None);
        let span = conditions[1].map(|condition| condition.span);
        self.plain("enabled", enabled.map(|truth| Some(truth_word(truth))), Some(Remark::Evaluated), span);
        enabled.iter().all(|truth| truth.possible())
    }

    fn field(&mut self, field: Field, exprs: [Option<&Expr>; 2], in_use: bool) {
        let exprs = exprs.map(|expr| expr.filter(|expr| expr.as_map().is_none_or(|entries| !entries.is_empty())));
        let values = in_use.then(|| [0, 1].map(|side| exprs[side].map(|expr| self.stacks[side].evaluate(expr))));
        self.expression(field.name(), exprs, values);
    }

    /// Returns whether the type is the same.
    pub fn resource_type(&mut self, indexes: [usize; 2]) -> bool {
        let resources = self.each(indexes, |stack, index| &stack.template.resources[index]);
        let states = self.each(indexes, |stack, index| &stack.resources[index]);
        let span = Some(resources[1].type_span);
        let retyped = self.plain("type", resources.map(|resource| Some(word(&resource.type_name))), None, span);
        let mapped = [0, 1].map(|side| Some(word(self.files.name(side, &states[side].resolved_type))));
        let is_same = same_if_any(mapped[0].as_ref(), mapped[1].as_ref());
        if !retyped && states.iter().any(|state| !state.mapped_by.is_empty()) {
            self.given("mapped to", mapped, states[1].mapped_by.last().copied().or(span));
        }
        is_same
    }

    pub fn resource(&mut self, indexes: [usize; 2]) {
        let resources = self.each(indexes, |stack, index| &stack.template.resources[index]);
        let states = self.each(indexes, |stack, index| &stack.resources[index]);
        let same_type = self.resource_type(indexes);
        let in_use = self.enabling(resources.map(|resource| resource.condition()), states.map(|state| state.enabled));
        self.prerequisites(resources.map(|resource| resource.field(Field::DependsOn).map_or(&[][..], Expr::items)));
        self.properties(indexes, in_use);
        use Field::{CreationPolicy, DeletionPolicy, ExternalId, Metadata, UpdatePolicy, UpdateReplacePolicy};
        for field in [Metadata, DeletionPolicy, UpdatePolicy, UpdateReplacePolicy, CreationPolicy, ExternalId] {
            self.field(field, resources.map(|resource| resource.field(field)), in_use);
        }
        if in_use && same_type {
            let holds = |nested: &Nested| Some(word(if nested.stack().is_some() { "known" } else { "not known" }));
            self.given("nested stack", states.map(|state| holds(&state.nested)), None);
        }
    }

    fn prerequisites(&mut self, lists: [&[Expr]; 2]) {
        let names = lists.map(|list| list.iter().filter_map(Expr::as_str).collect::<HashSet<_>>());
        for side in 0..2 {
            for (name, span) in lists[side].iter().filter_map(|item| Some((item.as_str()?, item.span))) {
                if names[1 - side].contains(name) {
                    continue;
                }
                if side == 0 {
                    self.plain("depends_on", [Some(word(name)), None], None, None);
                } else {
                    self.plain("depends_on", [None, Some(word(name))], None, Some(span));
                }
            }
        }
    }

    fn properties(&mut self, indexes: [usize; 2], in_use: bool) {
        let exprs = self.each(indexes, |stack, index| stack.template.resources[index].properties());
        let states = self.each(indexes, |stack, index| &stack.resources[index]);
        if exprs.iter().flatten().any(|expr| expr.as_call().is_some()) {
            self.expression("properties", exprs, in_use.then(|| states.map(|state| Some(state.properties.clone()))));
            return;
        }
        let entries = exprs.map(|expr| expr.map_or(&[][..], Expr::entries));
        let by_key = entries
            .map(|entries| entries.iter().map(|entry| (entry.key.clone(), entry)).collect::<crate::source::Named<_>>());
        for key in by_key[1].keys().chain(by_key[0].keys().filter(|key| !by_key[1].contains_key(*key))) {
            let values = states.map(|state| state.properties.get(key));
            let exprs = by_key.each_ref().map(|entries| entries.get(key).map(|entry| &entry.value));
            self.expression(&format!("properties.{key}"), exprs, in_use.then_some(values));
        }
    }

    /// For something that only one version has.
    pub fn caption(stack: &Stack, item: Item) -> String {
        match item {
            Item::Resource(index) => stack.template.resources[index].type_name.to_string(),
            Item::Parameter(index) => {
                let parameter = &stack.template.parameters[index];
                let default = parameter.default.as_ref().map(|(default, _)| format!("default {}", shown(default)));
                format!("{}, {}", parameter.type_name, default.as_deref().unwrap_or("no default"))
            }
            Item::Condition(index) => truth_word(stack.conditions[index].value).to_string(),
            Item::Output(_) | Item::Assertion(_) => String::new(),
        }
    }
}
