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
        let hidden = state.nested.stack().map(|child| child.hidden_names()).filter(|names| !names.is_empty());
        if let Some(hidden) = hidden {
            self.resources[holder].properties = conceal(&state.properties, self.path_to_passed(holder), &hidden);
        }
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

fn conceal(value: &Value, path: &[&str], hidden: &HashSet<Text>) -> Value {
    let Some(entries) = value.as_map() else { return value.clone() };
    let concealed = entries.iter().map(|(key, item)| match path.split_first() {
        Some((step, rest)) if **key == **step => (key.clone(), conceal(item, rest, hidden)),
        _ => (key.clone(), item.clone().secret_if(path.is_empty() && hidden.contains(key) && !item.is_unknown())),
    });
    Value::map(concealed).secret_if(value.is_secret())
}
