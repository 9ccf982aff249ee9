//! Values for a nested stack's parameters, turned into values for the root's.

use super::{Choice, Probe, Variable, named};
use crate::eval::{Origin, Stack};
use crate::source::Text;
use crate::template::Item;
use crate::value::{Truth, Value};

#[derive(Debug, PartialEq)]
pub enum Lifted {
    /// These values of the root's parameters have the effect.
    Root(Vec<(Text, Value)>),
    /// These values under an environment's `parameter_defaults` have it.
    Defaults(Vec<(Text, Value)>),
    /// A parent fixes or computes one of the parameters.
    Fixed,
}

/// `path` names the resources that lead from the root to the stack that `values` are for.
pub fn lift<S: AsRef<str>>(root: &Stack, path: &[S], values: &[(Text, Value)]) -> Lifted {
    let mut chain = Vec::new();
    let mut stack = root;
    for name in path {
        let holder = stack.template.resources.get_index_of(name.as_ref());
        let Some((holder, child)) = holder.zip(stack.child(name.as_ref())) else { return Lifted::Fixed };
        chain.push((stack, holder, &**child));
        stack = child;
    }
    let mut values = values.to_vec();
    for (parent, holder, child) in chain.into_iter().rev() {
        let is_passed = |(name, _): &(Text, Value)| {
            let settings = child.template.parameters.get_index_of(name).map(|index| &child.parameters[index].settings);
            settings.is_none_or(|settings| settings.iter().any(|setting| setting.origin == Origin::Property))
        };
        if !values.is_empty() && !values.iter().any(is_passed) {
            return if root.template.version.rules().has_environments {
                Lifted::Defaults(values)
            } else {
                Lifted::Fixed
            };
        }
        match through(parent, holder, &values) {
            Some(lifted) => values = lifted,
            None => return Lifted::Fixed,
        }
    }
    Lifted::Root(values)
}

fn is_equal(left: &Value, right: &Value) -> bool {
    left.revealed().equals(&right.revealed()) == Truth::True
}

/// Works where each property is a bare parameter of the parent, and changing those changes nothing else.
fn through(parent: &Stack, holder: usize, values: &[(Text, Value)]) -> Option<Vec<(Text, Value)>> {
    let template = &parent.template;
    let properties = parent.passed_properties(holder)?;
    let mut probe = Probe::new(parent);
    let mut witness = Vec::new();
    for (name, value) in values {
        let passed =
            properties.get(name).filter(|passed| passed.as_call().is_some_and(|call| call.operands().len() == 1))?;
        let variable = probe.variable_read_by(passed).filter(|read| matches!(read, Variable::Parameter(_)))?;
        let held = parent.admit(probe.parameter(&variable)?, value).ok().filter(|held| is_equal(held, value))?;
        witness.push(Choice { variable, value: held, invented: false });
    }
    let (before, _) = probe.evaluate(properties);
    probe.assume(&witness);
    let (after, _) = probe.evaluate(properties);
    let as_wanted = after.as_map()?.iter().all(|(key, now)| match values.iter().find(|(name, _)| name == key) {
        Some((_, wanted)) => is_equal(now, wanted),
        None => before.get(key).as_ref() == Some(now),
    });
    (as_wanted && probe.enabled(Item::Resource(holder)).possible()).then(|| named(template, &witness))
}
