//! What a resource passes to the template inside it. Tracing, explaining, renaming and scenarios all ask here.

use super::Stack;
use crate::dialect::passed_path;
use crate::template::Expr;

impl Stack {
    /// The keys that lead from a resource's properties to its nested template's parameters, through any groups.
    pub fn passed_keys(&self, resource: usize) -> Vec<&'static str> {
        let state = &self.resources[resource];
        let mut keys = passed_path(&state.resolved_type).to_vec();
        if let Some(members) = state.nested.stack()
            && members.group.is_some()
            && !members.resources.is_empty()
        {
            keys.extend(members.passed_keys(0));
        }
        keys
    }

    /// The map that becomes those parameters, as it is written.
    pub fn passed_properties(&self, resource: usize) -> Option<&Expr> {
        let properties = self.template.resources[resource].properties()?;
        self.passed_keys(resource).into_iter().try_fold(properties, |expr, key| expr.get(key))
    }
}
