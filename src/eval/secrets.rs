//! What is passed to a hidden parameter is a secret, though the holder may write it in the open.
//!
//! Only a finished tree shows which values those are. The stacks that they reach are then evaluated again with them
//! masked, and each takes its names, types and counts from its plain twin, so that masking changes only what is shown.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Origin, ParameterState, Stack, passed_path};
use crate::source::{HashSet, Span, Text};
use crate::template::{Expr, Function, Spelling, Template};
use crate::value::{Data, Value, python};

/// The keys that lead to a part of a value.
pub type Path = Vec<Text>;

/// A parameter with more secret parts than this is secret as a whole. They could multiply at each level.
const MOST_PARTS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Secrecy {
    /// The secret parts of the parameters, or of a group's members' parameters. Each starts with a parameter's name.
    parts: BTreeSet<Path>,
    /// Whether a plain parameter has such a part, here or in a stack below.
    pub needs_masking: bool,
    /// The same stack before those were masked.
    pub plain: Option<Rc<Stack>>,
}

impl Stack {
    /// This stack with only the secrets that templates declare. What it takes for a name is no secret.
    pub fn plain(&self) -> &Stack {
        self.secrecy.plain.as_deref().unwrap_or(self)
    }

    /// The parameters of this stack, or of a group's members, that are secret as a whole or in part.
    pub fn hidden_names(&self) -> impl Iterator<Item = &Text> {
        self.plain().secrecy.parts.iter().map(|path| &path[0])
    }

    /// The parts of a holder's properties that become secrets of its stack.
    pub(crate) fn passed_secrets(&self, holder: usize) -> BTreeSet<Path> {
        let state = &self.resources[holder];
        let Some(child) = state.nested.stack() else { return BTreeSet::new() };
        let lead = passed_path(&state.resolved_type);
        let from_holder = |path: &Path| lead.iter().map(|key| Text::from(*key)).chain(path.iter().cloned()).collect();
        if child.group.is_none() {
            return child.plain().secrecy.parts.iter().map(from_holder).collect();
        }
        let passed = child.distinct_children().flat_map(|(member, _)| child.passed_secrets(member));
        passed.map(|path| from_holder(&path)).collect()
    }

    fn distinct_children(&self) -> impl Iterator<Item = (usize, &Rc<Stack>)> {
        let mut seen = HashSet::default();
        self.children().filter(move |(_, child)| seen.insert(child.id))
    }

    pub(super) fn conceal_passed(&mut self, holder: usize) {
        self.resources[holder].properties = conceal(&self.resources[holder].properties, &self.passed_secrets(holder));
    }

    /// Where the values of hidden parameters are written: this stack's settings, and what it passes to nested ones.
    pub fn secret_spans(&self) -> Vec<Span> {
        let states = self.template.parameters.values().zip(&self.parameters);
        let hidden = states.filter(|(parameter, _)| parameter.has_secret_part());
        let mut spans: Vec<Span> =
            hidden.flat_map(|(_, state)| &state.settings).filter_map(|setting| setting.span).collect();
        self.visit_passed_secrets(&mut |expr, rest| {
            spans.extend((expr.constant.is_some() && rest.is_empty() || expr.as_str().is_some()).then_some(expr.span));
        });
        spans
    }

    fn visit_passed_secrets(&self, visit: &mut dyn FnMut(&Expr, &[Text])) {
        for (holder, _) in self.children().filter(|_| self.group.is_none()) {
            if let Some(properties) = self.template.resources[holder].properties() {
                self.passed_secrets(holder).iter().for_each(|path| trace(properties, path, visit));
            }
        }
    }

    /// Needs the nested stacks.
    pub(super) fn find_secrets(&mut self) {
        let parameters = &self.template.parameters;
        let mut parts = BTreeSet::<Path>::new();
        self.visit_passed_secrets(&mut |expr, rest| parts.extend(self.part_read_by(expr, rest)));
        // One entry of `parameter_defaults` reaches both.
        let is_shared = |name: &Text| {
            let settings = parameters.get_index_of(name).map_or(&[][..], |index| &self.parameters[index].settings);
            settings.iter().any(|setting| setting.origin == Origin::EnvironmentDefaults)
        };
        let below = self.distinct_children().flat_map(|(_, child)| &child.secrecy.parts);
        parts.extend(below.filter(|path| self.group.is_some() || is_shared(&path[0])).cloned());
        let mut needs_masking = self.children().any(|(_, child)| child.secrecy.needs_masking);
        for (name, parameter) in parameters {
            let count = parts_of(&parts, name).count();
            needs_masking |= count > 0 && !parameter.hidden;
            if parameter.hidden || count > MOST_PARTS {
                Vec::from_iter(parts_of(&parts, name).cloned()).iter().for_each(|path| _ = parts.remove(path));
                parts.insert(vec![name.clone()]);
            }
        }
        self.secrecy = Secrecy { parts, needs_masking, plain: None };
    }

    /// The parameter and the keys that a call reads, then `rest`. A key that is not known may be any.
    fn part_read_by(&self, expr: &Expr, rest: &[Text]) -> Option<Path> {
        let call =
            expr.as_call().filter(|call| matches!(call.function, Function::GetParam | Function::ParameterRef))?;
        let arguments = self.evaluate(&call.arguments);
        let keys = arguments.as_list().unwrap_or(std::slice::from_ref(&arguments));
        self.template.parameters.get(keys.first()?.as_str()?)?;
        let known = keys.iter().take_while(|key| key.is_known()).map(|key| Text::from(python::text(key)));
        Some(known.chain(rest.iter().filter(|_| arguments.is_known()).cloned()).collect())
    }

    /// The template with every parameter hidden that has a secret part, so that no message about one shows it.
    pub(super) fn template_hiding_secrets(&self) -> Rc<Template> {
        let mut template = self.template.clone();
        for name in self.hidden_names().filter(|_| self.group.is_none()) {
            if !template.parameters[name].hidden {
                let parameter = &mut Rc::make_mut(&mut template).parameters[name];
                parameter.hide();
                parameter.hidden_by_child = true;
            }
        }
        template
    }

    /// Shows again what is not secret in the parameters that are so only in part. `open` resolves one of them unmasked.
    pub(super) fn show_plain_parts(&mut self, plain: &Stack, open: &dyn Fn(usize) -> ParameterState) {
        for (index, (name, declared)) in plain.template.parameters.iter().enumerate() {
            let paths = BTreeSet::from_iter(parts_of(&plain.secrecy.parts, name).map(|path| path[1..].to_vec()));
            if paths.first().is_none_or(Vec::is_empty) {
                continue;
            }
            let mut state = open(index);
            let values = state.settings.iter_mut().map(|setting| &mut setting.value).chain([&mut state.value]);
            values.for_each(|value| *value = conceal(value, &paths));
            self.parameters[index] = state;
            let parameter = &mut Rc::make_mut(&mut self.template).parameters[index];
            parameter.hidden = false;
            parameter.default = declared.default.as_ref().map(|(value, span)| (conceal(value, &paths), *span));
        }
    }
}

fn parts_of<'a>(parts: &'a BTreeSet<Path>, name: &'a Text) -> impl Iterator<Item = &'a Path> {
    parts.range(vec![name.clone()]..).take_while(move |path| path[0] == *name)
}

/// Visits what gives the part of an expression at `path` as it is, with the keys that are left to follow. What is only
/// worked into a secret, as a host into a connection string, is no secret itself.
fn trace(expr: &Expr, path: &[Text], visit: &mut dyn FnMut(&Expr, &[Text])) {
    match (expr.as_call().map(|call| (call.function, call.operands())), path) {
        (Some((Function::If, [_, operands @ ..]) | (Function::MapMerge, operands)), _) => {
            operands.iter().for_each(|operand| trace(operand, path, visit));
        }
        (Some((Function::MapReplace, [map, changes])), [key, rest @ ..]) => {
            trace(map, path, visit);
            match changes.get("keys").map(|keys| keys.constant.as_ref().and_then(Value::as_map)) {
                Some(Some(renames)) => {
                    let old_keys = renames.iter().filter(|(_, new)| new.as_text() == Some(key));
                    old_keys.for_each(|(old, _)| trace(map, &[std::slice::from_ref(old), rest].concat(), visit));
                }
                None if changes.as_map().is_some() => {}
                // Any key may get this name.
                _ => trace(map, &[], visit),
            }
        }
        (Some((Function::MapReplace, [map, ..])), _) => trace(map, path, visit),
        (None, []) if expr.constant.is_none() => expr.children().for_each(|child| trace(child, path, visit)),
        (None, [key, rest @ ..]) if expr.as_map().is_some() => {
            expr.get(key).into_iter().for_each(|value| trace(value, rest, visit));
        }
        // An `if` may leave the list, so any item may have the index.
        (None, [_, rest @ ..]) if expr.as_list().is_some() => expr.children().for_each(|item| trace(item, rest, visit)),
        _ => visit(expr, path),
    }
}

/// Marks these parts as secret.
pub(crate) fn conceal(value: &Value, paths: &BTreeSet<Path>) -> Value {
    paths.iter().fold(value.clone(), |value, path| conceal_part(&value, path))
}

fn conceal_part(value: &Value, path: &[Text]) -> Value {
    match (value.data(), path) {
        // Text may be JSON or a list, whose parts cannot be marked.
        (_, []) | (Data::Str(_), _) => value.clone().secret_if(true),
        (Data::Map(entries), [key, rest @ ..]) if entries.contains_key(key) => {
            let mut entries = crate::source::Named::clone(entries);
            entries[key] = conceal_part(&entries[key], rest);
            Value::from(entries)
        }
        // A call as it is written, which a comparison shows.
        (Data::Map(entries), _) if entries.len() == 1 && entries.keys().all(|key| Spelling::named(key).is_some()) => {
            Value::map(entries.iter().map(|(key, arguments)| (key.clone(), conceal_part(arguments, path))))
        }
        (Data::List(items), [key, rest @ ..]) => {
            let index = python::parse_int(key).map(|index| python::position(index, items.len()));
            Value::list(items.iter().enumerate().map(|(at, item)| match index {
                Some(index) if index == Some(at) => conceal_part(item, rest),
                Some(_) => item.clone(),
                // Maps on their way to `map_merge`.
                None => conceal_part(item, path),
            }))
        }
        _ => value.clone(),
    }
    .secret_if(value.is_secret())
}
