//! What is passed to a hidden parameter is a secret, though the holder may write it in the open.

use std::rc::Rc;

use super::{CFN_STACK_TYPE, Origin, Stack};
use crate::source::{HashSet, Span, Text};
use crate::template::{Expr, Function, Template};
use crate::value::Value;
use crate::yaml::Entry;

impl Stack {
    /// The hidden parameters of this stack, or of a group's members.
    pub fn hidden_names(&self) -> HashSet<Text> {
        let own = self.template.parameters.iter().filter(|(_, parameter)| parameter.hidden);
        let members = self.children().filter(|_| self.group.is_some()).flat_map(|(_, member)| member.hidden_names());
        own.map(|(name, _)| name.clone()).chain(members).collect()
    }

    /// The keys that lead from a holder's properties to the values for its stack's parameters.
    fn path_to_passed(&self, holder: usize) -> &'static [&'static str] {
        let state = &self.resources[holder];
        match state.nested.stack().and_then(|child| child.group) {
            Some(group) => group.kind.member_properties_path(),
            None if &*state.resolved_type == CFN_STACK_TYPE => &["Parameters"],
            None => &[],
        }
    }

    pub(super) fn conceal_passed(&mut self, holder: usize) {
        let state = &self.resources[holder];
        let Some(child) = state.nested.stack() else { return };
        // A group's members may be groups.
        let depth = if child.group.is_some() { usize::MAX } else { self.path_to_passed(holder).len() + 1 };
        self.resources[holder].properties = conceal(&state.properties, &child.hidden_names(), depth);
    }

    /// Where the values of hidden parameters are written: this stack's settings, and what it passes to nested ones.
    pub fn secret_spans(&self) -> Vec<Span> {
        let template = &self.template;
        let hidden = template.parameters.values().zip(&self.parameters).filter(|(parameter, _)| parameter.hidden);
        let mut spans: Vec<Span> =
            hidden.flat_map(|(_, state)| &state.settings).filter_map(|setting| setting.span).collect();
        for (holder, child) in self.children() {
            let hidden = child.hidden_names();
            let secret = self.passed(holder).iter().filter(|entry| hidden.contains(&entry.key));
            spans.extend(secret.filter(|entry| entry.value.constant.is_some()).map(|entry| entry.value.span));
        }
        spans
    }

    /// What a holder gives its stack's parameters, as written.
    fn passed(&self, holder: usize) -> &[Entry<Expr>] {
        let properties = self.template.resources[holder].properties();
        let passed =
            properties.and_then(|expr| self.path_to_passed(holder).iter().try_fold(expr, |expr, key| expr.get(key)));
        passed.map_or(&[], Expr::entries)
    }

    /// The template with those plain parameters hidden whose very value a nested stack hides; `None` if there are none.
    pub(super) fn template_hiding_what_children_do(&self) -> Option<Rc<Template>> {
        let parameters = &self.template.parameters;
        let mut names = Vec::new();
        for (holder, child) in self.children() {
            let hidden = child.hidden_names();
            let secret = self.passed(holder).iter().filter(|entry| hidden.contains(&entry.key));
            secret.for_each(|entry| handed_on(&entry.value, &mut names));
            // One entry of `parameter_defaults` reaches both.
            let shared = hidden.iter().filter_map(|name| parameters.get_full(name)).filter(|(index, ..)| {
                self.parameters[*index].settings.iter().any(|setting| setting.origin == Origin::EnvironmentDefaults)
            });
            names.extend(shared.map(|(_, name, _)| &**name));
        }
        names.retain(|name| parameters.get(*name).is_some_and(|parameter| !parameter.hidden));
        (!names.is_empty()).then(|| {
            let mut template = Template::clone(&self.template);
            for name in names {
                template.parameters[name].hide();
                template.parameters[name].hidden_by_child = true;
            }
            Rc::new(template)
        })
    }
}

/// The parameters that an expression gives as they are, whole or in part. What is only worked into a secret, as a host
/// into a connection string, is no secret itself.
fn handed_on<'a>(expr: &'a Expr, names: &mut Vec<&'a str>) {
    match expr.as_call().map(|call| (call.function, call.operands())) {
        None => expr.children().for_each(|child| handed_on(child, names)),
        Some((Function::GetParam | Function::ParameterRef, [name, ..])) => names.extend(name.as_str()),
        Some((Function::If, [_, branches @ ..])) => branches.iter().for_each(|branch| handed_on(branch, names)),
        Some(_) => {}
    }
}

/// Marks as secret what stands under one of these keys, in maps down to `depth` levels.
pub(crate) fn conceal(value: &Value, hidden: &HashSet<Text>, depth: usize) -> Value {
    let Some(entries) = value.as_map().filter(|_| depth > 0 && !hidden.is_empty()) else { return value.clone() };
    let concealed = entries
        .iter()
        .map(|(key, item)| (key.clone(), conceal(item, hidden, depth - 1).secret_if(hidden.contains(key))));
    Value::map(concealed).secret_if(value.is_secret())
}
