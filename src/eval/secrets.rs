//! What is passed to a hidden parameter is a secret, though the holder may write it in the open.

use super::{CFN_STACK_TYPE, Stack};
use crate::source::{HashSet, Span, Text};
use crate::template::Expr;
use crate::value::Value;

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
            let properties = template.resources[holder].properties();
            let passed = properties
                .and_then(|expr| self.path_to_passed(holder).iter().try_fold(expr, |expr, key| expr.get(key)));
            let hidden = child.hidden_names();
            let secret = passed.map_or(&[][..], Expr::entries).iter().filter(|entry| hidden.contains(&entry.key));
            spans.extend(secret.filter(|entry| entry.value.constant.is_some()).map(|entry| entry.value.span));
        }
        spans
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
